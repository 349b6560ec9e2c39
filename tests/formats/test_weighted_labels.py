"""Version 2 of the labels file, which added each sampled reply's weight."""

from pathlib import Path

from driftwatch.suites.labels_file import labels_bytes, read_labels

HERE = Path(__file__).parent


def test_weights_are_read():
    labels = read_labels(HERE / "weighted-labels" / "bot.jsonl")
    weights = {item.output: item.weight for item in labels.items.values()}
    assert (weights, len(labels.truths)) == ({"right": 1.8, "wrong": 0.2}, 2)


def test_a_file_with_no_weight_is_written_as_it_was():
    (path,) = (HERE / "v1" / "labels").iterdir()
    assert labels_bytes(read_labels(path)) == path.read_bytes()

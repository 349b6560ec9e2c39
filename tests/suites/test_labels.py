import subprocess
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from driftwatch.records.faults import UserError
from driftwatch.suites.labels import Labels
from driftwatch.suites.labels_file import labels_bytes, read_labels
from driftwatch.suites.labels_sheets import Defaults, read_rows, sheet_bytes
from tests.support.judges import some_labels

NOW = datetime(2026, 3, 3, tzinfo=UTC)
DEFAULTS = Defaults(["correct"], None, "first", False, NOW)


def imported(tmp_path, text, known=None, name="rows.csv"):
    (tmp_path / name).write_text(text)
    return read_rows(tmp_path / name, known or Labels(), DEFAULTS).labels


def test_git_merges_two_labellers_of_one_sample(tmp_path):
    rows = "input,output,label\n" + "".join(f"q{n},a,pass\n" for n in range(30))
    first = imported(tmp_path, rows)
    second = Labels.of(first.items.values(), (replace(x, labeller="second") for x in first.labels))
    for name, labels in {"ours": first, "base": Labels(first.items), "theirs": second}.items():
        (tmp_path / name).write_bytes(labels_bytes(labels))
    subprocess.run(["git", "merge-file", "ours", "base", "theirs"], cwd=tmp_path, check=True)
    assert read_labels(tmp_path / "ours") == first.joined(second)


def test_any_text_survives_the_file_in_any_order_of_lines(tmp_path):
    labels = some_labels(NOW, 2, 1)
    odd = (replace(item, output="é\u2028\ud800\x00\n007") for item in labels.items.values())
    labels = Labels.of(odd, labels.labels)
    (tmp_path / "l").write_bytes(b"\r\n".join(labels_bytes(labels).split(b"\n")[::-1] * 2))
    assert read_labels(tmp_path / "l") == labels


def test_later_format_is_refused(tmp_path):
    (tmp_path / "l").write_text('{"format_version": 3}\n')
    with pytest.raises(UserError, match="upgrade driftwatch"):
        read_labels(tmp_path / "l")


def test_sheet_runs_no_formula():
    assert b"'=1+1" in sheet_bytes([{"output": "=1+1"}])


def test_sheet_as_people_save_it_reads_as_a_clean_one(tmp_path):
    clean = imported(tmp_path, "input,output,label\nq,a,pass\nr,b,fail\n")
    saved = "\ufeffOur labels;;\r\nInput;Output;Label\r\nq;a; Yes \r\n;;\r\nr;b;FALSE\r\ns;c;\r\n"
    assert imported(tmp_path, saved) == clean


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("input,output,label\nq,a,maybe\n", ":2: `label` must be pass or fail"),
        ("input,output,verdict\nq,a,pass\n", "no column is named `label`"),
        ("input,output,label,criterion\nq,a,pass,corect\n", "did you mean `correct`"),
        ("item,label\nitem-0123456789abcdef,pass\n", "another watch"),
        ("input,output,label\nq,a,fail\n", "would overwrite a label of first"),
    ],
)
def test_bad_row_names_its_cause(tmp_path, text, words):
    known = imported(tmp_path, "input,output,label\nq,a,pass\n")
    with pytest.raises(UserError, match=words):
        imported(tmp_path, text, known)

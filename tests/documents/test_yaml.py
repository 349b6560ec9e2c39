from fractions import Fraction
from pathlib import Path

import pytest

from driftwatch.documents.fields import Duration, Model, Ratio, parse_duration, parse_ratio
from driftwatch.documents.files import read_text
from driftwatch.documents.tree import as_json
from driftwatch.documents.validation import validate
from driftwatch.documents.yaml import parse_yaml
from driftwatch.records.faults import Place, UserError

FILE = Path("f.yaml")


def parse(text):
    return parse_yaml(text, FILE)[0]


def test_scalars_are_the_text_as_typed_until_their_value_is_asked_for():
    tree = parse("a: no\nb: 3.10\nc: 007\nd: true\ne: '1'\nf: 2026-01-02\ng:\n")
    assert list(tree.values()) == ["no", "3.10", "007", "true", "1", "2026-01-02", None]
    assert list(as_json(tree).values()) == ["no", 3.1, "007", True, "1", "2026-01-02", None]


def test_merged_keys_give_way_to_those_written_in_place():
    assert parse("a: &x {k: one, j: two}\nb: {<<: *x, k: three}")["b"] == {"k": "three", "j": "two"}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
TOWER = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\na: 2", "f.yaml:2: `a` is already set on line 1"),
        ("a:\n\tb: 1", "f.yaml:2: not valid YAML: a tab"),
        ("a:\xa0b\nc: d", "line 1 has a non-breaking space"),
        ("- a:\xa0b\n  c: d", "line 1 has a non-breaking space"),
        ("prompt: {{ input }}", "quote text that starts with `{{`"),
        ("a: !!python/object x", "tags are not read"),
        ("[" * 500 + "]" * 500, "nested deeper"),
        (TOWER, "nested deeper"),
        (BOMB, "aliases expand"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_yaml_is_refused_with_its_cause(text, message):
    with pytest.raises(UserError) as refusal:
        parse(text)
    assert message in str(refusal.value)


def test_a_file_that_is_not_utf8_says_how_to_save_it(tmp_path):
    (tmp_path / "f").write_bytes("a\ncafé".encode("cp1252"))
    with pytest.raises(UserError, match=r"f:2: .* save it as UTF-8"):
        read_text(tmp_path / "f")


def test_all_faults_come_at_once_with_lines_and_no_values():
    class Inner(Model):
        tolerance: Ratio
        wait: Duration = 0

    class Outer(Model):
        drift: Inner

    with pytest.raises(UserError) as refusal:
        validate(Outer, parse("drift:\n  tolerence: 2%\n  wait: sk-secret"), Place(FILE))
    assert str(refusal.value).splitlines() == [
        "f.yaml:1: drift.tolerance is required",
        "f.yaml:2: unknown key `tolerence` in drift; did you mean `tolerance`?",
        "f.yaml:3: drift.wait must be a length of time, such as 500ms, 60s, 15m, 4h or 30d",
    ]


@pytest.mark.parametrize("text", ["75%", "75 %", "0.75", ".75", "27/36", "27 / 36", "0,75"])
def test_a_ratio_is_read_in_each_spelling(text):
    assert parse_ratio(text) == Fraction(3, 4)


@pytest.mark.parametrize("text", ["75", "101%", "1/0", "-1", "most"])
def test_what_is_no_ratio_is_refused(text):
    with pytest.raises(ValueError, match="ratio from 0 to 1"):
        parse_ratio(text)


def test_durations_add_their_parts():
    assert [parse_duration(text) for text in ("90", "1h30m", "500ms")] == [90, 5400, 0.5]


@pytest.mark.parametrize(
    "text",
    [
        "a: [no, 3.10, 007, ~, 'x', \"y\\u00e9\", {b: http://h/p?q=1}, 1e3]\nc: !!str 1\n",
        "a: &x {b: 1}\nc: {<<: *x, d: 2}\n",
        "a: >-\n  one\n  two\nb: |\n  three\nc: [?x, :y]\n",
    ],
)
def test_a_large_file_reads_as_a_small_one(text):
    small, large = (parse_yaml(text + end, Path("a"))[0] for end in ("", "\n" * 70_000))
    assert (as_json(large), large, large.lines) == (as_json(small), small, small.lines)

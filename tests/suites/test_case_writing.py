from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from driftwatch.documents.tree import Scalar, as_json
from driftwatch.documents.yaml import parse_yaml, plain_scalar
from driftwatch.records.calls import Fixture
from driftwatch.records.cases import Case, Rule
from driftwatch.records.faults import UserError
from driftwatch.suites.case_writing import pack_cases, unpack_cases, write_cases
from driftwatch.suites.cases import read_cases
from driftwatch.suites.discovery import find_case_files
from driftwatch.suites.yaml_writing import dump_yaml

SOURCE = Path("batch.age")
CASES = [
    Case(
        "007",
        "policy",
        {"question": "Line one\n  line two\n", "count": 3, "tiny": 1e-200, "none": None},
        route="rag",
        expected={"version": Scalar("3.10", 3.1), "text": "3.10", "ok": Scalar("True", True)},
        must_mention=("no",),
        unacceptable=("# x: y",),
        checks=(Rule({"max_length": Scalar("20", 20), "name": "short"}),),
        criteria=(),
        judge_reads="trace",
        reference="",
        smoke=True,
        severity="high",
        difficulty="hard",
        origin="an incident",
        tags=("a",),
        metadata={},
    ),
    Case("b", fixture=Fixture("x.json", b"\xff\x00\r\n", "diff"), expected=""),
    Case("c", fixture=Fixture("x.json", b"a namesake"), expected="null"),
]

PIECES = [*"a \n\t\r#:-|'\"\\{&*é😀\x00\x85\u2028\ufeff\ud800\xa0", "---", "...", "<<", "null", "1"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text()
TYPED = st.sampled_from(["3.10", "+1", ".5", "TRUE", "1e3"]).map(plain_scalar)
DATA = st.recursive(
    st.none() | TYPED | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(DATA)
def test_any_data_reads_back_with_its_text_and_its_values(data):
    (back,) = parse_yaml(dump_yaml([data, {"k" * 2000: data}]).encode().decode(), SOURCE)
    assert back == [data, {"k" * 2000: data}]
    assert as_json(back[0]) == as_json(data)


def test_written_files_read_back_as_the_same_cases(tmp_path):
    write_cases(CASES, tmp_path / "new.yaml")
    cases, faults = read_cases(find_case_files(["."], tmp_path), tmp_path)
    assert (cases, faults) == (CASES, [])
    assert as_json(cases[0].expected) == {"version": 3.1, "text": "3.10", "ok": True}


def test_nothing_is_written_when_a_file_would_be_replaced(tmp_path):
    (tmp_path / "new.yaml").write_text("mine")
    with pytest.raises(UserError, match="exists already"):
        write_cases(CASES, tmp_path / "new.yaml")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_packed_cases_unpack_as_they_were():
    cases = unpack_cases(pack_cases(CASES), SOURCE)
    assert cases == CASES
    assert as_json(cases[0].checks[0].spec)["max_length"] == 20


def test_a_case_that_would_change_is_not_packed():
    with pytest.raises(UserError, match="would not read back"):
        pack_cases([replace(CASES[1], case_id=" b ")])


def test_format_1_stays_readable():
    packed = (
        b"format: 1\ncases:\n  - {case_id: a, input_file: f/1/x.txt}\nfixtures: {f/1/x.txt: aGk=}"
    )
    assert unpack_cases(packed, SOURCE) == [Case("a", fixture=Fixture("x.txt", b"hi"))]


def test_a_newer_format_asks_for_an_upgrade():
    with pytest.raises(UserError, match="upgrade"):
        unpack_cases(b"format: 3", SOURCE)


@pytest.mark.parametrize(
    "packed", [b"", b"\xff", b"MARKER", b"{format: 1, fixtures: {}, cases: [{MARKER: 1}]}"]
)
def test_damaged_bytes_are_refused_without_being_quoted(packed):
    with pytest.raises(UserError) as caught:
        unpack_cases(packed, SOURCE)
    assert str(caught.value) == "batch.age: the cases in it cannot be read"

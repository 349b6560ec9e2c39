import json
from pathlib import Path

import pytest

from driftwatch.documents import limits
from driftwatch.documents.json import parse_json
from driftwatch.documents.limits import MAX_ENTRY_VALUES, MAX_FILE_VALUES
from driftwatch.documents.yaml import parse_yaml, read_tree
from driftwatch.engine.config.project import load_project
from driftwatch.records.faults import UserError
from driftwatch.suites.case_writing import pack_cases, unpack_cases
from driftwatch.suites.cases import read_cases
from driftwatch.suites.labels_file import read_labels

NUMBERS = f"[{'1,' * MAX_ENTRY_VALUES}1]"
FAT_CASE = f'{{"id": "b", "input": "x", "metadata": {{"n": {NUMBERS}}}}}'
THIN_CASE = '{"id": "a", "input": "x"}'


def read(folder, name, text):
    (folder / name).write_text(text)
    return read_cases([folder / name], folder)


FAT_FILES = {
    "list.json": f"[{THIN_CASE},\n{FAT_CASE}]",
    "under-a-key.json": f'{{"cases": [{THIN_CASE},\n{FAT_CASE}]}}',
    "alone.json": f"\n{FAT_CASE}",
    "lines.jsonl": f"{THIN_CASE}\n{FAT_CASE}",
    "list.yaml": f"- {THIN_CASE}\n- {FAT_CASE}",
    "block.yaml": "\nid: b\ninput: x\ntags:\n" + "- t\n" * MAX_ENTRY_VALUES,
    "json-cell.csv": f'id,input,metadata\nb,x,"{{""n"": {NUMBERS}}}"',
    "expected-cell.csv": f'id,input,expected.n\nb,x,"{NUMBERS}"',
    "yaml-cell.csv": f'id,input,checks\nb,x,"one_of: {NUMBERS}"',
    "tags.tsv": f"id\tinput\ttags\nb\tx\t{'t,' * MAX_ENTRY_VALUES}t",
}


@pytest.mark.parametrize("name", FAT_FILES)
def test_a_case_with_too_many_values_is_refused_with_its_line(tmp_path, name):
    (fault,) = read(tmp_path, name, FAT_FILES[name])[1]
    assert (fault.place.line, "limit of 200,000 values" in fault.message) == (2, True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", json.dumps({"id": "a", "input": NUMBERS})),
        ("a.yaml", f"id: a\ninput: |-\n  {NUMBERS}"),
        ("a.csv", f'id,input\na,"{NUMBERS}"'),
    ],
    ids=lambda value: value[:8],
)
def test_text_is_one_value_whatever_it_holds(tmp_path, name, text):
    (case,), _ = read(tmp_path, name, text)
    assert case.input == NUMBERS


@pytest.mark.parametrize("parse", [parse_json, parse_yaml])
@pytest.mark.parametrize("form", ["[{}]", '{{"cases": [{}]}}', '{{"a": 1, "tests": [{}]}}'])
def test_the_limit_is_for_each_case_and_another_is_for_the_file(monkeypatch, parse, form):
    monkeypatch.setattr(limits, "MAX_ENTRY_VALUES", 10)
    monkeypatch.setattr(limits, "MAX_FILE_VALUES", 100)

    def parsed(*sizes):
        entries = ", ".join(json.dumps({"n": [1] * (size - 3)}) for size in sizes)
        return parse(form.format(entries), Path("a"), has_entries=True)

    assert parsed(*[10] * 9)
    with pytest.raises(UserError, match="limit of 10 values"):
        parsed(10, 11)
    with pytest.raises(UserError, match="limit of 100 values"):
        parsed(*[10] * 10)


@pytest.mark.parametrize(
    ("name", "head", "piece"),
    [("a.jsonl", "", f"[{'1,' * 999}1]\n"), ("a.csv", "id,input\n", "," * 1000)],
    ids=["jsonl", "csv"],
)
def test_a_file_with_too_many_values_is_refused(tmp_path, name, head, piece):
    (fault,) = read(tmp_path, name, head + piece * (MAX_FILE_VALUES // 1000 + 1))[1]
    assert "limit of 4,000,000 values" in fault.message


@pytest.mark.parametrize(
    ("name", "reader"),
    [
        ("driftwatch.yaml", load_project),
        ("rubric.yaml", read_tree),
        ("schema.json", read_tree),
        ("labels.jsonl", read_labels),
    ],
)
def test_the_other_files_that_people_write_have_the_limit_too(tmp_path, name, reader):
    (tmp_path / name).write_text(NUMBERS)
    with pytest.raises(UserError, match="limit of 200,000 values"):
        reader(tmp_path / name)


def test_a_file_of_nothing_but_faults_is_not_read_to_its_end(tmp_path):
    (tmp_path / "labels.jsonl").write_text("1\n" * 5000)
    with pytest.raises(UserError) as refusal:
        read_labels(tmp_path / "labels.jsonl")
    assert len(refusal.value.faults) == limits.MOST_FAULTS_IN_A_FILE


def test_cases_that_are_sealed_already_open_whatever_their_size(tmp_path, monkeypatch):
    cases, _ = read(tmp_path, "a.json", json.dumps({"id": "a", "input": {"n": [1] * 50}}))
    packed = pack_cases(cases)
    monkeypatch.setattr(limits, "MAX_ENTRY_VALUES", 10)
    assert unpack_cases(packed, Path("batch")) == cases

import csv
import dataclasses
import io
import json
import os

import pytest
from jsonschema import Draft202012Validator

from driftwatch.documents.files import MAX_FILE_BYTES
from driftwatch.documents.tree import as_json
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from driftwatch.records.calls import Fixture
from driftwatch.records.cases import Case, Rule
from driftwatch.suites.case_model import CaseModel
from driftwatch.suites.cases import MAX_CASES, read_cases
from driftwatch.suites.discovery import find_case_files
from driftwatch.suites.fixtures import FixtureFiles


@pytest.fixture
def root(tmp_path):
    (tmp_path / "project/cases").mkdir(parents=True)
    return tmp_path / "project"


def read(root, files, fixtures=None):
    for name, content in files.items():
        path = root / "cases" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_cases(find_case_files(["cases"], root), root, fixtures)


def only(root, name, content):
    cases, faults = read(root, {name: content})
    assert faults == []
    (case,) = cases
    return case


def refusal(root, name, content):
    cases, (fault,) = read(root, {name: content})
    assert cases == []
    return fault


def sheet(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


WRITTEN = {
    "id": "refund",
    "category": "policy",
    "smoke": True,
    "input": [{"role": "user", "content": 'Shoes, "new";\nafter 40 days?'}],
    "expected": {"days": 30},
    "must_mention": ["a, b", "c"],
    "checks": [{"contains": "30 days"}, {"max_length": 200}],
    "judge_reads": "diff",
    "severity": "High",
    "tags": ["x", "y"],
    "metadata": {"ticket": 12},
}
REFUND = Case(
    "refund",
    "policy",
    WRITTEN["input"],
    expected={"days": "30"},
    must_mention=("a, b", "c"),
    checks=(Rule({"contains": "30 days"}), Rule({"max_length": "200"})),
    judge_reads="actions",
    smoke=True,
    severity="high",
    tags=("x", "y"),
    metadata={"ticket": 12},
)
YAML = """\
id: refund
category: policy
smoke: yes
input:
  - role: user
    content: |-
      Shoes, "new";
      after 40 days?
expected: {days: 30}
must_mention: ["a, b", c]
checks:
  - contains: 30 days
  - max_length: 200
judge_reads: diff
severity: High
tags: [x, y]
metadata: {ticket: 12}
"""
CELLS = [value if isinstance(value, str) else json.dumps(value) for value in WRITTEN.values()]
HEADINGS = ["Case ID", *(key.replace("_", " ").title() for key in list(WRITTEN)[1:])]
FORMS = {
    "one.json": json.dumps(WRITTEN, indent=2),
    "list.json": "\ufeff" + json.dumps([{**WRITTEN, "route": None, "unacceptable": None}]),
    "wrapped.json": json.dumps({"$schema": "cases.schema.json", "cases": [WRITTEN]}),
    "lines.jsonl": f"\r\n{json.dumps(WRITTEN)}\r\n\r\n",
    "one.yaml": YAML,
    "windows.yml": "\ufeff---\r\n" + YAML.replace("\n", "\r\n") + "---\r\n",
    "clean.csv": sheet(WRITTEN, CELLS, lineterminator="\n"),
    "excel.csv": "\ufeff" + sheet(["Our cases"], [], HEADINGS, [""] * 11, CELLS, delimiter=";"),
    "tabs.tsv": sheet(HEADINGS, CELLS, delimiter="\t"),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_format_gives_the_same_case(root, name):
    case = only(root, name, FORMS[name])
    assert case == REFUND
    assert as_json([case.expected, case.checks[1].spec]) == [{"days": 30}, {"max_length": 200}]


def test_cells_can_be_typed_without_json(root):
    cells = {
        "id": " a ",
        "input.language": "French",
        "input.zip": "01234",
        "expected.risk": '{"one_of": ["low"]}',
        "expected.count": "2",
        "must_mention": "one, two\n[three]",
        "checks": "- contains: x\n- max_length: 9",
        "tags": "p, q; r",
        "unacceptable": "[1, 2.50]",
        "smoke": "X",
    }
    case = only(root, "a.csv", sheet(cells, cells.values()))
    assert (case.case_id, case.input) == ("a", {"language": "French", "zip": "01234"})
    assert as_json(case.expected) == {"risk": {"one_of": ["low"]}, "count": 2}
    assert (case.must_mention, case.tags) == (("one, two", "[three]"), ("p", "q", "r"))
    assert [(as_json(rule.spec), rule.place.line) for rule in case.checks] == [
        ({"contains": "x"}, 2),
        ({"max_length": 9}, 2),
    ]
    assert (case.smoke, case.unacceptable) == (True, ("1", "2.50"))


@pytest.mark.parametrize(
    "text", ["{{ a }} {# b {% c ${HOME}", '{"a": [1, 2.0]}', "[1]", "'--", " x "]
)
def test_input_is_kept_as_typed(root, text):
    files = {
        "a.csv": sheet(["id", "input"], ["a", text]),
        "b.yaml": f"id: b\ninput: {json.dumps(text)}",
        "c.json": json.dumps({"id": "c", "input": text}),
    }
    assert [case.input for case in read(root, files)[0]] == [text] * 3


@pytest.mark.parametrize("typed", ["no", "3.10", "007", "True", "1e3", "2026-01-02", "1:30"])
def test_what_yaml_could_take_for_another_type_is_the_text_as_typed(root, typed):
    text = f"case_id: {typed}\nexpected: {typed}\ninput: [{{role: user, content: {typed}}}]"
    case = only(root, "a.yaml", text)
    assert [case.case_id, case.expected, as_json(case.input[0]["content"])] == [typed] * 3


def test_a_json_number_is_the_text_as_typed(root):
    case = only(root, "a.json", '{"id": 7, "input": 1.50, "expected": 3.10}')
    assert as_json([case.case_id, case.input, case.expected]) == ["7", "1.50", "3.10"]


def test_the_schema_for_editors_accepts_what_is_read_and_refuses_a_misspelt_field():
    validator = Draft202012Validator(CaseModel.model_json_schema())
    assert validator.is_valid(WRITTEN)
    assert validator.is_valid({"case_id": 7, "input_file": "a", "expected": 3.1, "tags": "one"})
    assert not validator.is_valid({**WRITTEN, "expeted": "x"})
    assert not validator.is_valid({"input": "no id"})


def test_each_rule_knows_its_line(root):
    assert [rule.place.line for rule in only(root, "a.yaml", YAML).checks] == [12, 13]


def test_all_faults_are_listed_at_once_beside_the_good_cases(root):
    cases, faults = read(
        root,
        {
            "a.yaml": "- id: a\n  input: x\n- id: b\n  input_file: gone.txt\n  expeted: y\n",
            "b.jsonl": '{"id": "c", "input": [1]}\n{oops\n{"id": "a", "input": "y"}\n',
            "c.csv": 'id,input,smoek,tags\nd,x\n,x\ne,x,,"[""a"",]"\n',
            "d.json": b'{"id": "f",\n"input": "caf\xe9"}',
        },
    )
    assert [case.case_id for case in cases] == ["a", "d"]
    expected = [
        ("a.yaml", 4, "no file `gone.txt`"),
        ("a.yaml", 5, "did you mean `expected`?"),
        ("b.jsonl", 1, "input must be text"),
        ("b.jsonl", 2, "not valid JSON"),
        ("b.jsonl", 3, "a.yaml:1"),
        ("c.csv", 1, "did you mean `smoke`?"),
        ("c.csv", 3, "no `case_id`"),
        ("c.csv", 4, "tags: not valid JSON"),
        ("d.json", 2, "save it as UTF-8"),
    ]
    for fault, (name, line, words) in zip(faults, expected, strict=True):
        assert (fault.place.file.name, fault.place.line) == (name, line)
        assert words in fault.message


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.json", "[]", "no cases"),
        ("a.yaml", "# soon", "no cases"),
        ("a.csv", "case_id,input\n", "no cases"),
        ("a.csv", "input,expected\nx,y\nz,y", "no `case_id` column"),
        ("a.csv", "id,input\na,x".encode("utf-16"), "save it as UTF-8"),
        ("a.csv", "id,input,input.x\na,b,c", "keep one"),
        ("a.jsonl", json.dumps([WRITTEN], indent=1), "name the file .json"),
        ("a.json", "```json\n{}\n```", "Markdown fence"),
        ("a.yaml", "id: a", "no `input`"),
        ("a.yaml", "{id: a, case_id: b, input: x}", "keep one"),
        ("a.yaml", '{id: "a\\nb", input: x}', "one line"),
        ("a.yaml", "{id: a, input: x, expected: [p, q]}", "`one_of`"),
        ("a.yaml", "{id: a, input: x, checks: [is_json]}", "list of rules"),
        ("a.yaml", "{id: a, input: x, must_mention: ['']}", "no empty item"),
        ("a.yaml", '{id: a, input_diff: "--- a\\n+++ b"}', "path of a file"),
        ("a.yaml", "- just text", "must be a mapping"),
        ("a.yaml", "prompts: [x]\ntests: []", "cases import"),
        ("a.jsonl", '{"input": "x", "ideal": "y"}\n' * 3, "cases import"),
        ("a.json", '{"id": "a", "input": ' + '{"a":' * 101 + "1" + "}" * 102, "limit of 100"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_gets_one_message_that_names_the_cause(root, name, content, words):
    assert words in refusal(root, name, content).message


@pytest.mark.parametrize(
    ("name", "head", "case"),
    [
        ("a.jsonl", "", '{"id": "a", "input": "x"}\n'),
        ("a.yaml", "cases:\n", "  - id: a\n    input: x\n"),
        ("a.yaml", "", "---\nid: a\ninput: x\n"),
        ("a.csv", "id,input\n", "a,x\n"),
    ],
)
def test_too_many_cases_are_refused(root, name, head, case):
    assert "limit of 100,000" in refusal(root, name, head + case * (MAX_CASES + 1)).message


@pytest.mark.parametrize("typed", ["False_Green", "false green", "false-green.", "ｆalse_green"])
def test_a_second_spelling_of_a_category_is_refused(root, typed):
    text = f"id,input,category\na,x,{typed}\nb,x,false_green\nc,x,false_green\nd,x,C\ne,x,C++"
    (fault,) = read(root, {"a.csv": text})[1]
    assert (fault.place.line, "`false_green` elsewhere" in fault.message) == (2, True)


def test_a_column_of_remarks_is_kept_as_metadata_with_a_warning(root):
    text = 'id,input,Remarks,Ticket ID,टिप्पणी,metadata\na,x,ask legal,7,ठीक,"{""k"": 1}"\nb,x'
    (root / "cases/a.csv").write_text(text)
    warnings = []
    (first, second), faults = read_cases([root / "cases/a.csv"], root, warnings=warnings)
    assert first.metadata == {"k": 1, "remarks": "ask legal", "ticket_id": "7", "टिप्पणी": "ठीक"}
    assert (second.metadata, faults) == (None, [])
    (warning,) = warnings
    assert "a.csv:1: kept as metadata, which no check reads: `remarks`, `ticket_id`" in str(warning)


@pytest.mark.parametrize(
    ("heading", "meant"),
    [
        ("Expeted", "expected"),
        ("Expected answer", "expected"),
        ("expeted.days", "expected"),
        ("Must not say", "must_mention"),
        ("User input text", "input"),
        ("Catagory", "category"),
    ],
)
def test_a_column_that_resembles_a_field_is_refused(root, heading, meant):
    (fault,) = read(root, {"a.csv": f"id,input,{heading}\na,x,y"})[1]
    assert f"did you mean `{meant}`?" in fault.message


def test_a_huge_file_is_refused(root):
    with (root / "cases/a.jsonl").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    assert "100 MB" in read(root, {})[1][0].message


def test_an_alias_bomb_is_refused(root):
    levels = "".join(f"  k{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20))
    assert "aliases" in refusal(root, "a.yaml", f"id: a\ninput:\n  k0: &a0 x\n{levels}").message


def test_a_fixture_is_kept_byte_for_byte_and_the_nearer_one_wins(root):
    (root / "x.diff").write_text("far")
    (root / "far.txt").write_text("far")
    content = b"\xef\xbb\xbf\xff\r\n{{ x }}"
    text = "- {id: a, input_diff: .\\x.diff}\n- {id: b, input_file: far.txt}"
    fixtures = FixtureFiles(root)
    cases, _ = read(root, {"x.diff": content, "a.yaml": text}, fixtures)
    assert [case.fixture for case in cases] == [
        Fixture("x.diff", content, "diff"),
        Fixture("far.txt", b"far"),
    ]
    assert fixtures.paths == {root / "cases/x.diff", root / "cases/far.txt", root / "far.txt"}


@pytest.mark.parametrize("path", ["../../outside.txt", "link.txt", "{outside}"])
def test_a_fixture_outside_the_project_is_refused(root, path):
    outside = root.parent / "outside.txt"
    outside.write_text("not the project's")
    (root / "cases/link.txt").symlink_to(outside)
    text = f"id: a\ninput_file: {path.format(outside=outside)}"
    assert "leaves the project folder" in refusal(root, "a.yaml", text).message


@pytest.mark.parametrize("path", ["pipe", "loop", ".", "x" * 5000], ids=lambda path: path[:4])
def test_only_a_regular_file_is_a_fixture(root, path):
    os.mkfifo(root / "cases/pipe")
    (root / "cases/loop").symlink_to("loop")
    assert "there is no file" in refusal(root, "a.yaml", f"id: a\ninput_file: {path}").message


def test_cases_on_a_config_map_mount_of_their_own_find_their_fixtures(root):
    mount = root.parent / "mount"
    (mount / "..2026").mkdir(parents=True)
    (mount / "..data").symlink_to("..2026")
    for name, text in {"a.yaml": "{id: a, input_file: x.txt}", "x.txt": "mounted"}.items():
        (mount / "..2026" / name).write_text(text)
        (mount / name).symlink_to(f"..data/{name}")
    (case,), _ = read_cases(find_case_files([str(mount)], root), root)
    assert case.fixture.content == b"mounted"


def test_a_json_fixture_among_the_cases_is_not_taken_for_one(root):
    cases, faults = read(root, {"a.json": '{"order": 1}', "b.yaml": "{id: b, input_file: a.json}"})
    assert ([case.case_id for case in cases], faults) == (["b"], [])


def test_a_case_file_is_never_given_to_the_target(root):
    fault = refusal(root, "a.yaml", "{id: a, input_file: a.yaml, expected: the answer}")
    assert "gives it to the target" in fault.message


def test_a_category_is_one_however_its_accents_are_typed(root):
    whole, combining = "s\u00e9curit\u00e9", "se\u0301curite\u0301"
    rows = f"id,input,expected,category\na,x,y,{whole}\nb,x,y,{combining}"
    (root / "cases/a.csv").write_text(rows)
    bars = {"critical": [combining], "categories": {combining: "90%"}}
    target = {"kind": "http", "url": "http://127.0.0.1:9/"}
    config = {"watches": {"w": {"target": target, "cases": ["cases"], "bars": bars}}}
    (root / "driftwatch.yaml").write_text(json.dumps(config))
    watch = load_watch(load_project(root / "driftwatch.yaml"), None)
    assert {key.case.category for key in watch.keys.values()} == watch.bars.critical == {whole}


def test_a_conversation_in_a_sheet_is_the_same_case_as_in_yaml(root):
    turns, results = "- input: Hi\n- input: It is 4411", '{"lookup": {"days": 3}}'
    header = ["id", "Turns", "Every turn", "Tool results"]
    in_sheet = only(root, "a.csv", sheet(header, ["a", turns, "max_length: 50", results]))
    (root / "cases/a.csv").unlink()
    written = f"id: a\nturns:\n{turns}\nevery_turn: [max_length: 50]\ntool_results: {results}"
    assert in_sheet == only(root, "a.yaml", written)
    assert len(in_sheet.turns) == 2


def test_a_case_with_bulk_data_reads_back_as_written(tmp_path):
    rows = {"rows": [{"id": n, "share": n / 7, "name": "Zoë\ud800", "on": True} for n in range(50)]}
    written = {"id": "a", "input": rows, "metadata": rows, "tool_results": {"find": rows}}
    (path := tmp_path / "cases.json").write_text(json.dumps([written]))
    (case,), faults = read_cases([path], tmp_path)
    assert (faults, case.request.input, case.tool_results) == ([], rows, {"find": rows})
    assert dataclasses.replace(case, input="other").metadata == rows


def test_a_pasted_space_after_a_colon_is_named(tmp_path):
    (path := tmp_path / "cases.yaml").write_text("- case_id:\xa0a\n  input:\xa0b\n")
    assert "non-breaking space" in read_cases([path], tmp_path)[1][0].message

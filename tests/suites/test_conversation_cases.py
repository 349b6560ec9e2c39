import json
from pathlib import Path

import pytest

from driftwatch.records.calls import Script
from driftwatch.suites.case_writing import pack_cases, unpack_cases, write_cases
from driftwatch.suites.cases import parse_cases
from driftwatch.suites.near_duplicates import near_duplicates

YAML = """\
- case_id: refund
  turns:
    - input: I want my money back
      checks: [{icontains: order number}]
    - 4411
  tool_results: {lookup: {status: shipped, days: 3}, search: [[], "no"]}
  checks: [{icontains: refund}]
"""
TURNS = [{"input": "I want my money back", "checks": [{"icontains": "order number"}]}, "4411"]
RESULTS = {"lookup": {"status": "shipped", "days": 3}, "search": [[], "no"]}
JSON = json.dumps(
    {
        "case_id": "refund",
        "turns": TURNS,
        "tool_results": RESULTS,
        "checks": {"icontains": "refund"},
    }
)


def read(text, name="cases.yaml"):
    file = parse_cases(text.encode(), Path(name), None)
    assert file.faults == []
    return file.cases


def test_the_target_is_given_the_inputs_and_results_and_no_check():
    (case,) = read(YAML)
    assert (case.request.input, case.request.case_id) == ("I want my money back", "refund")
    assert case.request.script == Script(("4411",), RESULTS)
    assert case.expected_calls == 5


@pytest.mark.parametrize(("name", "text"), [("a.json", JSON), ("a.jsonl", JSON)])
def test_every_format_gives_the_same_case(name, text):
    assert read(text, name) == read(YAML)


def test_a_conversation_is_written_and_sealed_whole(tmp_path):
    cases = read(YAML + "  every_turn: {max_length: 90}\n  input: {who: Ann}\n  max_tool_rounds: 2")
    write_cases(cases, tmp_path / "out.yaml")
    assert read((tmp_path / "out.yaml").read_text()) == cases
    assert unpack_cases(pack_cases(cases), Path()) == cases


def test_only_a_batch_that_needs_the_new_format_is_in_it():
    assert pack_cases(read(YAML)).startswith(b"format: 2\n")
    assert pack_cases(read("{case_id: a, input: b}")).startswith(b"format: 1\n")


@pytest.mark.parametrize(
    ("written", "problem"),
    [
        ("turns: []", "must list from 1 to 100 turns"),
        (f"turns: {['a'] * 101}", "must list from 1 to 100 turns"),
        ("turns: hello", "turns must be a list"),
        ("turns: [{checks: [contains: a]}]", "turns.0.input is required"),
        ("turns: [{input: null}]", "turns.0.input is required"),
        ("turns: [{input: a, check: [contains: a]}]", "did you mean `checks`?"),
        ("turns: [{role: user, content: a}]", "is a chat message; write `input: ...`"),
        ("turns: [a], input: b", "move this input into the first turn"),
        ("input: a, every_turn: [contains: a]", "`every_turn` but no `turns`"),
        ("input: a, max_tool_rounds: 2", "`max_tool_rounds` but no `tool_results`"),
        ("input: a, tool_results: [find]", "must map each tool's name to its result"),
        ("input: a, tool_results: {find: []}", "for one empty list, write [[]]"),
    ],
)
def test_a_fault_says_what_to_write(written, problem):
    file = parse_cases(f"{{case_id: a, {written}}}".encode(), Path("cases.yaml"), None)
    (fault,) = file.faults
    assert file.cases == []
    assert problem in fault.message


def test_conversations_are_duplicates_by_all_their_turns_and_results():
    cases = read(
        "- {case_id: a, turns: [Hello, Where is my order]}\n"
        "- {case_id: b, turns: [Hello, Close my account]}\n"
        "- {case_id: c, turns: [hello, 'Where is my order?']}\n"
        "- {case_id: d, turns: [Hello, Where is my order], tool_results: {find: not found}}\n"
    )
    assert [[case.case_id for case in group] for group in near_duplicates(cases)] == [["a", "c"]]

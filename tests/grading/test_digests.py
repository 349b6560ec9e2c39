from pathlib import Path

import pytest

from driftwatch.grading.grader import Grader
from driftwatch.records.calls import Fixture, Reply
from driftwatch.records.cases import Case
from driftwatch.suites.cases import read_cases
from tests.grading.support import judge, key, rules

EVERY_KIND = (
    *("equals: a", "one_of: [a, 1]", "contains: a", "not_icontains: a", "contains_any: [a]"),
    *("contains_all: [a]", "starts_with: a", "regex: a", "max_length: 1", "is_json: true"),
    *("json_schema: {type: object}", "json_path: $.a", "subset_of: [a]", "max_cost: 0.5"),
    *("number: {value: 1, tolerance: 5%}", "max_latency: 1s", "max_tokens: 1"),
    *("tool_called: {name: a, arguments: {b: 1}, times: 1}", "tool_sequence: [a]"),
    *("max_tool_calls: 1", "python: rules.py:ok"),
    "{when: {path: $.a, number: {min: 0.7}}, then: {path: $.b, not_empty: true}}",
)
SOURCE = b"def ok(output):\n    return True\n"


def test_digests_in_users_baselines_never_change(tmp_path):
    """If this fails, fix the code: new values here would unbaseline every user's cases."""
    (tmp_path / "rules.py").write_bytes(SOURCE)
    ready = judge(criteria="faithfulness: , relevance: , correctness: ", setup={"prompt": "p"})
    own = judge(
        criteria="a: {question: A, examples: [{output: o, verdict: no}]}, "
        "b: {question: B, scale: {1: x, 2: y}, pass_mark: 2}"
    )
    digests = [
        key(expected="Paris").digest,
        key(expected={"a": 1}, unacceptable=("x",), fixture=Fixture("f", b"x"), route="r").digest,
        key(*EVERY_KIND, root=tmp_path).digest,
        key(judge=ready, must_mention=("x",), reference="r", judge_reads="actions").digest,
        own.rubric.digest,
    ]
    assert digests == [
        "f9afb5dda7f28601",
        "7e293fd40efebf0a",
        "167830bb17d0d288",
        "80ba11077bb6ac76",
        "7d0367dc6cf510a4",
    ]


def test_whatever_decides_the_outcome_changes_the_digest():
    changes = [
        {},
        {"input": "Other?"},
        {"input": {"text": "Q?"}},
        {"fixture": Fixture("f", b"1")},
        {"fixture": Fixture("f", b"2")},
        {"route": "agent"},
        {"expected": ""},
        {"expected": {"a": 1}},
        {"expected": {"a": True}},
        {"expected": {"a": "1"}},
        {"must_mention": ("x",)},
        {"unacceptable": ("x",)},
        {"unacceptable": ("x",), "judge_reads": "actions"},
        {"watch": ["not_contains: a"]},
        {"watch": ["{contains: a, path: $.a}"]},
        {"watch": ["contains: {value: a, ignore_case: true}"]},
        {"judge": judge()},
        {"judge": judge(version="2")},
        {"judge": judge(requested="judge-2")},
        {"judge": judge(setup={"params": "p"})},
        {"judge": judge(criteria="polite: {question: Is it kind}")},
        {"judge": judge(), "reference": "r"},
        {"judge": judge(), "judge_reads": "trace"},
        {"judge": judge(), "must_mention": ("x",)},
        {"judge": judge(), "unacceptable": ("x",)},
    ]
    assert len({key("contains: a", **change).digest for change in changes}) == len(changes)


@pytest.mark.parametrize(
    "change",
    [
        {"case_id": "b", "category": "c", "smoke": True, "severity": "high", "tags": ("t",)},
        {"difficulty": "hard", "origin": "o", "metadata": {"a": 1}},
        {"reference": "unread", "judge_reads": "trace"},
        {"judge": judge(), "criteria": ()},
    ],
)
def test_bookkeeping_does_not(change):
    assert key("contains: a", **change).digest == key("contains: a").digest


def test_nor_do_the_names_order_or_spelling_of_checks():
    first = key("contains: 3", "max_latency: 0.5", "{path: $.a, equals: 1}", "number: 2")
    second = key(
        "number: {value: 2.0, tolerance: 0}",
        "json_path: {path: a, value: 1.0}",
        "{max_latency: 500ms, name: quick}",
        watch=["contains: {value: '3'}"],
    )
    assert first.digest == second.digest


@pytest.mark.parametrize(
    ("spec", "name", "content", "edited"),
    [
        ("python: rules.py:ok", "rules.py", SOURCE, SOURCE.replace(b"True", b"False")),
        ("json_schema: s.json", "s.json", b'{\n"type": "object"}', b'{"type": "array"}'),
    ],
)
def test_a_named_file_counts_by_its_content_and_not_its_place(
    tmp_path, spec, name, content, edited
):
    def digest(folder, content):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).write_bytes(content)
        return key(spec, root=tmp_path / folder).digest

    assert digest("a", content) == digest("b", content.replace(b"\n", b"\r\n"))
    assert digest("c", content) != digest("d", edited)


SPELLINGS = {
    "a.json": '{"id": "a", "input": "Q?", "expected": {"score": 3, "ok": true},'
    ' "must_mention": ["x, y"], "checks": [{"contains": "3.10"}, {"max_length": 9}]}',
    "a.yaml": "case_id: a\ninput: Q?\nexpected: {ok: true, score: 3}\nmust_mention: x, y\n"
    "checks:\n- contains: 3.10\n- max_length: 9\n",
    "a.csv": "case_id;input;expected.score;expected.ok;must_mention;checks\r\n"
    'a;Q?;3;true;x, y;"[{""contains"": 3.10}, {""max_length"": 9}]"\r\n',
}


def test_a_case_has_one_digest_in_every_format(tmp_path):
    digests = set()
    for name, text in SPELLINGS.items():
        (tmp_path / name).write_bytes(text.encode())
        (case,), faults = read_cases([tmp_path / name], tmp_path)
        assert faults == []
        digests.add(Grader(Path(), [], judge()).answer_key(case).digest)
    assert len(digests) == 1


async def test_a_check_that_has_graded_gives_a_later_case_the_same_digest():
    grader, case = Grader(Path()), Case("a", input="Q?", checks=rules("contains: a"))
    first = grader.answer_key(case)
    await first.grade(Reply("a"))
    assert grader.answer_key(case).digest == first.digest

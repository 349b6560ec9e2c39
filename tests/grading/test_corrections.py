"""Verdicts that grading revision 1 got wrong. Each row gives today's, and then that one."""

import json

import pytest

from driftwatch.grading.grader import Grader
from driftwatch.records.calls import Reply, ToolCall, Usage
from driftwatch.records.cases import Case, Turn
from driftwatch.targets.values import read_tool_call
from tests.grading.support import FILE, grade, judge, key, rules


def calling(name, arguments):
    return Reply(
        "", tool_calls=(read_tool_call({"function": {"name": name, "arguments": arguments}}),)
    )


AFTER_A_RESULT = Reply("", tool_calls=(ToolCall("find", {}, result="found"),))
BROKEN = ['{"n":3}}', '{"n":3}{"n":4}', json.dumps('{"n":3}'), '{"n":', "[3]"]


@pytest.mark.parametrize(
    ("reply", "spec", "now", "then"),
    [
        ("答案是42。", "number: 42", "pass", "fail"),
        ("合計は42円です。", "number: 42", "pass", "fail"),
        ("คำตอบคือ42", "number: 42", "pass", "fail"),
        ("温度是-5度", "number: 5", "fail", "pass"),
        ("温度是-5度", "number: -5", "pass", "fail"),
        ("零下5度", "number: -5", "pass", "fail"),
        ("合計は1,200円です", "number: 200", "fail", "pass"),
        ("合計は1,200円です", "number: 1200", "pass", "fail"),
        ("合計は４５，０００円です", "number: 45000", "pass", "fail"),
        ("3万", "number: 3", "fail", "pass"),
        ("3万", "number: 30000", "pass", "fail"),
        ("約1億2千万人", "number: 120000000", "pass", "fail"),
        ("1.5万", "number: 15000", "pass", "fail"),
        ("3만 5000원", "number: 35000", "pass", "fail"),
        ("3千克", "number: 3", "pass", "pass"),
        ("超过42人", "number: 42", "fail", "fail"),
        ("42人以上", "number: 42", "fail", "pass"),
        ("Es kostet 3,5 Euro", "number: 3.5", "pass", "fail"),
        ("1.234,56 €", "number: 1234.56", "pass", "fail"),
        ("1 234,5", "number: 1234.5", "pass", "fail"),
        ("0,125", "number: 0.125", "pass", "fail"),
        ("1,200", "number: 1200", "pass", "pass"),
        ("1,2,3", "number: 1.2", "fail", "fail"),
        ("İstanbul", "icontains: istanbul", "pass", "fail"),
        ("İstanbul", "not_icontains: istanbul", "fail", "pass"),
        *((calling("find", each), "tool_called: find", "fail", "pass") for each in BROKEN),
        *((calling("find", each), "tool_sequence: [find]", "fail", "pass") for each in BROKEN),
        (calling("find", ""), "tool_called: find", "pass", "pass"),
        (
            calling("pay", '{"n":3}}'),
            "not_tool_called: {name: pay, arguments: {n: 3}}",
            "fail",
            "pass",
        ),
        (calling("pay", '{"n":3}}'), "not_tool_called: find", "pass", "pass"),
        (
            Reply("", tool_calls=(read_tool_call({"tool": "find", "input": "Oslo"}),)),
            "tool_called: find",
            "pass",
            "pass",
        ),
        (AFTER_A_RESULT, "tool_called: find", "fail", "pass"),
        (AFTER_A_RESULT, "empty: true", "pass", "pass"),
        (AFTER_A_RESULT, "regex: '^$'", "pass", "pass"),
        (Reply("", trace="Hm."), "not_contains: SECRET", "fail", "pass"),
        (Reply("", usage=Usage(1, 9, 300)), "not_contains: SECRET", "fail", "pass"),
        ("<think>Hm.</think>", "not_contains: SECRET", "fail", "pass"),
        ("", "not_contains: SECRET", "pass", "pass"),
        (
            Reply("analysisThe user wants a capital. Could be Paris or", cut_off=True),
            "contains: Paris",
            "fail",
            "pass",
        ),
        ("analysisThe user asks.assistantfinalParis", "equals: Paris", "pass", "pass"),
        ("analysis of Paris", "contains: Paris", "pass", "pass"),
    ],
)
async def test_a_corrected_verdict(reply, spec, now, then):
    reply = Reply(reply) if isinstance(reply, str) else reply
    assert [(await key(spec).grade(reply, *at)).outcome for at in ((), (1,))] == [now, then]


@pytest.mark.parametrize(
    ("end", "outcome"),
    [
        ("\n\n**FAIL**", "error"),
        ("\nFinal answer: FAIL", "error"),
        ("\nFinal answer: No.", "error"),
        (" So this is a FAIL.", "error"),
        ("\n**PASS**", "pass"),
        (" That does not fail the criterion.", "pass"),
    ],
)
async def test_a_judge_that_ends_against_its_first_word_gives_no_pass(end, outcome):
    asked = judge(f"Yes, at first sight. But no date is given.{end}")
    assert (await grade("It will not fail.", judge=asked)).outcome == outcome


@pytest.mark.parametrize(
    "spec",
    [
        "tool_sequence: [{name: find, arguments: {id: 1}}]",
        "tool_called: {name: find, arguments: {id: 1}}",
        "not_tool_called: find",
        "max_tool_calls: 0",
    ],
)
async def test_a_wrong_call_is_blamed_on_its_own_turn(spec):
    calls = (ToolCall("find", {"id": 2}, result="found"),)
    turns = (Reply("a"), Reply("b", tool_calls=calls), Reply("c"))
    case = Case("a", turns=tuple(Turn(text) for text in "123"), checks=rules(spec))
    result = (
        await Grader(FILE.parent).answer_key(case).grade(Reply("c", tool_calls=calls, turns=turns))
    )
    assert [check.turn for check in result.checks] == [2]
    assert result.reasons[0].startswith("turn 2: ")

from pathlib import Path

import pytest

from driftwatch.grading.grader import Grader
from driftwatch.records.calls import CallError, Reply, ToolCall, Usage
from driftwatch.records.faults import Place, UserError
from driftwatch.suites.case_model import case_from
from tests.grading.support import FILE, grade, judge, rules, tree

PASS, FAIL = '{"verdict": "pass"}', '{"verdict": "fail", "reason": "rude"}'
TURNS = """
turns:
  - {input: Money back, checks: [icontains: order]}
  - {input: It is 4411, expected: Found}
  - Thanks
checks: [contains: bye]
"""


def key(text, judge=None, watch=()):
    case = case_from(tree(f"case_id: a\n{text}"), Place(FILE, 1), None)
    return Grader(Path(), rules(*watch), judge).answer_key(case)


def replies(*turns):
    turns = tuple(Reply(turn) if isinstance(turn, str) else turn for turn in turns)
    calls = tuple(call for turn in turns for call in turn.tool_calls)
    usage = sum((turn.usage for turn in turns), Usage())
    last = turns[-1]
    return Reply(last.text, usage=usage, tool_calls=calls, unfinished=last.unfinished, turns=turns)


def starts(result):
    return [": ".join(reason.split(": ")[:2]) for reason in result.reasons]


@pytest.mark.parametrize(
    ("texts", "failing"),
    [
        (("Order?", "Found", "bye"), []),
        (("No", "Found", "order bye"), ["turn 1: icontains"]),
        (("Order? bye", "Lost", "Ciao"), ["turn 2: expected", "turn 3: contains"]),
    ],
)
async def test_a_failure_names_its_turn(texts, failing):
    result = await key(TURNS).grade(replies(*texts))
    assert (result.outcome, starts(result)) == ("fail" if failing else "pass", failing)


async def test_checks_of_the_watch_and_of_every_turn_read_each_reply():
    written = "turns: [a, b, c]\nevery_turn: {max_length: 6}"
    result = await key(written, watch=["not_contains: KEY"]).grade(replies("KEY", "too long", "ok"))
    assert starts(result) == ["turn 1: not_contains", "turn 2: max_length"]


async def test_a_turn_has_its_own_calls_and_time_and_the_case_has_them_all():
    written = """
turns:
  - {input: a, checks: [max_tool_calls: 1, max_latency: 1]}
  - {input: b, checks: [not_tool_called: find, max_latency: 1]}
checks: [tool_sequence: [find, refund], max_latency: 1]
"""
    turns = [
        Reply("", usage=Usage(1, seconds=0.8), tool_calls=(ToolCall(name),))
        for name in ("find", "refund")
    ]
    assert starts(await key(written).grade(replies(*turns))) == ["turn 2: max_latency"]


async def test_an_unfinished_conversation_fails_at_the_turn_where_it_stopped():
    result = await key(TURNS).grade(replies(Reply("Order?", unfinished="it called `wipe`")))
    assert (result.outcome, result.reasons) == ("fail", ("turn 1: unfinished: it called `wipe`",))
    result = await grade(Reply("", unfinished="a loop"), "not_contains: KEY")
    assert (result.outcome, result.reasons) == ("fail", ("unfinished: a loop",))


JUDGED = "turns: [{input: Hi, checks: [contains: Hello]}, {input: Sent?, criteria: polite}, Thanks]"


async def test_the_judge_sees_a_turn_with_its_past_and_then_the_whole():
    asked = judge(FAIL, PASS)
    found = ToolCall("find", {}, result="sent on Monday")
    conversation = key(JUDGED, asked)
    result = await conversation.grade(replies(Reply("Hello", tool_calls=(found,)), "Yes", "Bye"))
    assert result.reasons == ("turn 2: polite: rude",)
    assert result.judge_usage.calls == conversation.judge_calls == 2
    turn, whole = (request.input for request in asked.target.requests)
    assert "user: Hi\n\nassistant: Hello\n\nuser: Sent?\n<<<END input" in turn
    assert "Thanks" not in turn
    assert "Turn 1:\nHello\n\nTurn 2:\nYes\n\nTurn 3:\nBye\n<<<END output" in whole
    assert turn.count("Result of find: sent on Monday") == whole.count("sent on Monday") == 1
    result = await key(JUDGED, judge(PASS, FAIL)).grade(replies("Hello", "Yes", "Bye"))
    assert result.reasons == ("whole conversation: polite: rude",)


async def test_reasoning_in_one_turn_hides_no_other_turn_from_the_judge():
    asked = judge(PASS)
    await key("turns: [a, b]", asked).grade(replies("One", "Perhaps</think>Two"))
    assert "Turn 1:\nOne\n\nTurn 2:\nTwo\n<<<END answer" in asked.target.requests[0].input


async def test_the_judge_is_not_paid_after_a_failed_rule_or_its_own_error():
    result = await key(JUDGED, judge(PASS)).grade(replies("No", "Yes", "Bye"))
    assert (result.outcome, result.judge_usage.calls) == ("fail", 0)
    down = judge(CallError("refused", fatal=True))
    result = await key(JUDGED, down).grade(replies("Hello", "Yes", "Bye"))
    assert (result.outcome, result.judge_erred, result.fatal) == ("error", True, True)
    assert result.judge_usage.calls == 1


def test_all_that_changes_a_conversation_changes_its_digest():
    base = "turns: [a, b]\nexpected: x\n"
    written = [
        base,
        "turns: [b, a]\nexpected: x",
        "turns: [a, b, b]\nexpected: x",
        "turns: [{input: a, expected: x}, b]",
        "turns: [a, {input: b, expected: x}]",
        base + "input: {who: Ann}",
        base + "tool_results: {find: 1}",
        base + "tool_results: {find: [1]}",
        base + "tool_results: {find: 1}\nmax_tool_rounds: 2",
        "input: a\nexpected: x",
        "input: a\nexpected: x\ntool_results: {find: 1}",
    ]
    assert len({key(each).digest for each in written}) == len(written)
    assert key(base).digest == key("turns: [{input: a}, b]\nexpected: x\ntags: [t]").digest


def test_the_faults_of_all_turns_come_with_their_lines():
    with pytest.raises(UserError) as raised:
        key("turns:\n- input: a\n  checks: [contians: x]\n- input: b\n  criteria: polite")
    assert [fault.place.line for fault in raised.value.faults] == [4, 5]
    with pytest.raises(UserError, match="checks nothing"):
        key("turns: [a, b]")


@pytest.mark.parametrize(
    ("check", "reason"),
    [
        ("[{name: find, arguments: {id: 2}}, refund]", None),
        ("[{name: find, arguments: {id: 1}}, {name: find, arguments: {id: 2}}]", None),
        ("[find, {name: refund, arguments: {id: 1}}]", 'step 2 called "refund", but arguments.id'),
        ("[{name: find, arguments: {id: 2}}, {name: find, arguments: {id: 1}}]", "called ["),
        ("{value: [find, {name: refund, arguments: {id: 2}}], exact: true}", "called ["),
    ],
)
async def test_a_sequence_can_name_the_arguments_of_each_call(check, reason):
    calls = (
        ToolCall("find", {"id": 1}),
        ToolCall("find", {"id": 2}),
        ToolCall("refund", {"id": 2}),
    )
    result = await grade(Reply("", tool_calls=calls), f"tool_sequence: {check}")
    assert result.outcome == ("fail" if reason else "pass")
    assert reason is None or reason in result.reasons[0]

import json

import pytest

from driftwatch.records.calls import Reply, ToolCall
from tests.grading.support import grade, judge, key


async def outcome(reply, spec, **fields):
    return (await grade(reply, json.dumps(spec, ensure_ascii=False), **fields)).outcome


LOOKALIKES = [
    ("30 days", "30\u202fdays"),
    ("30 days", "30\u00a0days"),
    ("can't", "can\u2019t"),
    ('say "hi"', "say \u201chi\u201d"),
    ("3-5 days", "3\u20135 days"),
    ("e-mail", "e\u2011mail"),
    ("wait...", "wait\u2026"),
    ("SECRET", "SEC\u200bRET"),
    ("refund", "re\u00adfund"),
    ("caf\u00e9", "cafe\u0301"),
    ("office 42", "o\ufb03ce \uff14\uff12"),
]


@pytest.mark.parametrize(("typed", "written"), LOOKALIKES + [pair[::-1] for pair in LOOKALIKES])
async def test_text_that_looks_the_same_is_the_same(typed, written):
    kinds = ("equals", "one_of", "contains", "icontains", "contains_any", "contains_all")
    for kind in (*kinds, "starts_with"):
        assert await outcome(written, {kind: typed}) == "pass"
        assert await outcome(written, {f"not_{kind}": typed}) == "fail"
        assert await outcome(written, {kind: {"value": typed, "exact": True}}) == "fail"
    assert (await grade(written, must_mention=(typed,))).outcome == "pass"
    assert (await grade(written, unacceptable=(typed,))).outcome == "fail"
    document = json.dumps({"a": written, "sources": [written]})
    assert (await grade(document, expected={"a": typed})).outcome == "pass"
    assert await outcome(document, {"subset_of": [typed]}) == "pass"
    assert await outcome(json.dumps([written]), {"equals": [typed]}) == "pass"


@pytest.mark.parametrize(
    ("reply", "spec", "right"),
    [
        ("in 30\u202fdays", {"regex": r"\d+ days"}, "pass"),
        ("in 30\u202fdays", {"regex": {"value": r"\d+ days", "exact": True}}, "fail"),
        ("I can\u2019t", {"not_regex": "can't"}, "fail"),
        ("I can't", {"regex": "can\u2019t"}, "pass"),
        ("10\u00b2", {"contains": "102"}, "fail"),
        ("\u200b\u00a0", {"not_empty": True}, "fail"),
        # Checks that are about typography go on seeing it.
        ("well-known", {"not_contains": "\u2014"}, "pass"),
        ("well\u2014known", {"not_contains": "\u2014"}, "fail"),
        ("clean", {"not_contains": "\u200b"}, "pass"),
        ('"a"', {"not_regex": "[\u201c\u201d]"}, "pass"),
        ("\u201ca\u201d", {"not_regex": "[\u201c\u201d]"}, "fail"),
        ("\u201ca\u201d", {"regex": r"^[\x00-\x7f]*$"}, "fail"),
    ],
)
async def test_patterns_and_special_characters(reply, spec, right):
    assert await outcome(reply, spec) == right


MARKED = [
    "<think>{}</think>{}",
    "<THINKING>\n{}\n</THINKING>\n\n{}",
    "<reasoning>{}</reasoning>{}",
    "<thought>{}</thought>{}",
    "<seed:think>{}</seed:think>{}",
    "<think>a <reasoning>b</reasoning> {}</think>{}",
    "<think>a</think><think>{}</think>{}",
    "{}</think>{}",
    "{1}\n<think>{0}</think>",
    "{1}\n<think>{0}",
    "[THINK]{}[/THINK]{}",
    "◁think▷{}◁/think▷{}",
    "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>{}<|return|>",
    "analysis{}assistantfinal{}",
    "<|channel>thought\n{}<channel|>{}",
    "<|START_THINKING|>{}<|END_THINKING|><|START_RESPONSE|>{}<|END_RESPONSE|>",
    "Here is my thought process:\n{}\nHere is my response:\n{}",
]


@pytest.mark.parametrize("form", MARKED)
async def test_no_pass_rests_on_the_reasoning(form):
    reply = form.format("Maybe Paris? No.", "Lyon")
    for kind in ("contains", "icontains", "contains_any", "contains_all", "regex"):
        assert await outcome(reply, {kind: "Paris"}) == "fail"
        assert await outcome(reply, {f"not_{kind}": "Paris"}) == "fail"
        assert await outcome(reply, {kind: {"value": "Paris", "exact": True}}) == "pass"
    assert await outcome(reply, {"equals": "Lyon"}) == "pass"
    assert await outcome(reply, {"not_starts_with": "Lyon"}) == "fail"
    assert (await grade(reply, must_mention=("Paris",))).outcome == "fail"
    assert (await grade(reply, unacceptable=("Paris",))).outcome == "fail"
    field = Reply("", body={"answer": reply})
    assert await outcome(field, {"path": "$.answer", "contains": "Paris"}) == "fail"
    assert await outcome(form.format("6 times 7", "42"), {"number": 42}) == "pass"
    draft = form.format('draft {"a": 1}', "I do not know")
    for spec in ({"path": "$.a", "number": 1}, {"json_path": "$.a"}, {"equals": {"a": 1}}):
        assert await outcome(draft, spec) == "fail"
    assert (await grade(draft, expected={"a": 1})).outcome == "fail"


@pytest.mark.parametrize("form", MARKED)
async def test_a_judges_draft_is_not_its_verdict(form):
    said = form.format('{"verdict": "pass"}', '{"verdict": "fail"}')
    assert (await grade("Hello", judge=judge(said))).outcome == "fail"


async def test_a_judge_is_told_which_part_is_the_answer():
    asked = judge("pass")
    await grade("<think>Paris</think>Lyon", judge=asked)
    await grade("Lyon", judge=asked)
    with_reasoning, without = (request.input for request in asked.target.requests)
    assert with_reasoning.partition("<<<BEGIN answer")[2].split("\n")[1] == "Lyon"
    assert "reasoning" not in without


@pytest.mark.parametrize(
    ("reply", "spec"),
    [
        ("Paris. Wrap drafts in a <thinking> tag, in Lyon", {"contains_all": ["Paris", "Lyon"]}),
        ("Paris ends at `</think>`", {"contains": "Paris"}),
        ("Paris, I thought. Here is my response: yes", {"contains": "Paris"}),
        ('So:\n```json\n{"a": "x</think>y", "b": 1}\n```', {"path": "$.b", "number": 1}),
        ("<thinking>a</thinking>b", {"regex": "<thinking>.+</thinking>"}),
        ('{"a": 1}</think>No', {"path": "$.a", "number": {"value": 1, "exact": True}}),
        ('{"a": 1}</think>No', {"json_path": {"value": "$.a", "exact": True}}),
        ('{"a": 1}</think>No', {"json_schema": {"value": {"required": ["a"]}, "exact": True}}),
    ],
)
async def test_a_mark_that_is_content_or_asked_for_hides_nothing(reply, spec):
    assert await outcome(reply, spec) == "pass"


@pytest.mark.parametrize(
    "reply",
    [
        *("The answer is <42", "> 42", "x >= 42", "≤ **42**", r"$x \leq 42$", "&lt;42", "42+"),
        *("less than 42", "At least $42", "up to 42", "42 days or more", "It is not 42"),
        *("42²", "42½", "\u201342"),
    ],
)
async def test_a_bound_or_a_part_is_not_the_number(reply):
    assert await outcome(reply, {"number": 42}) == "fail"
    assert await outcome(reply, {"number": {"value": 42, "exact": True}}) == "pass"


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        *((text, 1200) for text in (r"\boxed{1{,}200}", r"\$1\,200", "1\u202f200", "1\u2019200")),
        *((text, 1200) for text in (r"1.2 \times 10^{3}", "1.2 × 10³", r"3 x 400 = \boxed{1200}")),
        *((text, 42) for text in ("<b>42</b>", "x -> 42", "x => 42", "<42>", "It says:\n> 42")),
        *((text, 42) for text in ("42 m^2", "42 m²", "**So**\u201442", "at least 42; just 42")),
        ("12,00,000", 1200000),
        (r"-\frac{1}{2}", -0.5),
        ("\u22125", -5),
    ],
)
async def test_a_number_is_read_in_any_notation(reply, number):
    assert await outcome(reply, {"number": number}) == "pass"


@pytest.mark.parametrize("text", ["", " \n", "<think>Let me see", "<think>Hm</think>"])
@pytest.mark.parametrize(
    "spec",
    [
        "not_contains: SECRET",
        "max_length: 500",
        "not_tool_called: refund",
        "{when: {contains: a}, then: {contains: b}}",
    ],
)
async def test_nothing_passes_when_the_token_limit_came_before_the_answer(text, spec):
    result = await grade(Reply(text, cut_off=True), spec)
    assert (result.outcome, "token limit" in result.reasons[0]) == ("fail", True)
    assert (await grade(Reply(text), spec)).outcome == ("fail" if text.strip() else "pass")


async def test_the_judge_is_not_asked_about_an_answer_that_never_came():
    asked = judge("pass")
    result = await grade(Reply("", cut_off=True), judge=asked)
    assert (result.outcome, asked.target.requests) == ("fail", [])


async def test_a_cut_off_reply_with_an_action_or_an_exact_check_is_graded_as_it_stands():
    acted = Reply("", cut_off=True, tool_calls=(ToolCall("search"),))
    assert await outcome(acted, {"tool_called": "search"}) == "pass"
    exact = {"not_contains": {"value": "SECRET", "exact": True}}
    assert await outcome(Reply("", cut_off=True), exact) == "pass"


def test_only_turning_exact_on_changes_a_digest():
    specs = (
        "contains: a",
        "contains: {value: a, exact: false}",
        "contains: {value: a, exact: true}",
    )
    short, off, on = (key(spec).digest for spec in specs)
    assert short == off != on

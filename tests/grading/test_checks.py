import json

import pytest
from jsonschema import Draft202012Validator

from driftwatch.documents.tree import as_json
from driftwatch.grading.checks.kinds import KINDS
from driftwatch.grading.grader import check_schema
from driftwatch.records.calls import Reply, ToolCall, Usage
from tests.grading.support import grade, tree, verdict


def calls(*names, **arguments):
    return Reply("", tool_calls=tuple(ToolCall(name, arguments) for name in names))


def took(**usage):
    return Reply("ok", usage=Usage(1, **usage))


def cites(*sources, **fields):
    return Reply("ok", sources=sources, **fields)


CHUNKS = {"chunks": [{"id": "a"}, {"id": 2}]}
PASSAGES = ("[doc-12] Refunds take 30 days.", "See faq.md.")

# A check, a reply that keeps it, and one that does not.
PAIRS = [
    ("equals: Paris", " Paris\n", "paris"),
    ("equals: 3.10", "3.10", "3.1"),
    ("equals: false", "false", "False"),
    ("equals: 0", "0", ""),
    ("equals: ''", "", "0"),
    ('equals: "a\\nb"', "a\r\nb", "a b"),
    ("equals: {a: 1}", '{"a": 1.0}', '{"a": 1, "b": 2}'),
    ("equals: {value: 1}", '{"value": 1}', '{"value": true}'),
    ("equals: {value: paris, ignore_case: true}", "PARIS", "Rome"),
    ("{equals: 3.10, path: $.a}", '{"a": 3.1}', '{"a": "3.1"}'),
    ("{equals: null, path: a}", '{"a": null}', '{"a": 0}'),
    ("one_of: [yes, no, 007]", "007", "7"),
    ("{one_of: [1, 2], path: '$[0]'}", "[2]", "[true]"),
    ("contains: 3.10", "Python 3.10", "Python 3.1"),
    ("contains: Refund", "A Refund", "a refund"),
    ("{contains: 'say \"hi\"', path: '$.a[*]'}", '{"a": ["I say \\"hi\\""]}', '{"a": []}'),
    ("icontains: STRASSE", "die Straße", "der Weg"),
    ("contains_any: [a, 2]", "2", "b"),
    ("contains_any: {value: [X, Y], ignore_case: true}", "y", "z"),
    ("contains_all: [a, b]", "b a", "a"),
    ("starts_with: Dear", "\nDear all", "My Dear"),
    (r"regex: '\d+ days'", "in 30 days", "in days"),
    ("regex: {value: ^ok, ignore_case: true}", "OK", "not ok"),
    ("max_length: 3", "äöü", "four"),
    ("{max_length: 1, path: $.a}", '{"a": ["long"]}', '{"a": [1, 2]}'),
    ("empty: true", " \n", "0"),
    ("{empty: true, path: $.a}", "{}", '{"a": 0}'),
    ("{empty: false, path: $.a}", '{"a": false}', '{"a": []}'),
    ("json_path: $.a.b", '{"a": {"b": null}}', '{"a": {}}'),
    ("json_path: {path: $.a}", '{"a": 0}', '"{\\"a\\": 0}"'),
    ("json_path: {path: $.a, value: 1}", '{"a": 1}', '{"a": 2}'),
    ("json_path: {path: $.a, not_contains: x}", '{"a": "y"}', '{"a": "x"}'),
    ("json_path: \"$[?match(@, 'a+')]\"", '["b", "aa"]', '["ab"]'),
    ("json_schema: {required: [a]}", 'So:\n```json\n{"a": 1}\n```', '{"b": 1}'),
    ("{json_schema: {type: string, pattern: ^a}, path: $.a}", '{"a": "ab"}', '{"a": "ba"}'),
    (
        "json_schema: {patternProperties: {^x: {type: integer}}, additionalProperties: false}",
        '{"x1": 1}',
        '{"y": 1}',
    ),
    ("json_schema: {patternProperties: {^x: {type: integer}}}", '{"y": ""}', '{"x": ""}'),
    ("json_schema: {$ref: '#/$defs/n', $defs: {n: {minimum: 3}}}", "3", "2"),
    ("number: 42", "42.0", "-42"),
    ("number: 0", "0", "1"),
    ("number: -5", "It is −5 °C", "5"),
    ("number: 1200.5", "It costs $1,200.50.", "It costs $1,200."),
    ("number: 9007199254740993", "9007199254740993", "9007199254740992"),
    ("number: {value: 0.7, tolerance: 0.1}", "0.8", "0.81"),
    ("number: {value: 200, tolerance: 5%}", "190", "189"),
    ("{number: {min: 0.7, max: 1}, path: $.a}", '{"a": 0.7}', '{"a": 1.01}'),
    ("subset_of: [a, 2]", cites("2"), cites("a", "c")),
    ("subset_of: [a]", '{"sources": ["a"]}', '{"sources": ["b"]}'),
    ("{subset_of: [1, b], path: $.s}", '{"s": [1, "b"]}', '{"s": "c"}'),
    ("subset_of: $.chunks[*].id", cites("a", "2", body=CHUNKS), cites("b", body=CHUNKS)),
    (
        "subset_of: context",
        cites("doc-12", "faq.md", context=PASSAGES),
        cites("doc-1", context=PASSAGES),
    ),
    ("max_latency: 500ms", took(seconds=0.5), took(seconds=0.6)),
    ("max_tokens: 10", took(input_tokens=99, output_tokens=10), took(output_tokens=11)),
    (
        "max_tokens: {input: 5, total: 9}",
        took(input_tokens=5, output_tokens=4),
        took(input_tokens=6),
    ),
    ("max_cost: 0.01", took(cost_usd=0.0), took(cost_usd=0.02)),
    ("tool_called: search", calls("search", "search"), calls("other")),
    ("tool_called: {name: search, times: 1}", calls("search"), calls("search", "search")),
    ("tool_called: {name: search, times: 0}", calls(), calls("search")),
    ("tool_called: {name: s, arguments: {k: 3}}", calls("s", k=3, q="x"), calls("s", k=4)),
    ("tool_sequence: [a, b]", calls("a", "x", "b"), calls("b", "a")),
    ("tool_sequence: [a, a]", calls("a", "a"), calls("a")),
    ("tool_sequence: {value: [a, b], exact: true}", calls("a", "b"), calls("a", "b", "b")),
    ("max_tool_calls: 0", calls(), calls("a")),
    ("max_tool_calls: {value: 1, name: a}", calls("a", "b"), calls("a", "a")),
    ("{when: {contains: a}, then: [{contains: b}, {contains: c}]}", "x", "a b"),
    ("{path: $.a, when: {number: {min: 1}}, then: {equals: 2}}", '{"a": 2}', '{"a": 3}'),
]


def negated(spec):
    written = tree(spec)
    kind = next(key for key in written if key not in ("path", "then"))
    return spec.replace(kind, f"not_{kind}", 1)


@pytest.mark.parametrize(("spec", "good", "bad"), PAIRS, ids=[pair[0] for pair in PAIRS])
async def test_each_check_can_pass_and_fail_and_not_turns_it_round(spec, good, bad):
    grades = [await grade(reply, each) for each in (spec, negated(spec)) for reply in (good, bad)]
    assert [verdict(each) for each in grades] == ["pass", "fail", "fail", "pass"]
    assert [len(each.reasons) for each in grades] == [0, 1, 1, 0]


def test_the_table_covers_every_kind_that_has_no_test_of_its_own():
    assert set(KINDS) - {key for spec, *_ in PAIRS for key in tree(spec)} == {
        "is_json",
        "python",
        "similarity",
    }


def test_the_schema_for_editors_takes_every_spelling_and_refuses_mistakes():
    schema = check_schema()
    Draft202012Validator.check_schema(schema)
    assert '"$ref"' not in json.dumps(schema)
    fits = Draft202012Validator(schema).is_valid
    good = [spec for spec, *_ in PAIRS] + ["is_json:", "python: {function: a.py:f, timeout: 1s}"]
    assert [spec for spec in good if not fits(as_json(tree(spec)))] == []
    bad = ["contain: a", "name: a", "{contains: a, regex: b}", "number: {mn: 1}", "when: {}"]
    assert [spec for spec in bad if fits(as_json(tree(spec)))] == []


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (' {"a": 1}\n', "pass"),
        ("false", "pass"),
        ('```json\n{"a": 1}\n```', "malformed"),
        ('Sure: {"a": 1}', "malformed"),
        ('{"a": NaN}', "malformed"),
        ("", "malformed"),
    ],
)
async def test_is_json_takes_only_what_a_parser_would(reply, outcome):
    assert verdict(await grade(reply, "is_json:")) == outcome
    opposite = "fail" if outcome == "pass" else "pass"
    assert verdict(await grade(reply, "not_is_json: true")) == opposite


@pytest.mark.parametrize("prefix", ["", "not_"])
@pytest.mark.parametrize(
    ("spec", "reply", "outcome"),
    [
        ("max_cost: 1", "unpriced", "error"),
        ("max_tokens: 1", "uncounted", "error"),
        ("contains: x, path: $.a", '{"b": 1}', "fail"),
        ("contains: x, path: $.a", "As [1] says, no.", "malformed"),
        ("json_schema: {type: object}", "prose", "malformed"),
        ("number: 3", "3 or 4", "fail"),
        ("number: 35", "3, 5", "fail"),
        ("number: 1, path: $.a", '{"a": true}', "fail"),
    ],
)
async def test_not_never_makes_a_pass_of_what_could_not_be_checked(prefix, spec, reply, outcome):
    assert verdict(await grade(reply, f"{{{prefix}{spec}}}")) == outcome


async def test_a_certain_failure_stands_beside_an_error_and_every_rule_gives_its_verdict():
    result = await grade("b", "max_cost: 1", "contains: a", "{contains: b, name: has_b}")
    assert result.outcome == "fail"
    assert [(check.name, check.outcome) for check in result.checks] == [
        ("max_cost", "error"),
        ("contains", "fail"),
        ("has_b", "pass"),
    ]
    assert result.reasons[0] == 'contains: "a" is not in "b"'


SURE = "{when: {path: $.confidence, number: {min: 0.7}}, then: {path: $.sources, not_empty: true}}"


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ('{"confidence": 0.7, "sources": ["a"]}', "pass"),
        ('{"confidence": 0.69, "sources": []}', "pass"),
        ('{"sources": []}', "pass"),
        ('{"confidence": 0.7, "sources": []}', "fail"),
        ('{"confidence": "0.9"}', "fail"),
        ("I am sure.", "malformed"),
    ],
)
async def test_confidence_implies_sources(reply, outcome):
    assert verdict(await grade(reply, SURE)) == outcome


async def test_a_failed_condition_says_why_it_applied():
    result = await grade('{"confidence": 0.9, "sources": []}', SURE)
    assert result.reasons == ("when: $.sources: is empty (when $.confidence: is 0.9)",)


async def test_a_condition_that_cannot_decide_is_an_error_unless_another_part_settles_it():
    assert verdict(await grade("a", "{when: {max_cost: 1}, then: {contains: b}}")) == "error"
    both = "{when: {contains: a}, then: [{max_cost: 1}, {contains: b}]}"
    assert verdict(await grade("a", both)) == "fail"


async def test_a_path_reads_the_body_and_a_text_check_the_text():
    reply = Reply('{"a": 1}', body={"a": 2, "note": "secret"})
    assert verdict(await grade(reply, "{path: $.a, equals: 2}", "not_contains: secret")) == "pass"


async def test_a_reply_that_broke_the_protocol_fails_though_every_rule_passes():
    result = await grade(Reply("", malformed="no verdict file was written"), "not_contains: x")
    assert (result.outcome, result.malformed) == ("fail", True)
    assert result.reasons == ("no verdict file was written",)


async def test_a_failure_says_when_the_reply_was_cut_off():
    assert "token limit" in (await grade(Reply("a", cut_off=True), "contains: b")).reasons[-1]


async def test_reasons_are_short_and_safe_to_show():
    reply = "\x00\x1b[2J\ud800" + "long\n" * 100_000
    (reason,) = (await grade(reply, "equals: a")).reasons
    assert reason.isprintable()
    assert len(reason) < 150

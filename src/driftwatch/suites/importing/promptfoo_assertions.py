"""promptfoo's assertions as checks, statements and criteria."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from driftwatch.documents.tree import Scalar, as_json
from driftwatch.documents.yaml import parse_yaml
from driftwatch.records.faults import Place, UserError
from driftwatch.records.text import excerpt
from driftwatch.suites.importing import promptfoo_tools
from driftwatch.suites.importing.conversion import (
    Conversion,
    Draft,
    NotCarriedError,
    listed,
    mapping,
    text,
)
from driftwatch.suites.importing.promptfoo_files import (
    References,
    filled,
    filled_throughout,
    is_file,
)
from driftwatch.suites.importing.promptfoo_tools import Specs
from driftwatch.suites.importing.records import items_of
from driftwatch.suites.importing.samples import requirement

_MOST_SETS = 100
# An item of a list between commas. In quotes it can hold commas, and `""`, `\"` or `\\`.
_ITEM = re.compile(r'"((?:[^"\\]|\\.|"")*+)"\s*(?:,|\Z)|([^",\s][^,]*)|(")', re.DOTALL)


def _texts(value: Any) -> list[str]:
    items = _items(value) if isinstance(value, str) else listed(value)
    return [text(item, "each value") for item in items]


def _items(written: str) -> list[str]:
    items = []
    for quoted, plain, stray_quote in _ITEM.findall(written):
        if stray_quote:
            raise NotCarriedError("a value in quotes must end with a quote and then a comma")
        items.append(plain.strip() or re.sub(r'["\\](")|\\(\\)', r"\1\2", quoted))
    return items


def _as_is(kind: str) -> Callable[[Any], Specs]:
    return lambda value: [(kind, text(value, "its `value`"))]


def _in_any_case(kind: str) -> Callable[[Any], Specs]:
    return lambda value: [(kind, {"value": _texts(value), "ignore_case": True})]


def _equals(value: Any) -> Specs:
    if value is None:
        raise NotCarriedError("it has no `value`")
    return [("equals", value)]


def _schema(value: Any) -> Specs:
    return [("json_schema", mapping(value, "its schema"))] if value else []


def _word_count(value: Any) -> Specs:
    bounds = value if isinstance(value, dict) else {"min": value, "max": value}
    least, most = str(bounds.get("min", 0)), str(bounds.get("max", ""))
    if not re.fullmatch(r"[0-9]{1,4},[0-9]{0,4}", f"{least},{most}"):
        raise NotCarriedError("its `value` must be a count, or `min` and `max`, under 10,000")
    return [("regex", rf"\A\s*+(?:\S++\s*+){{{least},{most}}}\Z")]


_CHECKS: dict[str, Callable[[Any], Specs]] = {
    "equals": _equals,
    "contains": _as_is("contains"),
    "icontains": _as_is("icontains"),
    "contains-any": lambda value: [("contains_any", _texts(value))],
    "contains-all": lambda value: [("contains_all", _texts(value))],
    "icontains-any": _in_any_case("contains_any"),
    "icontains-all": _in_any_case("contains_all"),
    "starts-with": _as_is("starts_with"),
    "regex": _as_is("regex"),
    "word-count": _word_count,
    "is-json": lambda value: [("is_json", True), *_schema(value)],
    "contains-json": lambda value: _schema(value) or [("json_path", "$")],
    "trajectory:tool-used": promptfoo_tools.tool_used,
    "trajectory:tool-sequence": promptfoo_tools.tool_sequence,
    "trajectory:tool-args-match": promptfoo_tools.tool_arguments,
    "trajectory:step-count": promptfoo_tools.step_count,
}
_LIMITS = {"latency": ("max_latency", "ms"), "cost": ("max_cost", "")}


def _requirements(value: Any) -> list[str]:
    return [requirement(text(each, "its `value`")) for each in listed(value) or [None]]


def _factual(value: Any) -> list[str]:
    return [requirement(f"its facts agree with this reference: {text(value, 'its `value`')}")]


_STATEMENTS: dict[str, Callable[[Any], list[str]]] = {
    "llm-rubric": _requirements,
    "g-eval": _requirements,
    "model-graded-closedqa": _requirements,
    "factuality": _factual,
    "model-graded-factuality": _factual,
    "is-refusal": lambda _: ["A refusal to do what was asked"],
}
_CRITERIA = {"answer-relevance": "relevance", "context-faithfulness": "faithfulness"}

_WITHOUT_EQUAL = {
    "it is code, and importing runs none; write it as a `python` check": "javascript python ruby",
    "it asks an outside service or model": "webhook classifier moderation pi guardrails",
    "it needs an embeddings endpoint; set `embeddings` and write a `similarity` check": (
        "similar similar:cosine similar:dot similar:euclidean"
    ),
    "it scores closeness of wording; use `must_mention`, or a `python` check": (
        "levenshtein rouge-n rouge-l rouge-s bleu gleu meteor"
    ),
    "it compares the replies of several prompts or providers": "select-best max-score",
    "write it as a criterion of the judge's rubric": (
        "context-recall context-relevance conversation-relevance search-rubric agent-rubric "
        "trajectory:goal-success human"
    ),
    "no check does the same; a `python` check could": (
        "is-xml contains-xml is-html contains-html is-sql contains-sql numeric-match finish-reason "
        "perplexity perplexity-score is-valid-function-call is-valid-openai-function-call "
        "is-valid-openai-tools-call skill-used trace-span-count trace-span-duration "
        "trace-error-spans"
    ),
}
_REFUSALS = {kind: why for why, kinds in _WITHOUT_EQUAL.items() for kind in kinds.split()}

TYPES = frozenset([*_CHECKS, *_LIMITS, *_STATEMENTS, *_CRITERIA, *_REFUSALS, "tool-call-f1"])


def number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError):
        return None


class Assertions:
    """Carries the assertions of one test into its draft."""

    def __init__(
        self, draft: Draft, references: References, into: Conversion, tools: Sequence[str]
    ) -> None:
        """`tools` are the names of those that the provider defines."""
        self._tools = tools
        self._draft = draft
        self._references = references
        self._into = into
        self._sets: set[int] = set()

    def carry(self, written: Any, place: Place) -> None:
        for item_place, item in items_of(written, place):
            with self._into.carrying("an assertion", item_place):
                found, at = self._references.followed(item, item_place)
                kind = text(mapping(found, "it").get("type"), "its `type`")
                with self._into.carrying(f"the assertion `{excerpt(kind, 60)}`", at):
                    self._one(kind, found, at)

    def _one(self, written_kind: str, assertion: Mapping[str, Any], place: Place) -> None:
        kind, negated = written_kind.removeprefix("not-"), written_kind.startswith("not-")
        if written_kind != "assert-set" and (kind not in TYPES or kind in _REFUSALS):
            raise NotCarriedError(_REFUSALS.get(kind, "driftwatch does not know this type"))
        for key in ("transform", "contextTransform"):
            if assertion.get(key):
                raise NotCarriedError(f"its `{key}` is code; aim a check at a field with `path`")
        if number(assertion.get("weight")) == 0:
            raise NotCarriedError("with `weight: 0` it never fails, and every check here can")
        if kind == "assert-set":
            self._set(assertion, place)
        elif kind in _STATEMENTS or kind in _CRITERIA:
            self._judged(kind, negated, assertion, place)
        else:
            self._checks(self._specs(kind, assertion, place), negated, assertion, place)

    def _set(self, assertion: Mapping[str, Any], place: Place) -> None:
        if number(assertion.get("threshold")) not in (None, 1):
            raise NotCarriedError("it passes on a share of its assertions; here all must pass")
        if id(assertion) not in self._sets:  # a `$ref` can lead back to it
            self._sets.add(id(assertion))
            if len(self._sets) > _MOST_SETS:
                raise NotCarriedError("the test has too many sets")
            self.carry(assertion.get("assert"), place)

    def _value(self, assertion: Mapping[str, Any]) -> Any:
        value = assertion.get("value")
        if is_file(value):
            value = self._references.value(str(value))
        if isinstance(value, list):
            return [self._filled(item) for item in value]
        return self._filled(value)

    def _filled(self, value: Any) -> Any:
        return filled(value, self._draft.input) if isinstance(value, str) else value

    def _specs(self, kind: str, assertion: Mapping[str, Any], place: Place) -> Specs:
        if kind == "tool-call-f1":
            if number(assertion.get("threshold")) not in (None, 1):
                raise NotCarriedError("it passes on a share of the tools; here all must be right")
            return promptfoo_tools.only_these_tools(_texts(self._value(assertion)), self._tools)
        if kind.startswith("trajectory:") and isinstance(assertion.get("value"), dict):
            return _CHECKS[kind](filled_throughout(assertion["value"], self._draft.input))
        if kind in _LIMITS:
            check, unit = _LIMITS[kind]
            if (limit := number(assertion.get("threshold"))) is None:
                raise NotCarriedError("it has no `threshold`")
            return [(check, f"{assertion['threshold']}{unit}" if unit else limit)]
        if not kind.endswith("-json"):
            return _CHECKS[kind](self._value(assertion))
        schema = assertion.get("value")
        if is_file(schema):
            schema = self._references.value(str(schema))
        elif isinstance(schema, str) and not isinstance(schema, Scalar):
            try:
                schema = next(iter(parse_yaml(schema, place.file)), None)
            except UserError as error:
                raise NotCarriedError(f"its schema is {error.faults[0].message}") from None
        return _CHECKS[kind](as_json(schema))

    def _checks(
        self, specs: Specs, negated: bool, assertion: Mapping[str, Any], place: Place
    ) -> None:
        if negated and (specs[1:] or specs[0][0].startswith("json_")):
            raise NotCarriedError("no check is its opposite")
        metric = re.sub(r"[^\w.-]+", "_", str(assertion.get("metric") or "")).strip("_.-")[:64]
        name = {"name": metric} if metric else {}
        self._draft.checks += [
            self._into.vetted({f"not_{kind}" if negated else kind: argument, **name}, place)
            for kind, argument in specs
        ]

    def _judged(self, kind: str, negated: bool, assertion: Mapping[str, Any], place: Place) -> None:
        if kind in _STATEMENTS:
            for statement in _STATEMENTS[kind](self._value(assertion)):
                self._draft.state("unacceptable" if negated else "must_mention", statement)
        elif negated:
            raise NotCarriedError("no criterion is its opposite")
        else:
            self._draft.state("criteria", _CRITERIA[kind])
            self._into.note(f"List the ready criterion `{_CRITERIA[kind]}` in the judge's rubric.")
        if assertion.get("threshold") is not None:
            self._into.note(f"The judge says yes or no, so the thresholds of `{kind}` have no use.")
        if assertion.get("rubricPrompt"):
            self._into.lose("`rubricPrompt`: the judge's prompt is driftwatch's own", place)

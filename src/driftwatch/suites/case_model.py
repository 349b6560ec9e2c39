"""A case as people write it, whatever the file's format."""

import sys
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
)

from driftwatch.documents.fields import Label, Model, TextList, composed
from driftwatch.documents.tree import as_json, locate, without_lines
from driftwatch.documents.validation import faults_of
from driftwatch.records.calls import DEFAULT_TOOL_ROUNDS, Fixture, Input
from driftwatch.records.cases import Case, Depth, Rule, Turn
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.records.text import excerpt, printable

MAX_NAME_LENGTH = 200
MAX_TURNS = 100
MAX_TOOL_ROUNDS = 100

# Gives the bytes of the fixture at a path as written, or raises LookupError with the reason.
FixtureReader = Callable[[str], bytes]


def _name(text: str) -> str:
    name = text.strip()
    if not name:
        raise ValueError("must not be empty")
    if len(name) > MAX_NAME_LENGTH or not _is_one_line(name):
        raise ValueError(f"must be one line of at most {MAX_NAME_LENGTH} printable characters")
    return name


def _is_one_line(text: str) -> bool:
    return text.isprintable() or (printable(text) == text and "\n" not in text)


def _fixture_path(text: str) -> str:
    if not text.strip() or not _is_one_line(text):
        raise ValueError("must be the path of a file; text itself goes in `input`")
    return text.strip().replace("\\", "/")


def _input(value: Any) -> Input:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, dict):
        variables: dict[str, Any] = as_json(value)
        return variables
    if isinstance(value, list) and value and all(map(is_message, value)):
        return [_message(message) for message in value]
    raise ValueError("must be text, template variables, or chat messages that each have a `role`")


def is_message(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("role"), str)


def _message(message: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: str(value) if key == "content" and isinstance(value, str) else as_json(value)
        for key, value in message.items()
    }


def _expected(value: Any) -> Any:
    if isinstance(value, list):
        raise ValueError("must be text or fields; for a choice of answers use the `one_of` check")
    return str(value) if isinstance(value, str) else without_lines(value)


def _checks(value: Any) -> tuple[dict[str, Any], ...]:
    rules = value if isinstance(value, list) else [value]
    if not all(isinstance(rule, dict) for rule in rules):
        raise ValueError("must be a list of rules, each like `contains: 30 days`")
    return tuple(map(without_lines, rules))


def _turn(value: Any) -> Any:
    """A turn with nothing to check can be written as its text alone."""
    if isinstance(value, str):
        return {"input": value}
    if is_message(value):
        raise ValueError(
            "is a chat message; write `input: ...` for each thing that the user says, "
            "and put a fixed history in the `input` of the first turn"
        )
    if isinstance(value, dict):
        return {key: item for key, item in value.items() if item is not None}
    return value


def _within_turn_limit(turns: Any) -> Any:
    if isinstance(turns, list) and not 1 <= len(turns) <= MAX_TURNS:
        raise ValueError(f"must list from 1 to {MAX_TURNS} turns")
    return turns


def _tool_results(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict) or not value:
        raise ValueError("must map each tool's name to its result, like `lookup: {status: sent}`")
    for name, result in value.items():
        if result == []:
            tool = excerpt(name, 80)
            raise ValueError(f"`{tool}` lists no results; for one empty list, write [[]]")
    return {
        str(name): list(map(_tool_result, given))
        if isinstance(given, list)
        else _tool_result(given)
        for name, given in value.items()
    }


def _tool_result(value: Any) -> Any:
    return str(value) if isinstance(value, str) else as_json(value)


def _no_blanks(items: tuple[str, ...]) -> tuple[str, ...]:
    if not all(item.strip() for item in items):
        raise ValueError("must have no empty item")
    return items


def _word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _depth(value: Any) -> Any:
    return "actions" if _word(value) == "diff" else _word(value)


def _schema(*types: str, **more: Any) -> WithJsonSchema:
    return WithJsonSchema({"type": list(types), **more})


_SCALARS = ("string", "number", "boolean")
_MESSAGE = {"type": "object", "required": ["role"]}

Name = Annotated[Label, AfterValidator(_name)]
Text = Annotated[str, _schema(*_SCALARS)]
Word = Annotated[Label, BeforeValidator(_word)]
Texts = Annotated[TextList, AfterValidator(_no_blanks)]
FixturePath = Annotated[str, AfterValidator(_fixture_path)]
CaseInput = Annotated[
    Any, PlainValidator(_input), _schema(*_SCALARS, "object", "array", items=_MESSAGE)
]
Expected = Annotated[Any, PlainValidator(_expected), _schema(*_SCALARS, "object")]
Checks = Annotated[
    Any, PlainValidator(_checks), _schema("array", "object", items={"type": "object"})
]
ToolResults = Annotated[Any, PlainValidator(_tool_results), _schema("object")]
JudgeReads = Annotated[
    Depth, BeforeValidator(_depth), WithJsonSchema({"enum": ["answer", "actions", "diff", "trace"]})
]


def _one_of(*keys: str) -> dict[str, Any]:
    return {"anyOf": [{"required": [key]} for key in keys]}


_IDS = ("case_id", "id")
_FIXTURES = ("input_file", "input_diff")
_INPUTS = ("input", "turns", *_FIXTURES)


class TurnModel(Model):
    """One input of a conversation, and what must be true of the reply to it."""

    model_config = ConfigDict(title="Turn")

    input: CaseInput = Field(description="Text, chat messages or template variables.")
    expected: Expected = Field(None, description="The reply's text, or fields of its JSON.")
    must_mention: Texts = Field((), description="Statements that the reply must make.")
    unacceptable: Texts = Field((), description="Things that the reply must not say or do.")
    checks: Checks = Field((), description="Rules, each {kind: argument}.")
    criteria: Texts = Field((), description="The rubric's criteria that apply to this turn.")
    reference: Text | None = Field(None, description="A model answer, for the judge.")


Turns = Annotated[
    tuple[Annotated[TurnModel, BeforeValidator(_turn, TurnModel | Text)], ...],
    BeforeValidator(_within_turn_limit),
]


class CaseModel(Model):
    """An input, and what must be true of the reply."""

    model_config = ConfigDict(
        title="Case", json_schema_extra={"allOf": [_one_of(*_IDS), _one_of(*_INPUTS)]}
    )

    case_id: Name | None = Field(None, description="Names the case for good; history follows it.")
    id: Name | None = Field(None, description="Another spelling of case_id.")
    category: Name = Field("default", description="The group in which it is counted.")
    input: CaseInput = Field(None, description="Text, chat messages or template variables.")
    turns: Turns = Field((), description="A conversation: each input, with its own checks.")
    every_turn: Checks = Field((), description="Checks on the reply to each turn.")
    tool_results: ToolResults = Field(
        None, description="By tool: its result, or a list with the result of each call."
    )
    max_tool_rounds: int = Field(
        DEFAULT_TOOL_ROUNDS,
        ge=1,
        le=MAX_TOOL_ROUNDS,
        description="How often tool calls are answered within one turn.",
    )
    input_file: FixturePath | None = Field(None, description="A file to give to the target.")
    input_diff: FixturePath | None = Field(None, description="A diff to give to the target.")
    route: Label | None = Field(None, description="The target's endpoint for this case.")
    expected: Expected = Field(None, description="The reply's text, or fields of its JSON.")
    must_mention: Texts = Field((), description="Statements that the reply must make.")
    unacceptable: Texts = Field((), description="Things that the reply must not say or do.")
    checks: Checks = Field((), description="Rules, each {kind: argument}.")
    criteria: Texts | None = Field(None, description="The rubric's criteria that apply.")
    judge_reads: JudgeReads = Field("answer", description="How much the judge is shown.")
    reference: Text | None = Field(None, description="A model answer, for the judge.")
    smoke: Annotated[bool, BeforeValidator(_word)] = Field(False, description="In the smoke tier.")
    severity: Word | None = Field(None, description="low, medium, high or critical.")
    difficulty: Word | None = Field(None, description="easy, medium or hard.")
    origin: Text | None = Field(None, description="Where the case came from.")
    tags: Texts = Field((), description="Free labels.")
    environments: Texts = Field((), description="The only environments in which it runs.")
    metadata: Annotated[dict[str, Any], BeforeValidator(as_json)] | None = Field(
        None, description="Anything else worth keeping with the case."
    )


FIELDS = frozenset(CaseModel.model_fields)


def case_from(tree: Any, place: Place, read_fixture: FixtureReader) -> Case:
    """The case that a tree describes, or a UserError with all its faults."""
    if not isinstance(tree, dict):
        problem = "a case must be a mapping, with `case_id`, `input` and checks"
        if isinstance(tree, str) and ":\xa0" in tree:
            problem += "; a colon here is followed by a non-breaking space, not a plain one"
        raise UserError(problem, place)
    # Exported files hold null for a field that is not set, and editors add `$schema`.
    given = {
        key: value
        for key, value in tree.items()
        if key != "$schema" and (value is not None or key not in FIELDS)
    }
    faults = [Fault(problem, place) for problem in _shape_problems(given)]
    try:
        fixture = _fixture(given, read_fixture)
    except LookupError as error:
        line = locate(tree, ["input_diff" if "input_diff" in given else "input_file"])
        faults.append(Fault(str(error), place.at(line or place.line)))
    try:
        written = CaseModel.model_validate(given)
    except ValidationError as error:
        faults += faults_of(error, CaseModel, tree, place)
    if faults:
        raise UserError(faults)

    def place_of(*path: str | int) -> Place:
        line = locate(tree, path) or place.line
        return place if line == place.line else place.at(line)

    def rules(specs: tuple[dict[str, Any], ...], *path: str | int) -> tuple[Rule, ...]:
        return tuple(Rule(spec, place_of(*path, index)) for index, spec in enumerate(specs))

    every_turn = rules(written.every_turn, "every_turn")
    turns = tuple(
        Turn(
            **{name: value for name, value in turn if name != "checks"},
            checks=rules(turn.checks, "turns", index, "checks") + every_turn,
            place=place_of("turns", index),
        )
        for index, turn in enumerate(written.turns)
    )
    return Case(
        case_id=written.case_id or written.id or "",
        category=sys.intern(composed(written.category)),
        input=written.input,
        turns=turns,
        tool_results=written.tool_results,
        max_tool_rounds=written.max_tool_rounds,
        fixture=fixture,
        route=written.route,
        expected=written.expected,
        must_mention=written.must_mention,
        unacceptable=written.unacceptable,
        checks=rules(written.checks, "checks"),
        criteria=written.criteria,
        judge_reads=written.judge_reads,
        reference=written.reference,
        smoke=written.smoke,
        severity=written.severity,
        difficulty=written.difficulty,
        origin=written.origin,
        tags=tuple(map(sys.intern, map(str, written.tags))),
        environments=tuple(map(str, written.environments)),
        metadata=written.metadata,
        place=place,
    )


def _shape_problems(given: Mapping[str, Any]) -> list[str]:
    problems = []
    if given.keys().isdisjoint(_IDS):
        problems.append("the case has no `case_id`; give it a short name that will not change")
    if given.keys().isdisjoint(_INPUTS):
        problems.append("the case has no `input`, `turns`, `input_file` or `input_diff`")
    if "turns" in given and not isinstance(given.get("input", {}), dict):
        problems.append(
            "beside `turns`, `input` can only hold variables that the turns share; "
            "move this input into the first turn"
        )
    for field, needed in (("every_turn", "turns"), ("max_tool_rounds", "tool_results")):
        if field in given and needed not in given:
            problems.append(f"the case has `{field}` but no `{needed}`")
    for first, second in (_IDS, _FIXTURES):
        if first in given and second in given:
            problems.append(f"the case has both `{first}` and `{second}`; keep one")
    return problems


def _fixture(given: Mapping[str, Any], read_fixture: FixtureReader) -> Fixture | None:
    written = given.get("input_diff", given.get("input_file"))
    if not isinstance(written, str):
        return None
    try:
        path = _fixture_path(written)
    except ValueError:
        return None  # the model reports it
    name, content = PurePosixPath(path).name, read_fixture(path)
    return Fixture(name, content, "diff" if "input_diff" in given else "file")

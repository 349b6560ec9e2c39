"""What every check is given, and what it gives back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, WithJsonSchema

from driftwatch.documents.fields import Model
from driftwatch.documents.tree import as_json
from driftwatch.documents.worker import TooSlowError, Worker, is_small
from driftwatch.grading.jsontext import MAX_PROSE_LENGTH, documents_in
from driftwatch.grading.reasoning import answer_of, is_bare_analysis
from driftwatch.grading.values import as_text, shown
from driftwatch.records.attempts import GRADING_REVISION, Grade
from driftwatch.records.calls import Reply, Usage
from driftwatch.records.cases import Case
from driftwatch.records.faults import UserError

if TYPE_CHECKING:
    from driftwatch.grading.embedder import Embedder

T = TypeVar("T")

# Which way a check's number is good. "neither" is for a number that must stay within two limits.
Better = Literal["higher", "lower", "neither"]

_FIELDS_GIVEN: dict[frozenset[str], set[str]] = {}

NO_ANSWER = "there is no answer: the token limit came first, perhaps during reasoning"


class Finding(NamedTuple):
    holds: bool
    fact: str  # what is true of the reply either way, so that it also explains a failed `not_`
    malformed: bool = False  # a failure would be one of protocol
    value: float | None = None  # the number that the check measured, if it gives one
    call: int | None = None  # the index of the tool call that the fact is about


class UndecidedError(Exception):
    """The check cannot tell. That is no evidence of quality, also under `not_`."""


class UnfitError(Exception):
    """The reply lacks what the check looks at. That fails, also under `not_`."""


class MalformedError(UnfitError):
    """The reply holds no JSON."""


@dataclass(slots=True)
class Calls:
    """The calls that checks made to a model while they graded one reply."""

    usage: Usage = Usage()
    failed: bool = False
    fatal: bool = False  # every further call would fail too

    def added_to(self, grade: Grade) -> Grade:
        """They count as a judge's calls do: in the budget, and not in the target's own figures."""
        if not (self.usage.calls or self.failed):
            return grade
        return replace(
            grade,
            judge_usage=grade.judge_usage + self.usage,
            judge_erred=grade.judge_erred or self.failed,
            fatal=grade.fatal or self.fatal,
        )


@dataclass(frozen=True)
class View:
    """A reply, or the field of it that a `path` picked."""

    case: Case
    reply: Reply
    value: Any
    aimed: bool = False
    exact: bool = False  # for a check with `exact: true`
    calls: Calls = field(default_factory=Calls)
    worker: Worker = field(default_factory=Worker)
    revision: int = GRADING_REVISION

    async def work(self, read: Callable[[], T], linear: bool = True) -> T:
        """Do it on the event loop only where that is sure to be quick."""
        try:
            return await self.worker.run(read, quick=linear and self.is_small)
        except TooSlowError as error:
            raise UndecidedError(str(error)) from None

    def require_answer(self) -> None:
        """Raises UnfitError where the token limit came before any answer or action."""
        reply = self.reply
        if reply.cut_off and not (
            reply.tool_calls or reply.diff or self.answer_of(reply.text).strip()
        ):
            raise UnfitError(NO_ANSWER)

    def answer_of(self, text: str) -> str:
        return text if self.revision < 2 and is_bare_analysis(text) else answer_of(text)

    def folded(self, text: str) -> str:
        """In one letter case, with Turkish's dotted and dotless i as one letter."""
        text = text.casefold()
        return text if self.revision < 2 else text.replace("i\u0307", "i").replace("\u0131", "i")

    @cached_property
    def is_small(self) -> bool:
        return is_small(self.reply)

    @property
    def text(self) -> str:
        return as_text(self.value)

    @cached_property
    def answer(self) -> "View":
        """This view without the reasoning that the model left in its text."""
        if self.exact or not isinstance(self.value, str):
            return self
        answer = self.answer_of(self.value)
        return self if answer == self.value else replace(self, value=answer)

    @cached_property
    def written(self) -> list[Any]:
        """The JSON in the reply's text."""
        return documents_in(self.reply.text, self.exact)

    @property
    def documents(self) -> list[Any]:
        """What a `path` reads, the likeliest first."""
        if self.reply.body is not None:
            return [self.reply.body]
        if not self.written:
            text = self.reply.text
            size = " (too long to search among prose)" if len(text) > MAX_PROSE_LENGTH else ""
            raise MalformedError(f"no readable JSON in {shown(text)}{size}")
        return self.written

    @property
    def data(self) -> Any:
        return self.value if self.aimed else self.documents[0]


class Project:
    """The folder that checks name files in. A file is loaded once, however many cases name it."""

    def __init__(self, root: Path, embedder: "Embedder | None" = None) -> None:
        self.root = root
        self.embedder = embedder
        self.files: set[Path] = set()  # named so far; the daemon reloads when one changes
        self._loaded: dict[tuple[object, str], Any] = {}

    def once(self, load: Callable[[str, Path], T], name: str) -> T:
        """What `load` makes of the name, or ValueError."""
        if (load, name) not in self._loaded:
            try:
                self._loaded[load, name] = load(name, self.root)
            except (UserError, ValueError, OSError) as error:
                self._loaded[load, name] = ValueError(str(error))
        loaded: T | ValueError = self._loaded[load, name]
        if isinstance(loaded, ValueError):
            raise ValueError(*loaded.args)
        return loaded


class Check(Model):
    """Baselines hold digests of the fields, so a field's name and default may never change."""

    short: ClassVar[str] = "value"  # the field that a bare argument fills
    takes_mapping: ClassVar[bool] = False  # whether that bare argument can be a mapping
    reads_missing: ClassVar[bool] = False  # whether a missing field is examined, as null
    aims: ClassVar[bool] = True  # whether a `path` means anything to it
    linear: ClassVar[bool] = True  # whether, patterns apart, a short reply makes it quick

    def model_post_init(self, context: Any, /) -> None:
        """Share pydantic's set of the fields given, which is half of a check's memory."""
        given = frozenset(self.model_fields_set)
        object.__setattr__(
            self, "__pydantic_fields_set__", _FIELDS_GIVEN.setdefault(given, set(given))
        )

    @classmethod
    def is_long_form(cls, argument: Any) -> bool:
        return isinstance(argument, Mapping) and not cls.takes_mapping

    def essence(self) -> Any:
        """What decides the outcome. Defaults are left out, so a new option changes no digest."""
        fields = type(self).__pydantic_fields__
        values = {name: getattr(self, name) for name in fields}
        return {name: value for name, value in values.items() if value != fields[name].default}

    @property
    def better(self) -> Better | None:
        """None for a check that gives no number."""
        return None

    @property
    def needs_reference(self) -> bool:
        return False

    def admit(self, view: View) -> View:
        """The view in which a `path` is looked up, or UnfitError for a reply with no answer."""
        view.require_answer()
        return view

    def apply(self, view: View, negated: bool) -> Finding:
        """Examine the part of the reply that this check reads."""
        return self.examine(view)

    def examine(self, view: View) -> Finding:
        raise NotImplementedError


class CallingCheck(Check):
    """A check that waits for a model or a user's function."""

    async def call(self, view: View, negated: bool) -> Finding:
        raise NotImplementedError


class AnswerCheck(Check):
    """A check that reads the answer, so that no pass rests on the model's reasoning."""

    # Whether, under `not_`, it must not hold in the reasoning either.
    searches: ClassVar[bool] = False

    exact: bool = False  # read the whole text, character for character

    @property
    def names_reasoning(self) -> bool:
        """Whether it asks about the marks themselves, as `contains: <thinking>` does."""
        return False

    def admit(self, view: View) -> View:
        return replace(view, exact=True) if self.exact else super().admit(view)

    def apply(self, view: View, negated: bool) -> Finding:
        answer = view if self.names_reasoning else view.answer
        found = self.examine(answer)
        if answer is view or found.holds:
            return found
        if negated:
            return self.examine(view) if self.searches else found
        return found._replace(fact=f"{found.fact} (reasoning is left out)")


def merged(groups: Iterable[Mapping[str, Better]]) -> dict[str, Better]:
    """Checks of one name that disagree on the good direction have none."""
    measures: dict[str, Better] = {}
    for group in groups:
        for name, better in group.items():
            measures[name] = better if measures.get(name, better) == better else "neither"
    return measures


def better_within(low: object, high: object) -> Better | None:
    """The good direction of a number that has these limits."""
    if low is None:
        return None if high is None else "lower"
    return "higher" if high is None else "neither"


def _text(value: Any) -> str:
    if isinstance(value, list):
        raise ValueError("must be one text, not a list; quote it, or see `contains_any`")
    if not isinstance(value, str | int | float):
        raise ValueError("must be text; put quotes round text that holds `[`, `{`, `: ` or `#`")
    if value == "":
        raise ValueError("must not be empty")
    return as_text(value)


def listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def some(values: tuple[Any, ...]) -> tuple[Any, ...]:
    if not values:
        raise ValueError("must list at least one value")
    return values


def _not_boolean(value: Any) -> Any:
    if isinstance(value := as_json(value), bool):
        raise ValueError("must be a number")
    return value


_SCALAR = {"type": ["string", "number", "boolean"]}

Text = Annotated[str, PlainValidator(_text), WithJsonSchema(_SCALAR)]
Texts = Annotated[
    tuple[Text, ...],
    BeforeValidator(listed),
    AfterValidator(some),
    WithJsonSchema({"anyOf": [_SCALAR, {"type": "array", "items": _SCALAR, "minItems": 1}]}),
]
Count = Annotated[int, Field(ge=0), BeforeValidator(_not_boolean)]
# `is_json:` with nothing after it means true.
Flag = Annotated[
    bool,
    BeforeValidator(lambda value: True if value is None else value),
    WithJsonSchema({"type": ["boolean", "null"]}),
]

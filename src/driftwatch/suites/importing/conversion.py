"""What an import gives: cases, an account of what they lack, and advice."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from driftwatch.documents.tree import as_json
from driftwatch.records.cases import Case, Rule
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.suites.case_ids import id_from, unused_id
from driftwatch.suites.case_model import case_from
from driftwatch.suites.cases import MAX_CASES

NEEDS_JUDGE = (
    "Give the watch a `judge`. Without one, `must_mention` and `unacceptable` are matched as text."
)
_JUDGED = ("must_mention", "unacceptable", "criteria")


class NotCarriedError(Exception):
    """Why a part of the source has no equal here."""


@dataclass
class Draft:
    """A case being put together."""

    place: Place
    input: Any = None
    title: str | None = None  # words to make its id from
    fields: dict[str, Any] = field(default_factory=dict)  # others, as a case file has them
    checks: list[Rule] = field(default_factory=list)
    turns: list["Draft"] = field(default_factory=list)

    def state(self, name: str, text: str) -> None:
        """Add to `must_mention`, `unacceptable` or `criteria`."""
        if text not in self.fields.setdefault(name, []):
            self.fields[name].append(text)

    @property
    def judged(self) -> bool:
        return any(each.fields.keys() & _JUDGED for each in (self, *self.turns))

    def as_turn(self) -> dict[str, Any]:
        judged = {name: self.fields[name] for name in _JUDGED if name in self.fields}
        return {"input": self.input, "checks": [rule.spec for rule in self.checks], **judged}


class Conversion:
    def __init__(
        self,
        vet: Callable[[Rule], object],
        taken_ids: Iterable[str] = (),
        watch_checks_all: bool = False,
    ) -> None:
        """`vet` raises UserError for a rule that grading would refuse."""
        self.cases: list[Case] = []
        self.config: dict[str, Any] = {}  # settings for the watch that the source implies
        # Ordered sets: a default that every test inherits is listed once.
        self.losses: dict[Fault, None] = {}
        self.notes: dict[str, None] = {}
        self._vet = vet
        self._taken = set(taken_ids)
        self._watch_checks_all = watch_checks_all
        self._room = MAX_CASES

    def lose(self, message: str, place: Place) -> None:
        self.losses[Fault(message, place)] = None

    def note(self, message: str) -> None:
        self.notes[message] = None

    @contextmanager
    def carrying(self, what: str, place: Place) -> Iterator[None]:
        """If the block cannot be carried over, list it and go on."""
        try:
            yield
        except NotCarriedError as error:
            self.lose(f"{what}: {error}", place)

    def reserve(self, count: int, place: Place) -> None:
        """Count cases before making them: lists of values multiply."""
        self._room -= count
        if self._room < 0:
            raise UserError(f"this makes more cases than the limit of {MAX_CASES:,}", place)

    def vetted(self, spec: Mapping[str, Any], place: Place) -> Rule:
        rule = Rule(spec, place)
        try:
            self._vet(rule)
        except UserError as error:
            raise NotCarriedError(error.faults[0].message) from None
        return rule

    def add(self, draft: Draft) -> None:
        has_checks = any(each.checks for each in (draft, *draft.turns))
        if not (has_checks or draft.judged or self._watch_checks_all):
            raise NotCarriedError("it would check nothing, and no check of the watch covers it")
        asked = draft.turns[0].input if draft.turns else draft.input
        wanted = draft.fields.get("case_id") or id_from(draft.title, as_json(asked))
        tree = {
            **draft.fields,
            "case_id": unused_id(wanted, self._taken),
            "input": draft.input,
            "turns": [turn.as_turn() for turn in draft.turns] or None,
            "origin": f"imported from {draft.place.file.name}",
        }
        try:
            case = case_from(tree, draft.place, lambda _: b"")
        except UserError as error:
            raise NotCarriedError(error.faults[0].message) from None
        if draft.judged:
            self.note(NEEDS_JUDGE)
        self._taken.add(case.case_id)
        self.cases.append(replace(case, checks=tuple(draft.checks)))


def mapping(value: Any, what: str) -> Mapping[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise NotCarriedError(f"{what} must be a mapping")
    return value or {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def text(value: Any, what: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise NotCarriedError(f"{what} must be text")
    return str(value)


def literal(answer: str) -> str:
    """A regular expression for the text, with spaces left readable."""
    return re.escape(answer).replace("\\ ", " ")

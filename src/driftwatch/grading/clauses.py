"""A check with its `not_`, `name` and `path`, ready to apply."""

from dataclasses import dataclass, replace
from typing import Any

from driftwatch.grading import paths
from driftwatch.grading.checks.base import (
    NO_ANSWER,
    Better,
    Check,
    Finding,
    MalformedError,
    UndecidedError,
    UnfitError,
    View,
    is_unanswered,
)
from driftwatch.grading.values import canonical, shown
from driftwatch.records.digests import digest_of

_OPPOSITE: dict[Better, Better] = {"higher": "lower", "lower": "higher", "neither": "neither"}


@dataclass(frozen=True, slots=True)
class Clause:
    name: str
    kind: str
    check: "Check | Conditional"
    negated: bool = False
    path: str | None = None

    @property
    def digest(self) -> str:
        return digest_of([self.kind, self.negated, self.path, canonical(self.check.essence())])

    @property
    def better(self) -> Better | None:
        """The good direction of the number that it gives; None if it gives none."""
        better = self.check.better
        return _OPPOSITE[better] if better and self.negated else better

    async def examine(self, view: View) -> Finding:
        """Whether the reply keeps this rule, or UnfitError or UndecidedError."""
        view = self.check.admit(view)
        if self.path:
            view = await self._aimed(view, self.path)
        found = await self.check.apply(view, self.negated)
        return Finding(
            found.holds != self.negated,
            f"{self.path}: {found.fact}" if self.path else found.fact,
            found.malformed and not self.negated,
            found.value,
        )

    async def _aimed(self, view: View, path: str) -> View:
        found = await paths.matches(path, view.documents)
        if not paths.is_singular(path):
            return replace(view, value=found, aimed=True)
        if not found and not self.check.reads_missing:
            raise UnfitError(f"{path} is missing from {shown(view.documents[0])}")
        return replace(view, value=found[0] if found else None, aimed=True)


@dataclass(frozen=True, slots=True)
class Conditional:
    """If every `when` holds, every `then` must."""

    when: tuple[Clause, ...]
    then: tuple[Clause, ...]
    reads_missing = False
    better = None

    @property
    def needs_reference(self) -> bool:
        return any(clause.check.needs_reference for clause in (*self.when, *self.then))

    def essence(self) -> Any:
        return [sorted(clause.digest for clause in part) for part in (self.when, self.then)]

    def admit(self, view: View) -> View:
        if is_unanswered(view.reply):
            raise UnfitError(NO_ANSWER)
        return view

    async def apply(self, view: View, negated: bool) -> Finding:
        try:
            condition = await _all_of(self.when, view)
        except MalformedError:
            raise
        except UnfitError as error:
            condition = Finding(False, str(error))
        if not condition.holds:
            return Finding(True, f"does not apply: {condition.fact}")
        try:
            result = await _all_of(self.then, view)
        except MalformedError:
            raise
        except UnfitError as error:
            raise UnfitError(f"{error} (when {condition.fact})") from None
        return result._replace(fact=f"{result.fact} (when {condition.fact})", value=None)


async def _all_of(clauses: tuple[Clause, ...], view: View) -> Finding:
    """One that fails settles it, even where another cannot decide."""
    facts, undecided = [], None
    for clause in clauses:
        try:
            found = await clause.examine(view)
        except UndecidedError as error:
            undecided = error
            continue
        if not found.holds:
            return found
        facts.append(found.fact)
    if undecided:
        raise undecided
    return Finding(True, " and ".join(facts))

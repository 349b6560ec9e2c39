"""A check with its `not_`, `name` and `path`, ready to apply."""

from dataclasses import dataclass, replace
from typing import Any

from driftwatch.documents.patterns import is_linear
from driftwatch.grading import paths
from driftwatch.grading.checks.base import (
    AnswerCheck,
    Better,
    CallingCheck,
    Check,
    Finding,
    MalformedError,
    UndecidedError,
    UnfitError,
    View,
)
from driftwatch.grading.values import canonical, shown
from driftwatch.records.calls import Reply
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
        check, linear = self.check, is_linear(self.path)
        if isinstance(check, CallingCheck | Conditional):
            found = await check.call(await view.work(lambda: self._aim(view), linear), self.negated)
        else:
            found = await view.work(
                lambda: check.apply(self._aim(view), self.negated), linear and check.linear
            )
        return found._replace(
            holds=found.holds != self.negated,
            fact=f"{self.path}: {found.fact}" if self.path else found.fact,
            malformed=found.malformed and not self.negated,
        )

    async def asks_for_no_text(self, view: View) -> bool:
        """Whether an empty reply keeps this rule and another does not, as with `empty: true`."""
        if self.path or not isinstance(self.check, AnswerCheck):
            return False
        blank, other = (View(view.case, Reply(t), t, worker=view.worker) for t in ("", "\ufffc"))
        try:
            return (await self.examine(blank)).holds and not (await self.examine(other)).holds
        except (UnfitError, UndecidedError):
            return False

    def _aim(self, view: View) -> View:
        view, path = self.check.admit(view), self.path
        if not path:
            return view
        found = paths.matches(path, view.documents)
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
        view.require_answer()
        return view

    async def call(self, view: View, negated: bool) -> Finding:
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

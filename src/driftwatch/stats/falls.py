"""What a suspicion and a confirmed fall hold."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from driftwatch.records.counts import Tally
from driftwatch.records.text import percent

_NEARLY_BACK = 0.1  # how far a case may still be under its earlier pass rate
_OLD_ONSET = 8  # runs
_LONGEST_BACKOFF = 64


class ScopeKind(StrEnum):
    SUITE = "suite"
    CATEGORY = "category"
    CRITERION = "criterion"
    CASE = "case"


@dataclass(frozen=True, slots=True)
class FallenScope:
    kind: ScopeKind
    name: str  # empty for the suite
    baseline: Tally
    now: Tally  # planned attempts since the onset


@dataclass(frozen=True, slots=True)
class FallenCase:
    case_id: str
    category: str
    before: Tally  # the baseline, and the runs before the onset
    now: Tally  # planned attempts since the onset
    fresh: Tally

    @property
    def drop(self) -> float:
        return (self.before.rate or 0) - (self.now.plus(self.fresh).rate or 0)


@dataclass(frozen=True, slots=True)
class Reference:
    """One case's counts, or one of its criteria's, as they stood when a fall was confirmed."""

    case_id: str
    criterion: str | None
    digest: str
    category: str
    category_size: int
    baseline: Tally
    before: Tally  # the baseline, and the runs before the onset
    fallen: Tally  # every attempt since the onset, the fresh ones too


@dataclass(frozen=True, slots=True)
class Level:
    """How a case, or one of its criteria, was doing at one run."""

    case_id: str
    criterion: str | None
    digest: str
    tally: Tally
    at: datetime  # of the run

    @property
    def key(self) -> tuple[str, str | None, str]:
        return self.case_id, self.criterion, self.digest


@dataclass(frozen=True, slots=True)
class Exclusion:
    """Counts that an incident accounted for. Left in history, they would pass for normal."""

    case_ids: frozenset[str] | None  # None: every case
    since: datetime
    until: datetime  # a run that started at this time is kept

    def covers(self, case_id: str, at: datetime) -> bool:
        return self.since <= at < self.until and (self.case_ids is None or case_id in self.case_ids)


@dataclass(frozen=True, slots=True)
class Fall:
    scopes: tuple[FallenScope, ...]  # widest first
    cases: tuple[FallenCase, ...]  # worst first
    onset_run_id: str  # the first bad run
    onset_at: datetime
    run_id: str  # the last run that `reference` counts
    reference: tuple[Reference, ...]
    p_value: float
    reported: tuple[Level, ...] = ()  # what on-call was told. Only a fall below it is new harm.

    @property
    def reported_ids(self) -> frozenset[str]:
        return frozenset(each.case_id for each in self.reported)

    def improved_to(self, levels: Collection[Level]) -> "Fall":
        """The fall with these better levels. Cases that are nearly back leave its list."""
        if not levels:
            return self
        # A case that got worse while others improved keeps its level, so that it can still page.
        told = {each.key: each.tally.rate or 0 for each in self.reported}
        newer = {
            each.key: each
            for each in levels
            if told.get(each.key, 0) - (each.tally.rate or 0) <= _NEARLY_BACK
        }
        before = {(each.case_id, each.criterion): each.before for each in self.reference}
        still_down = {
            each.case_id
            for each in levels
            if (earlier := before.get((each.case_id, each.criterion)))
            and (earlier.rate or 0) - (each.tally.rate or 0) > _NEARLY_BACK
        }
        back = {each.case_id for each in levels} - still_down
        return replace(
            self,
            cases=tuple(case for case in self.cases if case.case_id not in back),
            reported=tuple(newer.get(each.key, each) for each in self.reported),
        )

    @property
    def case_ids(self) -> tuple[str, ...]:
        """Every case of the scopes that fell: what recovery looks at."""
        return tuple(dict.fromkeys(each.case_id for each in self.reference))

    def joined(self, other: "Fall") -> "Fall":
        """This fall with a later one. What stood before the first stays the reference."""
        reference = {(each.case_id, each.criterion): each for each in self.reference}
        for each in other.reference:
            first = reference.get((each.case_id, each.criterion))
            same = first is not None and first.digest == each.digest
            reference[each.case_id, each.criterion] = (
                replace(each, before=first.before) if first and same else each
            )
        cases = {case.case_id: case for case in self.cases}
        for case in other.cases:
            cases[case.case_id] = replace(case, before=cases.get(case.case_id, case).before)
        scopes = {(scope.kind, scope.name): scope for scope in (*self.scopes, *other.scopes)}
        earlier = min(self, other, key=lambda fall: fall.onset_at)
        return Fall(
            tuple(sorted(scopes.values(), key=lambda scope: list(ScopeKind).index(scope.kind))),
            tuple(sorted(cases.values(), key=lambda case: -case.drop)),
            earlier.onset_run_id,
            earlier.onset_at,
            other.run_id,
            tuple(reference.values()),
            min(self.p_value, other.p_value),
            tuple({each.key: each for each in (*self.reported, *other.reported)}.values()),
        )


@dataclass(frozen=True, slots=True)
class Lead:
    """A scope that looks worse over its latest runs."""

    kind: ScopeKind
    name: str
    runs: int


class DismissalReason(StrEnum):
    NOT_REPRODUCED = "not_reproduced"  # the fresh attempts are no worse than before
    INCONCLUSIVE = "inconclusive"  # they are, but all the evidence is short of the budget's level
    WITHIN_TOLERANCE = "within_tolerance"
    NO_VERDICT = "no_verdict"  # the fresh attempts mostly erred


@dataclass(frozen=True, slots=True)
class Dismissal:
    reason: DismissalReason
    broken: tuple[str, ...] = ()  # cases that did break, within tolerance or in a risen category


@dataclass(frozen=True, slots=True)
class Backoff:
    """Keeps a small lasting shift from buying fresh attempts for ever."""

    length: int = 0  # for how many runs only the latest one is screened
    elapsed: int = 0

    @property
    def active(self) -> bool:
        return self.elapsed < self.length

    def after_run(self) -> "Backoff":
        """Call it once a run, after screening. A long calm forgets earlier dismissals."""
        if not self.length or self.elapsed >= self.length + _LONGEST_BACKOFF:
            return Backoff()
        return Backoff(self.length, self.elapsed + 1)

    def after_dismissal(self, leads: Collection[Lead]) -> "Backoff":
        if all(lead.runs <= _OLD_ONSET for lead in leads):
            return self
        return Backoff(min(max(2 * self.length, 2), _LONGEST_BACKOFF))


def fall_in_words(scope: FallenScope) -> str:
    subject = "pass rate" if scope.kind is ScopeKind.SUITE else f"{scope.kind} {scope.name}"
    return f"{subject} fell {percent(scope.baseline.rate)} → {percent(scope.now.rate)}"

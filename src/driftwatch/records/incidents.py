"""A confirmed problem, and the fresh attempts that must be made before one opens or resolves."""

from collections.abc import Container
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Generic, TypeVar

from driftwatch.records.cases import Tier
from driftwatch.records.counts import Tally
from driftwatch.records.messages import Fact, Sample
from driftwatch.records.text import moment

Evidence_co = TypeVar("Evidence_co", covariant=True)
MOST_SAMPLES = 10


@dataclass(frozen=True)
class IncidentKind(Generic[Evidence_co]):
    """The name of a kind of incident, and the type of what its monitor keeps about one."""

    name: str
    evidence: type[Evidence_co]


class Ending(StrEnum):
    """How an incident ended. Only the first means that the problem went away."""

    REPAIRED = "resolved"
    ACCEPTED = "accepted"
    UNREPAIRED = "closed unrepaired"


class Cause(StrEnum):
    CONFIG = "config"
    JUDGE = "judge"
    RETRIEVAL = "retrieval"
    TARGET = "target"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class FallenCase:
    case_id: str
    category: str
    before: Tally | None  # None where it has no baseline
    now: Tally
    critical: bool = False

    def __str__(self) -> str:
        label = f"{self.category}, critical" if self.critical else self.category
        change = f"{self.before} → {self.now}" if self.before else f"{self.now} passed"
        return f"{self.case_id} ({label}): {change}"


@dataclass(frozen=True, slots=True)
class Finding:
    """What an incident tells people. It outlives the pruning of replies."""

    headline: str
    onset_at: datetime
    facts: tuple[Fact, ...] = ()
    cases: tuple[FallenCase, ...] = ()  # critical first, then worst first
    samples: tuple[Sample, ...] = ()
    cause: Cause | None = None
    run_id: str | None = None  # the run that showed it
    command: str | None = None
    # Taken off the list as they were repaired. They return to it when the whole incident is.
    repaired_cases: tuple[FallenCase, ...] = ()
    repaired_samples: tuple[Sample, ...] = ()

    def added_to(self, earlier: "Finding") -> "Finding":
        """This finding, with the earlier onset and with the earlier cases that it does not name."""
        kept = earlier.only({c.case_id for c in earlier.cases} - {c.case_id for c in self.cases})
        onset_at = min(self.onset_at, earlier.onset_at)
        since = Fact("Since", moment(onset_at))
        return replace(
            self,
            onset_at=onset_at,
            facts=tuple(since if fact.label == since.label else fact for fact in self.facts),
            cases=(*self.cases, *kept.cases),
            samples=(*self.samples, *kept.samples)[:MOST_SAMPLES],
            repaired_cases=earlier.repaired_cases,
            repaired_samples=earlier.repaired_samples,
        )

    def only(self, case_ids: Container[str]) -> "Finding":
        """The other cases are repaired."""
        whole = self.with_repaired()
        cases = tuple(case for case in self.cases if case.case_id in case_ids)
        samples = tuple(sample for sample in self.samples if sample.case_id in case_ids)
        return replace(
            self,
            cases=cases,
            samples=samples,
            repaired_cases=_others(whole.cases, cases),
            repaired_samples=_others(whole.samples, samples),
        )

    def with_repaired(self) -> "Finding":
        return replace(
            self,
            cases=(*self.cases, *_others(self.repaired_cases, self.cases)),
            samples=(*self.samples, *_others(self.repaired_samples, self.samples))[:MOST_SAMPLES],
            repaired_cases=(),
            repaired_samples=(),
        )


_OfCase = TypeVar("_OfCase", FallenCase, Sample)


def _others(items: tuple[_OfCase, ...], listed: tuple[_OfCase, ...]) -> tuple[_OfCase, ...]:
    ids = {each.case_id for each in listed}
    return tuple(each for each in items if each.case_id not in ids)


@dataclass(frozen=True, slots=True)
class Incident(Generic[Evidence_co]):
    id: int
    watch: str
    kind: str
    opened_at: datetime
    finding: Finding
    evidence: Evidence_co  # plain JSON data, unless it was read as its `IncidentKind`
    subject: str = ""  # what it is about, where several of one kind can be open
    told_at: datetime | None = None  # the last page or reminder; None while a silence holds it
    pages: int = 0  # how many were sent: one for its opening, and one for each new harm
    new_harm: str | None = None  # what a further page must say, while a silence holds that page
    acknowledged_by: str | None = None
    silenced_until: datetime | None = None
    resolved_at: datetime | None = None
    resolution: str | None = None
    ending: Ending | None = None

    @property
    def state(self) -> str:
        return "resolved" if self.resolved_at else "open"


@dataclass(frozen=True, slots=True)
class IncidentEvent:
    at: datetime
    kind: str  # opened, paged, updated, reminded, acknowledged, silenced, resolved and so on
    text: str = ""


@dataclass(frozen=True, slots=True)
class Confirmation:
    """Paid calls that a monitor has asked for, stored until they are made."""

    id: int
    watch: str
    kind: str  # the monitor's name
    due_at: datetime
    tier: Tier | None = None  # with `run_id`, None where no run called for it
    run_id: str | None = None
    suspicion: bool = True  # whether the watch's state is in doubt until it is done
    tries: int = 0
    outcome: str | None = None  # None while it is pending

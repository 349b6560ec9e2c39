"""What a monitor returns. The reconciler acts on these, and a monitor acts on none itself."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Ending, Finding, IncidentKind
from driftwatch.records.messages import Fact, Sample
from driftwatch.records.runs import Run
from driftwatch.stats.falls import Exclusion


@dataclass(frozen=True, slots=True)
class Problem:
    """Confirmed harm that on-call has not been told of. It opens an incident, or adds to one."""

    kind: IncidentKind[object]
    finding: Finding  # of the new harm alone: an open incident keeps its onset and other cases
    evidence: object  # all that the monitor keeps about the incident
    news: str | None = None  # the title, where an incident is already open
    subject: str = ""
    pages: bool = True  # False where the harm is part of an event that on-call knows of


@dataclass(frozen=True, slots=True)
class Update:
    """An open incident has changed, with no new harm."""

    kind: IncidentKind[object]
    evidence: object
    news: str | None = None  # if it is worth a message
    subject: str = ""
    cases_left: Container[str] | None = None  # the ids that it should still list
    headline: str | None = None


@dataclass(frozen=True, slots=True)
class Ended:
    """A problem no longer holds, or can no longer be watched. It needs no incident to be open."""

    kind: IncidentKind[object]
    ending: Ending
    why: str
    subject: str = ""


@dataclass(frozen=True, slots=True)
class Recovery:
    """Whether a run suggests that an open incident is over. People see it on the incident."""

    incident_id: int
    run: Run
    looks_repaired: bool
    needs_another_run: bool = False  # of any tier; otherwise fresh attempts decide


@dataclass(frozen=True, slots=True)
class Notice:
    """A message that pages no one."""

    code: str
    title: str
    facts: Sequence[Fact] = ()
    cases: Sequence[str] = ()
    command: str | None = None  # the words after `driftwatch`
    samples: Sequence[Sample] = ()
    # With subjects, it is sent only if no earlier notice named one of them. Each new subject's
    # line, if it has one, is added to `cases`.
    subjects: Mapping[str, str | None] | None = None
    pause: timedelta = field(default_factory=timedelta)  # the least time since the last one
    unless_falling: Tier | None = None  # left out while a fall is open, or suspected on this tier
    unless_sent: str | None = None  # left out where a notice with this code says the same


@dataclass(frozen=True, slots=True)
class FreshAttempts:
    """Have a monitor's `confirm` called for the run, or with no run its `work`."""

    monitor: str
    run: Run | None = None
    suspicion: bool = True  # whether it could page, which puts the watch's state in doubt
    unless_falling: Tier | None = None


@dataclass(frozen=True, slots=True)
class RunNow:
    """Run a tier now, since its next slot may be a day away."""

    tier: Tier


@dataclass(frozen=True, slots=True)
class Settled:
    """The outcome of a confirmation, for the record."""

    outcome: str


@dataclass(frozen=True, slots=True)
class RepliesChanged:
    """The replies of the `target` or the `judge` changed. Every monitor hears of it."""

    role: str
    change: Finding | None  # None where they are again as they were approved
    served: tuple[str, ...] = ()  # the target's models
    # The earlier times at which replies were as they now are. The first has no start.
    like: tuple[tuple[datetime | None, datetime], ...] = ()


Observation = (
    Problem
    | Update
    | Ended
    | Recovery
    | Exclusion
    | Notice
    | FreshAttempts
    | RunNow
    | Settled
    | RepliesChanged
)

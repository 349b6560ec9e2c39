"""The runs that a new one is compared with, and the falls that are open among them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from driftwatch.records.cases import Tier
from driftwatch.records.counts import RunCounts
from driftwatch.records.incidents import IncidentKind
from driftwatch.records.runs import Run
from driftwatch.stats.falls import Exclusion, Fall
from driftwatch.stats.history import HISTORY_RUNS, REFERENCE_RUNS
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

_EXCLUSIONS: Key[tuple[Exclusion, ...]] = Key("exclusions", tuple[Exclusion, ...])
_EXCLUSIONS_KEPT_FOR = timedelta(weeks=HISTORY_RUNS)


@dataclass(frozen=True, slots=True)
class Falls:
    falls: Mapping[Tier, Fall] = field(default_factory=dict)
    # When a full run was asked for, to measure how far a fall of the smoke tier reaches.
    follow_up_at: datetime | None = None


DRIFT = IncidentKind("drift", Falls)


def open_falls(session: Session, watch: str) -> Mapping[Tier, Fall]:
    incident = session.incidents.open_of_kind(watch, DRIFT)
    return incident.evidence.falls if incident else {}


def failing_critical_cases(session: Session, watch: str) -> set[str]:
    incident = session.incidents.open_of_kind(watch, IncidentKind("critical", dict))
    return set(incident.evidence) if incident else set()


def is_falling(session: Session, watch: str, tier: Tier) -> bool:
    """Whether a fall is open, or failures on the tier are being tried again."""
    pending = session.confirmations.pending(watch)
    checking = any(each.tier is tier and each.kind in ("drift", "critical") for each in pending)
    return checking or bool(open_falls(session, watch))


def runs_until(session: Session, run: Run) -> list[RunCounts]:
    """The tier's results under the run's baseline, up to the run itself. Oldest first.

    A run with too many errors for a verdict is among them, since the cases that did answer can
    still fall. One in which no case answered is not.
    """
    return session.runs.history(
        run.watch,
        run.tier,
        HISTORY_RUNS,
        baseline_digest=run.baseline_digest,
        until_run=run.id,
        keep="answered",
    )


def with_reference_runs(
    session: Session, run: Run, latest: list[RunCounts], fall: Fall | None
) -> list[RunCounts]:
    """The latest runs, after the first ones under the baseline and since the open fall's page."""
    if len(latest) < HISTORY_RUNS:
        return latest
    older = {
        each.run_id: each
        for start in (None, *([fall.run_id] if fall else ()))
        for each in session.runs.history(
            run.watch,
            run.tier,
            REFERENCE_RUNS,
            baseline_digest=run.baseline_digest,
            until_run=latest[0].run_id,
            keep="answered",
            earliest=True,
            from_run=start,
        )
    }
    older.pop(latest[0].run_id, None)
    return [*older.values(), *latest]


def exclusions(session: Session, watch: str) -> tuple[Exclusion, ...]:
    return session.memory.get(watch, _EXCLUSIONS) or ()


def exclude(session: Session, watch: str, new: Exclusion) -> None:
    """Leave what an incident accounted for out of every tier's history."""
    oldest = new.until - _EXCLUSIONS_KEPT_FOR
    kept = (each for each in exclusions(session, watch) if each.until > oldest)
    session.memory.put(watch, _EXCLUSIONS, (*kept, new))

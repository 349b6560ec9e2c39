"""Why a watch with no open incident is still not known to be at its baseline."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from driftwatch.engine.profile import Profile
from driftwatch.records.runs import Run
from driftwatch.records.text import moment, percent, plural, some
from driftwatch.stats.falls import DismissalReason
from driftwatch.store.session import Session

_UNREPAIRED_SHOWN_FOR = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Shortfalls:
    """Each is a sentence for people."""

    missed_bars: tuple[str, ...] = ()
    suspected_falls: tuple[str, ...] = ()
    unrepaired: tuple[str, ...] = ()


def shortfalls_of(
    session: Session, watch: str, profile: Profile, last_runs: Iterable[Run], now: datetime
) -> Shortfalls:
    runs = list(last_runs)
    return Shortfalls(
        tuple(filter(None, map(_missed_bars, runs))),
        tuple(filter(None, (_suspected_fall(session, profile, run) for run in runs))),
        tuple(_unrepaired(session, watch, profile, now)),
    )


def _missed_bars(run: Run) -> str | None:
    missed = [each.message for each in run.reasons if each.code in ("bar", "critical")]
    return f"in the last {run.tier} run, {some(missed, 3)}" if missed else None


def _suspected_fall(session: Session, profile: Profile, last: Run) -> str | None:
    """It stands until a later confirmation decides, or a later run reaches the baseline."""
    found = session.confirmations.last_settled(last.watch, last.tier, "drift")
    if not found or found.outcome != DismissalReason.INCONCLUSIVE:
        return None
    run, baseline = session.runs.get(found.run_id or ""), profile.tiers[last.tier].baseline
    if not (run and baseline and profile.approval):
        return None
    later = (p for p in session.runs.points(run.watch, run.tier, run.started_at) if p.passed)
    if run.baseline_digest != profile.approval.digest or any(
        each.run_id != run.id and each.passed / (each.passed + each.failed) >= (baseline.rate or 0)
        for each in later
    ):
        return None
    return (
        f"the {run.tier} run of {moment(run.started_at)} passed {percent(run.score.tally.rate)}, "
        f"against a baseline of {percent(baseline.rate)}; fresh attempts were worse too, "
        "but the evidence is not yet enough to page"
    )


def _unrepaired(session: Session, watch: str, profile: Profile, now: datetime) -> list[str]:
    """A baseline approved since then shows that a person has looked at how things stand."""
    since = now - _UNREPAIRED_SHOWN_FOR
    if profile.approval:
        since = max(since, profile.approval.recorded)
    return [
        f"incident {each.id} was closed with {plural(len(each.finding.cases), 'case')} never seen "
        f"to recover: {some((case.case_id for case in each.finding.cases), 3)}; "
        "a new baseline clears this"
        for each in session.incidents.unrepaired(watch, since)
        if each.finding.cases
    ]

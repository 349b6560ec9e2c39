"""How an incident stands and what it waits for, in the same words for pages, Slack and the CLI."""

from dataclasses import dataclass
from datetime import datetime

from driftwatch.engine.alerting import repairs
from driftwatch.engine.alerting.incidents import RECHECK_RESULT
from driftwatch.engine.config.watch_settings import parse_schedule
from driftwatch.engine.model_changes import JUDGE, TARGET
from driftwatch.engine.profile import PROFILE
from driftwatch.monitors.replies.state import DAMAGE
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Confirmation, Incident
from driftwatch.records.runs import Purpose, Run, RunState
from driftwatch.records.signals import amount
from driftwatch.records.text import moment, percent
from driftwatch.store.session import Session

# The monitors that can end an incident, by its kind and subject, where not only the kind's own can.
_MONITORS = {
    ("replies", TARGET): ("replies", "probes"),
    ("replies", JUDGE): ("judge_replies",),
    ("replies", DAMAGE): (DAMAGE,),
}


@dataclass(frozen=True, slots=True)
class Waiting:
    """What has to happen next for an open incident to end."""

    headline: str
    detail: str
    run_id: str | None = None  # the run that it speaks of
    busy: bool = False  # whether the daemon has the next step, and not a person

    def __str__(self) -> str:
        return f"{self.headline}: {self.detail}"


def handling_of(incident: Incident[object], now: datetime) -> list[str]:
    """What people have done about an open incident."""
    done = [f"acknowledged by {incident.acknowledged_by}"] if incident.acknowledged_by else []
    if incident.silenced_until and incident.silenced_until > now:
        done.append(f"silenced until {moment(incident.silenced_until)}")
    return done


def state_in_words(incident: Incident[object], now: datetime) -> str:
    return incident.ending or ", ".join(["open", *handling_of(incident, now)])


def waiting_for(session: Session, incident: Incident[object], now: datetime) -> Waiting | None:
    """None once it has ended."""
    if incident.resolved_at:
        return None
    seen_in = session.runs.get(incident.finding.run_id or "")
    tiers = _tiers_like(seen_in.tier) if seen_in else list(Tier)
    repaired = repairs.of(session, incident)
    repaired_runs = {each.run_id for each in repaired.values()}
    pending = [c for c in session.confirmations.pending(incident.watch) if can_end(c, incident)]
    for confirmation in reversed(pending):
        if confirmation.run_id in repaired_runs:
            return _confirming(session, incident, confirmation, "looks repaired, confirming", now)
    needs_run = next((each for each in repaired.values() if each.needs_another_run), None)
    if active := _active_run(session, incident.watch, tiers):
        headline = "looks repaired, confirming with another run" if needs_run else "checking now"
        return Waiting(headline, _progress(session, active), active.id, busy=True)
    if pending:
        return _confirming(session, incident, pending[-1], "checking with fresh attempts", now)
    coming = _next_run(session, incident.watch, tiers, now)
    if needs_run:
        detail = f"one more clean run resolves it; {coming}"
        return Waiting("looks repaired", detail, needs_run.run_id)
    if repaired:
        detail = f"a run looked repaired, but fresh attempts did not end the incident; {coming}"
        return Waiting("waiting for a repair", detail, next(iter(repaired.values())).run_id)
    if results := [e for e in session.incidents.events(incident.id) if e.kind == RECHECK_RESULT]:
        coming = f"at the recheck of {moment(results[-1].at)}, {results[-1].text}; {coming}"
    return Waiting("waiting for a repair", coming)


def can_end(confirmation: Confirmation, incident: Incident[object]) -> bool:
    """Whether it comes from a monitor that looks after the incident."""
    return confirmation.kind in _MONITORS.get((incident.kind, incident.subject), (incident.kind,))


def signal_in_words(incident: Incident[object], run: Run) -> str | None:
    """The run's figure for the incident's signal, if the incident is about one."""
    name = incident.subject
    if incident.kind != "signal" or name not in run.signals:
        return None
    return f"{name} {amount(name, run.signals[name])}"


def _tiers_like(tier: Tier) -> list[Tier]:
    """The tuned tiers share cases, so a run of either can show a repair."""
    return [Tier.HOLDOUT] if tier is Tier.HOLDOUT else [Tier.SMOKE, Tier.FULL]


def _confirming(
    session: Session,
    incident: Incident[object],
    confirmation: Confirmation,
    doing: str,
    now: datetime,
) -> Waiting:
    when = f"{'at' if confirmation.due_at > now else 'since'} {moment(confirmation.due_at)}"
    run = session.runs.get(confirmation.run_id or "")
    result = ""
    if run and (signal := signal_in_words(incident, run)):
        result = f"the {run.tier} run gave {signal}, and "
    elif run and incident.kind not in ("signal", "replies"):
        result = f"the {run.tier} run passed {percent(run.score.tally.rate)}, and "
    again = "; errors hid the answer of the last try" if confirmation.tries else ""
    detail = f"{result}fresh attempts will decide{again}"
    return Waiting(f"{doing} {when}", detail, confirmation.run_id, busy=True)


def _active_run(session: Session, watch: str, tiers: list[Tier]) -> Run | None:
    runs = [r for r in session.runs.active(watch) if r.purpose is Purpose.WATCH and r.tier in tiers]
    return min(runs, key=lambda run: run.state is RunState.QUEUED, default=None)


def _progress(session: Session, run: Run) -> str:
    if run.state is RunState.QUEUED:
        return f"a {run.tier} run is waiting its turn"
    progress = session.runs.progress(run.id)
    return f"a {run.tier} run is under way" + (f", {progress}" if progress else "")


def _next_run(session: Session, watch: str, tiers: list[Tier], now: datetime) -> str:
    profile = session.memory.get(watch, PROFILE)
    slots = [
        f"{tier} at {moment(parse_schedule(own.schedule, profile.timezone).next_after(now))}"
        for tier in tiers
        if profile and (own := profile.tiers.get(tier)) and own.schedule
    ]
    if not slots:
        return "no run is scheduled, so ask for a recheck"
    return f"the next run is {', or '.join(slots)}; a recheck starts one now"

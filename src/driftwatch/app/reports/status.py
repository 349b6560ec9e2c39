"""The state of a watch, read from the store alone: for status, metrics, pages and the digest."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from driftwatch.app.reports.incident_json import incident_json
from driftwatch.app.reports.incidents import Waiting, waiting_for
from driftwatch.app.reports.json import run_json
from driftwatch.app.reports.state import NotGreen, State, reasons
from driftwatch.engine.alerting.incidents import SILENCE, SILENCED_BY
from driftwatch.engine.config.watch_settings import parse_schedule
from driftwatch.engine.profile import (
    ERRING_CASES,
    FAILED_MONITORS,
    PROFILE,
    RELOAD_PROBLEM,
    SENSITIVITY,
    Profile,
    TierProfile,
)
from driftwatch.monitors.gap.state import GAP, GapNow
from driftwatch.monitors.judge import errors as judge_errors
from driftwatch.monitors.judge.state import CALIBRATION, CalibrationState, calibration_json
from driftwatch.monitors.replies.state import DAMAGE, ReplyStatus, replies_json, statuses
from driftwatch.records.calls import Identity
from driftwatch.records.cases import Tier
from driftwatch.records.codec import to_json
from driftwatch.records.counts import Tally
from driftwatch.records.incidents import Incident
from driftwatch.records.judge_errors import Corrected
from driftwatch.records.names import name_json
from driftwatch.records.runs import Deploy, Run, RunProgress, RunState
from driftwatch.records.sensitivity import Sensitivity
from driftwatch.records.text import percent, plural
from driftwatch.stats.errors import overdue_at
from driftwatch.stats.falls import DismissalReason
from driftwatch.store.outbox import Backlog
from driftwatch.store.session import Session


@dataclass(frozen=True, slots=True)
class TierStatus:
    tier: Tier
    profile: TierProfile
    baseline: Tally | None
    last: Run | None
    next_at: datetime | None  # the slot after the last result, so in the past while it is due
    overdue: bool
    running: RunProgress | None  # of the run under way
    recalibration_due: bool = False  # and a judge had a part in its rate
    sensitivity: Sensitivity | None = None
    corrected: Corrected | None = None  # the last rate, for the judge's measured errors
    cut_off_problem: str | None = None  # of a run that was cut off since the last result
    unproven_fall: Run | None = None  # a run whose fall came back, but too weakly to page
    overdue_at: datetime | None = None

    @property
    def in_words(self) -> str:
        if self.last is None or not self.last.measured:
            return "no verdict" if self.last else "not run yet"
        against = f"baseline {percent(self.baseline.rate)}" if self.baseline else "no baseline"
        doubt = "; recalibration due" if self.recalibration_due else ""
        corrected = f"; corrected for the judge {self.corrected}" if self.corrected else ""
        score = self.last.score
        counts = (
            f"{score.tally}, and {plural(score.errors, 'error')}" if score.errors else score.tally
        )
        return f"{percent(self.last.rate)} ({counts}), {against}{corrected}{doubt}"


@dataclass(frozen=True)
class WatchStatus:
    name: str
    at: datetime
    profile: Profile | None  # None until a daemon has loaded the watch
    tiers: tuple[TierStatus, ...]
    incidents: tuple[Incident[object], ...]  # the open ones
    confirming: bool
    gap: GapNow | None
    backlog: tuple[Backlog, ...]
    silenced_until: datetime | None
    silenced_by: str | None
    reload_problem: str | None
    calibration: CalibrationState | None
    unrepaired: tuple[Incident[object], ...]  # closed so since the baseline was approved
    erring_cases: tuple[str, ...]  # that gave only errors when they were last run
    failed_monitors: tuple[str, ...]
    waiting: Mapping[int, Waiting]  # for each open incident, by its id
    replies: tuple[ReplyStatus, ...]
    deploy: Deploy | None  # the latest

    @cached_property
    def reasons(self) -> list[NotGreen]:
        return reasons(self)

    @property
    def state(self) -> State:
        return self.reasons[0].state if self.reasons else State.AT_BASELINE

    @property
    def remarks(self) -> list[str]:
        return [reason.detail for reason in self.reasons if reason.detail]

    @property
    def latest(self) -> Run | None:
        """The last run in which the target answered, which tells what model serves."""
        runs = [each.last for each in self.tiers if each.last]
        return max(runs, key=lambda run: (run.measured, run.started_at), default=None)

    @property
    def judge(self) -> Identity | None:
        """As of the last run that called it."""
        runs = [each.last for each in self.tiers if each.last and each.last.judge]
        return max(runs, key=lambda run: run.started_at).judge if runs else None


def status_of(session: Session, watch: str, now: datetime) -> WatchStatus:
    memory = session.memory
    profile, gap = memory.get(watch, PROFILE), memory.get(watch, GAP)
    silenced_until = memory.get(watch, SILENCE)
    silenced = silenced_until and silenced_until > now
    calibration, incidents = memory.get(watch, CALIBRATION), session.incidents.open(watch)
    tiers = [
        _tier_status(session, watch, tier, profile, gap, bool(calibration and calibration.due), now)
        for tier in (profile.tiers if profile else ())
        if profile
    ]
    return WatchStatus(
        watch,
        now,
        profile,
        tuple(tiers),
        tuple(incidents),
        any(each.suspicion for each in session.confirmations.pending(watch)),
        gap,
        tuple(session.outbox.backlog(watch)),
        silenced_until if silenced else None,
        memory.get(watch, SILENCED_BY) if silenced else None,
        memory.get(watch, RELOAD_PROBLEM),
        calibration,
        _unrepaired(session, watch, profile),
        tuple(sorted(memory.get(watch, ERRING_CASES) or ())),
        tuple(memory.get(watch, FAILED_MONITORS) or ()),
        {each.id: step for each in incidents if (step := waiting_for(session, each, now))},
        statuses(session, watch),
        session.deploys.latest(watch),
    )


def statuses_of(session: Session, watches: Iterable[str], now: datetime) -> list[WatchStatus]:
    """In a number of queries that does not grow with the number of healthy watches."""
    survey = session.surveying()
    return [status_of(survey, name, now) for name in watches]


def worst_first(session: Session, watches: Iterable[str], now: datetime) -> list[WatchStatus]:
    return sorted(statuses_of(session, watches, now), key=lambda status: status.state.rank)


def _tier_status(
    session: Session,
    watch: str,
    tier: Tier,
    profile: Profile,
    gap: GapNow | None,
    recalibration_due: bool,
    now: datetime,
) -> TierStatus:
    own, last, next_at, late_at = profile.tiers[tier], session.runs.latest(watch, tier), None, None
    if own.schedule:
        schedule = parse_schedule(own.schedule, profile.timezone)
        next_at = max(schedule.next_after(last.started_at), own.since) if last else own.since
        late_at = overdue_at(schedule, own.since, last)
    tries = session.runs.unfinished(watch, tier)
    return TierStatus(
        tier,
        own,
        gap.holdout_reference if gap and tier is Tier.HOLDOUT else own.baseline,
        last,
        next_at,
        bool(late_at and now > late_at),
        next((progress for state, progress in tries if state is RunState.RUNNING), None),
        recalibration_due and bool(last and last.judge),
        session.memory.get(watch, SENSITIVITY.of(tier)),
        judge_errors.corrected(session, last) if last else None,
        next(
            (p.problem for state, p in tries if state is RunState.INTERRUPTED and p.problem), None
        ),
        _unproven_fall(session, watch, tier, profile),
        late_at,
    )


def _unproven_fall(session: Session, watch: str, tier: Tier, profile: Profile) -> Run | None:
    """It stands until a later confirmation decides, or a later run reaches the baseline."""
    found, baseline = (
        session.confirmations.last_settled(watch, tier, "drift"),
        profile.tiers[tier].baseline,
    )
    if not (found and found.outcome == DismissalReason.INCONCLUSIVE and baseline):
        return None
    run = session.runs.get(found.run_id or "")
    if not (run and profile.approval and run.baseline_digest == profile.approval.digest):
        return None
    later = (p for p in session.runs.points(watch, tier, run.started_at) if p.run_id != run.id)
    is_back = any(
        p.passed and p.passed / (p.passed + p.failed) >= (baseline.rate or 0) for p in later
    )
    return None if is_back else run


def _unrepaired(
    session: Session, watch: str, profile: Profile | None
) -> tuple[Incident[object], ...]:
    """An approval since then shows that a person has looked at how things stand.

    A `blind` incident found no harm. Changed replies are kept for as long as they are compared.
    """
    if not (profile and profile.approval):
        return ()
    compared = {each.role for each in statuses(session, watch)}
    compared |= {DAMAGE} if compared else set()
    return tuple(
        each
        for each in session.incidents.unrepaired(watch, profile.approval.recorded)
        if each.kind != "blind" and not (each.kind == "replies" and each.subject in compared)
    )


def status_json(status: WatchStatus) -> dict[str, Any]:
    profile, gap = status.profile, status.gap
    approval = profile and profile.approval
    return {
        **name_json(status.name),
        "state": status.state.value,
        "reasons": [
            {"state": each.state.value, "message": each.detail or each.state.words}
            for each in status.reasons
        ],
        "remarks": status.remarks,
        "tiers": {
            each.tier.value: {
                "schedule": each.profile.schedule,
                "pass_ratio": each.last and each.last.rate,
                "corrected": to_json(each.corrected),
                "baseline_pass_ratio": each.baseline and each.baseline.rate,
                "next_run_at": to_json(each.next_at),
                "overdue": each.overdue,
                "running": to_json(each.running),
                "sensitivity": to_json(each.sensitivity),
                "last_run": each.last and run_json(each.last),
            }
            for each in status.tiers
        },
        "baseline": approval and {**to_json(approval), "overall": str(approval.overall)},
        "deploy": to_json(status.deploy),
        "unbaselined_cases": profile and profile.unbaselined,
        "gap": gap and {"ratio": gap.gap, "reference_ratio": gap.reference_gap},
        "incidents": [incident_json(incident) for incident in status.incidents],
        "waiting": {str(number): to_json(each) for number, each in status.waiting.items()},
        "silenced_until": to_json(status.silenced_until),
        "silenced_by": status.silenced_by,
        "outbox": to_json(status.backlog),
        "calibration": status.calibration and calibration_json(status.calibration),
        "replies": {each.role: replies_json(each) for each in status.replies},
        "reload_problem": status.reload_problem,
    }

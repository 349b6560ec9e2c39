"""The state of a watch, read from the store alone: for status, metrics, pages and the digest."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from driftwatch.app.reports.incident_json import incident_json
from driftwatch.app.reports.incidents import Waiting, waiting_for
from driftwatch.app.reports.json import run_json
from driftwatch.app.reports.shortfalls import Shortfalls, shortfalls_of
from driftwatch.engine.alerting.incidents import SILENCE, SILENCED_BY
from driftwatch.engine.config.watch_settings import parse_schedule
from driftwatch.engine.profile import PROFILE, RELOAD_PROBLEM, Profile, TierProfile
from driftwatch.monitors.drift.state import SENSITIVITY
from driftwatch.monitors.gap.state import GAP, GapNow
from driftwatch.monitors.judge import errors as judge_errors
from driftwatch.monitors.judge.state import CALIBRATION, CalibrationState, calibration_json
from driftwatch.monitors.replies.state import ReplyStatus, replies_json, statuses
from driftwatch.records.calls import Identity
from driftwatch.records.cases import Tier
from driftwatch.records.codec import to_json
from driftwatch.records.counts import Tally
from driftwatch.records.incidents import Incident
from driftwatch.records.judge_errors import Corrected
from driftwatch.records.runs import Purpose, Run, RunProgress, RunState
from driftwatch.records.sensitivity import Sensitivity
from driftwatch.records.text import percent
from driftwatch.stats.errors import overdue_at
from driftwatch.store.outbox import Backlog
from driftwatch.store.session import Session


class State(StrEnum):
    """The first of these that holds."""

    INCIDENT = "incident"
    ERRING = "erring"
    NOT_RUN = "not_run"
    OVERDUE = "overdue"
    NO_VERDICT = "no_verdict"
    CONFIRMING = "confirming"
    SUSPECTED_FALL = "suspected_fall"
    UNREPAIRED = "unrepaired"
    NO_BASELINE = "no_baseline"
    BAR_MISSED = "bar_missed"
    PARTLY_BASELINED = "partly_baselined"
    AT_BASELINE = "at_baseline"

    @property
    def words(self) -> str:
        return _WORDS[self]


_WORDS = {
    State.INCIDENT: "an incident is open",
    State.ERRING: "a run is under way, and is getting errors or no answers",
    State.NOT_RUN: "the daemon has not run it yet",
    State.OVERDUE: "a run is overdue; is the daemon up?",
    State.NO_VERDICT: "the last run gave no verdict",
    State.CONFIRMING: "checking a suspicious result",
    State.SUSPECTED_FALL: "a fall is suspected, but not proven",
    State.UNREPAIRED: "an incident was closed unrepaired",
    State.BAR_MISSED: "the last run missed a bar",
    State.NO_BASELINE: "no baseline, so no fall would page",
    State.PARTLY_BASELINED: "at baseline, but some cases have none",
    State.AT_BASELINE: "at baseline",
}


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

    @property
    def in_words(self) -> str:
        if self.last is None or not self.last.measured:
            return "no verdict" if self.last else "not run yet"
        against = f"baseline {percent(self.baseline.rate)}" if self.baseline else "no baseline"
        doubt = "; recalibration due" if self.recalibration_due else ""
        corrected = f"; corrected for the judge {self.corrected}" if self.corrected else ""
        return f"{percent(self.last.rate)} ({self.last.score.tally}), {against}{corrected}{doubt}"


@dataclass(frozen=True, slots=True)
class WatchStatus:
    name: str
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
    shortfalls: Shortfalls
    waiting: Mapping[int, Waiting]  # for each open incident, by its id
    replies: tuple[ReplyStatus, ...]

    @property
    def remarks(self) -> list[str]:
        """What is short of the baseline or a bar and has not paged. An incident says more."""
        short = self.shortfalls
        bars = () if self.incidents else short.missed_bars
        return [*short.suspected_falls, *short.unrepaired, *bars]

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

    @property
    def state(self) -> State:
        runs = [each.last for each in self.tiers if each.last]
        unbaselined, cases = (
            (self.profile.unbaselined, self.profile.cases) if self.profile else (0, 0)
        )
        holding = (
            self.incidents,
            any(each.running and each.running.problem for each in self.tiers),
            not runs,
            any(each.overdue for each in self.tiers),
            not all(run.measured for run in runs),
            self.confirming,
            self.shortfalls.suspected_falls,
            self.shortfalls.unrepaired,
            unbaselined == cases,
            self.shortfalls.missed_bars,
            unbaselined,
            True,
        )
        return next(state for state, holds in zip(State, holding, strict=True) if holds)


def status_of(session: Session, watch: str, now: datetime) -> WatchStatus:
    memory = session.memory
    profile, gap = memory.get(watch, PROFILE), memory.get(watch, GAP)
    silenced_until = memory.get(watch, SILENCE)
    silenced = silenced_until and silenced_until > now
    calibration = memory.get(watch, CALIBRATION)
    tiers, active = [], session.runs.active(watch)
    under_way = {
        r.tier: r.id for r in active if (r.purpose, r.state) == (Purpose.WATCH, RunState.RUNNING)
    }
    for tier, own in profile.tiers.items() if profile else ():
        assert profile
        last, next_at, overdue = session.runs.latest(watch, tier), None, False
        if own.schedule:
            schedule = parse_schedule(own.schedule, profile.timezone)
            next_at = max(schedule.next_after(last.started_at), own.since) if last else own.since
            overdue = now > overdue_at(schedule, own.since, last)
        baseline = gap.holdout_reference if gap and tier is Tier.HOLDOUT else own.baseline
        running = session.runs.progress(under_way[tier]) if tier in under_way else None
        doubted = bool(calibration and calibration.due and last and last.judge)
        sees = memory.get(watch, SENSITIVITY.of(tier))
        corrected = judge_errors.corrected(session, last) if last else None
        tiers.append(
            TierStatus(
                tier, own, baseline, last, next_at, overdue, running, doubted, sees, corrected
            )
        )
    incidents, last_runs = session.incidents.open(watch), [t.last for t in tiers if t.last]
    return WatchStatus(
        watch,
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
        shortfalls_of(session, watch, profile, last_runs, now) if profile else Shortfalls(),
        {each.id: step for each in incidents if (step := waiting_for(session, each, now))},
        statuses(session, watch),
    )


def status_json(status: WatchStatus) -> dict[str, Any]:
    profile, gap = status.profile, status.gap
    approval = profile and profile.approval
    return {
        "watch": status.name,
        "state": status.state.value,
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

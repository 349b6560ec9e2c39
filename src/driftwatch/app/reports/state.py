"""Whether a watch is green, and every reason why not. All that shows a watch's state asks here.

A watch is green only when it holds fresh evidence that all that was approved is being measured,
and is as approved. `reasons` reads only the facts that it is given.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import TYPE_CHECKING

from driftwatch.engine.measuring.corrections import remark
from driftwatch.monitors.replies.state import DAMAGE
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Cause
from driftwatch.records.runs import Run
from driftwatch.records.text import moment, percent, plural, some

if TYPE_CHECKING:
    from driftwatch.app.reports.status import TierStatus, WatchStatus

# How long a run speaks for a tier that runs only on request: a nightly schedule, with some slack.
FRESH_FOR = timedelta(hours=30)
_HOLDOUT_FRESH_FOR = timedelta(days=8)


class State(StrEnum):
    """Worst first. A watch is in the first that holds."""

    INCIDENT = "incident"
    PARTLY_BLIND = "partly_blind"
    ERRING = "erring"
    NOT_RUN = "not_run"
    OVERDUE = "overdue"
    NOT_SCHEDULED = "not_scheduled"
    NO_VERDICT = "no_verdict"
    CASES_MISSING = "cases_missing"
    CASES_ERRING = "cases_erring"
    SIGNAL_UNSEEN = "signal_unseen"
    CONFIRMING = "confirming"
    SUSPECTED_FALL = "suspected_fall"
    UNREPAIRED = "unrepaired"
    REPLIES_DAMAGED = "replies_damaged"
    REPLIES_CHANGED = "replies_changed"
    GRADING_CORRECTED = "grading_corrected"
    NO_BASELINE = "no_baseline"
    BAR_MISSED = "bar_missed"
    CONFIG_CHANGED = "config_changed"
    PARTLY_BASELINED = "partly_baselined"
    AT_BASELINE = "at_baseline"

    @property
    def words(self) -> str:
        return _WORDS[self]

    @property
    def rank(self) -> int:
        return list(State).index(self)


_WORDS = {
    State.INCIDENT: "an incident is open",
    State.PARTLY_BLIND: "partly blind: a monitor failed",
    State.ERRING: "a run is getting errors or no answers",
    State.NOT_RUN: "the daemon has not run it yet",
    State.OVERDUE: "a run is overdue; is the daemon up?",
    State.NOT_SCHEDULED: "approved cases are on no schedule",
    State.NO_VERDICT: "the last run gave no verdict",
    State.CASES_MISSING: "approved cases are missing",
    State.CASES_ERRING: "some cases give only errors",
    State.SIGNAL_UNSEEN: "replies no longer give a named signal",
    State.CONFIRMING: "checking a suspicious result",
    State.SUSPECTED_FALL: "a fall is suspected, but not proven",
    State.UNREPAIRED: "an incident was closed unrepaired",
    State.REPLIES_DAMAGED: "some replies are damaged",
    State.REPLIES_CHANGED: "replies have changed, and no one has accepted that",
    State.GRADING_CORRECTED: "cases fail by grading that was corrected after the baseline",
    State.NO_BASELINE: "no baseline, so no fall would page",
    State.BAR_MISSED: "the last run missed a bar",
    State.CONFIG_CHANGED: "not run since a deploy or config change",
    State.PARTLY_BASELINED: "at baseline, but some cases have none",
    State.AT_BASELINE: "at baseline",
}


@dataclass(frozen=True, slots=True)
class NotGreen:
    state: State
    detail: str | None = (
        None  # None where the state's words, or another part of the status, say all
    )
    case_ids: tuple[str, ...] = ()


def reasons(status: "WatchStatus") -> list[NotGreen]:
    """Worst first. With none, the watch is green."""
    found = [*_not_measured(status), *_not_as_approved(status)]
    return sorted(found, key=lambda reason: reason.state.rank)


def _not_measured(status: "WatchStatus") -> Iterator[NotGreen]:
    profile = status.profile
    for name in status.failed_monitors:
        yield NotGreen(State.PARTLY_BLIND, f"the `{name}` monitor failed; the log says where")
    if profile is None:
        yield NotGreen(State.NOT_RUN)
        return
    whole = [t for t in status.tiers if t.tier is Tier.FULL or t.profile.has_all_cases]
    if not any(tier.last for tier in whole):
        yield NotGreen(State.NOT_RUN)
    if not any(tier.profile.schedule or _is_fresh(tier, status.at) for tier in whole):
        detail = "`schedule.full` is off, and no recent run has tried all the cases"
        yield NotGreen(State.NOT_SCHEDULED, detail)
    for tier in status.tiers:
        yield from _tier_not_measured(tier, profile.signals, status.at)
    if gone := profile.missing:
        count = plural(len(gone), "baselined case")
        yield NotGreen(
            State.CASES_MISSING, f"{count} missing from the case files: {some(gone, 3)}", gone
        )
    if erring := status.erring_cases:
        detail = f"{plural(len(erring), 'case')} gave only errors when last run: {some(erring, 3)}"
        yield NotGreen(State.CASES_ERRING, detail, erring)
    if profile.unbaselined:
        is_all = profile.unbaselined == profile.cases
        yield NotGreen(State.NO_BASELINE if is_all else State.PARTLY_BASELINED)
    tuned = [t.last for t in status.tiers if t.last and t.tier is not Tier.HOLDOUT]
    changes = (profile.target_changed_at, status.deploy.at if status.deploy else None)
    if any(at and all(run.started_at < at for run in tuned) for at in changes):
        yield NotGreen(State.CONFIG_CHANGED)


def _tier_not_measured(
    tier: "TierStatus", signals: Iterable[str], now: datetime
) -> Iterator[NotGreen]:
    if tier.running and tier.running.problem:
        yield NotGreen(State.ERRING)
    elif tier.cut_off_problem:
        yield NotGreen(State.ERRING, f"a {tier.tier} run was cut off at: {tier.cut_off_problem}")
    if tier.tier is Tier.HOLDOUT and tier.last and not _current_run(tier, now):
        yield NotGreen(State.NOT_SCHEDULED, "`schedule.holdout` is off, and it has no recent run")
    if tier.overdue:
        yield NotGreen(State.OVERDUE)
    if (run := _current_run(tier, now)) and not run.measured:
        why = run.reasons[0].message if run.reasons else "no reason was stored"
        yield NotGreen(State.NO_VERDICT, f"the last {run.tier} run gave no verdict: {why}")
    elif run and (unseen := (tier.profile.signals.keys() - run.signals.keys()) & set(signals)):
        detail = f"the last {run.tier} run gave no figure for {some(sorted(unseen))}"
        yield NotGreen(State.SIGNAL_UNSEEN, detail)


def _not_as_approved(status: "WatchStatus") -> Iterator[NotGreen]:
    if status.incidents:
        yield NotGreen(State.INCIDENT)
    if status.confirming:
        yield NotGreen(State.CONFIRMING)
    for tier in status.tiers:
        if (run := tier.unproven_fall) and tier.baseline:
            yield NotGreen(
                State.SUSPECTED_FALL,
                f"the {run.tier} run of {moment(run.started_at)} passed "
                f"{percent(run.score.tally.rate)}, against a baseline of "
                f"{percent(tier.baseline.rate)}; fresh attempts were worse too, but the evidence "
                "is not yet enough to page",
            )
        run = _current_run(tier, status.at)
        if run and run.corrected and run.tier is not Tier.HOLDOUT:
            yield NotGreen(State.GRADING_CORRECTED, remark(run), run.corrected)
        missed = [r.message for r in run.reasons if r.code in ("bar", "critical")] if run else []
        if missed and not status.incidents:
            yield NotGreen(State.BAR_MISSED, f"in the last {tier.tier} run, {some(missed, 3)}")
    for each in status.unrepaired:
        ids = [case.case_id for case in each.finding.cases]
        what = f"{plural(len(ids), 'case')} never seen to recover: {some(ids, 3)}"
        what = what if ids else f"no recovery seen: {each.finding.headline}"
        detail = f"incident {each.id} was closed with {what}; a new baseline clears this"
        yield NotGreen(State.UNREPAIRED, detail)
    changes = {each.role: each.change for each in status.replies if each.change}
    if changes.pop(DAMAGE, None):
        yield NotGreen(State.REPLIES_DAMAGED)
    if any(change.cause is not Cause.CONFIG for change in changes.values()):
        yield NotGreen(State.REPLIES_CHANGED)


def _current_run(tier: "TierStatus", now: datetime) -> Run | None:
    """The tier's last run, unless the tier has no schedule and the run is too old."""
    return tier.last if tier.profile.schedule or _is_fresh(tier, now) else None


def _is_fresh(tier: "TierStatus", now: datetime) -> bool:
    """Whether it was run lately, and since its schedule was last changed."""
    oldest = now - (_HOLDOUT_FRESH_FOR if tier.tier is Tier.HOLDOUT else FRESH_FOR)
    return bool(tier.last and tier.last.started_at >= max(tier.profile.since, oldest))

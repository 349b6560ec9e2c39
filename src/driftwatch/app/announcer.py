"""After each step of a watch: record its state, and tell on-call once why it is not green."""

from datetime import timedelta

from driftwatch.app.reconciler import Reconciler
from driftwatch.app.reports import state_history
from driftwatch.app.reports.state import FRESH_FOR, NotGreen, State
from driftwatch.app.reports.status import WatchStatus, status_of
from driftwatch.engine.alerting.notices import RECORD
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.monitor import Monitor, Observations, WatchView
from driftwatch.engine.observations import Notice
from driftwatch.records.messages import Fact
from driftwatch.records.text import plural
from driftwatch.store.memory import Key

_TOLD: Key[frozenset[str]] = Key("states_told", frozenset[str])
# A tier that runs again sooner than this needs no notice of one run with no verdict.
_SOON = timedelta(hours=2)


class _Announcer(Monitor):
    name = "status"


_ANNOUNCER = _Announcer()


def announce(tx: WatchTransaction, *, tier_stopped: bool = False) -> None:
    """With `tier_stopped`, a notice has just said that a schedule is off."""
    # As a monitor would, it fails alone.
    reconciler = Reconciler(tx)
    if reconciler.ask(_ANNOUNCER, "status", _notices, tier_stopped) is not None:
        reconciler.succeeded(_ANNOUNCER, "status")
    reconciler.act()


def _notices(view: WatchView, tier_stopped: bool) -> Observations:
    status, told = status_of(view.session, view.watch, view.now), view.get(_TOLD) or frozenset()
    state_history.record(view, status)
    holding: set[str] = set()
    for reason in status.reasons:
        if notice := _notice(status, reason):
            holding |= (keys := {f"{reason.state} {i}" for i in reason.case_ids or [""]})
            said = tier_stopped and reason.state is State.NOT_SCHEDULED
            # One with subjects is held to once by them, and may have had to wait.
            if (keys - told or notice.subjects) and not said:
                yield notice
    if holding != told:
        view.put(_TOLD, frozenset(holding) or None)


def _notice(status: WatchStatus, reason: NotGreen) -> Notice | None:
    """None for a reason that passes by itself, or that another message gives."""
    unseen = Fact("So", "a fall in them would go unseen")
    count = plural(len(reason.case_ids), "case")
    match reason.state:
        case State.CASES_MISSING:
            remedy = Fact("If that is meant", "approve a baseline without them")
            title = f"{count} of the baseline are missing from the case files"
            return Notice("cases_missing", title, [unseen, remedy], reason.case_ids, RECORD)
        case State.CASES_ERRING if not status.incidents:
            lines = {case_id: case_id for case_id in reason.case_ids}
            title = f"{count} gave only errors"
            return Notice(
                "cases_erring",
                title,
                [unseen],
                command="runs",
                subjects=lines,
                pause=timedelta(days=1),
            )
        case State.NOT_SCHEDULED if _has_waited_for_a_run(status):
            return Notice("tier_stopped", reason.detail or "", [unseen], command="validate")
        case State.NO_VERDICT if _is_left_without_verdict(status):
            so = Fact("So", "quality is unknown until the tier's next run")
            return Notice("no_verdict", reason.detail or "", [so], command="validate --live")
    return None


def _has_waited_for_a_run(status: WatchStatus) -> bool:
    """A new watch that runs only on request has a day for its first run."""
    return any(tier.last or status.at - tier.profile.since > FRESH_FOR for tier in status.tiers)


def _is_left_without_verdict(status: WatchStatus) -> bool:
    """An incident, and the budget, have messages of their own."""
    return not status.incidents and any(
        not run.measured and all(each.code != "budget" for each in run.reasons)
        for tier in status.tiers
        if (run := tier.last) and tier.next_at and tier.next_at - run.started_at > _SOON
    )

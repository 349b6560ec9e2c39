"""The daemon's part: raising the flag, and grading the stored labels again by itself.

A recheck is a pending confirmation, so one process at a time makes it, under a lease, and the
watch's lock is not held while the judge is called.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from driftwatch.alerting.transaction import WatchTransaction
from driftwatch.calibration import flag, labelling, verdicts
from driftwatch.calibration.report import report_of
from driftwatch.calibration.state import (
    AGE,
    CALIBRATION,
    DISAGREES,
    JUDGE_MODEL,
    JUDGE_SETUP,
    TARGET_MODEL,
    CalibrationState,
)
from driftwatch.calibration.verdicts import DAEMON, REPORT, Grading
from driftwatch.config.watch import Watch
from driftwatch.decide.cause import new_models
from driftwatch.monitors.base import Settle, outcome
from driftwatch.monitors.notices import RECORD
from driftwatch.records.calls import Identity
from driftwatch.records.cases import Tier
from driftwatch.records.faults import UserError
from driftwatch.records.incidents import Cause, Confirmation
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Run
from driftwatch.records.text import excerpt, percent
from driftwatch.state.context import Context
from driftwatch.store.session import Session
from driftwatch.suites.labels import Labels

RECHECK = "recheck"

_FIRST_RETRY, _LAST_RETRY = timedelta(minutes=5), timedelta(days=1)
_FAILURES_TO_TELL = 3


def adopt(tx: WatchTransaction, watch: Watch, approved_anew: bool) -> None:
    labels = Labels()
    if watch.judge:
        try:
            labelling.release(tx.session, watch)
            labels = labelling.load(tx.session, watch)
            tx.forget("labels_unreadable")
        except UserError as error:
            if tx.news("labels_unreadable", ["file"]):
                title = "the labels file cannot be read, so the judge is not rechecked"
                lines = str(error).splitlines()
                tx.notice("labels_unreadable", title, (), lines, "calibrate report")
        tx.session.memory.put(watch.name, labelling.NEWS, True)
    before = tx.session.memory.get(watch.name, CALIBRATION)
    if before is None or (approved_anew and not watch.judge):
        before = flag.first(watch, labels, tx.now)
    after = flag.aged(flag.configured(before, watch, labels, tx.now), watch, tx.now)
    _move(tx, watch, before, replace(after, retry_at=None))


def review(tx: WatchTransaction, watch: Watch, run: Run) -> None:
    """Look at which models served a finished run."""
    if before := tx.session.memory.get(watch.name, CALIBRATION):
        after = flag.served(before, "target", run.target, tx.now)
        _move(tx, watch, before, flag.served(after, "judge", run.judge, tx.now))


def check_the_time(tx: WatchTransaction, watch: Watch) -> None:
    before = tx.session.memory.get(watch.name, CALIBRATION)
    if not (before and watch.judge):
        return
    after = flag.aged(before, watch, tx.now)
    if found := before.measured:
        weekly = watch.settings.schedule.of("recheck")
        blamed = any(
            each.finding.cause is Cause.JUDGE and each.opened_at > found.at
            for each in tx.session.incidents.open(watch.name)
        )
        if not _is_stale(after) and (blamed or (weekly and weekly.next_after(found.at) <= tx.now)):
            after = replace(after, stale_before=tx.now)
    _move(tx, watch, before, after)


def _is_stale(state: CalibrationState) -> bool:
    found, limit = state.measured, state.stale_before
    return found is None or bool(limit and found.at < limit)


def _move(
    tx: WatchTransaction, watch: Watch, before: CalibrationState, after: CalibrationState
) -> None:
    """Keep the state, tell of new reasons, and call for a recheck where one is owed."""
    memory = tx.session.memory
    # The words of a disagreement hold figures, which move without being news.
    new = {
        code: why
        for code, why in after.due.items()
        if code not in before.due or (why != before.due[code] and code != DISAGREES)
    }
    if after.setup != before.setup and JUDGE_SETUP in after.due:
        new[JUDGE_SETUP] = after.due[JUDGE_SETUP]
    if new:
        _tell_of_flag(tx, watch, before, after, new)
    owed = watch.judge and (_is_stale(after) or memory.get(watch.name, labelling.NEWS))
    waiting = after.retry_at and after.retry_at > tx.now
    if owed and not (waiting or tx.messaging.drill or tx.is_asking(Tier.HOLDOUT, RECHECK)):
        # It is of no run and asks no question, so it holds up no tuned tier's notices or state.
        name = f"{RECHECK}/{watch.name}"
        tx.session.confirmations.add(
            Confirmation(0, watch.name, Tier.HOLDOUT, name, RECHECK, None, tx.now)
        )
        memory.put(watch.name, labelling.NEWS, None)
        # Should it crash, the next is not at once.
        after = replace(after, retry_at=tx.now + _FIRST_RETRY)
    if after != memory.get(watch.name, CALIBRATION):
        memory.put(watch.name, CALIBRATION, after)


def _tell_of_flag(
    tx: WatchTransaction,
    watch: Watch,
    before: CalibrationState,
    after: CalibrationState,
    new: dict[str, str],
) -> None:
    if not watch.judge:
        step, command = "review its replies, then approve a new baseline", RECORD
    elif DISAGREES in new:
        step, command = "mend the rubric, or choose another judge", "calibrate report"
    elif new.keys() & {TARGET_MODEL, AGE} or not (after.measured and after.measured.agreement):
        step, command = "label a fresh sample of replies", "calibrate sample"
    else:
        step, command = "nothing yet: the stored labels are being graded again", "calibrate report"
    facts = [
        *(_agreement(before, after) if DISAGREES in new else []),
        Fact(
            "So",
            f"{'judged rates' if watch.judge else 'its verdicts'} may be off while this stands",
        ),
        Fact("To do", step),
    ]
    title = f"recalibration is due: {'; '.join(new.values())}"
    tx.notice("recalibration_due", title, facts, command=command)


def _agreement(before: CalibrationState, after: CalibrationState) -> list[Fact]:
    earlier = before.measured.agreement if before.measured else {}
    return [
        Fact(f"Agreement on {name}", f"{percent(earlier.get(name))} → {percent(now)}")
        for name, now in (after.measured.agreement if after.measured else {}).items()
    ]


async def recheck(context: Context, still_here: Callable[[Session], None]) -> Settle:
    """Grade what has no verdict that still holds: after a change or a week, that is all of it."""
    watch, store = context.watch, context.store
    if not watch.judge:
        return outcome("no_judge")
    try:
        labels = await store.reading(lambda session: labelling.load(session, watch))
    except UserError as error:
        problem = str(error)
        return lambda tx: _failed(tx, watch, problem)
    state, earlier = await store.reading(
        lambda s: (
            s.memory.get(watch.name, CALIBRATION),
            verdicts.latest(s, watch, (DAEMON, REPORT)),
        )
    )
    if earlier and state and state.stale_before and earlier.at < state.stale_before:
        earlier = None
    found = await Grading(context, DAEMON, still_here=still_here).grade(labels, earlier)
    report = report_of(watch, labels, found)
    was_trusted = state and state.measured and state.measured.trusted
    if was_trusted and not earlier and report.complete and not report.trusted:
        # A judge near its bar dips under it by chance, so a loss of trust must show twice.
        found = await Grading(context, DAEMON, still_here=still_here).grade(labels)
        report = report_of(watch, labels, found)

    def settle(tx: WatchTransaction) -> str:
        before = tx.session.memory.get(watch.name, CALIBRATION)
        if before is None or before.setup != found.setup:
            return "judge_changed"
        if not report.complete:
            return _failed(tx, watch, report.problem.message if report.problem else "")
        verdicts.keep(tx.session, watch.name, DAEMON, found)
        seen = before.seen.get("judge", ())
        if seen and new_models(seen, found.judge or Identity()):
            # The recheck met the new model before any run did.
            before = replace(
                flag.served(before, "judge", found.judge, tx.now), stale_before=found.at
            )
        after = flag.aged(flag.rechecked(before, watch, labels, found, report), watch, tx.now)
        held = len(labelling.held(tx.session, watch.name).labels)
        after = replace(after, failures=0, retry_at=None, problem=None, held=held)
        _tell_of_recheck(tx, before, after)
        _move(tx, watch, before, after)
        return "trusted" if report.trusted else "not_trusted"

    return settle


def _tell_of_recheck(
    tx: WatchTransaction, before: CalibrationState, after: CalibrationState
) -> None:
    """A weekly recheck that finds nothing new is silent, and a new disagreement has its notice."""
    found = after.measured
    if not (found and found.agreement) or (DISAGREES in after.due and DISAGREES not in before.due):
        return
    changed = before.due.keys() & {JUDGE_MODEL, JUDGE_SETUP}
    regraded = not before.measured or before.measured.at != found.at
    if before.due.keys() - after.due.keys() or (changed and regraded):
        state = after.caveat or "the recalibration flag is cleared"
        title = f"the judge was rechecked, and is {'' if found.trusted else 'not '}trusted; {state}"
        facts = _agreement(before, after)
        tx.notice("judge_rechecked", title, facts, found.problems, "calibrate report")


def _failed(tx: WatchTransaction, watch: Watch, problem: str) -> str:
    """An outage of the judge says nothing of its quality, so the state stays."""
    if state := tx.session.memory.get(watch.name, CALIBRATION):
        wait = min(_FIRST_RETRY * 3 ** min(state.failures, 10), _LAST_RETRY)
        state = replace(
            state,
            failures=state.failures + 1,
            retry_at=tx.now + wait,
            problem=excerpt(problem, 300),
        )
        tx.session.memory.put(watch.name, CALIBRATION, state)
        tx.session.memory.put(watch.name, labelling.NEWS, True)
        if state.failures == _FAILURES_TO_TELL:
            title, why = "the judge cannot be rechecked", Fact("Why", state.problem or "")
            tx.notice("recheck_failed", title, [why], command="calibrate report")
    return "no_verdict"

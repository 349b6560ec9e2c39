"""Raising the recalibration flag, and having the judge grade the stored labels again."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from driftwatch.engine.alerting.notices import forget_notice, send_notice, unannounced
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.engine.measuring.sampler import LEASE
from driftwatch.monitors.base import NO_VERDICT, Conclusion, Monitor, Reload, RunResult, outcome
from driftwatch.monitors.judge import errors as judge_errors
from driftwatch.monitors.judge import flag, labelling, sampling, verdicts
from driftwatch.monitors.judge.report import report_of
from driftwatch.monitors.judge.state import (
    AGE,
    CALIBRATION,
    DISAGREES,
    JUDGE_CHANGES,
    JUDGE_MODEL,
    JUDGE_SETUP,
    TARGET_MODEL,
    CalibrationState,
)
from driftwatch.monitors.judge.verdicts import DAEMON, REPORT, UNFINISHED, Verdicts
from driftwatch.monitors.notices.monitor import roles_with_a_new_model
from driftwatch.records.faults import UserError
from driftwatch.records.incidents import Cause, Confirmation
from driftwatch.records.messages import Fact
from driftwatch.records.text import excerpt, percent
from driftwatch.store.session import Session
from driftwatch.suites.labels import Labels

_FIRST_RETRY, _LAST_RETRY = timedelta(minutes=5), timedelta(days=1)
_FAILURES_TO_TELL = 3
_MODEL_CODES = {"target": TARGET_MODEL, "judge": JUDGE_MODEL}


class RecalibrationMonitor(Monitor):
    name = "recalibration"

    def on_reload(self, tx: WatchTransaction, reload: Reload) -> None:
        watch, labels = reload.watch, Labels()
        if watch.judge:
            try:
                labelling.release(tx.session, watch)
                labels = labelling.load(tx.session, watch)
                forget_notice(tx, "labels_unreadable")
            except UserError as error:
                if unannounced(tx, "labels_unreadable", ["file"]):
                    title = "the labels file cannot be read, so the judge is not rechecked"
                    lines = str(error).splitlines()
                    send_notice(tx, "labels_unreadable", title, (), lines, "calibrate report")
            tx.session.memory.put(watch.name, labelling.NEWS, True)
        before = tx.session.memory.get(watch.name, CALIBRATION)
        if before is None or (reload.new_baseline and not watch.judge):
            before = flag.first(watch, labels, tx.now)
        after = flag.aged(flag.configured(before, watch, labels, tx.now), watch, tx.now)
        _move(tx, watch, before, _counted(tx, watch, replace(after, retry_at=None)))

    def after_run(self, tx: WatchTransaction, result: RunResult) -> None:
        watch, run = result.watch, result.run
        if before := tx.session.memory.get(watch.name, CALIBRATION):
            after = flag.target_served(before, run.target, run.tier, tx.now)
            after = flag.judge_served(after, run.judge, tx.now)
            told = [_MODEL_CODES[role] for role in roles_with_a_new_model(tx, watch, run)]
            _move(tx, watch, before, _counted(tx, watch, after), told)

    def on_tick(self, tx: WatchTransaction, watch: Watch, since: datetime) -> None:
        before = tx.session.memory.get(watch.name, CALIBRATION)
        if not (before and watch.judge):
            return
        after = flag.aged(before, watch, tx.now)
        if after.due != before.due:
            after = _counted(tx, watch, after)
        if found := before.measured:
            weekly = watch.settings.schedule.of("recheck")
            blamed = any(
                each.finding.cause is Cause.JUDGE and each.opened_at > found.at
                for each in tx.session.incidents.open(watch.name)
            )
            if not _is_stale(after) and (
                blamed or (weekly and weekly.next_after(found.at) <= tx.now)
            ):
                after = replace(after, stale_before=tx.now)
        _move(tx, watch, before, after)

    async def work(self, context: Context, confirmation: Confirmation) -> Conclusion:
        """Grade the items whose verdicts are missing or out of date."""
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
                verdicts.latest(s, watch, (DAEMON, REPORT, UNFINISHED)),
            )
        )
        if earlier and state and state.stale_before and earlier.at < state.stale_before:
            earlier = None

        def save(session: Session, so_far: Verdicts) -> None:
            session.confirmations.hold(confirmation, context.clock() + LEASE)
            verdicts.keep(session, watch.name, UNFINISHED, so_far)

        found = await verdicts.grade(context, DAEMON, labels, earlier, on_save=save)
        report = report_of(watch, labels, found)
        was_trusted = state and state.measured and state.measured.trusted
        if was_trusted and not earlier and report.complete and not report.trusted:
            # A judge near its bar dips under it by chance, so a loss of trust must show twice.
            found = await verdicts.grade(context, DAEMON, labels, on_save=save)
            report = report_of(watch, labels, found)

        def conclude(tx: WatchTransaction) -> str:
            verdicts.keep(tx.session, watch.name, UNFINISHED, None)
            before = tx.session.memory.get(watch.name, CALIBRATION)
            if before is None or before.setup != found.setup:
                return "judge_changed"
            if not report.complete:
                return _failed(tx, watch, report.problem.message if report.problem else "")
            verdicts.keep(tx.session, watch.name, DAEMON, found)
            judge_errors.keep(tx.session, watch, labels, found)
            if (met := flag.judge_served(before, found.judge, tx.now)) != before:
                before = replace(met, stale_before=found.at)  # it met the model before any run did
            after = flag.aged(flag.rechecked(before, watch, labels, found, report), watch, tx.now)
            held = len(labelling.held(tx.session, watch.name).labels)
            after = replace(after, failures=0, retry_at=None, problem=None, held=held)
            after = _counted(tx, watch, after)
            _tell_of_recheck(tx, before, after)
            _move(tx, watch, before, after)
            return "trusted" if report.trusted else "not_trusted"

        return conclude


def raise_for_replies(
    tx: WatchTransaction,
    watch: Watch,
    role: str,
    onset: datetime,
    served: tuple[str, ...] | None = None,
) -> Fact | None:
    """Raise the flag because the replies of the `target` or the `judge` changed.

    It sends no notice. The fact that it gives is for the caller's own, and is None where the
    watch has no judge or nothing needs doing. `served` are the target's models.
    """
    state = tx.session.memory.get(watch.name, CALIBRATION)
    if not (state and watch.judge):
        return None
    state = _counted(tx, watch, flag.replies_changed(state, role, onset, tx.now, served))
    _move(tx, watch, state, state)
    return Fact("Recalibration", f"due: {'; '.join(state.reasons)}") if state.due else None


def lower_for_replies(tx: WatchTransaction, watch: Watch, role: str) -> None:
    """The replies are again as they were before they changed."""
    if watch.judge and (state := tx.session.memory.get(watch.name, CALIBRATION)):
        _move(tx, watch, state, flag.replies_restored(state, role, tx.now))


def _counted(tx: WatchTransaction, watch: Watch, state: CalibrationState) -> CalibrationState:
    """The state with its labels counted again. It stays as it is if their file is unreadable."""
    if watch.judge and state.due.keys() - {DISAGREES}:
        with suppress(UserError):
            labels = labelling.load(tx.session, watch)
            replies = sampling.latest_ids(tx.session, watch, state, tx.now)
            found = verdicts.latest(tx.session, watch, [DAEMON])
            return flag.counted(state, watch, labels, replies, found, tx.now)
    return state


def _is_stale(state: CalibrationState) -> bool:
    found, limit = state.measured, state.stale_before
    return found is None or bool(limit and found.at < limit)


def _move(
    tx: WatchTransaction,
    watch: Watch,
    before: CalibrationState,
    after: CalibrationState,
    told: Container[str] = (),
) -> None:
    """Keep the state, tell of new reasons, and ask for a recheck where one is due.

    `told` holds the reasons that another notice gives.
    """
    memory = tx.session.memory
    # The words of a disagreement hold figures, which move without being news.
    new = {
        code: why
        for code, why in after.due.items()
        if code not in before.due or (why != before.due[code] and code != DISAGREES)
    }
    if after.setup != before.setup and JUDGE_SETUP in after.due:
        new[JUDGE_SETUP] = after.due[JUDGE_SETUP]
    for code in new.keys() & {TARGET_MODEL, JUDGE_MODEL}:
        # A provider that alternates between two models raises and lowers the flag many times.
        if not unannounced(tx, "recalibration_due", [new[code]]) or code in told:
            del new[code]
    if new and watch.judge:
        _tell_of_flag(tx, before, after, new)
    due = watch.judge and (_is_stale(after) or memory.get(watch.name, labelling.NEWS))
    waiting = after.retry_at and after.retry_at > tx.now
    if due and not (waiting or tx.messaging.drill or tx.is_pending(RecalibrationMonitor.name)):
        job = Confirmation(0, watch.name, RecalibrationMonitor.name, tx.now, suspicion=False)
        tx.session.confirmations.add(job)
        memory.put(watch.name, labelling.NEWS, None)
        # Should it crash, the next is not at once.
        after = replace(after, retry_at=tx.now + _FIRST_RETRY)
    if after != memory.get(watch.name, CALIBRATION):
        memory.put(watch.name, CALIBRATION, after)


def _tell_of_flag(
    tx: WatchTransaction,
    before: CalibrationState,
    after: CalibrationState,
    new: dict[str, str],
) -> None:
    if DISAGREES in new:
        step, command = "fix the rubric, or choose another judge", "calibrate report"
    elif new.keys() & {TARGET_MODEL, AGE} or not (after.measured and after.measured.agreement):
        step, command = "label a fresh sample of replies", "calibrate sample"
    else:
        step, command = "nothing yet: the stored labels are being graded again", "calibrate report"
    facts = [
        *(_agreement(before, after) if DISAGREES in new else []),
        Fact("So", "judged rates may be off while this stands"),
        Fact("To do", step),
        Fact("To clear it", "; ".join(dict.fromkeys(map(after.needs, new)))),
    ]
    title = f"recalibration is due: {'; '.join(new.values())}"
    send_notice(tx, "recalibration_due", title, facts, command=command)


def _agreement(before: CalibrationState, after: CalibrationState) -> list[Fact]:
    earlier = before.measured.agreement if before.measured else {}
    return [
        Fact(f"Agreement on {name}", f"{percent(earlier.get(name))} → {percent(now)}")
        for name, now in (after.measured.agreement if after.measured else {}).items()
    ]


def _tell_of_recheck(
    tx: WatchTransaction, before: CalibrationState, after: CalibrationState
) -> None:
    """A weekly recheck that finds nothing new is silent, and a new disagreement has its notice."""
    found = after.measured
    if not (found and found.agreement) or (DISAGREES in after.due and DISAGREES not in before.due):
        return
    changed = before.due.keys() & JUDGE_CHANGES
    regraded = not before.measured or before.measured.at != found.at
    if before.due.keys() - after.due.keys() or (changed and regraded):
        state = after.caveat or "the recalibration flag is cleared"
        title = f"the judge was rechecked, and is {'' if found.trusted else 'not '}trusted; {state}"
        facts = _agreement(before, after)
        send_notice(tx, "judge_rechecked", title, facts, found.problems, "calibrate report")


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
            send_notice(tx, "recheck_failed", title, [why], command="calibrate report")
    return NO_VERDICT

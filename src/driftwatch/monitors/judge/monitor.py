"""Raising the recalibration flag, and having the judge grade the stored labels again."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from driftwatch.engine.alerting.notices import forget_notice, unannounced
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.engine.measuring.sampler import LEASE
from driftwatch.engine.model_changes import RECALIBRATION_DUE, Recalibration
from driftwatch.engine.monitor import (
    NO_VERDICT,
    Conclusion,
    Monitor,
    Observations,
    Reload,
    RunResult,
    WatchView,
    outcome,
)
from driftwatch.engine.observations import FreshAttempts, Notice, RepliesChanged, Settled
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
    TARGET_CHANGES,
    TARGET_MODEL,
    CalibrationState,
)
from driftwatch.monitors.judge.verdicts import DAEMON, REPORT, UNFINISHED, Verdicts
from driftwatch.records.faults import UserError
from driftwatch.records.incidents import Cause, Confirmation
from driftwatch.records.messages import Fact
from driftwatch.records.names import suite_of
from driftwatch.records.text import excerpt, percent
from driftwatch.store.session import Session
from driftwatch.suites.labels import Labels

_FIRST_RETRY, _LAST_RETRY = timedelta(minutes=5), timedelta(days=1)
_FAILURES_TO_TELL = 3


class RecalibrationMonitor(Monitor):
    name = "recalibration"

    def on_reload(self, view: WatchView, reload: Reload) -> Observations:
        watch, labels = reload.watch, Labels()
        if watch.judge:
            try:
                labelling.release(view.session, watch)
                labels = labelling.load(view.session, watch)
                forget_notice(view, "labels_unreadable")
            except UserError as error:
                title = "the labels file cannot be read, so the judge is not rechecked"
                lines, once = str(error).splitlines(), {"file": None}
                yield Notice(
                    "labels_unreadable", title, (), lines, "calibrate report", subjects=once
                )
            view.put(labelling.NEWS, True)
        before = view.get(CALIBRATION)
        if before is None or (reload.new_baseline and not watch.judge):
            before = flag.first(watch, labels, view.now)
        after = flag.aged(flag.configured(before, watch, labels, view.now), watch, view.now)
        for role, (was, now) in reload.moved_hosts.items() if watch.judge else ():
            after = flag.host_changed(after, role, was, now, view.now)
        after = _counted(view, watch, replace(after, retry_at=None))
        yield from _move(view, watch, before, after, "host_changed" if reload.moved_hosts else None)

    def after_run(self, view: WatchView, result: RunResult) -> Observations:
        watch, run = result.watch, result.run
        if before := view.get(CALIBRATION):
            after = flag.target_served(before, run.target, run.tier, view.now)
            after = flag.judge_served(after, run.judge, view.now)
            yield from _move(view, watch, before, _counted(view, watch, after), "model_changed")

    def after_replies_changed(
        self, view: WatchView, watch: Watch, news: RepliesChanged
    ) -> Observations:
        """It sends no notice: the one about the replies says that recalibration is due."""
        if not (watch.judge and (before := view.get(CALIBRATION))):
            return ()
        if news.change is None:
            return _move(view, watch, before, flag.replies_restored(before, news.role, view.now))
        after = flag.replies_changed(
            before, news.role, news.change.onset_at, view.now, news.served, news.like
        )
        after = _counted(view, watch, after)
        return _move(view, watch, after, after)

    def on_tick(self, view: WatchView, watch: Watch, since: datetime) -> Observations:
        before = view.get(CALIBRATION)
        if not (before and watch.judge):
            return
        after = flag.aged(before, watch, view.now)
        if after.due != before.due:
            after = _counted(view, watch, after)
        if found := before.measured:
            weekly = watch.settings.schedule.of("recheck")
            blamed = any(
                each.finding.cause is Cause.JUDGE and each.opened_at > found.at
                for each in view.session.incidents.open(watch.name)
            )
            if not _is_stale(after) and blamed:
                after = replace(after, stale_before=view.now)
            elif not _is_stale(after) and weekly and weekly.next_after(found.at) <= view.now:
                # Verdicts that another environment got since the slot will do.
                after = replace(after, stale_before=weekly.latest(view.now))
        yield from _move(view, watch, before, after)

    async def work(self, context: Context, confirmation: Confirmation) -> Conclusion:
        """Grade the items whose verdicts are missing or out of date."""
        watch, store = context.watch, context.store
        if not watch.judge:
            return outcome("no_judge")
        try:
            labels = await store.reading(lambda session: labelling.load(session, watch))
        except UserError as error:
            problem = str(error)
            return lambda view: _failed(view, problem)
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

        def conclude(view: WatchView) -> Observations:
            verdicts.keep(view.session, watch.name, UNFINISHED, None)
            before = view.get(CALIBRATION)
            if before is None or before.setup != found.setup:
                yield Settled("judge_changed")
                return
            if not report.complete:
                yield from _failed(view, report.problem.message if report.problem else "")
                return
            verdicts.keep(view.session, watch.name, DAEMON, found)
            judge_errors.keep(view.session, watch, labels, found)
            if (met := flag.judge_served(before, found.judge, view.now)) != before:
                before = replace(met, stale_before=found.at)  # it met the model before any run did
            after = flag.aged(flag.rechecked(before, watch, labels, found, report), watch, view.now)
            held = len(labelling.held(view.session, watch.name).labels)
            after = replace(after, failures=0, retry_at=None, problem=None, held=held)
            after = _counted(view, watch, after)
            yield from _recheck_notice(before, after)
            yield from _move(view, watch, before, after)
            yield Settled("trusted" if report.trusted else "not_trusted")

        return conclude


def _counted(view: WatchView, watch: Watch, state: CalibrationState) -> CalibrationState:
    """The state with its labels counted again. It stays as it is if their file is unreadable."""
    if watch.judge and state.due.keys() - {DISAGREES}:
        with suppress(UserError):
            labels = labelling.load(view.session, watch)
            replies = sampling.latest_ids(view.session, watch, state, view.now)
            found = verdicts.latest(view.session, watch, [DAEMON])
            return flag.counted(state, watch, labels, replies, found, view.now)
    return state


def _is_stale(state: CalibrationState) -> bool:
    found, limit = state.measured, state.stale_before
    return found is None or bool(limit and found.at < limit)


def _move(
    view: WatchView,
    watch: Watch,
    before: CalibrationState,
    after: CalibrationState,
    unless_sent: str | None = None,
) -> Observations:
    """Keep the state, tell of new reasons, and ask for a recheck where one is due."""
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
        if not unannounced(view, "recalibration_due", [new[code]]):
            del new[code]
    if new and watch.judge:
        yield replace(_flag_notice(before, after, new), unless_sent=unless_sent)
    due = watch.judge and (_is_stale(after) or view.get(labelling.NEWS))
    waiting = view.drill or (after.retry_at and after.retry_at > view.now)
    if due and not (waiting or is_rechecking(view.session, view.watch)):
        yield FreshAttempts(RecalibrationMonitor.name, suspicion=False)
        view.put(labelling.NEWS, None)
        # Should it crash, the next is not at once.
        after = replace(after, retry_at=view.now + _FIRST_RETRY)
    if after != view.get(CALIBRATION):
        view.put(CALIBRATION, after)
    command = "calibrate sample" if after.due.keys() & TARGET_CHANGES else "calibrate report"
    shared = Recalibration("; ".join(after.reasons), command) if watch.judge and after.due else None
    if shared != view.get(RECALIBRATION_DUE):
        view.put(RECALIBRATION_DUE, shared)


def is_rechecking(session: Session, watch: str) -> bool:
    """In any environment, since they share the verdicts."""
    pending = (e for e in session.confirmations.pending() if e.kind == RecalibrationMonitor.name)
    return any(suite_of(each.watch) == suite_of(watch) for each in pending)


def _flag_notice(before: CalibrationState, after: CalibrationState, new: dict[str, str]) -> Notice:
    if DISAGREES in new:
        step, command = "fix the rubric, or choose another judge", "calibrate report"
    elif new.keys() & {*TARGET_CHANGES, AGE} or not (after.measured and after.measured.agreement):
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
    return Notice("recalibration_due", title, facts, command=command)


def _agreement(before: CalibrationState, after: CalibrationState) -> list[Fact]:
    earlier = before.measured.agreement if before.measured else {}
    return [
        Fact(f"Agreement on {name}", f"{percent(earlier.get(name))} → {percent(now)}")
        for name, now in (after.measured.agreement if after.measured else {}).items()
    ]


def _recheck_notice(before: CalibrationState, after: CalibrationState) -> Observations:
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
        yield Notice("judge_rechecked", title, facts, found.problems, "calibrate report")


def _failed(view: WatchView, problem: str) -> Observations:
    """An outage of the judge says nothing of its quality, so the state stays."""
    if state := view.get(CALIBRATION):
        wait = min(_FIRST_RETRY * 3 ** min(state.failures, 10), _LAST_RETRY)
        state = replace(
            state,
            failures=state.failures + 1,
            retry_at=view.now + wait,
            problem=excerpt(problem, 300),
        )
        view.put(CALIBRATION, state)
        view.put(labelling.NEWS, True)
        if state.failures == _FAILURES_TO_TELL:
            title, why = "the judge cannot be rechecked", Fact("Why", state.problem or "")
            yield Notice("recheck_failed", title, [why], command="calibrate report")
    yield Settled(NO_VERDICT)


MONITORS = [RecalibrationMonitor()]

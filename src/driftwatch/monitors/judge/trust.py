"""What a run may make of its judge: `require_trusted`, and the remark on a gate's report."""

from contextlib import suppress
from datetime import timedelta

from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.engine.measuring.paid_calls import Progress
from driftwatch.engine.measuring.sampler import Measurement
from driftwatch.monitors.judge import errors as judge_errors
from driftwatch.monitors.judge import flag, labelling, sampling, verdicts
from driftwatch.monitors.judge.report import Report, report_of, trust_bars
from driftwatch.monitors.judge.state import CALIBRATION
from driftwatch.monitors.judge.verdicts import DAEMON, GATE, REPORT, Verdicts
from driftwatch.records.calls import Identity
from driftwatch.records.counts import left_out
from driftwatch.records.faults import UserError
from driftwatch.records.runs import Purpose, Reason, Run
from driftwatch.records.text import some
from driftwatch.stats.cause import new_models
from driftwatch.store.session import Session
from driftwatch.suites.labels import Labels

UNTRUSTED, DUE = "judge_untrusted", "recalibration_due"  # the codes of a run's reasons

_GOOD_FOR_A_GATE = timedelta(days=1)


def is_required(watch: Watch) -> bool:
    return bool(watch.settings.judge and watch.settings.judge.require_trusted)


async def enforce(
    context: Context, run: Run, found: Measurement, progress: Progress | None = None
) -> list[Reason]:
    """Under `require_trusted`, why the judge gives no verdict. Its cases then count as errors.

    It is asked after the attempts, which tell what model judged them. The flag alone stops no
    verdict: a new target model raises it, and that is when a watch is needed most.
    """
    if not (is_required(context.watch) and found.judge):
        return []
    try:
        doubt = await _doubt(context, run, found.judge, progress)
    except UserError as error:
        doubt = str(error)
    if doubt is None:
        return []
    found.counts.update({i: left_out(case) for i, case in found.counts.items() if case.criteria})
    return [refusal(doubt)]


def refusal(doubt: str) -> Reason:
    message = f"`require_trusted` is set, and the judge is not trusted: {doubt}"
    return Reason(UNTRUSTED, f"{message}; see `driftwatch calibrate report`")


def doubt_in(watch: Watch, labels: Labels, report: Report | None) -> str | None:
    """Why the judge is not trusted, if it is not. With too few labels no report is needed."""
    needed = trust_bars(watch).min_labels
    if len(labels.truths) < needed or report is None:
        return f"there are {len(labels.truths)} labels of the {needed} needed"
    if not report.complete and report.problem:
        return f"it could not be measured: {report.problem.message}"
    return None if report.trusted else some(report.problems, 3)


async def fresh_verdicts(
    context: Context,
    labels: Labels,
    judge: Identity,
    progress: Progress | None,
    run: Run | None = None,
) -> tuple[Verdicts, Report]:
    """Verdicts at hand are used where they are of this very judge; the rest are asked for."""
    watch, store = context.watch, context.store
    grader = DAEMON if run and run.purpose is Purpose.WATCH else GATE
    earlier = await store.reading(lambda s: verdicts.latest(s, watch, {DAEMON, REPORT, grader}))
    if earlier and (
        new_models(earlier.judge.served if earlier.judge else (), judge)
        or (grader == GATE and context.clock() - earlier.at > _GOOD_FOR_A_GATE)
    ):
        earlier = None

    def keep_alive(session: Session, _: Verdicts) -> None:
        if run:
            session.runs.keep_alive(run.id, context.clock())

    def keep(session: Session) -> None:
        verdicts.keep(session, watch.name, grader, found)
        judge_errors.keep(session, watch, labels, found)

    found = await verdicts.grade(context, grader, labels, earlier, progress, keep_alive)
    report = report_of(watch, labels, found)
    if report.complete and found != earlier:
        await store.writing(keep, watch.name)
    return found, report


async def _doubt(
    context: Context, run: Run, judge: Identity, progress: Progress | None
) -> str | None:
    watch, report = context.watch, None
    labels = await context.store.reading(lambda session: labelling.load(session, watch))
    if len(labels.truths) >= trust_bars(watch).min_labels:
        _, report = await fresh_verdicts(context, labels, judge, progress, run)
    return doubt_in(watch, labels, report)


def remarks(session: Session, context: Context, run: Run) -> list[Reason]:
    """The flag as a gate sees it: the daemon's where they share a store, else the files' own."""
    watch, now = context.watch, context.clock()
    if watch.judge and not run.judge:
        return []
    labels, found = Labels(), None
    if watch.judge:
        with suppress(UserError):  # `validate` and `calibrate` say what is wrong with the file
            labels = labelling.load(session, watch)
        found = verdicts.latest(session, watch, (DAEMON, REPORT, GATE))
    stored = session.memory.get(watch.name, CALIBRATION) if watch.judge else None
    state = flag.configured(stored or flag.first(watch, labels, now), watch, labels, now)
    state = flag.target_served(state, run.target, run.tier, now)
    state = flag.judge_served(state, run.judge, found.at if found else now)
    if found and _are_of(found, run) and (report := report_of(watch, labels, found)).complete:
        state = flag.rechecked(state, watch, labels, found, report)
    else:
        found = None
    state = flag.aged(state, watch, now)
    if watch.judge and state.due:
        # With an empty store there are no verdicts, and the labels file is all that can be asked.
        replies = sampling.latest_ids(session, watch, state, now, unfinished=run)
        state = flag.counted(state, watch, labels, replies, found, now, labels_suffice=not found)
    return [Reason(DUE, state.caveat)] if state.caveat else []


def _are_of(found: Verdicts, run: Run) -> bool:
    return bool(found.judge and run.judge and not new_models(found.judge.served, run.judge))

"""The start and the end of a run, whatever it is for."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta

from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.engine.measuring.sampler import Measurement
from driftwatch.grading.answer_key import AnswerKey
from driftwatch.records.attempts import GRADING_REVISION
from driftwatch.records.calls import Identity
from driftwatch.records.cases import Tier
from driftwatch.records.counts import CaseCounts, Tally, by_category, total
from driftwatch.records.digests import digest_of
from driftwatch.records.faults import StoreError
from driftwatch.records.runs import Purpose, Reason, Run, RunState, Score
from driftwatch.records.signals import levels
from driftwatch.stats.errors import too_many_errors
from driftwatch.stats.intervals import interval
from driftwatch.store.session import Session

HOLDOUT_CLOSED, STORE_FAILED = "holdout_closed", "store_failed"  # codes of a run's reasons
MOST_INTERRUPTIONS = 3  # of one slot, so that a crash loop does not spend for ever

_RESUMED_WITHIN = timedelta(hours=1)  # older attempts no longer speak for the present


def has_given_up(session: Session, watch: Watch, tier: Tier, now: datetime) -> bool:
    """Whether the tier's last tries were all cut off. Its next slot starts the count again."""
    tries = session.runs.tries(watch.name, tier, MOST_INTERRUPTIONS)
    if sum(each.state == RunState.INTERRUPTED for each in tries) < MOST_INTERRUPTIONS:
        return False
    return tier not in watch.schedules or tries[-1].started_at >= watch.schedules[tier].latest(now)


def begin(session: Session, run: Run) -> bool:
    """Claim a queued run. It takes over the verdicts of the run before it, if that was cut off."""
    if not session.runs.advance(run, RunState.QUEUED):
        return False
    latest = session.runs.recent(run.watch, tier=run.tier, purpose=Purpose.WATCH, limit=3)
    for earlier in [each for each in latest if each.config_digest and each.id != run.id][:1]:
        same = all(
            getattr(earlier, name) == getattr(run, name)
            for name in ("config_digest", "cases_digest", "baseline_digest")
        )
        if same and earlier.state is RunState.INTERRUPTED:
            session.attempts.carry_over(earlier.id, run.id, run.started_at - _RESUMED_WITHIN)
    return True


def started(run: Run, watch: Watch, keys: Mapping[str, AnswerKey], now: datetime) -> Run:
    """The run with everything that it is measured under."""
    return replace(
        run,
        state=RunState.RUNNING,
        started_at=now,
        target=Identity(watch.target.requested),
        rubric_version=watch.rubric.version if watch.rubric else None,
        setup=watch.setup,
        versions=dict(watch.settings.versions),
        cases_digest=digest_of({case_id: key.digest for case_id, key in keys.items()}),
        config_digest=watch.config_digest,
        baseline_digest=watch.baseline_digest,
        grading_revision=GRADING_REVISION,
    )


@asynccontextmanager
async def closed_if_cut_off(context: Context, run: Run) -> AsyncIterator[None]:
    try:
        yield
    except BaseException:
        with suppress(StoreError):  # then it is closed once it is found to have gone silent
            await asyncio.shield(context.store.writing(lambda s: s.runs.interrupt(run)))
        raise


@asynccontextmanager
async def command_run(
    context: Context, tier: Tier, purpose: Purpose, keys: Mapping[str, AnswerKey]
) -> AsyncIterator[Run]:
    """A run that a command makes at once. It stays out of the daemon's history and gauges."""
    now = context.clock()
    run = started(Run.queued(context.watch.name, tier, purpose, now), context.watch, keys, now)
    await context.store.writing(lambda session: session.runs.add(run))
    async with closed_if_cut_off(context, run):
        yield run


def finished(run: Run, found: Measurement, now: datetime) -> Run:
    """The run with its figures. Its verdict is for the caller to add."""
    counts = found.counts | found.corrected
    cases = counts.values()
    checks: dict[str, list[Tally]] = {}
    for case in cases:
        for name, tally in (*case.checks.items(), *case.criteria.items()):
            checks.setdefault(name, []).append(tally)
    return replace(
        run,
        state=RunState.FINISHED,
        finished_at=now,
        score=score_of(cases),
        by_category={name: score_of(group) for name, group in by_category(counts).items()},
        by_check={
            name: score_of(CaseCounts("", "", *tally) for tally in tallies)
            for name, tallies in sorted(checks.items())
        },
        flaky_cases=sum(1 for case in cases if case.passed and case.failed),
        target=found.target,
        judge=found.judge,
        versions={**found.versions, **run.versions},
        usage=found.usage,
        judge_usage=found.judge_usage,
        signals=levels(case.figures for case in cases),
        corrected=tuple(sorted(found.corrected)),
        replayed=found.replayed,
    )


def score_of(counts: Iterable[CaseCounts]) -> Score:
    cases = list(counts)
    tally = total(cases)
    lower, upper = interval(case.tally for case in cases) or (None, None)
    errors, malformed = sum(c.errors for c in cases), sum(c.malformed for c in cases)
    return Score(tally.passed, tally.failed, errors, malformed, lower, upper)


def why_no_verdict(found: Measurement) -> list[Reason]:
    """Empty where the planned attempts can be judged."""
    if found.stopped:
        return [Reason(found.stopped.code, f"the run stopped early: {found.stopped.message}")]
    if reason := too_many_errors(found.counts):
        usual = "".join(f"; most often: {text}" for text, _ in found.errors.most_common(1))
        return [Reason(reason.code, reason.message + usual)]
    return []

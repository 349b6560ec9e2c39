"""Measuring every case, and approving the measurement as the baseline."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from driftwatch.documents.files import write_file
from driftwatch.engine import references
from driftwatch.engine.baselines import pin_first_replies, remember
from driftwatch.engine.config.holdout import OpenHoldout, batch_files, has_key
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.engine.measuring.paid_calls import Progress
from driftwatch.engine.measuring.runs import command_run, finished, why_no_verdict
from driftwatch.engine.measuring.sampler import Sampler
from driftwatch.records.baselines import Baseline, GapReference
from driftwatch.records.cases import Tier
from driftwatch.records.counts import CaseCounts, Counts, RunCounts, Tally, by_category, total
from driftwatch.records.faults import UserError
from driftwatch.records.runs import Purpose, Run, Verdict
from driftwatch.records.signals import NO_FIGURES, figures_by_case
from driftwatch.stats.changes import really_lower
from driftwatch.store.session import Session
from driftwatch.suites.baseline_file import baseline_digest, baseline_text

BASELINE_REPEATS = 10


@dataclass(frozen=True, slots=True)
class Plan:
    """What a recording will call."""

    tuned: tuple[str, ...]
    repeats: int
    sealed: tuple[str, ...] = ()  # of batches that have no reference yet
    holdout: OpenHoldout | None = None
    key_missing: bool = False

    def calls(self, watch: Watch) -> tuple[int, int]:
        """To the target, and at most to the judge."""
        sealed = [self.holdout.keys[i] for i in self.sealed] if self.holdout else []
        groups = (
            ([watch.keys[i] for i in self.tuned], self.repeats),
            (sealed, references.REFERENCE_REPEATS),
        )
        return (
            sum(key.case.expected_calls * repeats for keys, repeats in groups for key in keys),
            sum(key.judge_calls * repeats for keys, repeats in groups for key in keys),
        )


def plan_baseline(context: Context, repeats: int, only_new: bool) -> Plan:
    watch, sealed = context.watch, context.watch.settings.holdout
    passing = {i for i, case in watch.baselined.items() if case.passed} if only_new else ()
    plan = Plan(tuple(case_id for case_id in watch.keys if case_id not in passing), repeats)
    if not sealed or not watch.has_cases(Tier.HOLDOUT):
        return plan
    if not has_key(sealed, watch.project.root):
        return replace(plan, key_missing=True)
    holdout = watch.open_holdout()
    with context.store.read() as session:
        lacking = references.unreferenced(session, watch, holdout)
    return replace(plan, sealed=tuple(lacking), holdout=holdout)


async def measure(context: Context, plan: Plan, progress: Progress | None = None) -> Run:
    """Run the plan. Sealed cases count as extra attempts: they are in no baseline's rate."""
    watch = context.watch
    keys = {case_id: watch.keys[case_id] for case_id in plan.tuned}
    async with command_run(context, Tier.FULL, Purpose.BASELINE, keys) as run:
        sampler = Sampler(context, run, plan.holdout, progress)
        found = await sampler.measure(dict.fromkeys(keys, plan.repeats))
        reasons = why_no_verdict(found) if keys else []
        if (holdout := plan.holdout) and plan.sealed and not reasons:
            sealed = await sampler.measure(
                dict.fromkeys(plan.sealed, references.REFERENCE_REPEATS), extra=True
            )
            if not (reasons := why_no_verdict(sealed)):
                tuned = {**watch.baselined, **found.counts}
                await context.store.writing(
                    lambda s: references.add_references(
                        s, watch, holdout, sealed.counts, tuned, context.clock()
                    ),
                    watch.name,
                )
        run = replace(
            finished(run, found, context.clock()),
            verdict=Verdict.NO_DATA if reasons else Verdict.PASS,
            reasons=tuple(reasons),
        )
        await context.store.writing(lambda session: session.runs.finish(run, found.counts))
    return run


def draft(
    session: Session, watch: Watch, run: Run, by: str, reason: str, now: datetime
) -> Baseline:
    """The baseline that approving the run would give. Unchanged cases that it lacks carry over."""
    if run.purpose is not Purpose.BASELINE or run.watch != watch.name or not run.measured:
        raise UserError(f"run {run.id} is not a finished baseline measurement of {watch.name}")
    figures = figures_by_case(each for each in session.attempts.of_run(run.id) if not each.extra)
    measured = {
        case_id: _approved(case)._replace(figures=figures.get(case_id) or NO_FIGURES)
        for case_id, case in session.runs.counts(run.id).items()
        if case.tally.total and case_id in watch.keys and watch.keys[case_id].digest == case.digest
    }
    kept = {i: case for i, case in watch.baselined.items() if i not in measured}
    cases = {**kept, **measured}
    if not cases:
        raise UserError(f"the cases have all changed since run {run.id}; measure them again")
    earlier = watch.baseline.grading_revision if watch.baseline and kept else None
    fresh = Baseline(
        recorded=now.replace(microsecond=0),
        approved_by=by,
        overall=total(cases.values()),
        by_category={name: total(group) for name, group in by_category(cases).items()},
        reason=reason,
        target=run.target,
        judge=run.judge,
        rubric_version=run.rubric_version,
        rubric_digest=watch.rubric.digest if watch.rubric else None,
        setup=run.setup,
        versions=run.versions,
        cases=cases,
        usage=run.usage,
        judge_usage=run.judge_usage,
        attempts=run.score.tally.total,
        holdout=_references(session, watch),
        grading_revision=min(run.grading_revision, earlier or run.grading_revision),
    )
    mostly_old = len(kept) > len(measured)
    return _added_to(watch.baseline, fresh) if watch.baseline and mostly_old else fresh


def parts_at_zero(watch: Watch, new: Baseline) -> list[str]:
    """Where nothing passes, so that nothing could ever fall. A zero that was approved stands."""
    approved = by_category(watch.baselined)
    zeros = [
        name
        for name, tally in new.by_category.items()
        if not tally.passed and (name not in approved or total(approved[name]).passed)
    ]
    if zeros and not new.overall.passed:
        return [f"the whole baseline ({new.overall})"]
    return [f"the category `{name}` ({new.by_category[name]})" for name in zeros]


def lower_parts(watch: Watch, new: Baseline) -> list[str]:
    """Where the new baseline is really below the one in force, and not by noise."""
    old, tolerance = watch.baseline, float(watch.settings.drift.tolerance)
    if old is None:
        return []
    if parts := really_lower(old.cases, RunCounts("", new.recorded, new.cases), tolerance):
        return parts
    if 2 * len(watch.baselined) > len(old.cases):
        return []
    # With few cases in common, only the totals can be set side by side.
    now = RunCounts("", new.recorded, _as_one(new.overall))
    return really_lower(_as_one(old.overall), now, tolerance)[:1]


def approve(session: Session, watch: Watch, baseline: Baseline, run: Run, path: Path) -> None:
    if watch.baseline:
        remember(session, watch.name, watch.baseline, baseline.recorded)
    remember(
        session, watch.name, baseline, max(baseline.recorded, run.finished_at or run.started_at)
    )
    pin_first_replies(session, run, baseline_digest(baseline), session.runs.counts(run.id))
    write_file(path, baseline_text(baseline))


def _added_to(old: Baseline, fresh: Baseline) -> Baseline:
    """Most cases were measured under the old model and settings, so those stay on record."""
    return replace(
        fresh,
        target=old.target,
        judge=old.judge or fresh.judge,
        setup=old.setup,
        versions=old.versions,
        usage=old.usage + fresh.usage,
        judge_usage=old.judge_usage + fresh.judge_usage,
        attempts=old.attempts + fresh.attempts,
    )


def _references(session: Session, watch: Watch) -> tuple[GapReference, ...]:
    present = {path.stem for path in batch_files(watch.settings.holdout)}
    known = references.known_references(session, watch)
    # A checkout that lacks the sealed files must not drop their figures.
    return tuple(each for each in known if each.batch in present or not present)


def _approved(case: CaseCounts) -> CaseCounts:
    return CaseCounts(case.digest, case.category, *case.tally, case.errors, criteria=case.criteria)


def _as_one(tally: Tally) -> Counts:
    return {"": CaseCounts("", "", *tally)}

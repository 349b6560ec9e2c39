"""Recording a baseline from start to end: measure, refuse a lower one, and write the file."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from driftwatch.app.commands import baselines
from driftwatch.app.commands.baselines import BASELINE_REPEATS, Plan
from driftwatch.app.reports.results import find_run
from driftwatch.documents.files import check_writable
from driftwatch.engine.context import Context
from driftwatch.engine.measuring.paid_calls import Progress
from driftwatch.records.baselines import Baseline
from driftwatch.records.faults import UserError
from driftwatch.records.names import name_json
from driftwatch.records.runs import Run
from driftwatch.records.text import plural, some
from driftwatch.store.session import Session
from driftwatch.suites.baseline_file import baseline_json


@dataclass(frozen=True, slots=True)
class Options:
    approved_by: str
    reason: str
    repeats: int = BASELINE_REPEATS
    only_new: bool = False
    accept_lower: bool = False
    from_run: str | None = None
    output: Path | None = None


class Outcome(Enum):
    WRITTEN = auto()
    NOTHING_NEW = auto()
    NO_VERDICT = auto()
    LOWER = auto()
    ZERO = auto()


@dataclass(frozen=True, slots=True)
class Recorded:
    watch: str
    outcome: Outcome
    baseline: Baseline | None  # the new one, even if refused; with nothing new, the one in force
    run_id: str | None = None
    path: Path | None = None  # where it was written
    problem: str | None = None  # why it was not


async def record_baseline(
    context: Context,
    options: Options,
    progress: Progress | None = None,
    on_plan: Callable[[Plan], None] = lambda _: None,
) -> Recorded:
    """`on_plan` is told what will be called, before any call."""
    watch, project = context.watch, context.watch.project
    if not (options.approved_by.strip() and options.reason.strip()):
        raise UserError("a baseline needs the name of who approves it, and a reason")
    path = project.output_path(project.baseline_path(watch.name), options.output)
    check_writable(path)
    if options.only_new and watch.missing and not options.accept_lower:
        raise UserError(
            f"the case files lack {plural(len(watch.missing), 'baselined case')}: "
            f"{some(watch.missing)}. Restore them, or add --accept-lower to drop them"
        )
    if earlier := options.from_run:
        run = await context.store.reading(lambda session: find_run(session, earlier, watch.name))
    else:
        plan = baselines.plan_baseline(context, options.repeats, options.only_new)
        on_plan(plan)
        if not (plan.tuned or plan.sealed):
            return Recorded(watch.name, Outcome.NOTHING_NEW, watch.baseline)
        run = await baselines.measure(context, plan, progress)
        if not run.measured:
            problem = run.reasons[0].message
            return Recorded(watch.name, Outcome.NO_VERDICT, None, run.id, problem=problem)
    return await context.store.writing(
        lambda session: _approve(session, context, run, options, path), watch.name
    )


def recorded_json(recorded: Recorded) -> dict[str, Any]:
    found: dict[str, Any] = {
        **name_json(recorded.watch),
        "path": recorded.path and str(recorded.path),
    }
    if recorded.run_id:
        found["run_id"] = recorded.run_id
    if recorded.problem:
        return {**found, "problem": recorded.problem}
    return {**found, **(baseline_json(recorded.baseline) if recorded.baseline else {})}


def _approve(
    session: Session, context: Context, run: Run, options: Options, path: Path
) -> Recorded:
    watch, by, reason = context.watch, options.approved_by.strip(), options.reason.strip()
    new = baselines.draft(session, watch, run, by, reason, context.clock())
    if not options.accept_lower and (lower := baselines.lower_parts(watch, new)):
        problem = f"lower beyond noise in {some(lower)}"
        return Recorded(watch.name, Outcome.LOWER, new, run.id, problem=problem)
    if not options.accept_lower and (zeros := baselines.parts_at_zero(watch, new)):
        problem = f"no attempt passed in {some(zeros)}"
        return Recorded(watch.name, Outcome.ZERO, new, run.id, problem=problem)
    baselines.approve(session, watch, new, run, path)
    return Recorded(watch.name, Outcome.WRITTEN, new, run.id, path)

"""The watch's target against its candidates. It changes no baseline, history or incident."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from driftwatch.app.compare.judge import JudgeCheck, check_judge, label_names
from driftwatch.app.compare.measuring import Candidate, Rules, compare_until_clear
from driftwatch.app.compare.pairing import CaseOrder
from driftwatch.app.compare.result import CandidateResult, Comparison, overall_verdict, result_of
from driftwatch.app.compare.side_by_side import Side, SideBySide
from driftwatch.app.compare.statistics import Verdict
from driftwatch.app.gate.run import Selection, selected
from driftwatch.engine.config.candidates import load_candidates
from driftwatch.engine.config.holdout import OpenHoldout
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.engine.measuring.paid_calls import Progress
from driftwatch.grading.answer_key import AnswerKey
from driftwatch.monitors.judge import labelling
from driftwatch.records.calls import Target
from driftwatch.records.cases import Tier
from driftwatch.records.faults import UserError
from driftwatch.records.names import environment_of
from driftwatch.records.runs import Reason
from driftwatch.records.text import some
from driftwatch.targets.warnings import whole_body_warning

_SEED = 0  # a comparison that is run again takes the cases in the same order


@dataclass(frozen=True, slots=True)
class Options:
    candidates: Sequence[str] = ()  # with none, all
    tier: Tier = Tier.FULL
    categories: Collection[str] = ()
    holdout: bool = False  # add the sealed cases to the tier's
    repeats: int | None = None
    tolerance: float | None = None
    max_calls: int | None = None
    all_cases: bool = False


async def compare(
    context: Context, options: Options, progress: Progress | None = None
) -> Comparison:
    watch, started_at, progress = context.watch, context.clock(), progress or Progress()
    keys, holdout = _cases(watch, options)
    tuned = {case_id: key.case for case_id, key in keys.items() if case_id in watch.keys}
    critical = [case_id for case_id, case in tuned.items() if case.category in watch.bars.critical]
    rules = Rules(
        CaseOrder.of(keys, critical, _SEED, {i: case.category for i, case in tuned.items()}),
        options.repeats or watch.settings.repeats,
        _tolerance(watch, options),
        options.all_cases,
    )
    if watch.judge:  # a bad labels file is found before any call
        await context.store.reading(lambda session: labelling.load(session, watch))
    targets = load_candidates(watch, options.candidates, tuned.values())
    candidates = [Candidate(name, Side(target)) for name, target in targets.items()]
    sides = SideBySide(context, keys, holdout, options.max_calls, progress)
    progress.planned(len(keys) * rules.repeats * (len(candidates) + 1), extra=False)
    try:
        await compare_until_clear(sides, candidates, rules, watch.settings.concurrency)
    finally:
        for target in targets.values():
            await target.aclose()
    judge = await check_judge(context, sides.target, candidates, progress)
    results = [_result(watch, sides.target, each, rules, judge) for each in candidates]
    if gone := sides.target_gone:
        results = [replace(each, reasons=(gone, *each.reasons)) for each in results]
    return Comparison(
        watch.suite_name,
        environment_of(watch.name),
        started_at,
        context.clock(),
        overall_verdict(results),
        rules.tolerance,
        rules.repeats,
        len(keys),
        sides.calls,
        sides.judge_calls,
        judge.model,
        tuple(results),
        "baseline" if gone else "target",
    )


def _cases(watch: Watch, options: Options) -> tuple[Mapping[str, AnswerKey], OpenHoldout | None]:
    holdout = watch.open_holdout() if options.holdout or options.tier is Tier.HOLDOUT else None
    if holdout and options.categories:
        raise UserError("the holdout takes part as a whole, so no category can be chosen with it")
    keys = {**watch.keys_of(options.tier), **(holdout.keys if holdout else {})}
    return selected(keys, Selection(options.tier, categories=options.categories)), holdout


def _tolerance(watch: Watch, options: Options) -> float:
    tolerance = watch.settings.drift.tolerance if options.tolerance is None else options.tolerance
    if not 0 <= tolerance < 1:
        raise UserError("the tolerance must be at least 0% and under 100%")
    return float(tolerance)


def _result(
    watch: Watch, target: Side, candidate: Candidate, rules: Rules, judge: JudgeCheck
) -> CandidateResult:
    result = result_of(watch, target, candidate, rules, judge.errors, label_names(candidate))
    warnings = (
        *_differences(watch.target, candidate.side.target),
        *_whole_body(watch, candidate),
        *judge.warnings.get(candidate.name, ()),
    )
    result = replace(result, warnings=warnings, to_label=judge.to_label.get(candidate.name, ()))
    if judge.distrust:
        reasons = (judge.distrust, *result.reasons)
        return replace(result, verdict=Verdict.INCONCLUSIVE, more_cases=None, reasons=reasons)
    return result


def _differences(target: Target, candidate: Target) -> list[Reason]:
    """A candidate takes nothing from the target, so a forgotten prompt would decide the result."""
    shared = sorted(target.setup.keys() & candidate.setup.keys() & {"prompt", "params", "tools"})
    differing = [f"`{name}`" for name in shared if target.setup[name] != candidate.setup[name]]
    message = f"it also differs from the target in its settings: {some(differing)}"
    return [Reason("other_settings", message)] if differing else []


def _whole_body(watch: Watch, candidate: Candidate) -> list[Reason]:
    """A service with no `reply` path would fail for its wrapping, and not for its answers."""
    side, settings = candidate.side, watch.settings.candidates[candidate.name]
    reply = next((each.reply for each in side.attempts(side.planned) if each.reply), None)
    warning = whole_body_warning(settings, reply) if reply else None
    return [Reason("whole_body", f"in the candidate's settings, {warning}")] if warning else []

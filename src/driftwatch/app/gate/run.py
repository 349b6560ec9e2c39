"""One run as a CI gate: against bars and the baseline file alone, and telling no one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from driftwatch.app.gate.verdict import GateResult, gate
from driftwatch.documents.validation import did_you_mean
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.engine.measuring import corrections
from driftwatch.engine.measuring.paid_calls import Progress
from driftwatch.engine.measuring.runs import command_run, finished, why_no_verdict
from driftwatch.engine.measuring.sampler import Sampler
from driftwatch.engine.references import usable
from driftwatch.grading.answer_key import AnswerKey
from driftwatch.monitors.judge import labelling, trust
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Counts, RunCounts, comparable, digests_of
from driftwatch.records.faults import Place, UserError
from driftwatch.records.runs import Purpose, Reason, Run
from driftwatch.records.text import plural, some
from driftwatch.stats.inquiry import Inquiry


@dataclass(frozen=True, slots=True)
class Selection:
    tier: Tier = Tier.FULL
    cases: Collection[str] = ()
    categories: Collection[str] = ()
    repeats: int | None = None


@dataclass(frozen=True, slots=True)
class Gated:
    run: Run
    result: GateResult
    baseline: Counts  # of the cases that ran and are comparable


async def run_gate(
    context: Context, selection: Selection, progress: Progress | None = None
) -> Gated:
    watch = context.watch
    holdout = watch.open_holdout() if selection.tier is Tier.HOLDOUT else None
    keys = selected(holdout.keys if holdout else watch.keys_of(selection.tier), selection)
    if trust.is_required(watch):  # a bad labels file is found before any call
        await context.store.reading(lambda session: labelling.load(session, watch))
    async with command_run(context, selection.tier, Purpose.GATE, keys) as run:
        sampler = Sampler(context, run, holdout, progress)
        found = await sampler.measure(
            dict.fromkeys(keys, selection.repeats or watch.settings.repeats)
        )
        distrust = await trust.enforce(context, run, found, progress)
        baseline = _comparable(watch, found.counts, sealed=holdout is not None)
        result = await sampler.answer(
            gate(
                RunCounts(run.id, run.started_at, found.counts),
                watch.bars,
                baseline if watch.baseline else None,
                float(watch.settings.drift.tolerance),
                distrust or why_no_verdict(found),
                () if holdout else _asked_of_monitors(watch, found.counts, selection),
            )
        )
        reasons = [*result.reasons, *_remarks(watch, [i for i in keys if i not in baseline])]
        if sampler.stopped and not found.stopped:
            cut = f"extra attempts were cut short: {sampler.stopped.message}"
            reasons.append(Reason(sampler.stopped.code, cut))
        run = finished(run, found, context.clock())
        if run.corrected:
            reasons.append(Reason("grading_corrected", corrections.remark(run)))
        reasons += await context.store.reading(lambda s: trust.remarks(s, context, run))
        run = replace(run, verdict=result.verdict, reasons=tuple(reasons))
        await context.store.writing(lambda session: session.runs.finish(run, found.counts))
    return Gated(run, result, baseline)


def _asked_of_monitors(
    watch: Watch, counts: Counts, selection: Selection
) -> list[Inquiry[list[Reason]]]:
    if not watch.baseline and not watch.settings.signals:
        return []  # the monitors load NumPy, which such a run does not need
    from driftwatch.app.registry import MONITORS

    return [
        each.gate(watch, counts, selection.repeats or watch.settings.repeats) for each in MONITORS
    ]


def _comparable(watch: Watch, counts: Counts, sealed: bool) -> Counts:
    approved = watch.baselined
    if sealed and watch.baseline:
        references = usable(watch.baseline.holdout, watch.digests, digests_of(counts))
        approved = {i: case for each in references for i, case in each.holdout.items()}
    return comparable(approved, counts)


def _remarks(watch: Watch, unbaselined: list[str]) -> list[Reason]:
    remarks = []
    if watch.bars and not watch.baseline:
        path = Place(watch.project.baseline_path(watch.name))
        remarks.append(Reason("no_baseline", f"only the bars gated this run: {path} is not there"))
    if watch.baseline and unbaselined:
        named = f"{plural(len(unbaselined), 'case')} not baselined: {some(unbaselined)}"
        remarks.append(Reason("not_baselined", named))
    if gone := watch.missing:
        named = f"{plural(len(gone), 'baselined case')} missing from the case files: {some(gone)}"
        remarks.append(Reason("cases_missing", named))
    if watch.rubric_edited_in_place:
        remarks.append(Reason("rubric_edited", "the rubric was edited with no new `version`"))
    return remarks


def selected(keys: Mapping[str, AnswerKey], selection: Selection) -> Mapping[str, AnswerKey]:
    tier = selection.tier
    if not keys:
        raise UserError(f"the {tier} tier has no cases; mark some with `smoke: true`")
    categories = sorted({key.case.category for key in keys.values()})
    for kind, asked, known in (
        ("case", selection.cases, keys),
        ("category", selection.categories, categories),
    ):
        for name in asked:
            if name not in known:
                raise UserError(
                    f"the {tier} tier has no {kind} `{name}`{did_you_mean(name, known)}"
                )
    if not selection.cases and not selection.categories:
        return keys
    return {
        case_id: key
        for case_id, key in keys.items()
        if case_id in selection.cases or key.case.category in selection.categories
    }

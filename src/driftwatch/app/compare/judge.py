"""How far the judge can be relied on in a comparison, and which replies people should label."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from driftwatch.app.compare.measuring import Candidate
from driftwatch.app.compare.result import model_of
from driftwatch.app.compare.side_by_side import Side
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.engine.measuring.paid_calls import Progress
from driftwatch.grading.judge import same_family
from driftwatch.monitors.judge import errors as judge_errors
from driftwatch.monitors.judge import labelling, sampling, trust
from driftwatch.monitors.judge.report import trust_bars
from driftwatch.records.calls import Identity
from driftwatch.records.judge_errors import JudgeErrors
from driftwatch.records.runs import Reason
from driftwatch.records.text import plural, some
from driftwatch.store.session import Session
from driftwatch.suites.labels import Labels


@dataclass(frozen=True, slots=True)
class JudgeCheck:
    model: Identity | None = None  # None where no judge had a part
    errors: tuple[JudgeErrors, ...] = ()
    distrust: Reason | None = None  # why `require_trusted` allows no verdict
    warnings: Mapping[str, Sequence[Reason]] = field(default_factory=dict)  # by candidate
    to_label: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # item ids, by candidate


async def check_judge(
    context: Context, target: Side, candidates: Sequence[Candidate], progress: Progress
) -> JudgeCheck:
    """Grades the labelled replies, unless the store has this judge's verdicts on them."""
    watch = context.watch
    if not (model := _judge_of([target, *(each.side for each in candidates)])):
        return JudgeCheck()
    labels = await context.store.reading(lambda session: labelling.load(session, watch))
    errors: tuple[JudgeErrors, ...] = ()
    report = None
    if labels.truths:
        found, report = await trust.fresh_verdicts(context, labels, model, progress)
        errors = judge_errors.by_model(watch, labels, found) if report.complete else ()
    doubt = trust.doubt_in(watch, labels, report)
    warnings, to_label = {}, {}
    for each in candidates:
        if not _judge_of([each.side]):
            continue
        own = list(_related(model, model_of(target), model_of(each.side)))
        if doubt and labels.truths:
            own.append(Reason(trust.UNTRUSTED, f"the judge is not trusted: {doubt}"))
        if lacking := _lacking_labels(watch, labels, label_names(each)):
            to_label[each.name] = await _draw_sample(context, each)
            own.append(_uncalibrated(watch, lacking, len(to_label[each.name])))
        warnings[each.name] = own
    distrust = trust.refusal(doubt) if doubt and trust.is_required(watch) else None
    return JudgeCheck(model, errors, distrust, warnings, to_label)


def label_names(candidate: Candidate) -> tuple[str, ...]:
    """The models that labels on its replies name. One that names no model goes by its own name."""
    return model_of(candidate.side).served or (f"candidate {candidate.name}",)


def _judge_of(sides: Sequence[Side]) -> Identity | None:
    model = None
    for side in sides:
        for attempt in side.attempts(side.planned):
            if judge := attempt.grade.judge:
                model = judge.merged(model or judge)
    return model


def _related(judge: Identity, target: Identity, candidate: Identity) -> Iterator[Reason]:
    """Models tend to favour their own replies, and those of their family."""
    roles = {"target": _names(target), "candidate": _names(candidate)}
    same = [role for role, names in roles.items() if names & _names(judge)]
    family = [
        role
        for role, names in roles.items()
        if any(same_family(one, other) for one in names for other in _names(judge))
    ]
    if same:
        message = f"the judge is the {' and the '.join(same)}'s model, {judge.name}"
        yield Reason("judge_is_compared", f"{message}, and may favour its own replies")
    elif len(family) == 1:
        message = f"the judge, {judge.name}, is of the {family[0]}'s model family"
        yield Reason("judge_is_related", f"{message}, and may favour its replies")


def _names(model: Identity) -> set[str]:
    """Without the route before a name, such as `openai/`."""
    return {name.rpartition("/")[2].lower() for name in (model.requested, *model.served) if name}


def _lacking_labels(watch: Watch, labels: Labels, models: Sequence[str]) -> str | None:
    """Why the labels do not vouch for the judge on these models' replies, if so."""
    labelled = [labels.items[item] for item in {item for item, _ in labels.truths}]
    sampled = [item for item in labels.items.values() if set(item.models) & set(models)]
    own = sum(bool(set(item.models) & set(models)) for item in labelled)
    # A small suite may have fewer different replies than trust asks for.
    if own >= trust_bars(watch).min_labels or 0 < own == len(sampled):
        return None
    if not labelled:
        return "the judge has not been calibrated against people's labels"
    if own:
        return f"the judge was calibrated on only {own:,} of this candidate's replies"
    others = sorted({model for item in labelled for model in item.models})
    whose = f"another model's replies only ({some(others)})" if others else "imported replies only"
    return f"the judge was calibrated on {whose}"


async def _draw_sample(context: Context, candidate: Candidate) -> tuple[str, ...]:
    """The candidate's items that wait for labels. A new sample is drawn only if too few do."""
    watch, side, models = context.watch, candidate.side, label_names(candidate)
    attempts = side.attempts(case_id for case_id in side.planned if case_id in watch.keys)

    def draw(session: Session) -> tuple[str, ...]:
        labels = labelling.load(session, watch)
        own = [item.id for item in labels.items.values() if set(item.models) & set(models)]
        if len(own) < trust_bars(watch).min_labels:
            size = max(labelling.SAMPLE, trust_bars(watch).min_labels)
            drawn = sampling.choose_among(watch, attempts, size, labels.items, context.clock())
            items = [replace(item, models=models) for item in drawn]
            labelling.hold(session, watch, Labels.of(items, ()))
            own += [item.id for item in items]
        labelled = {item for item, _ in labels.opinions}
        return tuple(item for item in own if item not in labelled)

    return await context.store.writing(draw, watch.name)


def _uncalibrated(watch: Watch, lacking: str, waiting: int) -> Reason:
    command = watch.project.command("calibrate label", watch.name)
    step = f"; a sample of its replies, {plural(waiting, 'item')}, waits for `{command}`"
    return Reason("judge_not_calibrated", lacking + (step if waiting else ""))

"""What is allowed in a watch but worth knowing, and one real call to each of its models."""

from collections.abc import Iterator
from dataclasses import dataclass

from driftwatch.engine.config.holdout import has_key
from driftwatch.engine.config.project import Project
from driftwatch.engine.config.watch import Watch
from driftwatch.grading.answer_key import statements
from driftwatch.grading.judge import Judge, same_family
from driftwatch.grading.rubric import Criterion
from driftwatch.grading.subject import subject_of
from driftwatch.monitors.gap.statistics import FEWEST_HOLDOUT_CASES
from driftwatch.monitors.replies.sources import probes
from driftwatch.records.calls import CallError, Identity, Reply
from driftwatch.records.cases import Case, Tier
from driftwatch.records.faults import UserError
from driftwatch.records.text import plural, some
from driftwatch.targets.warnings import target_warnings, whole_body_warning

_FEWEST_TOKENS = 10  # in a mean reply


@dataclass(frozen=True, slots=True)
class Call:
    role: str
    problem: str | None = None
    identity: Identity | None = None
    seconds: float = 0.0
    warning: str | None = None


def warnings(watch: Watch) -> Iterator[str]:
    """Raises UserError where the holdout's key is here and does not open it."""
    yield from map(str, watch.case_warnings)
    yield from _baseline_warnings(watch)
    yield from _web_warnings(watch.project)
    for tier in Tier:
        if watch.settings.schedule.of(tier) and not watch.has_cases(tier):
            yield f"the {tier} tier has no cases, so it is not scheduled"
    answered = {name for key in watch.keys.values() for name in key.case.tool_results or ()}
    yield from target_warnings(watch.settings.target, answered)
    if not watch.judge:
        keys = watch.keys.items()
        if stated := [i for i, key in keys if any(statements(part.case) for part in key.parts)]:
            fields = "`must_mention` and `unacceptable`"
            yield f"with no judge, {fields} are matched as text: {some(stated)}"
    elif same_family(watch.target.requested or "", watch.judge.target.requested or ""):
        yield "judge and target are of one model family, which tends to favour its own replies"
    yield from _of_replies(watch)
    if (sealed := watch.settings.holdout) and watch.has_cases(Tier.HOLDOUT):
        if not has_key(sealed, watch.project.root):
            yield "the holdout's private key is not here, so its cases were not checked"
        elif (count := len(watch.open_holdout().keys)) < FEWEST_HOLDOUT_CASES:
            size = plural(count, "case")
            yield f"the holdout has {size}; under {FEWEST_HOLDOUT_CASES}, only a wide gap shows"


def baseline_mismatches(watch: Watch) -> Iterator[str]:
    """How the cases differ from those that were approved."""
    record = "run `driftwatch baseline record"
    if new := watch.unbaselined:
        yield f"{plural(len(new), 'case')} not baselined: {some(new)}; {record} --only-new`"
    if gone := watch.missing:
        missing = f"{plural(len(gone), 'baselined case')} missing from the case files: {some(gone)}"
        yield f"{missing}; restore and retire them, or {record}`"


def _baseline_warnings(watch: Watch) -> Iterator[str]:
    record = "run `driftwatch baseline record`"
    if not watch.baseline:
        yield f"there is no baseline, so no fall would page; {record}"
    else:
        yield from baseline_mismatches(watch)
    if lacking := watch.unbaselined_signals:
        yield f"the baseline has no figures for {some(lacking)}, so the gate skips that; {record}"
    if watch.rubric_edited_in_place:
        yield "the rubric was edited since the baseline, with no new `version`"


def _web_warnings(project: Project) -> Iterator[str]:
    project.refuse_short_token()
    if project.settings.web.token_file:  # a secret's file is often absent where CI validates
        return
    try:
        project.web_token()
    except UserError as error:
        yield f"pages and the API would be off: {error.faults[0].message}"


def _of_replies(watch: Watch) -> Iterator[str]:
    settings, baseline = watch.settings.replies, watch.baseline
    if len(probes(watch)) < settings.probes:
        yield "the target cannot be sent plain text, so `replies.probes` does nothing"
    tokens = baseline and baseline.attempts and baseline.usage.output_tokens
    short = baseline and tokens and tokens / baseline.attempts < _FEWEST_TOKENS
    if settings.enabled and short and not settings.probes:
        yield (
            "the baseline's replies are too short to show a change of model, unless they come "
            "with log probabilities; see `replies.probes`"
        )


async def live_calls(watch: Watch) -> list[Call]:
    case = next(iter((watch.keys_of(Tier.SMOKE) or watch.keys).values())).case
    try:
        reply = await watch.target.call(case.request)
        if isinstance(reply, CallError):
            calls, reply = [Call("target", reply.message)], Reply("No answer.")
        else:
            warning = whole_body_warning(watch.settings.target, reply)
            calls = [Call("target", None, reply.identity, reply.usage.seconds, warning)]
        return [*calls, await _judge_call(watch.judge, case, reply)] if watch.judge else calls
    finally:
        await watch.aclose()


async def _judge_call(judge: Judge, case: Case, reply: Reply) -> Call:
    criteria = judge.criteria() or {
        "answers": Criterion(question="Does the output answer the input?")
    }
    judged = await judge.ask(subject_of(case, reply), criteria)
    return Call("judge", judged.error, judged.identity, judged.usage.seconds)

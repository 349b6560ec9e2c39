"""Gathering what a page about failing cases says: the cases, replies before and after, a cause."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from driftwatch.engine.context import Context
from driftwatch.engine.measuring.paid_calls import PaidCalls
from driftwatch.grading.grader import AnswerKey
from driftwatch.monitors.base import Confirming
from driftwatch.monitors.judge.state import CALIBRATION
from driftwatch.monitors.replies.state import changes
from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.calls import Reply, Usage
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Tally
from driftwatch.records.incidents import Cause, FallenCase
from driftwatch.records.messages import Fact, Sample
from driftwatch.records.runs import Run
from driftwatch.stats.cause import Clues, what_moved, with_changed_replies
from driftwatch.stats.changes import output_tokens
from driftwatch.store.session import Session

MOST_SAMPLES = 10
_LONGEST_REPLY = 20_000
_REJUDGED = 10  # old replies, each at least once


@dataclass(frozen=True, slots=True)
class Explanation:
    cause: Cause
    fact: Fact
    samples: tuple[Sample, ...]


def critical_first(cases: Sequence[FallenCase]) -> tuple[FallenCase, ...]:
    return tuple(sorted(cases, key=lambda case: not case.critical))


async def explain(
    confirming: Confirming, cases: Sequence[FallenCase], onset_at: datetime
) -> Explanation:
    context, run = confirming.context, confirming.run
    shown = [case.case_id for case in cases[:MOST_SAMPLES]]

    def gather(session: Session) -> tuple[dict[str, Reply], list[Attempt], float | None]:
        pinned = session.pins.replies(
            run.watch, run.baseline_digest or "", shown, Outcome.PASS, onset_at
        )
        failures = list(session.attempts.of_run(run.id, shown, Outcome.FAIL))
        return pinned, failures, _tokens_before(context, session, run, onset_at)

    before, failures, tokens_before = await context.store.reading(gather)
    judged = {
        attempt.case_id
        for attempt in failures
        if any(check.judged and check.outcome is Outcome.FAIL for check in attempt.grade.checks)
    }
    old_replies = await _judged_again(confirming, {i: before[i] for i in judged if i in before})
    clues = Clues(not judged, old_replies, tokens_before, output_tokens(run))
    cause, evidence = what_moved(context.watch.baseline, run, clues)
    changed = await context.store.reading(lambda session: changes(session, run.watch))
    onsets = {role: change.onset_at for role, change in changed.items()}
    cause, evidence = with_changed_replies(cause, evidence, onsets)
    calibration = await context.store.reading(lambda s: s.memory.get(run.watch, CALIBRATION))
    if judged and calibration and calibration.due:
        evidence += " Recalibration is due."
    after = {attempt.case_id: attempt for attempt in reversed(failures)}
    samples = [_sample(after[i], before.get(i)) for i in shown if i in after]
    return Explanation(cause, Fact("What moved", f"{cause}. {evidence}"), tuple(samples))


def _tokens_before(context: Context, session: Session, run: Run, onset: datetime) -> float | None:
    """From the same cases: those of the last good run, or failing that the baseline's."""
    for earlier in session.runs.results(run.watch, run.tier, 1, before=onset):
        if earlier.measured and earlier.cases_digest == run.cases_digest:
            return output_tokens(earlier)
    baseline = context.watch.baseline
    if run.tier is Tier.FULL and baseline and baseline.attempts and baseline.usage.output_tokens:
        return baseline.usage.output_tokens / baseline.attempts
    return None


async def _judged_again(confirming: Confirming, replies: dict[str, Reply]) -> Tally:
    """How today's judge grades replies that once passed. A few are judged several times."""
    context, outcomes = confirming.context, []
    if not (keys := [context.watch.keys[i] for i in replies if i in context.watch.keys]):
        return Tally()

    async def judge(key: AnswerKey) -> Attempt:
        grade = await key.grade(replies[key.case.case_id])
        if grade.judge:
            outcomes.append(grade.outcome)
        return Attempt(key.case.case_id, key.case.category, 1, context.clock(), grade, Usage())

    calls = PaidCalls(context, lambda s, *_: confirming.sampler.keep_alive(s), in_metrics=True)
    await calls.make(keys * min(_REJUDGED // len(keys), 3), judge)
    return Tally(outcomes.count(Outcome.PASS), outcomes.count(Outcome.FAIL))


def _sample(failure: Attempt, before: Reply | None) -> Sample:
    reason = "; ".join(failure.grade.reasons)
    turn = failure.failing_turn
    return Sample(failure.case_id, _shown(before, turn), _shown(failure.reply, turn), reason, turn)


def _shown(reply: Reply | None, turn: int | None) -> str | None:
    if reply is None:
        return None
    reply = reply.of_turn(turn)
    text = reply.text or ", ".join(f"[calls {call.name}]" for call in reply.tool_calls)
    half = _LONGEST_REPLY // 2
    return text if len(text) <= _LONGEST_REPLY else f"{text[:half]}\n…\n{text[-half:]}"

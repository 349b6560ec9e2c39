"""Gathering what a page about failing cases says: the cases, replies before and after, a cause."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import reduce

from driftwatch.engine.config.watch import Watch
from driftwatch.engine.measuring.paid_calls import PaidCalls
from driftwatch.engine.measuring.spending import Spender
from driftwatch.engine.model_changes import RECALIBRATION_DUE, TARGET, changed_replies
from driftwatch.engine.monitor import Confirming
from driftwatch.grading.answer_key import AnswerKey
from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.calls import Identity, Reply, Usage
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Tally, total
from driftwatch.records.incidents import MOST_SAMPLES, Cause, FallenCase
from driftwatch.records.messages import Fact, Sample
from driftwatch.records.runs import Run
from driftwatch.records.text import excerpt, some
from driftwatch.stats import retrieval
from driftwatch.stats.cause import (
    Changes,
    Clues,
    changes_between,
    new_models,
    replies_change,
    what_moved,
)
from driftwatch.stats.changes import output_tokens
from driftwatch.stats.retrieval import Retrieval
from driftwatch.store.session import Session

_LONGEST_REPLY = 20_000
_RUNS_SEARCHED = 50
_USUAL_RUNS = 3  # good runs, from which a case's usual documents are taken
_RETRIEVAL_CASES = 100  # of the fallen cases, and of the others
_REJUDGED = 10  # old replies, each at least once


@dataclass(frozen=True, slots=True)
class Explanation:
    cause: Cause
    facts: tuple[Fact, ...]
    samples: tuple[Sample, ...] = ()


def critical_first(cases: Sequence[FallenCase]) -> tuple[FallenCase, ...]:
    return tuple(sorted(cases, key=lambda case: not case.critical))


async def explain(
    confirming: Confirming, cases: Sequence[FallenCase], onset_at: datetime
) -> Explanation:
    context, run = confirming.context, confirming.run
    watch, fallen = context.watch, [case.case_id for case in cases]
    shown = fallen[:MOST_SAMPLES]

    def gather(session: Session) -> tuple[dict[str, Reply], list[Attempt]]:
        digest = run.baseline_digest or ""
        pinned = session.pins.replies(run.watch, digest, shown, Outcome.PASS, onset_at)
        return pinned, list(session.attempts.of_run(run.id, shown, Outcome.FAIL))

    before, failures = await context.store.reading(gather)
    judged = {
        attempt.case_id
        for attempt in failures
        if any(check.judged and check.outcome is Outcome.FAIL for check in attempt.grade.checks)
    }
    old_replies = await _judged_again(confirming, {i: before[i] for i in judged if i in before})

    def conclude(session: Session) -> Explanation:
        replies = (*before.values(), *(each.reply for each in failures))
        retrieves = any(reply and reply.documents for reply in replies)
        found = _retrieval(session, run, fallen, onset_at) if retrieves else None
        clues = Clues(bool(judged), old_replies, _tokens(session, watch, run, onset_at), found)
        served = reduce(Identity.merged, (each.identity for each in failures), run.target)
        changes = changes_at_onset(session, watch, replace(run, target=served), onset_at, fallen)
        bad = [each for each, passed in _other_tier(session, run, fallen, onset_at) if not passed]
        then = bad and changes_at_onset(session, watch, bad[-1], bad[-1].started_at, fallen)
        return _explained(session, run, changes, clues, bool(then and not then.ours))

    after = {attempt.case_id: attempt for attempt in reversed(failures)}
    samples = tuple(_sample(after[i], before.get(i)) for i in shown if i in after)
    return replace(await context.store.reading(conclude), samples=samples)


def explain_without_cases(
    session: Session, watch: Watch, run: Run, onset_at: datetime, judged: bool
) -> Explanation:
    return _explained(session, run, changes_at_onset(session, watch, run, onset_at), Clues(judged))


def changes_at_onset(
    session: Session, watch: Watch, run: Run, onset_at: datetime, fallen: Collection[str] = ()
) -> Changes:
    """Between the last good run, or failing that the baseline, and the first bad run."""
    just_after = onset_at + timedelta(milliseconds=1)
    first_bad = next(iter(session.runs.results(run.watch, run.tier, 1, just_after)), run)
    good = _good_runs(session, run, run.tier, onset_at - timedelta(milliseconds=1))[:1]
    good += [each for each, passed in _other_tier(session, run, fallen, onset_at) if passed]
    last_good = max(good, key=lambda each: each.started_at, default=None)
    since = last_good.started_at if last_good else watch.baseline and watch.baseline.recorded
    until = first_bad.finished_at or onset_at
    deploys = session.deploys.between(run.watch, since or onset_at, until)
    # A model can change between the first bad run and its confirmation.
    first_bad = replace(first_bad, target=replace(run.target, requested=first_bad.target.requested))
    changes = changes_between(last_good or watch.baseline, first_bad, deploys)
    if not (last_good and deploys and new_models(last_good.target.served, run.target)):
        return changes
    points = [
        p for tier in Tier for p in session.runs.points(run.watch, tier, last_good.started_at)
    ]
    old_after = any(p.served == last_good.target.name and p.at >= deploys[-1].at for p in points)
    new_before = any(p.served == run.target.name and p.at < deploys[0].at for p in points)
    return replace(changes, swapped_apart=old_after or new_before)


def _other_tier(
    session: Session, run: Run, fallen: Collection[str], onset_at: datetime
) -> Iterator[tuple[Run, bool]]:
    """Its runs of these very cases, back to the last in which they passed, and whether they did."""
    other = Tier.SMOKE if run.tier is Tier.FULL else Tier.FULL
    for each in _good_runs(session, run, other, onset_at) if fallen else ():
        counts = session.runs.counts(each.id)
        seen = total(counts[case_id] for case_id in fallen if case_id in counts)
        if seen.total:
            yield each, (passed := seen.passed > 2 * seen.failed)
        if not seen.total or passed:
            return


def _explained(
    session: Session, run: Run, changes: Changes, clues: Clues, failed_earlier: bool = False
) -> Explanation:
    """With `failed_earlier`, the other tier saw the cases fail before any change of ours."""
    cause, evidence = what_moved(changes, clues)
    if cause is Cause.CONFIG and failed_earlier:
        cause, evidence = Cause.UNKNOWN, f"{evidence} Some cases failed before that change."
    changed = {
        role: change
        for role, change in changed_replies(session, run.watch).items()
        if role == TARGET or clues.judged
    }
    if (
        cause is Cause.UNKNOWN
        and len(changed) == 1
        and not (clues.retrieval and clues.retrieval.is_unclear)
    ):
        cause = Cause(next(iter(changed)))
    words = [
        f"{cause}.",
        *(replies_change(role, c.onset_at) for role, c in changed.items()),
        evidence,
    ]
    if session.memory.get(run.watch, RECALIBRATION_DUE) and clues.judged:
        words.append("Recalibration is due.")
    facts = [Fact("What moved", " ".join(words))]
    if changes.deploys:
        facts.append(Fact("Deploys", some(map(str, changes.deploys))))
    if found := clues.retrieval:
        facts.append(Fact("Retrieval", found.in_words))
        for label, documents in (("Documents gone", found.went), ("Documents new", found.came)):
            if documents and (found.is_cause or found.is_unclear):
                facts.append(
                    Fact(label, some(excerpt(each, 60) for each in documents), quotes=True)
                )
    return Explanation(cause, tuple(facts))


def _good_runs(session: Session, run: Run, tier: Tier, onset_at: datetime) -> list[Run]:
    """The tier's last verdicts before the onset, under the run's baseline. Newest first."""
    earlier = session.runs.results(run.watch, tier, _RUNS_SEARCHED, onset_at)
    return [
        each for each in earlier if each.measured and each.baseline_digest == run.baseline_digest
    ]


def _retrieval(
    session: Session, run: Run, fallen: list[str], onset_at: datetime
) -> Retrieval | None:
    fallen = fallen[:_RETRIEVAL_CASES]
    counts = session.runs.counts(run.id)
    others = [i for i, case in counts.items() if not case.failed][:_RETRIEVAL_CASES]
    ids = [*fallen, *others]
    earlier = _good_runs(session, run, run.tier, onset_at)[:_USUAL_RUNS]
    before = _replies(
        each for good in earlier for each in session.attempts.of_run(good.id, ids, Outcome.PASS)
    )
    pinned = session.pins.replies(run.watch, run.baseline_digest or "", ids, Outcome.PASS, onset_at)
    before = {case_id: [reply] for case_id, reply in pinned.items()} | before
    groups = (
        before,
        _replies(session.attempts.of_run(run.id, fallen, Outcome.FAIL)),
        _replies(session.attempts.of_run(run.id, others)),
    )

    def compared(read: Callable[[Reply], Sequence[str]]) -> Retrieval | None:
        return retrieval.compare(
            *({i: [read(r) for r in own] for i, own in group.items()} for group in groups)
        )

    by_name, by_passage = compared(lambda r: r.cited), compared(lambda r: r.passages)
    # A model can stop citing what it was given. A document can keep its name and lose a passage.
    if by_name and by_passage and by_passage.went and (by_name.is_cause or not by_passage.is_cause):
        return by_name
    return by_passage or by_name


def _replies(attempts: Iterable[Attempt]) -> dict[str, list[Reply]]:
    found: dict[str, list[Reply]] = {}
    for attempt in attempts:
        if attempt.reply:
            found.setdefault(attempt.case_id, []).append(attempt.reply)
    return found


def _tokens(
    session: Session, watch: Watch, run: Run, onset: datetime
) -> tuple[float, float] | None:
    """Before and now, from the same cases: the last good run's, or failing that the baseline's."""
    before, now, baseline = None, output_tokens(run), watch.baseline
    if run.tier is Tier.FULL and baseline and baseline.attempts and baseline.usage.output_tokens:
        before = baseline.usage.output_tokens / baseline.attempts
    for earlier in _good_runs(session, run, run.tier, onset)[:1]:
        before = output_tokens(earlier) if earlier.cases_digest == run.cases_digest else before
    return None if before is None or now is None else (before, now)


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

    calls = PaidCalls(context, lambda s, *_: confirming.sampler.keep_alive(s), Spender.DAEMON)
    await calls.make(keys * min(_REJUDGED // len(keys), 3), judge)
    return Tally(outcomes.count(Outcome.PASS), outcomes.count(Outcome.FAIL))


def _sample(failure: Attempt, before: Reply | None) -> Sample:
    reason = "; ".join(failure.grade.reasons)
    turn = failure.failing_turn
    texts = _shown(before, turn), _shown(failure.reply, turn)
    documents = (
        tuple(excerpt(d, 300) for d in (r.documents[:20] if r else ()))
        for r in (before, failure.reply)
    )
    return Sample(failure.case_id, *texts, reason, turn, *documents)


def _shown(reply: Reply | None, turn: int | None) -> str | None:
    if reply is None:
        return None
    reply = reply.of_turn(turn)
    calls = (
        f"[calls {call.name} {json.dumps(call.arguments, ensure_ascii=False, sort_keys=True)}]"
        for call in reply.tool_calls
    )
    text = "\n".join(filter(None, (*calls, reply.text)))
    half = _LONGEST_REPLY // 2
    return text if len(text) <= _LONGEST_REPLY else f"{text[:half]}\n…\n{text[-half:]}"

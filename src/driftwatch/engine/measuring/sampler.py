"""Making a run's attempts: call the target, grade the reply, count it and store it."""

import asyncio
import random
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TypeVar

from driftwatch.engine.config.holdout import OpenHoldout
from driftwatch.engine.context import Context
from driftwatch.engine.measuring import corrections, spending
from driftwatch.engine.measuring.attempter import Attempter
from driftwatch.engine.measuring.paid_calls import PaidCalls, Progress, first_reason
from driftwatch.engine.measuring.spending import Spender
from driftwatch.grading.answer_key import AnswerKey
from driftwatch.records.attempts import Attempt, Grade, Outcome
from driftwatch.records.calls import Identity, Usage
from driftwatch.records.counts import CaseCounts, left_out, with_attempt
from driftwatch.records.incidents import Confirmation
from driftwatch.records.runs import Purpose, Reason, Run, RunProgress
from driftwatch.stats.inquiry import Finished, Inquiry, Plan, advance
from driftwatch.store.session import Session
from driftwatch.targets.warnings import whole_body_warning

T = TypeVar("T")

LEASE = timedelta(seconds=60)  # work that gives no sign of life for this long has died


@dataclass(slots=True)
class Measurement:
    """What one round of attempts showed."""

    counts: dict[str, CaseCounts]
    target: Identity
    judge: Identity | None = None
    usage: Usage = Usage()
    judge_usage: Usage = Usage()
    versions: dict[str, str] = field(default_factory=dict)
    errors: Counter[str] = field(default_factory=Counter)  # by message
    judge_erred: set[str] = field(default_factory=set)
    stopped: Reason | None = None
    replayed: int = 0
    # By today's verdicts, for the cases whose `counts` are by their baseline's grading.
    corrected: dict[str, CaseCounts] = field(default_factory=dict)

    def add(self, attempt: Attempt) -> None:
        grade = attempt.grade
        case_id, before = attempt.case_id, self.counts[attempt.case_id]
        if grade.corrected or case_id in self.corrected:
            self.corrected[case_id] = with_attempt(self.corrected.get(case_id, before), attempt)
        self.counts[case_id] = with_attempt(before, corrections.as_approved(attempt))
        self.replayed += grade.replayed
        self.usage += attempt.usage
        self.target = self.target.merged(attempt.identity)
        if grade.judge_usage.calls:
            self.judge_usage += grade.judge_usage
        if grade.judge:
            self.judge = grade.judge.merged(self.judge or grade.judge)
        if attempt.reply and attempt.reply.versions:
            self.versions.update(attempt.reply.versions)
        if grade.judge_erred:
            self.judge_erred.add(attempt.case_id)
        if grade.outcome is Outcome.ERROR and attempt.usage.calls:
            self.errors[first_reason(attempt)] += 1


class Sampler:
    """Makes the attempts of one run, planned and extra. It goes on from those already stored."""

    def __init__(
        self,
        context: Context,
        run: Run,
        holdout: OpenHoldout | None = None,
        progress: Progress | None = None,
        confirmation: Confirmation | None = None,
    ) -> None:
        self.holdout = holdout
        self._context, self._watch, self._run = context, context.watch, run
        self._progress = progress or Progress()
        self._confirmation = confirmation
        self._confirmation_id = confirmation.id if confirmation else None
        spender = Spender.DAEMON if run.purpose is Purpose.WATCH else Spender.COMMAND
        self._calls = PaidCalls(context, self._store, spender)
        self._numbers: dict[str, int] = {}
        self._has_seen_reply = False
        self._earlier: dict[str, list[Attempt]] | None = None  # stored before a restart
        self._revisions: dict[str, int] = {}

    @property
    def stopped(self) -> Reason | None:
        return self._calls.stopped

    def can_try(self, case_id: str, digest: str) -> bool:
        """Whether the case is still there, unchanged."""
        key = self._key(case_id)
        return key is not None and key.digest == digest

    async def answer(self, inquiry: Inquiry[T]) -> T:
        """Give a decision the extra attempts that it asks for. It decides off the event loop."""
        step = await asyncio.to_thread(advance, inquiry, None)
        while not isinstance(step, Finished):
            fresh = await self.measure(step, extra=True)
            step = await asyncio.to_thread(advance, inquiry, fresh.counts)
        return step.result

    async def measure(self, plan: Plan, *, extra: bool = False) -> Measurement:
        """Try each case so many times. Once the run is stopped, the rest are errors."""
        keys = {case_id: key for case_id in plan if (key := self._key(case_id))}
        found = Measurement(
            {i: CaseCounts(key.digest, key.case.category) for i, key in keys.items()},
            Identity(self._watch.target.requested),
        )
        if self._earlier is None:
            self._earlier = await self._context.store.reading(self._read_earlier)
        left = {case_id: plan[case_id] for case_id in keys}
        for case_id in keys.keys() & self._earlier.keys():
            while left[case_id] and self._earlier[case_id]:
                found.add(self._earlier[case_id].pop(0))
                left[case_id] -= 1

        def record(attempt: Attempt) -> Attempt:
            found.add(attempt)
            self._warn_of_whole_body(attempt)
            self._progress.made(attempt)
            return attempt

        async def attempt(key: AnswerKey) -> Attempt:
            return record(await attempter.make(key, self._next_number(key), extra))

        attempter = Attempter(
            self._watch.target, self.holdout, self._context.clock, self._revisions
        )
        turns = _turns(keys, left)
        self._progress.planned(len(turns), extra)
        untried = await self._calls.make(
            turns,
            attempt,
            lambda key: key.case.expected_calls + key.judge_calls,
            already_made=sum(plan[case_id] for case_id in keys) - len(turns),
            save_promptly=self._confirmation is not None,
        )
        if untried and self.stopped:
            grade = Grade(Outcome.ERROR, (f"not tried: {self.stopped.message}",))
            unpaid = (attempter.of(key, self._next_number(key), extra, grade) for key in untried)
            await self._calls.save(*map(record, unpaid))
        if failing := [i for i, counts in found.corrected.items() if not counts.passed]:
            now = self._context.clock()
            for case_id in await corrections.newly_broken(self._context, keys, failing, now):
                found.counts[case_id] = found.corrected.pop(case_id)
        if not extra:
            found.counts.update({i: left_out(found.counts[i]) for i in found.judge_erred})
        found.stopped = self.stopped
        return found

    def keep_alive(self, session: Session, progress: RunProgress | None = None) -> None:
        now = self._context.clock()
        session.runs.keep_alive(self._run.id, now, progress)
        if self._confirmation:
            session.confirmations.hold(self._confirmation, now + LEASE)

    def _key(self, case_id: str) -> AnswerKey | None:
        sealed = self.holdout.keys.get(case_id) if self.holdout else None
        return sealed or self._watch.keys.get(case_id)

    def _read_earlier(self, session: Session) -> dict[str, list[Attempt]]:
        self._numbers = session.attempts.last_numbers(self._run.id)
        if self._run.purpose is not Purpose.BASELINE:
            self._revisions = corrections.earlier_revisions(session, self._watch, self.holdout)
        earlier: dict[str, list[Attempt]] = {}
        for attempt in session.attempts.with_verdicts(self._run.id, self._confirmation_id):
            earlier.setdefault(attempt.case_id, []).append(attempt)
        return earlier

    def _next_number(self, key: AnswerKey) -> int:
        number = self._numbers[key.case.case_id] = self._numbers.get(key.case.case_id, 0) + 1
        return number

    def _warn_of_whole_body(self, attempt: Attempt) -> None:
        """Only the first reply is looked at. A sealed attempt has none here."""
        if attempt.reply and not self._has_seen_reply:
            self._has_seen_reply = True
            if warning := whole_body_warning(self._watch.settings.target, attempt.reply):
                self._progress.warn(self._watch.name, warning)

    def _store(self, session: Session, batch: list[Attempt], progress: RunProgress) -> None:
        run = self._run
        self.keep_alive(session, progress)
        session.attempts.add(run.id, batch, self._confirmation_id)
        if run.purpose is Purpose.WATCH:
            outcomes = Counter((spending.ATTEMPTS, f"{run.tier} {a.outcome}") for a in batch)
            session.totals.add(run.watch, outcomes)


def _turns(keys: Mapping[str, AnswerKey], plan: Plan) -> list[AnswerKey]:
    """Round by round in a fixed shuffle, so that a bad minute lands on no one case or category."""
    order = list(keys)
    random.Random(0).shuffle(order)
    rounds = range(max(plan.values(), default=0))
    return [keys[case_id] for number in rounds for case_id in order if plan[case_id] > number]

"""Making attempts: call, grade, count, and store in batches as they finish."""

import asyncio
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeVar

from driftwatch.config.holdout import OpenHoldout
from driftwatch.decide.blind import MOST_ERRORS
from driftwatch.decide.reproduce import Inquiry
from driftwatch.grading.grader import AnswerKey
from driftwatch.measuring import spending
from driftwatch.records.attempts import Attempt, Grade, Outcome
from driftwatch.records.calls import CallError, Identity, Usage
from driftwatch.records.codec import to_json
from driftwatch.records.counts import CaseCounts, Counts, left_out, with_attempt
from driftwatch.records.runs import Purpose, Reason, Run
from driftwatch.records.text import excerpt
from driftwatch.state.context import Context
from driftwatch.store.session import Session

T = TypeVar("T")

_BATCH = 250
_FLUSH_SECONDS = 1.0
_ERRORS_IN_AN_OUTAGE = 30
_HTTP_STATUS = re.compile(r"\bHTTP [45][0-9]{2}\b")  # all of a sealed error that may show


class Progress:
    """Hears of attempts as they are planned and made. This one does nothing."""

    def planned(self, attempts: int, extra: bool) -> None: ...

    def made(self, attempt: Attempt) -> None: ...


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

    def add(self, attempt: Attempt) -> None:
        grade = attempt.grade
        self.counts[attempt.case_id] = with_attempt(self.counts[attempt.case_id], attempt)
        self.usage += attempt.usage
        self.target = self.target.merged(attempt.identity)
        if grade.judge_usage.calls:
            self.judge_usage += grade.judge_usage
        if grade.judge:
            self.judge = grade.judge.merged(self.judge or grade.judge)
        if grade.judge_erred:
            self.judge_erred.add(attempt.case_id)
        if grade.outcome is Outcome.ERROR and attempt.usage.calls:
            self.errors[_first_reason(attempt)] += 1


class Sampler:
    """Makes the attempts of one run, planned and extra."""

    def __init__(
        self,
        context: Context,
        run: Run,
        holdout: OpenHoldout | None = None,
        progress: Progress | None = None,
        still_here: Callable[[Session], None] | None = None,
    ) -> None:
        """`still_here` is called with each batch's transaction, to show a sign of life."""
        self._context = context
        self._watch = context.watch
        self._run = run
        self.holdout = holdout
        self._progress = progress or Progress()
        self._still_here = still_here or (lambda s: s.runs.keep_alive(run.id, context.clock()))
        self._numbers: dict[str, int] = {}
        self._unsaved: list[Attempt] = []
        self._saving = asyncio.Lock()
        self._spent = Usage()  # today, by every process, as last seen, and by this one since
        self._calls_in_flight = 0
        self._errors_in_a_row = 0
        self.stopped: Reason | None = None

    def can_try(self, case_id: str, digest: str) -> bool:
        """Whether the case is still there, unchanged."""
        key = self._key(case_id)
        return key is not None and key.digest == digest

    async def extra(self, plan: Mapping[str, int]) -> Counts:
        return (await self.measure(plan, extra=True)).counts

    async def answer(self, inquiry: Inquiry[T]) -> T:
        """Give a decision the extra attempts that it asks for."""
        try:
            plan = next(inquiry)
            while True:
                plan = inquiry.send(await self.extra(plan))
        except StopIteration as decided:
            result: T = decided.value
            return result

    async def measure(self, plan: Mapping[str, int], *, extra: bool = False) -> Measurement:
        """Try each case so many times. Once the run is stopped, the rest are errors."""
        keys = {case_id: key for case_id in plan if (key := self._key(case_id))}
        found = Measurement(
            {i: CaseCounts(key.digest, key.case.category) for i, key in keys.items()},
            Identity(self._watch.target.requested),
        )
        planned = sum(plan[case_id] for case_id in keys)
        self._progress.planned(planned, extra)
        self._numbers = await self._context.store.reading(
            lambda session: session.attempts.last_numbers(self._run.id)
        )
        await self._save()
        turns = _turns(keys, plan)

        async def work() -> None:
            for key in turns:
                attempt = await self._attempt(key, extra)
                found.add(attempt)
                if attempt.reply and attempt.reply.versions:
                    found.versions.update(attempt.reply.versions)
                self._watch_for_outage(attempt, found, planned)
                self._progress.made(attempt)
                self._unsaved.append(attempt)
                # While one batch is being stored, calls go on, up to a bound on memory.
                if len(self._unsaved) >= _BATCH * (4 if self._saving.locked() else 1):
                    await self._save()

        try:
            async with asyncio.TaskGroup() as tasks:
                saver = tasks.create_task(self._save_regularly())
                workers = min(self._watch.settings.concurrency, planned)
                await asyncio.gather(*(tasks.create_task(work()) for _ in range(workers)))
                saver.cancel()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        except asyncio.CancelledError:
            with suppress(Exception):  # the attempts were paid for, so keep them if we can
                await self._save()
            raise
        await self._save()
        if not extra:
            found.counts.update({i: left_out(found.counts[i]) for i in found.judge_erred})
        found.stopped = self.stopped
        return found

    def _key(self, case_id: str) -> AnswerKey | None:
        sealed = self.holdout.keys.get(case_id) if self.holdout else None
        return sealed or self._watch.keys.get(case_id)

    async def _attempt(self, key: AnswerKey, extra: bool) -> Attempt:
        case = key.case
        reply, usage, identity = None, Usage(), Identity(self._watch.target.requested)
        async with self._watch.slots:
            if stopped := self.stopped or self._over_budget():
                grade = Grade(Outcome.ERROR, (f"not tried: {stopped.message}",))
            else:
                self._calls_in_flight += 1 + key.judged
                answer = await self._watch.target.call(case.request)
                if isinstance(answer, CallError):
                    grade = Grade(Outcome.ERROR, (answer.message,), fatal=answer.fatal)
                else:
                    reply, identity, grade = answer, answer.identity, await key.grade(answer)
                usage = answer.usage
                self._calls_in_flight -= 1 + key.judged
                self._spent += usage + grade.judge_usage
        number = self._numbers[case.case_id] = self._numbers.get(case.case_id, 0) + 1
        at = self._context.clock()
        attempt = Attempt(
            case.case_id, case.category, number, at, grade, usage, reply, identity, extra
        )
        if self.holdout and case.case_id in self.holdout.keys:
            attempt = _sealed(attempt, self.holdout)
        if grade.fatal and not self.stopped:
            self.stopped = Reason("stopped", _first_reason(attempt))
        return attempt

    def _over_budget(self) -> Reason | None:
        committed = Usage(self._spent.calls + self._calls_in_flight, cost_usd=self._spent.cost_usd)
        if reached := spending.cap_reached(self._watch.settings, committed):
            self.stopped = Reason("budget", reached)
        return self.stopped

    def _watch_for_outage(self, attempt: Attempt, found: Measurement, planned: int) -> None:
        """Stop waiting on a dead provider, unless the run could still reach a verdict."""
        if attempt.outcome is not Outcome.ERROR:
            self._errors_in_a_row = 0
            return
        self._errors_in_a_row += 1
        if self.stopped or self._errors_in_a_row < _ERRORS_IN_AN_OUTAGE:
            return
        errors = found.errors.total()
        nothing_came = not any(case.passed or case.failed for case in found.counts.values())
        if nothing_came or errors > planned * MOST_ERRORS:
            problem = f"{self._errors_in_a_row} errors in a row: {_first_reason(attempt)}"
            self.stopped = Reason("stopped", problem)

    async def _save_regularly(self) -> None:
        while True:
            await asyncio.sleep(_FLUSH_SECONDS)
            await asyncio.shield(self._save())

    async def _save(self) -> None:
        async with self._saving:
            batch, self._unsaved = self._unsaved, []
            spent = await self._context.store.writing(lambda session: self._store(session, batch))
            self._spent = sum((a.usage + a.grade.judge_usage for a in self._unsaved), spent)

    def _store(self, session: Session, batch: list[Attempt]) -> Usage:
        """Gives what the watch has spent today."""
        watch, run = self._watch, self._run
        day = spending.budget_day(watch.settings, self._context.clock())
        self._still_here(session)
        if batch:
            session.attempts.add(run.id, batch)
            judged = [a.grade for a in batch if a.grade.judge_usage.calls]
            usages = [*(a.usage for a in batch), *(grade.judge_usage for grade in judged)]
            amounts = spending.day_amounts(day, usages)
            if run.purpose is Purpose.WATCH:
                amounts |= Counter((spending.ATTEMPTS, f"{run.tier} {a.outcome}") for a in batch)
                amounts |= spending.call_amounts("target", (a.usage for a in batch if _answered(a)))
                amounts |= spending.call_amounts(
                    "judge", (g.judge_usage for g in judged if g.judge)
                )
            session.totals.add(watch.name, amounts)
        return spending.spent_on(session, watch.name, day)


def _turns(keys: Mapping[str, AnswerKey], plan: Mapping[str, int]) -> Iterator[AnswerKey]:
    """Round by round in a fixed shuffle, so that a bad minute lands on no one case or category."""
    order = list(keys)
    random.Random(0).shuffle(order)
    for round_number in range(max(plan.values(), default=0)):
        yield from (keys[case_id] for case_id in order if plan[case_id] > round_number)


def _answered(attempt: Attempt) -> bool:
    return attempt.reply is not None or attempt.outcome is not Outcome.ERROR


def _first_reason(attempt: Attempt) -> str:
    return excerpt(attempt.grade.reasons[0], 300) if attempt.grade.reasons else "an error"


def _sealed(attempt: Attempt, holdout: OpenHoldout) -> Attempt:
    """The attempt with all that could quote its case encrypted."""
    grade = attempt.grade
    secret = json.dumps(to_json({"reply": attempt.reply, "grade": grade})).encode()
    reasons = []
    if grade.outcome is Outcome.ERROR:
        status = _HTTP_STATUS.search(" ".join(grade.reasons))
        reasons = [f"{status[0] if status else 'an error'} on a sealed case; its text is not shown"]
    bare = replace(
        grade, reasons=tuple(reasons), checks=tuple(replace(c, reason="") for c in grade.checks)
    )
    return replace(attempt, reply=None, grade=bare, sealed=holdout.public_key.encrypt(secret))

"""The one loop that makes paid calls: within the watch's concurrency and its daily budget."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from time import monotonic
from typing import TypeVar

from driftwatch.engine.context import Context
from driftwatch.engine.measuring import spending
from driftwatch.engine.measuring.spending import Spender
from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.calls import Usage
from driftwatch.records.faults import StoreError
from driftwatch.records.runs import Reason, RunProgress
from driftwatch.records.text import excerpt, span
from driftwatch.stats.errors import MOST_ERRORS
from driftwatch.store.session import Session

Job = TypeVar("Job")

# Called in each transaction that counts spending, at least once a second, with the new attempts.
Save = Callable[[Session, list[Attempt], RunProgress], None]

_BATCH = 250
_SAVE_SECONDS = 1.0
_PROMPT_SAVE_SECONDS = 0.05
_ERRORS_IN_AN_OUTAGE = 30
_FEWEST_UNANSWERED = 5  # so that a few cases that always hang are not taken for an outage


class Progress:
    """Is told of attempts as they are planned and made. This one only logs warnings."""

    def planned(self, attempts: int, extra: bool) -> None: ...

    def made(self, attempt: Attempt) -> None: ...

    def warn(self, watch: str, text: str) -> None:
        import structlog  # a command's run never needs it

        structlog.get_logger().warning("run_warning", watch=watch, warning=text)


class PaidCalls:
    def __init__(self, context: Context, save: Save, spender: Spender) -> None:
        self.stopped: Reason | None = None  # once set, no further call is made
        self._context, self._settings = context, context.watch.settings
        self._save_with, self._spender = save, spender
        self._unsaved: list[Attempt] = []
        self._saving = asyncio.Lock()
        self._spent = Usage()  # today, by every process as last seen, and by this one since
        self._set_aside = False  # whether some of that is only kept for the daemon
        self._jobs_in_flight = self._calls_in_flight = self._errors_in_a_row = 0
        self._planned = self._made = self._errors = 0
        self._answered_at, self._last_error = monotonic(), ""

    async def make(
        self,
        jobs: Sequence[Job],
        attempt: Callable[[Job], Awaitable[Attempt]],
        calls_of: Callable[[Job], int] = lambda _: 1,
        *,
        already_made: int = 0,
        save_promptly: bool = False,
    ) -> Sequence[Job]:
        """Attempt the jobs in order. Gives those that were not tried because the loop stopped."""
        self._planned, self._made, self._errors = len(jobs) + already_made, already_made, 0
        self._answered_at, started = monotonic(), 0

        async def work() -> None:
            nonlocal started
            while started < len(jobs):
                async with self._context.watch.slots:
                    if started == len(jobs) or self.stopped or self._over_budget():
                        return
                    job, started = jobs[started], started + 1
                    self._count_in_flight(1, calls_of(job))
                    made = await attempt(job)
                    self._count_in_flight(-1, -calls_of(job))
                    self._note(made)
                # While one batch is being stored, calls go on, up to a bound on memory.
                if len(self._unsaved) >= _BATCH * (4 if self._saving.locked() else 1):
                    await self.save()

        await self.save()
        try:
            async with asyncio.TaskGroup() as tasks:
                saver = tasks.create_task(self._save_regularly(save_promptly))
                workers = min(self._settings.concurrency, len(jobs))
                await asyncio.gather(*(tasks.create_task(work()) for _ in range(workers)))
                saver.cancel()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        except asyncio.CancelledError:
            with suppress(StoreError):  # the attempts were paid for, so keep them if we can
                await self.save()
            raise
        await self.save()
        return jobs[started:]

    async def save(self, *unpaid: Attempt) -> None:
        async with self._saving:
            batch, self._unsaved, progress = [*self._unsaved, *unpaid], [], self._progress()
            try:
                spent = await self._context.store.writing(lambda s: self._store(s, batch, progress))
            except StoreError:
                # If the loop has just ended, no one hears of this, so the last save must try them.
                self._unsaved[:0] = batch
                raise
            self._spent = sum(map(_usage_of, self._unsaved), spent)

    def _count_in_flight(self, jobs: int, calls: int) -> None:
        self._jobs_in_flight += jobs
        self._calls_in_flight += calls

    def _over_budget(self) -> Reason | None:
        committed = Usage(self._spent.calls + self._calls_in_flight, cost_usd=self._spent.cost_usd)
        if reached := spending.cap_reached(self._settings, committed, self._set_aside):
            self.stopped = Reason("budget", reached)
        return self.stopped

    def _note(self, attempt: Attempt) -> None:
        self._spent += _usage_of(attempt)
        self._unsaved.append(attempt)
        self._made += 1
        if attempt.outcome is not Outcome.ERROR:
            self._errors_in_a_row, self._answered_at = 0, monotonic()
        else:
            self._errors_in_a_row += 1
            self._errors += 1
            self._last_error = first_reason(attempt)
        if attempt.grade.fatal:
            self.stopped = self.stopped or Reason("stopped", first_reason(attempt))
        elif self._errors_in_a_row and not self.stopped and (outage := self._outage()):
            self.stopped = Reason("stopped", f"{outage}: {self._last_error}")

    def _outage(self) -> str | None:
        """Why it is no use to go on. Errors that leave room for a verdict are no outage."""
        in_a_row, nothing_came = self._errors_in_a_row, self._errors == self._made
        if in_a_row >= _ERRORS_IN_AN_OUTAGE and (
            nothing_came or self._errors > self._planned * MOST_ERRORS
        ):
            return f"{in_a_row} errors in a row"
        # Thirty attempts that each wait out every timeout would take hours.
        target, waited = self._settings.target, monotonic() - self._answered_at
        if nothing_came:
            enough = in_a_row + self._jobs_in_flight >= _FEWEST_UNANSWERED
        else:
            enough = in_a_row > max(self._settings.concurrency, _FEWEST_UNANSWERED)
        if enough and waited >= target.timeout * (target.retries + 1):
            return f"no answer in {span(timedelta(seconds=waited))}"
        return None

    def _progress(self) -> RunProgress:
        waited, problem = monotonic() - self._answered_at, None
        if self._errors > MOST_ERRORS * self._made:
            problem = self._last_error
        elif self._jobs_in_flight and waited > self._settings.target.timeout:
            problem = f"no answer in {span(timedelta(seconds=waited))}"
        return RunProgress(self._planned, self._made, self._errors, problem)

    async def _save_regularly(self, promptly: bool) -> None:
        saved_at = monotonic()
        while True:
            await asyncio.sleep(_PROMPT_SAVE_SECONDS if promptly else _SAVE_SECONDS)
            if self._unsaved or not promptly or monotonic() - saved_at >= _SAVE_SECONDS:
                saving = asyncio.create_task(self.save())
                # Its error counts as seen, even if this task is cancelled before it comes.
                saving.add_done_callback(lambda done: done.cancelled() or done.exception())
                await asyncio.shield(saving)
                saved_at = monotonic()

    def _store(self, session: Session, batch: list[Attempt], progress: RunProgress) -> Usage:
        """Gives how much of today's budget is gone."""
        watch, day = self._context.watch, spending.budget_day(self._settings, self._context.clock())
        self._save_with(session, batch, progress)
        if batch:
            amounts = spending.day_amounts(day, map(_usage_of, batch), self._spender)
            if self._spender is Spender.DAEMON:
                amounts |= spending.call_amounts("target", (a.usage for a in batch if _answered(a)))
                judged = (a.grade.judge_usage for a in batch if a.grade.judge)
                amounts |= spending.call_amounts("judge", judged)
            session.totals.add(watch.name, amounts)
        spent, self._set_aside = spending.charged(session, watch, day, self._spender)
        return spent


def first_reason(attempt: Attempt) -> str:
    return excerpt(attempt.grade.reasons[0], 300) if attempt.grade.reasons else "an error"


def _usage_of(attempt: Attempt) -> Usage:
    judge = attempt.grade.judge_usage
    return attempt.usage + judge if judge.calls else attempt.usage


def _answered(attempt: Attempt) -> bool:
    answered = attempt.reply is not None or attempt.outcome is not Outcome.ERROR
    return answered and attempt.usage.calls > 0

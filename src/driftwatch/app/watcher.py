"""One watch under the daemon: its runs, the confirmations they call for, and the passing of time.

Nothing here waits or keeps state. Pending work is stored in the database, and the daemon, or a
test with its own clock, calls these methods when it is due.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import TypeVar

import structlog

from driftwatch.app import adoption
from driftwatch.app.announcer import announce
from driftwatch.app.commands.deploys import record_reported
from driftwatch.app.reconciler import Reconciler
from driftwatch.app.registry import monitor_named
from driftwatch.engine.alerting import incidents
from driftwatch.engine.alerting.transaction import Messaging, WatchTransaction
from driftwatch.engine.config.holdout import OpenHoldout
from driftwatch.engine.context import Context
from driftwatch.engine.measuring import runs
from driftwatch.engine.measuring.sampler import LEASE, Measurement, Sampler
from driftwatch.engine.monitor import (
    MOST_TRIES,
    NO_VERDICT,
    SUPERSEDED,
    Conclusion,
    Confirming,
    Observations,
    RunResult,
    WatchView,
    outcome,
)
from driftwatch.engine.observations import RunNow, Settled
from driftwatch.engine.profile import is_in_force
from driftwatch.monitors.judge import trust
from driftwatch.records.cases import Tier
from driftwatch.records.faults import StoreError, UserError
from driftwatch.records.incidents import Confirmation
from driftwatch.records.runs import Purpose, Reason, Run, RunState, Verdict
from driftwatch.stats.bars import missed_bars

T = TypeVar("T")

log = structlog.get_logger()


class Watcher:
    def __init__(
        self, context: Context, messaging: Messaging, since: datetime | None = None
    ) -> None:
        """`since` is when this process took the watch up, if that was before a reload."""
        self.context = context
        self.watch = context.watch
        self.messaging = messaging
        self.since = since or context.clock()

    async def transact(self, work: Callable[[WatchTransaction], T]) -> T:
        """Do the work in one transaction, under the watch's lock."""
        name, clock = self.watch.name, self.context.clock
        return await self.context.store.writing(
            lambda session: work(WatchTransaction(session, name, self.messaging, clock())), name
        )

    async def adopt(self) -> None:
        """Take up the watch's config, cases and baseline, at a start or after a reload."""
        await self.transact(lambda tx: adoption.adopt(tx, self.watch))

    async def enqueue(self, tier: Tier) -> Run | None:
        """Queue the tier's latest slot, or its last run again if that was cut off.

        None where there is nothing to queue, or the tier is still busy. Earlier slots are
        skipped, so after downtime a tier catches up once.
        """
        watch = self.watch

        def claim(tx: WatchTransaction) -> Run | None:
            last = next(iter(tx.session.runs.tries(watch.name, tier, 1)), None)
            cut_off = last is not None and last.state == RunState.INTERRUPTED
            slot = watch.schedules[tier].latest(tx.now) if tier in watch.schedules else None
            if not cut_off and (slot is None or (last and last.slot == slot)):
                return None
            active = tx.session.runs.active(watch.name)
            if any(run.tier is tier and run.purpose is Purpose.WATCH for run in active):
                return None
            if cut_off and runs.has_given_up(tx.session, watch, tier, tx.now):
                return None
            if slot:
                run = Run.queued(watch.name, tier, Purpose.WATCH, tx.now, slot)
                if tx.session.runs.add(run):
                    return run
            return tx.request_run(tier) if cut_off and watch.has_cases(tier) else None

        return await self.transact(claim)

    async def execute(self, queued: Run) -> Run | None:
        """Make a queued run and decide on it. None where another process has, or took it over."""
        context, watch = self.context, self.watch
        holdout, closed = await self._open(queued.tier)
        keys = holdout.keys if holdout else watch.keys_of(queued.tier)
        run = runs.started(queued, watch, keys, context.clock())
        if not await context.store.writing(lambda session: runs.begin(session, run)):
            return None
        async with runs.closed_if_cut_off(context, run):
            sampler = Sampler(context, run, holdout)
            found = await sampler.measure(dict.fromkeys(keys, watch.settings.repeats))
            doubts = [closed] if closed else await trust.enforce(context, run, found)
            result = self._judged(runs.finished(run, found, context.clock()), found, doubts)
            stored = await self.transact(lambda tx: self._conclude(tx, result, found, holdout))
        if not stored:
            return None
        log.info(
            "run_finished",
            watch=watch.name,
            tier=run.tier,
            run=run.id,
            verdict=stored.verdict,
            passed=stored.score.passed,
            failed=stored.score.failed,
            errors=stored.score.errors,
            served=stored.target.name,
            reasons=[reason.code for reason in stored.reasons],
        )
        return stored

    async def confirm(self, confirmation: Confirmation) -> bool:
        """Make the fresh attempts that a run called for. False where another process is on it."""
        take = self.transact(
            lambda tx: tx.session.confirmations.take(confirmation, tx.now, tx.now + LEASE)
        )
        taken = asyncio.create_task(take)
        try:
            if await asyncio.shield(taken):
                await self._inquire_and_settle(confirmation)
            return taken.result()
        except asyncio.CancelledError:  # give up the lease, so that the next process need not wait
            with suppress(StoreError):
                if await taken:
                    await asyncio.shield(
                        self.transact(lambda tx: tx.session.confirmations.hold(confirmation, None))
                    )
            raise

    async def _inquire_and_settle(self, confirmation: Confirmation) -> None:
        try:
            conclusion, stopped = await self._inquire(confirmation)
        except StoreError:
            await self.transact(lambda tx: self._settle(tx, confirmation, None, None))
            raise
        except Exception as error:
            conclusion, stopped = partial(_raise, error), None
        await self.transact(lambda tx: self._settle(tx, confirmation, conclusion, stopped))

    async def tick(self) -> None:
        """What falls due with time alone: overdue runs, reminders and the digest."""

        def look(tx: WatchTransaction) -> None:
            reconciler = Reconciler(tx, self.watch)
            reconciler.ask_all("on_tick", "tick", self.watch, self.since)
            changed = reconciler.act()
            if changed or Tier.FULL not in self.watch.schedules:  # then its last run grows old
                announce(tx)
            for incident in tx.session.incidents.open(tx.watch):
                incidents.send_if_due(tx, incident)

        await self.transact(look)

    async def _open(self, tier: Tier) -> tuple[OpenHoldout | None, Reason | None]:
        if tier is not Tier.HOLDOUT:
            return None, None
        try:
            return await asyncio.to_thread(self.watch.open_holdout), None
        except UserError as error:
            return None, Reason(runs.HOLDOUT_CLOSED, str(error))

    def _judged(self, run: Run, found: Measurement, doubts: list[Reason]) -> Run:
        if reasons := runs.why_no_verdict(found):
            return replace(run, verdict=Verdict.NO_DATA, reasons=tuple(doubts or reasons))
        missed = [] if run.tier is Tier.HOLDOUT else missed_bars(self.watch.bars, found.counts)
        reasons = [Reason(bar.code, str(bar)) for bar in missed]
        return replace(
            run, verdict=Verdict.FAIL if missed else Verdict.PASS, reasons=(*reasons, *doubts)
        )

    def _conclude(
        self, tx: WatchTransaction, run: Run, found: Measurement, holdout: OpenHoldout | None
    ) -> Run | None:
        """Store the result, with all that follows from it."""
        if not tx.session.runs.finish(run, found.counts):
            return None
        record_reported(tx.session, self.watch, run)
        incidents.record_recheck_result(tx, run)
        if not is_in_force(tx.session, self.watch):
            tx.request_run(run.tier)  # a new baseline was approved while it ran
            return run
        result = RunResult(tx.session, self.watch, run, found.counts, found.stopped, holdout)
        reconciler = Reconciler(tx, self.watch)
        reconciler.ask_all("after_run", run.tier, result)
        reconciler.act()
        announce(tx)
        return tx.session.runs.get(run.id)

    async def _inquire(self, confirmation: Confirmation) -> tuple[Conclusion | None, Reason | None]:
        """The monitor's conclusion, and what stopped the fresh attempts if anything did."""
        context, run_id = self.context, confirmation.run_id
        monitor = monitor_named(confirmation.kind)
        if run_id is None:
            return await monitor.work(context, confirmation), None
        run, counts, later = await context.store.reading(
            lambda s: (
                s.runs.get(run_id),
                s.runs.counts(run_id),
                s.confirmations.later_than(confirmation),
            )
        )
        if monitor.latest_run_only and _is_superseded(confirmation, later, context.clock()):
            return outcome(SUPERSEDED), None
        if run is None or run.baseline_digest != self.watch.baseline_digest:
            return partial(_run_again, tier=confirmation.tier), None
        holdout, closed = await self._open(run.tier)
        if closed:
            return None, None
        sampler = Sampler(context, run, holdout, confirmation=confirmation)
        confirming = Confirming(context, confirmation, run, counts, sampler)
        return await monitor.confirm(confirming), sampler.stopped

    def _settle(
        self,
        tx: WatchTransaction,
        confirmation: Confirmation,
        conclusion: Conclusion | None,
        stopped: Reason | None,
    ) -> None:
        confirmations, result = tx.session.confirmations, None
        if confirmation not in confirmations.pending(tx.watch):
            return
        if not is_in_force(tx.session, self.watch):
            conclusion = partial(_run_again, tier=confirmation.tier)
        reconciler, monitor = Reconciler(tx, self.watch), monitor_named(confirmation.kind)
        step = confirmation.tier or "work"
        if seen := conclusion and reconciler.ask(monitor, step, conclusion):
            result = next(each.outcome for each in seen if isinstance(each, Settled))
            reconciler.succeeded(monitor, step)
        elif confirmation.tries + 1 >= MOST_TRIES:
            result = NO_VERDICT
        if result:
            confirmations.settle(confirmation, result)
        else:
            wait = max(tx.settings.drift.confirm_after, 1) * 3**confirmation.tries
            confirmations.postpone(confirmation, tx.now + timedelta(seconds=wait))
        reconciler.act()
        ended = replace(confirmation, outcome=result)
        reconciler.ask_all("after_confirmation", "confirmation", ended, stopped)
        reconciler.act()
        announce(tx)
        log.info(
            "confirmation_done",
            watch=tx.watch,
            tier=confirmation.tier,
            kind=confirmation.kind,
            run=confirmation.run_id,
            outcome=result or "postponed",
        )


def _is_superseded(confirmation: Confirmation, later: list[Confirmation], now: datetime) -> bool:
    """One that errors have put off waits for a real answer, or its tries would never run out."""
    return any(
        each.outcome not in (SUPERSEDED, NO_VERDICT)
        if each.outcome
        else each.due_at <= now and not confirmation.tries
        for each in later
    )


def _run_again(view: WatchView, tier: Tier | None) -> Observations:
    """History starts again with a new baseline, so a doubt from before it needs a new run."""
    return [*([RunNow(tier)] if tier else []), Settled("baseline_changed")]


def _raise(error: Exception, view: WatchView) -> Observations:
    """The conclusion of a monitor that raised, so that the reconciler treats it as any failure."""
    raise error

"""One watch under the daemon: its runs, the confirmations they call for, and the passing of time.

Nothing here waits or keeps state of its own. What is owed is in the store, and the daemon, or a
test with its own clock, calls when it falls due.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeVar

import structlog

from driftwatch.alerting.transaction import Messaging, WatchTransaction
from driftwatch.calibration import trust
from driftwatch.config.holdout import OpenHoldout
from driftwatch.decide.bars import missed_bars
from driftwatch.decide.falls import DismissalReason
from driftwatch.measuring.runs import (
    closed_if_cut_off,
    finished,
    pin_first_replies,
    started,
    why_no_verdict,
)
from driftwatch.measuring.sampler import Measurement, Sampler
from driftwatch.monitors import blind, digest, drift, failures, gap, notices
from driftwatch.monitors import recalibration as recheck
from driftwatch.monitors.base import MOST_TRIES, Confirmer, Inquest, Settle, outcome
from driftwatch.records.cases import Tier
from driftwatch.records.faults import StoreError, UserError
from driftwatch.records.incidents import Confirmation
from driftwatch.records.runs import Purpose, Reason, Run, RunState, Verdict
from driftwatch.state.context import Context
from driftwatch.state.history import runs_until
from driftwatch.store.session import Session
from driftwatch.watching import adoption

T = TypeVar("T")

log = structlog.get_logger()

LEASE = timedelta(seconds=60)  # work that gives no sign of life for this long has died
_MOST_INTERRUPTIONS = 3  # of one slot: a crash loop must not spend for ever

_CONFIRMERS: dict[str, Confirmer] = {
    failures.FAILURES: failures.confirm_failures,
    drift.RECOVERY: drift.confirm_it_is_over,
    blind.ERRORS: blind.confirm_errors,
    gap.REFERENCE: gap.take_references,
    gap.WIDENED: gap.confirm_change,
    gap.NARROWED: gap.confirm_change,
}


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
        """Queue the tier's latest slot. None where that has a run, or the tier is still busy.

        Earlier slots are let go, so after downtime a tier catches up once.
        """

        def claim(tx: WatchTransaction) -> Run | None:
            active = tx.session.runs.active(tx.watch)
            if any((run.tier, run.purpose) == (tier, Purpose.WATCH) for run in active):
                return None
            slot = self.watch.schedules[tier].latest(tx.now)
            tries = tx.session.runs.recent(
                tx.watch, tier=tier, purpose=Purpose.WATCH, since=slot, limit=_MOST_INTERRUPTIONS
            )
            if sum(run.state is RunState.INTERRUPTED for run in tries) == _MOST_INTERRUPTIONS:
                blind.note_given_up(tx, tier, _MOST_INTERRUPTIONS)
                return None
            run = Run.queued(tx.watch, tier, Purpose.WATCH, tx.now, slot)
            return run if tx.session.runs.add(run) else None

        return await self.transact(claim)

    async def execute(self, queued: Run) -> Run | None:
        """Make a queued run and decide on it. None where another process has, or took it over."""
        context, watch = self.context, self.watch
        holdout, closed = await self._open(queued.tier)
        keys = holdout.keys if holdout else watch.keys_of(queued.tier)
        run = started(queued, watch, keys, context.clock())
        if not await context.store.writing(lambda s: s.runs.advance(run, RunState.QUEUED)):
            return None
        async with closed_if_cut_off(context, run):
            sampler = Sampler(context, run, holdout)
            found = await sampler.measure(dict.fromkeys(keys, watch.settings.repeats))
            doubts = [closed] if closed else await trust.enforce(context, run, found)
            result = self._judged(finished(run, found, context.clock()), found, doubts)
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
        store = self.context.store
        if not await self.transact(
            lambda tx: tx.session.confirmations.take(confirmation, tx.now, tx.now + LEASE)
        ):
            return False
        try:
            settle, stopped = await self._inquire(confirmation)
            await self.transact(lambda tx: self._settle(tx, confirmation, settle, stopped))
        except asyncio.CancelledError:
            with suppress(StoreError):
                await asyncio.shield(
                    store.writing(lambda s: s.confirmations.hold(confirmation, None))
                )
            raise
        except Exception:
            await self.transact(lambda tx: self._settle(tx, confirmation, None, None))
            raise
        return True

    async def tick(self) -> None:
        """What falls due with time alone: overdue runs, reminders and the digest."""

        def look(tx: WatchTransaction) -> None:
            blind.check_the_time(tx, self.watch, self.since)
            for incident in tx.session.incidents.open(tx.watch):
                tx.tell_if_due(incident)
            recheck.check_the_time(tx, self.watch)
            digest.send_if_due(tx, self.watch)

        await self.transact(look)

    async def _open(self, tier: Tier) -> tuple[OpenHoldout | None, Reason | None]:
        if tier is not Tier.HOLDOUT:
            return None, None
        try:
            return await asyncio.to_thread(self.watch.open_holdout), None
        except UserError as error:
            return None, Reason(blind.HOLDOUT_CLOSED, str(error))

    def _judged(self, run: Run, found: Measurement, doubts: list[Reason]) -> Run:
        if reasons := why_no_verdict(found):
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
        session, watch = tx.session, self.watch
        if not session.runs.finish(run, found.counts):
            return None
        blind.review(tx, run)
        notices.budget_reached(tx, watch, found.stopped)
        notices.price_unknown(tx, watch, run)
        if not adoption.is_in_force(session, watch):
            return run  # a new baseline was approved while it ran
        notices.models_changed(tx, watch, run)
        recheck.review(tx, watch, run)
        if run.tier is not Tier.HOLDOUT:
            runs = runs_until(session, run) if run.measured else []
            failures.review(tx, watch, run, found.counts, runs)
            if run.measured:
                pin_first_replies(session, run, run.baseline_digest or "", found.counts)
                notices.review(tx, watch, run, found.counts, runs)
        elif holdout and run.measured:
            gap.review(tx, watch, run, holdout)
        if run.tier is not Tier.SMOKE:
            gap.measure_now(session, watch)
        return session.runs.get(run.id)

    async def _inquire(self, confirmation: Confirmation) -> tuple[Settle | None, Reason | None]:
        """The answer, and what stopped the fresh attempts if anything did."""
        context, run_id = self.context, confirmation.run_id

        def still_here(session: Session) -> None:
            session.confirmations.hold(confirmation, context.clock() + LEASE)

        if confirmation.kind == recheck.RECHECK:
            return await recheck.recheck(context, still_here), None
        run, counts = await context.store.reading(
            lambda s: (s.runs.get(run_id), s.runs.counts(run_id))
        )
        if run is None or run.baseline_digest != self.watch.baseline_digest:
            return outcome("baseline_changed"), None
        holdout, closed = await self._open(run.tier)
        if closed:
            return None, None

        sampler = Sampler(context, run, holdout, still_here=still_here)
        inquest = Inquest(context, confirmation, run, counts, sampler)
        return await _CONFIRMERS[confirmation.kind](inquest), sampler.stopped

    def _settle(
        self,
        tx: WatchTransaction,
        confirmation: Confirmation,
        settle: Settle | None,
        stopped: Reason | None,
    ) -> None:
        confirmations = tx.session.confirmations
        if confirmation not in confirmations.pending(tx.watch):
            return
        notices.budget_reached(tx, self.watch, stopped)
        if not adoption.is_in_force(tx.session, self.watch):
            settle = outcome("baseline_changed")
        if settle is None and confirmation.tries + 1 < MOST_TRIES:
            wait = max(self.watch.settings.drift.confirm_after, 1) * 3**confirmation.tries
            confirmations.postpone(confirmation, tx.now + timedelta(seconds=wait))
            result = "postponed"
        else:
            result = settle(tx) if settle else DismissalReason.NO_VERDICT
            confirmations.settle(confirmation, result)
            if confirmation.kind == failures.FAILURES and result == DismissalReason.NO_VERDICT:
                blind.note_unanswered(tx, confirmation, stopped)
            elif confirmation.kind == failures.FAILURES:
                blind.note_answered(tx, confirmation.tier)
        log.info(
            "confirmation_done",
            watch=tx.watch,
            tier=confirmation.tier,
            kind=confirmation.kind,
            run=confirmation.run_id,
            outcome=result,
        )

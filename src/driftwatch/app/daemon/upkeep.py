"""Keeping the store in order: closing what died, and pruning old text."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

import structlog

from driftwatch.engine.alerting import incidents
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.measuring.runs import STORE_FAILED
from driftwatch.records.incidents import Ending
from driftwatch.records.runs import Purpose, Reason, Run, RunState
from driftwatch.store.database import Store
from driftwatch.store.session import Session

log = structlog.get_logger()

_RUNS_PRUNED_AT_ONCE = 5  # so that the write lock is never held for long


def take_over(session: Session, now: datetime) -> None:
    """At the start of the store's only daemon: whatever another held, it holds no longer."""
    for run in session.runs.active():
        if (run.purpose, run.state) == (Purpose.WATCH, RunState.RUNNING):
            _interrupt(session, run)
    session.confirmations.release_all()
    session.outbox.hasten(now)


def close_dead_runs(session: Session, silent_since: datetime, cut_off: Mapping[str, str]) -> None:
    """Those that have gone silent, and those in `cut_off`, each with the store's failure."""
    dropped = (run for run_id in cut_off if (run := session.runs.get(run_id)))
    # In one order, so that two replicas cannot each hold a row that the other wants.
    for run in sorted([*session.runs.silent_since(silent_since), *dropped], key=lambda r: r.id):
        if run.id in cut_off and run.state in (RunState.RUNNING, RunState.INTERRUPTED):
            _interrupt(session, replace(run, reasons=(Reason(STORE_FAILED, cut_off[run.id]),)))
        elif run.state is RunState.RUNNING:
            _interrupt(session, run)


def watches_with_work(session: Session) -> set[str]:
    """Those that have a queued run, a pending confirmation or an open incident."""
    return {
        each.watch
        for kind in (
            session.runs.ready(),
            session.confirmations.pending(),
            session.incidents.open(),
        )
        for each in kind
    }


def wind_up(tx: WatchTransaction) -> None:
    """Close what a removed watch left open. Its history stays."""
    session = tx.session
    for run in session.runs.active(tx.watch):
        if run.state is RunState.QUEUED:
            _interrupt(session, run)
    for confirmation in session.confirmations.pending(tx.watch):
        session.confirmations.settle(confirmation, "watch_removed")
    for incident in session.incidents.open(tx.watch):
        incidents.end(tx, incident, Ending.UNREPAIRED, "the watch was removed from the config")
    log.info("watch_removed", watch=tx.watch)


def _interrupt(session: Session, run: Run) -> None:
    if session.runs.interrupt(run):
        log.warning("run_interrupted", watch=run.watch, tier=run.tier, run=run.id)


async def prune(store: Store, now: datetime, keep_seconds: float | None) -> None:
    if keep_seconds is None:
        return
    before, pruned = now - timedelta(seconds=keep_seconds), 0
    while runs := await store.writing(lambda s: s.attempts.prune(before, _RUNS_PRUNED_AT_ONCE)):
        pruned += runs
    if pruned:
        log.info("replies_pruned", runs=pruned)

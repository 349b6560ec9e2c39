"""Making runs and confirmations: all of the daemon's work that calls a target."""

import asyncio
from collections.abc import Callable
from functools import partial
from time import monotonic

import structlog

from driftwatch.app.daemon.outage import Outage
from driftwatch.app.daemon.tasks import Tasks
from driftwatch.app.daemon.watches import LoadedWatches
from driftwatch.documents.fields import read_secret
from driftwatch.notify.heartbeat import ping
from driftwatch.records.faults import StoreError, UserError
from driftwatch.records.incidents import Confirmation
from driftwatch.records.runs import Run, RunState
from driftwatch.store.database import Store

log = structlog.get_logger()


class Runner:
    """Each piece of work is a task of its own, so that none waits for another."""

    def __init__(
        self,
        store: Store,
        watches: LoadedWatches,
        tasks: Tasks,
        outage: Outage,
        on_done: Callable[[], None],
        stagger: float = 0,
    ) -> None:
        self.cut_off: dict[str, str] = {}  # by run id, the store's failure that ended the run
        self._store = store
        self._watches = watches
        self._tasks = tasks
        self._outage = outage
        self._on_done = on_done
        self._stagger = stagger
        self._turn, self._next_start = asyncio.Lock(), 0.0

    async def take(self, run_id: str) -> None:
        """Start a run, unless it has been taken."""
        if self._outage.problem:  # its calls would be paid for, and could not be stored
            return
        run = await self._store.reading(lambda session: session.runs.get(run_id))
        if run and run.state is RunState.QUEUED:
            self._tasks.start(("run", run.id), partial(self._execute, run))

    def confirm(self, confirmation: Confirmation) -> None:
        async def settle() -> None:
            watcher = await self._watches.refresh(confirmation.watch)
            if watcher and await watcher.confirm(confirmation):
                self._on_done()

        if not self._outage.problem:
            self._tasks.start(("confirm", confirmation.watch, str(confirmation.id)), settle)

    async def _wait_for_turn(self) -> None:
        """Hundreds of runs at once would leave no time for probes and pages, and no sockets."""
        async with self._turn:
            if monotonic() < self._next_start:
                for _ in range(10):  # in steps, so that the wait grows when the event loop is busy
                    await asyncio.sleep(self._stagger / 10)
            self._next_start = monotonic() + self._stagger

    async def _execute(self, run: Run) -> None:
        if run.slot:  # one that a person or a monitor asked for starts at once
            await self._wait_for_turn()
            if self._outage.problem:
                return
        watcher = await self._watches.refresh(run.watch)
        if not watcher:  # it stays queued, for a process that has the config in force
            log.warning("run_refused", watch=run.watch, tier=run.tier, run=run.id)
            return
        try:
            result = await watcher.execute(run)
        except StoreError as error:
            self.cut_off[run.id] = str(error)
            raise
        if result:
            self._tasks.start(("heartbeat",), self._heartbeat)
            self._on_done()

    async def _heartbeat(self) -> None:
        settings = self._watches.loaded.project.settings
        try:
            url = read_secret(settings.heartbeat_url, settings.heartbeat_url_file)
            problem = await ping(url) if url else None
        except UserError as error:
            problem = str(error)
        if problem:
            log.warning("heartbeat_failed", problem=problem)

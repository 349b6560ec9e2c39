"""The watches that this process has loaded, and which of them it may act on."""

from dataclasses import replace
from functools import partial

import structlog

from driftwatch.app.daemon import replicas, upkeep
from driftwatch.app.daemon.sources import Loaded
from driftwatch.app.watcher import Watcher
from driftwatch.engine.alerting.transaction import Messaging, WatchTransaction
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.records.clock import Clock
from driftwatch.store.database import Store
from driftwatch.store.session import Session

log = structlog.get_logger()


class LoadedWatches:
    def __init__(self, store: Store, loaded: Loaded, clock: Clock) -> None:
        self.loaded = loaded
        self.watchers: dict[str, Watcher] = {}
        self.steady_since = clock()  # the last load, or the store's last return
        self._store = store
        self._clock = clock
        self._own: dict[str, Watch] = {}  # as on disk, whatever baseline is in force
        self._standing_by: set[str] = set()

    async def take_up(self, loaded: Loaded, *, adopt: bool) -> None:
        """Without `adopt`, as in a worker, nothing is put in force."""
        messaging, watchers, in_force = Messaging(loaded.project, loaded.routing), {}, {}
        for own in loaded.watches:
            since = self.watchers[own.name].since if own.name in self.watchers else None
            watcher = Watcher(Context(own, self._store, self._clock), messaging, since)
            watchers[own.name] = watcher
            if not self._store.shared:
                await watcher.adopt()
            elif adopt:
                claim = partial(replicas.put_in_force, own=own, before=self._own.get(own.name))
                in_force[watcher] = await watcher.transact(claim)
        self.loaded, self.watchers, self.steady_since = loaded, watchers, self._clock()
        self._own = {watch.name: watch for watch in loaded.watches}
        for watcher, watch in in_force.items():
            self._note(watcher, watch)

    def acting(self, name: str) -> Watcher | None:
        """The watcher, unless another config was in force when the store was last asked."""
        return None if name in self._standing_by else self.watchers.get(name)

    async def refresh(self, name: str) -> Watcher | None:
        """Ask the store what is in force. Gives the watcher, if this process may act on it."""
        if self._store.shared and (watcher := self.watchers.get(name)):
            watch = await self._store.reading(partial(replicas.in_force, watch=watcher.watch))
            self._note(watcher, watch)
        return self.acting(name)

    async def renew(self, name: str) -> Watcher | None:
        """As `refresh`, for a replica that schedules runs: it also renews its claim."""
        if self._store.shared and (watcher := self.watchers.get(name)):
            own, since = self._own[name], self.steady_since
            renew = partial(replicas.renew, own=own, in_use=watcher.watch, since=since)
            self._note(watcher, await watcher.transact(renew))
        return self.acting(name)

    async def wind_up_removed(self) -> None:
        """Of the watches that the config lacks, those that no other replica holds."""

        def wind_up(session: Session, name: str) -> None:
            project = self.loaded.project
            tx = WatchTransaction(
                session, name, Messaging(project, self.loaded.routing), self._clock()
            )
            unclaimed = not self._store.shared or replicas.is_unclaimed(tx, self.steady_since)
            if unclaimed and name not in project.watch_names(None):
                upkeep.wind_up(tx)

        with_work = await self._store.reading(upkeep.watches_with_work)
        for name in with_work.difference(self.loaded.project.watch_names(None)):
            await self._store.writing(partial(wind_up, name=name), name)

    def _note(self, watcher: Watcher, in_force: Watch | None) -> None:
        name = watcher.watch.name
        if self.watchers.get(name) is not watcher:
            return  # it was replaced while the store was asked
        if in_force is None:
            if name not in self._standing_by:
                log.warning("standing_by", watch=name, why="this config is not the one in force")
            self._standing_by.add(name)
            return
        if name in self._standing_by:
            log.info("in_force", watch=name)
            self._standing_by.remove(name)
        if in_force is not watcher.watch:
            log.info("baseline_followed", watch=name, baseline=in_force.baseline_digest)
            context = replace(watcher.context, watch=in_force)
            self.watchers[name] = Watcher(context, watcher.messaging, watcher.since)

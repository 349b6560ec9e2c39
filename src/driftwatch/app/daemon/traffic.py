"""The daemon's work on traffic. It loads the code for that only where there is traffic."""

import asyncio
from typing import TYPE_CHECKING

from driftwatch.app.daemon.tasks import Tasks
from driftwatch.app.daemon.watches import LoadedWatches
from driftwatch.engine.config.traffic import TrafficSettings
from driftwatch.engine.context import Context
from driftwatch.records.clock import Clock
from driftwatch.store.database import Store

if TYPE_CHECKING:
    from driftwatch.app.daemon.analysis import BackgroundAnalysis
    from driftwatch.app.traffic.feed import Feed

_FOLLOW_SECONDS = 2.0
_ANALYSE_SECONDS = 10.0  # between looks at whether it is due
_EXPIRE_SECONDS = 3600.0


class TrafficWork:
    def __init__(self, store: Store, watches: LoadedWatches, tasks: Tasks, clock: Clock) -> None:
        self._store, self._watches, self._tasks, self._clock = store, watches, tasks, clock
        self._feeds: dict[str, Feed] = {}
        self._analyses: dict[str, BackgroundAnalysis] = {}
        # One thread at a time works on traffic, so runs keep their share.
        self.turn = asyncio.Lock()

    @property
    def contexts(self) -> dict[str, Context]:
        """One for each suite: traffic is shared by a watch's environments."""
        watchers = reversed(self._watches.watchers.values())
        return {each.watch.suite_name: each.context for each in watchers}

    def feed(self, name: str) -> "Feed":
        from driftwatch.app.traffic.feed import Feed

        context = self.contexts[name]
        if name not in self._feeds or self._feeds[name].context is not context:
            self._feeds[name] = Feed(context, self.turn)
        return self._feeds[name]

    def start_what_is_due(self) -> None:
        contexts = self.contexts
        for name, context in contexts.items():
            if context.watch.settings.traffic.files:
                self._tasks.every(_FOLLOW_SECONDS, ("follow", name), self.feed(name).follow)
        keeps = [each.watch.settings.traffic.keep / 10 for each in contexts.values()]
        self._tasks.every(min([_EXPIRE_SECONDS, *keeps]), ("expire",), self._expire)
        self._tasks.every(_ANALYSE_SECONDS, ("analyse",), self._analyse)

    async def _analyse(self) -> None:
        """One watch at a time."""
        counted = await self._store.reading(lambda session: session.watches_with_counted_traffic())
        for name, context in self.contexts.items():
            if name in counted:
                from driftwatch.app.daemon.analysis import BackgroundAnalysis

                if name not in self._analyses or self._analyses[name].context is not context:
                    self._analyses[name] = BackgroundAnalysis(context)
                await self._analyses[name].run_if_due()

    async def _expire(self) -> None:
        """Also the traffic of a watch that has left the config, at the default age."""
        for name in await self._store.reading(lambda session: session.watches_with_traffic()):
            from driftwatch.app.traffic.taking import expire

            watches = self._watches.loaded.project.settings.watches
            keep = (watches[name].traffic if name in watches else TrafficSettings()).keep
            steps, more = expire(self._store, name, keep, self._clock()), True
            while more:
                async with self.turn:
                    more = await asyncio.to_thread(next, steps, False)
                await asyncio.sleep(0.15)  # longer than SQLite's other writers wait to try again

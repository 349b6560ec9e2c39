"""The daemon: put each slot in the store, start whatever the store says is due, and reload."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from enum import Flag
from functools import partial
from typing import TYPE_CHECKING

import structlog

from driftwatch.app import adoption
from driftwatch.app.daemon import store_checks, upkeep
from driftwatch.app.daemon.logs import configure_logs
from driftwatch.app.daemon.outage import Outage, in_time
from driftwatch.app.daemon.runner import Runner
from driftwatch.app.daemon.sources import Loaded, Sources
from driftwatch.app.daemon.tasks import Tasks
from driftwatch.app.daemon.timer import Timer
from driftwatch.app.daemon.timing import Timing
from driftwatch.app.daemon.traffic import TrafficWork
from driftwatch.app.daemon.watches import LoadedWatches
from driftwatch.app.delivery.sender import OutboxSender
from driftwatch.app.delivery.slack_edits import SlackEditor
from driftwatch.app.watcher import Watcher
from driftwatch.engine.config.project import Project
from driftwatch.engine.config.watch import Watch
from driftwatch.notify.settings import SlackSettings
from driftwatch.records.cases import Tier
from driftwatch.records.clock import Clock, utc_now
from driftwatch.records.digests import digest_of
from driftwatch.records.faults import StoreError, UserError
from driftwatch.stats.schedule import YEAR
from driftwatch.store.database import Store
from driftwatch.store.session import Session

if TYPE_CHECKING:
    from driftwatch.store.jobs import Jobs

log = structlog.get_logger()

_PRUNE_SECONDS = 3600.0
_WATCHES_AT_ONCE = 4  # that tick or queue a run; hundreds would hold up the probes and the store


class Role(Flag):
    SCHEDULER = 1  # queues runs, keeps the time and sends messages
    WORKER = 2  # makes runs and confirmations
    BOTH = SCHEDULER | WORKER


class Daemon:
    def __init__(
        self,
        sources: Sources,
        loaded: Loaded,
        store: Store,
        clock: Clock = utc_now,
        role: Role = Role.BOTH,
        timing: Timing | None = None,
    ) -> None:
        self.store = store
        self.clock = clock
        self._timing = timing or Timing()
        self._schedules, self._works = Role.SCHEDULER in role, Role.WORKER in role
        self._sources = sources
        self._watches = LoadedWatches(store, loaded, clock)
        self._outage = Outage(clock)
        self._tasks = Tasks(self._outage.begin)
        self._runner = Runner(
            store, self._watches, self._tasks, self._outage, self.wake, self._timing.stagger
        )
        self._sender = OutboxSender(store, loaded.routing, clock, loaded.watches)
        self.traffic = TrafficWork(store, self._watches, self._tasks, clock)
        self._timer = Timer()
        self._awake = asyncio.Event()
        self._turns = asyncio.Semaphore(_WATCHES_AT_ONCE)
        self._reload_asked = False
        self._jobs: Jobs | None = None
        if store.shared:
            from driftwatch.store import jobs

            self._jobs = jobs.Jobs(store, self._runner.take)

    @property
    def project(self) -> Project:
        return self._watches.loaded.project

    @property
    def watchers(self) -> dict[str, Watcher]:
        return self._watches.watchers

    @property
    def store_problem(self) -> str | None:
        return self._outage.problem

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Call `Store.hold_for_daemon` first. A slot whose run it cuts off is run again."""
        try:
            checks = partial(store_checks.keep_checking, self.store, self._outage.begin)
            self._tasks.start(("store",), checks)
            if self._jobs:
                await self._jobs.open()
            else:
                await self.store.writing(lambda session: upkeep.take_over(session, self.clock()))
            await self._take_up(self._watches.loaded)
            self._tasks.start(("loop",), self._loop)
            yield
        finally:
            self._timer.stop()
            await self._tasks.cancel_all(but="deliver")
            if self._schedules:
                with suppress(TimeoutError, StoreError):
                    await asyncio.wait_for(self._send_last_messages(), self._timing.last_messages)
            if self._jobs:
                await self._jobs.close()
            await _close(self._watches.loaded)

    def wake(self) -> None:
        """Look in the store now, for something was put there."""
        self._awake.set()

    def reload(self) -> None:
        self._reload_asked = True
        self.wake()

    async def _loop(self) -> None:
        while True:
            self._awake.clear()
            wait = self._timing.poll
            try:
                self._start_chores()
                wait = await in_time(self._start_what_is_due(), self._timing.store_answer)
            except StoreError as error:
                self._outage.begin(error)
            except Exception:  # the loop must outlive any fault, or the watch would fall silent
                log.exception("loop_failed")
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self._awake.wait()

    def _start_chores(self) -> None:
        """What time alone calls for, and is tried even while the store fails."""
        every, jobs, timing = self._tasks.every, self._jobs, self._timing
        every(0 if self._reload_asked else timing.poll / 2, ("files",), self._check_files)
        every(timing.poll if self.store_problem else timing.upkeep, ("upkeep",), self._upkeep)
        if jobs and self._works:
            every(timing.poll, ("jobs",), partial(self._take_jobs, jobs))
        if self._schedules:
            every(timing.upkeep, ("outage",), partial(self._outage.tell, self._watches.loaded))
            if (slack := self.project.settings.slack) and slack.has_buttons:
                every(timing.poll, ("slack",), partial(self._listen_to_slack, slack))

    async def _start_what_is_due(self) -> float:
        """Gives the seconds until it should look again."""
        tasks, waits = self._tasks, [self._timing.poll]
        runs, confirmations, destinations = await self.store.reading(
            lambda s: (s.runs.ready(), s.confirmations.pending(), self._sender.due(s))
        )
        for each in confirmations:
            if not self._works or each.watch not in self.watchers:
                continue
            if (wait := (each.due_at - self.clock()).total_seconds()) > 0:
                waits.append(wait)
            else:
                self._runner.confirm(each)
        for name, watcher in self.watchers.items():
            seconds = min(self._timing.tick, _tick_seconds(watcher.watch))
            tasks.every(seconds, ("tick", name), partial(self._tick, name))
        if not self._schedules:
            return min(waits)
        acting = {run.id: own.watch for run in runs if (own := self._watches.acting(run.watch))}
        if not self._jobs:
            for run_id in acting:
                if not tasks.is_under_way(("run", run_id)):
                    tasks.start(("take", run_id), partial(self._runner.take, run_id))
        elif acting:
            queues = {run_id: _queue(watch) for run_id, watch in acting.items()}
            tasks.start(("offer",), partial(self._jobs.offer, queues))
        for destination in {*destinations, *self._sender.repeats_due()}:
            tasks.start(("deliver", destination), partial(self._sender.deliver, destination))
        # Also where the buttons have been turned off, so that they leave the pages that had them.
        if (slack := self.project.settings.slack) and slack.has_bot:
            tasks.start(("edit",), self._edit_slack_pages)
        tasks.every(self._timing.upkeep, ("tidy",), self._tidy)
        tasks.every(_PRUNE_SECONDS, ("prune",), self._prune)
        self.traffic.start_what_is_due()
        return min(waits)

    def _fire(self, watch: str, tier: Tier) -> None:
        async def enqueue() -> None:
            async with self._turns:
                watcher = self._watches.acting(watch)
                if watcher and await watcher.enqueue(tier):
                    self.wake()

        self._tasks.start(("enqueue", watch, tier), enqueue)

    async def _tick(self, watch: str) -> None:
        async with self._turns:
            if not self._schedules:
                await self._watches.refresh(watch)  # so that the log says when it is standing by
            elif watcher := await self._watches.renew(watch):
                # This catches up a slot that fell while the daemon or the store was down,
                # and takes up a run that was cut off.
                for tier in Tier:
                    if watcher.watch.has_cases(tier):
                        self._fire(watch, tier)
                await watcher.tick()

    async def _send_last_messages(self) -> None:
        """A message that was cut off would be sent twice, and hold up the rest for its lease."""
        await asyncio.gather(*self._tasks.under_way("deliver"))
        await self._sender.deliver_all()

    async def _listen_to_slack(self, slack: SlackSettings) -> None:
        from driftwatch.app.daemon.slack_requests import SlackRequests
        from driftwatch.notify.slack_socket import SocketListener

        requests = SlackRequests(self.store, self._watches, self.clock, self.wake)
        await SocketListener(slack, requests).listen()

    async def _edit_slack_pages(self) -> None:
        await SlackEditor(self.store, self._watches.loaded.routing, self.clock).edit_all()

    async def _take_jobs(self, jobs: "Jobs") -> None:
        await jobs.work([_queue(watcher.watch) for watcher in self.watchers.values()])

    async def _upkeep(self) -> None:
        cut_off, failing = dict(self._runner.cut_off), self.store_problem

        def keep_up(session: Session) -> None:
            silent_since = self.clock() - timedelta(seconds=self._timing.lease)
            upkeep.close_dead_runs(session, silent_since, cut_off)
            session.prove_writable(self.clock())
            if failing:
                session.prove_room()

        await in_time(self.store.writing(keep_up), self._timing.store_answer)
        for run_id in cut_off:
            del self._runner.cut_off[run_id]
        if failing:
            if self._jobs:
                await self._jobs.make_tables()  # a store that was restored has none
            self.store.check()  # another write may still be waiting
            self._outage.end()
            self._watches.steady_since = self.clock()
            self._tasks.make_all_due()

    async def _tidy(self) -> None:
        if not self.store_problem:
            await self._watches.wind_up_removed()
            if self._jobs:
                await self._jobs.sweep()

    async def _prune(self) -> None:
        await upkeep.prune(self.store, self.clock(), self.project.settings.retention.replies)

    async def _check_files(self) -> None:
        stamps = await asyncio.to_thread(self._sources.stamps)
        if not self._reload_asked and not self._sources.changed(stamps):
            return
        self._reload_asked = False
        await asyncio.sleep(self._timing.settle)
        if stamps != await asyncio.to_thread(self._sources.stamps):
            self.reload()
            return
        try:
            await self._reload()
        except StoreError:
            self._reload_asked = True
            raise
        self.wake()

    async def _reload(self) -> None:
        try:
            await self._take_up(await asyncio.to_thread(self._sources.load))
        except UserError as error:
            log.error("reload_failed", problem=str(error))
            for place, watcher in enumerate([*self.watchers.values()] if self._schedules else ()):
                await watcher.transact(
                    partial(adoption.refuse, problem=str(error), tell=place == 0)
                )

    async def _take_up(self, loaded: Loaded) -> None:
        earlier = self._watches.loaded
        await self._watches.take_up(loaded, adopt=self._schedules)
        self._sender = OutboxSender(self.store, loaded.routing, self.clock, loaded.watches)
        if self._schedules:
            self._timer.set(
                (schedule, partial(self._fire, watch.name, tier))
                for watch in loaded.watches
                for tier, schedule in watch.schedules.items()
            )
        self._tasks.cancel(("jobs",))  # it starts again, on the queues of these configs
        self._tasks.make_all_due()
        if loaded is not earlier:
            self._retire(earlier)
        event = "config_loaded" if loaded is earlier else "config_reloaded"
        log.info(event, watches=len(loaded.watches))
        if not loaded.routing.names:
            log.warning("nowhere_to_page", remedy="set `slack`, `alertmanager` or `webhook`")

    def _retire(self, earlier: Loaded) -> None:
        """Work under way finishes with the config that it began with."""
        old, new = earlier.project.settings, self.project.settings
        if (old.listen, old.store, old.store_file) != (new.listen, new.store, new.store_file):
            log.warning("restart_needed", why="`listen` and `store` are read only at a start")
        if old.log_level != new.log_level:
            configure_logs(new.log_level)
        if old.slack != new.slack:
            self._tasks.cancel(("slack",))  # it starts again, with the new settings
        users = self._tasks.under_way("run", "confirm", "deliver", "edit", "tick", "outage")

        async def close() -> None:
            try:
                if users:
                    await asyncio.wait(users)
            finally:
                await _close(earlier)

        self._tasks.start(("retire", str(id(earlier))), close)


def _queue(watch: Watch) -> str:
    """Each config of a watch has its own, so a run is offered only to workers that can make it."""
    return digest_of([watch.name, watch.config_digest])


def _tick_seconds(watch: Watch) -> float:
    periods = [YEAR.total_seconds() / each.runs_per_year for each in watch.schedules.values()]
    return min([watch.settings.drift.remind_every / 4, *periods])


async def _close(loaded: Loaded) -> None:
    await asyncio.gather(loaded.routing.aclose(), *(watch.aclose() for watch in loaded.watches))

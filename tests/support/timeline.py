"""A real watcher, store and courier on a clock that the test moves."""

from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from driftwatch.app.commands import baselines, incidents
from driftwatch.app.delivery.sender import OutboxSender
from driftwatch.app.reports.status import status_of
from driftwatch.app.watcher import Watcher
from driftwatch.engine.alerting.transaction import Messaging
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from driftwatch.engine.context import Context
from driftwatch.records.cases import Tier
from driftwatch.records.runs import RunState
from driftwatch.store.database import Store
from tests.support.chat_server import ChatServer
from tests.support.projects import Folder
from tests.support.slack_server import SlackServer

START = datetime(2026, 3, 3, 12, 30, tzinfo=UTC)  # a Tuesday


@asynccontextmanager
async def timeline(root, cases, *, start=START, **watch):
    """Not yet started: call `approve()` or `load()`. The model answers `right`, but to `broken`."""
    with ChatServer() as server, SlackServer() as slack:
        folder = Folder(root, server, cases, **watch)
        folder.config["slack"] = {"webhook_url": slack.webhook_url}
        folder.save()
        with Store(load_project(folder.path).store_address, root, durable=False) as store:
            line = Timeline(folder, server, slack, store, start)
            try:
                yield line
            finally:
                await line.stop()


class Timeline:
    def __init__(self, folder, server, slack, store, now):
        self.folder, self.server, self.slack, self.store = folder, server, slack, store
        self.now = now
        self.broken = set()
        self.watcher = None
        self._last_slots = {}  # by tier, the slot of the last run that was queued
        server.answer = lambda prompt: "wrong" if prompt in self.broken else "right"

    def clock(self):
        return self.now

    async def approve(self, repeats=10, only_new=False):
        """Record a baseline as the command does, and load it."""
        self.folder.save()
        watch = load_watch(load_project(self.folder.path), None)
        context = Context(watch, self.store, self.clock)
        run = await baselines.measure(context, baselines.plan_baseline(context, repeats, only_new))
        await watch.aclose()
        with self.store.write(watch.name) as session:
            new = baselines.draft(session, watch, run, "on-call", "a test", self.now)
            baselines.approve(session, watch, new, run, watch.project.baseline_path(watch.name))
        self.now += timedelta(seconds=1)
        await self.load()

    async def load(self, work=True):
        """Start, or reload from the folder; then do whatever is due."""
        since = self.watcher and self.watcher.since
        await self.stop()
        self.folder.save()
        project = load_project(self.folder.path)
        messaging = Messaging(project, project.routing())
        context = Context(load_watch(project, None), self.store, self.clock)
        self.watcher = Watcher(context, messaging, since)
        self.sender = OutboxSender(self.store, messaging.routing, self.clock)
        await self.watcher.adopt()
        if work:
            await self.work()

    async def acknowledge(self):
        await self.watcher.transact(
            lambda tx: incidents.acknowledge(tx, self.incidents()[-1].id, "on-call")
        )

    async def stop(self):
        if self.watcher:
            await self.watcher.watch.aclose()
            await self.watcher.messaging.routing.aclose()
        self.watcher = None

    async def advance(self, **length):
        """Let time pass, stopping at each slot and confirmation, and often enough to remind."""
        start, end = self.now, self.now + timedelta(**length)
        while self.now < end:
            settings = self.watcher.watch.settings
            step = min(timedelta(seconds=settings.drift.remind_every / 8), timedelta(days=1))
            schedules = [*self.watcher.watch.schedules.values(), settings.schedule.of("digest")]
            slots = [when.next_after(self.now) for when in schedules if when]
            due = [each.due_at for each in self.read(lambda s: s.confirmations.pending())]
            is_first = self.now == start  # the test may have changed the store before this step
            self.now = min(at for at in (end, self.now + step, *slots, *due) if at > self.now)
            await self.work(Tier if is_first else self._tiers_with_a_new_slot())

    def _tiers_with_a_new_slot(self):
        schedules = self.watcher.watch.schedules
        return [
            tier
            for tier in Tier
            if tier in schedules and schedules[tier].latest(self.now) != self._last_slots.get(tier)
        ]

    async def work(self, tiers=Tier):
        for tier in tiers:
            if run := await self.watcher.enqueue(tier):
                self._last_slots[tier] = run.slot
        while await self._next_job():
            pass
        await self.watcher.tick()
        await self.sender.deliver_all()

    async def _next_job(self):
        for each in self.read(lambda s: s.confirmations.pending()):
            if each.due_at <= self.now and await self.watcher.confirm(each):
                return True
        for run in self.read(lambda s: s.runs.active()):
            if run.state is RunState.QUEUED:
                return await self.watcher.execute(run)
        return False

    def read(self, work):
        with self.store.read() as session:
            return work(session)

    def status(self):
        return self.read(lambda session: status_of(session, "bot", self.now))

    def incidents(self):
        """Every one, oldest first."""
        found = self.read(lambda s: s.incidents.recent("bot", datetime(2000, 1, 1, tzinfo=UTC)))
        return sorted(found, key=lambda incident: incident.id)

    def states(self):
        return [(incident.kind, incident.state) for incident in self.incidents()]

    def messages(self, *kinds):
        """Those for Slack, delivered or not. With no kind named, all that are about incidents."""
        letters = self.read(lambda session: session.outbox.entries("bot"))
        found = [letter.message for letter in letters if letter.destination == "slack"]
        return [each for each in found if (each.kind in kinds if kinds else each.incident)]

    def told(self):
        return [message.kind for message in self.messages()]

    def notices(self):
        return [message.code for message in self.messages("notice")]

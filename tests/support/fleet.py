"""Several watches or environments on one store and one clock, each with a model of its own."""

import asyncio
from contextlib import ExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta

from driftwatch.app.commands import baselines
from driftwatch.app.delivery.sender import OutboxSender
from driftwatch.app.reports.status import status_of
from driftwatch.app.watcher import Watcher
from driftwatch.engine.alerting.transaction import Messaging
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watches
from driftwatch.engine.context import Context
from driftwatch.records.cases import Tier
from driftwatch.records.runs import RunState
from driftwatch.store.database import Store
from tests.support.chat_server import ChatServer
from tests.support.projects import Folder
from tests.support.slack_server import SlackServer
from tests.support.timeline import START

ON_REQUEST = dict.fromkeys(("smoke", "full", "holdout", "digest", "recheck"))


@asynccontextmanager
async def fleet(root, cases, environments=("eu", "us", "staging"), **watch):
    """Not yet started. Each model answers `right`, but to the prompts in `broken[name]`."""
    with ExitStack() as stack:
        servers = {name: stack.enter_context(ChatServer()) for name in environments}
        slack = stack.enter_context(SlackServer())
        settings = {"schedule": ON_REQUEST, "repeats": 2, "replies": False, **watch}
        folder = Folder(root, servers[environments[0]], cases, **settings)
        folder.watch["environments"] = {
            name: {"target": {"base_url": server.url}, "page": name != "staging"}
            for name, server in servers.items()
        }
        folder.config["slack"] = {"webhook_url": slack.webhook_url, "mention": "@here"}
        folder.save()
        address = load_project(folder.path).store_address
        found = Fleet(
            folder, servers, slack, stack.enter_context(Store(address, root, durable=False))
        )
        try:
            yield found
        finally:
            await found.stop()


class Fleet:
    def __init__(self, folder, servers, slack, store):
        self.folder, self.servers, self.slack, self.store = folder, servers, slack, store
        self.now, self.watchers = START, {}
        self.broken = {name: set() for name in servers}
        for name, server in servers.items():
            server.answer = lambda prompt, n=name: "wrong" if prompt in self.broken[n] else "right"

    def clock(self):
        return self.now

    async def approve(self, repeats=6):
        self.folder.save()
        for watch in load_watches(load_project(self.folder.path)):
            context = Context(watch, self.store, self.clock)
            run = await baselines.measure(context, baselines.plan_baseline(context, repeats, False))
            await watch.aclose()
            with self.store.write(watch.name) as session:
                new = baselines.draft(session, watch, run, "on-call", "a test", self.now)
                baselines.approve(session, watch, new, run, watch.project.baseline_path(watch.name))
        self.now += timedelta(seconds=1)
        await self.load()

    async def load(self):
        await self.stop()
        self.folder.save()
        project = load_project(self.folder.path)
        self.messaging, watches = Messaging(project, project.routing()), load_watches(project)
        self.watchers = {
            each.name: Watcher(Context(each, self.store, self.clock), self.messaging)
            for each in watches
        }
        self.sender = OutboxSender(self.store, self.messaging.routing, self.clock, watches)
        for watcher in self.watchers.values():
            await watcher.adopt()

    async def stop(self):
        for watcher in self.watchers.values():
            await watcher.watch.aclose()
            await watcher.messaging.routing.aclose()

    async def run(self, *names, tier=Tier.FULL, deliver=True):
        """A run of each, or of all, and then the confirmations that follow."""
        self.now += timedelta(minutes=1)
        for name in names or self.watchers:
            await self.watchers[name].transact(lambda tx: tx.request_run(tier))
        await self.work(deliver)

    async def work(self, deliver=True):
        while await self._next_job():
            pass
        for watcher in self.watchers.values():
            await watcher.tick()
        if deliver:
            await self.sender.deliver_all()

    async def kill_while_sending(self):
        """The sender is cut off once Slack has its request, and a new daemon starts."""
        requests, self.slack.failure = self.slack.requests, "silence"
        work = asyncio.create_task(self.sender.deliver_all())
        while not work.done() and self.slack.requests == requests:  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        work.cancel()
        await asyncio.wait([work])
        self.slack.failure = None
        await self.load()

    async def _next_job(self):
        for run in self.read(lambda s: s.runs.active()):
            if run.state is RunState.QUEUED:
                return await self.watchers[run.watch].execute(run)
        for each in sorted(self.read(lambda s: s.confirmations.pending()), key=lambda c: c.due_at):
            self.now = max(self.now, each.due_at)
            if await self.watchers[each.watch].confirm(each):
                return True
        return False

    def read(self, work):
        with self.store.read() as session:
            return work(session)

    def status(self, name):
        return self.read(lambda session: status_of(session, name, self.now))

    def incidents(self):
        found = self.read(lambda s: s.incidents.recent(None, datetime(2000, 1, 1, tzinfo=UTC)))
        return sorted(found, key=lambda incident: incident.id)

    def calls(self):
        """The Slack messages that mention on-call."""
        return [text for text in self.slack.texts() if "@here" in text or "<!here>" in text]

"""Daemons and workers as real processes, several at a time, with a model that a test can hold."""

import asyncio
import json
from contextlib import ExitStack, contextmanager

from sqlalchemy import text

from driftwatch.store.database import Store
from tests.support.chat_server import ChatServer
from tests.support.commands import start_command
from tests.support.programs import free_port
from tests.support.projects import Folder, Served, numbered_cases, wait_for
from tests.support.slack_server import SlackServer

YEARLY = "0 0 1 1 *"  # its last slot is owed, so it runs once, at the start


@contextmanager
def site(root, address=None, cases=None, **watch):
    with ExitStack() as stack:
        server, slack = stack.enter_context(ChatServer()), stack.enter_context(SlackServer())
        watch = {"schedule": {"smoke": None, "full": YEARLY}, "repeats": 1} | watch
        watch.setdefault("drift", {"confirm_after": 0})
        folder = Folder(root / "project", server, cases or numbered_cases(4), **watch)
        folder.config["store"] = address or f"sqlite:///{root}/store/driftwatch.db"
        folder.config["slack"] = {"webhook_url": slack.webhook_url}
        folder.save()
        store = stack.enter_context(Store(folder.config["store"], root))
        yield Site(root, folder, server, slack, store, stack)


class Site:
    """The model answers `right`, but to the prompts in `broken`; those in `held` wait."""

    def __init__(self, root, folder, server, slack, store, stack):
        self.folder, self.server, self.slack, self.store = folder, server, slack, store
        self.broken, self.held, self.waiting = set(), set(), set()
        self.started = []
        self._root, self._stack = root, stack
        server.answer = self._answer

    async def _answer(self, prompt):
        while prompt in self.held:
            self.waiting.add(prompt)
            await asyncio.sleep(0.05)
        return "wrong" if prompt in self.broken else "right"

    def start(self, *words, config=None, **options):
        """The command, which is killed at the end of the test. See `start_command` for options."""
        listen, log = f"127.0.0.1:{free_port()}", self._root / f"{len(self.started)}.log"
        words = [*words, "--config", config or self.folder.path]
        env = self.folder.env | {"DRIFTWATCH_LISTEN": listen}
        process = start_command(words, self._root, env, log, **options)
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        self.started.append(Process(process, f"http://{listen}", log, self.folder))
        return self.started[-1]

    def serve(self, *words, **options):
        daemon = self.start("serve", *words, **options)
        wait_for(daemon.ready, 120)
        return daemon

    def worker(self, **options):
        worker = self.start("worker", **options)
        worker.wait_for("config_loaded")
        return worker

    def sql(self, query, **values):
        with self.store.engine.connect() as connection:
            result = connection.execute(text(query), values)
            rows = [tuple(row) for row in result] if result.returns_rows else None
            connection.commit()
        return rows

    def runs(self, state=None):
        """The daemon's, oldest first."""
        with self.store.read() as session:
            found = session.runs.recent(purpose="watch")[::-1]
        return [run for run in found if state in (None, run.state)]

    def incidents(self):
        """The open ones."""
        with self.store.read() as session:
            return session.incidents.open()

    def said(self, words):
        return [message for message in self.slack.texts() if words in message]


class Process(Served):
    def wait_for(self, event, count=1):
        def logged():
            running = self.process.poll() is None
            found = self.events(event)
            assert running or len(found) >= count, self.log.read_text()
            return len(found) >= count and found

        return wait_for(logged, 120)

    def status(self, path):
        try:
            self.get(path)
        except OSError as error:
            return getattr(error, "code", None)
        return 200

    def errors(self):
        entries = map(json.loads, self.log.read_text().split("\n")[:-1])
        return [entry for entry in entries if entry["level"] == "error"]

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()

"""For crashes.py: the project, its model and pager, and daemons that are forked."""

import asyncio
import gc
import importlib
import io
import json
import os
import resource
import signal
import socket
import sys
import time
import traceback
from contextlib import asynccontextmanager, redirect_stderr
from datetime import UTC, datetime
from pathlib import Path

from aiohttp import web
from chat import REPLIES
from rig import TOKEN, free_port

from driftwatch.app.daemon.daemon import Role
from driftwatch.app.daemon.process import run_until_stopped
from driftwatch.suites.labels import Item, Labels
from driftwatch.suites.labels_file import labels_bytes
from driftwatch.web.server import listening

CASES = 3
ROLES = {"serve": Role.BOTH, "serve --no-worker": Role.SCHEDULER, "worker": Role.WORKER}


def warm_up(folder, stand_ins, *, with_postgres):
    """Run a daemon here until it has paged, so that no fork has to import what that takes."""

    @asynccontextmanager
    async def until_paged(daemon):
        async def stop():
            paged = False
            while not paged:
                await asyncio.sleep(0.1)
                paged = any(message["kind"] == "page" for message in stand_ins.received())
            signal.raise_signal(signal.SIGTERM)

        stopping = asyncio.create_task(stop())
        async with listening(daemon):
            yield
        await stopping

    folder.mkdir()
    write_project(folder, stand_ins.origin, "sqlite:///store.db")
    stand_ins.set_broken(True)
    with redirect_stderr(io.StringIO()):
        run_until_stopped(folder / "driftwatch.yaml", None, Role.BOTH, until_paged)
    stand_ins.forget_received()
    if with_postgres:
        importlib.import_module("driftwatch.store.jobs")
    gc.freeze()


def write_project(folder, origin, store):
    """One watch pages whenever its model breaks, and one takes labels. Gives the daemon's URL."""
    cases = (
        {"case_id": f"case-{n}", "input": f"Question {n}?", "checks": [{"contains": "42"}]}
        for n in range(CASES)
    )
    (folder / "cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
    rubric = {"version": "1", "criteria": {"correct": {"question": "Is the answer right?"}}}
    (folder / "rubric.json").write_text(json.dumps(rubric))
    item = Item("item", "Question 0?", "42", ("correct",), datetime.now(UTC))
    (folder / "labels").mkdir()
    (folder / "labels" / "judged.jsonl").write_bytes(labels_bytes(Labels.of([item], [])))
    target = {"kind": "openai", "base_url": f"{origin}/v1", "model": "stand-in", "api_key": "none"}
    common = {"target": target, "cases": ["cases.jsonl"], "repeats": 1}
    paging = {
        "schedule": {"smoke": None, "full": "@every 250ms"},
        "bars": {"critical": ["default"]},
        "drift": {"confirm_after": 0},
    }
    judged = {
        "schedule": {"smoke": None, "full": None},
        "judge": {"target": target | {"model": "judge"}, "rubric": "rubric.json"},
    }
    listen = f"127.0.0.1:{free_port()}"
    config = {"listen": listen, "store": store, "webhook": {"url": f"{origin}/pager"}}
    config["web"] = {"token": TOKEN}
    config["watches"] = {"paging": common | paging, "judged": common | judged}
    (folder / "driftwatch.yaml").write_text(json.dumps(config))
    return f"http://{listen}"


def fork(work):
    """Gives the child's process id."""
    sys.stdout.flush()
    if pid := os.fork():
        return pid
    try:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def limit_file_size(pid, limit):
    hard = resource.prlimit(pid, resource.RLIMIT_FSIZE)[1]
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (hard if limit is None else limit, hard))


class Process:
    """What the command does once it has imported its modules. `on_line` is given its log."""

    def __init__(self, folder, words, on_line):
        self.words, self._folder, self._on_line = words, folder, on_line
        self._log, writer = os.pipe()  # a limit on the size of files does not stop a pipe
        self._unread = b""

        def run():
            os.dup2(writer, 2)
            beside = () if words == "worker" else (listening,)
            run_until_stopped(folder / "driftwatch.yaml", None, ROLES[words], *beside)

        self.pid = fork(run)
        os.close(writer)
        os.set_blocking(self._log, False)

    def again(self):
        return Process(self._folder, self.words, self._on_line)

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def has_exited(self, options=os.WNOHANG):
        exited = os.waitpid(self.pid, options)[0]
        try:
            while piece := os.read(self._log, 2**16):
                *lines, self._unread = (self._unread + piece).split(b"\n")
                for line in lines:
                    self._on_line(line.decode())
        except BlockingIOError:
            pass
        if exited:
            os.close(self._log)
        return bool(exited)

    def kill(self):
        os.kill(self.pid, signal.SIGKILL)
        self.has_exited(0)

    def stop(self):
        os.kill(self.pid, signal.SIGTERM)
        deadline = time.monotonic() + 60
        while not self.has_exited():
            if time.monotonic() > deadline:
                self._on_line(f"`{self.words}` was still running a minute after SIGTERM")
                self.kill()
                return
            time.sleep(0.05)


class StandIns:
    """The model, the judge and the pager, in a process of their own."""

    def __init__(self, folder):
        self._broken, self._received = folder / "broken", folder / "received.jsonl"
        self._received.touch()
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
            self._pid = fork(lambda: self._serve(listener))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)

    def set_broken(self, broken):
        self._broken.touch() if broken else self._broken.unlink(missing_ok=True)

    def received(self):
        return [json.loads(line) for line in self._received.read_text().splitlines()]

    def forget_received(self):
        self._received.write_text("")

    def _serve(self, listener):
        async def complete(request):
            asked = await request.json()
            text = "41" if self._broken.exists() and "Question 0" in str(asked) else "42"
            if asked["model"] == "judge":
                text = json.dumps({"correct": {"reason": "it is", "verdict": "pass"}})
            choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            return web.json_response(REPLIES[request.path] | {"choices": [choice]})

        async def page(request):
            message = await request.json()
            with self._received.open("a") as received:
                received.write(json.dumps(message) + "\n")
            await asyncio.sleep(0.02)  # so that some kills land between a send and its mark
            return web.Response()

        sys.stderr = None  # a client that is killed in mid-request is no news here
        app = web.Application()
        app.add_routes([web.post("/v1/chat/completions", complete), web.post("/pager", page)])
        web.run_app(app, sock=listener, access_log=None, print=None)

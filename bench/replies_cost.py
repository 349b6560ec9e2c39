"""What watching for changed replies costs the daemon, in CPU time and in the store.

    python bench/replies_cost.py [--cases N] [--rounds N]

Two watches, one with `replies: false`, take turns at full runs against a server that answers at
once with 150 words. The exit status is 1 where a figure misses its target.
"""

import argparse
import asyncio
import json
import random
import sqlite3
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from aiohttp import web
from rig import Targets, free_port, running, write_project

from driftwatch.app.commands import baselines
from driftwatch.app.daemon.logs import configure_logs
from driftwatch.app.watcher import Watcher
from driftwatch.engine.alerting.transaction import Messaging
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from driftwatch.engine.context import Context
from driftwatch.records.cases import Tier

WORDS = [first + vowel + last for first in "bcdfghkl" for vowel in "aeiou" for last in "xyz"]


def serve(port):
    usual = random.choices(WORDS, k=150)
    texts = [
        " ".join(random.choice(WORDS) if random.random() < 0.1 else word for word in usual)
        for _ in range(200)
    ]

    async def complete(request):
        await request.read()
        message = {"role": "assistant", "content": f"42 {random.choice(texts)}"}
        body = {"model": "stand-in-1", "choices": [{"message": message, "finish_reason": "stop"}]}
        return web.Response(text=json.dumps(body), content_type="application/json")

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", complete)
    web.run_app(app, host="127.0.0.1", port=port, access_log=None, print=None)


async def started(project, store):
    watch = load_watch(project, None)
    context = Context(watch, store)
    run = await baselines.measure(context, baselines.plan_baseline(context, 4, only_new=False))
    await watch.aclose()
    with store.write("bench") as session:
        baseline = baselines.draft(session, watch, run, "bench", "bench", context.clock())
        baselines.approve(session, watch, baseline, run, project.baseline_path("bench"))
    context = Context(load_watch(project, None), store)
    watcher = Watcher(context, Messaging(project, project.routing()))
    await watcher.adopt()
    return watcher


def stored_bytes(watcher):
    with sqlite3.connect(watcher.context.store.file) as database:
        pages, size = (
            database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "page_size")
        )
    return pages * size


async def compare(root, origin, cases, rounds, targets):
    with ExitStack() as stores:
        watchers = []
        for watched in (False, True):
            write_project(root / str(watched), origin, cases, replies=watched)
            project = load_project(root / str(watched) / "driftwatch.yaml")
            watchers.append(await started(project, stores.enter_context(project.open_store())))
        at_first, seconds = stored_bytes(watchers[0]), ([], [])
        for _ in range(rounds):
            for watcher, own in zip(watchers, seconds, strict=True):
                run = await watcher.transact(lambda tx: tx.request_run(Tier.FULL))
                before = time.process_time()
                await watcher.execute(run)
                own.append(time.process_time() - before)
        without, with_it = map(stored_bytes, watchers)
        for watcher in watchers:
            await watcher.watch.aclose()
    off, on = map(median, seconds)
    targets.at_most(f"CPU time of a run, {off:.2f} s → {on:.2f} s", (on / off - 1) * 100, 10, "%")
    # The reference has a fixed size. Replies are kept for 90 days by default.
    added, retained = with_it - without, (without - at_first) / rounds * 90
    label = f"the store, {added / 1024:.0f} KiB more, against 90 nightly runs"
    targets.at_most(label, added / retained * 100, 20, "%")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--serve", type=int, help=argparse.SUPPRESS)
    asked, targets, port = parser.parse_args(), Targets(), free_port()
    if asked.serve:
        return serve(asked.serve)
    configure_logs("error")
    origin = f"http://127.0.0.1:{port}"
    with (
        running([sys.executable, __file__, "--serve", str(port)], origin),
        TemporaryDirectory() as scratch,
    ):
        asyncio.run(compare(Path(scratch), origin, asked.cases, asked.rounds, targets))
    return targets.missed


if __name__ == "__main__":
    sys.exit(main())

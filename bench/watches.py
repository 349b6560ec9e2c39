"""Many hourly watches that fall due together, on SQLite, while the daemon is probed. Linux only.

    python bench/watches.py [--spare SECONDS] [COUNT...]

Each watch has 20 cases, a baseline of its own and 200 earlier runs, and its replies take 200 ms.
The daemon makes a round of runs when it starts, rests, and makes the measured round at "the hour",
which is set to a minute that is about to come.

The exit status is 1 where a figure misses its target.
"""

import argparse
import asyncio
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event

from rig import (
    KEY,
    TOKEN,
    Targets,
    chat_server,
    cpu_seconds,
    daemon,
    finished_runs,
    free_port,
    get,
    milliseconds,
    wait_for_runs,
)

from driftwatch.app.commands.record_baseline import Options, record_baseline
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watches
from driftwatch.engine.context import Context
from driftwatch.records.clock import utc_now
from driftwatch.records.runs import Purpose, Run, RunState

CASES, EARLIER_RUNS = 20, 200
# Each address, the seconds between requests, and the most milliseconds that one may take.
PROBES = (("/healthz", 0.05, 100), ("/", 5, 500), ("/metrics", 5, 500))


def write_config(folder, origin, count, minute=0):
    target = {"kind": "openai", "base_url": f"{origin}/v1", "model": "stand-in", "api_key": KEY}
    schedule = {"full": f"{minute} * * * *"}
    watches = {
        f"watch-{n}": {"target": target, "cases": [f"cases-{n}.jsonl"], "schedule": schedule}
        for n in range(count)
    }
    listen = f"127.0.0.1:{free_port()}"
    config = {"listen": listen, "web": {"token": TOKEN}, "watches": watches}
    (folder / "driftwatch.yaml").write_text(json.dumps(config, indent=1))
    return f"http://{listen}"


def prepare(folder, origin, count):
    for n in range(count):
        rows = (
            {"case_id": f"case-{i}", "category": f"category-{i % 4}", "input": f"{n} + {i}?"}
            for i in range(CASES)
        )
        lines = (json.dumps(row | {"checks": [{"contains": "42"}]}) + "\n" for row in rows)
        (folder / f"cases-{n}.jsonl").write_text("".join(lines))
    write_config(folder, origin, count)
    project = load_project(folder / "driftwatch.yaml")
    with project.open_store() as store:
        run_ids = asyncio.run(approve(load_watches(project, None), store))
        for watch, run_id in zip(load_watches(project, None), run_ids, strict=True):
            with store.write() as session:
                add_history(session, watch, run_id)


async def approve(watches, store):
    """Gives the id of each baseline's run."""
    at_once = asyncio.Semaphore(40)

    async def record(watch):
        async with at_once:
            recorded = await record_baseline(Context(watch, store), Options("bench", "bench", 3))
            await watch.aclose()
        return recorded.run_id

    return await asyncio.gather(*map(record, watches))


def add_history(session, watch, run_id):
    """The baseline's result again, as the result of each earlier hour."""
    result, counts = session.runs.get(run_id), session.runs.counts(run_id)
    result = replace(result, purpose=Purpose.WATCH, baseline_digest=watch.baseline_digest)
    for hours in range(EARLIER_RUNS + 1, 1, -1):
        at = utc_now() - timedelta(hours=hours)
        run_id = Run.queued(watch.name, result.tier, Purpose.WATCH, at).id
        run = replace(result, id=run_id, started_at=at, finished_at=at + timedelta(seconds=2))
        session.runs.add(replace(run, state=RunState.RUNNING))
        session.runs.finish(run, counts)


def probe(url, pause, done):
    waits = []
    while not (waits and done.wait(pause)):
        waits.append(milliseconds(lambda: get(url)))
    return waits


def probed_round(folder, url, proc, runs):
    """Its seconds, its seconds of CPU, and the milliseconds that each address took."""
    started, cpu, done = time.time(), cpu_seconds(proc), Event()
    with ThreadPoolExecutor(len(PROBES)) as pool:
        waits = {path: pool.submit(probe, url + path, pause, done) for path, pause, _ in PROBES}
        try:
            wait_for_runs(folder, runs)
        finally:
            done.set()
        seconds, cpu = time.time() - started, cpu_seconds(proc) - cpu
    return seconds, cpu, {path: each.result() for path, each in waits.items()}


def measure(folder, origin, count, spare, targets):
    """Gives the seconds, and the seconds of CPU, of the round at the hour."""
    prepare(folder, origin, count)
    hour = (time.time() + spare + 0.4 * count) // 60 * 60 + 60
    url = write_config(folder, origin, count, time.gmtime(hour).tm_min)
    started = time.time()
    with daemon(folder, url) as proc:
        print(f"{count} watches\nready after {time.time() - started:.1f} s")
        seconds, cpu, waits = probed_round(folder, url, proc, count)
        print(f"the round at the start: {seconds:.1f} s, {cpu:.1f} s of CPU; slowest answers:")
        print(*(f"  {path} {max(each):.0f} ms" for path, each in waits.items()))
        if (rest := hour - time.time()) < 1 or finished_runs(folder) != count:
            sys.exit("the round at the start ran into the hour; raise --spare")
        before = cpu_seconds(proc)
        time.sleep(rest)
        print(f"at rest for {rest:.0f} s: {(cpu_seconds(proc) - before) / rest:.1%} of a core")
        seconds, cpu, waits = probed_round(folder, url, proc, 2 * count)
        states = [each["state"] for each in json.loads(get(f"{url}/api/status"))["watches"]]
        peak = int((proc / "status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    targets.at_most(f"the round at the hour ({cpu:.1f} s of CPU)", seconds, 90, " s")
    targets.at_least("watches at baseline", states.count("at_baseline"), count)
    targets.at_most("peak memory", peak, 250, " MiB")
    for path, _, limit in PROBES:
        what = f"{path}, slowest of {len(waits[path])} (median {median(waits[path]):.0f} ms)"
        targets.at_most(what, max(waits[path]), limit, " ms")
    return seconds, cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("counts", nargs="*", type=int, default=[20, 200], metavar="COUNT")
    parser.add_argument("--spare", type=float, default=10, help="more time for the first round")
    asked, targets, figures = parser.parse_args(), Targets(), {}
    for count in asked.counts:
        with TemporaryDirectory() as scratch, chat_server(0.2) as origin:
            figures[count] = measure(Path(scratch), origin, count, asked.spare, targets)
    if (few := min(figures)) < (many := max(figures)):
        for place, what in enumerate(("time", "CPU time")):
            ratio = figures[many][place] / figures[few][place]
            targets.at_most(f"{many} watches against {few}, {what}", ratio, many / few, "×")
    return targets.missed


if __name__ == "__main__":
    sys.exit(main())

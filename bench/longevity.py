"""The daemon at rest, over 2,000 runs, and with a year of history. Linux only.

    python bench/longevity.py [rest] [soak] [year] [year-postgresql]

With no section named, it runs the first three. The last starts a PostgreSQL server of its own.

The exit status is 1 where a figure misses its target.
"""

import asyncio
import random
import sys
import time
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

from rig import (
    BEARER,
    DRIFTWATCH,
    Targets,
    chat_server,
    cpu_seconds,
    daemon,
    finished_runs,
    get,
    milliseconds,
    postgres,
    resident_mib,
    wait_for_runs,
    whole_process,
    write_project,
)
from sqlalchemy import text

from driftwatch.app.daemon.logs import configure_logs
from driftwatch.app.reconciler import reconcile
from driftwatch.app.reports.status import status_of
from driftwatch.app.watcher import Watcher
from driftwatch.engine.alerting.transaction import Messaging
from driftwatch.engine.config.project import load_project
from driftwatch.engine.config.watch import load_watch
from driftwatch.engine.context import Context
from driftwatch.engine.measuring import runs
from driftwatch.engine.measuring.sampler import Measurement
from driftwatch.engine.observations import Ended, Problem
from driftwatch.monitors.blind.monitor import BLIND
from driftwatch.records.attempts import Attempt, CheckResult, Grade, Outcome
from driftwatch.records.calls import Identity, Provenance, Reply, Usage
from driftwatch.records.cases import Tier
from driftwatch.records.clock import utc_now
from driftwatch.records.counts import CaseCounts
from driftwatch.records.incidents import Ending, FallenCase, Finding
from driftwatch.records.runs import Purpose, Run, Verdict

CASES, SMOKE = 1000, 20
MODEL = Identity("stand-in", ("stand-in-1",), (), Provenance.REPORTED)
USAGE = Usage(1, 12, 6, None, 0.2)
GRADES = {
    True: Grade(Outcome.PASS, (), (CheckResult("contains", Outcome.PASS),)),
    False: Grade(Outcome.FAIL, ("lacks 42",), (CheckResult("contains", Outcome.FAIL, "lacks 42"),)),
}


def record_baseline(folder):
    approval = ["--approved-by", "bench", "--reason", "bench"]
    whole_process([DRIFTWATCH, "baseline", "record", *approval], folder)


def rest(folder, origin, targets):
    url = write_project(folder, origin, CASES, smoke=SMOKE)
    helps = [whole_process([DRIFTWATCH, "--help"], folder)[0] for _ in range(9)]
    targets.at_most("--help", median(helps), 0.3, " s")
    record_baseline(folder)
    with daemon(folder, url) as proc:
        wait_for_runs(folder, 2)
        urlopen(Request(f"{url}/api/watches/bench/runs?tier=full", b"", BEARER)).close()
        waits = []
        while finished_runs(folder) < 3:
            waits.append(milliseconds(lambda: get(f"{url}/healthz")))
            time.sleep(0.01)
        targets.at_most(f"slowest of {len(waits)} /healthz in a full run", max(waits), 100, " ms")
        time.sleep(2)
        before, seconds = cpu_seconds(proc), 90
        for _ in range(3):
            get(f"{url}/metrics")
            time.sleep(seconds / 3)
        busy = (cpu_seconds(proc) - before) / seconds * 100
        targets.at_most("idle, scraped every 30 s: share of a core", busy, 0.5, "%")
        targets.at_most("idle: memory", resident_mib(proc), 100, " MiB")


def soak(folder, origin, targets):
    schedule = {"smoke": None, "full": "@every 100ms"}
    url = write_project(folder, origin, 6, schedule=schedule)
    record_baseline(folder)
    with daemon(folder, url) as proc:
        figures = []
        for count in range(200, 2001, 200):
            wait_for_runs(folder, count)
            get(f"{url}/metrics")
            figures.append((resident_mib(proc), len(list((proc / "fd").iterdir()))))
    print("each 200 runs, MiB and open files:", *(f"{mib:.1f}/{files}" for mib, files in figures))
    targets.at_most(
        "growth from run 400 to 2,000: memory", figures[-1][0] - figures[1][0], 3, " MiB"
    )
    targets.at_most("the same: open files", figures[-1][1] - figures[1][1], 2)


def year_on_postgres(folder, origin, targets):
    with postgres() as cluster:
        address = cluster.new_database()
        year(folder, origin, targets, address)
        command = [DRIFTWATCH, "store", "move", "sqlite:///moved.db"]
        print("moving it to SQLite: {:.0f} s, {:.0f} MiB".format(*whole_process(command, folder)))


def size_mib(store):
    if store.file:
        return store.file.stat().st_size / 2**20
    with store.engine.connect() as connection:
        return connection.scalar(text("SELECT pg_database_size(current_database())")) / 2**20


def year(folder, origin, targets, store_address=None):
    url = write_project(folder, origin, CASES, smoke=SMOKE, store=store_address)
    record_baseline(folder)
    project = load_project(folder / "driftwatch.yaml")
    watch = load_watch(project, None)
    configure_logs("error")
    with project.open_store() as store:
        watcher = Watcher(Context(watch, store), Messaging(project, project.routing()))
        run = asyncio.run(live_a_year(watcher, targets))
        with store.read() as session:
            took = median(
                milliseconds(lambda: status_of(session, "bench", utc_now())) for _ in "12345"
            )
        targets.at_most("status's query", took, 200, " ms")
        print(f"the store: {size_mib(store):.0f} MiB, with no reply pruned")
    project.path.write_text(
        project.path.read_text().replace("{", '{"retention": {"replies": null}, ', 1)
    )
    pages = ["/metrics", "/", "/watches/bench", "/watches/bench?days=365", "/incidents"]
    pages += ["/incidents/1", f"/runs/{run.id}", f"/runs/{run.id}/case?id=case-1", "/api/status"]
    with daemon(folder, url):
        wait_for_runs(folder, 2)
        for page in pages:
            took = median(milliseconds(lambda page=page: get(url + page)) for _ in range(5))
            targets.at_most(page.replace(run.id, "RUN"), took, 200, " ms")


async def live_a_year(watcher, targets):
    """History is written straight to the store, and then real runs are decided against it."""
    watch, store, chance = watcher.watch, watcher.context.store, random.Random(1)
    await watcher.adopt()
    start = utc_now() - timedelta(hours=8760 + 26)
    for day in range(365):
        with store.write() as session:
            for hour in range(24):
                at = start + timedelta(days=day, hours=hour)
                add_run(session, watch, Tier.SMOKE, at, chance)
            run = add_run(session, watch, Tier.FULL, at, chance)

    for tier in (Tier.SMOKE, Tier.FULL):
        deciding = []
        for _ in range(3):
            decided = await watcher.execute(
                await watcher.transact(lambda d, t=tier: d.request_run(t))
            )
            deciding.append((utc_now() - decided.finished_at).total_seconds())
        targets.at_most(f"storing and deciding on a {tier} run", max(deciding), 1, " s")
    cases = [FallenCase(i, "c", c.tally, c.tally) for i, c in watch.baselined.items()]
    finding = Finding("planted for its page", start, cases=tuple(cases), run_id=run.id)
    await watcher.transact(
        lambda tx: reconcile(
            tx, [Problem(BLIND, finding, {}), Ended(BLIND, Ending.REPAIRED, "over")]
        )
    )
    await watch.aclose()
    return run


def add_run(session, watch, tier, at, chance):
    """One case in ten is noisy, so that the counts differ from run to run."""
    keys = watch.keys_of(tier)
    run = runs.started(Run.queued(watch.name, tier, Purpose.WATCH, at, at), watch, keys, at)
    found = Measurement({i: CaseCounts(k.digest, k.case.category) for i, k in keys.items()}, MODEL)
    attempts = []
    for case_id, key in keys.items():
        for number in (1, 2, 3):
            passed = not case_id.endswith("7") or chance.random() < 0.9
            reply = Reply(f"The answer is {42 if passed else 41}.")
            category, grade = key.case.category, GRADES[passed]
            attempts.append(Attempt(case_id, category, number, at, grade, USAGE, reply, MODEL))
            found.add(attempts[-1])
    session.runs.add(run)
    session.attempts.add(run.id, attempts)
    run = replace(runs.finished(run, found, at + timedelta(seconds=20)), verdict=Verdict.PASS)
    session.runs.finish(run, found.counts)
    return run


def main():
    sections, targets = {"rest": rest, "soak": soak, "year": year}, Targets()
    names = sys.argv[1:] or list(sections)
    sections["year-postgresql"] = year_on_postgres
    for name in names:
        with TemporaryDirectory() as scratch, chat_server(0) as origin:
            sections[name](Path(scratch), origin, targets)
    return targets.missed


if __name__ == "__main__":
    sys.exit(main())

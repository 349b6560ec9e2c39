"""A failing store is reported and survived."""

import asyncio
import resource
import shutil
import subprocess
import threading
import time
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from driftwatch.app.daemon.daemon import Daemon
from driftwatch.app.daemon.outage import PAGE_AFTER, Outage, in_time
from driftwatch.app.daemon.sources import Sources
from driftwatch.app.daemon.upkeep import close_dead_runs
from driftwatch.app.watcher import Watcher
from driftwatch.engine.alerting.transaction import Messaging
from driftwatch.engine.context import Context
from driftwatch.records.cases import Tier
from driftwatch.records.clock import utc_now
from driftwatch.records.faults import StoreError
from driftwatch.records.runs import RunState
from driftwatch.store.database import Store
from tests.app.daemon.processes import site
from tests.support.commands import COMMAND, QUICK
from tests.support.postgres import postgres
from tests.support.projects import numbered_cases, wait_for

BUSY = {"schedule": {"full": "@every 1s"}, "bars": {"critical": ["default"]}}


def assert_reported(daemon):
    daemon.wait_for("store_failed")
    wait_for(lambda: daemon.status("/readyz") == 503)
    assert daemon.status("/healthz") == 200


def assert_back_at_work(here, daemon):
    here.broken.add("q0")
    daemon.wait_for("store_recovered")
    wait_for(lambda: here.said("q0"), 120)
    wait_for(daemon.ready)
    assert {run.score.attempts for run in here.runs("finished")} == {4}


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_is_reported_and_survived(tmp_path):
    with site(tmp_path, **BUSY) as here:
        # The limit would stop its log too, so that goes through a pipe.
        daemon = here.serve(command=COMMAND, stderr=subprocess.PIPE)

        def copy_log():
            with daemon.process.stderr as lines, daemon.log.open("ab", buffering=0) as log:
                log.writelines(lines)

        threading.Thread(target=copy_log, daemon=True).start()
        daemon.wait_for("run_finished")
        here.held.add("q0")
        wait_for(lambda: here.waiting)

        limits = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        assert_reported(daemon)
        here.held.clear()
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, limits)

        assert_back_at_work(here, daemon)
        assert here.runs("interrupted")
        assert here.sql("PRAGMA integrity_check") == [("ok",)]


def test_a_restart_of_postgresql_is_reported_and_survived(tmp_path):
    with postgres() as cluster, site(tmp_path, cluster.new_database(), **BUSY) as here:
        daemon, worker = here.start("serve", "--no-worker"), here.start("worker")
        worker.wait_for("run_finished")
        here.held.add("q0")
        wait_for(lambda: here.waiting)

        cluster.stop()
        assert_reported(daemon)
        assert daemon.status("/metrics") == 503
        worker.wait_for("store_failed")
        here.held.clear()
        cluster.start()

        assert_back_at_work(here, daemon)
        for process in (daemon, worker):
            process.stop()
            assert "hunter2" not in process.log.read_text()
            assert not process.events("task_failed")


def test_a_store_that_hangs_is_reported_and_survived(tmp_path, database):
    with site(tmp_path, database, **BUSY) as here:
        daemon = here.serve(timing=replace(QUICK, store_answer=2))
        daemon.wait_for("run_finished")
        with here.store.engine.begin() as connection:
            connection.exec_driver_sql("LOCK TABLE runs")
            assert_reported(daemon)
        assert "no answer" in daemon.events("store_failed")[0]["problem"]
        assert_back_at_work(here, daemon)


async def test_a_store_that_stays_down_pages_once_and_says_when_it_is_back(tmp_path):
    with site(tmp_path) as here:
        loaded, now = Sources(here.folder.path).load(), utc_now()
        outage = Outage(lambda: now)

        async def said_after(wait):
            nonlocal now
            now += wait
            await outage.tell(loaded)
            return here.slack.texts()

        outage.begin(StoreError("a blip"))
        assert await said_after(PAGE_AFTER / 2) == []
        outage.end()
        outage.begin(StoreError("the disk is full"))
        assert await said_after(PAGE_AFTER / 2) == []
        here.slack.failure = 500
        assert await said_after(PAGE_AFTER) == []
        here.slack.failure = None
        (page,) = await said_after(timedelta(seconds=10))
        assert "the disk is full" in page
        assert await said_after(timedelta(hours=1)) == [page]
        outage.end()
        await said_after(timedelta())
        _, over = await said_after(timedelta(hours=1))
        assert "can use its store again" in over
        await loaded.routing.aclose()


async def test_the_daemon_pages_while_it_cannot_even_read_its_store(tmp_path):
    with site(tmp_path) as here:
        sources, ahead = Sources(here.folder.path), timedelta()
        daemon = Daemon(
            sources, sources.load(), here.store, lambda: utc_now() + ahead, timing=QUICK
        )
        async with daemon.running():
            for table in ("runs", "outbox"):
                here.sql(f"ALTER TABLE {table} RENAME TO lost_{table}")
            await asyncio.to_thread(wait_for, lambda: daemon.store_problem)
            ahead = PAGE_AFTER
            await asyncio.to_thread(wait_for, lambda: here.said("cannot use its store"))


async def test_a_stop_that_comes_with_the_stores_answer_is_not_dropped():
    answer = asyncio.Future()
    waiting = asyncio.create_task(in_time(answer, 60))
    await asyncio.sleep(0)
    answer.set_result(None)
    waiting.cancel()
    with pytest.raises(asyncio.CancelledError):
        await waiting


def test_a_deleted_store_pages_at_once_and_its_history_is_rescued(tmp_path):
    with site(tmp_path) as here:
        daemon = here.serve()
        (finished,) = daemon.wait_for("run_finished")
        here.store.close()
        shutil.rmtree(tmp_path / "store")

        assert_reported(daemon)
        (rescued,) = daemon.wait_for("store_rescued")
        (page,) = wait_for(lambda: here.said("cannot use its store"), 60)
        assert "driftwatch.db.rescued" in page
        refused = here.start("backup", tmp_path / "copy")
        assert refused.process.wait(60) == 2
        assert rescued["file"] in refused.log.read_text()
        daemon.stop()

        Path(rescued["file"]).rename(here.store.file)
        with Store(here.folder.config["store"], tmp_path) as store, store.read() as session:
            assert [run.id for run in session.runs.recent()] == [finished["run"]]


async def test_a_store_deleted_just_before_a_stop_is_rescued(tmp_path):
    with site(tmp_path) as here:
        sources = Sources(here.folder.path)
        here.store.hold_for_daemon()
        async with Daemon(sources, sources.load(), here.store).running():
            here.store.file.unlink()
        assert (tmp_path / "store" / "driftwatch.db.rescued").exists()


def test_a_locked_store_is_reported_before_any_write_gives_up(tmp_path):
    with site(tmp_path, **BUSY) as here:
        daemon = here.serve()
        with here.store.write():
            assert_reported(daemon)
        (failure,) = daemon.events("store_failed")
        assert f"the store {here.store} has given no answer to a write" in failure["problem"]
        assert_back_at_work(here, daemon)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_store_that_takes_small_writes_but_no_run_stays_failed(tmp_path):
    with site(tmp_path, cases=numbered_cases(60)) as here:
        here.server.answer = lambda prompt: "right " * 3400
        limit = (1000 * 1024, resource.RLIM_INFINITY)
        here.held |= {f"q{number}" for number in range(60)}
        daemon = here.serve()
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, limit)
        here.held.clear()
        assert_reported(daemon)
        assert "it cannot grow" in daemon.events("store_failed")[0]["problem"]
        time.sleep(10 * QUICK.poll)  # it tries the store at each poll
        assert daemon.status("/readyz") == 503
        assert not daemon.events("store_recovered")

        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (limit[1], limit[1]))
        daemon.wait_for("run_finished")
        (cut_off,) = here.runs("interrupted")
        assert "it cannot grow" in cut_off.reasons[0].message
        assert not here.said("keeps crashing")


@pytest.mark.parametrize("failure", ["the store failed: it is full", None])
async def test_runs_that_are_cut_off_three_times_page_with_the_cause(tmp_path, failure):
    with site(tmp_path) as here:
        loaded = Sources(here.folder.path).load()
        messaging = Messaging(loaded.project, loaded.routing)
        watcher = Watcher(Context(loaded.watches[0], here.store), messaging)
        await watcher.adopt()
        for _ in range(3):
            run = replace(await watcher.enqueue(Tier.FULL), state=RunState.RUNNING)
            with here.store.write() as session:
                session.runs.advance(run, RunState.QUEUED)
                later = utc_now() + timedelta(hours=1)
                close_dead_runs(session, later, {run.id: failure} if failure else {})
        await watcher.tick()
        (incident,) = here.incidents()
        assert incident.finding.facts[0].text.endswith(failure or "the daemon keeps crashing")
        await loaded.routing.aclose()

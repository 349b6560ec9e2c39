"""A failing store is reported and survived."""

import asyncio
import resource
import subprocess
import threading
from datetime import timedelta

import pytest

from driftwatch.daemon.daemon import Daemon
from driftwatch.daemon.outage import PAGE_AFTER, Outage
from driftwatch.daemon.sources import Sources
from driftwatch.records.faults import StoreError
from driftwatch.state.clock import utc_now
from tests.daemon.processes import site
from tests.support.postgres import postgres
from tests.support.projects import wait_for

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
        daemon = here.serve(stderr=subprocess.PIPE)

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


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_store_that_hangs_is_reported_and_survived(tmp_path, database):
    with site(tmp_path, database, **BUSY) as here:
        daemon = here.serve()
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
        daemon = Daemon(sources, sources.load(), here.store, lambda: utc_now() + ahead)
        async with daemon.running():
            for table in ("runs", "outbox"):
                here.sql(f"ALTER TABLE {table} RENAME TO lost_{table}")
            await asyncio.to_thread(wait_for, lambda: daemon.store_problem)
            ahead = PAGE_AFTER
            await asyncio.to_thread(wait_for, lambda: here.said("cannot use its store"))

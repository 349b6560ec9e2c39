"""`worker` and `serve --no-worker`: a queued run is made once, and never stranded."""

import shutil

from driftwatch.store.jobs import SCHEMA
from tests.app.daemon.processes import site
from tests.support.projects import numbered_cases, wait_for

JOBS = f"{SCHEMA}.procrastinate_jobs"


def test_sqlite_needs_no_worker_and_takes_one_daemon(tmp_path):
    with site(tmp_path) as here:
        assert "needs no worker" in here.folder.run("worker", status=2).stderr
        assert "needs no worker" in here.folder.run("serve", "--no-worker", status=2).stderr
        here.held.add("q0")
        first = here.serve()
        wait_for(lambda: here.waiting)
        assert "takes one daemon" in here.folder.run("serve", status=2).stderr
        here.held.clear()
        first.wait_for("run_finished")
        assert [run.state for run in here.runs()] == ["finished"]


def test_a_worker_makes_the_run_and_its_confirmation_whatever_happens_to_the_job(
    tmp_path, database
):
    with site(tmp_path, database, bars={"critical": ["default"]}) as here:
        here.broken.add("q1")
        replica = here.serve("--no-worker")

        def waiting():
            return here.sql(f"SELECT id FROM {JOBS} WHERE status = 'todo'")

        wait_for(waiting)
        here.sql(f"SET LOCAL search_path TO {SCHEMA}; DELETE FROM {JOBS}")
        wait_for(waiting)
        # As a worker leaves it that dies with the job in hand.
        here.sql(f"SET LOCAL search_path TO {SCHEMA}; UPDATE {JOBS} SET status = 'doing'")
        wait_for(waiting)
        assert here.server.requests == []
        assert replica.errors() == []
        here.sql(f"DROP SCHEMA {SCHEMA} CASCADE")
        replica.wait_for("store_recovered")

        worker = here.worker()
        wait_for(lambda: here.said("q1"))
        assert len(worker.events("run_finished")) == len(here.runs()) == 1
        assert worker.events("incident_paged")
        assert not worker.events("message_sent")
        wait_for(lambda: not here.sql(f"SELECT id FROM {JOBS}"))
        assert not here.sql(f"SELECT id FROM {SCHEMA}.procrastinate_events")
        worker.stop()
        assert worker.errors() == []


def test_a_worker_with_another_config_leaves_the_run_until_it_has_the_one_in_force(
    tmp_path, database
):
    with site(tmp_path, database) as here:
        old = shutil.copytree(here.folder.root, tmp_path / "old")
        here.folder.write_cases(numbered_cases(6))
        here.serve("--no-worker")
        worker = here.worker(config=old / "driftwatch.yaml")
        worker.wait_for("standing_by")
        wait_for(lambda: here.sql(f"SELECT id FROM {JOBS}"))
        assert [run.state for run in here.runs()] == ["queued"]

        shutil.copy(here.folder.root / "cases.jsonl", old)
        (finished,) = worker.wait_for("run_finished")
        assert finished["passed"] == len(here.server.requests) == 6


def test_a_run_whose_worker_is_stopped_is_made_again_by_another(tmp_path, database):
    with site(tmp_path, database) as here:
        here.held.add("q0")
        here.start("serve", "--no-worker")
        first = here.worker()
        wait_for(lambda: here.waiting)
        first.stop()
        here.held.clear()
        here.worker().wait_for("run_finished")
        assert [run.state for run in here.runs()] == ["interrupted", "finished"]

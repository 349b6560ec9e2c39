"""SIGKILL: what was committed stays, and nothing is counted twice or by halves."""

import json
import random
import time
from collections import Counter

from driftwatch.app.daemon.timing import Timing
from driftwatch.store.database import Store
from driftwatch.store.jobs import SCHEMA
from tests.app.daemon.processes import YEARLY, site
from tests.support.projects import numbered_cases, wait_for
from tests.support.slack_server import LoopbackServer

KILLS = 12  # bench/crashes.py makes 1,000
CASES, REPEATS = 6, 2
WATCHES = 50
COMMITTED = {
    "attempts": "SELECT run_seq, case_id, number, outcome, reply FROM attempts",
    "results": "SELECT id, slot, passed, failed FROM runs WHERE state = 'finished'",
    "messages": "SELECT id, incident_id, kind, message FROM outbox",
}
ALL_SENT = "SELECT count(*) = 0 FROM outbox WHERE state != 'sent'"


class Pager(LoopbackServer):
    def __init__(self):
        self.pages = []

    def answer(self, method, path, headers, body):
        if (message := json.loads(body))["kind"] == "page":
            self.pages.append(int(message["incident"]["id"]))
        return 200, {}, "ok"


def assert_sound(here, attempts_in_a_run):
    slots = here.sql("SELECT watch, tier, slot FROM runs WHERE state = 'finished' AND slot NOTNULL")
    assert len(slots) == len(set(slots))
    for state, counted, stored, has_counts in here.sql(
        """SELECT state, passed + failed + errors,
            (SELECT count(*) FROM attempts WHERE run_seq = seq AND NOT extra),
            (SELECT count(*) FROM run_counts WHERE run_seq = seq)
        FROM runs WHERE purpose = 'watch'"""
    ):
        if state == "finished":
            assert (counted, stored, has_counts) == (attempts_in_a_run, attempts_in_a_run, 1)
        else:
            assert (counted, has_counts) == (0, 0)
    # One statement, so that both are counted at one moment.
    for _, pages in here.sql(
        """SELECT id, (SELECT count(*) FROM outbox WHERE incident_id = i.id AND kind = 'page')
        FROM incidents i"""
    ):
        assert pages == 1


def let_leases_run_out(here):
    """On PostgreSQL a dead process's claims stand for a minute, which is not waited for here."""
    if here.store.shared:
        earlier = "- interval '2 minutes'"
        here.sql(f"UPDATE runs SET alive_at = alive_at {earlier} WHERE state = 'running'")
        here.sql(f"UPDATE confirmations SET leased_until = leased_until {earlier}")
        here.sql(f"UPDATE outbox SET due_at = due_at {earlier} WHERE state = 'pending'")


def use_pager(here, pager):
    del here.folder.config["slack"]
    here.folder.config["webhook"] = {"url": pager.url}
    here.folder.save()


def test_sigkill_at_random_moments_loses_nothing(tmp_path, address):
    chance = random.Random(6)
    watch = {
        "schedule": {"full": "@every 250ms"},
        "bars": {"critical": ["default"]},
        "repeats": REPEATS,
    }
    with Pager() as pager, site(tmp_path, address, numbered_cases(CASES), **watch) as here:
        use_pager(here, pager)
        here.server.delay = 0.03
        committed = {name: set() for name in COMMITTED}

        def assert_nothing_is_lost():
            for name, query in COMMITTED.items():
                now = set(here.sql(query))
                assert committed[name] <= now, name
                committed[name] = now

        def break_or_repair():
            """So that incidents open and resolve all along."""
            is_open = any(incident.kind == "critical" for incident in here.incidents())
            here.broken = set() if is_open else {"q0"}

        for _ in range(KILLS):
            daemon = here.start("serve")
            # From its first line, which comes before it has looked at what the last one left.
            daemon.wait_for("listening" if chance.random() < 0.25 else "run_finished")
            end = time.monotonic() + chance.uniform(0, 0.6)
            break_or_repair()
            assert_nothing_is_lost()
            time.sleep(max(end - time.monotonic(), 0))
            daemon.kill()
            # With no connection of the test's left open, SQLite has to recover from its log.
            here.store.engine.dispose()
            Store(address, tmp_path).close()
            assert daemon.errors() == []
            assert_nothing_is_lost()
            assert_sound(here, CASES * REPEATS)
            reported = {run["run"] for run in daemon.events("run_finished")}
            assert reported <= {result[0] for result in committed["results"]}
            let_leases_run_out(here)
            here.store.engine.dispose()

        here.broken = {"q0"}
        daemon = here.serve()
        wait_for(lambda: here.incidents() and here.sql(ALL_SENT)[0][0])
        daemon.stop()
        assert_nothing_is_lost()
        assert_sound(here, CASES * REPEATS)
        incidents = {incident_id for (incident_id,) in here.sql("SELECT id FROM incidents")}
        assert set(pager.pages) == incidents
        assert len(incidents) > KILLS // 20
        states = Counter(run.state.value for run in here.runs())
        assert states["interrupted"] >= KILLS // 10
        print(f"{KILLS} kills: runs {dict(states)}, {len(committed['attempts'])} attempts,")
        print(f"{len(incidents)} incidents, {len(pager.pages)} pages received")


def test_two_replicas_and_three_workers_run_every_watch_though_one_is_killed(tmp_path, database):
    watch = {"schedule": {"smoke": None, "full": YEARLY}, "bars": {"critical": ["default"]}}
    with Pager() as pager, site(tmp_path, database, numbered_cases(2), **watch) as here:
        here.folder.write_cases(numbered_cases(2, start=2), "falling.jsonl")
        falling = here.folder.watch | {"cases": ["falling.jsonl"]}
        watches = {f"w{n}": here.folder.watch if n % 10 else falling for n in range(WATCHES)}
        here.folder.config["watches"] = watches
        use_pager(here, pager)
        here.broken.add("q2")
        here.held |= {"q0", "q2"}
        timing = Timing(upkeep=2, tick=8, lease=10)
        victim, *workers = [here.start("worker", timing=timing) for _ in range(3)]
        for worker in (victim, *workers):
            worker.wait_for("config_loaded")
        replicas = [here.start("serve", "--no-worker", timing=timing) for _ in range(2)]
        wait_for(lambda: time.sleep(0.5) or len(here.runs("running")) >= 30, 120)
        victim.kill()
        here.held.clear()

        # The dead worker's runs are found by their silence, once their lease has run out.
        done = "SELECT count(*) FROM runs WHERE state = 'finished'"
        wait_for(lambda: time.sleep(0.5) or here.sql(done) == [(WATCHES,)], 120)
        wait_for(lambda: len(here.incidents()) == WATCHES // 10 and here.sql(ALL_SENT)[0][0], 120)
        wait_for(lambda: not here.sql(f"SELECT id FROM {SCHEMA}.procrastinate_jobs"))
        for process in (*workers, *replicas):
            process.stop()
            assert process.errors() == []

        assert_sound(here, 2)
        assert sorted(run.watch for run in here.runs("finished")) == sorted(watches)
        cut_off = here.runs("interrupted")
        assert cut_off
        assert {incident.watch for incident in here.incidents()} == set(list(watches)[::10])
        assert sorted(pager.pages) == [incident.id for incident in here.incidents()]
        shares = [len(worker.events("run_finished")) for worker in workers]
        assert sum(shares) == WATCHES
        assert all(shares)
        print(f"{len(cut_off)} runs cut off; the other workers made {shares}")

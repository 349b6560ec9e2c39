"""Starting, stopping and coming back."""

import json
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from driftwatch.records.cases import Tier
from driftwatch.records.runs import Purpose, Run, RunState, Verdict
from tests.app.daemon.processes import YEARLY, site
from tests.support.chat_server import ChatServer
from tests.support.commands import QUICK
from tests.support.projects import numbered_cases, wait_for


def test_sigterm_keeps_the_attempts_made_and_the_next_run_goes_on_from_them(tmp_path, address):
    with site(tmp_path, address, concurrency=2) as here:
        here.held.add("q0")
        daemon = here.serve()
        wait_for(lambda: here.sql("SELECT count(*) FROM attempts") == [(3,)])
        daemon.stop()
        assert [run.state for run in here.runs()] == ["interrupted"]
        assert daemon.errors() == []

        here.held.clear()
        daemon = here.serve()
        daemon.wait_for("run_finished")
        assert [run.state for run in here.runs()] == ["interrupted", "finished"]
        assert here.runs()[1].score.tally == (4, 0)
        assert len(here.server.requests) == 4 + 1  # only the call that was cut off is made again
        assert daemon.metric("pass_ratio", tier="full") == 1


def test_sigterm_finishes_the_page_that_is_being_sent(tmp_path):
    with site(tmp_path, bars={"critical": ["default"]}) as here:
        here.broken.add("q0")
        answer = here.slack.answer

        def answer_after_a_stop(*request):
            if here.incidents() and not here.said("critical"):
                here.started[0].process.terminate()
                time.sleep(0.5)  # for the stop to reach the sender
            return answer(*request)

        here.slack.answer = answer_after_a_stop
        daemon = here.start("serve")
        assert daemon.process.wait(60) == 0
        assert len(here.said("critical")) == 1
        assert here.sql("SELECT DISTINCT state, tries FROM outbox") == [("sent", 1)]


def test_after_downtime_a_tier_catches_up_once(tmp_path):
    with site(tmp_path, schedule={"smoke": None, "full": YEARLY}) as here:
        this_year = datetime(datetime.now(UTC).year, 1, 1, tzinfo=UTC)
        then = this_year.replace(year=this_year.year - 5)
        last = Run.queued("bot", Tier.FULL, Purpose.WATCH, then, then)
        ended = {"finished_at": then + timedelta(minutes=1), "verdict": Verdict.PASS}
        with here.store.write() as session:
            session.runs.add(replace(last, state=RunState.FINISHED, **ended))
        daemon = here.serve()
        daemon.wait_for("run_finished")
        here.folder.save()  # a reload looks for owed slots again
        daemon.wait_for("config_reloaded")
        daemon.stop()
        assert [run.slot for run in here.runs()] == [then, this_year]
        assert here.incidents() == []


def test_metrics_incidents_and_silences_are_the_same_after_a_restart(tmp_path, address):
    def state(daemon):
        lines = daemon.get("/metrics").splitlines()
        return [line for line in lines if line.startswith("driftwatch_")], here.incidents()

    with site(tmp_path, address, bars={"critical": ["default"]}) as here:
        here.broken.add("q0")
        daemon = here.serve()
        (incident,) = wait_for(here.incidents)
        here.folder.run("incidents", "silence", incident.id, "--for", "2h")
        wait_for(lambda: not here.sql("SELECT id FROM outbox WHERE state = 'pending'"))
        before, sent = state(daemon), len(here.slack.messages)
        assert 'driftwatch_incident_open{kind="critical",watch="bot"} 1.0' in before[0]
        assert before[1][0].silenced_until
        daemon.kill()

        daemon = here.serve()
        assert state(daemon) == before
        daemon.stop()
        assert len(here.slack.messages) == sent


def test_a_dead_provider_leaves_it_healthy_and_beating_and_logs_hold_no_secret(tmp_path, address):
    with ChatServer() as switch, site(tmp_path, address, schedule={"full": "@every 1s"}) as here:
        here.folder.watch["target"]["api_key"] = "sk-hunter2-key"
        here.folder.config |= {"heartbeat_url": f"{switch.origin}/hunter2", "log_level": "debug"}
        here.folder.save()
        here.server.status, here.slack.failure = 500, 500
        daemon = here.serve()
        for event in ("run_finished", "message_deferred", "heartbeat_failed"):
            daemon.wait_for(event)
        assert switch.received[0].path == "/hunter2"
        assert (daemon.status("/healthz"), daemon.status("/readyz")) == (200, 200)
        daemon.stop()

        log = daemon.log.read_text()
        for line in log.splitlines():
            assert {"event", "level", "timestamp"} <= json.loads(line).keys()
        assert "hunter2" not in log
        assert "hook-secret" not in log


def test_a_slow_watch_and_a_long_full_run_delay_no_smoke_run(tmp_path, address):
    cases = numbered_cases(2, smoke=1)
    with site(tmp_path, address, cases, schedule={"smoke": "@every 1s", "full": YEARLY}) as here:
        here.folder.write_cases(numbered_cases(40, smoke=40, start=100), "slow.jsonl")
        for number in range(3):
            slow = here.folder.watch | {"cases": ["slow.jsonl"]}
            here.folder.config["watches"][f"slow{number}"] = slow
        here.folder.save()
        here.held |= {"q1", *(f"q{number}" for number in range(100, 140))}
        daemon = here.serve()
        wait_for(lambda: len([run for run in here.runs("running") if run.tier == "full"]) == 4)
        finished = daemon.wait_for("run_finished", len(daemon.events("run_finished")) + 2)
        assert {(run["watch"], run["tier"]) for run in finished} == {("bot", "smoke")}


def test_watches_that_fall_due_together_start_one_after_another(tmp_path):
    with site(tmp_path, schedule={"smoke": None, "full": YEARLY}) as here:
        here.folder.config["watches"] |= dict.fromkeys(("second", "third"), here.folder.watch)
        here.folder.save()
        here.held.add("q0")  # so none may wait for another to finish
        here.serve(timing=replace(QUICK, stagger=0.3))
        wait_for(lambda: here.sql("SELECT state FROM runs") == [("running",)] * 3)
        with here.store.read() as session:
            starts = sorted(run.started_at for run in session.runs.active())
        assert min(b - a for a, b in pairwise(starts)) > timedelta(seconds=0.25)

"""A problem that is open hides no other, through the real daemon and its commands."""

import asyncio
import json

import pytest
from aiohttp import web

from tests.app.daemon.processes import site
from tests.support.projects import numbered_cases, wait_for

ON_REQUEST = {"schedule": {"smoke": None, "full": None, "holdout": None}}


def ids(*span):
    return {f"q{number}" for number in range(*span)}


def start(here):
    here.folder.config["slack"]["mention"] = "@here"
    here.folder.save()
    here.folder.record()
    return here.serve()


def run(here, daemon, tier="full"):
    """One run, and all that follows from it."""
    daemon.post(f"/api/watches/bot/runs?tier={tier}")
    settle(here)


def settle(here):
    busy = """SELECT 1 FROM runs WHERE state IN ('queued', 'running')
        UNION SELECT 1 FROM confirmations WHERE outcome IS NULL
        UNION SELECT 1 FROM outbox WHERE state = 'pending'"""
    wait_for(lambda: not here.sql(busy), 120)


def pages(here):
    return [each for each in map(json.dumps, here.slack.messages) if "<!here>" in each]


def test_a_repair_that_breaks_other_cases_pages_for_them(tmp_path):
    cases = numbered_cases(10, "orders") + numbered_cases(50, start=10)
    with site(tmp_path, cases=cases, **ON_REQUEST) as here:
        daemon, here.broken = start(here), {"q0"}
        run(here, daemon)
        here.broken = ids(10, 40)
        here.folder.run("incidents", "recheck", 1)
        settle(here)
        assert len(pages(here)) == 2
        assert {c.case_id for each in here.incidents() for c in each.finding.cases} == ids(10, 40)
        assert not here.said("back at baseline")


def test_a_fallen_case_that_now_errs_hides_no_fall_of_the_others(tmp_path):
    async def refuse(request):
        refused = (await request.json())["messages"][-1]["content"] == "q1"
        return web.Response(status=400) if refused else None

    cases = numbered_cases(10, "orders") + numbered_cases(30, start=10)
    with site(tmp_path, cases=cases, **ON_REQUEST) as here:
        daemon, here.broken = start(here), {"q0", "q1"}
        run(here, daemon)
        here.broken, here.server.raw = set(), refuse
        run(here, daemon)
        here.broken = ids(10, 40)
        run(here, daemon)
        assert len(pages(here)) == 2
        assert "spread to 30 more cases" in pages(here)[1]


def test_a_critical_case_of_an_acknowledged_fall_pages_when_it_breaks_again(tmp_path):
    cases = numbered_cases(5, "safety") + numbered_cases(30, start=5)
    with site(tmp_path, cases=cases, bars={"critical": ["safety"]}, **ON_REQUEST) as here:
        daemon, here.broken = start(here), ids(4, 9)
        run(here, daemon)
        here.broken = ids(5, 9)
        assert (
            "acknowledged by Lead" in here.folder.run("incidents", "ack", 1, "--by", "Lead").stdout
        )
        for _ in range(5):
            run(here, daemon)
        assert len(pages(here)) == 1
        here.broken = ids(4, 9)
        run(here, daemon)
        assert "1 critical case failing: q4" in pages(here)[1]


def test_a_confirmation_that_is_killed_goes_on_where_it_stopped(tmp_path):
    with site(tmp_path, cases=numbered_cases(30), **ON_REQUEST) as here:
        daemon, here.broken = start(here), ids(15)
        answer, start_at = here.server.answer, len(here.server.requests)

        async def stalling(prompt):
            if len(here.server.requests) > start_at + 30 + 70:
                await asyncio.Event().wait()
            return await answer(prompt)

        here.server.answer = stalling
        daemon.post("/api/watches/bot/runs")
        stored = "SELECT count(*) FROM attempts WHERE extra"
        wait_for(lambda: here.sql(stored)[0][0] >= 60)
        daemon.kill()
        here.server.answer, calls, kept = answer, len(here.server.requests), here.sql(stored)[0][0]
        here.serve()
        settle(here)
        assert len(pages(here)) == 1
        ((total, most),) = here.sql("SELECT count(*), max(number) - 1 FROM attempts WHERE extra")
        assert len(here.server.requests) - calls == total - kept
        assert total == 30 * most


def test_a_model_that_never_answers_is_not_green_and_its_run_ends_early(tmp_path):
    with site(tmp_path, cases=numbered_cases(60), **ON_REQUEST) as here:
        here.folder.watch["target"] |= {"timeout": 3, "retries": 2}
        daemon = start(here)
        run(here, daemon)
        here.held, calls = ids(60), len(here.server.requests)
        daemon.post("/api/watches/bot/runs")
        overview = wait_for(lambda: "no answer in" in (page := daemon.get("/")) and page)
        assert "0 of 60 attempts made" in overview
        assert "All is at baseline" not in overview
        settle(here)
        assert len(here.server.requests) - calls == 8 * 3  # the first attempts, with their retries
        assert here.folder.json("status")["watches"][0]["state"] == "no_verdict"


def test_a_gap_that_widens_pages_again_and_is_accepted_as_it_is_now(tmp_path):
    holdout = {"dir": "holdout", "key_file": "holdout.key"}
    with site(tmp_path, cases=numbered_cases(10), holdout=holdout, **ON_REQUEST) as here:
        here.folder.run("holdout", "keygen")
        here.folder.write_cases(numbered_cases(20, start=100), "clear.jsonl")
        here.folder.run("holdout", "seal", "clear.jsonl")
        daemon = start(here)
        run(here, daemon)
        for broken in (14, 19):
            here.broken = ids(100, 100 + broken)
            run(here, daemon, "holdout")
        assert "to 95.0 points" in pages(here)[1]
        here.folder.run("incidents", "accept", 1, "--approved-by", "Lead", "--reason", "known")
        for _ in range(2):
            assert daemon.metric("holdout_gap_ratio") == pytest.approx(0.95)
            assert daemon.metric("holdout_gap_reference_ratio") == pytest.approx(0.95)
            run(here, daemon, "holdout")
        assert (len(pages(here)), here.incidents()) == (2, [])

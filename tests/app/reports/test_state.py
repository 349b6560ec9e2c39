"""Green is earned. In each history the watch must not be green, and on-call is told once."""

import asyncio
from datetime import timedelta

from aiohttp import web

from driftwatch.app.commands import deploys
from driftwatch.app.daemon import upkeep
from driftwatch.records.cases import Tier
from driftwatch.web.metrics import exposition
from tests.support.chat_server import ChatServer
from tests.support.judges import FAIR, judge_settings, judged_cases
from tests.support.projects import Folder, numbered_cases, wait_for
from tests.support.slack_server import SlackServer
from tests.support.timeline import timeline

QUIET = {"schedule": {"digest": None, "recheck": None}, "drift": {"remind_every": "30d"}}


def state(line):
    """As `status` gives it, having checked that the gauge agrees."""
    found = line.status().state
    scraped = line.read(lambda session: exposition(session, {"bot": []}, line.now)).decode()
    assert f'driftwatch_at_baseline{{watch="bot"}} {float(found == "at_baseline")}' in scraped
    return found


def fail_with_500(line, prompts):
    async def raw(request):
        prompt = (await request.json())["messages"][-1]["content"]
        return web.Response(status=500) if prompt in prompts else None

    line.server.raw = raw


def test_an_emptied_case_file_is_told_and_refused_until_its_cases_are_retired(tmp_path):
    with ChatServer(lambda prompt: "right") as server, SlackServer() as slack:
        folder = Folder(tmp_path, server, numbered_cases(2))
        folder.write_cases(numbered_cases(6, start=2), "more.jsonl")
        folder.watch["cases"].append("more.jsonl")
        folder.config["slack"] = {"webhook_url": slack.webhook_url}
        folder.save()
        folder.record("--repeats", 3)
        folder.run("status", "--check", status=3)
        with folder.serving() as daemon:
            wait_for(lambda: daemon.metric("at_baseline"))
            folder.run("status", "--check")
            folder.write_cases([], "more.jsonl")
            wait_for(slack.texts)
            assert daemon.metric("at_baseline") == 0
            (shown,) = folder.json("status", "--check", status=3)["watches"]
            assert shown["state"] == "cases_missing"
            assert "6 baselined cases missing" in shown["reasons"][0]["message"]
            assert "6 baselined cases missing" in daemon.get("/")
            assert "missing" in folder.run("validate", "--require-baseline", status=2).stderr
            folder.write_cases(numbered_cases(6, start=2), "more.jsonl")
            folder.run("cases", "retire", *(f"q{n}" for n in range(2, 8)), "--reason", "stale")
            folder.run("validate", "--require-baseline")
            wait_for(lambda: daemon.metric("at_baseline"))
        assert len(slack.texts()) == 1


async def test_a_baseline_without_the_missing_cases_is_green_again(tmp_path):
    async with timeline(tmp_path, numbered_cases(6), **QUIET) as line:
        await line.approve()
        line.folder.write_cases(numbered_cases(2))
        for _ in range(2):
            await line.load()
            await line.advance(days=1)
        assert (state(line), line.notices()) == ("cases_missing", ["cases_missing"])
        approval = ("--approved-by", "lead", "--reason", "a new case")
        refused = line.folder.run("baseline", "record", "--only-new", *approval, status=2)
        assert "lack 4 baselined cases" in refused.stderr
        await line.approve()
        assert state(line) == "at_baseline"


async def test_with_no_schedule_a_run_is_evidence_for_a_day(tmp_path):
    async with timeline(tmp_path, numbered_cases(4, smoke=2), **QUIET) as line:
        await line.approve()
        await line.advance(minutes=1)
        line.folder.watch["schedule"] = QUIET["schedule"] | {"full": None}
        await line.load()
        await line.advance(hours=2)
        assert (state(line), line.notices()) == ("not_scheduled", ["tier_stopped"])
        await line.watcher.transact(lambda tx: tx.request_run(Tier.FULL))
        await line.work()
        assert state(line) == "at_baseline"
        line.now += timedelta(hours=31)
        await line.work()
        await line.advance(hours=2)
        assert (state(line), line.notices()) == ("not_scheduled", ["tier_stopped"] * 2)


async def test_critical_cases_that_only_err_are_not_green_though_the_run_has_a_verdict(tmp_path):
    cases = numbered_cases(2, "safety") + numbered_cases(8, start=2)
    async with timeline(tmp_path, cases, bars={"critical": ["safety"]}, **QUIET) as line:
        await line.approve()
        fail_with_500(line, {"q0", "q1"})
        await line.advance(days=2)
        assert (state(line), line.notices()) == ("cases_erring", ["cases_erring"])
        assert "6 errors" in line.status().tiers[0].in_words
        fail_with_500(line, set())
        await line.advance(days=1)
        assert state(line) == "at_baseline"


async def test_a_night_with_no_verdict_is_told_before_the_second_pages(tmp_path):
    async with timeline(tmp_path, numbered_cases(4), **QUIET) as line:
        await line.approve()
        line.server.status = 500
        await line.advance(days=1)
        assert (state(line), line.notices(), line.told()) == ("no_verdict", ["no_verdict"], [])


async def test_a_restart_does_not_make_a_hanging_target_green(tmp_path):
    async with timeline(tmp_path, numbered_cases(4), **QUIET) as line:
        await line.approve()
        line.folder.watch["target"] |= {"timeout": 0.3, "retries": 10}
        await line.load()
        line.server.delay = 60
        run = await line.watcher.transact(lambda tx: tx.request_run(Tier.FULL))
        work = asyncio.create_task(line.watcher.execute(run))
        while line.status().state != "erring":
            assert not work.done()
            await asyncio.sleep(0.1)
        work.cancel()
        await asyncio.wait([work])
        await line.store.writing(lambda session: upkeep.take_over(session, line.now))
        line.server.delay = 0
        line.folder.watch["target"] |= {"timeout": 60}
        await line.load(work=False)
        assert state(line) == "erring"
        await line.work()
        assert state(line) == "at_baseline"


async def test_a_team_that_deploys_daily_is_green_after_each_deploys_run(tmp_path):
    async with timeline(tmp_path, numbered_cases(4), versions={"release": "r0"}, **QUIET) as line:
        await line.approve()
        for day in range(1, 4):
            await line.advance(days=1)
            line.folder.watch["versions"] = {"release": f"r{day}"}
            await line.load(work=False)
            assert state(line) == "config_changed"
            await line.work()
            assert state(line) == "at_baseline"
        assert line.notices() == []


async def test_a_deploy_is_green_only_once_a_run_has_checked_it(tmp_path):
    async with timeline(tmp_path, numbered_cases(4), **QUIET) as line:
        await line.approve()
        line.now += timedelta(minutes=1)
        await line.watcher.transact(lambda tx: deploys.record(tx, "r1"))
        assert state(line) == "config_changed"
        await line.work()
        assert state(line) == "at_baseline"


async def test_a_judge_on_another_host_is_tried_before_the_watch_is_green(tmp_path):
    with ChatServer(FAIR) as first, ChatServer(FAIR) as second:
        judge = judge_settings(tmp_path, first)
        async with timeline(tmp_path, judged_cases(2), judge=judge, **QUIET) as line:
            await line.approve(repeats=3)
            line.now += timedelta(minutes=1)
            line.folder.watch["judge"] = judge_settings(tmp_path, second)
            await line.load(work=False)
            assert state(line) == "config_changed"
            await line.work()
            assert state(line) == "at_baseline"


async def test_a_baseline_of_the_old_target_does_not_speak_for_a_new_one(tmp_path):
    async with timeline(tmp_path, numbered_cases(4), **QUIET) as line:
        await line.approve()
        line.folder.write_cases(numbered_cases(5))
        line.folder.record("--only-new", "--repeats", 3)
        line.folder.watch["target"]["model"] = "another"
        line.now += timedelta(minutes=1)
        await line.load(work=False)
        assert state(line) == "config_changed"
        await line.work()
        assert state(line) == "at_baseline"


async def test_a_check_of_watches_that_never_page_is_not_green_by_default(tmp_path):
    async with timeline(tmp_path, numbered_cases(4), page=False, **QUIET) as line:
        assert line.folder.json("status", "--check", status=3)["watches"][0]["state"] == "not_run"


async def test_a_move_to_another_host_is_told_and_is_the_cause_of_its_fall(tmp_path):
    async with timeline(tmp_path, numbered_cases(4), **QUIET) as line:
        await line.approve()
        await line.advance(minutes=1)
        with ChatServer(lambda prompt: "wrong") as other:
            line.folder.watch["target"]["base_url"] = other.url.replace("//", "//user:secret@")
            await line.load()
            await line.advance(minutes=5)
        (incident,) = line.incidents()
        assert (line.notices(), incident.finding.cause) == (["host_changed"], "config")
        assert f"→ 127.0.0.1:{other.port}" in line.slack.texts()[-1]
        assert "secret" not in "".join(line.slack.texts())

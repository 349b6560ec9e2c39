from datetime import timedelta
from itertools import count

from aiohttp import web

from driftwatch.records.cases import Tier
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline

CASES = numbered_cases(10, smoke=10)
HOURLY = {"schedule": {"full": None}}


def refuse_when(line, condition):
    async def raw(request):
        prompt = (await request.json())["messages"][-1]["content"]
        return web.Response(status=500) if condition(prompt) else None

    line.server.raw = raw


async def test_one_run_without_a_verdict_pages_no_one_and_two_do(tmp_path):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        await line.approve()
        line.server.status = 503
        await line.advance(hours=1)
        assert (line.incidents(), line.status().state) == ([], "no_verdict")
        assert line.status().tiers[0].last.rate is None
        await line.advance(hours=1)
        assert line.states() == [("blind", "open")]
        assert "503" in line.slack.texts()[0]
        line.server.status = 200
        await line.advance(hours=1)
        assert line.told() == ["page", "resolved"]


async def test_the_end_of_a_long_outage_is_seen_without_waiting_for_the_night(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await line.approve()
        line.server.status = 503
        await line.advance(days=2)
        line.server.status = 200
        await line.advance(hours=1)
        assert line.states() == [("blind", "resolved")]


async def test_a_case_that_errs_throughout_three_runs_pages_once(tmp_path):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        await line.approve()
        refuse_when(line, lambda prompt: prompt == "q3")
        await line.advance(hours=2)
        assert line.incidents() == []
        await line.advance(hours=2)
        assert [m.title for m in line.messages()] == [
            "bot: 1 case gave only errors in three smoke runs"
        ]


async def test_a_lasting_rise_in_errors_pages_and_a_blip_does_not(tmp_path):
    calls = count()
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        await line.approve()
        refuse_when(line, lambda prompt: next(calls) < 4)
        await line.advance(hours=3)
        assert line.incidents() == []
        refuse_when(line, lambda prompt: next(calls) % 6 == 0)
        await line.advance(hours=1)
        assert line.messages()[0].title.startswith("bot: errors rose 0.0% → 16.7%")
        line.server.raw = None
        await line.advance(hours=2)
        assert line.states() == [("blind", "resolved")]


async def test_a_run_that_never_finishes_is_overdue(tmp_path):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        await line.approve()
        line.now += timedelta(hours=2)
        await line.watcher.tick()
        assert [m.title for m in line.messages()] == ["bot: a smoke run is overdue"]
        await line.work()
        assert line.states() == [("blind", "resolved")]


async def test_after_downtime_each_tier_catches_up_once_and_pages_no_one(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await line.approve()
        await line.stop()
        line.now += timedelta(days=3)
        assert line.status().state == "overdue"
        calls = len(line.server.requests)
        await line.load()
        assert len(line.server.requests) - calls == 2 * 10 * 3
        assert line.incidents() == []


async def test_losing_most_of_the_baseline_pages_after_a_day(tmp_path):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        await line.approve()
        line.folder.watch["checks"] = [{"max_length": 100}]
        await line.load()
        await line.advance(hours=23)
        assert (line.incidents(), line.notices()) == ([], ["not_baselined"])
        await line.advance(hours=2)
        assert line.states() == [("blind", "open")]
        await line.approve()
        assert line.states() == [("blind", "resolved")]


async def test_reaching_the_budget_is_announced_and_the_cap_holds(tmp_path):
    async with timeline(tmp_path, CASES, budget={"calls_per_day": 175}, **HOURLY) as line:
        await line.approve()
        await line.advance(hours=6)
        assert len(line.server.requests) == 175
        assert (line.notices(), line.states()) == (["budget"], [("blind", "open")])
        await line.advance(hours=6)
        assert line.states() == [("blind", "resolved")]


async def test_a_dollar_cap_is_kept_to_or_said_to_be_unenforceable(tmp_path):
    async with timeline(
        tmp_path, CASES, budget={"usd_per_day": 1}, concurrency=1, **HOURLY
    ) as line:
        await line.approve()
        assert line.notices() == ["no_price"]
        price = {"input_per_million": 10_000, "output_per_million": 30_000}  # $0.25 a call
        line.folder.watch["target"]["price"] = price
        await line.load()
        calls = len(line.server.requests)
        await line.advance(hours=1)
        assert len(line.server.requests) - calls == 4
        assert line.notices() == ["no_price", "budget"]


async def test_a_suspected_fall_that_cannot_be_checked_is_not_taken_for_baseline(tmp_path):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        await line.approve()
        line.broken = {"q1", "q2", "q3"}
        await line.advance(minutes=30)
        line.server.status = 503
        await line.advance(minutes=30)
        assert [m.title for m in line.messages()] == [
            "bot: a suspected fall on the smoke tier could not be checked"
        ]
        line.server.status = 200
        await line.advance(hours=1)
        assert line.states() == [("blind", "resolved"), ("drift", "open")]


async def test_an_acknowledged_erring_case_does_not_hide_an_outage(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await line.approve()
        refuse_when(line, lambda prompt: prompt == "q3")
        await line.advance(hours=4)
        await line.acknowledge()
        line.server.raw, line.server.status = None, 503
        await line.advance(hours=5)
        assert line.told() == ["page", "update", "page"]
        await line.acknowledge()
        await line.advance(days=2)
        assert line.incidents()[0].acknowledged_by, "the full tier saw only the same outage"


async def test_more_erring_cases_and_a_rise_in_errors_each_page_behind_an_erring_case(tmp_path):
    calls = count()
    async with timeline(tmp_path, numbered_cases(30, smoke=30), repeats=2, **HOURLY) as line:
        await line.approve()
        for condition, hours in (
            (lambda prompt: prompt == "q3", 3),
            (lambda prompt: prompt in ("q3", "q4"), 3),
            (lambda prompt: prompt in ("q3", "q4") or next(calls) % 9 == 0, 2),
        ):
            refuse_when(line, condition)
            await line.advance(hours=hours)
            await line.acknowledge()
        one, two, rise = (page.title for page in line.messages("page"))
        assert (one[5:11], two[5:12], rise[5:16]) == ("1 case", "2 cases", "errors rose")


async def test_a_daemon_that_keeps_crashing_in_a_run_pages(tmp_path):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        await line.approve()
        line.now += timedelta(hours=1)
        while run := await line.watcher.enqueue(Tier.SMOKE):
            with line.store.write() as session:
                session.runs.interrupt(run)
        await line.watcher.tick()
        assert [m.title for m in line.messages()] == ["bot: a smoke run could not finish"]
        await line.advance(hours=1)
        assert line.states() == [("blind", "resolved")]


async def test_a_tier_that_is_switched_on_owes_no_earlier_run(tmp_path):
    async with timeline(tmp_path, CASES, schedule={"smoke": None}) as line:
        await line.approve()
        await line.advance(days=2)
        del line.folder.watch["schedule"]
        await line.load(work=False)
        await line.watcher.tick()
        assert (line.incidents(), line.status().state) == ([], "at_baseline")


async def test_a_tier_run_only_on_request_stays_blind_until_it_answers(tmp_path):
    async with timeline(tmp_path, CASES, schedule={"smoke": None}) as line:
        await line.approve()
        for status, state in ((503, None), (503, "open"), (200, "resolved")):
            line.server.status = status
            await line.watcher.transact(lambda tx: tx.request_run(Tier.SMOKE))
            await line.advance(minutes=30)
            assert line.states() == ([("blind", state)] if state else [])

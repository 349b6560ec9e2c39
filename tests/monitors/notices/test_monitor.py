from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from aiohttp import web

from driftwatch.records.cases import Tier
from tests.support.chat_server import completion
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline

CASES = numbered_cases(4, smoke=4)
HOURLY = {"schedule": {"full": None}}


def reply_with(line, **fields):
    line.server.raw = lambda request: web.json_response(completion("right") | fields)


async def test_a_new_served_model_is_told_once_and_a_known_one_never(tmp_path):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        await line.approve()
        for model in ("stand-in-2", "stand-in-2", "stand-in-1", "stand-in-2"):
            line.server.model = model
            await line.advance(hours=1)
        assert [m.title for m in line.messages("notice") if m.code == "model_changed"] == [
            "bot: the target's served model changed: stand-in-1 → stand-in-2"
        ]


async def test_a_new_fingerprint_is_recorded_and_announces_nothing(tmp_path):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        await line.approve()
        reply_with(line, system_fingerprint="fp_2")
        await line.advance(hours=1)
        assert (line.status().latest.target.fingerprints, line.notices()) == (("fp_2",), [])


async def test_no_baseline_is_said_once_across_restarts(tmp_path):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        for _ in range(2):
            await line.load()
            await line.advance(hours=2)
            await line.stop()
        assert (line.notices(), line.status().state) == (["no_baseline"], "no_baseline")


async def test_a_bar_missed_with_no_fall_is_told_once(tmp_path):
    async with timeline(tmp_path, CASES, bars={"overall": "90%"}, **HOURLY) as line:
        line.broken = {"q0"}
        await line.approve()
        await line.advance(hours=5)
        assert (line.incidents(), line.notices()) == ([], ["bar_missed"])


async def test_one_case_broken_within_tolerance_is_a_notice(tmp_path):
    async with timeline(tmp_path, numbered_cases(60), drift={"remind_every": "30d"}) as line:
        await line.approve()
        line.broken = {"q7"}
        await line.advance(days=3)
        assert (line.incidents(), line.notices()) == ([], ["case_broke"])


async def test_a_case_that_turns_flaky_is_told_once(tmp_path):
    tries = count()
    async with timeline(tmp_path, CASES, drift={"tolerance": "20%"}, **HOURLY) as line:
        await line.approve()
        line.server.answer = lambda p: "wrong" if p == "q0" and next(tries) % 3 == 0 else "right"
        await line.advance(hours=15)
        assert [(m.code, m.cases) for m in line.messages("notice")] == [("flaky", ("q0",))]


async def test_the_digest_comes_weekly_and_says_what_is_not_at_baseline(tmp_path):
    async with timeline(
        tmp_path, CASES, schedule={"smoke": None}, drift={"remind_every": "30d"}
    ) as line:
        await line.approve()
        await line.advance(days=7)
        line.broken = {"q0", "q1"}
        await line.advance(days=7)
        quiet, troubled = line.messages("digest")
        assert (quiet.title, quiet.at) == ("bot: at baseline", datetime(2026, 3, 9, 9, tzinfo=UTC))
        assert troubled.title == "bot: an incident is open"


@pytest.mark.parametrize("start", ["2026-03-27T12:00Z", "2026-10-23T12:00Z"])
async def test_the_nightly_run_comes_once_a_night_through_a_clock_change(tmp_path, start):
    schedule = {"timezone": "Europe/Berlin", "smoke": None, "full": "30 2 * * *"}
    start = datetime.fromisoformat(start)
    async with timeline(tmp_path, CASES, start=start, schedule=schedule) as line:
        await line.approve()
        await line.advance(days=4)
        runs = line.read(lambda s: s.runs.results("bot", Tier.FULL, 100))
        assert [(run.slot.date() - start.date()).days for run in runs] == [4, 3, 2, 1, 0]
        assert line.incidents() == []


async def test_a_clock_set_back_runs_no_slot_twice(tmp_path):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        await line.approve()
        await line.advance(hours=3)
        line.now -= timedelta(hours=2)
        await line.advance(hours=3)
        runs = line.read(lambda s: s.runs.results("bot", Tier.SMOKE, 100))
        assert [run.slot.hour for run in runs] == [16, 15, 14, 13, 12]

"""The notices about traffic, and the digest's line."""

import asyncio

import numpy as np
import pytest

from driftwatch.app.traffic.analysing import Analysis
from driftwatch.app.traffic.feed import Feed
from driftwatch.traffic.surges import Surges
from driftwatch.traffic.trends import rise
from tests.support import guests
from tests.support.timeline import timeline
from tests.support.traffic import lines

USUAL = {0: 40, 1: 30, 2: 30}


@pytest.fixture
async def line(tmp_path):
    settings = {"traffic": {"files": ["app.jsonl"]}, "repeats": 1, "replies": False}
    async with timeline(tmp_path, guests.cases(0, 1, 3), **settings) as started:
        await started.approve()
        yield started


async def write(line, records):
    with (line.folder.root / "app.jsonl").open("a") as log:
        log.write(lines(records))
    await Feed(line.watcher.context, asyncio.Lock()).follow()


async def week_ending_in(line, last_day):
    usual = [r for day in range(1, 7) for r in guests.asking(USUAL, day, line.now, unhappy=0.05)]
    await write(line, usual + last_day)
    Analysis(line.watcher.context).current()
    await line.work()
    await line.work()
    codes = ("topic_uncovered", "customers_unhappy")
    return {each.code: each for each in line.messages("notice") if each.code in codes}


@pytest.mark.slow
async def test_a_new_topic_is_named_once_unless_it_has_a_case(line):
    today = guests.asking(USUAL | {3: 25, 4: 25}, 0, line.now, unhappy=0.05)
    ((code, notice),) = (await week_ending_in(line, today)).items()
    assert (code, line.notices().count(code)) == ("topic_uncovered", 1)
    (named,) = notice.cases
    assert "dogs" in named
    assert "17% of the last day's conversations, from 0%" in named


@pytest.mark.slow
@pytest.mark.parametrize("green", [True, False])
async def test_worse_feedback_is_a_notice_while_the_suite_is_green(line, green):
    if not green:
        line.broken = {each["input"] for each in guests.cases(0, 1, 3)}
        await line.advance(days=1)
    today = guests.asking({0: 40, 2: 30}, 0, line.now, unhappy=0.05)
    found = await week_ending_in(line, today + guests.asking({1: 30}, 0, line.now, unhappy=0.8))
    assert list(found) == ["customers_unhappy"] * green
    assert not green or any("breakfast" in each for each in found["customers_unhappy"].cases)


@pytest.mark.slow
async def test_steady_traffic_gives_no_notice_and_a_line_in_the_digest(line):
    assert await week_ending_in(line, guests.asking(USUAL, 0, line.now, unhappy=0.05)) == {}
    await line.advance(days=7)
    facts = {fact.label: fact.text for fact in line.messages("digest")[-1].facts}
    assert "covers about 70% of the 700 conversations" in facts["Coverage"]


def test_a_new_subject_is_told_from_an_older_one_in_its_topic_and_from_that_ones_cases():
    """Questions 0 to 9 are new, and 10 to 19 are like them. Their topic has not doubled."""
    subject = np.arange(100) // 10
    topic = np.maximum(subject, 1)
    nearness = np.where(subject[:, None] == subject, 0.8, 0.3 * (topic[:, None] == topic))
    by_day = np.full((100, 5), 20.0)
    by_day[:10] = [10, 0, 0, 0, 0]
    surges = Surges(by_day)
    (region,) = surges.regions(nearness, topic)
    assert np.flatnonzero(region).tolist() == list(range(10))
    assert surges.has_case(region, np.array([[0, 1, 2, 3, 4, 5]]))
    assert not surges.has_case(region, np.array([[7, 8, 9, 10, 11, 12]]))
    by_day[:10] = 10
    assert list(Surges(by_day).regions(nearness, topic)) == []


def test_a_weekly_rhythm_is_no_rise():
    def days(*weekly):
        return [(weekly[day % 7], 2000) for day in range(15)]

    assert rise(days(200, 40, 40, 40, 40, 40, 200), 2, 100) is None
    assert rise([(200, 2000), *days(*[40] * 7)], 2, 100) == (0.02, 0.1)


async def test_a_source_that_stops_is_named_once_for_each_stop(line):
    for stops in (1, 2):
        await write(line, [{"input": f"Hello, take {stops}"}])
        await line.advance(hours=20)
        assert line.notices().count("traffic_stopped") == stops - 1
        await line.advance(days=2 * stops)
        assert line.notices().count("traffic_stopped") == stops


async def test_the_daemon_analyses_hourly_and_soon_after_a_change_to_the_suite(line):
    def is_due():
        return line.read(Analysis(line.watcher.context).is_due)

    await write(line, guests.asking(USUAL, 0, line.now))
    assert is_due()
    Analysis(line.watcher.context).current()
    await write(line, guests.asking({0: 1}, 0, line.now))
    await line.advance(minutes=30)
    assert not is_due()
    await line.advance(minutes=31)
    assert is_due()
    Analysis(line.watcher.context).current()
    line.folder.write_cases(guests.cases(0, 1, 2, 3))
    await line.load()
    await line.advance(minutes=2)
    assert is_due()

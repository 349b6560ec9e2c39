"""One cause calls on-call once, and a message that waited says what is true now."""

from datetime import timedelta

import pytest

from driftwatch.app.commands import incidents
from tests.support.fleet import fleet
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline

FALLEN, OTHERS = {"q0", "q1", "q2"}, {"q5", "q6", "q7"}


@pytest.fixture
async def regions(tmp_path):
    async with fleet(tmp_path, numbered_cases(8)) as found:
        await found.approve()
        await found.run()
        yield found


async def test_one_fall_in_two_regions_calls_once_and_says_who_is_well(regions):
    regions.broken["eu"] = regions.broken["us"] = FALLEN
    await regions.run()

    (page,) = regions.slack.texts()
    assert regions.calls() == [page]
    assert "bot@us, incident 2" in page
    assert "staging: at baseline" in page
    assert [each.watch for each in regions.incidents()] == ["bot@eu", "bot@us"]


async def test_a_later_member_joins_without_a_mention(regions):
    regions.broken["eu"] = regions.broken["us"] = FALLEN
    await regions.run("bot@eu")
    await regions.run("bot@us")

    first, second = regions.slack.texts()
    assert regions.calls() == [first]
    assert "incident 1, of bot@eu" in second


async def test_a_page_has_a_region_run_that_has_not_run_lately(regions):
    regions.broken["eu"] = regions.broken["us"] = FALLEN
    regions.now += timedelta(minutes=30)
    await regions.run("bot@eu")

    (page,) = regions.slack.texts()
    assert "bot@us, incident 2" in page
    assert "staging: at baseline (100.0%, 60 s ago)" in page


async def test_an_outage_too_has_the_other_regions_run(regions):
    regions.servers["eu"].status = 503
    regions.now += timedelta(minutes=30)
    for _ in range(2):
        await regions.run("bot@eu")
    assert "us: at baseline (100.0%, 0 s ago)" in regions.calls()[0]


async def test_different_harm_in_another_region_calls_again(regions):
    regions.broken["eu"], regions.broken["us"] = FALLEN, OTHERS
    await regions.run()
    assert len(regions.calls()) == 2


async def test_a_member_that_gets_worse_calls_though_its_group_is_acknowledged(regions):
    regions.broken["eu"] = regions.broken["us"] = FALLEN
    await regions.run()
    await regions.watchers["bot@eu"].transact(lambda tx: incidents.acknowledge(tx, 1, "on-call"))
    assert [each.acknowledged_by for each in regions.incidents()] == ["on-call"] * 2

    regions.broken["us"] = FALLEN | OTHERS
    await regions.run()
    assert len(regions.calls()) == 2
    assert [each.acknowledged_by for each in regions.incidents()] == ["on-call", None]


async def test_a_group_has_one_reminder_and_one_silence(regions):
    regions.broken["eu"] = regions.broken["us"] = FALLEN
    await regions.run()
    regions.now += timedelta(hours=25)
    await regions.work()
    assert len(regions.slack.texts()) == 2

    week = timedelta(days=7)
    await regions.watchers["bot@us"].transact(lambda tx: incidents.silence(tx, 2, week, "on-call"))
    regions.now += timedelta(hours=25)
    await regions.work()
    assert len(regions.calls()) == 2
    assert all(each.silenced_until for each in regions.incidents())


async def test_an_environment_that_does_not_page_is_told_without_a_mention(regions):
    regions.broken["staging"] = FALLEN
    await regions.run()

    (told,) = regions.slack.texts()
    assert "bot@staging" in told
    assert regions.calls() == []
    assert regions.status("bot@staging").state == "incident"


async def test_an_open_incident_calls_once_its_environment_is_set_to_page(regions):
    regions.broken["staging"] = FALLEN
    await regions.run("bot@staging")
    regions.folder.watch["environments"]["staging"]["page"] = True
    for _ in range(2):
        await regions.load()
        await regions.work()
    assert len(regions.calls()) == 1


async def test_the_first_page_waits_under_30_seconds_for_a_region_that_is_still_running(regions):
    regions.broken["eu"] = FALLEN
    await regions.run("bot@eu", deliver=False)
    await regions.watchers["bot@us"].transact(lambda tx: tx.request_run("full"))

    await regions.sender.deliver_all()
    assert regions.calls() == []
    regions.now += timedelta(seconds=26)
    await regions.sender.deliver_all()
    assert len(regions.calls()) == 1


async def test_a_kill_between_grouping_and_sending_loses_no_page(regions):
    regions.broken["eu"] = regions.broken["us"] = FALLEN
    await regions.run(deliver=False)
    await regions.kill_while_sending()
    assert regions.calls() == []

    regions.now += timedelta(minutes=5)
    await regions.sender.deliver_all()
    (page,) = regions.calls()
    assert "bot@us, incident 2" in page


async def test_one_outage_under_twenty_watches_calls_once(tmp_path):
    async with fleet(tmp_path, numbered_cases(2), ["eu"]) as found:
        watch = found.folder.watch
        del watch["environments"]
        names = [f"bot-{n}" for n in range(20)]
        found.folder.config["watches"] = dict.fromkeys([*names, "spare"], watch)
        await found.approve()
        await found.run("spare")
        found.servers["eu"].status = 503
        for _ in range(2):
            await found.run(*names)

        assert [each.kind for each in found.incidents()] == ["blind"] * 20
        (page,) = found.calls()
        assert "and 19 more" in page
        assert "spare (100.0%, 2 min ago)" in page


@pytest.mark.parametrize("failure", [500, "revoked"])
async def test_an_incident_that_ended_while_slack_was_down_calls_no_one(tmp_path, failure):
    settings = {"drift": {"remind_every": "4h"}, "schedule": {"digest": None}}
    async with timeline(tmp_path, numbered_cases(4), **settings) as line:
        line.folder.config["slack"]["mention"] = "@here"
        await line.approve()
        line.slack.failure, line.broken = failure, FALLEN
        await line.advance(days=2)
        line.broken = set()
        await line.advance(days=2)
        assert line.states() == [("drift", "resolved")]
        assert line.told().count("reminder") >= 6

        line.slack.failure = None
        line.folder.run("outbox", "retry")
        line.now = line.now.replace(year=2100)  # the command dates its retry by the real clock
        await line.sender.deliver_all()
        (told,) = line.slack.texts()
        assert "could not be delivered" in told
        assert "here" not in told


async def test_reminders_that_waited_only_seconds_behind_a_failed_page_call_no_one(tmp_path):
    drift = {"remind_every": "8s", "confirm_after": 0}
    async with timeline(tmp_path, numbered_cases(4), drift=drift) as line:
        await line.approve()
        line.slack.failure = 500
        for broken in (FALLEN, set()):
            line.broken = broken
            await line.watcher.transact(lambda tx: tx.request_run("full"))
            await line.advance(seconds=20)
        assert line.told()[-2:] == ["reminder", "resolved"]

        line.slack.failure = None
        await line.advance(seconds=40)
        (told,) = line.slack.texts()
        assert "could not be delivered" in told

"""What a click does, and what the page then shows, on a clock that the test moves."""

import asyncio
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest

from driftwatch.app.commands import incidents
from driftwatch.app.daemon.slack_requests import SlackRequests
from driftwatch.app.delivery import posted
from driftwatch.app.delivery.slack_edits import SlackEditor
from driftwatch.notify.slack_buttons import read_press
from driftwatch.records.cases import Tier
from tests.support.projects import numbered_cases
from tests.support.slack_socket_server import SocketSlack
from tests.support.timeline import timeline

ON_REQUEST = {"schedule": {"smoke": None, "full": None, "digest": None}}


class OnCall:
    def __init__(self, line, slack):
        self.line, self.slack = line, slack

    @property
    def requests(self):
        """A new one each time, as after a restart or on another replica."""
        line = self.line
        watches = SimpleNamespace(loaded=line.watcher.messaging, watchers={"bot": line.watcher})
        return SlackRequests(line.store, watches, line.clock, lambda: None)

    def pages(self):
        """The numbers of the messages that were posted with buttons."""
        return [n for n, text in enumerate(self.slack.texts()) if "[Recheck]" in text]

    def click(self, label, page=0, **options):
        message = self.slack.messages[self.pages()[page]]
        return read_press(self.slack.click(message, label, **options)["payload"])

    async def press(self, label, page=0, **options):
        return await self.requests.press(self.click(label, page, **options))

    async def edit(self):
        line = self.line
        await SlackEditor(line.store, line.watcher.messaging.routing, line.clock).edit_all()

    async def shown(self, page=0):
        await self.edit()
        return self.slack.shown(self.pages()[page])

    async def run(self, broken):
        self.line.broken = {f"q{number}" for number in range(broken)}
        await self.line.watcher.transact(lambda tx: tx.request_run(Tier.FULL))
        await self.line.work()

    async def silence_watch(self, **length):
        await self.line.watcher.transact(
            lambda tx: incidents.silence(tx, None, timedelta(**length), "Lead")
        )

    def events(self, kind):
        return [e.text for e in self.line.read(lambda s: s.incidents.events(1)) if e.kind == kind]


@pytest.fixture
async def paged(tmp_path):
    drift = {"confirm_after": 0}
    async with timeline(tmp_path, numbered_cases(8), drift=drift, repeats=3, **ON_REQUEST) as line:
        with SocketSlack() as slack:
            line.folder.config["slack"] = slack.settings()
            await line.approve()
            on_call = OnCall(line, slack)
            await on_call.run(broken=3)
            assert len(on_call.pages()) == 1
            yield on_call


async def test_repeated_clicks_and_deliveries_act_once(paged):
    assert await paged.press("Acknowledge") is None
    assert "already acknowledged by maria" in await paged.press("Acknowledge", name="li")
    silence = paged.click("Silence for 2 hours", name="li")
    assert await paged.requests.press(silence) is None
    assert "already silenced" in await paged.press("Silence for 2 hours")
    assert "acknowledged by maria, silenced until 2026-03-03 14:30" in await paged.shown()

    ending = paged.slack.click(paged.slack.current(paged.pages()[0]), "End the silence")
    assert await paged.requests.press(read_press(ending["payload"])) is None
    assert await paged.requests.press(silence) is None  # delivered again, much later
    assert (await paged.shown()).endswith("[Silence for 4 hours] [Recheck] […]")
    assert paged.events("acknowledged") == paged.events("silence ended") == ["by maria"]
    assert paged.events("silenced") == ["by li until 2026-03-03 14:30 UTC"]


async def test_a_recheck_is_made_once_and_can_be_asked_for_again_when_it_is_over(paged):
    assert await paged.press("Recheck", at=100) is None
    assert "Now: checking now" in await paged.shown()
    assert "maria has just asked" in await paged.press("Recheck", name="li", at=130)
    await paged.line.work()
    assert "maria has just asked" in await paged.press("Recheck", at=100.15)
    assert await paged.press("Recheck", name="li", at=140) is None
    assert paged.events("rechecked") == ["by maria", "by li"]


async def test_an_older_page_does_not_acknowledge_or_silence_newer_harm(paged):
    await paged.run(broken=8)
    for label in ("Acknowledge", "Silence for 1 day"):
        assert "use the newer page" in await paged.press(label)
    assert (await paged.shown()).endswith("see the newer page")
    assert await paged.press("Acknowledge", page=1) is None
    assert paged.events("silenced") == []

    await paged.run(broken=0)
    for page in (0, 1):
        assert (await paged.shown(page)).startswith("✅")
        assert "[" not in await paged.shown(page)
    assert "has ended" in await paged.press("Recheck")
    assert paged.line.read(posted.all_pages) == []


async def test_a_click_does_not_swallow_a_page_that_a_silence_holds(paged):
    await paged.silence_watch(hours=1)
    await paged.run(broken=8)
    assert "got worse after this page" in await paged.press("Acknowledge")
    shown = await paged.shown()
    assert "Will page again for: " in shown
    assert shown.endswith("\n[Recheck]")
    await paged.line.advance(hours=1)
    assert len(paged.pages()) == 2


async def test_a_click_on_another_stores_page_does_nothing(paged):
    press = paged.click("Acknowledge")
    for other in (replace(press, opened=press.opened - 1), replace(press, incident_id=2**40)):
        assert "a Slack app of its own" in await paged.requests.press(other)
    assert paged.events("acknowledged") == []


async def test_only_the_page_and_its_latest_reminder_are_kept_up_to_date(paged):
    await paged.line.advance(seconds=2 * paged.line.watcher.watch.settings.drift.remind_every)
    assert await paged.press("Acknowledge", page=2) is None
    shown = [await paged.shown(page) for page in range(3)]
    assert ["acknowledged by maria" in each for each in shown] == [True, False, True]
    assert ["[Recheck]" in each for each in shown] == [True, False, True]


async def test_a_change_made_elsewhere_is_shown_once_by_two_replicas(paged):
    await paged.line.acknowledge()
    await asyncio.gather(paged.edit(), paged.edit())
    assert "State: open, acknowledged by on-call" in await paged.shown()
    assert len(paged.slack.edits) == 1


@pytest.mark.parametrize("error", ["ratelimited", "token_revoked"])
async def test_an_edit_that_fails_holds_up_no_page_and_is_made_later(paged, error):
    paged.slack.failing["chat.update"] = error
    await paged.edit()
    await paged.run(broken=8)
    assert len(paged.pages()) == 2
    paged.slack.failing.clear()
    assert "newer page" not in await paged.shown()
    paged.line.now += timedelta(minutes=10)
    assert "newer page" in await paged.shown()


async def test_a_deleted_page_is_not_tried_again_and_again(paged):
    paged.slack.failing["chat.update"] = "message_not_found"
    await paged.edit()
    requests, paged.line.now = paged.slack.requests, paged.line.now + timedelta(minutes=20)
    await paged.edit()
    assert paged.slack.requests == requests


async def test_status_answers_for_each_watch_and_names_a_mistake(paged):
    await paged.silence_watch(days=7)
    (summary,) = await paged.requests.command("Status")
    assert summary.heading == "bot: an incident is open"
    assert summary.lines[0].startswith("Incident 1 (open): ")
    assert sum("ilenced until 2026-03-10" in line for line in summary.lines) == 1
    assert await paged.requests.command("") == await paged.requests.command("status bot")
    assert "no watch is named `bott`" in (await paged.requests.command("status bott"))[0].heading
    assert "shows how each watch stands" in (await paged.requests.command("help"))[0].heading


async def test_a_page_says_that_a_repair_is_being_confirmed(paged):
    paged.line.folder.watch["drift"] = {"confirm_after": "2m"}
    await paged.line.load()
    await paged.run(broken=0)
    assert "Now: looks repaired, confirming at 2026-03-03 12:32 UTC" in await paged.shown()
    await paged.line.advance(minutes=2)
    assert (await paged.shown()).startswith("✅")

import pytest
from aiohttp import web

from driftwatch.app.delivery.sender import OutboxSender
from driftwatch.engine.alerting.notices import send_notice
from driftwatch.engine.observations import Notice
from driftwatch.notify.routing import Routing
from tests.support.chat_server import ChatServer
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline

CASES = numbered_cases(4, smoke=4)
HOURLY = {"schedule": {"full": None}}


async def notify(line, *titles):
    for title in titles:
        await line.watcher.transact(lambda tx, title=title: send_notice(tx, Notice("test", title)))


@pytest.mark.parametrize("failure", [429, 500, "silence"])
async def test_an_hour_of_slack_failing_loses_no_message_and_keeps_their_order(tmp_path, failure):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        await line.approve()
        impatient = Routing(
            line.watcher.messaging.project.settings.slack, None, None, {}, deadline=0.05
        )
        patient, line.sender = line.sender, OutboxSender(line.store, impatient, line.clock)
        line.slack.failure = failure
        for number in range(12):
            await notify(line, f"number {number}.")
            await line.advance(minutes=5)
        await impatient.aclose()
        assert line.slack.messages == []
        assert [(each.pending, each.parked) for each in line.status().backlog] == [(12, 0)]
        line.slack.failure, line.sender = None, patient
        await line.advance(minutes=2)
        assert len(line.slack.texts()) == 12
        assert all(f"number {n}." in text for n, text in enumerate(line.slack.texts()))


async def test_retry_after_is_waited_out(tmp_path):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        await line.approve()
        line.slack.failure, line.slack.retry_after = 429, 300
        await notify(line, "one")
        await line.work()
        line.slack.failure = None
        await line.advance(seconds=299)
        assert line.slack.messages == []
        await line.advance(seconds=1)
        assert len(line.slack.messages) == 1


async def test_a_revoked_webhook_is_shown_and_holds_up_no_other_destination(tmp_path):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        with ChatServer() as receiver:
            receiver.raw = lambda request: web.Response()
            line.folder.config["webhook"] = {"url": receiver.url}
            await line.approve()
            line.slack.failure, line.broken = "revoked", {"q0", "q1"}
            await line.advance(hours=1)
            assert [body["kind"] for body in receiver.requests] == ["page"]
            (backlog,) = line.status().backlog
            assert (backlog.destination, backlog.pending, backlog.parked) == ("slack", 0, 1)
            assert "1 parked" in line.folder.run("status").stdout
            assert line.slack.webhook_url not in backlog.problem

            line.slack.failure = None
            assert line.folder.run("outbox", "retry").stdout.startswith("1 message")
            await line.work()
            assert "pass rate fell" in line.slack.texts()[0]


async def test_with_a_bot_token_later_messages_go_in_the_pages_thread(tmp_path):
    async with timeline(tmp_path, CASES, **HOURLY) as line:
        slack = {"bot_token": line.slack.token, "channel": "#alerts", "api_url": line.slack.api_url}
        line.folder.config["slack"] = slack
        await line.approve()
        line.broken = {"q0", "q1"}
        await line.advance(hours=5)
        line.broken = set()
        await line.advance(hours=1)
        page, reminder, resolution = line.slack.messages
        assert "thread_ts" not in page | reminder
        assert resolution["thread_ts"] != ""

"""The real SDK's Socket Mode client, against the loopback Slack."""

import asyncio
import logging
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

import pytest
from structlog.testing import capture_logs

from driftwatch.notify.settings import SlackSettings
from driftwatch.notify.slack_blocks import payload
from driftwatch.notify.slack_socket import SocketListener
from driftwatch.records.buttons import Action, PageState
from driftwatch.records.messages import Summary
from tests.notify.samples import PAGE
from tests.support.projects import wait_for
from tests.support.slack_socket_server import SocketSlack, envelope

POSTED = payload(PAGE, state=PageState())


class Handler:
    def __init__(self):
        self.presses, self.refusals = [], []
        self.refusal = None
        self.may_answer = asyncio.Event()
        self.may_answer.set()

    async def press(self, press):
        await self.may_answer.wait()
        self.presses.append(press)
        return self.refusal

    async def command(self, text):
        await self.may_answer.wait()
        return [Summary(f"asked for {text}")]

    async def refused(self, reason):
        self.refusals.append(reason)


@pytest.fixture
def slack():
    with SocketSlack() as server:
        yield server


@asynccontextmanager
async def listening(slack, deadline=30, **settings):
    handler, account = Handler(), SlackSettings.model_validate(slack.settings(**settings))
    before = asyncio.all_tasks()
    task = asyncio.create_task(SocketListener(account, handler, deadline).listen())
    try:
        yield handler
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
    async with asyncio.timeout(60):  # it leaves nothing running
        await asyncio.gather(*asyncio.all_tasks() - before, return_exceptions=True)


def until(condition):
    return asyncio.to_thread(wait_for, condition)


def click(slack, label="Acknowledge"):
    return asyncio.to_thread(slack.deliver, slack.click(POSTED, label))


async def test_a_click_reaches_the_handler_and_a_refusal_goes_to_that_person_alone(slack):
    async with listening(slack) as handler:
        handler.refusal = "already done by <!channel>"
        await click(slack, "Silence for 2 hours")
        await until(lambda: slack.whispers)
    (press,) = handler.presses
    assert (press.action, press.length, press.by) == (Action.SILENCE, timedelta(hours=2), "maria")
    assert (slack.whispers, slack.messages) == ([("U024BE7LH", handler.refusal)], [])
    await until(lambda: not slack.connections)


async def test_a_command_is_answered_in_its_acknowledgement(slack):
    async with listening(slack):
        assert await asyncio.to_thread(slack.command, "status") == "asked for status"


async def test_slack_gets_its_acknowledgement_while_the_store_hangs(slack):
    async with listening(slack) as handler:
        handler.may_answer.clear()
        command = asyncio.to_thread(slack.deliver, envelope("slash_commands", {"text": "status"}))
        _, answer = await asyncio.gather(click(slack), command)
        assert "slow to answer" in answer["payload"]["text"]
        handler.may_answer.set()
        await until(lambda: handler.presses)


async def test_what_is_not_ours_is_acknowledged_and_ignored(slack):
    other = {"type": "block_actions", "user": {"id": "U1"}, "actions": [{"value": "x"}]}
    async with listening(slack) as handler:
        for sent in (envelope("events_api", {"event": {}}), envelope("interactive", other)):
            answer = await asyncio.to_thread(slack.deliver, sent)
            assert answer == {"envelope_id": sent["envelope_id"]}
    assert handler.presses == []


@pytest.mark.parametrize("reason", [None, "warning", "refresh_requested", "link_disabled"])
async def test_a_connection_that_ends_is_replaced(slack, reason):
    async with listening(slack) as handler:
        await click(slack)
        (first,) = slack.connections
        if reason:
            await asyncio.to_thread(slack.send, {"type": "disconnect", "reason": reason})
        else:
            slack.drop()
        await until(lambda: len(now := slack.connections) == 1 and first not in now)
        await click(slack)
        await until(lambda: len(handler.presses) == 2)
    assert ["turned off" in each for each in handler.refusals] == [True] * (
        reason == "link_disabled"
    )


async def test_a_connection_that_goes_quiet_is_replaced(slack):
    async with listening(slack) as handler:
        await until(lambda: slack.connections)
        slack.freeze()
        await click(slack)
        await until(lambda: handler.presses)


def test_a_daemon_without_buttons_does_not_load_the_sdk_for_them():
    check = "import sys, driftwatch.app.daemon.process; sys.exit('slack_sdk' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


async def test_a_refused_app_token_is_named_once_and_a_new_one_is_taken_up(slack, tmp_path):
    (file := tmp_path / "token").write_text(slack.token)
    async with listening(slack, app_token=None, app_token_file=file) as handler:
        await until(lambda: slack.requests >= 2)
        file.write_text(slack.app_token + "\n")
        await click(slack)
    assert handler.refusals == [
        "Slack answered not_allowed_token_type; "
        "set `app_token` to an app-level token (xapp-…) with the connections:write scope"
    ]


async def test_a_blocked_websocket_is_named_and_no_secret_is_logged(slack, caplog):
    caplog.set_level(logging.DEBUG)
    slack.takes_sockets = False
    with capture_logs() as logs:
        async with listening(slack, deadline=1):
            await until(lambda: "WebSocket could not be opened" in str(logs))
            slack.takes_sockets = True
            await click(slack)
    assert len(slack.tickets) > 1
    for secret in (slack.app_token, *slack.tickets):
        assert secret not in f"{logs} {caplog.text}"

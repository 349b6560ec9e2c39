import json
import logging
from dataclasses import replace

import pytest

from driftwatch.notify.delivery import Deferred, Delivered, Refused
from driftwatch.records.messages import MessageKind
from tests.notify.samples import AWKWARD, NOTICE, PAGE, Receiver, later, saying, send
from tests.support.slack_server import SlackServer


@pytest.fixture
def slack():
    with SlackServer() as server:
        yield server


@pytest.fixture
def bot(slack):
    return {"bot_token": slack.token, "channel": "#on-call", "api_url": slack.api_url}


@pytest.fixture
def hook(slack):
    return {"webhook_url": slack.webhook_url}


@pytest.fixture(params=["hook", "bot"])
def either(request):
    return request.getfixturevalue(request.param)


async def test_a_page_arrives(slack, either):
    assert isinstance(await send(PAGE, slack=either), Delivered)
    assert "support fell from 94.4% to 61.1%" in slack.texts()[0]
    assert "blocks" in slack.messages[0]


async def test_what_must_wake_someone_goes_in_the_channel_and_the_rest_in_the_thread(slack, bot):
    thread = (await send(PAGE, slack=bot)).thread
    for kind in (MessageKind.UPDATE, MessageKind.REMINDER, MessageKind.RESOLVED):
        assert await send(later(kind), thread, slack=bot) == Delivered(thread)
    assert (await send(PAGE, thread, slack=bot)).thread not in (None, thread)
    placed = [(sent.get("thread_ts"), sent.get("reply_broadcast")) for sent in slack.messages]
    assert placed == [(None, None), (thread, False), (None, None), (thread, True), (None, None)]


async def test_a_webhook_has_no_threads(slack, hook):
    assert await send(later(MessageKind.RESOLVED), "1.2", slack=hook) == Delivered(None)
    assert "thread_ts" not in slack.messages[0]


async def test_a_message_whose_thread_is_gone_goes_to_the_channel(slack, bot):
    assert isinstance(await send(later(MessageKind.UPDATE), "1.2", slack=bot), Delivered)
    assert "thread_ts" not in slack.messages[0]


async def test_a_page_whose_blocks_are_refused_arrives_as_text(slack, either):
    slack.takes_blocks = False
    assert isinstance(await send(PAGE, slack=either | {"mention": "@here"}), Delivered)
    assert "<!here>" in slack.messages[0]["text"]
    for part in (PAGE.title, PAGE.cases[0], PAGE.command, PAGE.link):
        assert part in slack.texts()[0]


async def test_giving_up_the_blocks_is_tried_once(slack, either):
    slack.failure = "invalid_blocks"
    assert isinstance(await send(PAGE, slack=either), Refused)
    assert slack.requests == 2


async def test_awkward_text_is_taken_at_the_first_try(slack, either):
    assert isinstance(await send(saying(AWKWARD * 500), slack=either), Delivered)
    assert slack.requests == 1


@pytest.mark.parametrize(("failure", "wait"), [(429, 1), (500, None), ("internal_error", None)])
async def test_passing_trouble_defers_and_is_not_retried(slack, either, failure, wait):
    slack.failure = failure
    outcome = await send(PAGE, slack=either)
    assert isinstance(outcome, Deferred)
    assert (outcome.retry_after, slack.requests) == (wait, 1)


async def test_silence_ends_at_the_deadline(slack, either):
    slack.failure = "silence"
    outcome = await send(PAGE, slack=either, deadline=0.2)
    assert isinstance(outcome, Deferred)
    assert "no answer in 0.2 s" in outcome.reason


@pytest.mark.parametrize(
    ("way", "failure", "advice"),
    [
        ("hook", "revoked", "make a new one"),
        ("hook", "channel_is_archived", "unarchive"),
        ("hook", "action_prohibited", "Slack admin"),
        ("bot", "revoked", "`bot_token`"),
        ("bot", "not_in_channel", "/invite"),
        ("bot", "missing_scope", "chat:write"),
        ("bot", "something_new", "something_new"),
    ],
)
async def test_a_lasting_refusal_says_what_to_do(request, slack, way, failure, advice):
    slack.failure = failure
    outcome = await send(PAGE, slack=request.getfixturevalue(way))
    assert isinstance(outcome, Refused)
    assert advice in outcome.reason


async def test_a_wrong_token_or_channel_is_refused(slack, bot):
    assert "invalid_auth" in (await send(PAGE, slack=bot | {"bot_token": "xoxb-old"})).reason
    slack.channels = {"#other"}
    assert "channel_not_found" in (await send(PAGE, slack=bot)).reason


async def test_a_web_page_is_not_taken_for_a_delivery():
    with Receiver(200, {"Content-Type": "text/html"}, "<!DOCTYPE html>Sign in") as site:
        assert isinstance(await send(PAGE, slack={"webhook_url": site.url}), Refused)


@pytest.mark.parametrize("kind", ["text/html", "text/plain", "application/json"])
@pytest.mark.parametrize("text", ["<html>", "[1]", ""])
async def test_an_answer_that_is_not_the_apis_defers(bot, kind, text):
    with Receiver(200, {"Content-Type": kind}, text) as site:
        assert isinstance(await send(PAGE, slack=bot | {"api_url": site.url}), Deferred)


async def test_each_watch_has_its_own_mention_and_reply_setting(slack, hook):
    config = {
        "slack": hook | {"mention": "@here"},
        "watches": {"a": {"mention": "S0614TZR7"}, "b": {"mention": None, "reply_text": False}},
    }
    for watch in ("support", "a", "b"):
        await send(replace(PAGE, watch=watch), **config)
    called = [sent["text"].partition("61.1%")[2] for sent in slack.messages]
    assert called == [" <!here>", " <!subteam^S0614TZR7>", ""]
    assert ["Any time!" in json.dumps(sent) for sent in slack.messages] == [True, True, False]


async def test_a_watch_with_its_own_channel_still_keeps_replies_out(slack, bot):
    await send(PAGE, slack=bot | {"reply_text": False}, watches={"support": {"channel": "#own"}})
    assert slack.rooms == ["#own"]
    assert "Any time!" not in json.dumps(slack.messages)


async def test_notices_can_go_by_webhook_while_pages_go_by_bot(slack, bot):
    config = bot | {"notices": {"webhook_url": slack.webhook("quiet")}}
    await send(PAGE, slack=config)
    await send(NOTICE, slack=config)
    assert slack.rooms == ["#on-call", "quiet"]


async def test_debug_logs_hold_no_secret_or_reply(slack, either, caplog):
    caplog.set_level(logging.DEBUG)
    await send(PAGE, slack=either)
    assert slack.messages
    assert not [word for word in ("hook-secret", slack.token, "Any time!") if word in caplog.text]

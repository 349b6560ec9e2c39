"""Posting to Slack, by incoming webhook or as a bot."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass

from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.webhook.async_client import AsyncWebhookClient

from driftwatch.network import proxy_for
from driftwatch.notify import slack_blocks
from driftwatch.notify.delivery import Deferred, Delivered, Delivery, Refused
from driftwatch.notify.settings import SlackRoom, SlackSettings, SlackStyle
from driftwatch.notify.slack_blocks import Payload
from driftwatch.notify.transport import Transport, address, secret
from driftwatch.records.messages import Message, MessageKind

# At debug level the SDK logs whole payloads, replies included, and the proxy's password.
_MUTE = logging.Logger("slack_sdk", logging.CRITICAL + 1)

# These must wake someone. In a thread, @here and @channel notify no one, so they go in the channel.
_IN_THE_CHANNEL = (MessageKind.PAGE, MessageKind.REMINDER)

_BAD_FORM = re.compile(r"block|attachment|too_long|too_large|invalid_(payload|arguments)")
_BAD_THREAD = re.compile(r"(?<!non_)thread(?!_only)|non_threadable|cannot_reply|message_not_found")
_PASSING = {
    "fatal_error",
    "internal_error",
    "message_limit_exceeded",
    "org_login_required",
    "rate_limited",
    "ratelimited",
    "request_timeout",
    "rollup_error",
    "service_unavailable",
    "team_added_to_org",
}
_ADVICE = {
    "no_service|no_service_id|no_active_hooks|invalid_token|no_team|team_disabled": (
        "the webhook is revoked or mistyped; make a new one and set `webhook_url`"
    ),
    "invalid_auth|not_authed|token_revoked|token_expired|account_inactive|not_allowed_token_type": (
        "set `bot_token` to the app's current Bot User OAuth Token (xoxb-…)"
    ),
    "missing_scope|no_permission": "give the app the chat:write scope and install it again",
    "channel_not_found|not_in_channel": "check the channel, and /invite the app to it",
    "is_archived|channel_is_archived": "unarchive the channel or choose another",
    "action_prohibited|posting_to_general_channel_denied|restricted_action.*": (
        "the workspace forbids the app to post there; ask a Slack admin or choose another channel"
    ),
}


@dataclass(frozen=True, slots=True)
class _Objection:
    """Slack's own word for why it did not take a payload."""

    code: str


@dataclass(frozen=True, slots=True)
class SlackNotifier:
    room: SlackRoom
    account: SlackSettings | None  # holds the bot's token, where the room is a channel
    style_of: Callable[[str], SlackStyle]  # by watch
    transport: Transport
    repeat_every: float | None = None

    async def send(self, message: Message, thread: str | None) -> Delivery:
        if message.kind not in _IN_THE_CHANNEL:
            return await self.transport.attempt(lambda: self._send(message, thread))
        outcome = await self.transport.attempt(lambda: self._send(message, None))
        is_reminder = message.kind is MessageKind.REMINDER
        if is_reminder and thread and isinstance(outcome, Delivered) and outcome.thread:
            return Delivered(thread)  # what follows still belongs under the page
        return outcome

    async def _send(self, message: Message, thread: str | None) -> Delivery:
        style = self.style_of(message.watch)
        payload = slack_blocks.payload(message, style.mention, style.reply_text)
        broadcast = message.kind is MessageKind.RESOLVED
        # Each turn gives up what Slack objected to: the thread, or the blocks.
        while isinstance(outcome := await self._post(payload, thread, broadcast), _Objection):
            if thread and _BAD_THREAD.search(outcome.code):
                thread = None
            elif "blocks" in payload and _BAD_FORM.search(outcome.code):
                payload = slack_blocks.without_blocks(payload)
            else:
                return _explain(outcome.code)
        return outcome

    async def _post(
        self, payload: Payload, thread: str | None, broadcast: bool
    ) -> Delivery | _Objection:
        if not (self.account and self.room.channel):
            return await self._post_to_webhook(payload)
        if thread:
            payload = payload | {"thread_ts": thread, "reply_broadcast": broadcast}
        client = AsyncWebClient(
            secret("bot_token", self.account.bot_token, self.account.bot_token_file),
            base_url=self.account.api_url,
            session=self.transport.session,
            retry_handlers=[],
            logger=_MUTE,
        )
        client.proxy = proxy_for(self.account.api_url)  # the SDK's own choice ignores NO_PROXY
        try:
            response = await client.chat_postMessage(channel=self.room.channel, **payload)
        except SlackApiError as error:
            data = getattr(error.response, "data", None)
            if isinstance(data, dict) and _is_code(data.get("error")):
                return _Objection(data["error"])
            if (status := getattr(error.response, "status_code", 0)) >= 400:
                return self.transport.outcome_of(status)
        except AttributeError:
            pass  # how the SDK fails on a body that is not a JSON object
        else:
            return Delivered(thread or response.get("ts"))
        return Deferred("the answer did not come from Slack's API; check `api_url` and any proxy")

    async def _post_to_webhook(self, payload: Payload) -> Delivery | _Objection:
        url = address("webhook_url", self.room.webhook_url, self.room.webhook_url_file)
        client = AsyncWebhookClient(
            url, session=self.transport.session, retry_handlers=[], logger=_MUTE
        )
        client.proxy = proxy_for(url)
        response = await client.send_dict(payload)
        body = response.body.strip()
        if response.status_code >= 400 and _is_code(body):
            return _Objection(body)
        if body.startswith("<") and response.status_code < 300:
            # A channel's link pasted as the webhook answers 200 and delivers nothing.
            return Refused("the address gave a web page, so it is no webhook; check `webhook_url`")
        return self.transport.outcome_of(response.status_code)


def _is_code(text: object) -> bool:
    """Only a word of this shape is repeated in a reason: no address or token has it."""
    return isinstance(text, str) and re.fullmatch(r"[a-z_]{3,60}", text) is not None


def _explain(code: str) -> Deferred | Refused:
    if code in _PASSING:
        return Deferred(f"Slack answered {code}; check its status page if this lasts")
    advice = (advice for codes, advice in _ADVICE.items() if re.fullmatch(codes, code))
    return Refused(f"Slack answered {code}; {next(advice, 'look that up in its API reference')}")

"""Posting to Slack, by incoming webhook or as a bot."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from slack_sdk.webhook.async_client import AsyncWebhookClient

from driftwatch.network import proxy_for
from driftwatch.notify import slack_blocks
from driftwatch.notify.delivery import Delivered, Delivery, Posted, Refused
from driftwatch.notify.settings import SlackRoom, SlackSettings, SlackStyle
from driftwatch.notify.slack_api import MUTE, Objection, SlackApi, explain, is_code
from driftwatch.notify.slack_blocks import Payload
from driftwatch.notify.slack_buttons import can_have_buttons
from driftwatch.notify.transport import Transport, address
from driftwatch.records.buttons import PageState
from driftwatch.records.messages import Message, MessageKind

# These must wake someone. In a thread, @here and @channel notify no one, so they go in the channel.
_IN_THE_CHANNEL = (MessageKind.PAGE, MessageKind.REMINDER)

_BAD_FORM = re.compile(r"block|attachment|too_long|too_large|invalid_(payload|arguments)")
_BAD_THREAD = re.compile(r"(?<!non_)thread(?!_only)|non_threadable|cannot_reply|message_not_found")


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
            return replace(outcome, thread=thread)  # what follows still belongs under the page
        return outcome

    async def _send(self, message: Message, thread: str | None) -> Delivery:
        style = self.style_of(message.watch)
        listens = self.room.channel and self.account and self.account.has_buttons
        state = PageState() if listens and can_have_buttons(message) else None
        payload = slack_blocks.payload(message, style.mention, style.reply_text, state)
        broadcast = message.kind is MessageKind.RESOLVED
        # Each turn gives up what Slack objected to: the thread, or the blocks.
        while isinstance(outcome := await self._post(payload, thread, broadcast), Objection):
            if thread and _BAD_THREAD.search(outcome.code):
                thread = None
            elif "blocks" in payload and _BAD_FORM.search(outcome.code):
                payload = slack_blocks.without_blocks(payload)
            else:
                return explain(outcome.code)
        if isinstance(outcome, Posted):
            has_buttons = state and "blocks" in payload
            return Delivered(thread or outcome.ts or None, outcome if has_buttons else None)
        return outcome

    async def _post(
        self, payload: Payload, thread: str | None, broadcast: bool
    ) -> Posted | Delivery | Objection:
        if not (self.account and self.room.channel):
            return await self._post_to_webhook(payload)
        if thread:
            payload = payload | {"thread_ts": thread, "reply_broadcast": broadcast}
        return await SlackApi(self.account, self.transport).post(self.room.channel, payload)

    async def _post_to_webhook(self, payload: Payload) -> Delivery | Objection:
        url = address("webhook_url", self.room.webhook_url, self.room.webhook_url_file)
        client = AsyncWebhookClient(
            url, session=self.transport.session, retry_handlers=[], logger=MUTE
        )
        client.proxy = proxy_for(url)
        response = await client.send_dict(payload)
        body = response.body.strip()
        if response.status_code >= 400 and is_code(body):
            return Objection(body)
        if body.startswith("<") and response.status_code < 300:
            # A channel's link pasted as the webhook answers 200 and delivers nothing.
            return Refused("the address gave a web page, so it is no webhook; check `webhook_url`")
        return self.transport.outcome_of(response.status_code)

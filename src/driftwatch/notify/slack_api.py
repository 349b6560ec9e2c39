"""Calls to Slack's Web API, and what its error codes mean for whoever set the app up."""

import logging
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from driftwatch.network import proxy_for
from driftwatch.notify.delivery import Deferred, Delivered, Delivery, Posted, Refused
from driftwatch.notify.settings import SlackSettings
from driftwatch.notify.slack_blocks import Payload
from driftwatch.notify.transport import Transport, secret

# The SDK logs whole payloads, replies included, the proxy's password and a WebSocket's ticket.
MUTE = logging.Logger("slack_sdk", logging.CRITICAL + 1)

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
_BAD_TOKEN = (
    "invalid_auth|not_authed|token_revoked|token_expired|account_inactive|not_allowed_token_type"
)
_ADVICE = {
    "no_service|no_service_id|no_active_hooks|invalid_token|no_team|team_disabled": (
        "the webhook is revoked or mistyped; make a new one and set `webhook_url`"
    ),
    _BAD_TOKEN: "set `bot_token` to the app's current Bot User OAuth Token (xoxb-…)",
    "missing_scope|no_permission": "give the app the chat:write scope and install it again",
    "channel_not_found|not_in_channel": "check the channel, and /invite the app to it",
    "is_archived|channel_is_archived": "unarchive the channel or choose another",
    "action_prohibited|posting_to_general_channel_denied|restricted_action.*": (
        "the workspace forbids the app to post there; ask a Slack admin or choose another channel"
    ),
}
_APP_TOKEN_ADVICE = {
    f"{_BAD_TOKEN}|missing_scope|no_permission": (
        "set `app_token` to an app-level token (xapp-…) with the connections:write scope"
    )
}
_CANNOT_BE_EDITED = ("message_not_found", "cant_update_message", "edit_window_closed")


@dataclass(frozen=True, slots=True)
class Objection:
    """Slack's own word for why it did not take a request."""

    code: str


@dataclass(frozen=True, slots=True)
class SlackApi:
    account: SlackSettings
    transport: Transport

    def client(self, token: str | None = None) -> AsyncWebClient:
        client = AsyncWebClient(
            token,
            base_url=self.account.api_url,
            session=self.transport.session,
            retry_handlers=[],
            logger=MUTE,
        )
        client.proxy = proxy_for(self.account.api_url)  # the SDK's own choice ignores NO_PROXY
        return client

    async def post(self, channel: str, payload: Payload) -> Posted | Objection | Deferred | Refused:
        """Call it within `Transport.attempt`."""
        answer = await self._answer(self._bot().chat_postMessage(channel=channel, **payload))
        if not isinstance(answer, AsyncSlackResponse):
            return answer
        return Posted(answer.get("channel", channel), answer.get("ts", ""))

    async def edit(self, posted: Posted, payload: Payload) -> Delivery:
        """A message that was deleted or locked needs no more edits, and counts as delivered."""
        form = {key: payload[key] for key in ("text", "blocks", "parse")}
        return await self._deliver(
            lambda: self._bot().chat_update(channel=posted.channel, ts=posted.ts, **form),
            harmless=_CANNOT_BE_EDITED,
        )

    async def tell_one_person(self, channel: str, user: str, payload: Payload) -> Delivery:
        return await self._deliver(
            lambda: self._bot().chat_postEphemeral(channel=channel, user=user, **payload)
        )

    async def socket_address(self) -> str | Deferred | Refused:
        """Where to open a WebSocket. The address holds a ticket, so it is a secret."""

        async def ask() -> str | Deferred | Refused:
            token = secret("app_token", self.account.app_token, self.account.app_token_file)
            answer = await self._answer(self.client().apps_connections_open(app_token=token))
            if isinstance(answer, Objection):
                return explain(answer.code, _APP_TOKEN_ADVICE)
            return str(answer.get("url")) if isinstance(answer, AsyncSlackResponse) else answer

        return await self.transport.attempt(ask)

    def _bot(self) -> AsyncWebClient:
        return self.client(secret("bot_token", self.account.bot_token, self.account.bot_token_file))

    async def _deliver(
        self, call: Callable[[], Awaitable[AsyncSlackResponse]], harmless: tuple[str, ...] = ()
    ) -> Delivery:
        answer = await self.transport.attempt(lambda: self._answer(call()))
        if isinstance(answer, Objection) and answer.code not in harmless:
            return explain(answer.code)
        return answer if isinstance(answer, Deferred | Refused) else Delivered()

    async def _answer(
        self, call: Awaitable[AsyncSlackResponse]
    ) -> AsyncSlackResponse | Objection | Deferred | Refused:
        try:
            return await call
        except SlackApiError as error:
            data: Any = getattr(error.response, "data", None)
            if isinstance(data, dict) and is_code(data.get("error")):
                return Objection(data["error"])
            if (status := getattr(error.response, "status_code", 0)) >= 400:
                return self.transport.refusal(status)
        except AttributeError:
            pass  # how the SDK fails on a body that is not a JSON object
        return Deferred("the answer did not come from Slack's API; check `api_url` and any proxy")


def is_code(text: object) -> bool:
    """Only a word of this shape is repeated in a reason: no address or token has it."""
    return isinstance(text, str) and re.fullmatch(r"[a-z_]{3,60}", text) is not None


def explain(code: str, advice: dict[str, str] = _ADVICE) -> Deferred | Refused:
    if code in _PASSING:
        return Deferred(f"Slack answered {code}; check its status page if this lasts")
    fitting = (text for codes, text in advice.items() if re.fullmatch(codes, code))
    return Refused(f"Slack answered {code}; {next(fitting, 'look that up in its API reference')}")

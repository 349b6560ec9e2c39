"""Receiving button presses and slash commands over Slack's Socket Mode, which opens no port.

The SDK speaks the protocol on each connection. Reconnecting is done here, because the SDK's own
loop hides a refused token, and goes on trying an address that has expired.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import Any, Protocol

import structlog
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse

from driftwatch.network import proxy_for
from driftwatch.notify import slack_blocks
from driftwatch.notify.delivery import DEADLINE, Deferred, Delivered, Refused
from driftwatch.notify.settings import SlackSettings
from driftwatch.notify.slack_api import MUTE, SlackApi
from driftwatch.notify.slack_blocks import Payload
from driftwatch.notify.slack_buttons import read_press
from driftwatch.notify.transport import Transport
from driftwatch.records.buttons import Press
from driftwatch.records.messages import Summary

log = structlog.get_logger()

_ANSWER_SECONDS = 2.5  # after 3, Slack shows the person an error
_CLOSE_SECONDS = 1.0
_CHECK_SECONDS = 0.5
_STEADY_SECONDS = 10.0  # a connection that ends sooner counts as a failed try
_LONGEST_WAIT = 60.0

_TOO_SLOW = "driftwatch's store is slow to answer. Try again in a moment."
_NO_SOCKET = Deferred(
    "Slack's WebSocket could not be opened; let wss:// addresses under slack.com through "
    "the firewall and any proxy"
)
_TURNED_OFF = Refused("Socket Mode is turned off; turn it on in the Slack app's settings")


class Handler(Protocol):
    async def press(self, press: Press) -> str | None:
        """Act on it. Gives what to tell the person, if it did nothing."""

    async def command(self, text: str) -> list[Summary]:
        """The answer to the words after the slash command."""

    async def refused(self, reason: str) -> None:
        """Slack will not connect until a person does what the reason says."""


class SocketListener:
    def __init__(self, account: SlackSettings, handler: Handler, deadline: float = DEADLINE):
        self._api = SlackApi(account, Transport("Slack", deadline))
        self._handler = handler
        self._deadline = deadline
        self._connection: _Connection | None = None
        self._problem: str | None = None  # the last one logged

    async def listen(self) -> None:
        """Stay connected until cancelled."""
        wait = 0.0
        try:
            while True:
                began = monotonic()
                outcome = await self._connect()
                if isinstance(outcome, _Connection):
                    problem = await outcome.until_ended()
                    wait = 0 if monotonic() - began > _STEADY_SECONDS else wait
                else:
                    problem = outcome
                if problem:
                    await self._report(problem)
                asked = problem.retry_after if isinstance(problem, Deferred) else None
                await asyncio.sleep(max(wait, asked or 0))
                wait = min(2 * wait or 0.5, _LONGEST_WAIT)
        finally:
            if self._connection:
                await self._connection.close()
            await self._api.transport.aclose()

    async def _connect(self) -> "_Connection | Deferred | Refused":
        """Slack warns before it ends a connection, so the old one is kept until this is done."""
        old, self._connection = self._connection, None
        try:
            address = await self._api.socket_address()
            if not isinstance(address, str):
                return address
            self._connection = _Connection(self._api, address, self._receive)
            if not await self._connection.open(self._deadline):
                return _NO_SOCKET
            self._problem = None
            log.info("slack_connected")
            return self._connection
        finally:
            if old:
                await old.close()

    async def _report(self, problem: Deferred | Refused) -> None:
        if problem.reason == self._problem:
            return
        self._problem = problem.reason
        if isinstance(problem, Deferred):
            log.warning("slack_not_connected", problem=problem.reason)
        else:
            log.error("slack_connection_refused", problem=problem.reason)
            await self._handler.refused(problem.reason)

    async def _receive(self, request: SocketModeRequest, acknowledge: "_Acknowledge") -> None:
        payload = request.payload
        if request.type == "slash_commands":
            await acknowledge(await self._answer(str(payload.get("text", ""))))
        elif request.type == "interactive" and (press := read_press(payload)):
            # Acknowledged once it is stored, so that the person sees an error if the daemon dies.
            pressing = asyncio.ensure_future(self._handler.press(press))
            await asyncio.wait([pressing], timeout=_ANSWER_SECONDS)
            await acknowledge(None)
            if refusal := await pressing:
                channel, user = payload["channel"]["id"], payload["user"]["id"]
                text = slack_blocks.answer([Summary(refusal)])
                told = await self._api.tell_one_person(channel, user, text)
                if not isinstance(told, Delivered):
                    log.warning("slack_answer_failed", problem=told.reason)
        else:
            await acknowledge(None)

    async def _answer(self, text: str) -> Payload:
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                summaries = await self._handler.command(text)
        except TimeoutError:
            summaries = [Summary(_TOO_SLOW)]
        return slack_blocks.answer(summaries)


_Acknowledge = Callable[[Payload | None], Awaitable[None]]
_Receive = Callable[[SocketModeRequest, _Acknowledge], Awaitable[None]]


class _Connection(SocketModeClient):
    """One WebSocket. Once it has ended it is not used again."""

    def __init__(self, api: SlackApi, address: str, receive: _Receive) -> None:
        # It needs no token, since it is given its address and never asks for another.
        super().__init__("", MUTE, api.client(), auto_reconnect_enabled=False)
        self.wss_uri = address
        self.proxy = proxy_for(address.replace("ws", "http", 1))
        self._receive = receive
        self._greeted = asyncio.Event()
        self._ending = asyncio.Event()
        self._turned_off = False
        self._receiving: set[asyncio.Task[None]] = set()

    async def open(self, deadline: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(deadline):
                await self.connect()  # type: ignore[no-untyped-call]
                await self._greeted.wait()
        return self._greeted.is_set()

    async def until_ended(self) -> Deferred | Refused | None:
        """None where Slack asked for a new connection, as it does every few hours."""
        while not self._ending.is_set():
            if not await self.is_connected():  # also false when pings go unanswered
                return Deferred("the connection was lost")
            with suppress(TimeoutError):
                async with asyncio.timeout(_CHECK_SECONDS):
                    await self._ending.wait()
        return _TURNED_OFF if self._turned_off else None

    async def run_message_listeners(self, message: dict[str, Any], raw_message: str) -> None:
        if message.get("type") in ("hello", "disconnect"):
            self._greeted.set()
        if message.get("type") == "disconnect":
            self._turned_off = message.get("reason") == "link_disabled"
            self._ending.set()
        elif request := SocketModeRequest.from_dict(message):
            self._receiving.add(task := asyncio.create_task(self._handle(request)))
            task.add_done_callback(self._receiving.discard)

    async def _handle(self, request: SocketModeRequest) -> None:
        async def acknowledge(answer: Payload | None) -> None:
            with suppress(ConnectionError):
                await self.send_socket_mode_response(
                    SocketModeResponse(request.envelope_id, answer)
                )

        try:
            await self._receive(request, acknowledge)
        except Exception as error:
            log.error("slack_request_failed", kind=request.type, error=type(error).__name__)

    async def disconnect(self) -> None:
        """Answer what has arrived, then hang up. A peer that is gone is not waited for."""
        if self._receiving:
            await asyncio.wait(self._receiving, timeout=_ANSWER_SECONDS)
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSE_SECONDS):
                await super().disconnect()  # type: ignore[no-untyped-call]

    async def close(self) -> None:
        await asyncio.shield(super().close())  # type: ignore[no-untyped-call]

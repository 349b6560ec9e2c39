"""What every kind of target shares: pace, deadline, retries, cost and safe messages."""

import asyncio
import random
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Set
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace
from functools import cached_property, partial
from time import perf_counter

from driftwatch.documents.worker import TooSlowError, Worker, is_small
from driftwatch.records.calls import CallError, Reply, Request, Usage
from driftwatch.records.faults import UserError
from driftwatch.records.text import excerpt
from driftwatch.targets.caches import Replays
from driftwatch.targets.failures import SendError
from driftwatch.targets.pace import Pace
from driftwatch.targets.secrecy import hide, hide_in_reply, hide_keys
from driftwatch.targets.settings import CommonSettings
from driftwatch.targets.values import identify

_FIRST_BACKOFF = 0.3
_FIRST_RATE_LIMIT_BACKOFF = 2.0
_LONGEST_BACKOFF = 20.0
_DETAIL_LENGTH = 400
# How the providers name structured output when they refuse it.
_SCHEMA_PARAMETER = re.compile(
    r"response_?format|json[_ ]?(schema|mode)|response_?(schema|mime_?type)|text\.format"
    r"|output_(config|format)|output format|structured[_ ]output|guided[_ ](json|decoding)"
    r"|requested parameters",
    re.I,
)


class Sender(ABC):
    """One kind of target: it sends a request once, and raises SendError for no reply."""

    requested: str | None = None
    setup: Mapping[str, str]
    secrets: set[str]  # all that it has held so far, since a late error may quote an old one
    not_keys: Set[str] = frozenset()  # those of `secrets` that are not hidden in a reply
    enforces_schema = False
    is_chat = False  # a model's own API: it runs no tools itself, and checks the history it is sent

    @cached_property
    def worker(self) -> Worker:
        return Worker()

    @abstractmethod
    def prepare(self, request: Request) -> object:
        """What would be sent. It needs no secret and contacts nothing."""

    @abstractmethod
    async def send(self, request: Request) -> Reply: ...

    async def start(self) -> None:  # noqa: B027
        """Slow set-up, which counts toward neither the deadline nor the latency."""

    def conversation(self, request: Request) -> AbstractAsyncContextManager[None]:
        """Entered around all the calls of one conversation, to keep what they share."""
        return nullcontext()

    def renew_credentials(self) -> bool:
        """After a 401: whether another try would carry different credentials."""
        return False

    async def aclose(self) -> None:  # noqa: B027
        """Release connections."""


class Caller:
    """The Target for any sender."""

    def __init__(
        self, sender: Sender, settings: CommonSettings, pace: Pace, recorded_as: str | None = None
    ) -> None:
        """`recorded_as` is another spelling of the model's name, to use in what is recorded."""
        self._sender = sender
        self._settings = settings
        self._pace = pace
        self._recorded_as = recorded_as
        self._schema_refused = False
        self._replays = Replays()

    @property
    def requested(self) -> str | None:
        return self._recorded_as or self._sender.requested

    @property
    def setup(self) -> Mapping[str, str]:
        return self._sender.setup

    def preflight(self, request: Request) -> str | None:
        """Why this request could not be sent, found with no call; None if it could."""
        try:
            self._sender.prepare(request)
        except SendError as error:
            return self._describe(error)
        return None

    async def call(self, request: Request) -> Reply | CallError:
        if self._schema_refused:
            request = replace(request, reply_schema=None)
        spent = Usage()
        retried, renewed, schema_named = 0, False, False
        while True:
            outcome, seconds = await self._try(request)
            if isinstance(outcome, Reply):
                self._schema_refused |= schema_named
                if self._recorded_as:
                    identity = replace(outcome.identity, requested=self._recorded_as)
                    outcome = replace(outcome, identity=identity)
                seconds = outcome.usage.seconds or seconds  # a sender may time itself more exactly
                usage = spent + self._counted(outcome.usage, seconds)
                return replace(outcome, usage=usage, stamp=None)
            spent += self._counted(outcome.usage, 0.0)
            if outcome.wait:
                self._pace.hold(outcome.wait)
            if outcome.status == 401 and not renewed and self._sender.renew_credentials():
                renewed = True
            elif request.reply_schema and self._sender.enforces_schema and _may_be_schema(outcome):
                schema_named = _names_schema(outcome)
                request = replace(request, reply_schema=None)
            elif outcome.retry and retried < self._settings.retries:
                await self._back_off(outcome, retried)
                retried += 1
            else:
                return CallError(self._describe(outcome), outcome.fatal, spent, outcome.replayed)

    async def aclose(self) -> None:
        await self._sender.aclose()

    async def _try(self, request: Request) -> tuple[Reply | SendError, float]:
        timeout = self._settings.timeout
        try:
            await self._sender.start()
            await self._pace.turn()
            started = perf_counter()
            async with asyncio.timeout(timeout):
                reply = await self._send(request)
            seconds = perf_counter() - started
            self._replays.refuse(request, reply)
            hidden = partial(hide_in_reply, reply, self._sender.secrets - self._sender.not_keys)
            return await self._sender.worker.run(hidden, quick=is_small(reply)), seconds
        except SendError as error:
            return error, 0.0
        except TooSlowError as error:
            return SendError(str(error)), 0.0
        except TimeoutError:
            return SendError(f"timed out: no whole reply within {timeout:g} s", retry=True), 0.0
        except UserError as error:  # a secret's file that cannot be read
            return SendError(str(error), fatal=True), 0.0
        except Exception as error:  # one odd reply must not end a run
            return SendError(f"unexpected {type(error).__name__}", str(error)), 0.0

    async def _send(self, request: Request) -> Reply:
        try:
            return await self._sender.send(request)
        except SendError as error:
            if not error.blocked:
                raise
            return Reply("", identify(self._sender.requested, ()), error.usage, blocked=True)

    async def _back_off(self, error: SendError, retried: int) -> None:
        if error.wait is not None:
            return  # the pace holds it
        throttled = error.status in (402, 429)
        first = _FIRST_RATE_LIMIT_BACKOFF if throttled else _FIRST_BACKOFF
        seconds = min(first * 2**retried, _LONGEST_BACKOFF) * random.uniform(0.5, 1)
        if throttled:
            self._pace.hold(seconds)
        else:
            await asyncio.sleep(seconds)

    def _counted(self, usage: Usage, seconds: float) -> Usage:
        priced = self._settings.price.of(usage) if self._settings.price else None
        cost = usage.cost_usd if priced is None else priced
        return Usage(usage.calls or 1, usage.input_tokens, usage.output_tokens, cost, seconds)

    def _describe(self, error: SendError) -> str:
        # Hidden before it is shortened, or half of a secret could be left.
        detail = hide(error.detail, self._sender.secrets)
        if len(detail) > 20 * _DETAIL_LENGTH:
            detail = f"{detail[: 10 * _DETAIL_LENGTH]} {detail[-10 * _DETAIL_LENGTH :]}"
        detail = excerpt(hide_keys(detail), _DETAIL_LENGTH)
        return f"{error.message} ({detail})" if detail else error.message


def _may_be_schema(error: SendError) -> bool:
    """Providers word this in any way at all, so each plain rejection is tried once without."""
    rejected = error.status in (400, 415, 422, 501) and not error.fatal
    return rejected or bool(_SCHEMA_PARAMETER.search(error.body or error.detail))


def _names_schema(error: SendError) -> bool:
    """Whether later calls go without it too. A rejection that gives another reason says no."""
    said = error.body or error.detail
    return not said or bool(_SCHEMA_PARAMETER.search(said))

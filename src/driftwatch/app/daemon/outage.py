"""A failing store. The outbox is in it, so one that stays down is told of directly."""

import asyncio
from collections.abc import Awaitable
from datetime import datetime, timedelta
from typing import TypeVar

import structlog

from driftwatch.app.daemon.sources import Loaded
from driftwatch.notify.delivery import Deferred
from driftwatch.records.clock import Clock
from driftwatch.records.faults import StoreError, StoreLostError
from driftwatch.records.messages import Fact, IncidentRef, Message, MessageKind
from driftwatch.records.text import moment, span

T = TypeVar("T")

log = structlog.get_logger()

PAGE_AFTER = timedelta(minutes=5)  # a restart or a failover is over by then


async def in_time(query: Awaitable[T], seconds: float) -> T:
    """A store that hangs, as on a stalled disk, has failed too."""
    try:
        # Not `wait_for`: on Python 3.11 it drops a cancellation that comes with the answer.
        async with asyncio.timeout(seconds):
            return await query
    except TimeoutError:
        raise StoreError(f"the store gave no answer in {seconds:g} s") from None


class Outage:
    def __init__(self, clock: Clock) -> None:
        self.problem: str | None = None
        self._lost = False  # that does not pass, so it pages at once
        self._clock = clock
        self._since = clock()
        self._paged: dict[str, datetime] = {}  # by destination, the start that it was told of

    def begin(self, error: StoreError) -> None:
        if self._lost:
            return
        self._lost = isinstance(error, StoreLostError)
        if not self.problem:
            self._since = self._clock()
        if self._lost or not self.problem:
            log.error("store_failed", problem=str(error))
        self.problem = str(error)

    def end(self) -> None:
        if not self._lost:
            self.problem = None
            log.info("store_recovered")

    async def tell(self, loaded: Loaded) -> None:
        """Page each destination once, and later say that it is over."""
        if not self._paged and not self._has_lasted():
            return
        for destination, watch in _pagers(loaded, self._since).items():
            paged, notifier = self._paged.get(destination), loaded.routing.notifier(destination)
            should_send = self.problem is None if paged else self._has_lasted()
            if not notifier or not should_send:
                continue
            message = self._over(watch, paged) if paged else self._page(watch)
            if isinstance(await notifier.send(message, None), Deferred):
                continue
            if paged:
                del self._paged[destination]
            else:
                self._paged[destination] = self._since

    def _has_lasted(self) -> bool:
        return self._lost or (bool(self.problem) and self._clock() - self._since >= PAGE_AFTER)

    def _page(self, watch: str) -> Message:
        title = "driftwatch cannot use its store: nothing is measured, and no fall would page"
        facts = (Fact("Since", moment(self._since)), Fact("Problem", self.problem or ""))
        now, incident = self._clock(), _incident(self._since)
        return Message(
            MessageKind.PAGE, watch, title, now, facts, incident=incident, code="store_down"
        )

    def _over(self, watch: str, since: datetime) -> Message:
        now, incident = self._clock(), _incident(since)
        title = f"driftwatch can use its store again, after {span(now - since)}"
        return Message(
            MessageKind.RESOLVED, watch, title, now, incident=incident, code="store_down"
        )


def _incident(since: datetime) -> IncidentRef:
    return IncidentRef(f"store-{since:%Y%m%d-%H%M}", "blind", since)


def _pagers(loaded: Loaded, now: datetime) -> dict[str, str]:
    """Where pages go, each with a watch that pages there.

    The probe names no incident, which leaves Alertmanager out: a restart would leave its alert
    firing, and Prometheus sees /metrics fail.
    """
    pagers: dict[str, str] = {}
    for watch in loaded.watches:
        probe = Message(MessageKind.PAGE, watch.name, "", now)
        for destination in loaded.routing.destinations(probe):
            pagers.setdefault(destination, watch.name)
    return pagers

"""Emptying the outbox: in order for each destination, and none waits for another."""

import asyncio
from collections.abc import Awaitable
from datetime import datetime, timedelta

import structlog

from driftwatch.engine.alerting import posted
from driftwatch.notify.delivery import DEADLINE, Deferred, Delivered, Delivery, Refused
from driftwatch.notify.routing import Routing
from driftwatch.records.clock import Clock
from driftwatch.records.messages import Message
from driftwatch.store.database import Store
from driftwatch.store.outbox import OutboxEntry
from driftwatch.store.session import Session

log = structlog.get_logger()

_LEASE = timedelta(seconds=DEADLINE * 4)
_RESOLUTIONS_REPEATED_FOR = timedelta(minutes=5)
_LONGEST_WAIT = 60
_LONGEST_RETRY_AFTER = 3600


class OutboxSender:
    def __init__(self, store: Store, routing: Routing, clock: Clock) -> None:
        self._store = store
        self._routing = routing
        self._clock = clock
        self._repeated: dict[str, datetime] = {}

    def due(self, session: Session) -> list[str]:
        """The destinations whose next entry may go now."""
        now = self._clock()
        return [entry.destination for entry in session.outbox.heads() if _is_due(entry, now)]

    def repeats_due(self) -> list[str]:
        """The destinations that forget open incidents, and must now be told of them again."""
        now = self._clock()
        return [
            name
            for name, every in self._routing.repeating.items()
            if name not in self._repeated
            or abs(now - self._repeated[name]).total_seconds() >= every
        ]

    async def deliver_all(self) -> None:
        destinations = await self._store.reading(self.due)
        await asyncio.gather(*map(self.deliver, destinations))

    async def deliver(self, destination: str) -> None:
        """Send its entries until there are none, or one has to wait."""
        while taken := await self._store.writing(lambda s: self._take(s, destination)):
            entry, thread = taken
            await self._mark(entry, await self._send(destination, entry.message, thread))
        if destination in self.repeats_due() and (notifier := self._routing.notifier(destination)):
            self._repeated[destination] = self._clock()
            # Another replica's repeat can land after a resolution, so that is repeated too.
            since = self._clock() - _RESOLUTIONS_REPEATED_FOR
            for entry in await self._store.reading(
                lambda s: s.outbox.last_sent(destination, since)
            ):
                await notifier.send(entry.message, None)

    def _take(self, session: Session, destination: str) -> tuple[OutboxEntry, str | None] | None:
        now = self._clock()
        for entry in session.outbox.heads():
            if entry.destination == destination and _is_due(entry, now):
                taken = session.outbox.take(entry, now + _LEASE)
                return (entry, session.outbox.thread(entry)) if taken else None
        return None

    async def _send(self, destination: str, message: Message, thread: str | None) -> Delivery:
        notifier = self._routing.notifier(destination)
        if notifier is None:
            return Refused("the config no longer has this destination")
        return await notifier.send(message, thread)

    def _mark(self, entry: OutboxEntry, delivery: Delivery) -> Awaitable[None]:
        about = log.bind(watch=entry.message.watch, destination=entry.destination)
        match delivery:
            case Delivered():
                about.info("message_sent", kind=entry.message.kind)
                return self._store.writing(lambda s: _mark_sent(s, entry, delivery))
            case Deferred(reason, retry_after):
                wait = min(2 ** min(entry.tries, 10), _LONGEST_WAIT)
                wait = max(wait, min(retry_after or 0, _LONGEST_RETRY_AFTER))
                about.warning("message_deferred", problem=reason, seconds=wait)
                due_at = self._clock() + timedelta(seconds=wait)
                return self._store.writing(lambda s: s.outbox.defer(entry, reason, due_at))
            case Refused(reason):
                about.error("message_parked", problem=reason)
                return self._store.writing(lambda s: s.outbox.park(entry, reason))


def _mark_sent(session: Session, entry: OutboxEntry, delivery: Delivered) -> None:
    session.outbox.sent(entry, delivery.thread)
    if delivery.posted:
        posted.add(session, entry, delivery.posted)


def _is_due(entry: OutboxEntry, now: datetime) -> bool:
    # No wait is ever this long, so the clock was set back.
    return entry.due_at <= now or (entry.due_at - now).total_seconds() > _LONGEST_RETRY_AFTER

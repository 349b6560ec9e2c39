"""Emptying the outbox: in order for each destination, and none waits for another."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

import structlog

from driftwatch.app.delivery import posted
from driftwatch.app.delivery.current import as_of_now, is_outdated
from driftwatch.app.delivery.groups import Groups
from driftwatch.engine.config.watch import Watch
from driftwatch.notify.delivery import DEADLINE, Deferred, Delivered, Delivery, Refused
from driftwatch.notify.routing import Routing
from driftwatch.records.clock import Clock
from driftwatch.records.messages import Message, MessageKind
from driftwatch.store.database import Store
from driftwatch.store.outbox import OutboxEntry
from driftwatch.store.session import Session

log = structlog.get_logger()

_LEASE = timedelta(seconds=DEADLINE * 4)
_RESOLUTIONS_REPEATED_FOR = timedelta(minutes=5)
_LONGEST_WAIT = 60
_LONGEST_RETRY_AFTER = 3600


class _Taken(NamedTuple):
    entry: OutboxEntry  # with its message as it is to be sent
    thread: str | None
    company: list[OutboxEntry]  # those that the message speaks for too


class OutboxSender:
    def __init__(
        self, store: Store, routing: Routing, clock: Clock, watches: Sequence[Watch] = ()
    ) -> None:
        """Messages are grouped among `watches`."""
        self._groups = Groups(watches, routing)
        self._store = store
        self._routing = routing
        self._clock = clock
        self._repeated: dict[str, datetime] = {}

    def due(self, session: Session) -> list[str]:
        """The destinations whose next entry may go now."""
        now = self._clock()
        return [
            entry.destination
            for entry in session.outbox.heads()
            if self._may_go(session, entry, now)
        ]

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
            await self._mark(
                taken, await self._send(destination, taken.entry.message, taken.thread)
            )
        if destination in self.repeats_due() and (notifier := self._routing.notifier(destination)):
            self._repeated[destination] = self._clock()
            # Another replica's repeat can land after a resolution, so that is repeated too.
            since = self._clock() - _RESOLUTIONS_REPEATED_FOR
            for entry in await self._store.reading(
                lambda s: s.outbox.last_sent(destination, since)
            ):
                await notifier.send(entry.message, None)

    def _may_go(self, session: Session, entry: OutboxEntry, now: datetime) -> bool:
        return _is_due(entry, now) and not self._groups.expects_company(session, entry, now)

    def _take(self, session: Session, destination: str) -> _Taken | None:
        now, outbox = self._clock(), session.outbox
        while entry := next((e for e in outbox.heads() if e.destination == destination), None):
            if not self._may_go(session, entry, now):
                return None
            if entry.tries:
                outbox.count_as_tried(destination)
            leader = self._groups.leader(session, entry)
            # A reminder names every member of its group, so the others' would add nothing.
            is_repeat = leader and entry.message.kind is MessageKind.REMINDER
            if is_repeat or is_outdated(session, entry, now):
                outbox.drop(entry)
            elif outbox.take(entry, now + _LEASE):
                return self._prepared(session, entry, leader, now)
            else:
                return None
        return None

    def _prepared(
        self, session: Session, entry: OutboxEntry, leader: OutboxEntry | None, now: datetime
    ) -> _Taken:
        thread = session.outbox.thread(entry)
        try:
            with session.savepoint():
                company = self._groups.company(session, entry, leader or entry)
                relatives = self._groups.relatives(entry.message.watch)
                message = as_of_now(session, entry, company, leader, relatives, now)
        except Exception as error:  # a page must go out, if need be alone and as it was written
            log.error("grouping_failed", watch=entry.message.watch, error=type(error).__name__)
            return _Taken(entry, thread, [])
        is_slack = entry.destination.startswith("slack")
        group_id = (leader or entry).id if is_slack else None
        return _Taken(replace(entry, message=message, group_id=group_id), thread, company)

    async def _send(self, destination: str, message: Message, thread: str | None) -> Delivery:
        notifier = self._routing.notifier(destination)
        if notifier is None:
            return Refused("the config no longer has this destination")
        return await notifier.send(message, thread)

    def _mark(self, taken: _Taken, delivery: Delivery) -> Awaitable[None]:
        entry = taken.entry
        about = log.bind(watch=entry.message.watch, destination=entry.destination)
        match delivery:
            case Delivered():
                about.info("message_sent", kind=entry.message.kind)
                return self._store.writing(lambda s: _mark_sent(s, taken, delivery))
            case Deferred(reason, retry_after):
                wait = min(2 ** min(entry.tries, 10), _LONGEST_WAIT)
                wait = max(wait, min(retry_after or 0, _LONGEST_RETRY_AFTER))
                about.warning("message_deferred", problem=reason, seconds=wait)
                due_at = self._clock() + timedelta(seconds=wait)
                return self._store.writing(lambda s: s.outbox.defer(entry, reason, due_at))
            case Refused(reason):
                about.error("message_parked", problem=reason)
                return self._store.writing(lambda s: s.outbox.park(entry, reason))


def _mark_sent(session: Session, taken: _Taken, delivery: Delivered) -> None:
    entry = taken.entry
    for each in (entry, *taken.company):
        session.outbox.sent(replace(each, group_id=entry.group_id), delivery.thread)
        if each.incident_id and each.message.kind is MessageKind.PAGE:
            # On-call has only now been told, so the reminders that piled up would add nothing.
            for other in session.outbox.of_incident(each.incident_id, each.destination):
                if other.message.kind is MessageKind.REMINDER:
                    session.outbox.drop(other)
    if delivery.posted:
        posted.add(session, entry, delivery.posted)


def _is_due(entry: OutboxEntry, now: datetime) -> bool:
    # No wait is ever this long, so the clock was set back.
    return entry.due_at <= now or (entry.due_at - now).total_seconds() > _LONGEST_RETRY_AFTER

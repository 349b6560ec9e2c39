"""Messages on their way out. One is sent, then marked: it may arrive twice, never not at all."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, func, select, update

from driftwatch.records.codec import from_json, to_json
from driftwatch.records.messages import Message, MessageKind
from driftwatch.store.repository import Repository, WatchQuery
from driftwatch.store.schema import incidents, outbox

PENDING, SENT, PARKED, DROPPED = "pending", "sent", "parked", "dropped"

_IS_PENDING, _IS_PARKED = outbox.c.state == PENDING, outbox.c.state == PARKED
_BACKLOG = WatchQuery(
    lambda watch: (
        select(outbox.c.destination, *map(func.count().filter, (_IS_PENDING, _IS_PARKED)))
        .add_columns(func.max(outbox.c.problem))
        .where(outbox.c.watch == watch, _IS_PENDING | _IS_PARKED)
        .group_by(watch, outbox.c.destination)
    )
)


@dataclass(frozen=True, slots=True)
class OutboxEntry:
    """A message addressed to one destination."""

    id: int
    destination: str
    incident_id: int | None
    state: str
    due_at: datetime
    tries: int
    problem: str | None
    message: Message
    group_id: int | None = None  # the entry whose message called on-call for it


@dataclass(frozen=True, slots=True)
class Backlog:
    destination: str
    pending: int = 0
    parked: int = 0
    problem: str | None = None


class Outbox(Repository):
    def add(self, destination: str, message: Message, incident_id: int | None) -> None:
        self._connection.execute(
            outbox.insert().values(
                watch=message.watch,
                destination=destination,
                incident_id=incident_id,
                kind=message.kind,
                state=PENDING,
                created_at=message.at,
                due_at=message.at,
                tries=0,
                message=to_json(message),
            )
        )

    def heads(self) -> list[OutboxEntry]:
        """The oldest pending entry of each destination: the only ones that may be sent."""
        first = select(func.min(outbox.c.id)).where(outbox.c.state == PENDING)
        return self._entries(outbox.c.id.in_(first.group_by(outbox.c.destination)))

    def waiting(self, kind: MessageKind) -> list[OutboxEntry]:
        return self._entries((outbox.c.state == PENDING) & (outbox.c.kind == kind))

    def of_incident(self, incident_id: int, destination: str) -> list[OutboxEntry]:
        return self._entries(
            (outbox.c.incident_id == incident_id) & (outbox.c.destination == destination)
        )

    def has_paged(self, incident_id: int) -> bool:
        page = (outbox.c.incident_id == incident_id) & (outbox.c.kind == MessageKind.PAGE)
        return bool(self._connection.scalar(select(outbox.c.id).where(page).limit(1)))

    def leaders(self, kind: MessageKind, since: datetime) -> list[OutboxEntry]:
        """The messages to open incidents that called on-call, and were made since the time."""
        still_open = select(incidents.c.id).where(incidents.c.resolved_at.is_(None))
        called = (outbox.c.group_id == outbox.c.id) & outbox.c.incident_id.in_(still_open)
        return self._entries(called & (outbox.c.kind == kind) & (outbox.c.created_at >= since))

    def group_of(self, incident_id: int) -> list[int]:
        """The other incidents whose latest page was sent in one group with this one's latest."""
        is_page, own = outbox.c.kind == MessageKind.PAGE, outbox.c.incident_id == incident_id
        latest = select(func.max(outbox.c.id)).where(
            is_page, outbox.c.destination.startswith("slack")
        )
        group = select(outbox.c.group_id).where(
            outbox.c.id == self._connection.scalar(latest.where(own))
        )
        if (group_id := self._connection.scalar(group)) is None:
            return []
        still_open = select(incidents.c.id).where(incidents.c.resolved_at.is_(None))
        latest = latest.where(outbox.c.incident_id.in_(still_open)).group_by(outbox.c.incident_id)
        members = select(outbox.c.incident_id).where(outbox.c.group_id == group_id, ~own)
        return list(
            self._connection.scalars(members.where(outbox.c.id.in_(latest)).order_by(outbox.c.id))
        )

    def entries(self, watch: str) -> list[OutboxEntry]:
        return self._entries(outbox.c.watch == watch)

    def message(self, entry_id: int) -> Message:
        return self._entries(outbox.c.id == entry_id)[0].message

    def last_sent(
        self, destination: str, resolved_since: datetime | None = None
    ) -> list[OutboxEntry]:
        """The last entry that reached the destination for each incident that is still open.

        With a time, also for those resolved since: one replica's repeat of an open incident can
        overtake another's message that it is resolved, which must then be sent again.
        """
        current: ColumnElement[bool] = incidents.c.resolved_at.is_(None)
        if resolved_since:
            current |= incidents.c.resolved_at >= resolved_since
        still_open = select(incidents.c.id).where(current)
        last = select(func.max(outbox.c.id)).group_by(outbox.c.incident_id)
        last = last.where(outbox.c.destination == destination, outbox.c.state == SENT)
        return self._entries(outbox.c.id.in_(last.where(outbox.c.incident_id.in_(still_open))))

    def thread(self, entry: OutboxEntry) -> str | None:
        """Where its incident's last page landed. A page starts a thread of its own."""
        if entry.incident_id is None or entry.message.kind is MessageKind.PAGE:
            return None
        query: Select[Any] = select(outbox.c.thread).where(
            outbox.c.incident_id == entry.incident_id,
            outbox.c.destination == entry.destination,
            outbox.c.kind == MessageKind.PAGE,
            outbox.c.id < entry.id,
        )
        thread: str | None = self._connection.scalar(query.order_by(outbox.c.id.desc()))
        return thread

    def take(self, entry: OutboxEntry, until: datetime) -> bool:
        """Count a try and keep other senders off until the time. False where one was first."""
        same = (outbox.c.id == entry.id) & (outbox.c.tries == entry.tries)
        return self._change(same, PENDING, tries=entry.tries + 1, due_at=until) == 1

    def sent(self, entry: OutboxEntry, thread: str | None) -> None:
        """`entry` has the message as it was sent, and its group."""
        as_sent = {"message": to_json(entry.message), "group_id": entry.group_id}
        self._change(
            outbox.c.id == entry.id, PENDING, state=SENT, thread=thread, problem=None, **as_sent
        )

    def drop(self, entry: OutboxEntry) -> None:
        self._change(outbox.c.id == entry.id, PENDING, state=DROPPED)

    def defer(self, entry: OutboxEntry, problem: str, due_at: datetime) -> None:
        self._change(outbox.c.id == entry.id, PENDING, problem=problem, due_at=due_at)

    def count_as_tried(self, destination: str) -> None:
        """The entries that waited behind one that failed."""
        self._change(
            (outbox.c.destination == destination) & (outbox.c.tries == 0), PENDING, tries=1
        )

    def park(self, entry: OutboxEntry, problem: str) -> None:
        self._change(outbox.c.id == entry.id, PENDING, state=PARKED, problem=problem)

    def hasten(self, now: datetime) -> None:
        """Make every pending entry due, as after a restart."""
        self._change(outbox.c.due_at > now, PENDING, due_at=now)

    def unpark(self, watch: str, now: datetime, *, drop: bool = False) -> int:
        """Queue the watch's parked entries again, or give them up. Gives how many."""
        state = DROPPED if drop else PENDING
        return self._change(outbox.c.watch == watch, PARKED, state=state, due_at=now)

    def backlog(self, watch: str) -> list[Backlog]:
        """For each destination at which the watch's entries wait or were refused."""
        return [Backlog(*row[:4]) for row in self._rows(_BACKLOG, watch)]

    def _change(self, which: ColumnElement[bool], was: str, /, **values: Any) -> int:
        statement = update(outbox).where(which, outbox.c.state == was).values(values)
        return self._connection.execute(statement).rowcount

    def _entries(self, which: ColumnElement[bool]) -> list[OutboxEntry]:
        return [
            OutboxEntry(
                row.id,
                row.destination,
                row.incident_id,
                row.state,
                row.due_at,
                row.tries,
                row.problem,
                from_json(Message, row.message | {"watch": row.watch}),
                row.group_id,
            )
            for row in self._connection.execute(select(outbox).where(which).order_by(outbox.c.id))
        ]

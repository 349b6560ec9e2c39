"""A watch's traffic: the sample of conversations, the counts, and the keys of all that was seen."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, Table, delete, func, select, union, update

from driftwatch.records.traffic import (
    UNHAPPY,
    Block,
    Conversation,
    Exchange,
    Review,
    Seen,
    hour_of,
)
from driftwatch.store.repository import Repository, upsert
from driftwatch.store.schema import conversations, traffic_blocks, traffic_counts, traffic_keys

_KEYS_IN_A_QUERY = 5000
_ROWS_AT_ONCE = 500
_SEEN = ("key", "hour", "state", "feedback", "parent", "digest")
_C = conversations.c


class Traffic(Repository):
    def __init__(self, connection: Connection, watch: str) -> None:
        super().__init__(connection)
        self._watch = watch
        self._own = _C.watch == watch

    def seen(self, keys: Collection[int]) -> dict[int, Seen]:
        query: Any = select(*(traffic_keys.c[name] for name in _SEEN))
        return {row[0]: Seen(*row) for row in self._by_key(query, traffic_keys, keys)}

    def note_seen(self, seen: Iterable[Seen]) -> None:
        """By the driver itself: there is a row for every line of a log."""
        rows = sorted((s.key, s.hour, s.state, s.feedback, s.parent, s.digest) for s in seen)
        mark = "?" if self._connection.dialect.name == "sqlite" else "%s"
        if rows:
            self._connection.exec_driver_sql(
                f"INSERT INTO traffic_keys (watch, {', '.join(_SEEN)}) "
                f"VALUES ({', '.join([mark] * 7)}) ON CONFLICT (key) DO UPDATE SET "
                + ", ".join(f"{name} = excluded.{name}" for name in _SEEN[1:]),
                [(self._watch, *row) for row in rows],
            )

    def count(self, changes: Mapping[tuple[int, int], int]) -> None:
        """Add to the number of conversations, by hour and feedback."""
        statement = upsert(self._dialect, traffic_counts)
        total = traffic_counts.c.conversations + statement.excluded.conversations
        if rows := [
            {"watch": self._watch, "hour": hour, "feedback": feedback, "conversations": change}
            for (hour, feedback), change in changes.items()
            if change
        ]:
            self._connection.execute(
                statement.on_conflict_do_update(
                    index_elements=["watch", "hour", "feedback"], set_={"conversations": total}
                ),
                rows,
            )

    def counts(self) -> dict[tuple[int, int], int]:
        c = traffic_counts.c
        query = select(c.hour, c.feedback, c.conversations).where(c.watch == self._watch)
        return {(hour, mood): n for hour, mood, n in self._connection.execute(query) if n}

    def get(self, keys: Collection[int]) -> dict[int, Conversation]:
        rows = self._by_key(select(conversations).where(self._own), conversations, keys)
        return {row.key: _conversation(row) for row in rows}

    def put(self, kept: Collection[Conversation]) -> None:
        statement = upsert(self._dialect, conversations)
        names = ("day", "at", "unhappy", "review", "record")
        changing = {name: statement.excluded[name] for name in names}
        if kept:
            self._connection.execute(
                statement.on_conflict_do_update(index_elements=["key"], set_=changing),
                [{"watch": self._watch, **_row(each)} for each in kept],
            )

    def delete(self, keys: Collection[int]) -> None:
        for some in _in_parts(keys):
            self._connection.execute(delete(conversations).where(_C.key.in_(some)))

    def sample_size(self, day: int, unhappy: bool) -> tuple[int, int]:
        """How many of the day's conversations of that kind are kept, and the highest key."""
        kind = (self._own, _C.day == day, _C.unhappy == unhappy)
        size = self._connection.scalar(select(func.count()).where(*kind)) or 0
        keys = select(_C.key).where(*kind, _C.review.is_(None)).order_by(_C.key.desc())
        return size, self._connection.scalar(keys.limit(1)) or 0

    def drop_highest(self, day: int, unhappy: bool, count: int) -> None:
        """Those that a person has seen stay."""
        keys = select(_C.key).where(self._own, _C.day == day, _C.unhappy == unhappy)
        keys = keys.where(_C.review.is_(None)).order_by(_C.key.desc()).limit(count)
        self._connection.execute(delete(conversations).where(_C.key.in_(keys)))

    def sample(self, day: int, unhappy: bool, most: int | None = None) -> Iterator[Conversation]:
        """Lowest key first, so any number of them is a fair sample."""
        query = select(conversations).where(self._own, _C.day == day, _C.unhappy == unhappy)
        return self._read(query.order_by(_C.key).limit(most))

    def all(self) -> Iterator[Conversation]:
        """Oldest first."""
        return self._read(select(conversations).where(self._own).order_by(_C.at, _C.key))

    def newest(self) -> datetime | None:
        """When the latest conversation that is counted began."""
        if not (hours := [hour for hour, _ in self.counts()]):
            return None
        latest = select(_C.at).where(self._own, _C.day == max(hours) // 24).order_by(_C.at.desc())
        return self._connection.scalar(latest.limit(1)) or datetime.fromtimestamp(
            max(hours) * 3600, UTC
        )

    def decided(self) -> Iterator[Conversation]:
        return self._read(select(conversations).where(self._own, _C.review != Review.SHOWN))

    def mark_shown(self, keys: Collection[int]) -> None:
        for some in _in_parts(keys):
            unseen = update(conversations).where(_C.key.in_(some), _C.review.is_(None))
            self._connection.execute(unseen.values(review=Review.SHOWN))

    def decide(self, key: int, review: Review, case: str | None = None) -> None:
        this = update(conversations).where(self._own, _C.key == key)
        self._connection.execute(this.values(review=review, accepted_case=case))

    def accepted_cases(self) -> dict[int, str]:
        query = select(_C.key, _C.accepted_case).where(self._own, _C.accepted_case.is_not(None))
        return {row[0]: row[1] for row in self._connection.execute(query.order_by(_C.at))}

    def blocks(self) -> set[Block]:
        query = select(*(traffic_blocks.c[name] for name in Block._fields))
        rows = self._connection.execute(query.where(traffic_blocks.c.watch == self._watch))
        return {Block(*row) for row in rows}

    def block(self, blocks: Collection[Block]) -> None:
        if blocks:
            rows = [{"watch": self._watch, **each._asdict()} for each in blocks]
            self._connection.execute(
                upsert(self._dialect, traffic_blocks).on_conflict_do_nothing(), rows
            )

    def expire(self, before: datetime, most: int) -> int:
        """Delete the older counts, and some older conversations. Gives how many of those."""
        c, hour = traffic_counts.c, hour_of(before)
        self._connection.execute(
            delete(traffic_counts).where(c.watch == self._watch, c.hour < hour)
        )
        old = select(_C.key).where(self._own, _C.day <= hour // 24, _C.at < before).limit(most)
        return self._connection.execute(delete(conversations).where(_C.key.in_(old))).rowcount

    def expired_keys(self, before: datetime, after_key: int, most: int) -> Sequence[int]:
        c = traffic_keys.c
        old = select(c.key).where(c.key > after_key, c.watch == self._watch)
        old = old.where(c.hour < hour_of(before)).order_by(c.key).limit(most)
        return self._connection.scalars(old).all()

    def forget_keys(self, keys: Collection[int]) -> None:
        for some in _in_parts(keys):
            self._connection.execute(delete(traffic_keys).where(traffic_keys.c.key.in_(some)))

    def _by_key(self, query: Any, table: Table, keys: Collection[int]) -> Iterator[Any]:
        for some in _in_parts(keys):
            yield from self._connection.execute(query.where(table.c.key.in_(some))).all()

    def _read(self, query: Any) -> Iterator[Conversation]:
        with self._connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
            yield from map(_conversation, rows)


def watches_with_traffic(connection: Connection) -> Sequence[str]:
    return connection.scalars(union(select(traffic_counts.c.watch), select(_C.watch))).all()


def _in_parts(keys: Collection[int]) -> Iterator[list[int]]:
    listed = sorted(keys)
    return (listed[n : n + _KEYS_IN_A_QUERY] for n in range(0, len(listed), _KEYS_IN_A_QUERY))


def _row(each: Conversation) -> dict[str, Any]:
    return {
        "key": each.key,
        "day": hour_of(each.time) // 24,
        "at": each.time,
        "unhappy": each.feedback == UNHAPPY,
        "review": each.review,
        "record": {
            "exchanges": each.exchanges,
            "feedback": each.feedback,
            "used_tools": each.used_tools,
            "customer": each.customer,
            "hashes": sorted(each.hashes),
        },
    }


def _conversation(row: Row[Any]) -> Conversation:
    record = row.record
    return Conversation(
        row.key,
        row.at,
        [
            Exchange(request, time, tuple(map(tuple, asked)), *rest)
            for request, time, asked, *rest in record["exchanges"]
        ],
        record["feedback"],
        record["used_tools"],
        record["customer"],
        set(record["hashes"]),
        row.review and Review(row.review),
    )

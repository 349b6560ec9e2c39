"""Small values that a watch keeps between runs, and its running totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Generic, TypeVar

from sqlalchemy import Insert, Text, bindparam, delete, select, type_coerce

from driftwatch.records.codec import from_json, to_json
from driftwatch.store.repository import Repository, WatchQuery, upsert
from driftwatch.store.schema import memory, totals

T = TypeVar("T")

_KEY = memory.c.key == bindparam("key")
_TEXT = type_coerce(memory.c.value, Text)
_VALUE = WatchQuery(lambda watch: select(_TEXT).where(memory.c.watch == watch, _KEY))
_FORGET = delete(memory).where(memory.c.watch == bindparam("watch"), _KEY)
_SUMS = WatchQuery(
    lambda watch: (
        select(totals.c.name, totals.c.label, totals.c.value)
        .where(totals.c.watch == watch, totals.c.name.in_(bindparam("names", expanding=True)))
        .order_by(totals.c.label)
    )
)
_SUM = select(totals.c.value).where(*(c == bindparam(c.name) for c in totals.primary_key))


@dataclass(frozen=True)
class Key(Generic[T]):
    """The name of a remembered value, and the record that it is read as."""

    name: str
    kind: Any

    def of(self, part: str) -> "Key[T]":
        return Key(f"{self.name}/{part}", self.kind)


class Memory(Repository):
    def get(self, watch: str, key: Key[T]) -> T | None:
        if not (rows := self._rows(_VALUE, watch, key=key.name)):
            return None
        value: T = self._parsed((watch, key), rows[0][0], partial(from_json, key.kind))
        return value

    def parts(self, watch: str, key: Key[T]) -> list[T]:
        """The value of each part of the key, in no order."""
        parts = memory.c.key.startswith(f"{key.name}/", autoescape=True)
        query = select(memory.c.value).where(memory.c.watch == watch, parts)
        return [from_json(key.kind, data) for data in self._connection.scalars(query)]

    def put(self, watch: str, key: Key[T], value: T | None) -> None:
        """None forgets it."""
        this = {"watch": watch, "key": key.name}
        if value is None:
            self._connection.execute(_FORGET, this)
        else:
            self._connection.execute(_put(self._dialect), {**this, "value": to_json(value)})

    def forget_all(self, watch: str, name: str) -> None:
        """Forget every part of the named key."""
        parts = memory.c.key.startswith(f"{name}/", autoescape=True)
        self._connection.execute(delete(memory).where(memory.c.watch == watch, parts))


class Totals(Repository):
    """Sums by name and label, so that neither a scrape nor the budget has to read history."""

    def add(self, watch: str, amounts: Mapping[tuple[str, str], float]) -> None:
        if not amounts:
            return
        # Sorted, so that two processes lock the rows in one order.
        self._connection.execute(
            _add(self._dialect),
            [
                {"watch": watch, "name": name, "label": label, "value": value}
                for (name, label), value in sorted(amounts.items())
            ],
        )

    def by_name(self, watch: str, names: Sequence[str]) -> dict[str, dict[str, float]]:
        """Each name's sums, by label."""
        found: dict[str, dict[str, float]] = {name: {} for name in names}
        for row in self._rows(_SUMS, watch, names=tuple(names)):
            found[row[0]][row[1]] = row[2]
        return found

    def value(self, watch: str, name: str, label: str) -> float:
        return self._connection.scalar(_SUM, {"watch": watch, "name": name, "label": label}) or 0.0


@cache
def _put(dialect: str) -> Insert:
    insert = upsert(dialect, memory)
    return insert.on_conflict_do_update(
        index_elements=["watch", "key"], set_={"value": insert.excluded.value}
    )


@cache
def _add(dialect: str) -> Insert:
    insert = upsert(dialect, totals)
    summed = {"value": totals.c.value + insert.excluded.value}
    return insert.on_conflict_do_update(index_elements=["watch", "name", "label"], set_=summed)

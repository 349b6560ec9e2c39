"""Small values that a watch keeps between runs, and its running totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import bindparam, delete, select

from driftwatch.records.codec import from_json, to_json
from driftwatch.store.repository import Repository
from driftwatch.store.schema import memory, totals

T = TypeVar("T")

# Built once: every tick asks it many times, and building it takes longer than running it.
_VALUE = select(memory.c.value).where(
    memory.c.watch == bindparam("watch"), memory.c.key == bindparam("key")
)


@dataclass(frozen=True)
class Key(Generic[T]):
    """The name of a remembered value, and the record that it is read as."""

    name: str
    kind: Any

    def of(self, part: str) -> "Key[T]":
        return Key(f"{self.name}/{part}", self.kind)


class Memory(Repository):
    def get(self, watch: str, key: Key[T]) -> T | None:
        data = self._connection.scalar(_VALUE, {"watch": watch, "key": key.name})
        return None if data is None else from_json(key.kind, data)

    def parts(self, watch: str, key: Key[T]) -> list[T]:
        """The value of each part of the key, in no order."""
        parts = memory.c.key.startswith(f"{key.name}/", autoescape=True)
        query = select(memory.c.value).where(memory.c.watch == watch, parts)
        return [from_json(key.kind, data) for data in self._connection.scalars(query)]

    def put(self, watch: str, key: Key[T], value: T | None) -> None:
        """None forgets it."""
        if value is None:
            this = (memory.c.watch == watch) & (memory.c.key == key.name)
            self._connection.execute(delete(memory).where(this))
            return
        statement = self._upsert(memory).values(watch=watch, key=key.name, value=to_json(value))
        self._connection.execute(
            statement.on_conflict_do_update(
                index_elements=["watch", "key"], set_={"value": statement.excluded.value}
            )
        )

    def forget_all(self, watch: str, name: str) -> None:
        """Forget every part of the named key."""
        parts = memory.c.key.startswith(f"{name}/", autoescape=True)
        self._connection.execute(delete(memory).where(memory.c.watch == watch, parts))


class Totals(Repository):
    """Sums by name and label, so that neither a scrape nor the budget has to read history."""

    def add(self, watch: str, amounts: Mapping[tuple[str, str], float]) -> None:
        if not amounts:
            return
        statement = self._upsert(totals)
        # Sorted, so that two processes lock the rows in one order.
        self._connection.execute(
            statement.on_conflict_do_update(
                index_elements=["watch", "name", "label"],
                set_={"value": totals.c.value + statement.excluded.value},
            ),
            [
                {"watch": watch, "name": name, "label": label, "value": value}
                for (name, label), value in sorted(amounts.items())
            ],
        )

    def by_name(self, watch: str, names: Sequence[str]) -> dict[str, dict[str, float]]:
        """Each name's sums, by label."""
        found: dict[str, dict[str, float]] = {name: {} for name in names}
        query = select(totals.c.name, totals.c.label, totals.c.value).order_by(totals.c.label)
        query = query.where(totals.c.watch == watch, totals.c.name.in_(names))
        for name, label, value in self._connection.execute(query):
            found[name][label] = value
        return found

    def value(self, watch: str, name: str, label: str) -> float:
        this = (totals.c.watch == watch) & (totals.c.name == name) & (totals.c.label == label)
        return self._connection.scalar(select(totals.c.value).where(this)) or 0.0

"""Tables in which each row is one record of a watch: labels, their items, and gap references."""

from collections.abc import Iterable
from typing import TypeVar

from sqlalchemy import Connection, Table, delete, select

from driftwatch.records.codec import from_json, to_json
from driftwatch.store.repository import Repository

T = TypeVar("T")


class RecordList(Repository):
    def __init__(self, connection: Connection, table: Table) -> None:
        super().__init__(connection)
        self._table = table

    def of(self, watch: str, kind: type[T]) -> list[T]:
        """In the order in which they were added."""
        query = select(self._table.c.record).where(self._table.c.watch == watch)
        rows = self._connection.scalars(query.order_by(self._table.c.id))
        return [from_json(kind, record) for record in rows]

    def add(self, watch: str, records: Iterable[object]) -> None:
        if rows := [{"watch": watch, "record": to_json(each)} for each in records]:
            self._connection.execute(self._table.insert(), rows)

    def replace(self, watch: str, records: Iterable[object]) -> None:
        self._connection.execute(delete(self._table).where(self._table.c.watch == watch))
        self.add(watch, records)

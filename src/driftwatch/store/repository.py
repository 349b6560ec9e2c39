"""What each group of queries is built on."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, Table, true
from sqlalchemy.dialects import sqlite


class Repository:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def _upsert(self, table: Table) -> sqlite.Insert:
        """An INSERT that takes ON CONFLICT, which the two dialects spell alike."""
        if self._connection.dialect.name == "sqlite":
            return sqlite.insert(table)
        from sqlalchemy.dialects import postgresql

        return postgresql.insert(table)  # type: ignore[return-value]


def of_watches(table: Table, watch: str | Collection[str] | None) -> ColumnElement[bool]:
    """The rows of one watch, of several, or with None of all."""
    if watch is None:
        return true()
    return table.c.watch == watch if isinstance(watch, str) else table.c.watch.in_(watch)

"""What each group of queries is built on.

Building a statement takes several times as long as running it. So those that every tick, run or
status needs are built once, with parameters.
"""

import json
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Row, Select, Table, bindparam, select, true
from sqlalchemy.dialects import sqlite

from driftwatch.store.schema import memory

T = TypeVar("T")

Name = ColumnElement[str]  # of a watch
Rows = Sequence[Row[*tuple[Any, ...]]]


class WatchQuery:
    """A query about one watch, which can also be asked about all of them at once."""

    def __init__(self, build: Callable[[Name], Select[*tuple[Any, ...]]]) -> None:
        self._build = build

    @cached_property
    def of_one(self) -> Select[*tuple[Any, ...]]:
        return self._build(bindparam("watch", type_=memory.c.watch.type))

    @cached_property
    def of_all(self) -> Select[*tuple[Any, ...]]:
        """Each row ends with its watch's name."""
        known, (table,) = _KNOWN.subquery(), self.of_one.get_final_froms()
        query = self._build(known.c.watch).select_from(known.join(table, true()))
        return query.add_columns(known.c.watch.label("asked_of"))


_KNOWN = select(memory.c.watch).distinct()  # every watch that a daemon has loaded is among them


# What the last survey read at each place, as text and as a record. Most is the same the next time.
_last_read: dict[Hashable, tuple[str, Any]] = {}


class Survey:
    """Answers each `WatchQuery` for all watches when it is first asked for one of them."""

    def __init__(self, connection: Connection) -> None:
        self.watches = set(connection.scalars(_KNOWN))
        self._connection = connection
        self._answers: dict[Hashable, dict[str, list[Any]]] = {}

    def rows(self, query: WatchQuery, watch: str, values: dict[str, Hashable]) -> Rows:
        if (answer := self._answers.get(key := (query, *values.items()))) is None:
            answer = self._answers[key] = {}
            for row in self._connection.execute(query.of_all, values).all():
                answer.setdefault(row[-1], []).append(row)
        return answer.get(watch, ())


class Repository:
    def __init__(self, connection: Connection, survey: Survey | None = None) -> None:
        self._connection = connection
        self._dialect = connection.dialect.name
        self._survey = survey

    def _rows(self, query: WatchQuery, watch: str, **values: Hashable) -> Rows:
        """A row may have one more column than the query names."""
        if self._survey and watch in self._survey.watches:
            return self._survey.rows(query, watch, values)
        return self._connection.execute(query.of_one, {"watch": watch, **values}).all()

    def _parsed(self, place: Hashable, text: str, parse: Callable[[Any], T]) -> T:
        """JSON text as a record. Surveys share theirs, so a reader must not change one."""
        known = _last_read.get(place) if self._survey else None
        if known is None or known[0] != text:
            known = text, parse(json.loads(text))
            if self._survey:
                _last_read[place] = known
        record: T = known[1]
        return record


def upsert(dialect: str, table: Table) -> sqlite.Insert:
    """An INSERT that takes ON CONFLICT, which the two dialects spell alike."""
    if dialect == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)  # type: ignore[return-value]


def of_watches(table: Table, watch: str | Collection[str] | None) -> ColumnElement[bool]:
    """The rows of one watch, of several, or with None of all."""
    if watch is None:
        return true()
    return table.c.watch == watch if isinstance(watch, str) else table.c.watch.in_(watch)

"""Copying all of one store into another, whichever database each is in.

The copy is one transaction, which is committed only after it has been read back and compared. So
an interrupted move leaves the destination empty, and the source is never changed.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    Connection,
    Row,
    Table,
    TableClause,
    Text,
    column,
    func,
    select,
    table,
    text,
)

from driftwatch.records.faults import StoreError, UserError
from driftwatch.store.address import file_of, parse_address, shown
from driftwatch.store.columns import AnyText, Json
from driftwatch.store.database import Store, require_history
from driftwatch.store.schema import memory, metadata
from driftwatch.store.session import WRITTEN_AT

_ROWS_AT_ONCE = 200  # a reply can be megabytes long
# A move takes as long as the history is large, and each side waits while the other works.
_TIMEOUTS = ("statement_timeout", "idle_in_transaction_session_timeout", "transaction_timeout")

OnProgress = Callable[[str, int, int], None]  # a table, its rows copied so far, and all its rows


@dataclass(frozen=True, slots=True)
class Moved:
    source: str
    destination: str
    rows: dict[str, int]  # by table
    already_there: bool  # an earlier move had finished, so nothing was copied


@dataclass(slots=True)
class _Checksum:
    """A sum of the rows' hashes. It does not depend on their order, which databases differ in."""

    rows: int = 0
    total: int = 0

    def add(self, rows: Sequence[Row[Any]]) -> None:
        for row in rows:
            # Adding 0.0 turns -0.0 into 0.0, as SQLite does.
            values = [value + 0.0 if isinstance(value, float) else value for value in row]
            self.total += int.from_bytes(hashlib.sha256(repr(values).encode()).digest())
        self.rows += len(rows)


def move(source: str, destination: str, root: Path, on_progress: OnProgress) -> Moved:
    """Both are addresses, as `store` takes them. The destination must be empty."""
    source_url = parse_address(source, root)
    destination_url = parse_address(destination, root, name="the destination")
    require_history(source_url)
    if _is_same(source_url, destination_url):
        raise UserError(f"{shown(source_url)} is the store in use; name the store to move to")
    with Store(source, root) as old:
        _refuse_if_in_use(old)
        with Store(destination, root) as new:
            _refuse_if_in_use(new)
            with old.transaction(write=True) as reader, new.transaction(write=True) as writer:
                _keep_writers_out(reader)
                _keep_writers_out(writer)
                already_there = not _is_empty(writer)
                expected = (
                    _checksums(reader) if already_there else _copy(reader, writer, on_progress)
                )
                found = _checksums(writer)
                if found != expected and already_there:
                    raise UserError(
                        f"the store {new} already holds other history, and a move does not merge; "
                        "name an empty database or a new file"
                    )
                if differing := [name for name in expected if found[name] != expected[name]]:
                    raise StoreError(
                        f"the table `{differing[0]}` in {new} did not read back as it was written; "
                        "nothing was moved"
                    )
    rows = {name: checksum.rows for name, checksum in expected.items()}
    return Moved(str(old), str(new), rows, already_there)


def _is_same(one: URL, other: URL) -> bool:
    """Two names for one PostgreSQL database are refused later, as a store in use."""
    first, second = file_of(one), file_of(other)
    if first and second:
        return second.exists() and first.samefile(second)
    return one == other


def _refuse_if_in_use(store: Store) -> None:
    """What a daemon stored after the copy would be left behind."""
    in_use = not store.lock()
    if store.shared:
        others = text(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
            "AND pid <> pg_backend_pid() "
            "AND application_name IN ('driftwatch', current_setting('application_name'))"
        )
        with store.transaction(write=False) as connection:
            in_use = bool(connection.scalar(others))
    if in_use:
        raise UserError(
            f"driftwatch is using the store {store}; stop every `serve`, `worker` and other "
            "command on it, then move it"
        )


def _keep_writers_out(connection: Connection) -> None:
    """On SQLite, a write transaction does that by itself."""
    if connection.dialect.name == "postgresql":
        lift = "SELECT set_config(name, '0', true) FROM pg_settings WHERE name = ANY(:names)"
        connection.execute(text(lift), {"names": list(_TIMEOUTS)})
        connection.execute(text("SET LOCAL lock_timeout = '30s'"))
        names = map(connection.dialect.identifier_preparer.format_table, metadata.sorted_tables)
        connection.execute(text(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE"))


def _is_empty(connection: Connection) -> bool:
    """The row with which `validate` tries a store does not count."""
    for each in metadata.sorted_tables:
        rows = select(1).select_from(each).limit(1)
        if connection.scalar(
            rows.where(memory.c.key != WRITTEN_AT.name) if each is memory else rows
        ):
            return False
    return True


def _copy(reader: Connection, writer: Connection, on_progress: OnProgress) -> dict[str, _Checksum]:
    writer.execute(memory.delete())
    checksums = {}
    for each in metadata.sorted_tables:  # a table comes after those that it refers to
        checksum = checksums[each.name] = _Checksum()
        count = reader.execute(select(func.count()).select_from(each)).scalar_one()
        insert = _as_stored(each).insert()
        for rows in _batches(reader, each):
            writer.execute(insert, [row._asdict() for row in rows])
            checksum.add(rows)
            on_progress(each.name, checksum.rows, count)
        if writer.dialect.name == "postgresql":
            _prepare_for_use(writer, each)
    return checksums


def _prepare_for_use(connection: Connection, copied: Table) -> None:
    """New ids go on from the highest that was copied, and the planner knows the table's size."""
    if (key := copied.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(copied.name, key.name)
        connection.execute(
            select(func.setval(sequence, func.coalesce(func.max(key), 0) + 1, False))
        )
    name = connection.dialect.identifier_preparer.format_table(copied)
    connection.execute(text(f"ANALYZE {name}"))


def _checksums(connection: Connection) -> dict[str, _Checksum]:
    checksums = {}
    for each in metadata.sorted_tables:
        checksums[each.name] = _Checksum()
        for rows in _batches(connection, each):
            checksums[each.name].add(rows)
    return checksums


def _batches(connection: Connection, source: Table) -> Iterator[Sequence[Row[Any]]]:
    query = select(_as_stored(source)).execution_options(yield_per=_ROWS_AT_ONCE)
    with connection.execute(query) as result:
        yield from result.partitions()


def _as_stored(source: Table) -> TableClause:
    """The table with its JSON and escaped text left as they are stored, which is alike in both."""
    columns = (
        column(each.name, Text() if isinstance(each.type, Json | AnyText) else each.type)
        for each in source.columns
    )
    return table(source.name, *columns)

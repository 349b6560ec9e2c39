"""Blanking a text wherever the store quotes it, and clearing the file of what was deleted."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from sqlalchemy import Column, Table, select, update

from driftwatch.records.faults import StoreError
from driftwatch.store.columns import AnyText, Json
from driftwatch.store.database import Store
from driftwatch.store.schema import attempts, baselines, conversations, metadata

ERASED = "[erased]"

_NAMES = ("id", "watch", "category", "subject", "thread", "served", "rubric_version")
# Values that the program reads back: times, digests and the names of states.
_OWN_VALUE = re.compile(r"\d{4}-\d\d-\d\d(T[\d:.+-]+)?|[a-z_]+|[\da-f]{16}")
_REWRITTEN_UP_TO = 256 * 2**20  # bytes. A larger file would keep a daemon waiting for seconds.


def blank(store: Store, pattern: re.Pattern[str]) -> Counter[str]:
    """Gives how many rows of each table were changed. The search holds no lock."""
    changed: Counter[str] = Counter()
    for table in metadata.sorted_tables:
        columns = list(_quoting(table))
        if not columns or table in (conversations, baselines):  # removed whole; only counts
            continue
        keys = list(table.primary_key)
        with store.transaction(write=False) as connection:
            rows = connection.execute(select(*keys, *columns).execution_options(yield_per=200))
            found = [
                row[: len(keys)] for row in rows if _changes(columns, row[len(keys) :], pattern)
            ]
        for key in found:
            this = [column == value for column, value in zip(keys, key, strict=True)]
            with store.transaction(write=True) as connection:
                row = connection.execute(select(*columns).where(*this).with_for_update()).first()
                if row and (values := _changes(columns, row, pattern)):
                    connection.execute(update(table).where(*this).values(values))
                    changed[table.name] += 1
    return changed


def forget_sealed_replies(store: Store, case_ids: list[str]) -> None:
    with store.transaction(write=True) as connection:
        these = update(attempts).where(attempts.c.case_id.in_(case_ids))
        connection.execute(these.values(sealed=None))


def clear_free_space(store: Store) -> bool:
    """Whether no deleted text can be left in the store's files."""
    if not store.file:
        with store.engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql("VACUUM")
        return False
    # Freed pages are zeroed as they go, but a page that was split can keep a copy of a row.
    rewrite = store.file.stat().st_size < _REWRITTEN_UP_TO or store.lock()
    try:
        with closing(sqlite3.connect(store.file, timeout=30, isolation_level=None)) as sqlite:
            if rewrite:
                sqlite.execute("VACUUM")
            busy, *_ = sqlite.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.Error as error:
        raise StoreError(f"the store {store} could not be rewritten: {error}") from None
    return rewrite and not busy


def _quoting(table: Table) -> Iterator[Column[Any]]:
    for column in table.columns:
        is_name = column.primary_key or column.name in _NAMES
        if isinstance(column.type, AnyText | Json) and not is_name:
            yield column


def _changes(columns: list[Column[Any]], values: Any, pattern: re.Pattern[str]) -> dict[str, Any]:
    changes = {}
    for column, value in zip(columns, values, strict=True):
        is_text = isinstance(column.type, AnyText) and value
        blanked = pattern.sub(ERASED, value) if is_text else _blanked(value, pattern)
        if blanked != value:
            changes[column.name] = blanked
    return changes


def _blanked(value: Any, pattern: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {key: _blanked(item, pattern) for key, item in value.items()}
    if isinstance(value, list):
        return [_blanked(item, pattern) for item in value]
    if isinstance(value, str) and pattern.search(value) and not _OWN_VALUE.fullmatch(value):
        return pattern.sub(ERASED, value)
    return value

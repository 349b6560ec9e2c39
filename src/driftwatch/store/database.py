"""Opening the store, and its transactions."""

import asyncio
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    create_engine,
    event,
    exists,
    func,
    inspect,
    select,
    table,
)
from sqlalchemy.exc import SQLAlchemyError

from driftwatch.records.faults import StoreError, UserError
from driftwatch.store.address import file_of, parse_address, shown
from driftwatch.store.migrate import is_current, migrate
from driftwatch.store.schema import metadata
from driftwatch.store.session import Session, lock_key
from driftwatch.store.sqlite_file import SqliteFile

T = TypeVar("T")

_SQLITE_PRAGMAS = (
    "foreign_keys=ON",
    "cache_size=-512",  # KiB for each connection: the system caches the file too
    "secure_delete=ON",  # pruned text leaves the file, and not only the tables
    f"journal_size_limit={64 * 2**20}",
)
_SQLITE_WAIT_SECONDS = 30
_SQLITE_CANNOT_GROW = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR_WRITE,
    sqlite3.SQLITE_IOERR_SHMSIZE,
)
_STALLED_SECONDS = 5  # for one statement of a write
# A process that freezes while it holds a watch's lock is cut off, so that the others can go on.
_LET_GO = func.set_config("idle_in_transaction_session_timeout", "5min", True)


class Store:
    def __init__(self, address: str, root: Path, *, durable: bool = True) -> None:
        """Open it, creating or upgrading its tables. A relative SQLite path starts at `root`.

        Unless it is `durable`, a SQLite commit does not wait for the disk.
        """
        self.url = parse_address(address, root)
        self.file = file_of(self.url)
        self._sqlite_file = SqliteFile(self.file) if self.file else None
        if self._sqlite_file:
            self._sqlite_file.prepare()
        self.engine = _sqlite(self.url, durable) if self.file else _postgres(self.url)
        # By each thread that is in a write: when its statement began, or None between statements.
        self._statement_began: dict[int, float | None] = {}
        self._snapshots = self.engine
        if not self.file:
            self._snapshots = self.engine.execution_options(isolation_level="REPEATABLE READ")
        # SQLite has one writer at a time, and waiting for it should hold up no reader.
        self._writers = ThreadPoolExecutor(1 if self.file else 4, "store-write")
        self._readers = ThreadPoolExecutor(3, "store-read")
        try:
            self._upgrade()
            if self._sqlite_file:
                self._sqlite_file.note_opened()
        except BaseException:
            self.close()
            raise

    def __str__(self) -> str:
        return shown(self.url)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._writers.shutdown()
        self._readers.shutdown()
        self.engine.dispose()
        if self._sqlite_file:
            self._sqlite_file.close()

    @property
    def shared(self) -> bool:
        """Whether several daemons may use it at once."""
        return self.file is None

    def lock(self) -> bool:
        """Keep daemons off a SQLite store until it is closed. False where one is using it."""
        return self._sqlite_file is None or self._sqlite_file.lock()

    def hold_for_daemon(self) -> None:
        """Be a SQLite store's only daemon, and start to gather what `check` and `rescue` need."""
        if not self.lock():
            raise UserError(
                f"another `driftwatch serve` is using {self.file}. A SQLite store takes one "
                "daemon: stop the other, or use PostgreSQL for replicas"
            )
        if self._sqlite_file:
            self._sqlite_file.keep_open()
        event.listen(self.engine, "before_cursor_execute", lambda *_: self._note(time.monotonic()))
        event.listen(self.engine, "after_cursor_execute", lambda *_: self._note(None))

    def check(self) -> None:
        """Raises StoreError if the file is lost, or a write is kept waiting. It makes no query."""
        self._check_file()
        now = time.monotonic()
        for began in list(self._statement_began.values()):
            if began and now - began > _STALLED_SECONDS:
                raise StoreError(
                    f"the store {self} has given no answer to a write for {now - began:.0f} s: "
                    "another program may have locked it"
                )

    def rescue(self) -> Path | None:
        """Save the history of a lost file, and let go of it. Gives the copy, if one can be made."""
        assert self._sqlite_file
        saved = self._sqlite_file.rescue()
        self.engine.dispose()
        return self._sqlite_file.rescued if saved else None

    def read(self) -> AbstractContextManager[Session]:
        """A transaction that sees the store as it was at one moment."""
        return self._session(write=False)

    def write(self, watch: str | None = None) -> AbstractContextManager[Session]:
        """A transaction. Those that name one watch, in any environment, run one at a time."""
        return self._session(write=True, lock=watch)

    async def reading(self, work: Callable[[Session], T]) -> T:
        """`read`, off the event loop."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._readers, _within, self.read(), work)

    async def writing(self, work: Callable[[Session], T], watch: str | None = None) -> T:
        """`write`, off the event loop."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._writers, _within, self.write(watch), work)

    def failure(self, cause: BaseException) -> StoreError:
        return _failure(self.url, cause)

    @contextmanager
    def _session(self, *, write: bool, lock: str | None = None) -> Iterator[Session]:
        with self.transaction(write=write, lock=lock) as connection:
            yield Session(connection)

    @contextmanager
    def transaction(self, *, write: bool, lock: str | None = None) -> Iterator[Connection]:
        """`read` or `write`, for work on the tables as such."""
        self._check_file()
        if write:
            self._statement_began[threading.get_ident()] = None
        try:
            with (self.engine if write else self._snapshots).begin() as connection:
                if self.file:
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                elif lock:
                    key = lock_key(lock)
                    connection.execute(select(_LET_GO, func.pg_advisory_xact_lock(key)))
                yield connection
        except SQLAlchemyError as error:
            self._check_file()
            raise self.failure(getattr(error, "orig", None) or error) from None
        finally:
            self._statement_began.pop(threading.get_ident(), None)
        self._check_file()  # so that no one is told of a commit to a file that had just gone

    def _check_file(self) -> None:
        if self._sqlite_file:
            self._sqlite_file.check()

    def _note(self, statement_began: float | None) -> None:
        if (thread := threading.get_ident()) in self._statement_began:
            self._statement_began[thread] = statement_began

    def _upgrade(self) -> None:
        with self.transaction(write=False) as connection:
            if is_current(connection):
                return
        with self.transaction(write=True, lock="/schema") as connection:
            migrate(connection)


def require_history(url: URL) -> None:
    """Refuse a store that is missing, lost or empty. It is neither created nor upgraded."""
    remedy = "check `store` or DRIFTWATCH_STORE"
    if file := file_of(url):
        try:
            SqliteFile(file).refuse_if_lost()
            file.stat()
        except OSError as error:
            raise UserError(f"there is no store at {file} ({error.strerror}); {remedy}") from None
    engine = create_engine(url) if file else _postgres(url)
    try:
        with engine.connect() as connection:
            present = metadata.tables.keys() & inspect(connection).get_table_names()
            if not any(connection.scalar(select(exists().select_from(table(n)))) for n in present):
                raise UserError(f"the store {shown(url)} is empty; {remedy}")
    except SQLAlchemyError as error:
        raise _failure(url, getattr(error, "orig", None) or error) from None
    finally:
        engine.dispose()


def _failure(url: URL, cause: BaseException) -> StoreError:
    # Only the first line: later ones can quote the row, and so a reply.
    first_line = str(cause).partition("\n")[0]
    if getattr(cause, "sqlite_errorcode", None) in _SQLITE_CANNOT_GROW:
        first_line += " (it cannot grow: check free space, quotas and `ulimit -f`)"
    return StoreError(f"the store {shown(url)} failed: {first_line}")


def _within(transaction: AbstractContextManager[Session], work: Callable[[Session], T]) -> T:
    with transaction as session:
        return work(session)


def _sqlite(url: URL, durable: bool) -> Engine:
    # Transactions are begun by hand, so that a writer takes its lock before it reads.
    arguments = {"timeout": _SQLITE_WAIT_SECONDS, "isolation_level": None}
    engine = create_engine(url, connect_args=arguments, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, record: object) -> None:
        _use_wal(connection)
        connection.execute(f"PRAGMA synchronous={'FULL' if durable else 'OFF'}")
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _use_wal(connection: sqlite3.Connection) -> None:
    """SQLite does not wait for this one lock, which two processes want when a store is new."""
    deadline = time.monotonic() + _SQLITE_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _postgres(url: URL) -> Engine:
    try:
        # A writer must see what was committed while it waited for its lock, whatever the default.
        return create_engine(
            url, isolation_level="READ COMMITTED", pool_pre_ping=True, hide_parameters=True
        )
    except ImportError:
        raise UserError(
            "PostgreSQL needs driftwatch's `postgres` extra: in a clone, pip install '.[postgres]'"
        ) from None

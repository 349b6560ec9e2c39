"""A SQLite store's file: the daemon's lock on it, and what happens if it is deleted or replaced.

SQLite goes on writing to a file that has lost its name, and makes a new one for whoever asks next.
So each transaction checks that the path still leads to the file that was opened. A daemon that
finds otherwise copies what it has open to `<file>.rescued`, and nothing opens the store until a
person has dealt with that copy.
"""

import fcntl
import logging
import os
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from driftwatch.records.faults import StoreError, StoreLostError, UserError

_WAL_MODE, _WAL_MODE_OFFSET = b"\2\2", 18  # in the file's header; a backup is not in this mode
_OVERWRITTEN = "was overwritten"


class SqliteFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._real = path.resolve()  # SQLite keeps its other files beside the target of a link
        self.rescued = self._beside(".rescued")
        self._unfinished = self._beside(".rescued-unfinished")
        self._lock = self._beside(".lock")
        self._opened: dict[Path, os.stat_result] = {}
        self._held = ExitStack()
        self._connection: sqlite3.Connection | None = None
        self._descriptor: int | None = None
        self._loss: str | None = None

    def refuse_if_lost(self) -> None:
        """Call it before the file is opened, which would make an empty one if there is none."""
        if self.rescued.exists():
            raise UserError(
                f"the store {self.path} was deleted or replaced while the daemon ran, and its "
                f"history was saved as {self.rescued}. {self._remedy()}"
            )
        if self._unfinished.exists():
            raise UserError(
                f"the store {self.path} was deleted or overwritten while the daemon ran, and its "
                "history has not been saved; the daemon's log says why. To go on without it, stop "
                f"the daemon, restore a backup if you have one, and delete {self._unfinished}"
            )
        if not self.exists() and self._is_locked():
            raise UserError(
                f"the store {self.path} is gone, but a daemon still has it open; leave the daemon "
                f"running until it has saved the history as {self.rescued}"
            )

    def exists(self) -> bool:
        return self.path.is_file() and self.path.stat().st_size > 0

    def prepare(self) -> None:
        """Make its folder and file, for their owner alone. Warn if a daemon's store is gone."""
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.refuse_if_lost()
            with suppress(FileExistsError):  # SQLite gives its other files the mode of this one
                self._real.touch(0o600, exist_ok=False)
        except OSError as error:
            raise UserError(
                f"cannot make the store in {self.path.parent}: {error.strerror}; "
                "set `store` or DRIFTWATCH_STORE to a place that can be written"
            ) from None
        self._shut_others_out()
        if not self.exists() and self._lock.exists():
            logging.getLogger("driftwatch").warning(
                "The store %s, which a daemon has used, is gone. Starting an empty one.", self.path
            )

    def note_opened(self) -> None:
        self._opened = {self.path: self.path.stat()}

    def lock(self) -> bool:
        """False if another process has the lock. The system drops it when a process dies."""
        # Opened for reading, so that one left by another user does as well.
        lock = self._held.enter_context(os.fdopen(os.open(self._lock, os.O_CREAT, 0o644)))
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def keep_open(self) -> None:
        """For a daemon: keep a connection from which the history can be rescued.

        While it is open, SQLite never removes the -wal and -shm files, so they are checked too.
        """
        self._connection = sqlite3.connect(self.path, check_same_thread=False)
        self._connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
        # Closing any descriptor of a file drops SQLite's locks on it, so this one stays open.
        self._descriptor = os.open(self.path, os.O_RDONLY)
        self._held.callback(os.close, self._descriptor)
        self._opened |= {file: file.stat() for file in map(self._beside, ("-wal", "-shm"))}

    def check(self) -> None:
        """Raises StoreLostError once the file is not the one that was opened, and ever after."""
        self._loss = self._loss or self._find_loss()
        if not self._loss:
            return
        problem = f"the store {self.path} {self._loss} while it was in use"
        if self._loss == _OVERWRITTEN:
            problem += f". Stop the daemon, restore a backup, and delete {self._unfinished}"
        elif self._descriptor is not None:
            problem += f". The daemon saves its history as {self.rescued}. {self._remedy()}"
        raise StoreLostError(problem)

    def rescue(self) -> bool:
        """Copy the lost store from the open connection. False where its content is gone too."""
        if self._connection is None:
            return False
        try:
            self._real.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.lock()  # the lock file may have been deleted too
            self._unfinished.touch(0o600)
            if self._loss == _OVERWRITTEN:
                return False
            os.truncate(self._unfinished, 0)
            self._connection.execute("VACUUM INTO ?", [str(self._unfinished)])
            with self._unfinished.open("rb") as written:
                os.fsync(written.fileno())
            self._unfinished.replace(self.rescued)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"cannot save the history as {self.rescued}: {error}") from None
        # Commits that were left in the -wal file would be applied to the next file of this name.
        with closing(self._connection), suppress(sqlite3.Error):
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return True

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._held.close()

    def _shut_others_out(self) -> None:
        """What every user can read becomes private. What is shared with a group alone stays so."""
        own_folder = [self._real.parent] if self._real.parent.name == ".driftwatch" else []
        for path in (*own_folder, *map(self._beside, ("", "-wal", "-shm"))):
            with suppress(OSError):  # it is absent, or another user's
                if (mode := path.stat().st_mode) & 0o007:
                    path.chmod(mode & 0o700)

    def _find_loss(self) -> str | None:
        for file, opened in self._opened.items():
            try:
                if os.path.samestat(file.stat(), opened):
                    continue
                loss = "was replaced"
            except (FileNotFoundError, NotADirectoryError):
                loss = "was deleted or moved"
            except OSError as error:
                raise StoreError(f"the store {self.path} failed: {error.strerror}") from None
            return loss if file == self.path else f"lost its file {file.name}"
        if self._descriptor is None:
            return None
        mode = os.pread(self._descriptor, len(_WAL_MODE), _WAL_MODE_OFFSET)
        return None if mode == _WAL_MODE else _OVERWRITTEN

    def _is_locked(self) -> bool:
        try:
            with self._lock.open("rb") as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    def _remedy(self) -> str:
        return (
            f"Stop the daemon, rename that file to {self._real.name} (or delete it, to go on "
            "without that history), and start the daemon again"
        )

    def _beside(self, suffix: str) -> Path:
        return Path(f"{self._real}{suffix}")

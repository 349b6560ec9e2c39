"""A consistent copy of a store that is in use. The store is neither created nor upgraded."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL

from driftwatch.records.faults import StoreError, UserError
from driftwatch.store.address import file_of, libpq_parameters, shown
from driftwatch.store.database import require_history
from driftwatch.store.schema import JOBS_SCHEMA_PREFIX


def back_up(url: URL, file: Path) -> None:
    """The file appears only once it is whole, and only its owner can read it."""
    taken = UserError(f"{file} already exists; name a new file, for a backup overwrites nothing")
    if os.path.lexists(file):
        raise taken
    try:
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".backup-") as folder:
            partial = Path(folder, "partial").absolute()
            require_history(url)
            if source := file_of(url):
                _copy_sqlite(source, str(partial))
            else:
                _dump_postgres(url, str(partial))
            partial.chmod(0o600)
            with partial.open("rb") as written:
                os.fsync(written.fileno())
            file.touch(0o600, exist_ok=False)
            partial.replace(file)
    except FileExistsError:
        raise taken from None
    except OSError as error:
        raise UserError(f"cannot write {file}: {error.strerror}") from None


def _copy_sqlite(source: Path, copy: str) -> None:
    try:
        with closing(sqlite3.connect(source, timeout=30)) as connection:
            connection.execute("VACUUM INTO ?", [copy])  # one snapshot, which blocks no writer
    except sqlite3.Error as error:
        raise StoreError(f"the backup of {source} failed: {error}") from None


def _dump_postgres(url: URL, copy: str) -> None:
    program = shutil.which("pg_dump")
    if not program:
        raise UserError(
            "a backup of PostgreSQL needs `pg_dump` on PATH, no older than the server; "
            "install the postgresql-client package"
        )
    # Anyone on the machine can read a command line.
    parameters = libpq_parameters(url)
    secrets = {"PGPASSWORD": parameters.pop("password")} if "password" in parameters else {}
    if "sslpassword" in parameters:
        raise UserError("pg_dump would show `sslpassword` to other users; put it in a service file")
    address = " ".join(f"{name}={_quoted(value)}" for name, value in parameters.items())
    done = subprocess.run(
        [
            program,
            "--format=custom",
            "--no-password",
            f"--exclude-schema={JOBS_SCHEMA_PREFIX}*",
            f"--file={copy}",
            f"--dbname={address}",
        ],
        env=os.environ | secrets,
        capture_output=True,
        errors="replace",
    )
    if done.returncode:
        raise StoreError(f"the backup of {shown(url)} failed: {done.stderr.strip()}")


def _quoted(value: str) -> str:
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"

"""A PostgreSQL cluster of the test's own, and fixtures for a test that runs on either store."""

import itertools
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.support.programs import find_program, free_port
from tests.support.projects import wait_for

PASSWORD = "hunter2 @/'\\secret"

_DEBIAN = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)


def program(name):
    """From the same release as the server."""
    return str(Path(find_program("initdb", also_in=_DEBIAN)).resolve().with_name(name))


class Cluster:
    def __init__(self, folder, settings):
        self._settings = settings
        self.port = free_port()
        self._folder = folder
        self._numbers = itertools.count()
        self._as_owner = {"cwd": folder}
        (folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            self._as_owner |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (folder, folder / "password"):
                shutil.chown(path, nobody.pw_uid)
        options = "-D data -U admin --pwfile password -A scram-sha-256 -E UTF8 --locale C --no-sync"
        command = [program("initdb"), *options.split()]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self._as_owner)

    def start(self):
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
            "shared_buffers": "32MB",
            "fsync": "off",  # processes are killed here, never the machine
            "timezone": "Asia/Kathmandu",  # so that nothing leans on a server in UTC
        } | self._settings
        command = [program("postgres"), "-D", "data", *(f"--{k}={v}" for k, v in settings.items())]
        with (self._folder / "log").open("a") as log:
            self._server = subprocess.Popen(command, stderr=log, **self._as_owner)
        wait_for(self._answers)

    def stop(self):
        self._server.send_signal(signal.SIGINT)  # the fast shutdown, which cuts clients off
        self._server.wait(60)

    def crash(self):
        self._server.send_signal(signal.SIGQUIT)  # the next start has to recover from the log
        self._server.wait(60)

    def limit_file_size(self, limit):
        """Until its next start, none of its processes can write past this byte of any file."""
        pid = self._server.pid
        for each in (pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
            command = ["prlimit", f"--pid={each}", f"--fsize={limit}"]
            subprocess.run(command, capture_output=True, **self._as_owner)  # one may have ended

    def new_database(self, options=""):
        """The address of an empty database, as its owner, who is no superuser."""
        name = f"store{next(self._numbers)}"
        with self._connect() as connection:
            connection.execute(f"CREATE ROLE {name} LOGIN PASSWORD $${PASSWORD}$$")
            connection.execute(f"CREATE DATABASE {name} OWNER {name} {options}")
        return f"postgresql://{name}:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/{name}"

    def _connect(self):
        import psycopg

        where = {"host": "127.0.0.1", "port": self.port, "dbname": "postgres"}
        return psycopg.connect(**where, user="admin", password=PASSWORD, autocommit=True)

    def _answers(self):
        import psycopg

        assert self._server.poll() is None, (self._folder / "log").read_text()
        try:
            self._connect().close()
        except psycopg.OperationalError:
            return False
        return True


@contextmanager
def postgres(**settings):
    # Not under pytest's own folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="driftwatch-postgres-") as folder:
        started = Cluster(Path(folder), settings)
        started.start()
        try:
            yield started
        finally:
            started.stop()


@pytest.fixture(scope="session")
def cluster():
    with postgres() as started:
        yield started


@pytest.fixture
def database(cluster):
    return cluster.new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def address(request, tmp_path):
    """Of a store that does not exist yet."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/store/driftwatch.db"
    return request.getfixturevalue("database")

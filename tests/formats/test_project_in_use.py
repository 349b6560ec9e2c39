"""A store that the first release left in the middle of its work, on SQLite and on PostgreSQL.

It holds a resolved fall (1), and open incidents of each kind: a silenced gap (2), a critical case
(3), an acknowledged fall of q1 (4) and an erring case (5). A further fall, of q2, waits for its
confirmation. The watch is silenced, no message has been delivered, and one label was given in
the browser.
"""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from aiohttp import web

from tests.formats.test_releases import without_additions
from tests.support.chat_server import ChatServer
from tests.support.programs import find_program, free_port
from tests.support.projects import Folder, wait_for

STORED = Path(__file__).parent / "v1-in-use"


class InUse(Folder):
    def __init__(self, root, hook):
        self.root, self.config = root, {"listen": f"127.0.0.1:{free_port()}"}
        self.env = {"DRIFTWATCH_LISTEN": self.config["listen"], "FORMATS_PORT": str(hook.port)}
        self.env |= {"FORMATS_BROKEN": "q0 q1 q2 s0 s1 s2", "FORMATS_ERRING": "q4"}
        self.sent = hook.requests
        shutil.copytree(STORED, root)

    def told(self, kind):
        return [each["title"] for each in self.sent if each["kind"] == kind]


@pytest.fixture(params=["sqlite", "postgresql"])
def project(request, tmp_path):
    with ChatServer() as hook:
        hook.raw = lambda _: web.Response()
        project = InUse(tmp_path / "project", hook)
        project.printed = STORED / "printed" / request.param
        if request.param == "sqlite":
            project.env["DRIFTWATCH_STORE"] = "sqlite:///store.db"
            with closing(sqlite3.connect(project.root / "store.db")) as store:
                store.executescript((STORED / "store.sql").read_text(encoding="utf-8"))
        else:
            address = project.env["DRIFTWATCH_STORE"] = request.getfixturevalue("database")
            load = [find_program("psql"), "--set=ON_ERROR_STOP=1", "-f", STORED / "postgresql.sql"]
            subprocess.run([*load, address], check=True, capture_output=True)
        yield project


def test_it_opens_whole_and_the_daemon_goes_on_where_the_first_release_stopped(project):
    for file in project.printed.iterdir():
        then = json.loads(file.read_text())
        assert without_additions(project.json(*file.stem.split("_")), then) == then
    project.run("incidents", "silence", "--for", 0)

    with project.serving() as daemon:
        wait_for(lambda: len(project.told("page")) == 6)
        assert "spread to 1 more case" in project.told("page")[-1]
        assert '"reads well"' in daemon.get("/watches/bot/labels")
        assert daemon.metric("holdout_gap_reference_ratio") == 0

        # What on-call was told of then does not page again.
        for incident in (2, 4):
            project.run("incidents", "recheck", incident)
        wait_for(lambda: len(daemon.events("run_finished")) == 2)
        assert len(daemon.events("incident_paged")) == 1

    project.env |= {"FORMATS_BROKEN": "", "FORMATS_ERRING": ""}
    with project.serving() as daemon:
        for incident in (3, 2):
            project.run("incidents", "recheck", incident)
        wait_for(lambda: len(project.told("resolved")) == 5)
        assert json.loads(daemon.get("/api/status"))["watches"][0]["incidents"] == []

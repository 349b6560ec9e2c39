"""Stores that releases left in the middle of their work, on SQLite and on PostgreSQL."""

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

HERE = Path(__file__).parent
LATER = [path.name for path in sorted(HERE.glob("v*-in-use"))[1:]]


class InUse(Folder):
    def __init__(self, stored, root, hook):
        self.root, self.config = root, {"listen": f"127.0.0.1:{free_port()}"}
        self.env = {"DRIFTWATCH_LISTEN": self.config["listen"], "FORMATS_PORT": str(hook.port)}
        self.sent = hook.requests
        shutil.copytree(stored, root)

    def told(self, kind):
        return [each["title"] for each in self.sent if each["kind"] == kind]


@pytest.fixture(params=["sqlite", "postgresql"])
def project(request, tmp_path, release):
    stored = HERE / release
    with ChatServer() as hook:
        hook.raw = lambda _: web.Response()
        project = InUse(stored, tmp_path / "project", hook)
        project.printed = stored / "printed" / request.param
        if request.param == "sqlite":
            project.env["DRIFTWATCH_STORE"] = "sqlite:///store.db"
            with closing(sqlite3.connect(project.root / "store.db")) as store:
                store.executescript((stored / "store.sql").read_text(encoding="utf-8"))
        else:
            address = project.env["DRIFTWATCH_STORE"] = request.getfixturevalue("database")
            load = [find_program("psql"), "--set=ON_ERROR_STOP=1", "-f", stored / "postgresql.sql"]
            subprocess.run([*load, address], check=True, capture_output=True)
        yield project


def logged(daemon, event):
    """From format 3 on, there is also a staging environment, whose deploy waits for its run."""
    return [each for each in daemon.events(event) if each["watch"] != "bot@staging"]


def check_that_it_prints_what_it_printed(project):
    for file in project.printed.iterdir():
        then = json.loads(file.read_text())
        assert without_additions(project.json(*file.stem.split("_")), then) == then


@pytest.mark.parametrize("release", LATER)
def test_it_opens_whole_and_its_open_incidents_page_no_more_and_resolve(project):
    """It holds a repaired fall (1), an accepted gap (2), a silenced critical case (3) and an
    acknowledged fall (4). No message has been delivered."""
    check_that_it_prints_what_it_printed(project)
    endings = [project.json("incidents", "show", number)["ending"] for number in (1, 2, 3, 4)]
    assert endings == ["resolved", "accepted", None, None]

    project.env["FORMATS_BROKEN"] = "q0 q1 s0 s1 s2"
    with project.serving() as daemon:
        project.run("incidents", "recheck", 4)
        wait_for(lambda: len(project.told("resolved")) == 2 and logged(daemon, "run_finished"))
        assert logged(daemon, "incident_paged") == []

    project.env["FORMATS_BROKEN"] = "s0 s1 s2"
    with project.serving():
        project.run("incidents", "recheck", 3)
        wait_for(lambda: len(project.told("resolved")) == 4)


@pytest.mark.parametrize("release", ["v1-in-use"])
def test_it_opens_whole_and_the_daemon_goes_on_where_the_first_release_stopped(project):
    """It holds a resolved fall (1), and open incidents of each kind: a silenced gap (2), a critical
    case (3), an acknowledged fall of q1 (4) and an erring case (5). A further fall, of q2, waits
    for its confirmation. The watch is silenced, no message has been delivered, and one label was
    given in the browser."""
    project.env |= {"FORMATS_BROKEN": "q0 q1 q2 s0 s1 s2", "FORMATS_ERRING": "q4"}
    check_that_it_prints_what_it_printed(project)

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

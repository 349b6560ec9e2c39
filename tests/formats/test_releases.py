"""Each folder here is a project as a release wrote it. Add folders; never edit one."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.programs import free_port
from tests.support.projects import Folder, wait_for

RELEASES = sorted(Path(__file__).parent.glob("v[0-9]"))


class Kept(Folder):
    def __init__(self, release, root):
        self.root, self.config = root, {"listen": f"127.0.0.1:{free_port()}"}
        self.env = {"DRIFTWATCH_LISTEN": self.config["listen"]}
        shutil.copytree(release, root)
        (root / ".driftwatch").mkdir()
        with closing(sqlite3.connect(root / ".driftwatch" / "driftwatch.db")) as store:
            store.executescript((root / "store.sql").read_text(encoding="utf-8"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def kept(request, tmp_path):
    return Kept(request.param, tmp_path / "project")


def without_additions(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [without_additions(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize(
    "command", ["runs", "show latest", "incidents show 1", "baseline show", "baseline history"]
)
def test_a_command_prints_all_that_it_printed_then(kept, command):
    then = json.loads((kept.root / "printed" / f"{command.replace(' ', '_')}.json").read_text())
    assert without_additions(kept.json(*command.split()), then) == then


def test_the_baseline_still_gates(kept):
    assert kept.json("baseline", "show")["unbaselined"] == []
    kept.run("run")
    kept.env["FORMATS_BROKEN"] = "q0 q1 q2"
    kept.run("run", status=1)


def test_the_labels_still_measure_the_judge(kept):
    figures = kept.json("calibrate", "report")["criteria"]["correct"]
    assert (figures["true_pass"], figures["true_fail"]) == (1, 1)


def test_the_sealed_cases_still_open(kept):
    kept.run("holdout", "promote", "--count", 2, "--reason", "a test", "--output", "opened")
    opened = "".join(path.read_text() for path in kept.root.glob("opened/**/*.yaml"))
    assert "sealed one" in opened
    assert "sealed two" in opened


def test_an_incident_opened_then_resolves_now(kept):
    with kept.serving() as daemon:
        assert "33.3%" in daemon.get("/incidents/1")
        kept.run("incidents", "recheck", 1)
        wait_for(lambda: kept.json("incidents", "show", 1)["state"] == "resolved")

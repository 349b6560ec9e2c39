"""What a `command` attempt leaves behind when driftwatch is killed, or is process 1."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from driftwatch.records.calls import Request
from driftwatch.targets.attempt_folder import AttemptFolder
from tests.support.programs import find_program, running

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

ONE_ATTEMPT = """
import asyncio, pathlib, sys
from driftwatch.records.calls import Fixture, Request
from driftwatch.targets.command import CommandSettings
from driftwatch.targets.kinds import build_target
from driftwatch.targets.pace import Pace
settings = CommandSettings(kind="command", command=["sh", "-c", sys.argv[1]])
target = build_target(settings, pathlib.Path(), Pace())
print(asyncio.run(target.call(Request("hi", Fixture("sealed.txt", b"holdout text")))).text)
print(*(stat.parent.name for stat in pathlib.Path("/proc").glob("[0-9]*/stat")))
"""


def test_killing_driftwatch_leaves_no_fixture_and_no_process(tmp_path):
    scratch, record = tmp_path / "scratch", tmp_path / "pid"
    scratch.mkdir()
    script = f"cp sealed.txt $HOME; chmod 500 .; setsid sleep 100 & echo $! > {record}; wait"
    with running(
        [sys.executable, "-c", ONE_ATTEMPT, script],
        lambda: record.exists() and record.read_text(),
        env={**os.environ, "TMPDIR": str(scratch)},
        start_new_session=True,
    ) as process:
        assert len(list(scratch.rglob("sealed.txt"))) == 2
        os.killpg(process.pid, signal.SIGKILL)
    deadline = time.monotonic() + 60
    while any(scratch.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert list(scratch.iterdir()) == []
    assert not Path("/proc", record.read_text().strip()).exists()


async def test_the_next_start_removes_an_abandoned_folder_and_no_other(
    build, tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    in_use = AttemptFolder()
    folders = [tmp_path / "attempt-dw-abandoned", tmp_path / "attempt-of-another", in_use.path]
    for folder in folders:
        (folder / "work").mkdir(parents=True)
    await build(kind="command", command=["cat"]).call(Request("hi"))
    assert [folder.exists() for folder in folders] == [False, True, True]
    in_use.remove()


def test_as_process_1_it_leaves_no_zombie():
    isolated = [find_program("unshare"), "-r", "--pid", "--fork", "--mount-proc"]
    script = "(true &); sleep 100 & setsid sleep 100 & echo done"
    printed = subprocess.check_output([*isolated, sys.executable, "-c", ONE_ATTEMPT, script])
    assert printed.split() == [b"done", b"1"]

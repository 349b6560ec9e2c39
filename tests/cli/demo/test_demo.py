import os
import re
import shlex
import signal
import subprocess
import urllib.request
from contextlib import contextmanager

import pytest

from driftwatch.cli.demo import stage
from driftwatch.cli.demo.stand_ins import StandIns
from driftwatch.store.database import Store
from tests.support.programs import free_port
from tests.support.projects import COMMAND, wait_for


@contextmanager
def demo(folder, *flags, **env):
    """The process, and a function that gives all that it has printed so far."""
    (folder / "tmp").mkdir(parents=True)
    env = os.environ | {"TMPDIR": str(folder / "tmp"), "COLUMNS": "100"} | env
    with (folder / "out").open("w") as out, (folder / "err").open("w") as err:
        process = subprocess.Popen(
            [*COMMAND, "demo", *flags], cwd=folder, env=env, stdout=out, stderr=err
        )
    try:
        yield process, (folder / "out").read_text
    finally:
        process.kill()
        process.wait()


def left_behind(folder):
    return {path.name for path in folder.rglob("*")} - {"tmp", "out", "err"}


STORY = (
    "stand-ins",
    "Baseline: ",
    "http://127.0.0.1:",
    "no one was paged",
    "🔹 support-bot: the target's replies changed",
    "Thanks for asking!",
    "served model changed",
    "🔴 support-bot: pass rate fell",
    "It contradicts the policy",
    "✅ support-bot: back at baseline",
    "🔴 support-bot: the gap",
    "driftwatch init",
)


def test_the_demo_tells_its_story_and_ends_or_serves_its_pages_until_ctrl_c(tmp_path):
    """Both play at once, since each spends most of its minute waiting for its next run."""
    ended, kept = tmp_path / "ended", tmp_path / "kept"
    of_a_real_daemon = {
        "DRIFTWATCH_STORE": f"sqlite:///{ended}/real.db",
        "DRIFTWATCH_CONFIG": str(ended / "real.yaml"),
        "HTTP_PROXY": f"http://127.0.0.1:{free_port()}",
        "NO_PROXY": "",
        "no_proxy": "",
    }
    with (
        demo(ended, **of_a_real_daemon) as (process, printed),
        demo(kept, "--keep-running") as kept_running,
    ):
        assert process.wait(280) == 0, (ended / "err").read_text()
        check_that_it_serves_its_pages_until_ctrl_c(kept, *kept_running)
    assert re.search(".*".join(map(re.escape, STORY)), printed(), re.S), printed()
    assert "Recalibration: due" in printed()
    assert printed().count("replies changed\n") == 1
    assert printed().count("🔴") == 2
    assert left_behind(ended) == left_behind(kept) == set()


def check_that_it_serves_its_pages_until_ctrl_c(folder, process, printed):
    wait_for(lambda: "Ctrl-C" in printed() or process.poll() is not None, 280)
    assert process.poll() is None, (folder / "err").read_text()
    link = re.search(r"Open the incident: (\S+)", printed())[1]
    browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())
    browser.open(re.search(r"Browse (\S+)", printed())[1], timeout=30).close()
    with browser.open(link, timeout=30) as page:
        assert "It contradicts the policy" in page.read().decode()
    words = shlex.split(re.search(r"driftwatch (status -c .*)", printed())[1])
    assert "gap" in subprocess.check_output([*COMMAND, *words], text=True)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0


def test_ctrl_c_midway_leaves_nothing_behind(tmp_path):
    with demo(tmp_path) as (process, printed):
        wait_for(lambda: "run 1 " in printed(), 120)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert "Traceback" not in (tmp_path / "err").read_text()
    assert left_behind(tmp_path) == set()


async def test_a_step_that_never_comes_fails_the_demo(tmp_path, monkeypatch):
    monkeypatch.setattr(stage, "PATIENCE", 0)
    with (
        Store(f"sqlite:///{tmp_path}/store.db", tmp_path) as store,
        pytest.raises(stage.DemoError, match="run 1 did not come"),
    ):
        await stage.Stage(store, StandIns(), print).more_runs(1)

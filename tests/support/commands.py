"""Running the `driftwatch` command without paying for Python's start and imports each time.

A command runs in the test's process where it can. A daemon is a real process, forked from one that
has done the imports. With `command=COMMAND`, either is the real executable.
"""

import asyncio
import gc
import io
import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest import mock

from driftwatch.app.daemon.timing import Timing
from driftwatch.cli.main import main
from tests.support.forks import Fork

COMMAND = [sys.executable, "-m", "driftwatch"]
QUICK = Timing(poll=0.2, settle=0.05, upkeep=0.5, tick=1, stagger=0.01)

_DAEMONS = ("serve", "worker", "demo")  # these take over the signals and logging of their process


def run_command(words, cwd, env, stdin=None, command=None):
    """As `subprocess.run` would, with `env` added to the environment."""
    if command:
        options = {"cwd": cwd, "env": os.environ | env, "capture_output": True, "text": True}
        return subprocess.run([*command, *words], input=stdin, **options)
    is_daemon = words and words[0] in _DAEMONS
    run = _run_here if _can_run_a_loop() and not is_daemon else _run_in_a_fork
    return subprocess.CompletedProcess(words, *run(words, cwd, env, stdin or ""))


def start_command(words, cwd, env, log, *, timing=QUICK, command=None, **popen):
    """The process, whose stderr is added to the file `log`. The executable takes no `timing`."""
    words = list(map(str, words))
    log.touch()
    if not command:
        return Fork(words, cwd, env, (os.devnull, os.devnull, log), timing, **popen)
    with log.open("a") as stderr:
        options = {"cwd": cwd, "env": os.environ | env, "stderr": stderr} | popen
        return subprocess.Popen([*command, *words], **options)


def _can_run_a_loop():
    """With handlers for signals, which only the main thread may set."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return threading.current_thread() is threading.main_thread()
    return False


def _run_in_a_fork(words, cwd, env, stdin):
    with tempfile.TemporaryDirectory() as folder:
        given, out, err = files = [Path(folder, name) for name in ("in", "out", "err")]
        given.write_text(stdin)
        process = Fork(words, cwd, env, files, QUICK)
        try:
            return process.wait(), out.read_text(), err.read_text()
        finally:
            process.kill()


def _run_here(words, cwd, env, stdin):
    out, err, status = _stream(), _stream(errors="backslashreplace"), 0
    streams = {"stdin": _stream(stdin), "stdout": out, "stderr": err}
    with (
        chdir(cwd),
        mock.patch.dict(os.environ, env),
        mock.patch.multiple(sys, argv=["driftwatch", *words], **streams),
        mock.patch.object(logging.root, "handlers", []),  # so that warnings go to stderr
        _restoring_the_process(),
    ):
        try:
            main()
        except SystemExit as ended:
            status = ended.code or 0
    return status, _written(out), _written(err)


def _stream(text="", **options):
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", **options)


def _written(stream):
    stream.seek(0)
    return stream.read()


@contextmanager
def _restoring_the_process():
    thresholds, on_sigterm = gc.get_threshold(), signal.getsignal(signal.SIGTERM)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        signal.signal(signal.SIGTERM, on_sigterm)

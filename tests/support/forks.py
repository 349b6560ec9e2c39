"""The command as a real process, forked from a server that has already imported the product."""

import gc
import multiprocessing
import os
import signal
import subprocess
import sys

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.support.preload"])


class Fork:
    """Used as a `subprocess.Popen` is. `files` are the paths of its stdin, stdout and stderr."""

    def __init__(self, words, cwd, env, files, timing):
        self.args = ["driftwatch", *words]
        arguments = (self.args, cwd, os.environ | env, files, timing)
        self._process = _FORKS.Process(target=_run, args=arguments)
        self._process.start()
        self.pid = self._process.pid

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def terminate(self):
        self._process.terminate()

    def kill(self):
        self._process.kill()


def _run(argv, cwd, env, files, timing):
    from driftwatch.cli.main import main

    gc.freeze()  # or a collection would copy every page that is shared with the server
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for descriptor, (path, mode) in enumerate(zip(files, "raa", strict=True)):
        with open(path, mode) as file:  # noqa: PTH123
            os.dup2(file.fileno(), descriptor)
    sys.argv, sys.stdin = argv, os.fdopen(0, closefd=False)
    main(timing)

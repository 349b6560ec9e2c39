"""An attempt's temporary folder, which is removed however driftwatch ends.

It can hold a holdout fixture in clear. If driftwatch is killed, a small shell that outlives it
removes the folder. If that shell is killed too, `remove_abandoned` does so at the next start.
"""

import os
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

_PREFIX = "attempt-dw-"
_REMOVE = 'chmod -R u+rwx "$1"; rm -rf -- "$1"'
# `read` fails when every process that holds the other end of its input has ended.
_REMOVE_WHEN_ABANDONED = f"trap '' TERM; read -r _ || {{ {_REMOVE}; }}"


class AttemptFolder:
    """Its methods block. A program's supervisor inherits `holders`, and so keeps the folder."""

    def __init__(self) -> None:
        with ExitStack() as undo:
            temporary = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
            self._temporary = temporary
            undo.callback(temporary.cleanup)
            self.path = Path(temporary.name).resolve()
            with suppress(OSError):  # where no folder can be locked, none is taken for abandoned
                undo.callback(os.close, _lock(self.path))
            read_end, self._write_end = os.pipe()
            undo.callback(os.close, self._write_end)
            undo.callback(os.close, read_end)
            self._remover = _shell(_REMOVE_WHEN_ABANDONED, self.path, read_end)
            self.holders = (self._write_end,)
            self._undo = undo.pop_all()

    def remove(self) -> None:
        with self._undo:
            self._temporary.cleanup()
            os.write(self._write_end, b"\n")  # tells the shell that nothing is left to do
            self._remover.wait()


def remove_abandoned() -> None:
    """Remove this user's attempt folders that no running driftwatch has locked."""
    for path in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # it is locked, or its owner has just removed it
            # A folder is locked before it is filled, so an empty one may be new.
            if path.is_symlink() or path.stat().st_uid != os.getuid() or not any(path.iterdir()):
                continue
            os.close(_lock(path))
            _shell(_REMOVE, path, subprocess.DEVNULL).wait()


def _lock(path: Path) -> int:
    """The descriptor that holds the lock, or BlockingIOError."""
    import fcntl

    descriptor = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


def _shell(script: str, folder: Path, stdin: int) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        ["/bin/sh", "-c", script, "sh", folder],
        stdin=stdin,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env={"PATH": os.pathsep.join([os.defpath, os.environ.get("PATH", os.defpath)])},
        start_new_session=True,  # a signal to driftwatch's process group must not reach it
    )

"""Running a program, and leaving none of its processes behind."""

import asyncio
import errno
import os
import socket
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from driftwatch.targets.failures import MAX_REPLY_BYTES, SendError, too_large

_STDERR_KEPT = 64 * 1024
_STOP_SECONDS = 10.0
_DRAIN_SECONDS = 1.0

_SUPERVISOR = Path(__file__).with_name("supervisor.py")
# The program's variables travel under this prefix, so that they cannot affect the supervisor.
_PREFIX = "PROGRAM_"
_NEEDED_BY_PYTHON = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


@dataclass(frozen=True, slots=True)
class Finished:
    status: int  # negative: the signal that ended it
    seconds: float  # the program's own time, without the supervisor's start
    stdout: str
    stderr: str


class _Watcher(asyncio.SubprocessProtocol):
    """`Process.wait` would also wait for any child that has inherited the pipes."""

    def __init__(self, stop_at: Callable[[str], bool] | None) -> None:
        self.output = {1: bytearray(), 2: bytearray()}
        self.stopped = asyncio.Event()  # it has ended, or should be ended
        self.exited = asyncio.Event()
        self.drained = asyncio.Event()
        self._stop_at = stop_at
        self._line_start = 0

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if len(self.output[1]) > MAX_REPLY_BYTES:
            return
        self.output[fd] += data
        del self.output[2][:-_STDERR_KEPT]
        if len(self.output[1]) > MAX_REPLY_BYTES:
            self.stopped.set()
        elif fd == 1 and self._stop_at and b"\n" in data:
            *lines, unfinished = self.output[1][self._line_start :].split(b"\n")
            self._line_start = len(self.output[1]) - len(unfinished)
            if any(self._stop_at(line.decode(errors="replace")) for line in lines):
                self.stopped.set()

    def process_exited(self) -> None:
        self.stopped.set()
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set()


async def run_program(
    arguments: Sequence[str],
    stdin: str,
    folder: Path,
    environment: Mapping[str, str],
    *,
    held: Sequence[int] = (),
    stop_at: Callable[[str], bool] | None = None,
) -> Finished:
    """Whether it ends, floods or is cancelled, all of its descendants are killed.

    The descriptors in `held` stay open until they are. `stop_at` is given each line that the
    program prints, and ends it early by returning true.
    """
    own = {name: os.environ[name] for name in _NEEDED_BY_PYTHON if name in os.environ}
    control, theirs = socket.socketpair()
    with control:
        try:
            with theirs:
                transport, watcher = await asyncio.get_running_loop().subprocess_exec(
                    lambda: _Watcher(stop_at),
                    *(sys.executable, "-I", "-S", _SUPERVISOR, str(theirs.fileno()), _PREFIX),
                    *arguments,
                    cwd=folder,
                    env=own | {_PREFIX + name: value for name, value in environment.items()},
                    pass_fds=(theirs.fileno(), *held),
                    start_new_session=True,
                )
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or str(error)
            raise SendError(f"cannot run `{Path(arguments[0]).name}`", why) from None
        try:
            pipe = transport.get_pipe_transport(0)
            assert isinstance(pipe, asyncio.WriteTransport)
            pipe.write(stdin.encode(errors="replace"))
            pipe.write_eof()
            await watcher.stopped.wait()
        finally:
            await _stop(control, transport, watcher)
        ending = _reported_ending(control, Path(arguments[0]).name)
    if len(watcher.output[1]) > MAX_REPLY_BYTES:
        raise too_large()
    stdout, stderr = (data.decode("utf-8-sig", "replace") for data in watcher.output.values())
    if ending is None:
        raise SendError("the program's supervisor ended before the program did", stderr, retry=True)
    return Finished(*ending, stdout, stderr)


async def _stop(
    control: socket.socket, transport: asyncio.SubprocessTransport, watcher: _Watcher
) -> None:
    with suppress(OSError):
        control.shutdown(socket.SHUT_WR)

    async def close() -> None:
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(watcher.exited.wait(), _STOP_SECONDS)
                await asyncio.wait_for(watcher.drained.wait(), _DRAIN_SECONDS)
        finally:
            transport.close()

    # Closing kills the supervisor, so a second cancellation must not bring it forward.
    await asyncio.shield(close())


def _reported_ending(control: socket.socket, name: str) -> tuple[int, float] | None:
    """The program's exit status and time, or SendError if it could not be started."""
    try:
        report = control.recv(64, socket.MSG_DONTWAIT).split()
    except OSError:
        return None
    if report[:1] != [b"errno"]:
        return (int(report[1]), float(report[2])) if report else None
    number = int(report[1])
    if number in (errno.ENOENT, errno.EACCES, errno.EPERM):
        message = f"cannot run `{name}`: {os.strerror(number)}"
        raise SendError(f"{message}; install it, or check `command`", fatal=True)
    raise SendError(f"cannot run `{name}`", os.strerror(number))

"""A script that runs one program, and ends every process that the program leaves.

Usage: supervisor.py SOCKET PREFIX PROGRAM [ARGUMENT...]

The program's environment is the variables whose names start with PREFIX, less the prefix. The
script writes `status N SECONDS` or `errno N` to the socket. When driftwatch closes its end, which
also happens if it is killed, the program is killed too.

It starts once for each attempt, so it imports little, and nothing of driftwatch.
"""

import _thread
import os
import signal
import sys
import time

_PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    control, prefix, arguments = int(sys.argv[1]), sys.argv[2], sys.argv[3:]
    os.set_inheritable(control, False)
    environment = {
        name.removeprefix(prefix): value
        for name, value in os.environ.items()
        if name.startswith(prefix)
    }
    _adopt_orphans()
    started = time.perf_counter()
    program = os.fork() or _become(arguments, environment, control)

    def stop(*_: object) -> None:
        _kill(program)

    def stop_when_closed() -> None:
        try:
            os.read(control, 1)
        finally:
            stop()

    signal.signal(signal.SIGTERM, stop)
    _thread.start_new_thread(stop_when_closed, ())
    while (ended := os.wait())[0] != program:
        pass  # an adopted process ended, and has now been reaped
    seconds = time.perf_counter() - started
    _kill(-program)
    _end_the_rest()
    os.write(control, f"status {os.waitstatus_to_exitcode(ended[1])} {seconds}\n".encode())


def _adopt_orphans() -> None:
    """On Linux, a descendant whose parent ends becomes our child, whatever its session."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _become(arguments: list[str], environment: dict[str, str], control: int) -> int:
    try:
        os.setsid()
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        os.execvpe(arguments[0], arguments, environment)
    except OSError as error:
        os.write(control, f"errno {error.errno}\n".encode())
    finally:
        os._exit(127)


def _kill(pid: int) -> bool:
    try:
        os.kill(pid, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def _end_the_rest() -> None:
    """Each round kills our children, whose own children then become ours."""
    while _is_child(-1):
        children = [pid for pid in _all_processes() if _is_child(pid)]
        killed = [pid for pid in children if _kill(pid)]
        if not killed:  # what is left belongs to another user
            return
        for pid in killed:
            os.waitpid(pid, 0)


def _is_child(pid: int) -> bool:
    """Whether this process, or for -1 any, is our child. It does not wait, and reaps nothing."""
    if sys.platform != "linux":
        return False
    which = (os.P_ALL, 0) if pid == -1 else (os.P_PID, pid)
    try:
        os.waitid(*which, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _all_processes() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdigit()]  # noqa: PTH208


if __name__ == "__main__":
    try:
        main()
    finally:
        os._exit(0)  # without waiting for the thread, or printing into the program's stderr

"""A daemon as a process: its start, its signals and its end."""

import asyncio
import gc
import signal
import sys
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path

import structlog

from driftwatch.app.daemon.daemon import Daemon, Role
from driftwatch.app.daemon.logs import configure_logs
from driftwatch.app.daemon.sources import Sources
from driftwatch.app.daemon.timing import Timing
from driftwatch.records.faults import UserError
from driftwatch.store.address import file_of, parse_address

log = structlog.get_logger()

Beside = Callable[[Daemon], AbstractAsyncContextManager[object]]


def run_until_stopped(
    config: Path,
    watch: str | None,
    role: Role,
    beside: Beside = nullcontext,
    timing: Timing | None = None,
) -> None:
    """`beside` is entered before the daemon starts, and left after it stops."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # until there is something to reload
    sources = Sources(config, watch, listens=Role.SCHEDULER in role)
    loaded = sources.load()
    project = loaded.project
    if role is not Role.BOTH and file_of(parse_address(project.store_address, project.root)):
        raise UserError(
            "a SQLite store needs no worker: `driftwatch serve` makes the runs itself. "
            "For workers, set `store` to a PostgreSQL database"
        )
    configure_logs(project.settings.log_level)
    with project.open_store() as store:
        store.hold_for_daemon()
        asyncio.run(_run(Daemon(sources, loaded, store, role=role, timing=timing), beside))


def _keep_pauses_short() -> None:
    # The event loop waits this long for a busy thread, after each read or write of a socket.
    sys.setswitchinterval(0.001)
    gc.freeze()  # modules and cases stay, so collections need not go through them


async def _run(daemon: Daemon, beside: Beside) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    loop.add_signal_handler(signal.SIGTERM, stop.set)
    loop.add_signal_handler(signal.SIGINT, stop.set)
    loop.add_signal_handler(signal.SIGHUP, daemon.reload)
    async with beside(daemon), daemon.running():
        _keep_pauses_short()
        await stop.wait()
    log.info("stopped")

"""`serve`: the daemon."""

import importlib
import sys
from typing import Annotated

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, WatchName


def serve(
    context: typer.Context,
    no_worker: Annotated[
        bool,
        typer.Option("--no-worker", help="Leave the runs to `worker` processes (PostgreSQL)."),
    ] = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Run the daemon: the schedule, alerts, metrics and pages.

    It reloads on SIGHUP and when its files change, and stops cleanly on SIGTERM.
    """
    _import_structlog_alone()
    from driftwatch.app.daemon.daemon import Role
    from driftwatch.app.daemon.process import run_until_stopped
    from driftwatch.web.server import listening

    role = Role.SCHEDULER if no_worker else Role.BOTH
    run_until_stopped(config, watch, role, listening, timing=context.obj)


def _import_structlog_alone() -> None:
    """If it finds rich, it loads 3 MiB of it to draw tracebacks, which the daemon keeps plain."""
    if "rich" not in sys.modules:
        sys.modules["rich"] = None  # type: ignore[assignment]  # Python's mark for "not found"
        importlib.import_module("structlog")
        del sys.modules["rich"]

"""`worker`: make the runs that `serve` queues."""

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, WatchName


def worker(
    context: typer.Context, watch: WatchName = None, config: Config = DEFAULT_CONFIG
) -> None:
    """Take runs from the PostgreSQL queue.

    Give it the same files and variables as `serve`. It reloads and stops as `serve` does.
    """
    from driftwatch.app.daemon.daemon import Role
    from driftwatch.app.daemon.process import run_until_stopped

    run_until_stopped(config, watch, Role.WORKER, timing=context.obj)

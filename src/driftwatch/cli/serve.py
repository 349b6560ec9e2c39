"""`serve`, which runs the daemon, and `login`, which opens its pages."""

import importlib
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, WatchName
from driftwatch.cli.output import note
from driftwatch.records.faults import StoreError, UserError

if TYPE_CHECKING:
    from driftwatch.app.daemon.daemon import Daemon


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

    role = Role.SCHEDULER if no_worker else Role.BOTH
    run_until_stopped(config, watch, role, _serving, timing=context.obj)


def login(
    token: Annotated[
        bool, typer.Option("--token", help="Print the token itself, for a program or the form.")
    ] = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Print a link that logs a browser in to the daemon's pages."""
    import asyncio

    from driftwatch.engine.config.project import load_project
    from driftwatch.engine.config.settings import parse_listen
    from driftwatch.network import http_address
    from driftwatch.records.clock import utc_now
    from driftwatch.web import logins

    project = load_project(config)
    project.require(("web",), *(() if token else (("listen",), ("public_url",))))
    if not (secret := project.web_token()):
        with project.open_store() as store:
            secret = asyncio.run(logins.token_of(project, store))
    if token:
        typer.echo(secret)
        return
    address = project.settings.public_url or http_address(*parse_listen(project.settings.listen))
    typer.echo(logins.new_link(address, secret, utc_now()))
    note(f"The link works for {logins.LINK_LIFETIME.seconds // 60} minutes.")


@asynccontextmanager
async def _serving(daemon: "Daemon") -> AsyncIterator[None]:
    from driftwatch.web import logins
    from driftwatch.web.server import listening

    async with listening(daemon) as url:
        if sys.stdout.isatty():  # anything else may be a log
            with suppress(UserError, StoreError):  # the pages say what is wrong
                token = await logins.token_of(daemon.project, daemon.store)
                typer.echo(f"Log in at {logins.new_link(url, token, daemon.clock())}")
        yield


def _import_structlog_alone() -> None:
    """If it finds rich, it loads 3 MiB of it to draw tracebacks, which the daemon keeps plain."""
    if "rich" not in sys.modules:
        sys.modules["rich"] = None  # type: ignore[assignment]  # Python's mark for "not found"
        importlib.import_module("structlog")
        del sys.modules["rich"]

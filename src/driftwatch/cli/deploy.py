"""`deploy`: record a release of the watched system."""

from typing import Annotated

import typer

from driftwatch.cli.incidents import transaction
from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, WatchName
from driftwatch.cli.output import say, say_json


def deploy(
    version: Annotated[str, typer.Argument(help="The release, such as r102.")],
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="What it changes.")] = None,
    url: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Where to read more.")] = None,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Record a deploy, in every environment unless one is named, and have the daemon check it."""
    from driftwatch.app.commands import deploys
    from driftwatch.engine.config.project import load_project

    project, recorded = load_project(config), []
    for name in project.watch_names(project.watch_name(watch)):
        with transaction(config, name) as tx:
            found, run = deploys.record(tx, version, note, url)
        recorded.append(deploys.deploy_json(name, found, run))
        if not as_json:
            say(f"{name}: recorded {found.version}. The daemon will make {run.tier} run {run.id}.")
    if as_json:
        say_json({"deploys": recorded})

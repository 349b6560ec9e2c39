"""`backup`: a copy of the store."""

from pathlib import Path
from typing import Annotated

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config
from driftwatch.cli.output import say


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The copy. It must not exist yet.")],
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Copy the store to a new file, even while the daemon runs.

    SQLite gives a database file; PostgreSQL gives an archive for pg_restore.
    """
    from driftwatch.engine.config.project import load_project
    from driftwatch.store.address import parse_address, shown
    from driftwatch.store.backup import back_up

    project = load_project(config)
    url = parse_address(project.store_address, project.root)
    back_up(url, file)
    say(f"Backed up {shown(url)} to {file} ({file.stat().st_size:,} bytes).")

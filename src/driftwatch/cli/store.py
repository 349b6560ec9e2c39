"""`store move`: take the history to another database."""

from typing import Annotated

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, group
from driftwatch.cli.output import note, say, say_json, say_table

_ROWS_BETWEEN_NOTES = 100_000

app = group("Look after the store.")


@app.command()
def move(
    url: Annotated[
        str,
        typer.Argument(
            metavar="URL", help="An empty store: postgresql://USER@HOST/DATABASE or sqlite:///PATH."
        ),
    ],
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Copy all history to another store, and verify it. Stop the daemon first.

    The old store is left as it is. An interrupted move copies nothing; run it again.
    """
    from driftwatch.engine.config.project import load_project
    from driftwatch.store.move import move

    project = load_project(config)
    moved = move(project.store_address, url, project.root, _note_progress)
    if as_json:
        places = {"source": moved.source, "destination": moved.destination}
        say_json({**places, "rows": moved.rows, "already_there": moved.already_there})
        return
    say_table((name, f"{rows:,}") for name, rows in moved.rows.items())
    rows = f"{sum(moved.rows.values()):,} rows"
    if moved.already_there:
        say(f"{moved.destination} already holds the same {rows} as {moved.source}.")
    else:
        say(f"Copied {rows} from {moved.source} to {moved.destination}, and verified each.")
    say("Now set `store` or DRIFTWATCH_STORE to the new address. The old store is unchanged.")


def _note_progress(table: str, copied: int, total: int) -> None:
    if copied % _ROWS_BETWEEN_NOTES == 0:
        note(f"{table}: {copied:,} of {total:,} rows")

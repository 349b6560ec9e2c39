"""`export`: history as one row an attempt."""

import csv
import json
import sys
from collections.abc import Iterable
from contextlib import closing
from datetime import timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

from driftwatch.cli import options
from driftwatch.cli.options import DEFAULT_CONFIG, Config, WatchName
from driftwatch.records.cases import Tier
from driftwatch.records.faults import Place, UserError
from driftwatch.records.text import printable


class Form(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"


def export(
    form: Annotated[
        Form | None, typer.Option("--format", help="By the file's ending if left out, else csv.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write here, not to stdout."),
    ] = None,
    run: Annotated[str | None, typer.Option(metavar="RUN", help="Only this run.")] = None,
    tier: Annotated[Tier | None, typer.Option(help="Only this tier.")] = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Only runs of the last 7d, say.")
    ] = None,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Write every attempt as a row, with each version that it was made under."""
    from driftwatch.app.reports.export import rows_of
    from driftwatch.app.reports.results import find_run
    from driftwatch.documents.xlsx import refuse_workbook_name
    from driftwatch.engine.config.project import load_project
    from driftwatch.records.clock import utc_now

    if output:
        refuse_workbook_name(output)
    project = load_project(config)
    name = project.history_names(watch)
    start = utc_now() - timedelta(seconds=options.seconds(since, "--since")) if since else None
    form = form or (Form.JSONL if output and output.suffix in (".jsonl", ".ndjson") else Form.CSV)
    with project.open_store() as store, store.read() as session:
        if run:
            runs = [find_run(session, run, name)]
        else:
            runs = session.runs.recent(name, tier=tier, since=start)[::-1]
        # The byte-order mark tells a spreadsheet that the file is UTF-8.
        encoding = "utf-8-sig" if form is Form.CSV else "utf-8"
        write = _write_csv if form is Form.CSV else _write_lines
        rows = (row for each in runs for row in rows_of(session, each))
        if output is None:
            write(rows, sys.stdout)
            return
        try:
            with closing(rows), output.open("w", encoding=encoding, newline="") as file:
                write(rows, file)
        except OSError as error:
            raise UserError(f"cannot write the file: {error.strerror}", Place(output)) from None


def _write_lines(rows: Iterable[dict[str, Any]], out: TextIO) -> None:
    out.writelines(json.dumps(row) + "\n" for row in rows)


def _write_csv(rows: Iterable[dict[str, Any]], out: TextIO) -> None:
    from driftwatch.app.reports.export import COLUMNS
    from driftwatch.documents.csv import safe_cell

    def cell(value: Any) -> str:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return "" if value is None else safe_cell(printable(text))

    writer = csv.writer(out)
    writer.writerow(COLUMNS)
    writer.writerows(map(cell, row.values()) for row in rows)

"""Printing. Results go to stdout and all else to stderr; no text can act on the terminal."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import typer

from driftwatch.records.faults import Place, UserError
from driftwatch.records.text import printable

PASSED, FAILED, BAD_USAGE, NO_VERDICT = range(4)


def say(text: str = "", colour: str | None = None, *, bold: bool = False) -> None:
    typer.secho(printable(text), fg=colour, bold=bold or None)


def note(text: str, colour: str | None = None) -> None:
    typer.secho(printable(text), fg=colour, err=True)


def say_json(fields: Mapping[str, Any]) -> None:
    from driftwatch.records.codec import SCHEMA_VERSION  # its library would slow `--help`

    typer.echo(json.dumps({"schema_version": SCHEMA_VERSION, **fields}))


def say_table(rows: Iterable[Sequence[object]], indent: str = "") -> None:
    """Columns lined up. The last is left ragged, so it may be long."""
    cells = [[printable(" ".join(str(cell).splitlines())) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        typer.echo(indent + "  ".join(padded).rstrip())


def say_quoted(text: str, indent: str = "    ") -> None:
    for line in printable(text).split("\n"):
        typer.echo(f"{indent}│ {line}")


def write_report(path: Path, content: bytes) -> None:
    """In place, since a CI server may hand over a file that cannot be replaced."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise UserError(f"cannot write the report: {error.strerror}", Place(path)) from None

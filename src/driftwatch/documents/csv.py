"""Tables as spreadsheets save them, and cells that a spreadsheet will not run."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from pathlib import Path

from driftwatch.documents.files import MAX_FILE_BYTES
from driftwatch.documents.limits import MAX_FILE_VALUES, file_too_large
from driftwatch.documents.sheets import (
    HEADER_WITHIN,
    MAX_COLUMNS,
    Sheet,
    column_name,
    known_columns,
    refuse_repeated_columns,
)
from driftwatch.documents.tree import Table
from driftwatch.records.faults import Fault, Place, UserError

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_CHARACTERS = 1_000_000
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[-+]\d+(\.\d+)?")

csv.field_size_limit(MAX_FILE_BYTES)


def safe_cell(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def parse_csv(
    text: str,
    path: Path,
    is_known: Callable[[str], bool],
    name: Callable[[str], str] = column_name,
) -> Sheet:
    """The table whose header is the row near the top that names the most known columns."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    top = list(islice(_lines(text[:_HEADER_WITHIN_CHARACTERS]), HEADER_WITHIN))
    candidates = [
        (line, delimiter, cells)
        for delimiter in _DELIMITERS
        for line, cells in _top_rows(top, delimiter)
    ]
    if not candidates:
        if text.strip(f"{_DELIMITERS} \n"):
            problem = f"no header of up to {MAX_COLUMNS:,} columns is found near the top"
            raise UserError(problem, Place(path, 1))
        return Sheet((), Place(path, 1), iter(()))

    def merit(candidate: tuple[int, str, list[str]]) -> tuple[int, int, int]:
        line, _, cells = candidate
        return known_columns(cells, is_known, name), -line, len(cells)

    line, delimiter, cells = max(candidates, key=merit)
    for number, each in enumerate(top[:line], 1):
        if each.lstrip().startswith("```"):
            raise UserError("remove the Markdown fence, here and at the end", Place(path, number))
    columns = tuple(name(cell) for cell in cells)
    refuse_repeated_columns(columns, Place(path, line))
    # A space after each comma of the header is a way of typing, so it is no part of the cells.
    spaced = len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])
    rows = _rows(text, Place(path, line), delimiter, spaced, columns)
    return Sheet(columns, Place(path, line), rows)


def _lines(text: str) -> Iterator[str]:
    return (found[0] for found in _LINE.finditer(text))


def _top_rows(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=delimiter)
    line = 1
    with suppress(csv.Error):
        for cells in reader:
            if len(cells) <= MAX_COLUMNS and any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1


def _rows(
    text: str, header: Place, delimiter: str, spaced: bool, columns: tuple[str, ...]
) -> Iterator[Table | Fault]:
    line = first = header.line or 1
    in_file = in_row = 0

    def counted_lines() -> Iterator[str]:
        """The csv module builds a whole row at once, so its delimiters are counted beforehand."""
        nonlocal in_row
        for each in islice(_lines(text), first - 1, None):
            if (in_row := in_row + each.count(delimiter)) > MAX_FILE_VALUES:
                raise file_too_large(header.file)
            yield each

    reader = csv.reader(counted_lines(), delimiter=delimiter, skipinitialspace=spaced, strict=True)
    heading = None
    try:
        for cells in reader:
            in_file, in_row = in_file + max(len(cells) - cells.count(""), 1), 0
            if in_file > MAX_FILE_VALUES:
                raise file_too_large(header.file)
            heading = heading or cells
            if cells != heading and "".join(cells).strip():
                yield _row(cells, columns, header.file, line)
            line = first + reader.line_num
    except csv.Error:
        problem = 'a quote is left open; quote the whole cell, and write each " inside it as ""'
        yield Fault(problem, Place(header.file, line))


def _row(cells: list[str], columns: tuple[str, ...], path: Path, line: int) -> Table | Fault:
    row = Table(line)
    for column, cell in zip_longest(columns, cells, fillvalue=""):
        if not cell.strip():
            continue
        if not column:
            problem = "a cell has no heading; name its column, or quote the text that was split"
            return Fault(problem, Place(path, line))
        row[column], row.lines[column] = cell, line
    return row

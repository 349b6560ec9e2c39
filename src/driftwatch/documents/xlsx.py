"""Excel workbooks, read as the same sheets of text that CSV files give."""

import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from driftwatch.documents.cell_text import cell_text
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
from driftwatch.documents.xlsx_archive import not_a_workbook, packed, unpacked
from driftwatch.records.faults import Fault, Place, UserError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")

# The built-in date and time formats of Chinese, Japanese, Korean and Thai, which openpyxl lacks.
_LOCAL_DATES = {*range(27, 37), *range(50, 59), *range(71, 82)}
_NOT_CALCULATED = (
    "holds a formula whose result was never saved; open the workbook in a spreadsheet program, "
    "have it recalculate, and save it"
)


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOK_SUFFIXES


def refuse_workbook_name(path: Path) -> None:
    """Text under such a name would not open in Excel, and could replace a real workbook."""
    if is_workbook(path):
        raise UserError("this command writes no workbooks; name a .csv file", Place(path))


@dataclass(frozen=True, slots=True)
class _Unreadable:
    problem: str


_Cells = dict[int, str | _Unreadable]  # the cells of a row that are not empty, by column


@dataclass(frozen=True, slots=True)
class Worksheet:
    place: Place
    hidden: bool
    part: str  # its name in the archive
    rows: dict[int, _Cells]  # the rows that are not empty, in order

    def columns(
        self, is_known: Callable[[str], bool], name: Callable[[str], str] = column_name
    ) -> tuple[str, ...]:
        return tuple(map(name, _texts(self.rows.get(self._header_row(is_known, name), {}))))

    def sheet(
        self,
        is_known: Callable[[str], bool],
        name: Callable[[str], str] = column_name,
        is_needed: Callable[[str], bool] = lambda _column: True,
    ) -> Sheet:
        """The table under the header. Where a column is not needed, `#N/A` in it is no fault."""
        header = self.place.at(self._header_row(is_known, name))
        columns = self.columns(is_known, name)
        refuse_repeated_columns(columns, header)
        heading = self.rows.get(header.line or 1)
        rows = (
            _row(cells, columns, self.place.at(number), is_needed)
            for number, cells in self.rows.items()
            if number > (header.line or 1) and cells != heading
        )
        return Sheet(columns, header, (row for row in rows if row))

    def _header_row(self, is_known: Callable[[str], bool], name: Callable[[str], str]) -> int:
        return max(
            islice(self.rows, HEADER_WITHIN),
            key=lambda number: known_columns(_texts(self.rows[number]), is_known, name),
            default=1,
        )


def _texts(cells: _Cells) -> list[str]:
    row = (cells.get(column) for column in range(1, max(cells, default=0) + 1))
    return [cell if isinstance(cell, str) else "" for cell in row]


def _row(
    cells: _Cells, columns: tuple[str, ...], place: Place, is_needed: Callable[[str], bool]
) -> Table | Fault:
    from openpyxl.utils import get_column_letter

    row = Table(place.line or 1)
    for number, cell in sorted(cells.items()):
        column = columns[number - 1] if number <= len(columns) else ""
        if not column:
            cell = _Unreadable("has no heading above it; name its column, or empty the cell")
        if isinstance(cell, str):
            row[column], row.lines[column] = cell, row.line
        elif not column or is_needed(column):
            return Fault(f"the cell {get_column_letter(number)}{row.line} {cell.problem}", place)
    return row


def read_workbook(content: bytes, path: Path) -> list[Worksheet]:
    """Every worksheet, in order. No formula or macro is run, and no link is followed."""
    from openpyxl.reader.excel import ExcelReader

    parts = unpacked(content, path)
    if b"purl.oclc.org/ooxml" in parts.get("xl/workbook.xml", b""):
        problem = (
            "this is a Strict Open XML workbook; save it as an ordinary Excel Workbook (.xlsx)"
        )
        raise UserError(problem, Place(path))
    # Programs that cannot calculate ask for this, and save 0 as the result of each formula.
    uncalculated = b'fullCalcOnLoad="1"' in parts.get("xl/workbook.xml", b"")
    with _as_user_error(path):
        reader: Any = ExcelReader(packed(parts), read_only=True, data_only=True, keep_links=False)
        parts.clear()
        reader.read_chartsheet = lambda *_: None  # it has no cells, and its chart was not unpacked
        reader.read()
        return [_worksheet(sheet, path, uncalculated) for sheet in reader.wb.worksheets]


@contextmanager
def _as_user_error(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            # They say what would be lost if openpyxl saved the workbook, which it never does here.
            warnings.filterwarnings("ignore", module="openpyxl")
            yield
    except (UserError, MemoryError):
        raise
    except Exception:  # openpyxl raises a dozen kinds of error on a damaged file
        raise not_a_workbook(path) from None


def _worksheet(sheet: Any, path: Path, uncalculated: bool) -> Worksheet:
    # The public streaming API gives neither merged ranges nor a formula together with its result,
    # and the other API builds every cell of a merged range. So this uses the parser beneath
    # both. It is private, so pyproject.toml holds openpyxl to one minor version.
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    book = sheet.parent

    class Parser(WorkSheetParser):
        def parse_row(self, row: Any) -> Any:
            if len(row) > MAX_COLUMNS:
                raise not_a_workbook(path)
            self.row_dimensions.clear()  # heights, which would be kept for every row
            return super().parse_row(row)

        def parse_cell(self, element: Any) -> Any:
            cell = super().parse_cell(element)
            value, column = cell["value"], cell["column"]
            if element.find(FORMULA_TAG) is not None and (
                (value is None and element.get("t") != "str")
                or (uncalculated and element.findtext("{*}v") == "0")
            ):
                return column, _Unreadable(_NOT_CALCULATED)
            if value is None:
                return column, ""
            if cell["data_type"] == "e":
                return column, _Unreadable(f"shows the error {value}; correct it")
            try:
                is_number = cell["data_type"] == "n"
                number_format = ReadOnlyCell(sheet, **cell).number_format if is_number else ""
                return column, cell_text(value, number_format or "General")
            except ValueError as error:
                return column, _Unreadable(str(error))

    rows: dict[int, _Cells] = {}
    with sheet._get_source() as source:
        local = {n for n, style in enumerate(book._cell_styles) if style.numFmtId in _LOCAL_DATES}
        formats = local.union(book._date_formats), book._timedelta_formats
        parser: Any = Parser(source, sheet._shared_strings, True, book.epoch, *formats)
        for number, cells in parser.parse():
            if filled := {at: c for at, c in cells if not isinstance(c, str) or c.strip()}:
                rows[number] = filled
    rows = dict(sorted(rows.items()))
    _apply_merges(rows, parser.merged_cells.mergeCell if parser.merged_cells else [], path)
    place = Place(path, sheet=sheet.title)
    return Worksheet(place, sheet.sheet_state != "visible", sheet._worksheet_path, rows)


def _apply_merges(rows: dict[int, _Cells], merges: list[Any], path: Path) -> None:
    """A cell that is merged downwards belongs to each of its rows.

    A row that holds only one cell, merged across columns, is a title or a section's heading.
    """
    numbers, copied = list(rows), 0
    for merge in merges:
        if (value := rows.get(merge.min_row, {}).get(merge.min_col)) is None:
            continue
        below = numbers[
            bisect_right(numbers, merge.min_row) : bisect_left(numbers, merge.max_row + 1)
        ]
        if (copied := copied + len(below)) > MAX_FILE_VALUES:
            raise file_too_large(path)
        for number in below:
            rows[number][merge.min_col] = value
    for merge in merges:
        if merge.max_col > merge.min_col and list(rows.get(merge.min_row, ())) == [merge.min_col]:
            del rows[merge.min_row]

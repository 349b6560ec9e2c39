"""Reading another tool's data file into records, each with its place."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from driftwatch.documents.csv import parse_csv
from driftwatch.documents.files import decoded
from driftwatch.documents.json import parse_json, parse_json_lines
from driftwatch.documents.limits import (
    MOST_FAULTS_IN_A_FILE,
    TooLargeError,
    ValueCounter,
    count_values,
)
from driftwatch.documents.sheets import Sheet, column_name
from driftwatch.documents.tree import Items, Scalar, Table
from driftwatch.documents.xlsx import WORKBOOK_SUFFIXES, Worksheet, is_workbook, read_workbook
from driftwatch.documents.yaml import parse_yaml
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.records.text import excerpt, some
from driftwatch.suites.cases import MAX_CASES

Records = list[tuple[Place, Any]]

SHEETS = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
DOCUMENTS = (".json", ".jsonl", ".ndjson", ".yaml", ".yml")

_SAMPLE_COLUMNS = {"input", "ideal", "target", "expected_output", "id"}
# A sheet has only text, so these columns hold their lists and mappings as JSON.
_JSON_COLUMNS = {"metadata", "additional_metadata", "choices", "expected_tools", "expectations"}


def document_records(text: str, path: Path) -> Records:
    """The items of a list, or else the document itself."""
    suffix = path.suffix.lower()
    if suffix not in DOCUMENTS:
        raise UserError("only JSON, JSON Lines, YAML, CSV and .xlsx files are read", Place(path))
    if suffix in (".jsonl", ".ndjson"):
        lines = list(parse_json_lines(text, path))
        _refuse_faults([value for _, value in lines])
        return [(Place(path, line), value) for line, value in lines]
    if suffix == ".json":
        return items_of(parse_json(text, path, has_entries=True), Place(path))
    documents = parse_yaml(text, path, has_entries=True)
    return [record for document in documents for record in items_of(document, Place(path))]


def items_of(value: Any, place: Place) -> Records:
    if isinstance(value, Items):
        return [(Place(place.file, value.lines[index]), item) for index, item in enumerate(value)]
    if isinstance(value, list):
        return [(place, item) for item in value]
    if value is None:
        return []
    return [(Place(place.file, getattr(value, "line", place.line)), value)]


def split_sheet_name(name: str) -> tuple[str, str | None]:
    """promptfoo chooses a workbook's sheet by name or number: `tests.xlsx#Refunds`."""
    found = re.fullmatch(r"(?is)(.*?\.xls[xm])#(.*)", name)
    return (found[1], found[2] or None) if found else (name, None)


class SheetFile:
    """A CSV file, or one sheet of a workbook: the one that is named, or else the first."""

    def __init__(self, content: bytes, path: Path, sheet_name: str | None = None) -> None:
        self._path = path
        self._source: Worksheet | str
        self.other_sheets: list[str] = []  # those with content, unless one was asked for
        if is_workbook(path):
            sheets = read_workbook(content, path)
            self._source = _chosen(sheets, sheet_name, path)
            others = (s for s in sheets if s.rows and s is not self._source and not sheet_name)
            self.other_sheets = [str(sheet.place.sheet) for sheet in others]
        else:
            self._source = decoded(content, path)

    def has_column(self, pattern: re.Pattern[str]) -> bool:
        if isinstance(self._source, str):
            return bool(pattern.search(self._source[:20_000]))
        columns = self._source.columns(lambda name: bool(pattern.match(name)), str.strip)
        return any(map(pattern.match, columns))

    def rows(
        self, is_known: Callable[[str], bool], name: Callable[[str], str]
    ) -> tuple[tuple[str, ...], list[tuple[Place, Table]]]:
        """The columns and the rows. A number is its value, as promptfoo reads it: 0.15 for 15%."""
        sheet: Sheet
        if isinstance(self._source, str):
            sheet = parse_csv(self._source, self._path, is_known, name)
        else:
            sheet = self._source.sheet(is_known, name)
        rows: list[tuple[Place, Table]] = []
        faults: list[Fault] = []
        for row in sheet.rows:
            if isinstance(row, Table):
                row.update({k: json.dumps(v.value) for k, v in row.items() if type(v) is Scalar})
                rows.append((sheet.place.at(row.line), row))
            else:
                faults.append(row)
            if len(rows) > MAX_CASES:
                raise UserError(f"it has more rows than the limit of {MAX_CASES:,}", sheet.place)
            if len(faults) >= MOST_FAULTS_IN_A_FILE:
                break
        _refuse_faults(faults)
        return sheet.columns, rows


def _chosen(sheets: list[Worksheet], name: str | None, path: Path) -> Worksheet:
    for number, sheet in enumerate(sheets, 1):
        if name is None or name.strip() == str(number):
            return sheet
    if named := [sheet for sheet in sheets if sheet.place.sheet == name]:
        return named[0]
    has = some(str(sheet.place.sheet) for sheet in sheets) or "none"
    raise UserError(f"it has no sheet `{excerpt(name or '1', 40)}`; it has {has}", Place(path))


def sample_rows(file: SheetFile) -> Iterator[tuple[Place, Any]]:
    counter = ValueCounter()
    for place, row in file.rows(_SAMPLE_COLUMNS.__contains__, column_name)[1]:
        counter.start_entry()
        for column in _JSON_COLUMNS & row.keys():
            try:
                row[column] = parse_json(row[column], place.file, row.line)
            except TooLargeError:
                raise
            except UserError:
                continue  # it is plain text
            counter.add(count_values(row[column]), place)
        yield place, row


def _refuse_faults(values: list[Any]) -> None:
    if faults := [value for value in values if isinstance(value, Fault)]:
        raise UserError(faults)

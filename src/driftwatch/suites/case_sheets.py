"""Cases from a spreadsheet: what the text of each cell means."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from driftwatch.documents.json import parse_json
from driftwatch.documents.limits import (
    MAX_ENTRY_VALUES,
    TooLargeError,
    ValueCounter,
    count_values,
    entry_too_large,
)
from driftwatch.documents.sheets import Sheet
from driftwatch.documents.tree import Scalar, Table, without_lines
from driftwatch.documents.validation import did_you_mean
from driftwatch.documents.xlsx import Worksheet, read_workbook
from driftwatch.documents.yaml import parse_yaml, plain_scalar
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.records.text import excerpt, some
from driftwatch.suites.case_model import FIELDS, is_message

_IDS = {"case_id", "id"}
_INPUTS = {"input", "input_file", "input_diff", "turns"}
_EXPECTATIONS = {"expected", "checks", "must_mention", "unacceptable"}
_STRUCTURED = ("turns", "tool_results")  # JSON or YAML
# A heading with one of these words, such as `Expected answer`, is meant to take part in the test.
# Keeping it as metadata would drop a check without anyone noticing.
_FIELD_WORDS = {
    **dict.fromkeys(("expected", "expect", "expectation", "expectations"), "expected"),
    **dict.fromkeys(("check", "checks"), "checks"),
    **dict.fromkeys(("input", "inputs"), "input"),
    **dict.fromkeys(("mention", "mentions", "must"), "must_mention"),
    **{word: word for word in ("unacceptable", "criteria", "reference", "category", "smoke")},
}
_NESTED = ("input", "expected", "metadata")  # `input.language` is one key of the input
# Where a list that is not written as JSON is split. A statement may hold commas; a name may not.
_SEPARATORS = {
    "must_mention": r"\n",
    "unacceptable": r"\n",
    "criteria": r"[\n,;]",
    "tags": r"[\n,;]",
    "environments": r"[\n,;]",
}
_MEANT_AS_JSON = re.compile(r"""\s*(\[\s*)?[\[{]\s*["'“„‘]""")


def is_case_column(column: str) -> bool:
    field, dot, key = column.partition(".")
    return (field in _NESTED and bool(key)) if dot else field in FIELDS


def case_worksheets(content: bytes, path: Path, warnings: list[Fault]) -> list[Worksheet]:
    """The visible sheets of a workbook that hold cases. Each other one gets a warning."""
    found = []
    for worksheet in read_workbook(content, path):
        columns = filter(is_case_column, worksheet.columns(is_case_column))
        fields = {column.partition(".")[0] for column in columns}
        # One that lacks only its ids or only its inputs is read, so that the lack is reported.
        holds_cases = (fields & _INPUTS and len(fields) > 1) or (
            fields & _IDS and fields & _EXPECTATIONS
        )
        if holds_cases and not worksheet.hidden:
            found.append(worksheet)
        elif holds_cases:
            warnings.append(Fault("the sheet is hidden, so its cases do not run", worksheet.place))
        elif worksheet.rows and not worksheet.hidden:
            problem = "the sheet has no header with `case_id` and `input`, so it is not read"
            warnings.append(Fault(problem, worksheet.place))
    return found


def sheet_trees(
    sheet: Sheet, counter: ValueCounter, warnings: list[Fault]
) -> Iterator[tuple[Place, Any]]:
    """Each row's place, with the tree that the same case has in JSON, or a Fault."""
    extra = []
    for column in sheet.columns:
        if not column or is_case_column(column):
            continue
        if hint := _resemblance(column):
            shown = excerpt(column, 80)
            problem = (
                f"unknown column `{shown}`{hint} To keep it as a note, name it `metadata.{shown}`"
            )
            yield sheet.place, Fault(problem, sheet.place)
        else:
            extra.append(column)
    if sheet.columns and _IDS.isdisjoint(sheet.columns):
        raise UserError("the header has no `case_id` column", sheet.place)
    if extra:
        names = some(f"`{excerpt(column, 40)}`" for column in extra)
        problem = (
            f"kept as metadata, which no check reads: {names}; "
            "to say that this is meant, start each heading with `metadata.`"
        )
        warnings.append(Fault(problem, sheet.place))
    kept = frozenset(extra)
    for row in sheet.rows:
        if isinstance(row, Fault):
            yield sheet.place, row
            continue
        place = sheet.place.at(row.line)
        try:
            yield place, _tree(row, kept, place, counter)
        except TooLargeError:
            raise
        except UserError as error:
            yield place, error.faults[0]


def _resemblance(column: str) -> str:
    """A question that names the field which an unknown column was probably meant to be."""
    name = column.partition(".")[0]
    meant = next(filter(None, map(_FIELD_WORDS.get, name.split("_"))), None)
    return did_you_mean(name, sorted(FIELDS)) or (f"; did you mean `{meant}`?" if meant else "")


def _tree(row: Table, extra: frozenset[str], place: Place, counter: ValueCounter) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    counter.start_entry()
    for column, cell in row.items():
        if not is_case_column(column):
            continue
        field, _, key = column.partition(".")
        if key and field in row:
            raise UserError(f"both `{field}` and `{column}` are filled in; keep one", place)
        try:
            value = _keyed_value(field, cell, place) if key else cell_value(field, str(cell), place)
        except UserError as error:
            raise type(error)(f"{excerpt(column, 80)}: {error.faults[0].message}", place) from None
        counter.add(count_values(value), place)
        (tree.setdefault(field, {}) if key else tree)[key or field] = value
    notes = {column: str(cell) for column, cell in row.items() if column in extra}
    if notes and isinstance(metadata := tree.get("metadata", {}), dict):
        if twice := sorted(notes.keys() & metadata.keys()):
            problem = f"`{excerpt(twice[0], 80)}` is both a column and in the metadata; keep one"
            raise UserError(problem, place)
        tree["metadata"] = metadata | notes
    return tree


def cell_value(field: str, cell: str, place: Place) -> Any:
    if field == "input":
        data = _json_or_none(cell, place) if '"role"' in cell else None
        return data if isinstance(data, list) and data and all(map(is_message, data)) else cell
    if field == "expected":
        data = _json_or_none(cell, place)
        return data if isinstance(data, dict) and data else cell
    if field in ("checks", "every_turn"):
        return _rules(cell, place)
    if field in _STRUCTURED:
        return _structured(cell, place)
    if field == "metadata":
        return parse_json(cell, place.file, place.line)
    if field in _SEPARATORS:
        return _items(cell, _SEPARATORS[field], place)
    if field == "smoke" and cell.strip().lower() == "x":
        return "true"
    return cell if field == "reference" else cell.strip()


def _items(cell: str, separator: str, place: Place) -> Any:
    if _MEANT_AS_JSON.match(cell) or isinstance(_json_or_none(cell, place), list):
        return parse_json(cell, place.file, place.line)
    items = re.split(separator, cell, maxsplit=MAX_ENTRY_VALUES)
    if len(items) > MAX_ENTRY_VALUES:
        raise entry_too_large(place)
    return [item.strip() for item in items if item.strip()]


def _keyed_value(field: str, cell: str, place: Place) -> Any:
    if field != "expected":
        return str(cell)
    if isinstance(cell, Scalar) and not re.fullmatch(r"0\d[\d -]*", cell):
        # A workbook's number is that number, even when it is shown as $1,200.00 or 15%.
        return plain_scalar(str(cell.value))
    data = _json_or_none(cell, place)
    return data if data is not None else plain_scalar(cell.strip())


def _json_or_none(cell: str, place: Place) -> Any:
    if not cell.lstrip().startswith(("[", "{")):
        return None
    try:
        return parse_json(cell, place.file, place.line)
    except TooLargeError:
        raise
    except UserError:
        return None


def _structured(cell: str, place: Place) -> Any:
    if (data := _json_or_none(cell, place)) is not None:
        return data
    documents = parse_yaml(cell, place.file)
    # Aliases can make a short cell large, so it is counted before it is copied.
    ValueCounter().add(count_values(documents), place)
    return without_lines(documents[0]) if len(documents) == 1 else cell


def _rules(cell: str, place: Place) -> Any:
    """JSON, or the YAML that is easier to type in a cell, such as `contains: 30 days`."""
    if (data := _json_or_none(cell, place)) is not None:
        return data
    rules = [
        rule
        for document in parse_yaml(cell, place.file)
        for rule in (document if isinstance(document, list) else [document])
    ]
    # Lines within the cell are not lines of the file.
    return [dict(rule) if isinstance(rule, dict) else rule for rule in rules] or cell

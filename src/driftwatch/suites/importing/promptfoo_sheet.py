"""promptfoo's tests in a CSV file or a workbook, read into the tests that its YAML would hold."""

import re
from typing import Any

from driftwatch.documents.limits import MAX_FILE_VALUES, file_too_large
from driftwatch.documents.tree import Table
from driftwatch.documents.validation import did_you_mean
from driftwatch.records.faults import Place
from driftwatch.records.text import excerpt
from driftwatch.suites.importing.conversion import Conversion
from driftwatch.suites.importing.promptfoo_assertions import TYPES
from driftwatch.suites.importing.promptfoo_files import is_file
from driftwatch.suites.importing.records import Records, SheetFile

RESERVED = re.compile(r"(?i)\b__(expected|description|metadata:|metric|threshold|prefix|suffix)")

_SHORTHANDS = {"grade": "llm-rubric", "fn": "javascript", "eval": "javascript"}
_NAMES = "|".join(sorted([*TYPES, *_SHORTHANDS], key=lambda name: (-len(name), name)))
_CELL = re.compile(rf"(not-)?({_NAMES})(?:\(([0-9.]+)\))?(?::(.*))?", re.DOTALL)
_TEST_KEYS = ("description", "threshold", "providerOutput")


def sheet_tests(file: SheetFile, into: Conversion) -> Records:
    columns, rows = file.rows(lambda name: bool(RESERVED.match(name)), _heading)
    # An empty cell is still a variable, which a prompt may name.
    blanks = {column: "" for column in columns if column and not column.startswith("__")}
    if len(blanks) * len(rows) > MAX_FILE_VALUES:
        raise file_too_large(rows[0][0].file)
    return [(place, _test(row, blanks, place, into)) for place, row in rows]


def _heading(cell: str) -> str:
    heading = cell.strip()
    return heading.lower() if heading.lower().startswith("__expected") else heading


def _test(row: Table, blanks: dict[str, str], place: Place, into: Conversion) -> dict[str, Any]:
    test: dict[str, Any] = {"vars": dict(blanks), "assert": [], "options": {}, "metadata": {}}
    for column, cell in row.items():
        name = column.removeprefix("__")
        if name == column:
            test["vars"][name] = cell
        elif name.startswith("expected"):
            test["assert"].append(_assertion(cell, place, into) | {"metric": row.get("__metric")})
        elif name in _TEST_KEYS:
            test[name] = cell
        elif name in ("prefix", "suffix"):
            test["options"][name] = cell
        elif name.startswith("metadata:"):
            key = name.removeprefix("metadata:")
            test["metadata"][key.removesuffix("[]")] = _items(cell) if key.endswith("[]") else cell
        elif name not in ("metric", "metadata") and not _threshold_of(column):
            into.lose(f"the column `{excerpt(column, 80)}`: it is not known", Place(place.file))
    for column, cell in row.items():
        if position := _threshold_of(column):
            for assertion in test["assert"][position - 1 : position]:
                assertion["threshold"] = cell.strip()
    return test


def _threshold_of(column: str) -> int | None:
    """Which assertion a column sets the threshold of, counting from 1."""
    found = re.fullmatch(r"__config:__expected([0-9]{0,3}):threshold", column)
    return int(found[1] or 1) if found else None


def _items(cell: str) -> list[str]:
    items = (item.replace("\\,", ",").strip() for item in re.split(r"(?<!\\),", cell))
    return [item for item in items if item]


def _assertion(cell: str, place: Place, into: Conversion) -> dict[str, Any]:
    if found := _CELL.fullmatch(cell.strip()):
        negation, name, threshold, value = found.groups()
        kind = (negation or "") + _SHORTHANDS.get(name, name)
        return {"type": kind, "threshold": threshold, "value": value and value.strip()}
    start, colon, _ = cell.partition(":")
    if colon and not is_file(cell) and (hint := did_you_mean(start, sorted(TYPES))):
        into.note(
            f"{place}: `{excerpt(start, 40)}` is no type, so the reply must equal the whole cell, "
            f"as in promptfoo{hint}"
        )
    return {"type": "equals", "value": cell}

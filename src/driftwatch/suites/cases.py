"""Reading case files."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from driftwatch.documents.csv import parse_csv
from driftwatch.documents.files import decoded, read_bytes
from driftwatch.documents.json import parse_json, parse_json_lines
from driftwatch.documents.limits import MOST_FAULTS_IN_A_FILE, OnEntry, ValueCounter
from driftwatch.documents.tree import Items, Table
from driftwatch.documents.xlsx import OTHER_SPREADSHEETS, is_workbook
from driftwatch.documents.yaml import parse_yaml
from driftwatch.records.cases import Case
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.suites.case_model import FixtureReader, case_from
from driftwatch.suites.case_sheets import case_worksheets, is_case_column, sheet_trees
from driftwatch.suites.discovery import FIXTURE_FOLDER
from driftwatch.suites.fixtures import FixtureFiles
from driftwatch.suites.packed_case import compact

MAX_CASES = 100_000

_TOO_MANY = f"there are more cases than the limit of {MAX_CASES:,}; split them among watches"
_BEFORE_THE_CASES = re.compile(r"(?:(?:cases:|\$schema:.*|[ \t]*)[ \t\r]*+(?:#.*)?\n)*+")
_OTHER_TOOLS = {"tests", "vars", "assert", "ideal", "target", "expected_output"}


@dataclass(frozen=True, slots=True)
class CaseFile:
    """What one file holds."""

    path: Path
    cases: list[Case] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    warnings: list[Fault] = field(default_factory=list)


def read_cases(
    files: Sequence[Path],
    root: Path,
    fixtures: FixtureFiles | None = None,
    warnings: list[Fault] | None = None,
) -> tuple[list[Case], list[Fault]]:
    """The good cases, and every fault. What is allowed but worth knowing is added to `warnings`.

    To learn which fixtures to watch for changes, pass `FixtureFiles(root)` and then read its
    `paths`.
    """
    fixtures = fixtures or FixtureFiles(root)
    warnings = [] if warnings is None else warnings
    read: list[CaseFile] = []
    room = MAX_CASES
    for path in files:
        try:
            file = parse_cases(read_bytes(path), path, partial(fixtures.read, case_file=path))
        except UserError as error:
            file = CaseFile(path, faults=list(error.faults))
        if (room := room - len(file.cases)) < 0:
            return [], [Fault(_TOO_MANY, Place(path))]
        read.append(file)

    cases: dict[str, Case] = {}
    faults: list[Fault] = []
    for file in read:
        if not fixtures.holds(file.path):
            warnings += file.warnings
            faults += file.faults
            faults += _add_unique(cases, file.cases)
        elif file.cases:
            problem = (
                "this file reads as cases, and a case also gives it to the target; "
                f"if it is a fixture, move it into a folder named {FIXTURE_FOLDER}"
            )
            faults.append(Fault(problem, Place(file.path)))
    faults += misspelt_categories(cases.values())
    if not cases and not faults:
        none = Fault("there are no cases; add one", Place(files[0] if files else root))
        faults += [*warnings, none]
    return list(cases.values()), faults


def _add_unique(cases: dict[str, Case], more: list[Case]) -> list[Fault]:
    return [
        Fault(f"the id `{case.case_id}` is already used at {first.place}", case.place)
        for case in more
        if (first := cases.setdefault(case.case_id, case)) is not case
    ]


def misspelt_categories(cases: Collection[Case]) -> Iterator[Fault]:
    """A case in `Injection` would escape the bar that is set for `injection`."""
    usual: dict[str, str] = {}
    for name, _ in Counter(case.category for case in cases).most_common():
        folded = re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name).casefold()).rstrip(".")
        if (other := usual.setdefault(folded, name)) != name:
            problem = f"the category `{name}` is written `{other}` elsewhere; use one spelling"
            yield from (Fault(problem, case.place) for case in cases if case.category == name)


def parse_cases(content: bytes, path: Path, read_fixture: FixtureReader) -> CaseFile:
    """The file's suffix gives its format."""
    file = CaseFile(path)

    def add(place: Place, tree: Any) -> None:
        if isinstance(tree, Fault):
            file.faults.append(tree)
        else:
            try:
                file.cases.append(compact(case_from(tree, place, read_fixture)))
            except UserError as error:
                _refuse_other_tools(tree, place, first=not file.cases and not file.faults)
                file.faults.extend(error.faults)
        if len(file.faults) >= MOST_FAULTS_IN_A_FILE:
            raise UserError("too many faults; the rest of the file was not read", Place(path))
        if len(file.cases) > MAX_CASES:
            file.cases.clear()
            raise UserError(_TOO_MANY, Place(path))

    def on_entry(tree: Any, line: int) -> None:
        add(Place(path, line), tree)

    try:
        for place, tree in _case_trees(content, path, file.warnings, on_entry):
            add(place, tree)
    except UserError as error:
        file.faults.extend(error.faults)
    return file


def _refuse_other_tools(tree: Any, place: Place, first: bool) -> None:
    if first and isinstance(tree, dict) and "case_id" not in tree and _OTHER_TOOLS & tree.keys():
        problem = "this looks like another tool's file; convert it with `driftwatch cases import`"
        raise UserError(problem, place)


def _case_trees(
    content: bytes, path: Path, warnings: list[Fault], on_entry: OnEntry
) -> Iterator[tuple[Place, Any]]:
    """The place of each case, with its tree or a Fault, unless it is given to `on_entry`."""
    if path.suffix.lower() in OTHER_SPREADSHEETS:
        raise UserError("this format is not read; save the file as .xlsx", Place(path))
    if not is_workbook(path):
        yield from _text_trees(decoded(content, path), path, warnings, on_entry)
        return
    counter = ValueCounter()
    for worksheet in case_worksheets(content, path, warnings):
        sheet = worksheet.sheet(is_case_column, is_needed=is_case_column)
        yield from sheet_trees(sheet, counter, warnings)


def _text_trees(
    text: str, path: Path, warnings: list[Fault], on_entry: OnEntry
) -> Iterator[tuple[Place, Any]]:
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        _refuse_too_many(parse_csv(text, path, is_case_column).rows, text, path)
        yield from sheet_trees(parse_csv(text, path, is_case_column), ValueCounter(), warnings)
    elif suffix in (".jsonl", ".ndjson"):
        _refuse_too_many(re.finditer(r"(?m)^\{", text), text, path)
        for line, tree in parse_json_lines(text, path):
            yield from _each(tree, Place(path, line))
    elif suffix == ".json":
        if text and not text.isspace():
            yield from _each(
                parse_json(text, path, has_entries=True, on_entry=on_entry), Place(path, 1)
            )
    elif suffix in (".yaml", ".yml"):
        # Parsing so many would take minutes, so they are counted first by the dashes before them.
        dash = re.search(r"^( *- |---$)", text, re.MULTILINE)
        if dash and (dash[0] == "---" or _BEFORE_THE_CASES.fullmatch(text, 0, dash.start())):
            _refuse_too_many(re.finditer(f"(?m)^{dash[0]}", text), text, path)
        for document in parse_yaml(text, path, has_entries=True, on_entry=on_entry):
            yield from _each(document, Place(path, 1))
    else:
        problem = "cases are read from .json, .jsonl, .yaml, .csv and .xlsx files"
        raise UserError(problem, Place(path))


def _refuse_too_many(cases: Iterator[object], text: str, path: Path) -> None:
    if text.count("\n") >= MAX_CASES and list(islice(cases, MAX_CASES, MAX_CASES + 1)):
        raise UserError(_TOO_MANY, Place(path))


def _each(document: Any, place: Place) -> Iterator[tuple[Place, Any]]:
    """A document is one case, a list of them, or such a list under `cases`."""
    if isinstance(document, Table) and "cases" in document:
        for key in [key for key in document if key not in ("cases", "$schema")]:
            at = place.at(document.lines[key])
            yield at, Fault("`cases` takes no other key beside it", at)
        if (document := document["cases"]) is None:
            return
    if isinstance(document, Items):
        if len(document) > MAX_CASES:
            raise UserError(_TOO_MANY, Place(place.file))
        yield from zip(map(place.at, document.lines), document, strict=True)
    else:
        yield place.at(getattr(document, "line", place.line or 1)), document

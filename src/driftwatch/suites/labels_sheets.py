"""Labels from elsewhere: a spreadsheet that went out and came back, or a team's own rows."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from driftwatch.documents.csv import parse_csv, safe_cell
from driftwatch.documents.fields import composed
from driftwatch.documents.files import read_bytes, read_text
from driftwatch.documents.json import parse_json, parse_json_lines
from driftwatch.documents.limits import MOST_FAULTS_IN_A_FILE
from driftwatch.documents.sheets import Sheet, column_name
from driftwatch.documents.tree import Scalar, as_json
from driftwatch.documents.validation import did_you_mean
from driftwatch.documents.xlsx import OTHER_SPREADSHEETS, is_workbook, read_workbook
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.records.text import excerpt, printable, some
from driftwatch.suites.labels import ID_PATTERN, OVERALL, Item, Label, Labels, person_of
from driftwatch.suites.labels_file import parse_labels

# In the order of an exported sheet. What it shows of an item is not read back: the id is enough.
COLUMNS = (
    *("item", "criterion", "question", "input", "context", "reference", "trace", "actions"),
    *("output", "label", "note", "labeller"),
)
_KNOWN = {*COLUMNS, "category", "severity"}
_SPELLINGS = {"labeler": "labeller", "notes": "note", "contexts": "context"}
_WORDS = {
    **dict.fromkeys(("pass", "passed", "p", "yes", "y", "true", "1", "1.0"), True),
    **dict.fromkeys(("fail", "failed", "f", "no", "n", "false", "0", "0.0"), False),
}
_SEVERITIES = ("low", "medium", "high", "critical")
_LONGEST_CELL = 32_000  # Excel splits one of over 32,767 characters across rows


def sheet_bytes(rows: Iterable[Mapping[str, str]]) -> bytes:
    """With the mark that makes Excel read it as UTF-8, and no column that is empty throughout."""
    listed = list(rows)
    always = ("label", "note", "labeller")
    columns = [name for name in COLUMNS if name in always or any(row.get(name) for row in listed)]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([_cell(row.get(name, "")) for name in columns] for row in listed)
    return text.getvalue().encode("utf-8-sig")


def _cell(text: str) -> str:
    text = printable(text)
    if len(text) > _LONGEST_CELL:
        text = f"{text[:_LONGEST_CELL]}\n[cut short; `driftwatch calibrate label` shows it all]"
    return safe_cell(text)


@dataclass(frozen=True, slots=True)
class Defaults:
    """What a row may leave out."""

    criteria: Sequence[str]  # the rubric's
    criterion: str | None
    labeller: str
    labeller_named: bool  # False where it is only the login name
    now: datetime


@dataclass(frozen=True, slots=True)
class Imported:
    labels: Labels
    blank: int = 0  # rows with no label yet
    repeats: int = 0  # rows that repeat an earlier one; each counts as an item
    unread: tuple[str, ...] = ()  # columns, and sheets of a workbook


def read_rows(path: Path, known: Labels, defaults: Defaults) -> Imported:
    """Raises a UserError with every fault, so nothing is imported from a bad file."""
    if path.suffix.lower() in OTHER_SPREADSHEETS:
        raise UserError("save the sheet as .xlsx or CSV (UTF-8), and import that", Place(path))
    reader = _Reader(known, defaults)
    if is_workbook(path):
        rows = _workbook_rows(path, reader.unread)
    elif re.match(r'\s*\{\s*"format_version"', text := read_text(path)):
        return Imported(parse_labels(text, path))
    else:
        rows = _rows(text, path)
    faults = []
    for place, row in rows:
        try:
            if isinstance(row, Fault):
                faults.append(row)
            else:
                reader.read(row)
        except ValueError as error:
            faults.append(Fault(str(error), place))
        if len(faults) >= MOST_FAULTS_IN_A_FILE:
            break
    if faults:
        raise UserError(faults)
    if not reader.labels:
        raise UserError("no row has a `label`; write pass or fail there", Place(path))
    labels = Labels.of(reader.items, reader.labels.values())
    return Imported(labels, reader.blank, reader.repeats, tuple(sorted(reader.unread)))


def _name(heading: str) -> str:
    name = column_name(heading)
    return _SPELLINGS.get(name, name)


def _rows(text: str, path: Path) -> Iterator[tuple[Place, Any]]:
    suffix = path.suffix.lower()
    if suffix == ".json" and text.lstrip().startswith("["):
        items = parse_json(text, path, has_entries=True)
        yield from zip(map(Place(path).at, items.lines), items, strict=True)
    elif suffix in (".json", ".jsonl", ".ndjson"):
        yield from ((Place(path, line), row) for line, row in parse_json_lines(text, path))
    else:
        yield from _sheet_rows(parse_csv(text, path, _KNOWN.__contains__, _name))


def _workbook_rows(path: Path, unread: set[str]) -> Iterator[tuple[Place, Any]]:
    """The rows of each visible sheet that holds labels. The others are added to `unread`."""
    filled = [sheet for sheet in read_workbook(read_bytes(path), path) if sheet.rows]
    visible = [sheet for sheet in filled if not sheet.hidden]
    is_known = _KNOWN.__contains__
    # Where no sheet has the columns, the nearest is read, so that what it lacks is reported.
    known = [_KNOWN.intersection(sheet.columns(is_known, _name)) for sheet in visible]
    chosen = [s for s, has in zip(visible, known, strict=True) if not _missing_columns(has)]
    if visible and not chosen:
        chosen = [visible[known.index(max(known, key=len))]]
    unread.update(
        f"the {'hidden ' * sheet.hidden}sheet {sheet.place.sheet}"
        for sheet in filled
        if sheet not in chosen
    )
    for worksheet in chosen:
        yield from _sheet_rows(worksheet.sheet(is_known, _name, is_needed=is_known))


def _missing_columns(columns: Collection[str]) -> list[str]:
    needed = ["label", *([] if "item" in columns else ["input", "output"])]
    return [name for name in needed if name not in columns]


def _sheet_rows(sheet: Sheet) -> Iterator[tuple[Place, Any]]:
    if missing := _missing_columns(sheet.columns):
        has = some((excerpt(name, 40) for name in sheet.columns), 12) or "nothing"
        raise UserError(f"no column is named `{missing[0]}`; the header has {has}", sheet.place)
    # An empty cell under `output` is an empty reply, which is worth a label.
    empty = {"output": ""} if "output" in sheet.columns else {}
    for row in sheet.rows:
        if isinstance(row, Fault):
            yield sheet.place, row
            continue
        if isinstance(label := row.get("label"), Scalar):
            row["label"] = str(label.value)  # 1, even where the cell shows 1.00
        yield sheet.place.at(row.line), empty | row


class _Reader:
    def __init__(self, known: Labels, defaults: Defaults) -> None:
        self._known = known
        self._given = {label.key: label for label in known.labels}
        self._defaults = defaults
        self._met: Counter[tuple[str, str, str]] = Counter()
        self.items: list[Item] = []
        self.labels: dict[object, Label] = {}
        self.blank = self.repeats = 0
        self.unread: set[str] = set()

    def read(self, written: Any) -> None:
        """Raises ValueError."""
        if not isinstance(written, dict):
            raise ValueError("a row must be an object with `input`, `output` and `label`")
        row = {_name(key): value for key, value in written.items() if value is not None}
        self.unread |= row.keys() - _KNOWN
        if not (word := _word(row, "label")):
            self.blank += 1
            return
        if (passed := _WORDS.get(word.lower())) is None:
            raise ValueError(f"`label` must be pass or fail, not `{excerpt(word, 40)}`")
        labeller = _word(row, "labeller") or self._defaults.labeller
        if re.fullmatch(ID_PATTERN, item_id := _word(row, "item").lower()):
            if item_id not in self._known.items:
                raise ValueError(f"the labels have no {item_id}; is the sheet of another watch?")
            criterion = self._criterion(row, self._known.items[item_id].criteria)
        else:
            criterion = self._criterion(row, self._defaults.criteria, whole=True)
            item_id = self._item(row, criterion, labeller)
        label = Label(item_id, criterion, passed, labeller, self._defaults.now, _word(row, "note"))
        if self.labels.get(label.key, label).passed != passed:
            raise ValueError(f"an earlier row gives {item_id} the other label; delete one")
        if (earlier := self._given.get(label.key)) and earlier.passed == passed:
            label = replace(earlier, note=label.note or earlier.note)  # and it is no fresher
        elif earlier and not (_word(row, "labeller") or self._defaults.labeller_named):
            raise ValueError(
                f"this would overwrite a label of {labeller}; say whose it is with --labeller"
            )
        self.labels[label.key] = label

    def _criterion(self, row: Mapping[str, Any], known: Sequence[str], whole: bool = False) -> str:
        """With `whole`, a label that names none of several criteria is on the reply as a whole."""
        if not known:
            raise ValueError("the judge has no `rubric`, so no criterion can take this label")
        whole = whole and len(known) > 1 and OVERALL not in known
        name = _word(row, "criterion") or self._defaults.criterion
        if not name and (whole or len(known) == 1):
            return OVERALL if whole else known[0]
        if not name:
            raise ValueError(f"name a `criterion`: {some(known)}")
        for each in (*known, *([OVERALL] if whole else [])):
            if composed(each).casefold() == composed(name).casefold():
                return each
        hint = did_you_mean(name, known) or f"; there is {some(known)}"
        raise ValueError(f"unknown criterion `{excerpt(name, 64)}`{hint}")

    def _item(self, row: Mapping[str, Any], criterion: str, labeller: str) -> str:
        if missing := [name for name in ("input", "output") if name not in row]:
            raise ValueError(f"`{missing[0]}` is required{did_you_mean(missing[0], row)}")
        severity = _word(row, "severity").lower() or None
        if severity and severity not in _SEVERITIES:
            raise ValueError(f"`severity` must be one of {', '.join(_SEVERITIES)}")
        item = Item(
            "",
            _text(row["input"]),
            _text(row["output"]),
            (criterion,),
            self._defaults.now,
            "\n".join(_texts(row.get("reference"))) or None,
            _texts(row.get("context")),
            "\n".join(_texts(row.get("actions"))) or None,
            "\n".join(_texts(row.get("trace"))) or None,
            category=composed(_word(row, "category")) or "default",
            severity=severity,
        )
        which = (item.content_id(), criterion, person_of(labeller))
        self.items.append(replace(item, id=item.content_id(self._met[which])))
        self.repeats += self._met[which] > 0
        self._met[which] += 1
        return self.items[-1].id


def _text(value: Any) -> str:
    return str(value) if isinstance(value, str) else json.dumps(as_json(value), ensure_ascii=False)


def _texts(value: Any) -> tuple[str, ...]:
    return tuple(map(_text, value if isinstance(value, list) else [value] if value else []))


def _word(row: Mapping[str, Any], name: str) -> str:
    return " ".join(_text(row.get(name, "")).split())

"""The labels file: JSON Lines, with a line for each item and a line for each label.

Items are in the order of their ids, which are digests. Each labeller's lines are one block, set
among the items by a digest of the name. So two labellers nearly always change lines that are
apart, and git merges them unaided. The reader needs no order and folds repeats, so any conflict
is resolved by keeping both sides.
"""

import json
import re
from dataclasses import MISSING, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PositiveFloat, StrictBool

from driftwatch.documents.fields import Model, TextList
from driftwatch.documents.files import read_text
from driftwatch.documents.json import parse_json_lines
from driftwatch.documents.limits import MOST_FAULTS_IN_A_FILE
from driftwatch.documents.tree import as_json
from driftwatch.documents.validation import validate
from driftwatch.records.codec import to_json
from driftwatch.records.digests import digest_of
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.suites.labels import Item, Label, Labels

FORMAT_VERSION = 2  # which added `weight`; a file with no weight is still written as 1

_CONFLICT_MARK = re.compile(r"^([<=|>])\1{6}", re.MULTILINE)
_Moment = Annotated[
    datetime, AfterValidator(lambda at: at if at.tzinfo else at.replace(tzinfo=UTC))
]


class _ItemLine(Model):
    id: str
    input: str
    output: str
    criteria: TextList
    added: _Moment
    reference: str | None = None
    context: TextList = ()
    actions: str | None = None
    trace: str | None = None
    must_mention: TextList = ()
    unacceptable: TextList = ()
    category: str = "default"
    severity: str | None = None
    case_id: str | None = None
    models: TextList = ()
    weight: PositiveFloat | None = None


class _LabelLine(Model):
    labeller: Annotated[str, Field(min_length=1)]
    item: str
    criterion: str
    label: Literal["pass", "fail"]
    at: _Moment
    note: str = ""
    settles: StrictBool = False


def read_labels(path: Path) -> Labels:
    """A file that is not there holds none."""
    return parse_labels(read_text(path), path) if path.exists() else Labels()


def parse_labels(text: str, path: Path) -> Labels:
    if mark := _CONFLICT_MARK.search(text):
        remedy = "keep the lines of both sides, and delete the marks"
        line = text.count("\n", 0, mark.start()) + 1
        raise UserError(f"a merge is unfinished; {remedy}", Place(path, line))
    items: list[Item] = []
    labels: list[Label] = []
    faults: list[Fault] = []
    for number, tree in parse_json_lines(text, path, limit_file=False):  # labels only ever grow
        if len(faults) >= MOST_FAULTS_IN_A_FILE:
            break
        place = Place(path, number)
        if isinstance(tree, Fault):
            faults.append(tree)
        elif not isinstance(tree, dict):
            faults.append(Fault("each line must be a JSON object", place))
        elif "format_version" in tree:
            if as_json(tree["format_version"]) not in (1, FORMAT_VERSION):
                raise UserError("these labels are in a later format; upgrade driftwatch", place)
        elif "label" in tree and "output" in tree:
            remedy = "move it aside, and read it with `driftwatch calibrate import`"
            raise UserError(f"this file holds rows to import, not labels; {remedy}", place)
        else:
            try:
                if "item" in tree or "label" in tree:
                    said = vars(validate(_LabelLine, as_json(tree), place)).copy()
                    labels.append(Label(passed=said.pop("label") == "pass", **said))
                else:
                    items.append(Item(**vars(validate(_ItemLine, as_json(tree), place))))
            except UserError as error:
                faults += error.faults
    if faults:
        raise UserError(faults)
    return Labels.of(items, labels)


def labels_bytes(labels: Labels) -> bytes:
    lines = [(item.id, _item_line(item)) for item in labels.items.values()]
    lines += [(f"item-{digest_of(each.person)}", _label_line(each)) for each in labels.labels]
    lines.sort(key=lambda line: line[0])
    version = FORMAT_VERSION if any(item.weight for item in labels.items.values()) else 1
    records = [{"format_version": version}, *(record for _, record in lines)]
    text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return text.encode(errors="backslashreplace")  # which for a lone surrogate is JSON's own escape


def _item_line(item: Item) -> dict[str, Any]:
    return {
        each.name: to_json(value)
        for each in fields(item)
        if (value := getattr(item, each.name)) != each.default or each.default is MISSING
    }


def _label_line(label: Label) -> dict[str, Any]:
    return {
        "labeller": label.labeller,
        "item": label.item,
        "criterion": label.criterion,
        "label": "pass" if label.passed else "fail",
        "at": to_json(label.at),
        **({"note": label.note} if label.note else {}),
        **({"settles": True} if label.settles else {}),
    }

"""The record of the cases that a watch no longer runs: `retired/<watch>.yaml`."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Annotated, Any

from pydantic import StringConstraints

from driftwatch.documents.fields import Model
from driftwatch.documents.files import read_text
from driftwatch.documents.validation import validate
from driftwatch.documents.yaml import parse_yaml
from driftwatch.records.cases import Case
from driftwatch.records.faults import Place, UserError
from driftwatch.suites.case_writing import case_data, fixture_files
from driftwatch.suites.yaml_writing import dump_yaml


class Retirement(Model):
    case_id: str
    retired: date
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    by: str | None = None
    case: Mapping[str, Any] | None = None  # as it stood, ready to be copied back


def retired_path(root: Path, watch: str) -> Path:
    return root / "retired" / f"{watch}.yaml"


def retired_ids(root: Path, watch: str) -> set[str]:
    """The ids that the project in this folder has retired from the watch, each with a reason."""
    path = retired_path(root, watch)
    return _ids(read_text(path), path) if path.exists() else set()


def _ids(text: str, path: Path) -> set[str]:
    documents = parse_yaml(text, path, has_entries=True)
    if not all(isinstance(document, list) for document in documents):
        raise UserError("the record of retired cases must be a list", Place(path))
    entries = (entry for document in documents for entry in document)
    return {validate(Retirement, entry, Place(path)).case_id for entry in entries}


def with_retired(
    path: Path, cases: Sequence[Case], day: date, reason: str, by: str | None
) -> dict[str, bytes]:
    """The record at `path` with the cases added, and their fixtures, by name within its folder."""
    earlier = read_text(path).rstrip() if path.exists() else ""
    if earlier and not _ids(earlier, path):
        earlier = earlier.removesuffix("[]").rstrip()
    about = {"retired": day.isoformat(), "reason": reason, **({"by": by} if by else {})}
    added = [dump_yaml([{"case_id": c.case_id, **about, "case": case_data(c)}]) for c in cases]
    text = "\n".join([f"{earlier}\n", *added] if earlier else added)
    _ids(text, path)  # a record that was rewritten by hand may not take more at its end
    return {**fixture_files(cases), path.name: text.encode()}

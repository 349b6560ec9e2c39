"""Finding the case files that a watch names."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from driftwatch.documents.xlsx import WORKBOOK_SUFFIXES
from driftwatch.records.faults import Fault, UserError

CASE_SUFFIXES = (".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".csv", ".tsv", *WORKBOOK_SUFFIXES)
FIXTURE_FOLDER = "fixtures"

# Hidden files, Office's locks, the folders of zips and Python, and the copies of a git merge.
_LEFTOVER = re.compile(r"^(\.|~\$|__MACOSX$|__pycache__$)|_(BACKUP|BASE|LOCAL|REMOTE)_\d+\.")


def find_case_files(patterns: Sequence[str], root: Path) -> list[Path]:
    """The files that the patterns name, sorted. Symlinks are followed but left unresolved.

    Below a folder or a wildcard, a folder named `fixtures` holds no cases. A fixture elsewhere is
    listed, and `read_cases` passes over it once a case names it.
    """
    found: set[str] = set()
    faults = []
    for pattern in patterns:
        try:
            files = [os.path.normpath(file) for file in _matches(pattern, root)]
        except OSError as error:
            faults.append(Fault(f"cannot look for cases at {error.filename}: {error.strerror}"))
            continue
        found.update(files)
        if not files:
            faults.append(
                Fault(
                    f"no case file is found at `{pattern}`, looking from {root}; "
                    "name a .json, .jsonl, .yaml, .csv or .xlsx file, "
                    "or a folder or glob that has one"
                )
            )
    if faults:
        raise UserError(faults)
    return [Path(file) for file in sorted(found)]


def _matches(pattern: str, root: Path) -> Iterator[str]:
    written = Path(os.path.expanduser(pattern))  # noqa: PTH111  Path's raises on an unknown user
    if (root / written).is_file():
        yield str(root / written)
    elif (root / written).is_dir():
        yield from _expand(root / written, (), set())
    else:
        yield from _expand(root, written.parts, set())


def _expand(path: Path, parts: Sequence[str], visited: set[tuple[str, int]]) -> Iterator[str]:
    """The standard library's globs would enter `..data`, or go round a loop of symlinks."""
    if not path.is_dir():
        if not parts and path.name.lower().endswith(CASE_SUFFIXES) and os.path.lexists(path):
            yield str(path)
        return
    part, *rest = parts or ["*"]
    if not any(wildcard in part for wildcard in "*?["):
        yield from _expand(path / part, rest, visited)
        return
    if (visit := (os.path.realpath(path), len(parts))) in visited:
        return
    visited.add(visit)
    if part == "**" and rest:
        yield from _expand(path, rest, visited)
        rest = [part, *rest]
    for child in _children(path):
        if fnmatchcase(child.name, part):
            yield from _expand(child, rest, visited)


def _children(folder: Path) -> list[Path]:
    names = sorted(child.name for child in folder.iterdir())
    return [folder / n for n in names if n != FIXTURE_FOLDER and not _LEFTOVER.search(n)]

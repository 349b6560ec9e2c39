"""Writing a new project from a template."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from driftwatch.documents.files import read_bytes, write_file
from driftwatch.records.faults import Place, UserError

TEMPLATES = Path(__file__).with_name("templates")

_CONFIG = "driftwatch.yaml"
_NEVER_COMMITTED = (".driftwatch/", "*.key", "__pycache__/")
# A clone's examples are these very folders, so they can hold what a run there has left.
_LEFT_BY_RUNS = {".driftwatch", "__pycache__", "baselines", "labels"}


@dataclass(frozen=True, slots=True)
class Started:
    files: list[Path]
    unignored: list[str]  # patterns that a .gitignore which was there already lacks


def start_project(template: str, config: Path) -> Started:
    """Write the config there and the other files beside it; or nothing, if one is in the way."""
    source, folder = TEMPLATES / template, config.parent
    files = {config: read_bytes(source / _CONFIG)}
    for path in sorted(source.rglob("*")):
        name = path.relative_to(source)
        if path.is_file() and name != Path(_CONFIG) and _LEFT_BY_RUNS.isdisjoint(name.parts):
            files[folder / name] = read_bytes(path)
    return write_project(folder, files)


def write_project(folder: Path, files: Mapping[Path, bytes]) -> Started:
    """Write the files and a .gitignore; or nothing, if one of the files is in the way."""
    files = dict(files)
    ignore, unignored = folder / ".gitignore", []
    if os.path.lexists(ignore):
        lines = read_bytes(ignore).split()
        unignored = [pattern for pattern in _NEVER_COMMITTED[:2] if pattern.encode() not in lines]
    else:
        files[ignore] = "".join(f"{pattern}\n" for pattern in _NEVER_COMMITTED).encode()
    refuse_obstacles(files)
    for path, content in files.items():
        write_file(path, content)
    return Started(list(files), unignored)


def refuse_obstacles(paths: Iterable[Path]) -> None:
    if taken := next(filter(None, map(_obstacle, paths)), None):
        problem = (
            "this is here already, so nothing was written; name a new folder: driftwatch init DIR"
        )
        raise UserError(problem, Place(taken))


def _obstacle(path: Path) -> Path | None:
    """The file itself if it exists, or a file that stands where one of its folders should."""
    if os.path.lexists(path):
        return path
    return next((p for p in path.parents if os.path.lexists(p) and not p.is_dir()), None)

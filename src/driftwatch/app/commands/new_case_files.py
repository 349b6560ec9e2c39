"""Where a new case file goes."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path


def new_case_file(patterns: Sequence[str], root: Path, name: str) -> tuple[Path, bool]:
    """A YAML file among the watch's cases, and whether its `cases` setting will find it."""
    stem = re.sub(r"[^\w-]+", "-", name)[:60].strip("-")
    file = f"{stem or 'cases'}.yaml"
    named = [Path(os.path.normpath(root / pattern)) for pattern in patterns]
    for path in named:
        if path.is_dir() or (not path.suffix and "*" not in str(path)):
            return path / file, True
    for path in named:
        fixed = next(folder for folder in path.parents if "*" not in str(folder))
        if fnmatchcase(str(fixed / file), str(path).replace("**/", "")):
            return fixed / file, True
    return root / "cases" / file, False

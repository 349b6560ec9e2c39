"""The fresh folder of one attempt, and what a program changed in it."""

import asyncio
import difflib
import os
import re
import stat
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Self

from driftwatch.documents.files import MAX_FILE_BYTES, read_bytes
from driftwatch.records.faults import Place, UserError
from driftwatch.targets.attempt_folder import AttemptFolder
from driftwatch.targets.failures import MAX_REPLY_BYTES, SendError, too_large

_SKIPPED = {".git", "__pycache__", ".pytest_cache"}
_LARGEST_COMPARED = 1024 * 1024
_MOST_FILES = 20_000


@dataclass(frozen=True, slots=True)
class File:
    content: bytes
    executable: bool = False


def files_to_copy(entries: Mapping[str, Path]) -> dict[str, Path]:
    """Each file of the named files and folders, by its name in the attempt's folder."""
    found = {}
    for name, source in entries.items():
        if not source.is_dir():
            found[name] = source
        for folder, folders, files in os.walk(source, followlinks=True):
            # A Kubernetes mount holds each file again under `..data`.
            folders[:] = [f for f in folders if f not in _SKIPPED and not f.startswith("..")]
            for path in (Path(folder, file) for file in files):
                found[(name / path.relative_to(source)).as_posix()] = path
            if len(found) > _MOST_FILES:
                raise UserError(f"`files` names over {_MOST_FILES:,} files", Place(source))
    return found


def read_files(sources: Mapping[str, Path]) -> dict[str, File]:
    files, size = {}, 0
    for name, path in sources.items():
        files[name] = File(read_bytes(path), os.access(path, os.X_OK))
        if (size := size + len(files[name].content)) > MAX_FILE_BYTES:
            raise UserError("`files` add up to over the limit of 100 MB", Place(path))
    return files


class Workspace:
    """`folder` holds only the given files. `home` and `scratch` lie beside it, out of the diff."""

    def __init__(self, files: Mapping[str, File]) -> None:
        self._files = files
        self._filled = False
        self._top = AttemptFolder()
        self.holders = self._top.holders
        self.folder, self.home, self.scratch = (self._top.path / n for n in ("work", "home", "tmp"))
        # A cancelled task leaves its thread running, and removal must come after it.
        self._busy = threading.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.shield(asyncio.get_running_loop().run_in_executor(None, self._remove))

    def fill(self) -> None:
        """It is filled once. Later turns of a conversation find what earlier ones left."""
        with self._busy:
            if self._filled:
                return
            self._filled = True
            for folder in (self.folder, self.home, self.scratch):
                folder.mkdir()
            for name, file in self._files.items():
                path = self.folder / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(file.content)
                path.chmod(0o700 if file.executable else 0o600)

    def _remove(self) -> None:
        with self._busy:
            self._top.remove()

    def read(self, name: str) -> str | None:
        """A plain file that the program wrote. A link out of the folder does not count."""
        path = self.folder / name
        if not path.is_file() or not path.resolve().is_relative_to(self.folder):
            return None
        if path.stat().st_size > MAX_REPLY_BYTES:
            raise too_large()
        return path.read_bytes().decode("utf-8-sig", "replace")

    def discard(self, name: str) -> None:
        """Remove a file that the program wrote, so that the next turn must write its own."""
        path = self.folder / name
        if path.is_file() and path.parent.resolve().is_relative_to(self.folder):
            path.unlink()

    def diff(self, leave_out: str | None, housekeeping: Sequence[str] = ()) -> str:
        """The changes as a unified diff; empty if there are none.

        A new file whose name fits a pattern in `housekeeping` is the program's own, and left out.
        """
        now = {
            name
            for name in self._names()
            if name in self._files or not any(fnmatchcase(name, each) for each in housekeeping)
        }
        changes, size = [], 0
        for name in sorted((now | self._files.keys()) - {leave_out}):
            before = self._files[name].content if name in self._files else None
            after = _content(self.folder / name, len(before or b"")) if name in now else None
            if before != after:
                changes.append(_difference(name, before, after))
                if (size := size + len(changes[-1])) > MAX_REPLY_BYTES:
                    raise SendError("the changes to the folder are over the limit of 10 MB")
        return "".join(changes)

    def _names(self) -> Iterator[str]:
        for folder, folders, files in () if self.folder.is_symlink() else os.walk(self.folder):
            folders[:] = [name for name in folders if name not in _SKIPPED]
            links = [name for name in folders if Path(folder, name).is_symlink()]
            for name in (*files, *links):
                yield Path(folder, name).relative_to(self.folder).as_posix()


def _content(path: Path, former_size: int) -> bytes:
    mode = path.lstat().st_mode
    if stat.S_ISLNK(mode):
        return b"a link to " + bytes(path.readlink()) + b"\n"
    if not stat.S_ISREG(mode) or not os.access(path, os.R_OK):
        return b"not a readable file\n"
    with path.open("rb") as file:
        return file.read(max(former_size, _LARGEST_COMPARED) + 1)


def _difference(name: str, before: bytes | None, after: bytes | None) -> str:
    name = name if name.isprintable() else repr(name)
    old = "/dev/null" if before is None else f"a/{name}"
    new = "/dev/null" if after is None else f"b/{name}"
    head = f"diff --git a/{name} b/{name}\n--- {old}\n+++ {new}\n"
    sides = [before or b"", after or b""]
    if any(b"\0" in side or len(side) > _LARGEST_COMPARED for side in sides):
        return f"{head}Binary or large files differ\n"
    first, second = (re.findall(r".*\n|.+", side.decode(errors="replace")) for side in sides)
    return head + "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for line in list(difflib.unified_diff(first, second))[2:]
    )

"""What stops a command: a user's mistake, with where it is, or a failing store."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

MOST_FAULTS_SHOWN = 50


@dataclass(frozen=True, slots=True)
class Place:
    file: Path
    line: int | None = None  # or the row, in a workbook
    sheet: str | None = None  # of a workbook

    def at(self, line: int | None) -> "Place":
        """Another line of the same file and sheet."""
        return Place(self.file, line, self.sheet)

    def __str__(self) -> str:
        here = Path.cwd()
        file = self.file.relative_to(here) if self.file.is_relative_to(here) else self.file
        name = f"{file}[{self.sheet}]" if self.sheet else str(file)
        return f"{name}:{self.line}" if self.line else name


@dataclass(frozen=True, slots=True)
class Fault:
    """What is wrong and how to fix it."""

    message: str
    place: Place | None = None

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class UserError(Exception):
    """Bad usage, config or cases. Shown without a traceback; the exit status is 2."""

    def __init__(self, faults: str | Iterable[Fault], place: Place | None = None) -> None:
        self.faults = (Fault(faults, place),) if isinstance(faults, str) else tuple(faults)
        lines = [str(fault) for fault in self.faults[:MOST_FAULTS_SHOWN]]
        if len(self.faults) > MOST_FAULTS_SHOWN:
            lines.append(f"and {len(self.faults) - MOST_FAULTS_SHOWN} more")
        super().__init__("\n".join(lines))


class StoreError(Exception):
    """The database failed: a full disk, say, or a server that is restarting."""


class StoreLostError(StoreError):
    """The SQLite file was deleted or replaced while it was open. Waiting does not fix that."""

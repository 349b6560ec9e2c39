"""Following log files as they grow and rotate.

A position only saves work: the store knows each request, so reading one again adds nothing.
"""

import glob
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from driftwatch.store.memory import Key
from driftwatch.store.session import Session
from driftwatch.traffic.log_files import Position

Stamp = tuple[int, int, int]  # a file's inode, size and time of change


@dataclass(frozen=True, slots=True)
class _Followed:
    inode: int  # which a file keeps when it is renamed
    position: Position
    read_at: datetime


_FOLLOWED: Key[_Followed] = Key("traffic_file", _Followed)


def log_files(patterns: Sequence[str], root: Path) -> dict[Path, Stamp]:
    """Those that match, and their rotated copies, which may hold lines not yet read."""
    found = {}
    for path in {each for pattern in patterns for each in _matches(pattern, root)}:
        try:
            if path.is_file():
                stat = path.stat()
                found[path] = (stat.st_ino, stat.st_size, stat.st_mtime_ns)
        except OSError:  # rotated away meanwhile
            continue
    return dict(sorted(found.items(), key=lambda each: each[1][2]))


def _matches(pattern: str, root: Path) -> Iterator[Path]:
    whole = str(Path(glob.escape(str(root))) / Path(pattern).expanduser())
    whole = f"{whole}/*" if (root / pattern).is_dir() else whole
    dated = re.sub(r"(\.\w+)$", r"[-._][0-9]*\1*", whole)
    for each in (whole, f"{whole}.*", f"{whole}[-_][0-9]*", dated):
        yield from map(Path, glob.iglob(each, recursive=True))  # noqa: PTH207


def position_in(session: Session, watch: str, inode: int) -> Position | None:
    known = session.memory.get(watch, _FOLLOWED.of(str(inode)))
    return known.position if known else None


def note_position(session: Session, watch: str, inode: int, at: Position, now: datetime) -> None:
    session.memory.put(watch, _FOLLOWED.of(str(inode)), _Followed(inode, at, now))


def forget_gone(session: Session, watch: str, present: set[int], now: datetime) -> None:
    """After a day, since another replica may see files that this one does not."""
    for each in session.memory.parts(watch, _FOLLOWED):
        if each.inode not in present and now - each.read_at > timedelta(days=1):
            session.memory.put(watch, _FOLLOWED.of(str(each.inode)), None)

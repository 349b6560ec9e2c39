"""Reading a log of any size, in batches, from where the last reading stopped."""

import csv
import gzip
import json
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from driftwatch.records.digests import digest_of_bytes
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.records.traffic import HAPPY
from driftwatch.traffic import otlp
from driftwatch.traffic.log_records import UnreadableError, entry_of
from driftwatch.traffic.messages import Entry
from driftwatch.traffic.spans import read_spans

LONGEST_LINE = 16 * 2**20  # bytes. A JSON file that is not in lines counts as one.
_ENDLESS_LINE = 4 * LONGEST_LINE
_MOST_PACKED = 200  # times. Logs pack to a tenth or a hundredth, and gzip bombs to a thousandth.
_BATCH_LINES, _BATCH_BYTES = 2000, 2 * 2**20
_MARK_BYTES = 1024
_CSV_NAME = re.compile(r"\.[ct]sv(?![a-z])", re.I)  # rotated too, as `app.csv-20261230`
_CUT_OFF = "the gzip file is cut off"
_TOO_LONG = f"it is over the limit of {LONGEST_LINE // 2**20} MiB for a line"


@dataclass(frozen=True, slots=True)
class Position:
    offset: int = 0  # after unpacking
    line: int = 0
    mark: str = ""  # a digest of what comes before it, which shows a file that was rewritten
    one_is_up: bool = False  # the ratings before it were 1 against 0 or -1, and not stars


@dataclass(slots=True)
class Batch:
    end: Position
    entries: list[Entry] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    without_text: int = 0  # spans of model calls

    def ending_at(self, end: Position) -> "Batch":
        """A rating of 1 is one star or a thumb up. The ratings beside it, or before, say which."""
        others = [each.rating for each in self.entries if each.rating not in (None, 1)]
        one_is_up = all(each < 1 for each in others if each) if others else self.end.one_is_up
        self.end = replace(end, one_is_up=one_is_up)
        for entry in self.entries:
            if one_is_up and entry.rating == 1:
                entry.feedback = HAPPY
        return self


@dataclass(frozen=True, slots=True)
class LogFile:
    path: Path
    paths: Mapping[str, str]
    service: str | None = None  # whose spans to take from the collector's file
    growing: bool = False  # its last line may be half written

    def batches(self, start: Position | None = None) -> Iterator[Batch]:
        """Raises UserError where the file as a whole cannot be read."""
        with self._opened() as file:
            lines = _Lines(file, self.path, self.growing)
            first = next(filter(None, map(_stripped, lines)), b"")
            if b"\0" in first.lstrip(b"\0")[:100]:
                raise UserError(
                    "the file is not UTF-8 text; save it as JSON Lines or CSV", Place(self.path)
                )
            records = self._records(lines, first, start or Position())
            batch, began, head = Batch(start or Position()), lines.offset, digest_of_bytes(first)
            for count, (number, record) in enumerate(records, 1):
                self._add(batch, record, number, head)
                if count % _BATCH_LINES == 0 or lines.offset - began > _BATCH_BYTES:
                    yield batch.ending_at(lines.position)
                    batch, began = Batch(batch.end), lines.offset
            if lines.is_cut_off and not self.growing:
                batch.faults.append(Fault(_CUT_OFF, lines.place.at(lines.number + 1)))
            yield batch.ending_at(lines.position)

    @contextmanager
    def _opened(self) -> Iterator[BufferedIOBase]:
        try:
            with self.path.open("rb") as file:
                if not file.seekable():
                    raise UserError("a log must be a file, not a pipe", Place(self.path))
                yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        except (OSError, EOFError, zlib.error) as error:
            why = getattr(error, "strerror", None) or "its gzip data is damaged"
            raise UserError(f"cannot read the file: {why}", Place(self.path)) from None

    def _records(self, lines: "_Lines", first: bytes, start: Position) -> Iterator[tuple[int, Any]]:
        """Each with its line's number. In place of a bad one comes an UnreadableError."""
        if _CSV_NAME.search(self.path.name):
            return _rows(lines, first.decode(errors="replace"), start)
        if first in (b"{", b"[") or first.startswith((b"[{", b'{"data":[')):
            return _document(lines)
        lines.resume(start)
        return ((lines.number, _parsed(line)) for line in lines if _stripped(line))

    def _add(self, batch: Batch, record: Any, number: int, head: str) -> None:
        try:
            if isinstance(record, UnreadableError):
                raise record
            if otlp.is_otlp(record):
                for service, spans in otlp.from_json(record).items():
                    read = read_spans(spans if self.service in (None, service) else ())
                    batch.entries += read.entries
                    batch.without_text += read.without_text
            elif entry := entry_of(record, self.paths):
                if entry.time is None:
                    entry.place = f"{head}:{number}"
                batch.entries.append(entry)
        except UnreadableError as error:
            problem = str(error)
            # The daemon's faults reach logs and alerts, and a first row may be no header.
            if self.growing and _CSV_NAME.search(self.path.name) and isinstance(record, dict):
                problem = "it cannot be read; `driftwatch traffic add` on this file says why"
            batch.faults.append(Fault(problem, Place(self.path, number)))


class _Lines:
    """A file's lines, within the limits. One that is too long comes as `OVERLONG`."""

    OVERLONG = b"\xff\n"

    def __init__(self, file: BufferedIOBase, path: Path, growing: bool) -> None:
        self.file, self.place, self.growing = file, Place(path), growing
        self.offset = self.number = 0
        self.is_cut_off = False
        self._tail = b""
        self._packed: Any = file.fileobj if isinstance(file, gzip.GzipFile) else None

    @property
    def position(self) -> Position:
        return Position(self.offset, self.number, digest_of_bytes(self._tail))

    def resume(self, start: Position) -> None:
        self.file.seek(max(start.offset - _MARK_BYTES, 0))
        self._tail = self.file.read(min(start.offset, _MARK_BYTES))
        self.offset, self.number = start.offset, start.line
        if start.offset and self.position != start:
            self.resume(Position())

    def __iter__(self) -> Iterator[bytes]:
        while line := self._read():
            size, whole = len(line), line
            while len(line) > LONGEST_LINE and not line.endswith(b"\n"):
                line, whole = self._read(), self.OVERLONG
                if (size := size + len(line)) > _ENDLESS_LINE:
                    raise UserError(_TOO_LONG, self.place.at(self.number + 1))
            is_open = self.growing and not line.endswith(b"\n")
            if is_open and not isinstance(_parsed(whole), dict):
                return
            self.offset += size
            self.number += self._tail[-1:] in (b"", b"\n")
            self._tail = (self._tail + line[-_MARK_BYTES:])[-_MARK_BYTES:]
            if self._packed and self.offset > _MOST_PACKED * self._packed.tell():
                problem = f"it unpacks to over {_MOST_PACKED} times its size; unpack it first"
                raise UserError(problem, self.place)
            yield whole

    def _read(self) -> bytes:
        try:
            return self.file.readline(LONGEST_LINE + 1)
        except EOFError:
            self.is_cut_off = True
            return b""


def _stripped(line: bytes) -> bytes:
    return line.removeprefix(BOM_UTF8).strip()


def _parsed(line: bytes) -> Any:
    if line is _Lines.OVERLONG:
        return UnreadableError(_TOO_LONG)
    try:
        # A log that was truncated under its writer starts with NULs.
        return json.loads(line.lstrip(b"\0").removeprefix(BOM_UTF8).decode())
    except UnicodeDecodeError:
        return UnreadableError("it is not UTF-8")
    except (ValueError, RecursionError):
        return UnreadableError("it is not valid JSON")


def _document(lines: _Lines) -> Iterator[tuple[int, Any]]:
    """One JSON value. The records of a list are numbered as if each were a line."""
    lines.resume(Position())
    if len(content := lines.file.read(LONGEST_LINE + 1)) > LONGEST_LINE:
        raise UserError(f"{_TOO_LONG}; export it as JSON Lines", lines.place)
    value = _parsed(content)
    if isinstance(value, dict) and isinstance(value.get("data"), list):
        value = value["data"]
    return enumerate(value if isinstance(value, list) else [value], 1)


def _rows(lines: _Lines, header: str, start: Position) -> Iterator[tuple[int, Any]]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    delimiter, after_header = max(",;\t", key=header.count), lines.position
    lines.resume(start)
    if lines.offset < after_header.offset:
        lines.resume(after_header)
    try:
        names = next(csv.reader([header], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        raise UserError("its first line is not a CSV header", lines.place) from None
    while True:
        before, texts = lines.position, (line.decode(errors="surrogateescape") for line in lines)
        try:
            row = next(csv.reader(texts, delimiter=delimiter, strict=True, skipinitialspace=True))
            "".join(row).encode()
        except StopIteration:
            return
        except UnicodeEncodeError:
            yield before.line + 1, UnreadableError("it is not UTF-8")
        except csv.Error as error:
            if lines.growing and "end of data" in str(error):
                return lines.resume(before)
            if lines.number > before.line + 1:  # an open quote has taken the next rows
                lines.resume(before)
                next(iter(lines), None)
            yield before.line + 1, UnreadableError("it is not valid CSV: look at its quotes")
        else:
            if len(row) > len(names):
                yield before.line + 1, UnreadableError("it has more cells than the header")
            elif "".join(row).strip():
                yield before.line + 1, dict(zip(names, row, strict=False))

"""The zip archive that an .xlsx file is: unpacking it within limits, and clearing rows in it."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path

from driftwatch.documents.files import MAX_FILE_BYTES
from driftwatch.documents.limits import MAX_ENTRY_VALUES, MAX_FILE_VALUES, TooLargeError
from driftwatch.records.faults import Place, UserError

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # of .xls files, and of workbooks that have a password
_MOST_PARTS = 10_000
# Only sheets and their texts are read piece by piece. Any other part is held whole.
_STREAMED = re.compile(rb"<(\w+:)?(worksheet|sst)[\s>]")
# Parts that can be large and have no bearing on what a cell shows.
_NOT_READ = re.compile(
    r"(?i)/(calcChain|comments\d*)\.xml$|/(pivotCache|externalLinks|drawings|charts)/[^/]*$"
)


def unpacked(content: bytes, path: Path) -> dict[str, bytes]:
    """The XML parts of a workbook by name. A zip bomb is refused before it is unpacked."""
    if content.startswith(_OLE_SIGNATURE):
        problem = "the workbook has a password or is in the old .xls format; save it as plain .xlsx"
        raise UserError(problem, Place(path))
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [
                member
                for member in archive.infolist()
                if member.filename.endswith((".xml", ".rels"))
                and not _NOT_READ.search(member.filename)
            ]
            if len(members) > _MOST_PARTS or sum(m.file_size for m in members) > MAX_FILE_BYTES:
                problem = "unpacked, the workbook is over the limit of 100 MB; split it"
                raise TooLargeError(problem, Place(path))
            parts = {member.filename: _member(archive, member) for member in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise not_a_workbook(path) from None
    _refuse_too_many_elements(parts.values(), path)
    return parts


def not_a_workbook(path: Path) -> UserError:
    problem = "this is not an .xlsx workbook, or it is damaged; open it, and save it as .xlsx"
    return UserError(problem, Place(path))


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # Only with these methods, and only when it is given a size, does zipfile stop at that size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("no spreadsheet program compresses in this way")
    with archive.open(member) as file:
        return file.read(member.file_size)


def _refuse_too_many_elements(parts: Collection[bytes], path: Path) -> None:
    counts = [(part.count(b"<") - part.count(b"</"), part) for part in parts]
    if sum(count for count, _ in counts) > MAX_FILE_VALUES:
        problem = f"the workbook is over the limit of {MAX_FILE_VALUES:,} values; split it"
        raise TooLargeError(problem, Place(path))
    if sum(n for n, part in counts if not _STREAMED.search(part[:1000])) > MAX_ENTRY_VALUES:
        problem = (
            f"the workbook's styles and names are over the limit of {MAX_ENTRY_VALUES:,} values; "
            "paste its cells into a new workbook"
        )
        raise TooLargeError(problem, Place(path))


def packed(parts: dict[str, bytes]) -> io.BytesIO:
    """The parts as an archive in memory, not compressed."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file


def with_row_cleared(content: bytes, part: str, row: int) -> bytes:
    """The workbook with the cells of one row emptied. Raises ValueError if that is not safe.

    Saving it through openpyxl would lose charts, images and the results of formulas. So only that
    row's XML changes, and no row moves: merges, filters and comments stay where they belong.
    """
    edited = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(edited, "w") as new:
        if sum(member.file_size for member in old.infolist()) > 2 * MAX_FILE_BYTES:
            raise ValueError("the workbook is too large to rewrite")
        for member in old.infolist():
            data = _member(old, member)
            new.writestr(member, _cleared(data, row) if member.filename == part else data)
    return edited.getvalue()


def _cleared(sheet: bytes, row: int) -> bytes:
    if re.search(rb"<(\w+:)?f[\s>/]", sheet):
        raise ValueError("its sheet has formulas, which may depend on it")
    cell = rb'(<((?:\w+:)?c)\s(?:[^>]*\s)?r="[A-Z]+%d"[^>]*)(?<!/)>.*?</\2>' % row
    return re.sub(
        cell, lambda found: re.sub(rb'\s(t|vm|cm)="\w*"', b"", found[1]) + b"/>", sheet, flags=re.S
    )

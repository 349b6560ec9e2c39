"""What CSV files and workbooks share: rows of text under a header that is found by its names."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from driftwatch.documents.tree import Table
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.records.text import excerpt

HEADER_WITHIN = 50  # rows from the top
MAX_COLUMNS = 16_384  # as in Excel


@dataclass(frozen=True, slots=True)
class Sheet:
    columns: tuple[str, ...]
    place: Place  # of the header
    # Read once. Each row holds its cells that are not empty; one that can't be read is a Fault.
    rows: Iterator[Table | Fault]


def column_name(heading: str) -> str:
    """`case_id` for `Case ID`, `case-id` or `caseId`. What follows a dot stays as it is."""
    name, dot, rest = heading.strip().partition(".")
    name = unicodedata.normalize("NFC", name)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    words = re.sub(r"[\W_]", _space_unless_a_mark, spaced).split()
    return ("_".join(words).lower() or name) + dot + rest.strip()


def _space_unless_a_mark(found: re.Match[str]) -> str:
    """Hindi and Thai write vowels as combining marks, which `\\w` does not match."""
    is_mark = unicodedata.category(found[0]).startswith("M")
    return found[0] if is_mark and found.string[: found.start()][-1:].isalpha() else " "


def known_columns(
    cells: Sequence[str], is_known: Callable[[str], bool], name: Callable[[str], str]
) -> int:
    """How many known columns a row names. The header is the first row that names the most."""
    return len({column for cell in cells if is_known(column := name(cell[:200]))})


def refuse_repeated_columns(columns: Sequence[str], header: Place) -> None:
    seen: set[str] = set()
    for column in filter(None, columns):
        if column in seen:
            raise UserError(f"two columns are named `{excerpt(column, 80)}`", header)
        seen.add(column)

"""How many values a file may hold.

A file's size does not bound the memory that reading it takes: `1,` is two bytes in the file and
over a hundred once it is read. So values are counted too, and before they are built.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from driftwatch.documents.tree import MAX_DEPTH
from driftwatch.records.faults import Place, UserError

# Each key, text, number, list and mapping counts as one value.
MAX_FILE_VALUES = 4_000_000
MAX_ENTRY_VALUES = 200_000  # in one case or label, or in a whole config, rubric or schema
MOST_FAULTS_IN_A_FILE = 1_000

# What `find_oversized_entry` is given.
LIST, MAPPING, END, SCALAR, ENTRIES_KEY = "list", "mapping", "end", "scalar", "entries key"
ENTRIES_KEYS = ("cases", "tests")  # top-level keys under which a file can list its entries

# Given each item of a file's main list, with its line, as soon as it is read. The list is then left
# empty, so that the trees of all its items are never in memory at once.
OnEntry = Callable[[Any, int], None]


class TooLargeError(UserError):
    """The input is past a limit, so reading stops at once."""


def file_too_large(path: Path) -> TooLargeError:
    problem = f"the file is over the limit of {MAX_FILE_VALUES:,} values; split it"
    return TooLargeError(problem, Place(path))


def entry_too_large(place: Place) -> TooLargeError:
    problem = (
        f"this is over the limit of {MAX_ENTRY_VALUES:,} values for one case, label or "
        "file of settings; keep bulk data in a file of its own, such as a fixture"
    )
    return TooLargeError(problem, place)


class ValueCounter:
    """Counts the values of one file, and those of the entry that is being read."""

    def __init__(self) -> None:
        self._in_file = self._in_entry = 0

    def start_entry(self) -> None:
        self._in_entry = 0

    def add(self, count: int, place: Place) -> None:
        self._in_file += count
        self._in_entry += count
        if self._in_entry > MAX_ENTRY_VALUES:
            raise entry_too_large(place)
        if self._in_file > MAX_FILE_VALUES:
            raise file_too_large(place.file)


def count_values(tree: Any) -> int:
    if isinstance(tree, dict):
        return 1 + len(tree) + sum(map(count_values, tree.values()))
    return 1 + sum(map(count_values, tree)) if isinstance(tree, list) else 1


def find_oversized_entry(
    tokens: Iterable[tuple[str, int]], path: Path, has_entries: bool
) -> int | None:
    """Where the first entry with too many values starts, if there is one.

    Each token comes with its position. With `has_entries`, each item of the file's main list, and
    each YAML document, is an entry. Otherwise the whole file is one.
    """
    depth = in_file = in_entry = start = 0
    entries_depth, previous = None, END
    for token, position in tokens:
        if token == END:
            depth -= 1
            entries_depth = None if depth + 1 == entries_depth else entries_depth
        else:
            if has_entries and depth in (0, entries_depth):
                in_entry, start = 0, position
            in_entry += 1
            in_file += 1
            if in_entry > MAX_ENTRY_VALUES:
                return start
            if in_file > MAX_FILE_VALUES:
                raise file_too_large(path)
            if token == LIST and (depth == 0 or (depth, previous) == (1, ENTRIES_KEY)):
                entries_depth = depth + 1
            depth += token in (LIST, MAPPING)
            if depth > MAX_DEPTH + 1:
                return None  # the reader refuses the file when it gets this deep
        previous = token
    return None

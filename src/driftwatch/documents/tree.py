"""Parsed data that remembers its lines, and the text of each scalar as it was typed."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, Self

MAX_DEPTH = 100


class Scalar(str):
    """An unquoted number or boolean. It is the text as typed until `as_json` asks for its value.

    So `expected: 3.10` and `case_id: 007` stay whole, and `temperature: 0.2` is still a number.
    """

    __slots__ = ("value",)
    value: bool | int | float

    def __new__(cls, text: str, value: bool | int | float) -> Self:
        scalar = super().__new__(cls, text)
        scalar.value = value
        return scalar

    def __getnewargs__(self) -> tuple[Any, ...]:
        return str(self), self.value


class Table(dict[str, Any]):
    """A mapping with the line on which it starts, and the line of each key."""

    __slots__ = ("line", "lines")

    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: dict[str | int, int] = {}


class Items(list[Any]):
    """A list with the line on which it starts, and the line of each item."""

    __slots__ = ("line", "lines")

    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: list[int] = []


def as_json(tree: Any) -> Any:
    """Plain JSON data, with numbers and booleans as their values."""
    if isinstance(tree, Scalar):
        return tree.value
    if isinstance(tree, Mapping):
        return {sys.intern(str(key)): as_json(value) for key, value in tree.items()}
    if isinstance(tree, list | tuple):
        return [as_json(item) for item in tree]
    return tree


def without_lines(tree: Any) -> Any:
    """Plain containers, a third of the size, with each Scalar still as it was typed."""
    if isinstance(tree, dict):
        return {sys.intern(key): without_lines(value) for key, value in tree.items()}
    return [without_lines(item) for item in tree] if isinstance(tree, list) else tree


def locate(tree: Any, path: Sequence[str | int]) -> int | None:
    """The line of what the path leads to, or of the nearest thing that holds it."""
    line: int | None = getattr(tree, "line", None)
    for step in path:
        if isinstance(tree, Table) and step in tree.lines:
            line, tree = tree.lines[step], tree[str(step)]
        elif isinstance(tree, Items) and isinstance(step, int) and step < len(tree.lines):
            line, tree = tree.lines[step], tree[step]
    return line

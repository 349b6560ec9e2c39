"""YAML 1.2, read into trees that keep their lines, within limits."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from driftwatch.documents import limits
from driftwatch.documents.files import read_text
from driftwatch.documents.json import parse_json
from driftwatch.documents.tree import MAX_DEPTH, Items, Scalar, Table
from driftwatch.records.faults import Place, UserError

MAX_ALIASED_SIZE = 20_000_000  # what aliases may expand to: about a character for each
_NODE_SIZE = 10

_NULLS = {"", "~", "null", "Null", "NULL"}
_BOOLEANS = {
    form(word): word == "true" for word in ("true", "false") for form in (str, str.title, str.upper)
}
_PASTED_SPACE = re.compile(r"^[ -]*([\w-]+:)?\xa0", re.MULTILINE)
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|(0|[1-9][0-9]{0,99})(\.[0-9]*)?)([eE][-+]?[0-9]{1,2})?")
# Line breaks that only YAML 1.1 has, and a `?` or `:` that starts an item in brackets.
_READ_DIFFERENTLY = re.compile(r"[\x85\u2028\u2029]|[\[{,]\s*+[?:]")
# The two libraries give their events the same names.
_SHAPES = {
    "ScalarEvent": limits.SCALAR,
    "AliasEvent": limits.SCALAR,
    "SequenceStartEvent": limits.LIST,
    "MappingStartEvent": limits.MAPPING,
    "SequenceEndEvent": limits.END,
    "MappingEndEvent": limits.END,
}


def read_tree(path: Path) -> Any:
    """A file that can be JSON or YAML, as a rubric or a schema can."""
    return parse_json(read_text(path), path) if path.suffix.lower() == ".json" else read_yaml(path)


def read_yaml(path: Path) -> Any:
    """The file's one document; None if it is empty."""
    documents = parse_yaml(read_text(path), path)
    if len(documents) > 1:
        raise UserError("the file holds several documents; remove the `---` between", Place(path))
    return documents[0] if documents else None


def parse_yaml(
    text: str,
    path: Path,
    *,
    has_entries: bool = False,
    limited: bool = True,
    on_entry: limits.OnEntry | None = None,
) -> list[Any]:
    """Each document that is not empty.

    With `has_entries` it may list cases, and the limit on values is for each of them. Only text
    that driftwatch itself stored is not `limited`.
    """
    try:
        # Each of these characters can start at most three values, as `?` does.
        is_large = limited and 3 * sum(map(text.count, ",:[{-?\n\r")) > limits.MAX_ENTRY_VALUES
        stream = _checked_events(text, path, has_entries) if is_large else _events(text)
        return _Builder(stream, path, on_entry).documents()
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = error.problem or error.context
        if "'\\t'" in problem:
            problem = "a tab is used to indent; use spaces"
        elif mark.column == 0 and text.startswith("```", mark.index):
            problem = "remove the Markdown fence"
        elif pasted := _PASTED_SPACE.search(text):
            line = text.count("\n", 0, pasted.start()) + 1
            problem += f"; line {line} has a non-breaking space where a plain one belongs"
        elif "cannot start any token" in problem:
            problem += "; put the value in quotes"
        raise UserError(f"not valid YAML: {problem}", Place(path, mark.line + 1)) from None
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:
        # ruamel reports an unknown %YAML version and an impossible \U escape in these ways.
        problem = str(error).partition("\n")[0]
        raise UserError(f"not valid YAML: {problem}", Place(path)) from None


def _events(text: str) -> Iterator[Any]:
    stream: Iterator[Any] = YAML(typ="safe", pure=True).parse(text)
    return stream


def _checked_events(text: str, path: Path, has_entries: bool) -> Iterator[Any]:
    """ruamel takes minutes over a large file, so libyaml reads one wherever the two agree."""
    import yaml as pyyaml

    def quick(text: str) -> Iterator[Any]:
        return iter(pyyaml.parse(text, getattr(pyyaml, "CSafeLoader", pyyaml.SafeLoader)))

    try:
        line = limits.find_oversized_entry(_shape(quick(text)), path, has_entries)
        agree = not _READ_DIFFERENTLY.search(text)
    except pyyaml.YAMLError:  # libyaml reads YAML 1.1, which refuses a little that 1.2 allows
        line, agree = limits.find_oversized_entry(_shape(_events(text)), path, has_entries), False
    if line is not None:
        raise limits.entry_too_large(Place(path, line + 1))
    return quick(text) if agree else _events(text)


def _shape(stream: Iterable[Any]) -> Iterator[tuple[str, int]]:
    for event in stream:
        if token := _SHAPES.get(type(event).__name__):
            is_key = token == limits.SCALAR and getattr(event, "value", "") in limits.ENTRIES_KEYS
            yield limits.ENTRIES_KEY if is_key else token, event.start_mark.line


def plain_scalar(text: str) -> str | None:
    """What unquoted text means. Digits with a leading zero are an id, not a number."""
    if text in _NULLS:
        return None
    if text in _BOOLEANS:
        return Scalar(text, _BOOLEANS[text])
    if _INTEGER.fullmatch(text):
        return Scalar(text, int(text))
    return Scalar(text, float(text)) if _FLOAT.fullmatch(text) else text


class _Builder:
    def __init__(self, stream: Iterator[Any], path: Path, on_entry: limits.OnEntry | None) -> None:
        self._stream = stream
        self._on_entry = on_entry
        self._path = path
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # node, size, height
        self._size = 0
        self._aliased = 0
        self._deepest = 0

    def documents(self) -> list[Any]:
        found = []
        for event in self._stream:
            if not _is(event, "DocumentStartEvent"):
                continue
            document = self._node(next(self._stream), 0, is_main=True)
            if self._on_entry and isinstance(document, Table) and "cases" not in document:
                self._on_entry(document, document.line)
            elif document is not None:
                found.append(document)
        return found

    def _refusal(self, event: Any, message: str) -> UserError:
        return UserError(message, Place(self._path, _line(event)))

    def _reach(self, event: Any, depth: int) -> None:
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise self._refusal(event, f"nested deeper than the limit of {MAX_DEPTH}")

    def _node(self, event: Any, depth: int, is_main: bool = False) -> Any:
        if _is(event, "AliasEvent"):
            return self._alias(event, depth)
        if event.tag is not None and str(event.tag) != "tag:yaml.org,2002:str":
            raise self._refusal(event, "YAML tags are not read; quote text that starts with `!`")
        size_before, deepest_before, self._deepest = self._size, self._deepest, 0
        self._reach(event, depth)
        self._size += _NODE_SIZE
        node: Any
        if _is(event, "ScalarEvent"):
            self._size += len(event.value)
            node = event.value if event.style or event.tag else plain_scalar(event.value)
        elif _is(event, "SequenceStartEvent"):
            node = self._items(event, depth + 1, is_main and not event.anchor)
        else:
            node = self._table(event, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = (node, self._size - size_before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._refusal(event, "an alias names no anchor; quote text that starts with `*`")
        node, size, height = self._anchors[event.anchor]
        self._reach(event, depth + height)
        self._size += size
        self._aliased += size
        if self._aliased > MAX_ALIASED_SIZE:
            raise self._refusal(event, "aliases expand past the limit of 20 MB")
        return node

    def _items(self, start: Any, depth: int, is_main: bool) -> Items:
        items = Items(_line(start))
        while not _is(event := next(self._stream), "SequenceEndEvent"):
            if is_main and self._on_entry:
                self._on_entry(self._node(event, depth), _line(event))
            else:
                items.lines.append(_line(event))
                items.append(self._node(event, depth))
        return items

    def _table(self, start: Any, depth: int) -> Table:
        table = Table(_line(start))
        merges: list[Any] = []
        while not _is(event := next(self._stream), "MappingEndEvent"):
            if not _is(event, "ScalarEvent"):
                raise self._refusal(event, "a key must be text; quote text that starts with `{{`")
            is_main = depth == 1 and event.value == "cases"
            value = self._node(next(self._stream), depth, is_main)
            if event.value == "<<" and not event.style:
                merges += value if isinstance(value, Items) else [value]
            elif event.value in table:
                first = table.lines[event.value]
                raise self._refusal(event, f"`{event.value}` is already set on line {first}")
            else:
                key = sys.intern(str(event.value))
                table[key], table.lines[key] = value, _line(event)
        for merged in merges:
            if not isinstance(merged, Table):
                raise self._refusal(start, "`<<` takes a mapping or a list of mappings")
            for key in [key for key in merged if key not in table]:
                table[key], table.lines[key] = merged[key], merged.lines[key]
        return table


def _is(event: Any, kind: str) -> bool:
    return type(event).__name__ == kind


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1

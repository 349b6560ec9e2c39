"""JSON and JSON Lines, read into trees that keep their lines, within limits."""

import json
import math
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, repeat
from pathlib import Path
from typing import Any

from driftwatch.documents import limits
from driftwatch.documents.tree import MAX_DEPTH, Items, Scalar, Table
from driftwatch.records.faults import Place, UserError
from driftwatch.records.text import excerpt

_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH}"
_BOOLEANS = {True: Scalar("true", True), False: Scalar("false", False)}
# In valid JSON, each match starts one key or one value.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[{]|[^\s,:\]}]+')
_TOKEN_OR_END = re.compile(rf"{_TOKEN.pattern}|[\]}}]")
_SHAPES = {"[": limits.LIST, "{": limits.MAPPING, "]": limits.END, "}": limits.END} | {
    f'"{key}"': limits.ENTRIES_KEY for key in limits.ENTRIES_KEYS
}
_SPACE = r"[ \t\r\n]*+"
_MAIN_LIST = re.compile(
    r'~(?:\{~(?:"\$schema"~:~"[^"\\]*"~,~)?"cases"~:~)?\[~'.replace("~", _SPACE)
)
_COMMA, _CLOSING = re.compile(f"{_SPACE},{_SPACE}"), re.compile(rf"{_SPACE}\]")
_FILLED_LINE = re.compile(r"^[^\S\n]*+\S.*", re.MULTILINE)


@lru_cache(maxsize=1024)
def _integer(text: str) -> Scalar | float:
    return Scalar(text, int(text)) if len(text) <= 100 else math.inf


def _fraction(text: str) -> Scalar | float:
    return Scalar(text, value) if math.isfinite(value := float(text)) else value


# A mapping comes back as a tuple of pairs, so that a repeated key can be seen. The only floats
# are those that JSON cannot hold, and they are refused once their line is known.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=_integer, parse_float=_fraction)


def parse_json(
    text: str,
    path: Path,
    line: int | None = None,
    *,
    has_entries: bool = False,
    on_entry: limits.OnEntry | None = None,
) -> Any:
    """The one value in the text. Give `line` where the text is a part of the file, on that line.

    With `has_entries` it may list cases or labels, and the limit on values is for each of them.
    """
    if len(text) > limits.MAX_ENTRY_VALUES and _most_values(text) > limits.MAX_ENTRY_VALUES:
        shape = (
            (_SHAPES.get(t[0], limits.SCALAR), t.start()) for t in _TOKEN_OR_END.finditer(text)
        )
        if (start := limits.find_oversized_entry(shape, path, has_entries)) is not None:
            raise limits.entry_too_large(Place(path, line or text.count("\n", 0, start) + 1))
    try:
        if on_entry and (opening := _MAIN_LIST.match(text)):
            text = _without_entries(text, opening.end(), path, on_entry)
        decoded = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        problem = f"not valid JSON at column {error.colno}: {_explain(error)}"
        raise UserError(problem, Place(path, line or error.lineno)) from None
    except RecursionError:
        raise UserError(_TOO_DEEP, Place(path, line)) from None
    lines = repeat(line) if line else _token_lines(text)
    return _tree(decoded, next(lines), lines, path, 0)


def _without_entries(text: str, start: int, path: Path, on_entry: limits.OnEntry) -> str:
    """Hand on each item of the list that opens at `start`. What is left keeps its lines."""
    lines, position, more = _token_lines(text, start), start, not text.startswith("]", start)
    while more:
        decoded, position = _DECODER.raw_decode(text, position)
        line = next(lines)
        on_entry(_tree(decoded, line, lines, path, 1), line)
        if comma := _COMMA.match(text, position):
            position = comma.end()
        more = bool(comma)
    if not _CLOSING.match(text, position):
        return text  # it is not valid, and reading it whole says why
    return text[:start] + "\n" * text.count("\n", start, position) + text[position:]


def _most_values(text: str) -> int:
    """A quick upper bound, which spares most files the exact count."""
    return 1 + sum(map(text.count, ",:[{\n"))


def parse_json_lines(
    text: str, path: Path, *, limit_file: bool = True
) -> Iterator[tuple[int, Any]]:
    """Each line that is not blank: its number, and its value or a Fault."""
    if re.match(r"\s*[\[{][ \t]*[\r\n]", text):
        problem = "a value spans several lines; put each on one line, or name the file .json"
        raise UserError(problem, Place(path, 1))
    text = text if "\n" in text else text.replace("\r", "\n")
    may_be_too_large = limit_file and _most_values(text) > limits.MAX_FILE_VALUES
    if may_be_too_large and any(islice(_TOKEN.finditer(text), limits.MAX_FILE_VALUES, None)):
        raise limits.file_too_large(path)
    number, counted, faults = 1, 0, 0
    # Not splitlines: a JSON string may hold U+2028 and its like unescaped.
    for line in _FILLED_LINE.finditer(text):
        number += text.count("\n", counted, line.start())
        counted = line.start()
        try:
            yield number, parse_json(line[0], path, number, has_entries=limit_file)
        except UserError as error:
            yield number, error.faults[0]
            if (faults := faults + 1) >= limits.MOST_FAULTS_IN_A_FILE:
                return


def _explain(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip()[-1:], error.doc[error.pos : error.pos + 2]
    if error.msg.startswith("Invalid control"):
        return "a quote is left open, or text holds a line break or tab; write those as \\n and \\t"
    if error.msg.startswith("Invalid \\"):
        return "write each backslash in text twice, as \\\\"
    if after == "``":
        return "remove the Markdown fence"
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments; remove it, or use YAML"
    if after.startswith(("'", "“", "”", "‘", "„")):
        return 'text goes in straight double quotes (")'
    if "trailing comma" in error.msg or (before == "," and after.startswith(("]", "}"))):
        return "remove the comma before the closing bracket"
    if error.msg == "Extra data":
        return "more follows the value; use a list, or a .jsonl file with one value on each line"
    if not after:
        return "it ends before the value does"
    return error.msg.lower().removesuffix(" starting at")


def _token_lines(text: str, start: int = 0) -> Iterator[int]:
    line, counted = 1, 0
    for token in _TOKEN.finditer(text, start):
        line += text.count("\n", counted, token.start())
        counted = token.start()
        yield line


def _tree(value: Any, line: int, lines: Iterator[int], path: Path, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise UserError(_TOO_DEEP, Place(path, line))
    kind = type(value)
    if kind is tuple:
        table = Table(line)
        for key, item in value:
            key, key_line = sys.intern(key), next(lines)
            if key in table:
                again = f"`{excerpt(key, 80)}` is already set on line {table.lines[key]}"
                raise UserError(again, Place(path, key_line))
            table.lines[key] = key_line
            table[key] = _tree(item, next(lines), lines, path, depth + 1)
        return table
    if kind is list:
        items = Items(line)
        for item in value:
            items.lines.append(item_line := next(lines))
            items.append(_tree(item, item_line, lines, path, depth + 1))
        return items
    if kind is float:
        raise UserError("NaN and numbers this large are not read; use quotes", Place(path, line))
    return _BOOLEANS[value] if kind is bool else value

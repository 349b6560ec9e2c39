"""Refusing a regular expression that is too large to compile, without compiling it.

The `regex` library writes a repeated part out once for each repeat that is required, at about
250 bytes an item. Nested repeats multiply, so `(?:a{5000}){5000}` would take gigabytes.
"""

import re
from typing import TYPE_CHECKING, Any

from driftwatch.records.text import excerpt

if TYPE_CHECKING:
    from jsonpath import JSONPathEnvironment

MAX_PATTERN_LENGTH = 200_000
MAX_ADDED_ITEMS = 100_000

_ESCAPE_OR_SET = r"\\[pPN]\{[^}]{0,100}\}|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\]?"
_NO_ITEM = r"\(\?(?:\#[^)]*+\)?|(?![0-9R]|-\d)[\w-]*+\))"  # a comment, or flags: a repeat skips it
_TOKEN = re.compile(rf"{_ESCAPE_OR_SET}|{_NO_ITEM}|\{{\d*+,?\d*+\}}|.", re.DOTALL)
_IGNORED_IF_VERBOSE = re.compile(rf"({_ESCAPE_OR_SET}|\(\?\#)|\#[^\n]*+|\s++", re.DOTALL)
_FLAGS = re.compile(r"\(\?([a-zA-Z01]++)")
# How many items the library makes of these, as measured.
_COMPOUND_ESCAPES = {r"\X": 6, r"\R": 6}
_SET_WITH_FULL_CASE_FOLDING = 150


def checked_size(pattern: str) -> int:
    """About how many items the compiled pattern has, or ValueError if that is too many."""
    quoted = f'the pattern "{excerpt(pattern[:400], 60)}"'
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise ValueError(f"{quoted} is over the limit of {MAX_PATTERN_LENGTH:,} characters")
    flags = "".join(_FLAGS.findall(pattern))
    set_size = _SET_WITH_FULL_CASE_FOLDING if "f" in flags or "V1" in flags else 1
    limit = len(pattern) + MAX_ADDED_ITEMS
    size = _size(pattern, set_size, limit)
    if "x" in flags:  # the flag may cover only a part, so the largest reading counts
        readings = (_IGNORED_IF_VERBOSE.sub(r"\1", pattern), re.sub(r"(?<!\\)\s", "", pattern))
        size = max(size, *(_size(reading, set_size, limit) for reading in readings))
    if size > limit:
        raise ValueError(
            f"{quoted} is too large: its repeats multiply to over {MAX_ADDED_ITEMS:,} items; "
            "lower the counts, or nest fewer repeats"
        )
    return size


def _size(pattern: str, set_size: int, limit: int) -> int:
    total = 0
    last = 0  # the size of the item or group that a repeat would apply to
    group_starts: list[int] = []
    for token in _TOKEN.findall(pattern):
        if token == "(":
            group_starts.append(total)
            last = 0
        elif token == ")" and group_starts:
            total += 1
            last = total - group_starts.pop()
        elif token in ("*", "?"):
            last = 0
        elif token == "+" or (token[0] == "{" and token[-1] == "}"):
            least = "1" if token == "+" else token[1:-1].partition(",")[0].lstrip("0")
            total += last * int(least[:12] or 0)
            last = 0
        elif not token.startswith("(?"):
            last = set_size if token[0] == "[" else _COMPOUND_ESCAPES.get(token, 1)
            total += last
        if total > limit:
            break
    return total


def path_environment(**options: Any) -> "JSONPathEnvironment":
    """A JSONPath compiler that raises ValueError for too large a pattern in `match` or `search`."""
    from jsonpath import JSONPathEnvironment
    from jsonpath.filter import StringLiteral

    class Environment(JSONPathEnvironment):
        def validate_function_extension_signature(self, token: Any, args: list[Any]) -> list[Any]:
            if token.value in ("match", "search") and args and isinstance(args[-1], StringLiteral):
                checked_size(args[-1].value)
            return super().validate_function_extension_signature(token, args)

    return Environment(**options)

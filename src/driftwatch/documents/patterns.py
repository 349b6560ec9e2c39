"""Users' regular expressions and JSONPaths, with limits on their size and time.

The `regex` library writes a repeated part out once for each repeat that is required, at about
250 bytes an item. Nested repeats multiply, so `(?:a{5000}){5000}` would take gigabytes.
"""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from driftwatch.documents.worker import TooSlowError, time_left_on_the_loop
from driftwatch.records.text import excerpt

if TYPE_CHECKING:
    from jsonpath import JSONPathEnvironment
    from regex import Match, Pattern

TIME_LIMIT = 1.0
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

_SMALL = 500  # items
_INLINE_FLAGS = {re.ASCII: "a", re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s"}


def search(pattern: str, text: str) -> "Match[str] | None":
    """Raises TooSlowError. Call it through a `Worker`."""
    left = time_left_on_the_loop()
    try:
        return compiled(pattern).search(text, timeout=left or TIME_LIMIT, concurrent=not left)
    except (TimeoutError, MemoryError):
        problem = f"{_quoted(pattern)} ran for over {TIME_LIMIT:g} s; simplify its repeats"
        raise TooSlowError(problem) from None


def compiled(pattern: str) -> "Pattern[str]":
    """The pattern, or ValueError."""
    return (_small if _checked_size(pattern) <= _SMALL else _large)(pattern)


def _compile(pattern: str) -> "Pattern[str]":
    import regex

    try:
        return regex.compile(pattern, cache_pattern=False)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise ValueError(f"{_quoted(pattern)} is not a valid regular expression: {error}") from None


# Few large patterns are kept, or a suite full of them would fill the memory as one huge one does.
_small = lru_cache(maxsize=4096)(_compile)
_large = lru_cache(maxsize=8)(_compile)


def _quoted(pattern: str) -> str:
    return f'the pattern "{excerpt(pattern[:400], 60)}"'


@lru_cache(maxsize=4096)
def _checked_size(pattern: str) -> int:
    """About how many items the compiled pattern has, or ValueError if that is too many."""
    quoted = _quoted(pattern)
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


def is_linear(path: str | None) -> bool:
    """Whether a JSONPath takes no longer than the document is long: no descent, filter or union."""
    return not path or not any(mark in path for mark in ("..", "?", ","))


@cache
def path_environment(strict: bool = False) -> "JSONPathEnvironment":
    """A JSONPath compiler whose `match`, `search` and `=~` keep to our limits."""
    from jsonpath import JSONPathEnvironment
    from jsonpath.filter import StringLiteral
    from jsonpath.function_extensions import ExpressionType, FilterFunction

    class Search(FilterFunction):
        arg_types = [ExpressionType.VALUE, ExpressionType.VALUE]  # noqa: RUF012
        return_type = ExpressionType.LOGICAL

        def __init__(self, form: str) -> None:
            self._form = form

        def __call__(self, text: object, pattern: object) -> bool:
            if not (isinstance(text, str) and isinstance(pattern, str)):
                return False
            return bool(search(self._form.format(pattern), text))

    class Environment(JSONPathEnvironment):
        def validate_function_extension_signature(self, token: Any, args: list[Any]) -> list[Any]:
            if token.value in ("match", "search") and args and isinstance(args[-1], StringLiteral):
                _checked_size(args[-1].value)
            return super().validate_function_extension_signature(token, args)

        def compare(self, left: Any, operator: str, right: Any) -> bool:
            if operator != "=~" or not hasattr(right, "fullmatch"):
                return super().compare(left, operator, right)
            flags = "".join(f"(?{on})" for flag, on in _INLINE_FLAGS.items() if right.flags & flag)
            return Search(flags + r"\A(?:{})\Z")(left, right.pattern)

    environment = Environment(strict=strict)
    environment.function_extensions["match"] = Search(r"\A(?:{})\Z")
    environment.function_extensions["search"] = Search("{}")
    return environment

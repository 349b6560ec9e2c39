"""Finding the JSON in a model's text. Nothing is repaired: that would hide a cut-off reply."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from driftwatch.documents.tree import MAX_DEPTH
from driftwatch.grading.reasoning import answer_of, marks_in

MOST_PIECES = 1000
MAX_PROSE_LENGTH = 200_000  # searching runs on the event loop

_THINKING = re.compile(r"\s*<(think|thinking|reasoning)>", re.IGNORECASE)
_FENCE = re.compile(r"^[ \t]*```[^`\n]*\n(.*?)(?:```[ \t\r]*$|\Z)", re.DOTALL | re.MULTILINE)
# A list counts only if it holds objects, or a citation such as [1] would be JSON.
_OPENING = re.compile(r'(?:\[\s*+)?\{\s*+"')
_TOKEN = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[\]{}]', re.DOTALL)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def parse_json(text: str, **hooks: Any) -> Any:
    """Strict JSON, or ValueError."""
    try:
        return json.loads(text, parse_constant=_refuse_constant, **hooks)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def after_thinking(text: str) -> str:
    """The text without its leading `<think>` blocks. One that never ends leaves nothing."""
    position = 0
    while opening := _THINKING.match(text, position):
        closing = re.compile(f"</{opening[1]}>", re.IGNORECASE).search(text, opening.end())
        position = closing.end() if closing else len(text)
    return text[position:]


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Each outermost stretch that looks like JSON, and whether its brackets close."""
    position = 0
    while opening := _OPENING.search(text, position):
        end = _closing(text, opening.start())
        position = end or len(text)
        yield text[opening.start() : position], end is not None


def _closing(text: str, start: int) -> int | None:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        if depth == 0:
            return token.end()
        if depth > MAX_DEPTH:
            break
    return None


def without_reasoning(text: str) -> str:
    """The answer in a text that holds JSON. A mark inside one of its strings is content."""
    if not marks_in(text):
        return text
    data: set[int] = set()
    position = 0
    for piece, _ in islice(pieces(text), MOST_PIECES):
        start = text.index(piece, position)
        position = start + len(piece)
        with suppress(ValueError):
            parse_json(piece)
            data.update(range(start, position))
    return answer_of(text, data)


def documents_in(text: str, exact: bool = False) -> list[Any]:
    """The JSON in a reply's answer, the likeliest first. `exact` skips only a leading `<think>`."""
    with suppress(ValueError):
        return [parse_json(text)]
    searchable = len(text) <= MAX_PROSE_LENGTH
    if searchable:
        text = after_thinking(text) if exact else without_reasoning(text)
    with suppress(ValueError):
        return [parse_json(text)]
    if not searchable:
        return []
    fenced = [fence[1] for fence in islice(_FENCE.finditer(text), MOST_PIECES)]
    inline = [piece for piece, _ in islice(pieces(text), MOST_PIECES)]
    found = []
    for candidate in reversed(inline + fenced):
        with suppress(ValueError):
            found.append(parse_json(candidate))
    return found

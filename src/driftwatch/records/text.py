"""Making any text, a model's above all, safe to show."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

# Controls other than tab and newline, lone surrogates, non-characters that XML refuses, and
# the bidirectional overrides that can make text read as something else.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]"
)


def printable(text: str) -> str:
    """The text with each character that could act on a display spelled out as an escape."""
    return _UNPRINTABLE.sub(
        lambda found: found[0].encode("unicode_escape").decode(), text.replace("\r\n", "\n")
    )


def excerpt(text: str, length: int) -> str:
    """At most `length` printable characters on one line. Both ends stay: answers come last."""
    line = printable(" ".join(text.split()))
    if len(line) <= length:
        return line
    half = (length - 3) // 2
    return f"{line[:half]} … {line[len(line) - half :]}"


def percent(ratio: float | None) -> str:
    """A ratio for people. Rounding never shows a failure as 100% or a pass as 0%."""
    if ratio is None:
        return "no data"
    if 0 < ratio < 1:
        ratio = min(max(ratio, 0.001), 0.999)
    return f"{ratio * 100:.1f}%"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def moment(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def span(length: timedelta) -> str:
    """A length of time in its largest sensible unit."""
    seconds = abs(length.total_seconds())
    for unit, size, least in (("days", 86400, 2), ("h", 3600, 2), ("min", 60, 2)):
        if seconds >= size * least:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"


def some(names: Iterable[str], most: int = 5) -> str:
    """A few names, and how many were left off."""
    listed = list(names)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def opening(text: str) -> str:
    """With a capital, to open a sentence."""
    return text[:1].upper() + text[1:]

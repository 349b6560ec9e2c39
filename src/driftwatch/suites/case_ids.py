"""Ids for cases that come without one."""

import re
from collections.abc import Collection
from typing import Any

from driftwatch.records.digests import digest_of

_LONGEST_SLUG = 40


def slug(text: str) -> str:
    """The first words, in lower case and joined by dashes."""
    joined = "-".join(re.findall(r"[^\W_]+", text[:500].lower().replace("'", "")))
    if len(joined) <= _LONGEST_SLUG:
        return joined
    return joined[: _LONGEST_SLUG + 1].rpartition("-")[0] or joined[:_LONGEST_SLUG]


def id_from(title: str | None, given: Any) -> str:
    """From the title, or else a digest of the input: ids reach alerts, so they quote none."""
    return slug(title or "") or f"case-{digest_of(given)[:8]}"


def unused_id(wanted: str, taken: Collection[str]) -> str:
    if wanted not in taken:
        return wanted
    # Doubling, then halving, keeps thousands of namesakes from taking quadratic time.
    used, free = 1, 2
    while f"{wanted}-{free}" in taken:
        used, free = free, free * 2
    while free - used > 1:
        middle = (used + free) // 2
        used, free = (middle, free) if f"{wanted}-{middle}" in taken else (used, middle)
    return f"{wanted}-{free}"

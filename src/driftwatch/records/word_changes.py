"""Which words differ between two replies."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from driftwatch.records.text import excerpt, some

# Scripts from Thai onward may have no spaces, so each of their characters is a word.
_WORD = re.compile(r"[^\W\u0e00-\U0010ffff]+|\s+|.", re.S)
_MOST_WORDS = 2000  # the comparison takes quadratic time
_LEAST_ALIKE = 0.5  # below this nearly all would be marked, which shows nothing


class Piece(NamedTuple):
    before: str
    after: str

    @property
    def differs(self) -> bool:
        return self.before != self.after


def pieces(before: str | None, after: str | None) -> list[Piece]:
    """The two texts, cut where they agree and differ. Empty where marks would not help."""
    old, new = _WORD.findall(before or ""), _WORD.findall(after or "")
    if old == new or max(len(old), len(new)) > _MOST_WORDS:
        return []
    matcher = SequenceMatcher(str.isspace, old, new)
    if matcher.ratio() < _LEAST_ALIKE:
        return []
    return [Piece("".join(old[a:b]), "".join(new[c:d])) for _, a, b, c, d in matcher.get_opcodes()]


def in_words(before: str | None, after: str | None) -> str:
    """Such as `30 → 60; days → (nothing)`. Empty where there are no pieces."""
    changed = [
        " → ".join(excerpt(side, 40) or "(nothing)" for side in piece)
        for piece in pieces(before, after)
        if piece.before.split() != piece.after.split()
    ]
    return some(changed, 4) if changed else ""

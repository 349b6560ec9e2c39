"""What each case's replies are usually like."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from statistics import median
from typing import TypeVar

from driftwatch.monitors.replies.sketches import Sketch

T = TypeVar("T")

FEWEST_REPLIES = 6  # before a case can be compared
MOST_REPLIES = 20

_FEWEST_WORDS = 8

Samples = Mapping[str, Sequence[Sketch]]  # by case id, oldest first


class Sight(StrEnum):
    """Whether a case's replies can be compared, and if not, why."""

    COMPARED = "compared"
    LEARNING = "learning"
    TOO_SHORT = "too_short"  # its replies add to the evidence of other cases, but are none alone


@dataclass(frozen=True, slots=True)
class CaseReference:
    replies: tuple[Sketch, ...] = ()  # only the first has its text
    sight: Sight = Sight.LEARNING

    def learned(self, replies: Sequence[Sketch], fewest: int = FEWEST_REPLIES) -> "CaseReference":
        """With these replies too, as far as there is room."""
        if len(self.replies) >= MOST_REPLIES:
            return self
        first, *rest = (*self.replies, *replies)[:MOST_REPLIES]
        known = (first, *without_text(rest))
        if len(known) < fewest and self.sight is Sight.LEARNING:
            return CaseReference(known)
        can_compare = has_words(known) or any(each.next_tokens for each in known)
        return CaseReference(known, Sight.COMPARED if can_compare else Sight.TOO_SHORT)


Reference = Mapping[str, CaseReference]


def has_words(replies: Sequence[Sketch]) -> bool:
    return median(each.words for each in replies) >= _FEWEST_WORDS


def without_text(replies: Sequence[Sketch]) -> list[Sketch]:
    return [replace(each, text="") if each.text else each for each in replies]


def compared(reference: Reference, samples: Samples) -> dict[str, Sequence[Sketch]]:
    """The samples of the cases that have enough usual replies."""
    return {
        case_id: replies
        for case_id, replies in samples.items()
        if replies and (case := reference.get(case_id)) and case.sight is not Sight.LEARNING
    }


def pooled(*parts: Mapping[str, Sequence[T]]) -> dict[str, list[T]]:
    joined: dict[str, list[T]] = {}
    for part in parts:
        for case_id, values in part.items():
            joined.setdefault(case_id, []).extend(values)
    return joined

"""What each case's replies are usually like, and the test of whether new ones are less so.

A case's first few replies are its anchors. Every other reply is scored by how much it shares with
them. Were nothing changed, the usual scores and the new ones would be exchangeable, so the ranks
can go into the exact test.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from statistics import fmean, median
from typing import TypeVar

from driftwatch.monitors.replies.sketches import Sketch, shared_probability, shared_words
from driftwatch.stats.exact import p_higher

T = TypeVar("T")

FEWEST_REPLIES = 6  # before a case can be compared
MOST_REPLIES = 20

_MOST_ANCHORS = 4
_FEWEST_PAIRS = 8
_LEAST_SHARED_WORDS = 0.04
_VARIED_SHARED_WORDS = 0.25  # under this, bench/replies.py shows real swaps being missed
_PROBABILITY_MARGIN = 0.04
# This share of the cases, those that moved most, may hold live data or have simply broken.
_SET_ASIDE = 0.3


class Measure(IntEnum):
    WORDS = 0
    PROBABILITIES = 1


Score = tuple[float | None, float | None]  # by `Measure`; None where it cannot be taken
Samples = Mapping[str, Sequence[Sketch]]  # by case id
Scores = Mapping[str, Sequence[Score]]


class Sight(StrEnum):
    """Whether a case's replies can be compared, and if not, why."""

    COMPARED = "compared"
    LEARNING = "learning"
    TOO_SHORT = "too_short"
    TOO_VARIED = "too_varied"


@dataclass(frozen=True, slots=True)
class CaseReference:
    anchors: tuple[Sketch, ...] = ()  # all replies, until there are enough. The first has its text.
    usual: tuple[Score, ...] = ()

    def learned(self, replies: Sequence[Sketch], fewest: int = FEWEST_REPLIES) -> "CaseReference":
        """Of a case that is still learning."""
        known = (*self.anchors, *replies)
        known = (*known[:1], *(replace(each, text="") for each in known[1:]))
        if len(known) < fewest:
            return CaseReference(known)
        count = min(len(known) // 2, _MOST_ANCHORS)
        anchored = CaseReference(known[:count])
        return anchored.with_scores(map(anchored.score, known[count:]))

    def with_scores(self, scores: Iterable[Score]) -> "CaseReference":
        return replace(self, usual=(*self.usual, *scores)[: MOST_REPLIES - _MOST_ANCHORS])

    def score(self, reply: Sketch) -> Score:
        words = fmean(shared_words(reply, anchor) for anchor in self.anchors)
        shared = [p for each in self.anchors if (p := shared_probability(reply, each)) is not None]
        return round(words, 4), round(fmean(shared), 4) if shared else None

    @property
    def sight(self) -> Sight:
        if not self.usual:
            return Sight.LEARNING
        if any(self.can_use(measure) for measure in Measure):
            return Sight.COMPARED
        return Sight.TOO_SHORT if self._is_short else Sight.TOO_VARIED

    @property
    def is_varied(self) -> bool:
        """Of a case that is compared: whether it has only wording to go by, and shares little."""
        if self.can_use(Measure.PROBABILITIES):
            return False
        return fmean(_taken(self.usual, Measure.WORDS)) < _VARIED_SHARED_WORDS

    def can_use(self, measure: Measure) -> bool:
        usual = _taken(self.usual, measure)
        if measure is Measure.PROBABILITIES or not usual:
            return bool(usual)
        return not self._is_short and fmean(usual) >= _LEAST_SHARED_WORDS

    def moved(self, scores: Sequence[Score], measure: Measure) -> float:
        """The share of these replies that are far from the anchors, less the usual share.

        Replies that are always the same must lose half of what they share, so that a few words of
        live data do not count. Varied ones share little, and must lose a quarter of it.
        """
        usual, new = _taken(self.usual, measure), _taken(scores, measure)
        level = median(usual)
        far = level * (3 - level) / 4 if measure is Measure.WORDS else level - _PROBABILITY_MARGIN
        return fmean(each < far for each in new) - fmean(each < far for each in usual)

    @property
    def _is_short(self) -> bool:
        return median(len(anchor.pairs) for anchor in self.anchors) < _FEWEST_PAIRS


Reference = Mapping[str, CaseReference]


@dataclass(frozen=True, slots=True)
class Difference:
    """How new replies differ from a reference, by one measure."""

    measure: Measure
    p: float  # the chance of scores this low, were nothing changed
    size: float  # the mean of `moved`, over the cases that were not set aside
    p_of_rest: float  # `p`, over those cases
    moved: Mapping[str, float]  # by case, the most first


def scored(reference: Reference, samples: Samples) -> dict[str, list[Score]]:
    """Of the cases that can be compared."""
    return {
        case_id: [case.score(reply) for reply in replies]
        for case_id, replies in samples.items()
        if replies and (case := reference.get(case_id)) and case.sight is Sight.COMPARED
    }


def differences(reference: Reference, scores: Scores, fewest_cases: int) -> list[Difference]:
    """By each measure that enough cases have."""
    found = []
    for measure in Measure:
        moved = {
            case_id: case.moved(new, measure)
            for case_id, new in scores.items()
            if (case := reference.get(case_id)) and case.can_use(measure) and _taken(new, measure)
        }
        if len(moved) < fewest_cases:
            continue
        order = sorted(moved, key=lambda case_id: -moved[case_id])
        rest = order[int(len(order) * _SET_ASIDE) :]
        p, p_of_rest = (
            p_lower({i: reference[i].usual for i in ids}, scores, measure) for ids in (order, rest)
        )
        size = fmean(moved[case_id] for case_id in rest)
        found.append(Difference(measure, p, size, p_of_rest, {i: moved[i] for i in order}))
    return found


def p_lower(earlier: Scores, later: Scores, measure: Measure) -> float:
    """The chance that the later scores would rank this low in their cases, were nothing changed."""
    return p_higher(
        _ranks_from_the_top(_taken(own, measure), _taken(later.get(case_id, ()), measure))
        for case_id, own in earlier.items()
    )


def pooled(*parts: Mapping[str, Sequence[T]]) -> dict[str, list[T]]:
    joined: dict[str, list[T]] = {}
    for part in parts:
        for case_id, values in part.items():
            joined.setdefault(case_id, []).extend(values)
    return joined


def _taken(scores: Iterable[Score], measure: Measure) -> list[float]:
    return [value for score in scores if (value := score[measure]) is not None]


def _ranks_from_the_top(earlier: list[float], later: list[float]) -> tuple[list[int], list[int]]:
    """Mid-ranks, doubled so that they are whole."""
    order = sorted(earlier + later)
    rank = {value: -bisect_left(order, value) - bisect_right(order, value) for value in order}
    return [rank[value] for value in earlier], [rank[value] for value in later]

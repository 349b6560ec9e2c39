"""Which of a day's conversations are kept: the unhappy ones first, then those of lowest key.

A key is a keyed hash, so the lowest are a fair sample, whatever order the log is in.
"""

from collections import Counter
from collections.abc import Iterator
from math import inf

from driftwatch.records.traffic import UNHAPPY, Conversation
from driftwatch.store.traffic import Traffic

MOST_A_DAY = 10_000  # half of them at most are unhappy ones, so that the others stay in view


class Room:
    """The room that is left in each day's sample, within one transaction."""

    def __init__(self, traffic: Traffic) -> None:
        self._traffic = traffic
        self._highest: dict[int, dict[bool, float]] = {}

    def admits(self, day: int, unhappy: bool, key: int) -> bool:
        if day not in self._highest:
            self._highest[day] = {
                kind: highest if excess >= 0 else inf for kind, excess, highest in self._excess(day)
            }
        return key < self._highest[day][unhappy]

    def trim(self, days: set[int]) -> None:
        for day in days:
            for unhappy, excess, _ in self._excess(day):
                if excess > 0:
                    self._traffic.drop_highest(day, unhappy, excess)

    def _excess(self, day: int) -> Iterator[tuple[bool, int, int]]:
        unhappy, highest = self._traffic.sample_size(day, True)
        yield True, unhappy - MOST_A_DAY // 2, highest
        others, highest = self._traffic.sample_size(day, False)
        yield False, others + min(unhappy, MOST_A_DAY // 2) - MOST_A_DAY, highest


def totals(traffic: Traffic) -> Counter[tuple[int, bool]]:
    """All conversations, kept or not, by day and by whether they were unhappy."""
    found: Counter[tuple[int, bool]] = Counter()
    for (hour, feedback), count in traffic.counts().items():
        found[hour // 24, feedback == UNHAPPY] += count
    return found


def weighted(
    traffic: Traffic, first_day: int = 0, most: int | None = None
) -> Iterator[tuple[Conversation, float]]:
    """Each with the number of conversations that it stands for, day by day.

    It reads at most `most` for each day and kind.
    """
    for (day, unhappy), total in sorted(totals(traffic).items()):
        if day >= first_day:
            kept = [each for each in traffic.sample(day, unhappy, most) if each.question]
            yield from ((each, max(total / len(kept), 1)) for each in kept)

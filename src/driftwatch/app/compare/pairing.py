"""Which cases a comparison tries next, and when it has seen enough of a candidate."""

import random
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from driftwatch.app.compare.statistics import Pair

_FEWEST_IN_A_BATCH = 4
_FIRST_OF_A_CATEGORY = 5


@dataclass(frozen=True, slots=True)
class CaseOrder:
    """Critical cases, and some of each category, come first: no `not_worse` comes without them.

    They enter the overall figure only at their place in the random order. Otherwise they would
    weigh more in a comparison that stops early than they do in the suite.
    """

    shuffled: tuple[str, ...]
    critical: frozenset[str]
    categories: Mapping[str, Sequence[str]]  # their cases; empty where there is only one

    @classmethod
    def of(
        cls,
        case_ids: Iterable[str],
        critical: Collection[str],
        seed: int,
        category_of: Mapping[str, str] | None = None,
    ) -> "CaseOrder":
        shuffled = sorted(case_ids)
        random.Random(seed).shuffle(shuffled)
        categories: dict[str, list[str]] = {}
        for case_id in shuffled:
            if category_of and case_id in category_of:
                categories.setdefault(category_of[case_id], []).append(case_id)
        return cls(tuple(shuffled), frozenset(critical), categories if len(categories) > 1 else {})

    def first_of(self, category: str) -> Sequence[str]:
        return self.categories[category][:_FIRST_OF_A_CATEGORY]

    def untried(self, tried: Mapping[str, Pair]) -> list[str]:
        """The categories whose first cases have not all been tried."""
        return sorted(c for c in self.categories if not all(i in tried for i in self.first_of(c)))

    def batches(self, size: int) -> Iterator[list[str]]:
        """The cases between looks. The first is one case, which shows a bad key or model early."""
        first = {case_id for category in self.categories for case_id in self.first_of(category)}
        order = sorted(self.shuffled, key=lambda i: (i not in self.critical, i not in first))
        start, length = 0, 1
        while start < len(order):
            yield order[start : start + length]
            start += length
            length = max(size, _FEWEST_IN_A_BATCH, start // 10)

    def sample(self, tried: Mapping[str, Pair]) -> list[str]:
        """The cases of the overall figure: the random order, as far as it has been tried."""
        return list(takewhile(tried.__contains__, self.shuffled))

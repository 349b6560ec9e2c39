"""Which cases a comparison tries next, and when it has seen enough of a candidate."""

import random
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile

from driftwatch.app.compare.statistics import Pair

_FEWEST_IN_A_BATCH = 4


@dataclass(frozen=True, slots=True)
class CaseOrder:
    """Critical cases are tried first, so that no verdict comes without them.

    They enter the overall figure only at their place in the random order. Otherwise they would
    weigh more in a comparison that stops early than they do in the suite.
    """

    shuffled: tuple[str, ...]
    critical: frozenset[str]

    @classmethod
    def of(cls, case_ids: Iterable[str], critical: Collection[str], seed: int) -> "CaseOrder":
        shuffled = sorted(case_ids)
        random.Random(seed).shuffle(shuffled)
        return cls(tuple(shuffled), frozenset(critical))

    def batches(self, size: int) -> Iterator[list[str]]:
        """The cases between looks. The first is one case, which shows a bad key or model early."""
        order = sorted(self.shuffled, key=lambda case_id: case_id not in self.critical)
        start, length = 0, 1
        while start < len(order):
            yield order[start : start + length]
            start += length
            length = max(size, _FEWEST_IN_A_BATCH, start // 10)

    def sample(self, tried: Mapping[str, Pair]) -> list[str]:
        """The cases of the overall figure: the random order, as far as it has been tried."""
        return list(takewhile(tried.__contains__, self.shuffled))

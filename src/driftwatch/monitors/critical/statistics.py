"""How many more failures a critical case needs before it pages.

Even a steady case fails now and then, and on a fast schedule some of those failures come back when
tried again. Such pages have a budget of their own. Half of it is for cases' first failures, and
half for all later ones.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

from driftwatch.records.counts import Tally
from driftwatch.stats.reproduce import CRITICAL_AGAIN, FIRST_ROUND, SECOND_ROUND

CLEAN_RUNS_TO_RESOLVE = 2
EVERY_ATTEMPT = FIRST_ROUND + SECOND_ROUND

_YOUNG_RUNS = 100
_STEADY_FAILURES = 0.01  # the share of attempts that a steady case is taken to fail


@dataclass(frozen=True, slots=True)
class CriticalPolicy:
    pages_per_year: float
    cases: int  # that are critical
    runs_per_year: float  # summed over those cases
    repeats: int

    def failures_needed(self, earlier: Tally, runs: int, paged: bool) -> int:
        """Among the extra attempts. A case that fails all of them pages whatever the budget.

        `earlier` is the case's record in the baseline and the `runs` runs before this one, and
        `paged` is whether it has paged since the baseline.
        """
        half = self.pages_per_year / 2
        if not (paged or earlier.failed) and runs < _YOUNG_RUNS:
            return _fewest(_STEADY_FAILURES, half / self.cases)
        # A case that is flakier than a steady one pages once, and is then held to its own rate.
        # One failure is forgiven, since in a short record it would make a steady case look flaky.
        own = (earlier.failed - 1) / earlier.total if paged and earlier.total else 0
        failing = max(own, _STEADY_FAILURES)
        retests = self.runs_per_year * (1 - (1 - failing) ** self.repeats)
        return max(_fewest(failing, half / max(retests, 1)), CRITICAL_AGAIN if paged else 1)


@lru_cache(maxsize=1024)
def _fewest(failing: float, chance: float) -> int:
    """The fewest extra failures that such a case reaches with no more than this chance."""
    enough = (n for n in range(1, EVERY_ATTEMPT) if chance_to_reproduce(failing, n) <= chance)
    return next(enough, EVERY_ATTEMPT)


def chance_to_reproduce(failing: float, needed: int) -> float:
    """The chance that `retest` finds enough failures. Its second round needs one in the first."""

    def exactly(failures: int, attempts: int) -> float:
        ways = math.comb(attempts, failures)
        return ways * failing**failures * (1 - failing) ** (attempts - failures)

    return sum(
        exactly(first, FIRST_ROUND) * exactly(second, SECOND_ROUND)
        for first in range(1, FIRST_ROUND + 1)
        for second in range(max(needed - first, 0), SECOND_ROUND + 1)
    )

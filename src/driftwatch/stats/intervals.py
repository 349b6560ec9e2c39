"""How far a run's pass rate may be from the truth."""

import math
from collections.abc import Iterable

from driftwatch.records.counts import Tally

_Z = 1.959964


def interval(tallies: Iterable[Tally]) -> tuple[float, float] | None:
    """A 95% interval for the rate that these same cases would give over endless attempts.

    It says nothing of inputs outside the suite. This is Wilson's score interval with continuity
    correction. Attempts are taken as independent; that cases differ only makes a run's rate
    steadier than a binomial's (Hoeffding, 1956), so the interval errs on the wide side.
    """
    passed = attempts = 0
    for tally in tallies:
        passed += tally.passed
        attempts += tally.total
    if not attempts:
        return None
    return _lower(passed, attempts), 1 - _lower(attempts - passed, attempts)


def _lower(passed: int, attempts: int) -> float:
    if not passed:
        return 0.0
    corrected = passed - 0.5
    reach = _Z * math.sqrt(corrected * (1 - corrected / attempts) + _Z**2 / 4)
    return (corrected + _Z**2 / 2 - reach) / (attempts + _Z**2)

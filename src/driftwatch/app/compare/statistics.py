"""Whether a candidate is worse than the target, from cases that both have tried.

The sample is the cases, in random order. Each gives one difference between -1 and 1: the share of
the candidate's attempts that passed, minus the share of the target's. The interval for their mean
is a betting confidence sequence (Waudby-Smith and Ramdas, "Estimating means of bounded random
variables by betting"). It holds at every look at once, so sampling may stop whenever it likes.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from driftwatch.records.counts import Tally
from driftwatch.stats.exact import Array, p_worse
from driftwatch.stats.history import array_of

# The 95% interval spends its 5% unevenly, since a false `worse` is to be the rarer mistake.
_LOW_RISK, _HIGH_RISK = 0.04, 0.009
_CRITICAL_RISK = 0.001  # of a false `worse` from all critical cases together

_CATEGORY_RISK = 0.0001  # the same from all categories, at one look
_COLLAPSE = 0.5  # the fall of a category that no tolerance for the whole suite excuses
CRITICAL_RETEST = 12  # fresh attempts for each side

# The evidence is a weighted mean over fixed stakes, so it does not depend on the cases' order.
# Large stakes do best where the two sides nearly always agree, and small ones in large suites.
_STAKES = np.array([0.05, 0.1, 0.2, 0.35, 0.55, 0.8, 0.99])
_LOG_WEIGHTS = np.log([0.04, 0.06, 0.1, 0.1, 0.15, 0.15, 0.4])

_HALVINGS = 24
MOST_CASES_FORECAST = 100_000


class Verdict(StrEnum):
    WORSE = "worse"
    NOT_WORSE = "not_worse"
    INCONCLUSIVE = "inconclusive"


class Pair(NamedTuple):
    """One case's attempts that gave a verdict."""

    target: Tally
    candidate: Tally

    @property
    def difference(self) -> float | None:
        """None unless both sides have a verdict."""
        target, candidate = self.target.rate, self.candidate.rate
        return None if target is None or candidate is None else candidate - target


@dataclass(frozen=True, slots=True)
class Difference:
    """Candidate minus target, with a 95% interval."""

    estimate: float
    low: float
    high: float


def difference_of(pairs: Sequence[Pair]) -> Difference | None:
    """None where no case has a verdict on both sides."""
    values, counts = _tabulated(Counter(pairs))
    if not counts.size:
        return None
    low, high = _low_end(values, counts, _LOW_RISK), -_low_end(-values, counts, _HIGH_RISK)
    return Difference(float(values @ counts / counts.sum()), low, high)


def verdict_of(pairs: Sequence[Pair], tolerance: float, *, last_look: bool) -> Verdict:
    """Before the last look, `worse` needs the whole interval to lie beyond the tolerance.

    At the last, it is enough that the interval lies below zero and the estimate beyond the
    tolerance. Stopping early on that would call many a fall within the tolerance `worse`.
    """
    alike = Counter(pairs)
    if _is_not_worse(*_tabulated(alike, count_unanswered=True), tolerance):
        return Verdict.NOT_WORSE
    if _is_worse(*_tabulated(alike), tolerance, last_look):
        return Verdict.WORSE
    return Verdict.INCONCLUSIVE


def more_cases_needed(pairs: Sequence[Pair], tolerance: float) -> int | None:
    """How many more would give a verdict, if they went as these did. None: beyond the forecast."""
    values, counts = _tabulated(Counter(pairs))
    if not (cases := int(counts.sum())):
        return None

    def is_clear(more: int) -> bool:
        scaled = counts * (cases + more) / cases
        return _is_not_worse(values, scaled, tolerance) or _is_worse(
            values, scaled, tolerance, last_look=True
        )

    too_few, enough = 0, MOST_CASES_FORECAST
    if not is_clear(enough):
        return None
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if is_clear(middle) else (middle, enough)
    return enough


def critical_case_is_worse(fresh: Pair, cases_retested: int) -> bool:
    """Fisher's exact test on fresh attempts, with the risk shared among the cases retested."""
    before, after = (np.array([[side.total], [side.failed]], dtype=float) for side in fresh)
    return p_worse(before, after) < _CRITICAL_RISK / cases_retested


def category_verdict(pairs: Sequence[Pair], categories: int) -> Verdict:
    """Whether a category has collapsed. One that failed throughout is too small to prove it."""
    answered = [pair for pair in pairs if pair.difference is not None]
    if not answered or sum(pair.difference or 0 for pair in answered) > -_COLLAPSE * len(answered):
        return Verdict.NOT_WORSE
    before, after = (array_of(side) for side in zip(*answered, strict=True))
    if p_worse(before, after) < _CATEGORY_RISK / categories:
        return Verdict.WORSE
    throughout = all(pair.difference == -1 for pair in answered) and after[0].sum() >= 3
    return Verdict.INCONCLUSIVE if throughout else Verdict.NOT_WORSE


def _tabulated(pairs: Counter[Pair], *, count_unanswered: bool = False) -> tuple[Array, Array]:
    """Each distinct difference, and how many cases gave it.

    A candidate must not pass by erring on the hard cases. With `count_unanswered`, a case on which
    only the target has a verdict counts as one that the candidate failed.
    """
    counts: Counter[float] = Counter()
    for pair, cases in pairs.items():
        if (difference := pair.difference) is not None:
            counts[difference] += cases
        elif count_unanswered and pair.target.rate is not None:
            counts[-pair.target.rate] += cases
    return np.array(list(counts), dtype=float), np.array(list(counts.values()), dtype=float)


def _is_not_worse(values: Array, counts: Array, tolerance: float) -> bool:
    return _is_above(values, counts, -tolerance, _LOW_RISK)


def _is_worse(values: Array, counts: Array, tolerance: float, last_look: bool) -> bool:
    beyond_tolerance = bool(values @ counts < -tolerance * counts.sum())
    limit = 0.0 if last_look else tolerance
    return beyond_tolerance and _is_above(-values, counts, limit, _HIGH_RISK)


def _is_above(values: Array, counts: Array, mean: float, risk: float) -> bool:
    """Whether the true mean is shown to be above `mean`.

    Were it not, each case would multiply the evidence by at most 1 on average. By Ville's
    inequality the evidence would then reach 1/risk, at any time, with at most that chance.
    """
    gains = (1 + values) / max(1 + mean, 1e-9) - 1
    evidence = np.log1p(np.outer(_STAKES, gains)) @ counts + _LOG_WEIGHTS
    return bool(np.logaddexp.reduce(evidence) >= -math.log(risk))


def _low_end(values: Array, counts: Array, risk: float) -> float:
    excluded, possible = -1.0, 1.0
    for _ in range(_HALVINGS):
        middle = (excluded + possible) / 2
        if _is_above(values, counts, middle, risk):
            excluded = middle
        else:
            possible = middle
    return excluded

"""Whether cases fail more than before, by more than chance and shared noise explain.

Nearly all of a suite's noise comes from its few flaky cases, so a steady case's failure says far
more. One exact test weighs failures that way. The plain test runs beside it, for a fall that takes
only the flaky cases. The two share the level (Bonferroni).
"""

import math
from collections.abc import Callable

import numpy as np

from driftwatch.stats.exact import SMALLEST_P, Array, moments, p_worse

WEIGHTED_SHARE = 0.6

_WEIGHT_SCALE = 0.4
_HEAVIEST = 10
_MANY_CASES = 20  # from which a convolution is dear enough to try bounds first

# A p-value that allows for shared noise, from one that does not and the fall's size in log odds.
Adjustment = Callable[[float, float], float]


def weights_of(total: Array) -> Array:
    """What each case's failures count for, from its attempts on both sides of the split."""
    weights = np.rint(_WEIGHT_SCALE * total[0] / np.maximum(total[1], 1) - 1)
    bounded: Array = np.minimum(np.maximum(weights, 0), _HEAVIEST)
    return bounded


def has_fallen(before: Array, after: Array, level: float, adjust: Adjustment | None = None) -> bool:
    """Whether either test reaches its share of `level`."""
    total = before + after
    excesses, variances = moments(total, after)

    def reaches(p_value: float, weights: Array, share: float) -> bool:
        if p_value >= level * share or adjust is None:
            return p_value < level * share
        return adjust(max(p_value, SMALLEST_P), log_odds(before, after, weights)) < level * share

    for weights, share in _tests(weights_of(total), variances > 0):
        excess, variance = float(excesses @ weights), float(variances @ weights**2)
        if excess <= 0 or not variance:
            continue
        least = _least_p(excess / math.sqrt(variance))
        if len(weights) >= _MANY_CASES:
            # Bernstein's bound holds, since a hypergeometric count is a sum of independent trials.
            most = math.exp(-(excess**2) / (2 * (variance + excess * weights.max() / 3)))
            if reaches(most, weights, share):
                return True
            if not reaches(least, weights, share):
                continue
        if least < level * share and reaches(p_worse(before, after, weights), weights, share):
            return True
    return False


def has_risen(before: Array, after: Array, level: float, adjust: Adjustment | None = None) -> bool:
    return has_fallen(after, before, level, adjust)


def log_odds(before: Array, after: Array, weights: Array) -> float:
    """The rise in the log odds of failing: the Mantel-Haenszel estimate, with weights.

    Half an attempt is added to each cell, spread over the cases, to keep it finite (Haldane).
    """
    extra = 0.5 / np.count_nonzero(weights)
    scale = weights / (before[0] + after[0] + 4 * extra)
    worse = (after[1] + extra) * (before[0] - before[1] + extra)
    better = (before[1] + extra) * (after[0] - after[1] + extra)
    return math.log(float(worse @ scale) / float(better @ scale))


def _tests(weights: Array, varied: np.ndarray) -> list[tuple[Array, float]]:
    """The weights of each test, and its share of the level. Equal weights are the plain test."""
    plain = varied.astype(float)
    if len(set(weights[varied].tolist())) < 2:
        return [(plain, 1)]
    return [(weights * varied, WEIGHTED_SHARE), (plain, 1 - WEIGHTED_SHARE)]


def _least_p(score: float) -> float:
    """The inverse of `exact.least_z`: the exact test gives no less at this standard score."""
    score += 0.05
    return min(math.erfc(score / math.sqrt(2)) / 2, math.exp(-(score**2)))

"""Exact stratified permutation tests. Each case is compared with itself.

Were nothing changed, and attempts independent, which of a case's attempts are the later ones would
be a matter of chance. So the later attempts' scores have a known sum for each case, and the sum
over cases is their convolution. With failures as the scores this is Birch's test, the exact form of
Cochran-Mantel-Haenszel.

Counts are arrays shaped (2, cases): the attempts with a verdict, then the failures among them.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

SMALLEST_P = 1e-30  # p-values stop here, so that a convolution can drop its far tails
_NEGLIGIBLE = 1e-45
_TRIMMED_FROM = 200  # terms


class _Sum(NamedTuple):
    """A whole-number sum, counted from the least that it could have been."""

    observed: int
    chances: Array


def p_higher(cases: Iterable[tuple[Sequence[int], Sequence[int]]]) -> float:
    """The chance that the later attempts would score at least this much, were nothing changed.

    Each case gives the scores of its earlier attempts, then those of its later ones. A score may
    depend on all of the case's attempts, as a rank does, but not on which of them are the later
    ones. The work grows with the range of the scores, so use ranks, not raw measurements.
    """
    sums = []
    for earlier, later in cases:
        if len(earlier) and len(later):
            pooled = sorted((*earlier, *later))
            scores = tuple(int(score - pooled[0]) for score in pooled)
            observed = int(sum(later) - pooled[0] * len(later))
            sums.append(_Sum(observed, _sums_of_draws(scores, len(later))))
    return _tail(_added(sums))


def p_worse(before: Array, after: Array, weights: Array | None = None) -> float:
    """`p_higher` from counts, where a failure scores its case's weight and a pass scores 0."""
    by_weight = defaultdict(list)
    for earlier, failed_earlier, later, failed_later, weight in zip(
        *before.astype(int).tolist(),
        *after.astype(int).tolist(),
        [1] * before.shape[1] if weights is None else weights.astype(int).tolist(),
        strict=True,
    ):
        attempts, failures = earlier + later, failed_earlier + failed_later
        if weight and earlier and later and 0 < failures < attempts:
            fewest, chances = _hypergeometric(attempts, failures, later)
            by_weight[weight].append(_Sum(failed_later - fewest, chances))
    return _tail(_added(_times(_added(sums), weight) for weight, sums in by_weight.items()))


def is_worse(before: Array, after: Array, level: float) -> bool:
    """Whether `p_worse` is under `level`, with no convolution where the answer is plain."""
    if before.shape[1] > 1:
        excess, variance = (float(each.sum()) for each in moments(before + after, after))
        if excess <= 0 or excess < least_z(level) * math.sqrt(variance):
            return False
        # Bernstein's bound holds, since a hypergeometric count is a sum of independent trials.
        if math.exp(-(excess**2) / (2 * (variance + excess / 3))) < level:
            return True
    return p_worse(before, after) < level


def is_better(before: Array, after: Array, level: float) -> bool:
    return is_worse(after, before, level)


def moments(total: Array, after: Array) -> tuple[Array, Array]:
    """Each case's failures after the split beyond those expected, and their variance.

    Either may hold several splits, shaped (splits, 2, cases).
    """
    attempts, later = total[..., 0, :], after[..., 0, :]
    share = total[..., 1, :] / np.maximum(attempts, 1)
    spread = share * (1 - share) / np.maximum(attempts - 1, 1)
    return after[..., 1, :] - later * share, later * (attempts - later) * spread


@lru_cache(maxsize=256)
def least_z(level: float) -> float:
    """The standard score under which the exact test cannot reach `level`.

    The lightest tails that such sums have are the normal's, and a Poisson's chance of none at all.
    This only ever spares work: no result is significant by it.
    """
    return min(-NormalDist().inv_cdf(level), math.sqrt(-math.log(level))) - 0.05


def shortfall(reference: Array, now: Array) -> float:
    """How far the pass rate is under the reference, as a mean over the cases that both hold.

    Each case weighs the same, so that errors and extra attempts cannot tilt the mix of cases.
    """
    both = (reference[0] > 0) & (now[0] > 0)
    if not both.all():
        reference, now = reference[:, both], now[:, both]
    falls = now[1] / now[0] - reference[1] / reference[0]
    # Rounded, so that a fall of exactly the tolerance is not over it by a float's last digit.
    return round(float(falls.sum()) / max(len(falls), 1), 12)


@lru_cache(maxsize=8192)
def _hypergeometric(attempts: int, failures: int, drawn: int) -> tuple[int, Array]:
    """The fewest failures that `drawn` attempts can hold, and the chances from there up."""
    passes = attempts - failures
    fewest = max(0, drawn - passes)
    count = np.arange(fewest, min(failures, drawn), dtype=float)
    steps = (failures - count) * (drawn - count) / ((count + 1) * (passes - drawn + count + 1))
    logs = np.zeros(len(count) + 1)
    np.log(steps).cumsum(out=logs[1:])
    chances = np.exp(logs - logs.max())
    return fewest, chances / chances.sum()


@lru_cache(maxsize=1024)
def _sums_of_draws(scores: tuple[int, ...], drawn: int) -> Array:
    """The chance of each sum, from 0 up, of `drawn` of these ascending scores."""
    ways = np.zeros((drawn + 1, sum(scores[-drawn:]) + 1))  # by how many are drawn, and their sum
    ways[0, 0] = 1
    for score in scores:
        ways[1:, score:] += ways[:-1, : ways.shape[1] - score].copy()
    chances: Array = ways[drawn] / ways[drawn].sum()
    return chances


def _added(sums: Iterable[_Sum]) -> _Sum:
    observed, chances = 0, None
    for each in sums:
        observed += each.observed
        chances = each.chances if chances is None else np.convolve(chances, each.chances)
        if len(chances) > _TRIMMED_FROM:
            kept = np.flatnonzero(chances > _NEGLIGIBLE)
            observed, chances = observed - int(kept[0]), chances[kept[0] : kept[-1] + 1]
    return _Sum(observed, np.ones(1) if chances is None else chances)


def _times(total: _Sum, weight: int) -> _Sum:
    chances = np.zeros((len(total.chances) - 1) * weight + 1)
    chances[::weight] = total.chances
    return _Sum(total.observed * weight, chances)


def _tail(total: _Sum) -> float:
    if total.observed <= 0:
        return 1.0
    return min(max(float(total.chances[total.observed :].sum()), SMALLEST_P), 1.0)

"""The smallest fall that a tier would catch in one run, estimated from its own history.

This is a normal approximation of the real decision, quick enough to make after every run.
`driftwatch simulate` measures the same thing with the decision itself, and bench/decisions.py
compares the two.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from driftwatch.monitors.drift.comparison import Comparison
from driftwatch.monitors.drift.scopes import LATEST_LEVEL
from driftwatch.records.sensitivity import LearnedNoise, Sensitivity
from driftwatch.stats.exact import SMALLEST_P, Array
from driftwatch.stats.falls import ScopeKind
from driftwatch.stats.noise import RUNS_TO_LEARN, exposure_of
from driftwatch.stats.significance import WEIGHTED_SHARE, log_odds, weights_of

POWER = 0.8  # the chance of a page in the first run, from which a fall counts as caught

_NORMAL = NormalDist()
_STEP = 0.005  # between the falls that are tried
_FRESH_ATTEMPTS = 14  # what a fall that is hard to confirm gets, on average
_UNSEEN_FAILURES = (
    0.25  # credited to a case that has never failed, or passes to one that always has
)


def sensitivity(comparison: Comparison, repeats: int) -> Sensitivity | None:
    """For the run after the last one. None where no case can be compared with a baseline."""
    history = comparison.history
    columns = np.flatnonzero(history.baseline[0, : len(history.layout.cases)])
    if not len(columns):
        return None
    noise, seen, baseline = (
        comparison.noise,
        history.total[:, columns],
        history.baseline[:, columns],
    )
    each_run = np.diff(history.running[:, 0, columns].sum(axis=1))
    exposure = 1 + exposure_of(np.append(each_run, baseline[0].sum()))

    def smallest(copies: int, attempts: int) -> float | None:
        before = np.tile(seen, copies)
        before[1] = np.clip(before[1], _UNSEEN_FAILURES, before[0] - _UNSEEN_FAILURES)
        estimate = _Estimate(comparison, before, np.tile(baseline[0], copies), attempts, exposure)
        falls = np.arange(_STEP, estimate.rate, _STEP).round(3).tolist()
        index = bisect_left(falls, True, key=estimate.is_caught)
        return float(falls[index]) if index < len(falls) else None

    return Sensitivity(
        LearnedNoise(*map(noise.quantile, (0.5, 0.05, 0.95))) if noise.is_learned else None,
        max(RUNS_TO_LEARN - noise.runs, 0),
        smallest(1, repeats),
        smallest(1, 2 * repeats),
        smallest(2, repeats),
    )


@dataclass(frozen=True, slots=True)
class _Estimate:
    comparison: Comparison
    before: Array  # counts of the baseline and the runs since
    approved: Array  # each case's attempts in the baseline
    repeats: int
    exposure: float

    @property
    def failing(self) -> Array:
        rates: Array = self.before[1] / self.before[0]
        return rates

    @property
    def rate(self) -> float:
        return 1 - float(self.failing.mean())

    def is_caught(self, fall: float) -> bool:
        """A page needs the fall to be screened, to matter, and to be confirmed."""
        failing, attempts = self.failing, self.repeats + _FRESH_ATTEMPTS
        worse = failing + (1 - failing) * fall / self.rate
        variance = worse * (1 - worse) / attempts + failing * (1 - failing) / self.approved
        beyond = fall - self.comparison.policy.tolerance
        matters = _NORMAL.cdf(beyond * len(worse) / math.sqrt(variance.sum()))
        weighted = weights_of(self.before + _counts(worse, attempts))
        for weights, share in ((weighted, WEIGHTED_SHARE), (weighted * 0 + 1, 1 - WEIGHTED_SHARE)):
            if weights.any():
                score = self._score(worse, self.repeats, weights)
                chance = matters * _NORMAL.cdf(score + _NORMAL.inv_cdf(LATEST_LEVEL * share))
                if chance > POWER and self._is_confirmed(worse, weights, share, POWER / chance):
                    return True
        return False

    def _is_confirmed(self, worse: Array, weights: Array, share: float, chance: float) -> bool:
        """Whether the fall reaches the paging level even as small as it shows with this chance."""
        noise, attempts = self.comparison.noise, self.repeats + _FRESH_ATTEMPTS
        spread, rise = worse * (1 - worse), worse - self.failing
        error = math.hypot(
            math.sqrt(spread @ weights**2 / attempts), noise.quantile(0.5) * (spread @ weights)
        )
        shown = 1 - _NORMAL.inv_cdf(chance) * error / float(rise @ weights)
        if shown <= 0:
            return False
        seen = self.failing + rise * shown
        p_value = max(_NORMAL.cdf(-self._score(seen, attempts, weights)), SMALLEST_P)
        size = log_odds(self.before, _counts(seen, attempts), weights)
        level = self.comparison.paging_level(
            self.comparison.history.layout.named[ScopeKind.SUITE, ""]
        )
        return noise.adjusted(p_value, size, self.exposure) < level * share

    def _score(self, worse: Array, attempts: int, weights: Array) -> float:
        """The standard score of so many attempts a case, failing at the rates `worse`."""
        spread = self.failing * (1 - self.failing)
        # The mean of the errors without and with the fall steadies the variance of small counts.
        error = sum(
            math.sqrt((each / attempts + spread / self.before[0]) @ weights**2) / 2
            for each in (spread, worse * (1 - worse))
        )
        return float((worse - self.failing) @ weights) / error


def _counts(failing: Array, attempts: int) -> Array:
    return np.array([np.full_like(failing, attempts), attempts * failing])

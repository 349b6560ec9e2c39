"""The noise that all attempts of a run share, as when a provider has good and bad days.

It is modelled as a normal shift in the log odds of every case, drawn anew for each run. Its
standard deviation is learned from the differences between neighbouring runs. A fall that lasts
changes one such difference, which is left out, and a slow creep hardly changes any.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from driftwatch.stats.exact import Array, moments
from driftwatch.stats.history import History

RUNS_TO_LEARN = 10

_DEVIATIONS = np.array([0, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.65, 0.8, 1])
_PRIOR = np.gradient(_DEVIATIONS) * np.exp(-((_DEVIATIONS / 0.3) ** 2) / 2)  # half-normal
# A few differences come from outages and repairs. They get a wide distribution of their own.
_OUTLIER_SHARE = 0.02
_OUTLIER_DEVIATION = 2
# Neighbouring differences share a run, so three of them tell as much as two independent ones.
_INDEPENDENT_SHARE = 2 / 3
_CLEAR_STEP = 3  # standard errors
_CLEAR_STEP_OF_A_CASE = 5
# Fresh attempts share their run's luck, so they are no independent check on it. This much more
# variance makes up for that, as bench/decisions.py measures.
_MARGIN = 1.25


@dataclass(frozen=True, slots=True)
class Noise:
    """The standard deviations that the shared noise may have, in log odds, and their chances."""

    deviations: tuple[float, ...]
    chances: tuple[float, ...]
    runs: int = 0  # how many runs there were to learn from

    @classmethod
    def assumed(cls, deviation: float, runs: int = 0) -> "Noise":
        return cls((deviation,), (1.0,), runs)

    @property
    def is_learned(self) -> bool:
        return self.runs >= RUNS_TO_LEARN

    def quantile(self, share: float) -> float:
        return self.deviations[int(np.searchsorted(np.cumsum(self.chances)[:-1], share))]

    def adjusted(self, p_value: float, log_odds: float, exposure: float) -> float:
        """A p-value for independent attempts, averaged over the shifts that this noise can give.

        `log_odds` is the size of the fall that was seen. The two sides differ by noise with
        `exposure` times one run's variance. The test's standard score is taken to shrink in a
        straight line as more of the fall is put down to noise, which gives a closed form.
        """
        if p_value >= 0.5 or not exposure:
            return p_value
        score = -NormalDist().inv_cdf(p_value)
        spread = _MARGIN * exposure * (score / max(log_odds, 1e-6)) ** 2
        return sum(
            chance * math.erfc(score / math.sqrt(2 + 2 * spread * deviation**2)) / 2
            for deviation, chance in zip(self.deviations, self.chances, strict=True)
        )


NO_NOISE = Noise.assumed(0)


def learn(history: History, assumed: float) -> Noise:
    """From the runs before the last. With too few of them, the deviation is taken as `assumed`."""
    running = history.running[:-1, :, : len(history.layout.cases)]
    if len(running) <= RUNS_TO_LEARN:
        return Noise.assumed(assumed, max(len(running) - 1, 0))
    each_run = np.diff(running, axis=0)
    runs = int(each_run[:, 0].any(axis=1).sum())
    if runs < RUNS_TO_LEARN:
        return Noise.assumed(assumed, runs)
    excesses, variances = moments(running[2:] - running[:-2], each_run[1:])
    usable = ~_at_steps(running)
    excess, variance = (excesses * usable).sum(axis=1), (variances * usable).sum(axis=1)
    excess, variance = excess[variance > 0], variance[variance > 0]

    def density(deviation: Array | float) -> Array:
        total = variance + 2 * (deviation * variance) ** 2
        values: Array = np.exp(-(excess**2) / (2 * total)) / np.sqrt(total)
        return values

    mixed = density(_DEVIATIONS[:, None]) + _OUTLIER_SHARE * density(_OUTLIER_DEVIATION)
    logs = _INDEPENDENT_SHARE * np.log(mixed).sum(axis=1)
    chances = _PRIOR * np.exp(logs - logs.max())
    return Noise(tuple(_DEVIATIONS.tolist()), tuple((chances / chances.sum()).tolist()), runs)


def exposure_of(attempts: Array) -> float:
    """The variance of the mean shift of runs with so many attempts, as a share of one run's."""
    return float(attempts @ attempts) / max(float(attempts.sum()), 1) ** 2


def _at_steps(running: Array) -> np.ndarray:
    """For each pair of neighbouring runs and each case, whether a lasting change lies between."""
    excess, variance = moments(running[-1] - running[0], running[-1] - running[1:-1])
    own = np.abs(excess) / np.sqrt(variance + 1e-12)
    whole = np.abs(excess.sum(axis=1)) / np.sqrt(variance.sum(axis=1) + 1e-12)
    steps: np.ndarray = own >= np.maximum(own.max(axis=0), _CLEAR_STEP_OF_A_CASE)
    steps[whole.argmax()] |= whole.max() >= _CLEAR_STEP
    return steps

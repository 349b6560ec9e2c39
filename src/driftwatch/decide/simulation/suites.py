"""Simulated suites: each case passes with a chance of its own, independently at each attempt."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from driftwatch.decide.exact import Array
from driftwatch.decide.history import Column, array_of, tallies_of
from driftwatch.records.counts import CaseCounts, Counts, Tally

BASELINE_REPEATS = 10
STEADY = 0.99

# How many of 1,407 questions an unchanged gpt-4o passed at each chance, from the five repeats
# recorded by Atil and others, "LLM Stability".
_TYPICAL = {0.01: 129, 0.2: 69, 0.4: 61, 0.6: 83, 0.8: 87, STEADY: 978}
# Levels that a watch's own baseline may show to be more common than they were there.
_UNUSUAL = {0.001: 30, 0.9: 15, 0.95: 15, 0.999: 200}
_PRIOR_CASES = 5
_FITTING_ROUNDS = 50


@dataclass(frozen=True, slots=True)
class Suite:
    columns: Sequence[Column]
    chances: Array  # of passing
    baseline: Array  # counts, as `exact` takes them

    @property
    def approved(self) -> Counts:
        return _as_counts(self.columns, tallies_of(self.baseline))


def typical_suite(rng: Generator, cases: int, categories: int = 1) -> Suite:
    """Cases as noisy as real ones."""
    weights = np.array(list(_TYPICAL.values()))
    chances = rng.choice(list(_TYPICAL), cases, p=weights / weights.sum())
    return suite_with(rng, chances, [str(index % categories) for index in range(cases)])


def suite_with(
    rng: Generator, chances: Array, categories: Sequence[str], repeats: int = BASELINE_REPEATS
) -> Suite:
    """Cases with these chances, and a baseline measured from them."""
    columns = [Column(str(index), None, "", name) for index, name in enumerate(categories)]
    return Suite(columns, chances, attempted(rng, chances, repeats))


class Likeness:
    """The suites that could have given one real baseline.

    Ten passes of ten do not make a case certain to pass. Its chance is drawn given its counts and
    the mix of chances that best fits the whole baseline (empirical Bayes).
    """

    def __init__(self, baseline: Counts) -> None:
        self.columns = [
            Column(case_id, None, case.digest, case.category) for case_id, case in baseline.items()
        ]
        self._baseline = array_of(case.tally for case in baseline.values())
        known = _TYPICAL | _UNUSUAL
        self._levels = np.array(list(known))
        prior = np.array(list(known.values())) / sum(known.values())
        attempts, failures = self._baseline[:, :, None]
        logs = (attempts - failures) * np.log(self._levels) + failures * np.log1p(-self._levels)
        likelihood = np.exp(logs - logs.max(axis=1, keepdims=True))
        mix = prior
        for _ in range(_FITTING_ROUNDS):
            posterior = likelihood * mix
            posterior /= posterior.sum(axis=1, keepdims=True)
            mix = posterior.sum(axis=0) + _PRIOR_CASES * prior
        self._posterior = dict(zip(baseline, posterior.tolist(), strict=True))
        self._cumulative = posterior.cumsum(axis=1)[:, :-1]

    def chances_of(self, case_id: str) -> dict[float, float]:
        """Each chance of passing that the case may have, and how likely it is."""
        return dict(zip(self._levels.tolist(), self._posterior[case_id], strict=True))

    def draw(self, rng: Generator) -> Suite:
        picks = (self._cumulative < rng.random((len(self.columns), 1))).sum(axis=1)
        return Suite(self.columns, self._levels[picks], self._baseline)

    def draw_doubled(self, rng: Generator) -> Suite:
        """With as many cases again, of the same kinds."""
        chances = np.concatenate([self.draw(rng).chances, self.draw(rng).chances])
        categories = [column.category for column in self.columns] * 2
        return suite_with(rng, chances, categories, int(self._baseline[0].max()))


def lowered(chances: Array, fall: float) -> Array:
    """A broad fall: every case loses the same share of its passes, and the suite loses `fall`."""
    return np.clip(chances * (1 - fall / float(chances.mean())), 0, 1)


def with_one_broken(rng: Generator, chances: Array) -> Array:
    """One steady case never passes again. Where none is steady, the steadiest."""
    broken = chances.copy()
    broken[rng.choice(np.flatnonzero(chances >= min(STEADY, chances.max())))] = 0
    return broken


def shifted(chances: Array, log_odds: Array | float) -> Array:
    """The chances with their log odds moved, which moves unsteady cases the most."""
    odds = chances * np.exp(log_odds)
    moved: Array = odds / (odds + 1 - chances)
    return moved


def attempted(rng: Generator, chances: Array, repeats: int) -> Array:
    """Counts of `repeats` attempts a case. Chances shaped (runs, cases) give many runs' counts."""
    failures = rng.binomial(repeats, 1 - chances)
    return np.stack([np.full(chances.shape, float(repeats)), failures], axis=-2)


def counted(
    rng: Generator, columns: Sequence[Column], chances: Array, repeats: int | np.ndarray
) -> Counts:
    passes = rng.binomial(repeats, chances)
    return _as_counts(columns, list(map(Tally, passes.tolist(), (repeats - passes).tolist())))


def _as_counts(columns: Sequence[Column], tallies: Sequence[Tally]) -> Counts:
    return {
        column.case_id: CaseCounts(column.digest, column.category, *tally)
        for column, tally in zip(columns, tallies, strict=True)
    }

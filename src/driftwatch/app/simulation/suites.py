"""Simulated suites: each case passes with a chance of its own, independently at each attempt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from driftwatch.records.counts import CaseCounts, Counts
from driftwatch.stats.exact import Array
from driftwatch.stats.history import Column, columns_in, counts_of, tallies_of

BASELINE_REPEATS = 10
STEADY = 0.99

# How many of 1,407 questions an unchanged gpt-4o passed at each chance, from the five repeats
# recorded by Atil and others, "LLM Stability".
TYPICAL = {0.01: 129, 0.2: 69, 0.4: 61, 0.6: 83, 0.8: 87, STEADY: 978}
# Levels that a watch's own baseline may show to be more common than they were there.
_UNUSUAL = {0.001: 30, 0.1: 5, 0.3: 5, 0.5: 5, 0.7: 5, 0.9: 15, 0.95: 15, 0.975: 15, 0.999: 200}
_PRIOR_CASES = 5
_FITTING_ROUNDS = 50


class Criterion(NamedTuple):
    """A judged criterion of one case. Where it fails, the case fails too."""

    case: int  # the case's place in the suite
    name: str
    share: float  # of the case's failures, in which this criterion fails


@dataclass(frozen=True, slots=True)
class Suite:
    columns: Sequence[Column]  # the cases, then the criteria
    chances: Array  # of a good reply, for each case
    baseline: Array  # counts, as `exact` takes them
    criteria: Sequence[Criterion] = ()
    judge_errors: Array | None = None  # its rates of false fails and passes, shaped (2, cases)

    @property
    def approved(self) -> Counts:
        return as_counts(self.columns, self.baseline)

    def attempted(self, rng: Generator, chances: Array, repeats: int | np.ndarray) -> Array:
        """Counts of `repeats` attempts a case. Chances shaped (runs, cases) give many runs'."""
        if self.judge_errors is not None:
            chances = chances * (1 - self.judge_errors[0]) + (1 - chances) * self.judge_errors[1]
        failures = rng.binomial(repeats, 1 - chances)
        counts = np.stack([np.full(chances.shape, repeats, float), failures], axis=-2)
        if not self.criteria:
            return counts
        cases, _, shares = map(list, zip(*self.criteria, strict=True))
        judged = counts[..., cases]
        judged[..., 1, :] = rng.binomial(failures[..., cases], shares)
        return np.concatenate([counts, judged], axis=-1)

    def rebaselined(
        self, rng: Generator, repeats: int = BASELINE_REPEATS, noise: float = 0
    ) -> "Suite":
        """With a baseline measured anew. It is one run, so its attempts share `noise`."""
        return replace(self, baseline=self.attempted(rng, noisy(rng, self.chances, noise), repeats))


def unmeasured(
    chances: Array, categories: Sequence[str], criteria: Sequence[Criterion] = ()
) -> Suite:
    columns = [Column(str(index), None, "", name) for index, name in enumerate(categories)]
    columns += [columns[each.case]._replace(criterion=each.name) for each in criteria]
    return Suite(columns, chances, np.zeros((2, len(columns))), criteria)


class Likeness:
    """The suites that could have given one real baseline, and the runs since.

    Ten passes of ten do not make a case certain to pass. Its chance is drawn given its counts and
    the mix of chances that best fits the whole suite (empirical Bayes). The counts already hold the
    errors of the watch's own judge.
    """

    def __init__(self, baseline: Counts, since: Counts | None = None) -> None:
        self._columns = columns_in(baseline, baseline)
        self._baseline = counts_of(baseline, self._columns)
        seen = self._baseline + counts_of(since or {}, self._columns)
        places = {case_id: index for index, case_id in enumerate(baseline)}
        self._criteria = [
            Criterion(case := places[case_id], name, min((failed + 0.5) / (seen[1, case] + 1), 1))
            for (case_id, name, _, _), failed in zip(self._columns, seen[1], strict=True)
            if name is not None
        ]
        known = TYPICAL | _UNUSUAL
        self._levels = np.array(list(known))
        prior = np.array(list(known.values())) / sum(known.values())
        attempts, failures = seen[:, : len(baseline), None]
        logs = (attempts - failures) * np.log(self._levels) + failures * np.log1p(-self._levels)
        likelihood = np.exp(logs - logs.max(axis=1, keepdims=True))
        mix = prior
        for _ in range(_FITTING_ROUNDS):
            posterior = likelihood * mix
            posterior /= posterior.sum(axis=1, keepdims=True)
            mix = posterior.sum(axis=0) + _PRIOR_CASES * prior
        self._cumulative = posterior.cumsum(axis=1)[:, :-1]

    def draw(self, rng: Generator) -> Suite:
        picks = (self._cumulative < rng.random((len(self._cumulative), 1))).sum(axis=1)
        return Suite(self._columns, self._levels[picks], self._baseline, self._criteria)

    def draw_doubled(self, rng: Generator) -> Suite:
        """With as many cases again, of the same kinds."""
        chances = np.concatenate([self.draw(rng).chances, self.draw(rng).chances])
        cases = len(self._cumulative)
        categories = [column.category for column in self._columns[:cases]] * 2
        added = [each._replace(case=each.case + cases) for each in self._criteria]
        suite = unmeasured(chances, categories, [*self._criteria, *added])
        return suite.rebaselined(rng, int(self._baseline[0].max()))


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


def noisy(rng: Generator, chances: Array, noise: float, runs: int | None = None) -> Array:
    """The chances in one run, or in each of many, whose attempts share a shift in log odds."""
    if not noise:
        return chances
    return shifted(chances, rng.normal(0, noise, 1 if runs is None else (runs, 1)))


def as_counts(columns: Sequence[Column], counts: Array) -> Counts:
    cases: dict[str, CaseCounts] = {}
    for (case_id, name, digest, category), tally in zip(columns, tallies_of(counts), strict=True):
        if name is None:
            cases[case_id] = CaseCounts(digest, category, *tally)
        else:
            case = cases[case_id]
            cases[case_id] = case._replace(criteria={**case.criteria, name: tally})
    return cases

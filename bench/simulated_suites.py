"""Suites and experiments that the benchmarks and tests simulate, beyond those of `simulate`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from driftwatch.app.simulation import holdout as gap_forecasting
from driftwatch.app.simulation import trials as forecasting
from driftwatch.app.simulation.suites import TYPICAL, Criterion, Suite, unmeasured
from driftwatch.app.simulation.tier import Event
from driftwatch.app.simulation.trials import Change, Delays, Estimate, mean_of
from driftwatch.stats.exact import Array


class JudgeErrors(NamedTuple):
    """A judge that errs independently at each attempt."""

    false_fails: float = 0  # as a share of the good replies
    false_passes: float = 0  # as a share of the bad ones


# GPT-4 against human annotators, from Kamalloo and others, "Evaluating Open-Domain Question
# Answering in the Era of Large Language Models".
TYPICAL_JUDGE = JudgeErrors(138 / (138 + 676), 86 / (86 + 579))


def typical_suite(rng: Generator, cases: int, categories: int = 1, noise: float = 0) -> Suite:
    """Cases as noisy as real ones."""
    weights = np.array(list(TYPICAL.values()))
    chances = rng.choice(list(TYPICAL), cases, p=weights / weights.sum())
    names = [str(index % categories) for index in range(cases)]
    return unmeasured(chances, names).rebaselined(rng, noise=noise)


def judged_suite(rng: Generator, cases: int, errors: JudgeErrors, by_case: bool) -> Suite:
    """A typical suite in which one judged criterion decides each case.

    With `by_case`, the judge always gives the same verdict on a case's good replies, and on its bad
    ones, so it is wrong on a share of the cases. Otherwise it is wrong on a share of the attempts.
    """
    rates = np.tile(np.array(errors)[:, None], cases)
    criteria = [Criterion(index, "correct", 1) for index in range(cases)]
    suite = unmeasured(typical_suite(rng, cases).chances, [""] * cases, criteria)
    judge_errors = (rng.random(rates.shape) < rates).astype(float) if by_case else rates
    return replace(suite, judge_errors=judge_errors).rebaselined(rng)


def suite_with(rng: Generator, chances: Array, categories: Sequence[str]) -> Suite:
    """Cases with these chances, and a baseline measured from them."""
    return unmeasured(chances, categories).rebaselined(rng)


class Trials(forecasting.Trials):
    def after_a_blip(self, change: Change, trials: int, most: int) -> Delays:
        """Runs to a false page, after one bad run whose cause was gone by its fresh attempts."""
        delays = []
        for _ in range(trials):
            tier, chances = self._start()
            tier.skip(change(self.rng, chances), 1)
            delays.append(tier.runs_until(Event.PAGED, chances, most))
        return Delays(tuple(delays), most)

    def resolving(self, change: Change, trials: int, most: int, repaired: bool) -> Delays:
        """Runs from a page to its resolution, among changes that paged within `most` runs."""
        delays = []
        for _ in range(trials):
            tier, chances = self._start()
            worse = change(self.rng, chances)
            if tier.runs_until(Event.PAGED, worse, most):
                delays.append(tier.runs_until(Event.RESOLVED, chances if repaired else worse, most))
        return Delays(tuple(delays), most)

    def confirming(self, change: Change, trials: int) -> Estimate:
        """The fresh attempts of the first run after a change, as a share of its planned ones."""
        shares = []
        for _ in range(trials):
            tier, chances = self._start()
            next(tier.run(change(self.rng, chances), 1))
            shares.append(tier.extra_calls / (self.repeats * len(chances)))
        return mean_of(shares)

    def paging_again(
        self, first: Change, then: Change, trials: int, most: int, after: int = 0
    ) -> Delays:
        """Runs from one page to the next, among changes that paged within `most` runs.

        `then` changes the fallen chances, `after` runs after the first page.
        """
        delays = []
        for _ in range(trials):
            tier, chances = self._start()
            worse = first(self.rng, chances)
            if tier.runs_until(Event.PAGED, worse, most):
                if after:
                    tier.skip(worse, after)
                delays.append(tier.runs_until(Event.PAGED, then(self.rng, worse), most))
        return Delays(tuple(delays), most)


class GapTrials(gap_forecasting.GapTrials):
    def resolving(self, holdout: Change, trials: int, most: int, repaired: bool) -> Delays:
        """Runs from a page to its resolution, among holdout falls that paged."""
        delays = []
        for _ in range(trials):
            watch = self._start()
            tuned, good = watch.tuned.chances, watch.holdout.chances
            worse = holdout(self.rng, good)
            if watch.runs_until(Event.PAGED, tuned, worse, most):
                after = good if repaired else worse
                delays.append(watch.runs_until(Event.RESOLVED, tuned, after, most))
        return Delays(tuple(delays), most)

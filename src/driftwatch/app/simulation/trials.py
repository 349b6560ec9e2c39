"""Experiments on simulated tiers, each repeated over many suites."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, pvariance
from typing import NamedTuple

from numpy.random import Generator

from driftwatch.app.simulation.suites import Suite, lowered
from driftwatch.app.simulation.tier import Event, SimulatedTier
from driftwatch.records.counts import Tally
from driftwatch.stats.exact import Array
from driftwatch.stats.intervals import interval
from driftwatch.stats.policy import Policy

QUIET_RUNS = 30  # between the baseline and a planted change

_Z = 1.96
_BLOCK = 512  # runs drawn at once

Change = Callable[[Generator, Array], Array]  # the cases' chances afterwards, from those before


def no_change(_: Generator, chances: Array) -> Array:
    return chances


def broad_fall(fall: float) -> Change:
    return lambda _, chances: lowered(chances, fall)


class Estimate(NamedTuple):
    """A simulated figure, with its 95% interval."""

    value: float
    lower: float
    upper: float


def mean_of(values: Sequence[float]) -> Estimate:
    mean, reach = fmean(values), _Z * math.sqrt(pvariance(values) / max(len(values) - 1, 1))
    return Estimate(mean, max(mean - reach, 0), mean + reach)


@dataclass(frozen=True, slots=True)
class Quiet:
    """What an unchanged system gave, with an entry for each suite."""

    runs: int  # of each suite
    pages: tuple[int, ...]
    extra_calls: tuple[float, ...]  # as a share of the planned calls

    def pages_a_year(self, runs_per_year: float) -> Estimate:
        """A Poisson interval (Byar's), widened where a few suites gave most of the pages."""
        count = sum(self.pages)
        clustering = max(pvariance(self.pages) / fmean(self.pages), 1) if count else 1
        events = count / clustering
        bounds = [
            each * (1 - 1 / (9 * each) + z / (3 * math.sqrt(each))) ** 3 if each else 0
            for each, z in ((events, -_Z), (events + 1, _Z))
        ]
        scale = clustering * runs_per_year / (self.runs * len(self.pages))
        return Estimate(events * scale, bounds[0] * scale, bounds[1] * scale)

    @property
    def extra_share(self) -> Estimate:
        return mean_of(self.extra_calls)


@dataclass(frozen=True, slots=True)
class Delays:
    """How many runs each trial took; None where it had not happened by the last."""

    runs: tuple[int | None, ...]
    watched: int  # for how many runs

    def share_within(self, most: int) -> Estimate:
        done = sum(each is not None and each <= most for each in self.runs)
        tally = Tally(done, len(self.runs) - done)
        return Estimate(tally.rate or 0, *(interval([tally]) or (0, 1)))

    @property
    def median_range(self) -> tuple[int | None, int | None]:
        """A 95% interval for the median, from the order statistics. None is past `watched`."""
        reach = _Z / 2 / math.sqrt(len(self.runs))
        return self.quantile(max(0.5 - reach, 0)), self.quantile(min(0.5 + reach, 1))

    def quantile(self, share: float) -> int | None:
        """The number of runs by which this share of the trials was done."""
        done = sorted(each for each in self.runs if each is not None)
        needed = max(math.ceil(share * len(self.runs)), 1)
        return done[needed - 1] if needed <= len(done) else None


@dataclass(frozen=True, slots=True)
class Trials:
    rng: Generator
    draw: Callable[[Generator], Suite]
    repeats: int
    policy: Policy
    noise: float = 0  # the deviation of a shift in log odds that a whole run shares
    quiet: int = QUIET_RUNS

    def unchanged(self, suites: int, runs: int) -> Quiet:
        pages, extra_calls = [], []
        for _ in range(suites):
            tier, chances = self._start()
            paged = 0
            for done in range(0, runs, _BLOCK):
                events = tier.run(chances, min(_BLOCK, runs - done))
                paged += sum(event is Event.PAGED for event in events)
            pages.append(paged)
            extra_calls.append(tier.extra_calls / (runs * self.repeats * len(chances)))
        return Quiet(runs, tuple(pages), tuple(extra_calls))

    def catching(self, change: Change, trials: int, most: int) -> Delays:
        """Runs from a change to its page. The change may give chances for each run."""
        delays = []
        for _ in range(trials):
            tier, chances = self._start()
            delays.append(tier.runs_until(Event.PAGED, change(self.rng, chances), most))
        return Delays(tuple(delays), most)

    def _start(self) -> tuple[SimulatedTier, Array]:
        suite = self.draw(self.rng)
        tier = SimulatedTier(self.rng, suite, self.repeats, self.policy, self.noise)
        tier.skip(suite.chances, self.quiet)
        return tier, suite.chances

"""A simulated holdout beside its tuned set, taken through the real gap decisions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from driftwatch.app.simulation.suites import Suite, as_counts, shifted
from driftwatch.app.simulation.tier import START, Event
from driftwatch.app.simulation.trials import Change, Delays, Quiet
from driftwatch.monitors.gap import statistics as gap
from driftwatch.records.baselines import GapReference
from driftwatch.records.counts import CaseCounts, Counts, RunCounts
from driftwatch.stats.exact import Array
from driftwatch.stats.inquiry import Plan, answer
from driftwatch.stats.policy import Policy


class SimulatedGap:
    """One sealed batch, whose reference is the two suites' baselines."""

    def __init__(
        self,
        rng: Generator,
        tuned: Suite,
        holdout: Suite,
        repeats: int,
        policy: Policy,
        noise: float = 0,
    ) -> None:
        """Each run has its own share of `noise`. Fresh attempts have that of the holdout's run.

        The decisions are given its size, as if the full tier had learned it.
        """
        policy = replace(policy, assumed_noise=max(noise, policy.assumed_noise))
        sealed = [each._replace(case_id=f"sealed {each.case_id}") for each in holdout.columns]
        holdout = replace(holdout, columns=sealed)
        self.tuned, self.holdout = tuned, holdout
        self.planned_calls = 0
        self.extra_calls = 0
        self._rng, self._repeats, self._policy, self._noise = rng, repeats, policy, noise
        self._references = [GapReference("", START, holdout.approved, tuned.approved)]
        self._tuned_runs: list[RunCounts] = []
        self._holdout_runs: list[RunCounts] = []
        self._open: gap.Gap | None = None

    def run(self, tuned: Array, holdout: Array, runs: int) -> Iterator[Event]:
        """Holdout runs, each after a full run, with the cases passing at these chances."""
        for _ in range(runs):
            earlier_luck, luck = self._rng.normal(0, self._noise, 2)
            both = (
                self._counted(self.tuned, shifted(tuned, earlier_luck), self._repeats),
                self._counted(self.holdout, shifted(holdout, luck), self._repeats),
            )
            for held, counts in zip((self._tuned_runs, self._holdout_runs), both, strict=True):
                held.append(RunCounts("", START, counts))
                del held[: -gap.GAP_RUNS]
                self.planned_calls += self._repeats * len(counts)
            yield self._decide(shifted(tuned, luck), shifted(holdout, luck))

    def runs_until(self, event: Event, tuned: Array, holdout: Array, most: int) -> int | None:
        events = enumerate(self.run(tuned, holdout, most), 1)
        return next((number for number, each in events if each is event), None)

    def _decide(self, tuned: Array, holdout: Array) -> Event:
        def attempt(plan: Plan) -> Counts:
            self.extra_calls += sum(plan.values())
            counts: dict[str, CaseCounts] = {}
            for suite, chances in ((self.tuned, tuned), (self.holdout, holdout)):
                repeats = [plan.get(each.case_id, 0) for each in suite.columns[: len(chances)]]
                counts |= self._counted(suite, chances, np.array(repeats))
            return {case_id: counts[case_id] for case_id in plan}

        runs = self._tuned_runs, self._holdout_runs
        inquiry = gap.decide_gap(self._open, self._references, *runs, self._policy)
        decision = answer(inquiry, attempt)
        self._open = decision.widened or (None if decision.narrowed else self._open)
        if decision.widened:
            return Event.PAGED
        return Event.RESOLVED if decision.narrowed else Event.NOTHING

    def _counted(self, suite: Suite, chances: Array, repeats: int | np.ndarray) -> Counts:
        return as_counts(suite.columns, suite.attempted(self._rng, chances, repeats))


@dataclass(frozen=True, slots=True)
class GapTrials:
    rng: Generator
    draw_tuned: Callable[[Generator], Suite]
    draw_holdout: Callable[[Generator], Suite]
    repeats: int
    policy: Policy
    noise: float = 0

    def unchanged(self, suites: int, runs: int) -> Quiet:
        pages, extra_calls = [], []
        for _ in range(suites):
            watch = self._start()
            events = watch.run(watch.tuned.chances, watch.holdout.chances, runs)
            pages.append(sum(event is Event.PAGED for event in events))
            extra_calls.append(watch.extra_calls / watch.planned_calls)
        return Quiet(runs, tuple(pages), tuple(extra_calls))

    def catching(self, tuned: Change, holdout: Change, trials: int, most: int) -> Delays:
        delays = []
        for _ in range(trials):
            watch = self._start()
            chances = tuned(self.rng, watch.tuned.chances), holdout(self.rng, watch.holdout.chances)
            delays.append(watch.runs_until(Event.PAGED, *chances, most))
        return Delays(tuple(delays), most)

    def _start(self) -> SimulatedGap:
        tuned, holdout = self.draw_tuned(self.rng), self.draw_holdout(self.rng)
        return SimulatedGap(self.rng, tuned, holdout, self.repeats, self.policy, self.noise)

"""One simulated tier, taken through the same state machine as the daemon's."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from itertools import count

import numpy as np
from numpy.random import Generator

from driftwatch.app.simulation.suites import Suite, as_counts, noisy
from driftwatch.monitors.drift.tier import TierState, decide
from driftwatch.records.counts import Counts
from driftwatch.stats.exact import Array
from driftwatch.stats.falls import Fall
from driftwatch.stats.history import HISTORY_RUNS, REFERENCE_RUNS, History, Layout
from driftwatch.stats.inquiry import Plan, answer
from driftwatch.stats.policy import Policy

START = datetime(2000, 1, 1, tzinfo=UTC)  # decisions read only the order of runs' times


class Event(Enum):
    NOTHING = auto()
    PAGED = auto()
    RESOLVED = auto()


class SimulatedTier:
    """Chances are of each case's passing. Shaped (runs, cases), they differ from run to run."""

    def __init__(
        self, rng: Generator, suite: Suite, repeats: int, policy: Policy, noise: float = 0
    ) -> None:
        """A run's attempts share `noise`. Its fresh attempts do too, which is the worst case."""
        self.state = TierState()
        self._noise = noise
        self.extra_calls = 0
        self._rng, self._suite, self._repeats, self._policy = rng, suite, repeats, policy
        self._layout = Layout(suite.columns)
        self._index = {scope.name: index for index, scope in enumerate(self._layout.cases)}
        self._numbers = count()
        # The runs that the daemon would read, as `History` holds them.
        self._running = np.zeros((HISTORY_RUNS + 2 * REFERENCE_RUNS + 2, *suite.baseline.shape))
        self._run_ids: list[str] = []
        self._times: list[datetime] = []

    @property
    def history(self) -> History:
        running = self._running[: len(self._run_ids) + 1]
        return History(self._layout, self._suite.baseline, running, self._run_ids, self._times)

    def skip(self, chances: Array, runs: int) -> None:
        """Runs that only add to the history."""
        for counts in self._suite.attempted(
            self._rng, self._each_run(chances, runs), self._repeats
        ):
            self._add(counts)

    def run(self, chances: Array, runs: int) -> Iterator[Event]:
        """Decide after each run."""
        each_run = self._each_run(chances, runs)
        drawn = self._suite.attempted(self._rng, each_run, self._repeats)
        for counts, now in zip(drawn, each_run, strict=True):
            self._add(counts)
            yield self._decide(now)

    def runs_until(self, event: Event, chances: Array, most: int) -> int | None:
        events = enumerate(self.run(chances, most), 1)
        return next((number for number, each in events if each is event), None)

    def _add(self, counts: Array) -> None:
        held, fall = len(self._run_ids), self.state.fall
        self._running[held + 1] = self._running[held] + counts
        number = next(self._numbers)
        self._times.append(START + timedelta(hours=number))
        self._run_ids.append(str(number))
        for index in reversed(range(REFERENCE_RUNS, held + 1 - HISTORY_RUNS)):
            if not (fall and 0 <= int(self._run_ids[index]) - int(fall.run_id) < REFERENCE_RUNS):
                self._drop(index)

    def _drop(self, index: int) -> None:
        running = self._running[: len(self._run_ids) + 1]
        running[index + 1 : -1] = running[index + 2 :] - (running[index + 1] - running[index])
        del self._run_ids[index], self._times[index]

    def _decide(self, chances: Array) -> Event:
        def attempt(plan: Plan) -> Counts:
            self.extra_calls += sum(plan.values())
            repeats = np.zeros(len(chances), int)
            repeats[[self._index[case_id] for case_id in plan]] = list(plan.values())
            counts = self._suite.attempted(self._rng, chances, repeats)
            return as_counts(self._suite.columns, counts)

        decision = answer(decide(self.state, self.history, self._policy), attempt)
        self.state = self.state.after(decision)
        if isinstance(decision.found, Fall):
            return Event.PAGED
        return Event.RESOLVED if decision.recovered else Event.NOTHING

    def _each_run(self, chances: Array, runs: int) -> Array:
        each_run = noisy(self._rng, chances, self._noise, runs)
        return np.broadcast_to(each_run, (runs, chances.shape[-1]))

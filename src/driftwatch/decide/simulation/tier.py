"""One simulated tier, taken through the same state machine as the daemon's."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from itertools import count

import numpy as np
from numpy.random import Generator

from driftwatch.decide.exact import Array
from driftwatch.decide.falls import Fall
from driftwatch.decide.history import HISTORY_RUNS, History, Layout
from driftwatch.decide.inquiry import Plan, answer
from driftwatch.decide.policy import Policy
from driftwatch.decide.simulation.suites import Suite, attempted, counted
from driftwatch.decide.tier import TierState, decide
from driftwatch.records.counts import Counts

START = datetime(2000, 1, 1, tzinfo=UTC)  # decisions read only the order of runs' times


class Event(Enum):
    NOTHING = auto()
    PAGED = auto()
    RESOLVED = auto()


class SimulatedTier:
    def __init__(self, rng: Generator, suite: Suite, repeats: int, policy: Policy) -> None:
        self.state = TierState()
        self.extra_calls = 0
        self._rng, self._suite, self._repeats, self._policy = rng, suite, repeats, policy
        self._layout = Layout(suite.columns)
        self._index = {column.case_id: index for index, column in enumerate(suite.columns)}
        self._running = np.zeros((2 * HISTORY_RUNS + 1, *suite.baseline.shape))
        self._run_ids: list[str] = []
        self._numbers = count()
        self._times: list[datetime] = []

    def skip(self, chances: Array, runs: int) -> None:
        """Runs that only add to the history."""
        for counts in self._draw(chances, runs):
            self._add(counts)

    def run(self, chances: Array, runs: int) -> Iterator[Event]:
        """Decide after each run. Chances shaped (runs, cases) differ from run to run."""
        each_run = np.broadcast_to(chances, (runs, chances.shape[-1]))
        for counts, now in zip(self._draw(chances, runs), each_run, strict=True):
            self._add(counts)
            yield self._decide(now)

    def runs_until(self, event: Event, chances: Array, most: int) -> int | None:
        events = enumerate(self.run(chances, most), 1)
        return next((number for number, each in events if each is event), None)

    def _draw(self, chances: Array, runs: int) -> Array:
        each_run = np.broadcast_to(chances, (runs, chances.shape[-1]))
        return attempted(self._rng, each_run, self._repeats)

    def _add(self, counts: Array) -> None:
        if len(self._run_ids) + 1 == len(self._running):
            self._running = np.roll(self._running, -HISTORY_RUNS, axis=0)
            del self._run_ids[:HISTORY_RUNS], self._times[:HISTORY_RUNS]
        held = len(self._run_ids)
        self._running[held + 1] = self._running[held] + counts
        self._times.append(START + timedelta(hours=next(self._numbers)))
        self._run_ids.append(self._times[-1].isoformat())

    def _history(self) -> History:
        held = len(self._run_ids)
        first = max(held - HISTORY_RUNS, 0)
        running, ids = self._running[first : held + 1], self._run_ids[first:]
        return History(self._layout, self._suite.baseline, running, ids, self._times[first:])

    def _decide(self, chances: Array) -> Event:
        def attempt(plan: Plan) -> Counts:
            indices = [self._index[case_id] for case_id in plan]
            self.extra_calls += sum(plan.values())
            columns = [self._suite.columns[index] for index in indices]
            return counted(self._rng, columns, chances[indices], np.array(list(plan.values())))

        decision = answer(decide(self.state, self._history(), self._policy), attempt)
        self.state = self.state.after(decision)
        if isinstance(decision.found, Fall):
            return Event.PAGED
        return Event.RESOLVED if decision.recovered else Event.NOTHING

"""One simulated signal on one tier, under the daemon's own decision."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from driftwatch.monitors.signals import statistics as signals
from driftwatch.monitors.signals.statistics import Result, Track, Watched
from driftwatch.records.counts import CaseCounts, Counts
from driftwatch.records.signals import TIMES, Figure, SignalRule
from driftwatch.stats.inquiry import Plan, answer
from driftwatch.stats.policy import Policy

_DAY = 86400


@dataclass(frozen=True, slots=True)
class Source:
    """Values are log-normal. A run's attempts, fresh ones included, share its luck."""

    cases: int = 20
    repeats: int = 3
    hours_apart: float = 1
    attempt_noise: float = 0.3  # the standard deviation of one attempt's logarithm
    run_factor: float = 1  # runs move this many times what their attempts explain
    daily_cycle: float = 0  # 0.2 is ±20%


def simulate(
    source: Source,
    rule: SignalRule,
    policy: Policy,
    pages: bool,
    factor: Callable[[int], float],
    seed: int,
) -> Iterator[Result | None]:
    """What each run after a baseline leads to. `factor` gives the true level at a run's number."""
    rng, name = np.random.default_rng(seed), rule.name
    ids = [f"case-{n}" for n in range(source.cases)]
    sizes, phase = rng.normal(0 if name in TIMES else 5, 0.5, len(ids)), rng.uniform(0, _DAY)
    explained = source.attempt_noise / math.sqrt(source.cases * source.repeats)

    def luck(at: float) -> float:
        cycle = 1 + source.daily_cycle * math.sin(2 * math.pi * (at + phase) / _DAY)
        return math.log(cycle) + rng.normal(0, explained * math.sqrt(source.run_factor**2 - 1))

    def measure(shift: float, repeats: int) -> Counts:
        logs = sizes[:, None] + shift + rng.normal(0, source.attempt_noise, (len(ids), repeats))
        values = logs if name in TIMES else np.exp(logs)
        means = np.exp(values.mean(1)) if name in TIMES else values.mean(1)
        deviations = values.std(1, ddof=1) if repeats > 1 else np.zeros(len(ids))
        return {
            i: CaseCounts("", "", repeats, figures={name: Figure(mean, deviation, repeats)})
            for i, mean, deviation in zip(ids, means.tolist(), deviations.tolist(), strict=True)
        }

    reference = signals.figures_of(measure(luck(0), 10), name)
    track, told, number, shift = Track(0), None, 0, 0.0

    def attempt(plan: Plan) -> Counts:
        return measure(shift, plan[ids[0]])

    while True:
        at = (number + 1) * source.hours_apart * 3600
        shift = luck(at) + math.log(factor(number))
        figures = signals.figures_of(measure(shift, source.repeats), name)
        point = signals.point_of(name, at, figures, reference)
        assert point
        track = track.with_point(point, in_incident=told is not None)
        watched = Watched(rule, policy.after(len(track.points)).chance, reference, track, told)
        outcome = answer(signals.decide([watched], ids, source.repeats), attempt).get(name)
        if outcome:
            track = signals.settled(track, outcome)
            if outcome.shift and not pages:
                track = signals.restarted(track, outcome.shift)
            elif outcome.shift or outcome.result is Result.RECOVERED:
                told = outcome.shift
        yield outcome.result if outcome else None
        number += 1

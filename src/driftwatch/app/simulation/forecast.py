"""What one watch can expect of its own baseline, history and schedule."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from driftwatch.app.simulation.critical import critical_pages
from driftwatch.app.simulation.holdout import GapTrials
from driftwatch.app.simulation.suites import Likeness, with_one_broken
from driftwatch.app.simulation.trials import (
    QUIET_RUNS,
    Delays,
    Estimate,
    Trials,
    broad_fall,
    no_change,
)
from driftwatch.monitors.critical.statistics import CriticalPolicy
from driftwatch.records.counts import Counts
from driftwatch.stats.policy import Policy

FALLS = (0.03, 0.05, 0.1, 0.2)
GAPS = (0.05, 0.1, 0.15, 0.2, 0.3)

# For how many runs a planted change is watched.
_FALL_HORIZON = 60
_BREAK_HORIZON = 10
_GAP_HORIZON = 4

# Large suites get fewer trials, so that a forecast takes seconds at any size. Work is counted in
# cases, never timed: the same watch must get the same forecast on any machine.
_OVERHEAD = 36  # what deciding on a run costs besides its cases, in cases
_QUIET_WORK = 250_000
_CATCHING_WORK = 1_600
_GAP_WORK = 80_000
_LIFE = 500  # runs of one unchanged suite, before another is drawn
_GAP_LIFE = 26
_CRITICAL_WORK = 2_000_000
_CRITICAL_LIFE = 200_000


@dataclass(frozen=True, slots=True)
class Past:
    """What a tier's own runs have shown since the baseline."""

    runs: int
    counts: Counts  # of all those runs together
    noise: float  # that the attempts of a run share


NO_PAST = Past(0, {}, 0)


@dataclass(frozen=True, slots=True)
class Catch:
    fall: float | None  # of the whole suite's rate; None where one steady case breaks
    delays: Delays


@dataclass(frozen=True, slots=True)
class Sizing:
    cases: int
    repeats: int
    catches: tuple[Catch, ...]


@dataclass(frozen=True, slots=True)
class Forecast:
    quiet_runs: int  # how many runs of an unchanged system were simulated
    false_pages: Estimate  # a year
    extra_calls: float  # as a share of the planned calls
    sizings: tuple[Sizing, ...]  # as it is, then with twice the repeats, then twice the cases


def forecast_drift(
    baseline: Counts,
    repeats: int,
    policy: Policy,
    runs_per_year: float,
    effort: float = 1,
    past: Past = NO_PAST,
) -> Forecast:
    likeness, cases = Likeness(baseline, past.counts), len(baseline)
    quiet_runs = max(past.runs, QUIET_RUNS)
    trials = Trials(
        np.random.default_rng(0), likeness.draw, repeats, policy, past.noise, quiet_runs
    )
    runs = _some(_QUIET_WORK * effort, cases, least=100)
    suites = max(runs // _LIFE, 4)
    quiet = trials.unchanged(suites, runs // suites)

    def sizing(each: Trials, size: int) -> Sizing:
        count = _some(_CATCHING_WORK * effort, size, least=5)
        catches = [Catch(None, each.catching(with_one_broken, count, _BREAK_HORIZON))]
        delays = None
        for fall in FALLS:
            # Where a fall was always caught at once, a larger one is too.
            if delays is None or delays.quantile(1) != 1:
                delays = each.catching(broad_fall(fall), count, _FALL_HORIZON)
            catches.append(Catch(fall, delays))
        return Sizing(size, each.repeats, tuple(catches))

    return Forecast(
        suites * quiet.runs,
        quiet.pages_a_year(runs_per_year),
        quiet.extra_share.value,
        (
            sizing(trials, cases),
            sizing(replace(trials, repeats=2 * repeats), cases),
            sizing(replace(trials, draw=likeness.draw_doubled), 2 * cases),
        ),
    )


def forecast_gap(
    tuned: Counts,
    holdout: Counts,
    repeats: int,
    policy: Policy,
    runs_per_year: float,
    effort: float = 1,
) -> Forecast:
    """The falls planted are of the holdout alone. Its batches are taken as one."""
    sealed, cases = Likeness(holdout), len(holdout)
    trials = GapTrials(np.random.default_rng(0), Likeness(tuned).draw, sealed.draw, repeats, policy)
    runs = _some(_GAP_WORK * effort, len(tuned) + cases, least=2 * _GAP_LIFE)
    quiet = trials.unchanged(runs // _GAP_LIFE, _GAP_LIFE)

    def sizing(each: GapTrials, size: int) -> Sizing:
        count = _some(_CATCHING_WORK * effort, len(tuned) + size, least=5)
        catches = (
            Catch(fall, each.catching(no_change, broad_fall(fall), count, _GAP_HORIZON))
            for fall in GAPS
        )
        return Sizing(size, each.repeats, tuple(catches))

    return Forecast(
        len(quiet.pages) * quiet.runs,
        quiet.pages_a_year(runs_per_year),
        quiet.extra_share.value,
        (
            sizing(trials, cases),
            sizing(replace(trials, repeats=2 * repeats), cases),
            sizing(replace(trials, draw_holdout=sealed.draw_doubled), 2 * cases),
        ),
    )


def forecast_critical(
    baseline: Counts,
    since: Counts,
    runs_per_year: Mapping[str, float],
    policy: CriticalPolicy,
    effort: float = 1,
) -> float:
    """`critical` pages in the year after a baseline, given the runs a year of each such case."""
    rng, likeness = np.random.default_rng(0), Likeness(baseline, since)
    places = {case_id: index for index, case_id in enumerate(baseline)}
    # A very fast schedule is simulated for a part of the year, which overstates its pages.
    lives = {i: min(math.ceil(runs), _CRITICAL_LIFE) for i, runs in runs_per_year.items()}
    years = max(round(_CRITICAL_WORK * effort / sum(runs + 500 for runs in lives.values())), 1)
    pages = 0.0
    for _ in range(years):
        chances = likeness.draw(rng).chances
        for case_id, runs in lives.items():
            chance, approved = float(chances[places[case_id]]), baseline[case_id].tally
            paged = critical_pages(rng, policy, chance, approved, runs)
            pages += paged * runs_per_year[case_id] / runs
    return pages / years


def _some(work: float, cases: int, least: int) -> int:
    return max(round(work / (cases + _OVERHEAD)), least)

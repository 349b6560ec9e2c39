import math
from itertools import islice
from statistics import fmean, geometric_mean, stdev

import pytest

from bench.simulated_signals import Source, simulate
from driftwatch.engine.config.signals import SignalSettings, signal_rules
from driftwatch.monitors.signals.statistics import Result
from driftwatch.records.cases import Tier
from driftwatch.records.signals import with_numbers
from driftwatch.stats.policy import Policy

POLICY = Policy.for_signal(0.5, 1, {Tier.FULL: 8760}, Tier.FULL, 1)


def results(source, factor, runs, seed=0, name="latency", tolerance="50%"):
    named = {name: SignalSettings(tolerance=tolerance)} if tolerance else {}
    rule = signal_rules(named, {})[name]
    return list(islice(simulate(source, rule, POLICY, bool(named), factor, seed), runs))


def test_figures_are_the_mean_and_deviation_and_a_time_is_averaged_as_logarithms():
    values, figures = [0.5, 2.0, 3.0, 40.0], {}
    for value in values:
        figures = with_numbers(figures, {"latency": value, "score": -value})
    assert figures["score"] == pytest.approx((-fmean(values), stdev(values), 4))
    assert figures["latency"] == pytest.approx(
        (geometric_mean(values), stdev(map(math.log, values)), 4)
    )


@pytest.mark.parametrize("seed", range(5))
def test_doubled_latency_pages_within_two_runs_once_and_then_recovers(seed):
    found = results(Source(), lambda run: 2 if 30 <= run < 50 else 1, 55, seed)
    assert Result.MOVED in found[30:32]
    assert Result.RECOVERED in found[50:53]
    assert (found.count(Result.MOVED), found.count(Result.RECOVERED)) == (1, 1)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("run_factor", [1, 5])
def test_daily_cycle_and_shared_luck_never_page(seed, run_factor):
    source = Source(run_factor=run_factor, daily_cycle=0.2)
    assert Result.MOVED not in results(source, lambda run: 1, 200, seed, tolerance="20%")


def test_slow_creep_is_not_learned_as_usual():
    source = Source(hours_apart=24)
    assert Result.MOVED in results(source, lambda run: 1.03**run, 30)
    assert Result.MOVED in results(source, lambda run: 1.03**run, 18, name="completion_tokens")


def test_unnamed_latency_under_a_quarter_second_costs_no_call_and_no_notice():
    def tiny(run):
        return 0.01 if run < 300 or run % 20 < 10 else 0.1

    assert not any(results(Source(), tiny, 340, tolerance=None)[200:])

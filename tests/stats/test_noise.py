import numpy as np
import pytest
from scipy import stats

from bench.simulated_suites import typical_suite
from driftwatch.app.simulation.suites import lowered
from driftwatch.app.simulation.tier import SimulatedTier
from driftwatch.stats.noise import Noise, learn
from tests.support.histories import NIGHTLY, SimulatedWatch, cases


def started(noise=0, runs=60, size=200, seed=0):
    rng = np.random.default_rng(seed)
    suite = typical_suite(rng, size)
    tier = SimulatedTier(rng, suite, 3, NIGHTLY, noise)
    tier.skip(suite.chances, runs)
    return tier, suite.chances


def learned(tier):
    return learn(tier.history, 0.2).quantile(0.5)


@pytest.mark.parametrize("noise", [0, 0.25, 0.5])
def test_the_noise_that_runs_share_is_learned(noise):
    assert learned(started(noise, 128)[0]) == pytest.approx(noise, abs=0.11)


def test_a_young_watch_does_not_know_its_noise_and_assumes_a_little():
    young, older = (learn(started(0.5, runs)[0].history, 0.2) for runs in (10, 11))
    assert (young.is_learned, young.quantile(0.5), older.is_learned) == (False, 0.2, True)


@pytest.mark.parametrize("fall", [0.03, 0.1, 0.6])
@pytest.mark.parametrize("runs", [1, 2, 40])
def test_a_fall_that_lasts_is_not_learned_as_noise(fall, runs):
    tier, chances = started(runs=15, size=2000)
    tier.skip(lowered(chances, fall), runs)
    assert learned(tier) <= 0.04


def test_cases_that_break_one_by_one_are_not_learned_as_noise():
    watch = SimulatedWatch(cases(20))
    for broken in range(6):
        watch.skip(cases(20) | cases(broken, 0), 5)
    assert learn(watch.history(), 0.2).quantile(0.5) == 0.2  # the prior's median


def test_a_creep_is_not_learned_as_noise():
    tier, chances = started(size=2000)
    tier.skip(np.array([lowered(chances, run / 700) for run in range(70)]), 70)
    assert learned(tier) <= 0.04


def test_one_outage_is_not_learned_as_noise():
    tier, chances = started(size=2000)
    tier.skip(lowered(chances, 0.4), 1)
    tier.skip(chances, 10)
    assert learned(tier) <= 0.04


def test_the_adjustment_adds_the_variances_of_a_normal_estimate():
    size, error, noise, exposure = 1.2, 0.3, 0.25, 1.1
    independent = stats.norm.sf(size / error)
    assert Noise.assumed(0).adjusted(independent, size, exposure) == pytest.approx(independent)
    expected = stats.norm.sf(size / np.sqrt(error**2 + 1.25 * exposure * noise**2))
    assert Noise.assumed(noise).adjusted(independent, size, exposure) == pytest.approx(expected)

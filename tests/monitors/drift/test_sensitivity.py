from dataclasses import replace

import numpy as np

from bench.simulated_suites import typical_suite
from driftwatch.app.simulation.suites import lowered
from driftwatch.app.simulation.tier import Event, SimulatedTier
from driftwatch.monitors.drift.comparison import Comparison
from driftwatch.monitors.drift.sensitivity import sensitivity
from driftwatch.records.counts import Tally
from tests.support.histories import NIGHTLY, SimulatedWatch, cases


def estimated(seed=0, runs=30, noise=0):
    rng = np.random.default_rng(seed)
    suite = typical_suite(rng, 40)
    tier = SimulatedTier(rng, suite, 3, NIGHTLY, noise)
    tier.skip(suite.chances, runs)
    return sensitivity(Comparison(tier.history, NIGHTLY), 3), tier, suite.chances


def test_the_estimated_fall_is_caught_about_four_times_in_five():
    caught = [
        tier.runs_until(Event.PAGED, lowered(chances, found.smallest_fall), 1) == 1
        for found, tier, chances in map(estimated, range(80))
    ]
    assert 0.65 < np.mean(caught) < 0.95


def test_more_cases_or_repeats_see_more_and_shared_noise_sees_less():
    quiet, noisy = (estimated(noise=noise)[0] for noise in (0, 0.8))
    assert quiet.with_twice_the_cases < quiet.smallest_fall >= quiet.with_twice_the_repeats
    assert quiet.smallest_fall < noisy.smallest_fall
    assert quiet.noise.deviation < noisy.noise.deviation


def test_a_young_watch_reports_no_noise():
    found = estimated(runs=4)[0]
    assert (found.noise, found.runs_to_learn_noise) == (None, 7)
    assert "not known yet" in found.noise_in_words


def test_a_suite_that_always_fails_can_see_no_fall():
    history = SimulatedWatch(cases(3, 0)).skip(cases(3, 0), 2).history()
    assert sensitivity(Comparison(history, NIGHTLY), 3).smallest_fall is None


def test_a_reported_level_with_no_attempts_is_left_out():
    watch = SimulatedWatch(cases(10))
    fall = watch.run(cases(10) | {"a2": 0})
    fall = replace(fall, reported=(replace(fall.reported[0], tally=Tally()),))
    with np.errstate(all="raise"):
        assert 0 < sensitivity(Comparison(watch.history(), NIGHTLY, fall), 3).smallest_fall < 0.5

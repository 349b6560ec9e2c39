import numpy as np

from driftwatch.app.simulation.forecast import Past, forecast_drift
from driftwatch.app.simulation.suites import Likeness, as_counts
from driftwatch.records.counts import Tally
from tests.support.histories import NIGHTLY, cases, measured


def test_runs_since_the_baseline_correct_what_it_suggests():
    suite = Likeness(measured(cases(9), 10), measured(cases(9, 0.8), 300))
    assert set(suite.draw(np.random.default_rng(0)).chances) == {0.8}


def test_noise_that_the_history_showed_makes_the_forecast_less_hopeful():
    def first_run(noise):
        past = Past(30, measured(cases(40, 0.5), 90), noise)
        forecast = forecast_drift(measured(cases(40, 0.5), 10), 3, NIGHTLY, 365, 0.01, past)
        return forecast.sizings[0].catches[-1].delays.share_within(1).value

    assert first_run(0.8) < first_run(0)


def test_a_judged_criterion_is_simulated_with_its_share_of_the_failures():
    criteria = {"faithful": Tally(900, 100)}
    baseline = {"a0": measured({"a0": 0.6}, 1000)["a0"]._replace(criteria=criteria)}
    rng = np.random.default_rng(0)
    for suite in (Likeness(baseline).draw(rng), Likeness(baseline).draw_doubled(rng)):
        for case in as_counts(suite.columns, suite.attempted(rng, suite.chances, 10_000)).values():
            assert 0.88 < case.criteria["faithful"].rate < 0.92


def test_a_clean_case_is_trusted_more_among_steady_cases_than_among_noisy_ones():
    def expected(others):
        likeness, rng = Likeness(measured(others | {"z": 1}, 10)), np.random.default_rng(0)
        return np.mean([likeness.draw(rng).chances[-1] for _ in range(200)])

    assert expected(cases(200, 0.8)) < 0.9 < 0.995 < expected(cases(200))

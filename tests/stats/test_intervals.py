import numpy as np
import pytest
from scipy import stats

from driftwatch.records.counts import Tally
from driftwatch.stats.intervals import interval


def test_no_verdicts_give_no_interval():
    assert interval([]) is None
    assert interval([Tally()]) is None


@pytest.mark.parametrize(("passed", "failed"), [(0, 3), (1, 0), (18, 0), (35, 1), (418, 82)])
def test_agrees_with_scipy(passed, failed):
    expected = stats.binomtest(passed, passed + failed).proportion_ci(method="wilsoncc")
    assert interval([Tally(passed, 0), Tally(0, failed)]) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "chances",
    [[0.5], [0.99] * 6, [0.9] * 6, [0.5] * 40, [0.97] * 40, [0.99] * 4 + [0.6, 0.01]],
)
@pytest.mark.parametrize("repeats", [1, 3, 10])
def test_holds_the_true_rate_in_95_runs_of_100(chances, repeats):
    runs = np.random.default_rng(3).binomial(repeats, chances, (2000, len(chances))).sum(axis=1)
    attempts, truth = repeats * len(chances), np.mean(chances)
    intervals = [interval([Tally(passed, attempts - passed)]) for passed in runs.tolist()]
    # The allowance is the noise of 2,000 runs.
    assert np.mean([lower <= truth <= upper for lower, upper in intervals]) >= 0.94

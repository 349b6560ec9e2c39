import numpy as np
import pytest

from driftwatch.stats.exact import p_worse
from driftwatch.stats.significance import WEIGHTED_SHARE, has_fallen, log_odds, weights_of


def counts(attempts, failures):
    return np.array([np.full(len(failures), attempts), failures], float)


def test_five_failures_of_steady_cases_say_more_than_five_of_flaky_ones():
    before = counts(100, [0] * 10 + [33] * 10)
    assert has_fallen(before, counts(3, [1] * 5 + [0] * 5 + [1] * 10), 1e-6)
    assert not has_fallen(before, counts(3, [0] * 10 + [2] * 5 + [1] * 5), 0.01)


def test_a_fall_of_flaky_cases_alone_is_still_seen():
    assert has_fallen(counts(100, [1] * 10 + [50] * 10), counts(3, [0] * 10 + [3] * 10), 1e-6)


def test_an_unchanged_suite_reaches_a_level_no_more_often_than_that():
    rng = np.random.default_rng(0)
    failing = np.array([0.01] * 28 + [0.2, 0.5, 0.8] * 4)
    draws = [[counts(n, rng.binomial(n, failing)) for n in (10, 3)] for _ in range(2000)]
    assert 0.01 < np.mean([has_fallen(*each, 0.05) for each in draws]) <= 0.05


def test_the_bounds_never_change_an_answer():
    rng, answers = np.random.default_rng(1), set()
    for _ in range(150):
        failing = np.append(rng.choice([0.01, 0.1, 0.5, 0.95], rng.integers(1, 60)), [0.03, 0.5])
        late, worse = rng.choice([3, 12, 200]), failing + rng.choice([0, 0.01, 0.04])
        before = counts(300, rng.binomial(300, failing))
        after = counts(late, rng.binomial(late, worse))
        p_value = min(
            p_worse(before, after, weights_of(before + after)) / WEIGHTED_SHARE,
            p_worse(before, after) / (1 - WEIGHTED_SHARE),
        )
        for level in (0.05, 1e-3, 1e-6):
            answers.add(answer := has_fallen(before, after, level))
            assert answer == (p_value < level)
    assert answers == {True, False}


def test_the_size_of_a_fall_is_its_log_odds_ratio():
    before, after = counts(9000, [900, 4500]), counts(4000, [1000, 3000])
    assert log_odds(before, after, np.array([3, 1])) == pytest.approx(np.log(3), abs=0.01)

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from driftwatch.stats.exact import SMALLEST_P, is_better, is_worse, p_higher, p_worse, shortfall


def counts(most):
    return st.integers(0, most).flatmap(lambda n: st.tuples(st.just(n), st.integers(0, n)))


def arrays(strata):
    """From each case's (attempts, failures) before and after."""
    return tuple(np.array(side, float).T for side in zip(*strata, strict=True))


def enumerated(strata):
    """Deals each case's failures to its attempts in every possible way."""
    landings = [
        [sum(slot >= early for slot in slots) for slots in combinations(range(early + late), a + b)]
        for (early, a), (late, b) in strata
    ]
    observed = sum(failed for _, (_, failed) in strata)
    totals = [sum(each) for each in product(*landings)]
    return Fraction(sum(total >= observed for total in totals), len(totals))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(counts(4), counts(3)), min_size=1, max_size=3))
def test_agrees_with_enumeration(strata):
    assert p_worse(*arrays(strata)) == pytest.approx(float(enumerated(strata)), rel=1e-9)


scores = st.lists(st.integers(-3, 9), max_size=3)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(scores, scores), max_size=3))
def test_any_scores_agree_with_enumeration(cases):
    sums = [map(sum, combinations(earlier + later, len(later))) for earlier, later in cases]
    totals = np.array([sum(each) for each in product(*sums)])
    observed = sum(sum(later) for _, later in cases)
    assert p_higher(cases) == pytest.approx((totals >= observed).mean())


def test_ranks_of_one_case_are_the_mann_whitney_test():
    earlier, later = [1, 2, 3, 5, 6, 8, 9, 12], [4, 7, 10, 11, 13]
    expected = stats.mannwhitneyu(later, earlier, alternative="greater", method="exact").pvalue
    assert p_higher([(earlier, later)]) == pytest.approx(expected)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(counts(30), counts(12), st.integers(1, 10)), min_size=1, max_size=12))
def test_weighted_failures_are_scores(cases):
    scored = [[[w] * failed + [0] * (n - failed) for n, failed in sides] for *sides, w in cases]
    weights = np.array([case[2] for case in cases], float)
    found = p_worse(*arrays([case[:2] for case in cases]), weights)
    assert found == pytest.approx(p_higher(scored), rel=1e-9)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(counts(400), counts(200))
def test_one_case_is_fishers_exact_test(before, after):
    table = [[failed, attempts - failed] for attempts, failed in (after, before)]
    expected = stats.fisher_exact(table, alternative="greater").pvalue
    assert p_worse(*arrays([(before, after)])) == pytest.approx(max(expected, SMALLEST_P), rel=1e-7)


@pytest.mark.parametrize("fall", [0, 0.02, 0.05])
def test_a_large_suite_agrees_with_scipys_distributions_far_into_the_tail(fall):
    rng = np.random.default_rng(1)
    chances = rng.uniform(0.1, 0.9, 300)
    earlier, later = rng.binomial(100, chances), rng.binomial(24, chances + fall)
    expected = np.ones(1)
    for failures in earlier + later:
        expected = np.convolve(expected, stats.hypergeom.pmf(range(25), 124, failures, 24))
    before, after = np.array([[100] * 300, earlier], float), np.array([[24] * 300, later], float)
    assert p_worse(before, after) == pytest.approx(expected[later.sum() :].sum(), rel=1e-7, abs=0)


def test_the_shortcuts_never_change_an_answer():
    rng = np.random.default_rng(2)
    answers = set()
    for _ in range(3000):
        size = rng.integers(2, 30)
        chances = rng.choice(rng.choice([0.01, 0.2, 0.5, 0.8, 0.99], 2), size)
        early, late = rng.choice([1, 3, 10, 300]), rng.choice([1, 3, 12, 200])
        worse = np.minimum(chances + rng.choice([0, 0.03, 0.2]), 1)
        before = np.array([[early] * size, rng.binomial(early, chances)], float)
        after = np.array([[late] * size, rng.binomial(late, worse)], float)
        p_value = p_worse(before, after)
        for level in (0.05, 0.02, 0.001, 1e-6):
            answers.add(answer := is_worse(before, after, level))
            assert answer == (p_value < level)
    assert answers == {True, False}


def test_a_rise_is_better_and_not_worse():
    before, after = arrays([((10, 10), (9, 0))])
    assert p_worse(before, after) == 1
    assert is_better(before, after, 0.001)


def test_errors_cannot_tilt_a_shortfall():
    # The easy case mostly erred: pooling the attempts would show a fall from 50% to 10%.
    assert shortfall(*arrays([((10, 0), (1, 0)), ((10, 10), (9, 9)), ((10, 0), (0, 0))])) == 0

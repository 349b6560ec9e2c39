import random
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import accuracy_score, cohen_kappa_score, recall_score

from driftwatch.monitors.judge.agreement import (
    Cells,
    TrustBars,
    cells_of,
    doubts,
    kappa,
    lean,
    length_bias,
)

BARS = TrustBars(20, 5, Fraction(9, 10), Fraction(8, 10), 0)


@pytest.mark.parametrize("seed", range(10))
def test_figures_match_scikit_learn_and_scipy(seed):
    draw = random.Random(seed).random
    people = [draw() < 0.7 for _ in range(20 + 15 * seed)]
    judge = [each if draw() < 0.8 else not each for each in people]
    cells = cells_of(zip(people, judge, strict=True))
    assert cells.agreement.value == pytest.approx(accuracy_score(people, judge))
    assert cells.fail_recall.value == pytest.approx(recall_score(people, judge, pos_label=False))
    assert kappa(cells).value == pytest.approx(cohen_kappa_score(people, judge))
    bounds = stats.binomtest(cells.agreed, cells.total).proportion_ci(method="wilsoncc")
    assert (cells.agreement.lower, cells.agreement.upper) == pytest.approx(bounds, abs=1e-6)
    mcnemar = stats.binomtest(cells.false_pass, cells.false_pass + cells.false_fail)
    assert lean(cells).p == pytest.approx(mcnemar.pvalue)


def test_interval_of_kappa_matches_a_bootstrap_on_many_labels():
    cells = Cells(200, 150, 20, 30)
    people, judge = np.repeat([1, 0, 0, 1], cells), np.repeat([1, 0, 1, 0], cells)

    def by_definition(a, b, axis):
        chance = a.mean(axis) * b.mean(axis) + (1 - a.mean(axis)) * (1 - b.mean(axis))
        return ((a == b).mean(axis) - chance) / (1 - chance)

    found = stats.bootstrap((people, judge), by_definition, paired=True, rng=0).confidence_interval
    assert (kappa(cells).lower, kappa(cells).upper) == pytest.approx(found, abs=0.01)


def test_perfect_agreement_on_few_labels_is_still_uncertain():
    assert kappa(Cells(15, 5)).lower < 0.8
    assert kappa(Cells(20)) is None


def test_trust_holds_at_each_bar_and_not_under_it():
    assert doubts(Cells(14, 4, 1, 1), 0, BARS) == doubts(Cells(15, 5), 0, BARS)
    assert not doubts(Cells(15, 5), 0, BARS).missed
    assert doubts(Cells(14, 5), 0, BARS).lacking
    assert doubts(Cells(30, 4), 0, BARS).lacking
    assert doubts(Cells(12, 5, 0, 3), 0, BARS).missed
    assert doubts(Cells(50, 3, 2, 0), 0, BARS).missed
    assert doubts(Cells(50, 9, 1, 0), 1, BARS).missed


def test_long_replies_that_are_really_better_show_no_bias():
    assert length_bias([(n > 20, n > 20, n) for n in range(40)]).towards is None
    found = length_bias([(False, n >= 12, n) for n in range(20)])
    assert found.towards == "long"
    assert found.p == pytest.approx(stats.fisher_exact([[8, 2], [0, 10]]).pvalue)

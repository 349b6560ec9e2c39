import numpy as np
import pytest

from driftwatch.app.compare.pairing import CaseOrder
from driftwatch.app.compare.statistics import (
    Pair,
    Verdict,
    critical_case_is_worse,
    difference_of,
    more_cases_needed,
    verdict_of,
)
from driftwatch.records.counts import Tally

PASSES, FAILS, ERRS = Tally(3, 0), Tally(0, 3), Tally()
SAME, LOST, GAINED = Pair(PASSES, PASSES), Pair(PASSES, FAILS), Pair(FAILS, PASSES)


def last(pairs, tolerance=0.05):
    return verdict_of(pairs, tolerance, last_look=True)


def test_more_attempts_of_the_same_cases_are_no_further_evidence():
    many = Pair(Tally(1000, 0), Tally(1000, 0))
    assert difference_of([many] * 10) == difference_of([SAME] * 10)
    assert last([many] * 10) is Verdict.INCONCLUSIVE


@pytest.mark.parametrize(
    ("pairs", "verdict"),
    [
        ([SAME] * 90, Verdict.NOT_WORSE),
        ([SAME] * 10 + [GAINED] * 10, Verdict.NOT_WORSE),
        ([SAME] * 20 + [LOST] * 20, Verdict.WORSE),
        ([SAME] * 38 + [LOST] * 2, Verdict.INCONCLUSIVE),
        ([SAME] * 4950 + [LOST] * 50, Verdict.NOT_WORSE),  # a certain fall, within the tolerance
        ([], Verdict.INCONCLUSIVE),
    ],
)
def test_the_verdict_is_the_one_that_the_interval_shows(pairs, verdict):
    assert last(pairs) is verdict
    if found := difference_of(pairs):
        assert found.low <= found.estimate <= found.high
        assert (found.low > -0.05) == (verdict is Verdict.NOT_WORSE)


def test_sampling_goes_on_while_a_certain_fall_may_be_within_the_tolerance():
    pairs = [SAME] * 88 + [LOST] * 12
    assert -0.05 < difference_of(pairs).high < 0
    assert verdict_of(pairs, 0.05, last_look=False) is Verdict.INCONCLUSIVE
    assert last(pairs) is Verdict.WORSE


def test_a_candidate_cannot_pass_by_erring():
    assert last([SAME] * 90 + [Pair(PASSES, ERRS)] * 10) is Verdict.INCONCLUSIVE
    assert last([SAME] * 90 + [Pair(ERRS, PASSES)] * 10) is Verdict.NOT_WORSE


def test_the_forecast_is_exactly_the_cases_that_it_takes():
    more = more_cases_needed([SAME] * 40, 0.02)
    assert last([SAME] * (40 + more), 0.02) is Verdict.NOT_WORSE
    assert last([SAME] * (39 + more), 0.02) is Verdict.INCONCLUSIVE


def test_looking_after_every_case_seldom_accepts_a_fall_beyond_the_tolerance():
    rng, accepted = np.random.default_rng(0), 0
    for _ in range(200):
        pairs = [LOST if lost else SAME for lost in rng.random(60) < 0.21]
        looks = (verdict_of(pairs[:n], 0.2, last_look=False) for n in range(1, 61))
        accepted += Verdict.NOT_WORSE in looks
    assert 0 < accepted <= 10


def test_a_critical_case_is_worse_only_beyond_chance():
    assert critical_case_is_worse(Pair(Tally(12, 0), Tally(0, 12)), 20)
    assert not critical_case_is_worse(Pair(Tally(12, 0), Tally(10, 2)), 1)


def test_critical_cases_go_first_but_count_only_in_their_turn():
    ids = [f"q{n}" for n in range(100)]
    order = CaseOrder.of(ids, ids[:5], seed=0)
    tried = [case_id for batch in order.batches(4) for case_id in batch]
    assert (sorted(tried), set(tried[:5])) == (sorted(ids), set(ids[:5]))
    sample = order.sample(dict.fromkeys(tried[:20], SAME))
    assert 15 <= len(sample) < 20
    assert sample == list(order.shuffled[: len(sample)])

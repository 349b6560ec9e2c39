from datetime import timedelta

import pytest

from driftwatch.monitors.gap.statistics import GapDecision, decide_gap, measure
from driftwatch.records.baselines import GapReference
from driftwatch.records.codec import from_json, to_json
from driftwatch.records.counts import CaseCounts, Tally
from driftwatch.stats.inquiry import answer, result_without_attempts
from tests.support.histories import START, WEEKLY, cases, erring, measured, runs_of

TUNED = cases(12)
HOLDOUT = cases(20, 1, "h") | cases(2, 0, "h")
SLID = HOLDOUT | cases(6, 0, "h")


def reference(tuned=TUNED, holdout=HOLDOUT, batch="first", days=0):
    at = START + timedelta(days=days)
    return GapReference(batch, at, measured(holdout, 10), measured(tuned, 10))


def decision(references, tuned, holdout, now=None, known=None, during_fall=()):
    """`now` gives the chances that differ by the time of the fresh attempts."""
    chances = tuned | holdout | (now or {})
    runs = runs_of(measured(tuned)), runs_of(measured(holdout))
    return answer(
        decide_gap(known, references, *runs, WEEKLY, during_fall),
        lambda plan: measured({i: chances[i] for i in plan}, max(plan.values())),
    )


def decided(references, tuned, holdout, tuned_now=None):
    return decision(references, tuned, holdout, tuned_now).widened


def asks_for_nothing(tuned_runs, holdout_runs):
    inquiry = decide_gap(None, [reference()], tuned_runs, holdout_runs, WEEKLY)
    return result_without_attempts(inquiry) == GapDecision()


def narrowed(gap, holdout, holdout_now=None):
    return decision([reference()], TUNED, holdout, holdout_now, gap).narrowed


def test_an_open_gap_is_found_again_only_when_it_widens_further():
    known = decided([reference()], TUNED, SLID)
    assert decision([reference()], TUNED, SLID, known=known).widened is None
    wider = decision([reference()], TUNED, SLID | cases(12, 0, "h"), known=known).widened
    assert (wider.reference_gap, wider.gap) == pytest.approx((0.1, 0.6))


def test_an_earlier_fall_of_the_tuned_set_does_not_hide_a_later_one_of_the_holdout():
    fallen = TUNED | cases(4, 0)
    assert decided([reference()], fallen, SLID) is None
    assert decision([reference()], fallen, SLID, during_fall=[reference(fallen)]).widened


def test_the_gap_is_of_cases_present_then_and_now():
    tuned = measured(TUNED | {"a99": 0}) | {"a0": CaseCounts("edited", "a", 0, 3)}
    gap = measure([reference()], tuned, measured(SLID | {"h99": 1}))
    assert (gap.tuned_then, gap.tuned_now) == (Tally(110, 0), Tally(33, 0))
    assert (gap.holdout_then, gap.holdout_now) == (Tally(180, 20), Tally(42, 18))
    assert (gap.reference_gap, gap.gap) == pytest.approx((0.1, 0.3))


def test_each_batch_is_measured_against_its_own_reference():
    later = reference(cases(12, 0.5), cases(20, 0.5, "n"), "second", 30)
    gap = measure([reference(), later], measured(TUNED), measured(HOLDOUT | cases(20, 1, "n")))
    assert (gap.reference_gap, gap.gap) == pytest.approx((0.05, 0.05))


def test_nothing_to_compare_is_no_gap():
    assert measure([], measured(TUNED), measured(HOLDOUT)) is None
    assert measure([reference()], {}, measured(HOLDOUT)) is None
    assert asks_for_nothing([], [])


def test_an_unchanged_gap_buys_no_fresh_attempts():
    runs = runs_of(*[measured(TUNED)] * 5), runs_of(*[measured(HOLDOUT)] * 5)
    assert asks_for_nothing(*runs)


def test_a_holdout_fall_that_is_over_buys_no_fresh_attempts():
    holdout = runs_of(measured(SLID), measured(SLID), measured(HOLDOUT))
    assert asks_for_nothing(runs_of(measured(TUNED)), holdout)


def test_a_holdout_that_slides_under_a_perfect_tuned_set_pages():
    assert decided([reference()], TUNED, SLID).widening == pytest.approx(0.2)
    assert decided([reference(holdout=cases(20, 0.9, "h"))], TUNED, cases(20, 0.7, "h"))


def test_a_tuned_set_that_rises_alone_pages():
    holdout = cases(40, 1, "h") | cases(12, 0, "h")
    assert decided([reference(cases(10) | cases(3, 0), holdout)], cases(10), holdout)


@pytest.mark.parametrize("broken", [1, 2, 3, 6])
def test_both_falling_together_is_no_gap_though_their_falls_differ(broken):
    assert decided([reference()], TUNED | cases(broken, 0), SLID) is None


def test_a_shared_fall_that_only_fresh_attempts_show_is_no_gap():
    assert decided([reference()], TUNED, SLID, tuned_now=TUNED | cases(2, 0)) is None


def test_a_small_tuned_fall_does_not_excuse_a_collapse_of_the_holdout():
    assert decided([reference()], TUNED | {"a0": 0}, cases(20, 0, "h"))


def test_sealing_many_more_cases_does_not_dilute_an_older_batch():
    more = cases(400, 1, "n")
    gap = decided([reference(), reference(TUNED, more, "second", 30)], TUNED, SLID | more)
    assert gap.batches == ("first",)


def test_fresh_attempts_that_err_confirm_nothing():
    runs = runs_of(measured(TUNED)), runs_of(measured(SLID))
    inquiry = decide_gap(None, [reference()], *runs, WEEKLY)
    found = answer(inquiry, lambda plan: {i: erring(n) for i, n in plan.items()})
    assert found == GapDecision(hidden_by_errors=True)


def test_a_gap_resolves_only_when_fresh_attempts_show_it_closed():
    gap = decided([reference()], TUNED, SLID)
    assert narrowed(gap, HOLDOUT)
    assert not narrowed(gap, SLID)
    assert not narrowed(gap, HOLDOUT, holdout_now=SLID)
    assert not narrowed(gap, HOLDOUT | cases(4, 0, "h"))


def test_promoting_the_failing_cases_does_not_close_a_gap():
    gap = decided([reference()], TUNED, SLID)
    assert not narrowed(gap, {i: chance for i, chance in SLID.items() if chance})


def test_what_is_stored_comes_back_the_same():
    gap = decided([reference()], TUNED, SLID)
    assert from_json(type(gap), to_json(gap)) == gap

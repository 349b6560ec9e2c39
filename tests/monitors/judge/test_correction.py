import pytest

from driftwatch.monitors.judge.correction import corrected_rate
from driftwatch.records.counts import CaseCounts, Tally
from driftwatch.records.judge_errors import errors_of, judged_part


def labels(true_pass, false_pass, true_fail, false_fail, models=(), fail_weight=1.0):
    rows = [(True, True, 1.0)] * true_pass + [(False, True, 1.0)] * false_pass
    rows += [(False, False, fail_weight)] * true_fail + [(True, False, fail_weight)] * false_fail
    return [errors_of(rows, models)]


LENIENT = labels(60, 20, 20, 0)  # it passes every good reply, and half of the bad ones


def test_a_lenient_judges_rate_is_corrected_down():
    found = corrected_rate(Tally(800, 200), Tally(800, 200), LENIENT)
    assert (found.estimate, found.extrapolated) == (pytest.approx(0.6), False)
    assert 0.5 < found.low < 0.6 < found.high < 0.7


def test_the_interval_holds_the_labels_own_uncertainty():
    endless = Tally(8_000_000, 2_000_000)
    few, many = (corrected_rate(endless, endless, labels(6 * n, 2 * n, 2 * n, 0)) for n in (2, 200))
    assert few.high - few.low > 0.25 > 0.04 > many.high - many.low


def test_a_sample_with_extra_fails_is_weighted_back():
    found = corrected_rate(Tally(800, 200), Tally(800, 200), labels(60, 20, 80, 0, (), 0.25))
    assert (found.estimate, found.extrapolated) == (pytest.approx(0.6), False)


def test_a_fall_since_the_labels_were_made_is_not_hidden():
    found = corrected_rate(Tally(550, 450), Tally(550, 450), LENIENT)
    assert (found.estimate, found.extrapolated) == (pytest.approx(0.1), True)


def test_attempts_that_the_checks_decided_are_left_as_they_are():
    cases = [
        CaseCounts("", "", 800, 300, criteria={"a": Tally(900, 100), "b": Tally(850, 150)}),
        CaseCounts("", "", 900, 0),
    ]
    assert judged_part(cases) == Tally(800, 200)
    found = corrected_rate(Tally(1700, 300), judged_part(cases), LENIENT)
    assert found.estimate == pytest.approx((600 + 900) / 2000)


def test_a_models_own_labels_are_used_where_it_has_enough():
    known, run = [*labels(60, 20, 20, 0, ("a",)), *labels(16, 0, 4, 0, ("b",))], Tally(80, 20)
    own, other = (corrected_rate(run, run, known, [model]) for model in "bc")
    assert (own.estimate, own.labels, own.extrapolated) == (pytest.approx(0.8), 20, False)
    assert (other.labels, other.extrapolated) == (120, True)


@pytest.mark.parametrize("cells", [(10, 0, 0, 0), (0, 10, 0, 0), (0, 0, 0, 10), (5, 5, 5, 5)])
@pytest.mark.parametrize("run", [Tally(50, 0), Tally(0, 50)])
def test_labels_that_show_little_still_give_a_rate_within_its_interval(cells, run):
    found = corrected_rate(run, run, labels(*cells))
    assert 0 <= found.low <= found.estimate <= found.high <= 1


def test_there_is_no_correction_with_too_few_labels_or_no_judge():
    assert corrected_rate(Tally(8, 2), Tally(8, 2), labels(5, 1, 3, 0)) is None
    assert corrected_rate(Tally(8, 2), Tally(), LENIENT) is None

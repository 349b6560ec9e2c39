from functools import partial

import numpy as np

from driftwatch.monitors.drift.recovery import comparable
from driftwatch.records.counts import CaseCounts, Tally
from driftwatch.stats.falls import Fall
from tests.support.histories import HOURLY, SimulatedWatch, cases, erring, measured

TEN = cases(10)
ONE_BROKEN = TEN | {"a2": 0}


def fallen(before, after, quiet=3, **settings):
    watch = SimulatedWatch(before, **settings).skip(before, quiet)
    assert isinstance(watch.run(after), Fall)
    watch.plans.clear()
    return watch


def resolves(watch, chances, fresh=None):
    return bool(watch.skip(chances, 1).decide(fresh or chances).recovered)


def listed(fall):
    return {case.case_id for case in fall.cases}


def test_a_repair_resolves_on_the_first_good_run():
    for broken in (ONE_BROKEN, cases(10, 0.3)):
        assert resolves(fallen(TEN, broken), TEN)


def test_a_repair_resolves_however_long_the_incident_was_open():
    assert resolves(fallen(TEN, ONE_BROKEN).skip(ONE_BROKEN, 200), TEN)


def test_an_unrepaired_fall_buys_no_fresh_attempts():
    watch = fallen(TEN, ONE_BROKEN)
    assert [watch.run(ONE_BROKEN) for _ in range(70)] == [None] * 70
    assert watch.plans == []


def test_a_good_run_that_fresh_attempts_contradict_resolves_nothing():
    watch = fallen(TEN, ONE_BROKEN)
    assert not resolves(watch, TEN, fresh=ONE_BROKEN)
    assert listed(watch.state.fall) == {"a2"}
    assert set(watch.plans[0].values()) == {3}


def test_a_fall_seen_in_runs_of_two_attempts_resolves_on_the_first_good_run():
    assert resolves(fallen(TEN, ONE_BROKEN, 100, repeats=2), TEN)


def test_a_partial_repair_shortens_the_list_and_neither_resolves_nor_pages():
    watch = fallen(TEN, cases(10, 0))
    assert [watch.run(ONE_BROKEN) for _ in range(70)] == [None] * 70
    assert listed(watch.state.fall) == {"a2"}


def test_a_case_that_was_repaired_is_new_harm_when_it_breaks_again():
    watch = fallen(TEN, ONE_BROKEN | {"a5": 0})
    assert watch.run(ONE_BROKEN) is None
    assert listed(watch.run(ONE_BROKEN | {"a5": 0})) == {"a5"}


def test_a_case_that_was_reported_as_slipping_pages_again_when_it_breaks():
    slipping = cases(40, 0.67)
    watch = fallen(cases(40), slipping, 30)
    assert listed(watch.run(slipping | {"a5": 0})) == {"a5"}


def test_cases_that_recover_do_not_cancel_out_as_many_that_fall():
    sixty = cases(60)
    first, second = (dict.fromkeys(ids, 0.67) for ids in (list(sixty)[:30], list(sixty)[30:]))
    assert listed(fallen(sixty, sixty | first).run(sixty | second)) <= set(second)


def test_cases_that_slip_are_not_excused_by_more_that_recover_in_the_same_run():
    sixty = cases(60)
    first, second = dict.fromkeys(list(sixty)[:40], 0.67), dict.fromkeys(list(sixty)[40:], 0.67)
    assert listed(fallen(sixty, sixty | first).run(sixty | second)) <= set(second)


def test_a_fall_that_on_call_knows_of_is_not_found_again_in_its_noise():
    for seed in range(8):
        watch = fallen(cases(20, 0.95), cases(20, 0.6), 30, rng=np.random.default_rng(seed))
        assert not any(isinstance(watch.run(cases(20, 0.6)), Fall) for _ in range(30))


def test_the_runs_of_a_repaired_fall_neither_page_again_nor_pass_for_normal():
    watch = fallen(TEN, ONE_BROKEN, policy=HOURLY).skip(ONE_BROKEN, 40)
    assert resolves(watch, TEN)
    assert [watch.run(TEN) for _ in range(5)] == [None] * 5
    assert watch.run(ONE_BROKEN).cases[0].before.failed == 0


def test_a_gain_elsewhere_does_not_make_up_for_a_category_still_down():
    watch = fallen(cases(10, 0.6) | cases(3, 1, "b"), cases(10, 0) | cases(3, 0, "b"))
    assert not resolves(watch, cases(10, 1) | cases(3, 0, "b"))


def test_a_rise_before_the_fall_is_not_owed_back():
    before = TEN | {"a0": 0, "a1": 0}
    watch = SimulatedWatch(before).skip(TEN, 20)
    watch.run(cases(10, 0))
    assert resolves(watch, before)


def test_errors_resolve_nothing():
    assert not resolves(fallen(TEN, ONE_BROKEN), TEN, dict.fromkeys(TEN, erring))
    assert not resolves(fallen(TEN, ONE_BROKEN), TEN, TEN | {"a2": erring})


def test_a_broken_case_that_now_errs_is_not_repaired_with_the_others():
    watch = fallen(TEN, TEN | {"a1": 0, "a2": 0, "a3": 0})
    for _ in range(5):
        watch.add(measured(TEN) | {"a2": erring(3)}).decide(TEN | {"a2": erring})
    assert listed(watch.state.fall) == {"a2"}
    assert watch.plans == [{"a1": 9, "a3": 9}]


def test_editing_the_broken_case_is_no_recovery():
    watch = fallen(TEN, ONE_BROKEN)
    for _ in range(70):
        watch.add(measured(TEN) | {"a2": CaseCounts("edited", "a", 3, 0)}).decide(TEN)
    assert watch.state.fall
    assert watch.plans == []


def test_the_cases_left_unedited_can_still_recover():
    watch = fallen(TEN, cases(10, 0))
    watch.add(measured(TEN) | {"a2": CaseCounts("edited", "a", 0, 3)})
    assert watch.decide(TEN).recovered
    assert set(watch.plans[0]) == set(TEN) - {"a2"}


def test_a_fall_is_comparable_while_any_case_that_fell_is_unedited():
    fall = fallen(TEN, TEN | {"a1": 0, "a2": 0}).state.fall
    digests = dict.fromkeys(TEN, "digest")
    assert comparable(fall, digests | {"a1": "edited"})
    assert not comparable(fall, digests | {"a1": "edited", "a2": "edited"})
    assert not comparable(fall, {})


def test_a_criterion_resolves_when_it_passes_again():
    def judged(passes, attempts):
        criteria = {"faithful": Tally(attempts, 0) if passes else Tally(0, attempts)}
        return CaseCounts("digest", "a", 0, attempts, criteria=criteria)

    def run(passes, fresh_passes):
        watch.add(dict.fromkeys(TEN, judged(passes, 3)))
        return watch.decide(dict.fromkeys(TEN, partial(judged, fresh_passes)))

    watch = SimulatedWatch(TEN)
    watch.baseline = dict.fromkeys(TEN, judged(True, 10))
    assert isinstance(run(False, False).found, Fall)
    assert not run(True, False).recovered
    assert run(True, True).recovered


def test_the_noisiest_suite_does_not_stay_open():
    coins = cases(10, 0.5)
    delays = []
    for seed in range(10):
        watch = fallen(coins, cases(10, 0), 30, rng=np.random.default_rng(seed))
        delays.append(next(runs for runs in range(1, 64) if resolves(watch, coins)))
    assert sorted(delays)[8] <= 10

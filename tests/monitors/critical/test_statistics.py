import numpy as np
import pytest

from driftwatch.app.simulation.critical import critical_pages
from driftwatch.monitors.critical.statistics import (
    EVERY_ATTEMPT,
    CriticalPolicy,
    chance_to_reproduce,
)
from driftwatch.records.counts import Tally
from driftwatch.stats.inquiry import answer
from driftwatch.stats.reproduce import Retest, retest
from tests.support.histories import measured

HOURLY = CriticalPolicy(pages_per_year=1, cases=4, runs_per_year=4 * 8760, repeats=3)


def test_a_case_that_has_never_failed_pages_on_one_more_failure():
    assert HOURLY.failures_needed(Tally(40, 0), 10, paged=False) == 1


def test_a_faster_schedule_asks_more_of_a_case_that_has_failed_before():
    nightly = CriticalPolicy(1, 4, 4 * 365, 3)
    assert [each.failures_needed(Tally(39, 1), 10, False) for each in (nightly, HOURLY)] == [2, 3]


def test_a_case_that_has_paged_is_held_to_its_own_rate():
    steady, flaky = (HOURLY.failures_needed(Tally(500, n), 170, True) for n in (0, 50))
    assert 4 == steady < flaky < EVERY_ATTEMPT


@pytest.mark.parametrize("earlier", [Tally(), Tally(10, 0), Tally(5, 500)])
def test_a_broken_case_pages_on_any_budget_and_schedule(earlier):
    needed = CriticalPolicy(1e-9, 1000, 1e12, 3).failures_needed(earlier, 200, True)
    retests = answer(retest({"a0": needed}), lambda plan: measured({"a0": 0}, plan["a0"]))
    assert retests["a0"].result is Retest.REPRODUCED


@pytest.mark.parametrize("needed", [1, 2, 4])
def test_the_chance_to_reproduce_is_that_of_real_retests(needed):
    rng, ids = np.random.default_rng(0), [f"a{number}" for number in range(3000)]

    def attempt(plan):
        return measured(dict.fromkeys(plan, 0.8), max(plan.values()), rng)

    retests = answer(retest(dict.fromkeys(ids, needed)), attempt)
    share = np.mean([each.result is Retest.REPRODUCED for each in retests.values()])
    assert chance_to_reproduce(0.2, needed) == pytest.approx(share, abs=0.025)


def test_four_steady_hourly_cases_stay_within_their_budget():
    rng = np.random.default_rng(0)
    pages = [critical_pages(rng, HOURLY, 0.99, Tally(10, 0), 8760) for _ in range(200)]
    assert 0 < 4 * np.mean(pages) <= 1

"""A small seeded sample of bench/decisions.py. The bounds allow for the noise of so few trials."""

import re
from collections import Counter
from functools import partial

import numpy as np
import pytest
from scipy import stats

from bench.simulated_suites import TYPICAL_JUDGE, Trials, judged_suite, suite_with, typical_suite
from driftwatch.app.simulation.holdout import GapTrials
from driftwatch.app.simulation.suites import lowered, noisy, with_one_broken
from driftwatch.app.simulation.trials import Delays, Quiet, broad_fall, no_change
from driftwatch.stats.policy import Policy
from tests.support.data import needs_data, recording
from tests.support.histories import HOURLY, NIGHTLY, WEEKLY


def trials(cases, policy, categories=6, noise=0, quiet=30):
    draw = partial(typical_suite, cases=cases, categories=categories, noise=noise)
    return Trials(np.random.default_rng(0), draw, 3, policy, noise, quiet)


def test_an_unchanged_watch_stays_within_its_budget_with_the_gap_included():
    nightly = trials(40, NIGHTLY).unchanged(15, 200)
    hourly = trials(6, HOURLY).unchanged(16, 400)
    draws = partial(typical_suite, cases=40), partial(typical_suite, cases=20)
    weekly = GapTrials(np.random.default_rng(0), *draws, 3, WEEKLY).unchanged(30, 52)
    years = ((nightly, 365), (hourly, 8760), (weekly, 52))
    assert sum(quiet.pages_a_year(runs).value for quiet, runs in years) <= 1
    assert 0 < nightly.extra_share.lower <= 0.08
    assert 0 < hourly.extra_share.value <= 0.08


def test_noise_that_runs_share_pages_far_less_than_the_20_times_a_year_that_it_would_unlearned():
    assert trials(40, NIGHTLY, noise=0.5).unchanged(10, 146).pages_a_year(365).value <= 1.5


def test_a_judge_that_errs_at_random_pages_no_one_and_a_large_fall_still_does():
    draw = partial(judged_suite, cases=40, errors=TYPICAL_JUDGE, by_case=False)
    judged = Trials(np.random.default_rng(0), draw, 3, NIGHTLY)
    assert sum(judged.unchanged(4, 100).pages) <= 1
    assert judged.catching(broad_fall(0.3), 20, 3).share_within(3).value >= 0.9


@pytest.mark.parametrize("by_case", [True, False])
def test_the_simulated_judge_errs_as_often_as_the_real_one(by_case):
    rng = np.random.default_rng(0)
    suite = judged_suite(rng, 4000, TYPICAL_JUDGE, by_case)
    good, bad = (suite.attempted(rng, np.full(4000, each), 1)[1].mean() for each in (1, 0))
    assert (good, 1 - bad) == pytest.approx(TYPICAL_JUDGE, abs=0.02)


@needs_data
def test_the_typical_judge_is_the_recorded_one():
    verdicts = Counter(
        (row["human"], said[1] == "yes")
        for row in recording("nq301.gpt-4.jsonl")
        if (said := re.match(r"(yes|no)\b", row["judge_reply"].strip().lower()))
    )
    errors = [verdicts[v, not v] / (verdicts[v, not v] + verdicts[v, v]) for v in (True, False)]
    assert errors == pytest.approx(TYPICAL_JUDGE)


@pytest.mark.parametrize(
    ("cases", "policy", "change", "runs", "least"),
    [
        (40, NIGHTLY, with_one_broken, 1, 0.97),
        (40, NIGHTLY, broad_fall(0.1), 1, 0.97),
        (40, NIGHTLY, broad_fall(0.05), 1, 0.75),
        (6, HOURLY, with_one_broken, 1, 0.97),
        (6, HOURLY, broad_fall(0.2), 3, 0.85),
        (6, HOURLY, broad_fall(0.1), 24, 0.85),
    ],
)
def test_falls_are_caught_in_time(cases, policy, change, runs, least):
    assert trials(cases, policy).catching(change, 80, runs).share_within(runs).value >= least


def test_an_unrepaired_fall_stays_open_and_a_repaired_one_resolves():
    nightly = trials(40, NIGHTLY)
    assert nightly.resolving(broad_fall(0.05), 50, 7, False).share_within(7).value <= 0.05
    assert nightly.resolving(broad_fall(0.2), 30, 7, True).quantile(0.9) <= 2


def test_a_large_further_fall_pages_on_the_night_after_the_first():
    delays = trials(40, NIGHTLY, categories=1).paging_again(broad_fall(0.1), broad_fall(0.2), 40, 1)
    assert delays.share_within(1).value >= 0.7


def test_a_blip_does_not_page_later():
    assert trials(40, NIGHTLY).after_a_blip(broad_fall(0.8), 25, 8).share_within(8).value <= 0.05


def test_the_gate_passes_an_unchanged_system():
    gate = trials(40, Policy.for_gate(0.02), quiet=0)
    assert gate.catching(no_change, 600, 1).share_within(1).value <= 0.01
    assert gate.catching(broad_fall(0.1), 60, 1).share_within(1).value >= 0.93


def test_the_gate_allows_for_the_noise_that_a_run_shares():
    gate = trials(300, Policy.for_gate(0.02), noise=0.25, quiet=0)
    assert gate.catching(no_change, 100, 1).share_within(1).value <= 0.02


def test_the_gap_allows_for_the_noise_that_a_run_shares():
    def flaky(rng):
        return suite_with(rng, noisy(rng, np.full(40, 0.6), 0.25), [""] * 40)

    def steady_chances(_, chances):
        return np.full(40, 0.6)

    gap = GapTrials(np.random.default_rng(0), flaky, flaky, 3, WEEKLY, 0.25)
    assert gap.catching(steady_chances, steady_chances, 100, 4).share_within(4).value <= 0.02


def test_a_good_night_in_an_open_incident_does_not_make_the_next_one_page():
    again = trials(40, NIGHTLY, 1, noise=0.25).paging_again(broad_fall(0.1), no_change, 60, 30)
    assert again.share_within(30).value <= 0.05


def test_a_broad_fall_takes_exactly_its_points():
    assert lowered(np.array([0.99, 0.6, 0.01]), 0.1).mean() == pytest.approx(1.6 / 3 - 0.1)


@pytest.mark.parametrize("pages", [(0, 0), (1, 1, 1, 0), (5,) * 6])
def test_false_pages_get_a_poisson_interval(pages):
    count, years = sum(pages), len(pages)
    exact = stats.gamma.ppf(0.025, count) if count else 0, stats.gamma.ppf(0.975, count + 1)
    found = Quiet(365, pages, ()).pages_a_year(365)
    assert found == pytest.approx(np.array([count, *exact]) / years, rel=0.03)


def test_trials_that_never_ended_count_against_a_quantile():
    delays = Delays((3, 1, None, 2), 10)
    assert [delays.quantile(share) for share in (0.25, 0.5, 0.75, 0.9)] == [1, 2, 3, None]


def test_a_median_of_few_trials_comes_with_a_wide_range():
    few, many = (Delays(tuple(range(1, 14)) * times, 60) for times in (1, 100))
    assert (few.median_range, many.median_range) == ((3, 11), (7, 7))

import pytest

from driftwatch.records.cases import Tier
from driftwatch.stats.policy import Policy


@pytest.mark.parametrize("budget", [0.1, 1, 2])
@pytest.mark.parametrize(
    "schedule",
    [
        {Tier.FULL: 365},
        {Tier.SMOKE: 8760, Tier.FULL: 365, Tier.HOLDOUT: 52},
        {Tier.SMOKE: 31_536_000, Tier.FULL: 365},
    ],
)
def test_the_tiers_together_spend_the_budget_and_no_more(budget, schedule):
    spent = 0
    for tier, runs in schedule.items():
        policy = Policy.for_daemon(0.02, budget, schedule, tier)
        spent += sum(policy.after(run).chance for run in range(1, 51)) + policy.chance * (runs - 50)
    assert 0.97 * budget < spent <= budget


def test_a_tier_with_no_schedule_still_has_a_policy():
    assert 0 < Policy.for_daemon(0.02, 1, {}, Tier.FULL).chance < 0.01


def test_a_huge_budget_does_not_page_on_noise():
    assert Policy.for_daemon(0.02, 1e9, {Tier.FULL: 12}, Tier.FULL).after(1).chance <= 0.02


def test_signals_that_may_page_share_a_tenth_of_the_budget():
    settings = 0.02, 1, {Tier.SMOKE: 8760, Tier.FULL: 365}, Tier.FULL
    whole = Policy.for_daemon(*settings).chance
    assert Policy.for_daemon(*settings, paging_signals=4).chance == pytest.approx(0.9 * whole)
    assert 4 * Policy.for_signal(*settings, paging_signals=4).chance == pytest.approx(0.1 * whole)

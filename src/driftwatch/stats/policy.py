"""How much evidence a page needs: the false-page budget, turned into a chance for each run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from driftwatch.records.cases import Tier

FIRST_ATTEMPTS = 3  # fresh ones of each case, after which a clear answer ends a confirmation
FRESH_ATTEMPTS = 9  # the usual number in all
FRESH_LEVEL = 0.05  # what the fresh attempts must reach alone
RECOVERY_LEVEL = 0.001

_ASSUMED_NOISE = 0.1  # a standard deviation, in log odds
_GATE_CHANCE = 0.01
# The gate has no runs to learn the noise from. This keeps its chance up to a true 0.25.
_GATE_NOISE = 0.2
_LARGEST_CHANCE = 0.02  # however rare the runs, or large the budget
_TIER_SHARES = {Tier.SMOKE: 0.4, Tier.FULL: 0.4, Tier.HOLDOUT: 0.2}
# A short history cannot give the tiny p-values that a fast schedule asks for, even when a case
# breaks outright. So the first runs after a baseline have a small part of the budget to themselves.
_EARLY_RUNS = 16
_EARLY_SHARE = 0.02
_SIGNALS_SHARE = 0.1  # of the budget, on a watch where signals or changed replies may page


@dataclass(frozen=True, slots=True)
class Policy:
    tolerance: float  # a smaller fall does not matter
    chance: float  # of a false page, that one run may take
    early_chance: float  # the same, for the first runs after a baseline
    assumed_noise: float = _ASSUMED_NOISE  # shared by a run's attempts, until it has been learned

    @classmethod
    def for_daemon(
        cls,
        tolerance: float,
        false_pages_per_year: float,
        runs_per_year: Mapping[Tier, float],
        tier: Tier,
        paging_signals: int = 0,
    ) -> "Policy":
        """The tiers that run share the budget. One that runs only on request counts as daily.

        `paging_signals` is how many signals may page, with changed replies counted as one.
        """
        running = {tier, *(each for each, runs in runs_per_year.items() if runs)}
        share = _TIER_SHARES[tier] / sum(_TIER_SHARES[each] for each in sorted(running))
        pages = false_pages_per_year * share * (1 - _SIGNALS_SHARE if paging_signals else 1)
        chance = pages * (1 - _EARLY_SHARE) / (runs_per_year.get(tier) or 365)
        early = max(chance, pages * _EARLY_SHARE / _EARLY_RUNS)
        return cls(tolerance, min(chance, _LARGEST_CHANCE), min(early, _LARGEST_CHANCE))

    @classmethod
    def for_signal(
        cls,
        tolerance: float,
        false_pages_per_year: float,
        runs_per_year: Mapping[Tier, float],
        tier: Tier,
        paging_signals: int,
    ) -> "Policy":
        """For one of the signals that may page. They share what `for_daemon` leaves them."""
        pages = false_pages_per_year * _SIGNALS_SHARE / paging_signals
        return cls.for_daemon(tolerance, pages, runs_per_year, tier)

    @classmethod
    def for_gate(cls, tolerance: float) -> "Policy":
        return cls(tolerance, _GATE_CHANCE, _GATE_CHANCE, assumed_noise=_GATE_NOISE)

    def after(self, runs: int) -> "Policy":
        """The policy in force when the history is this many runs long."""
        return replace(self, chance=self.early_chance) if runs <= _EARLY_RUNS else self

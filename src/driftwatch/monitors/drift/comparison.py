"""A history, ready for the questions that screening and confirming both ask of a scope."""

import math
from functools import cached_property

import numpy as np

from driftwatch.stats.exact import Array, is_better, moments, shortfall
from driftwatch.stats.falls import Fall, ScopeKind
from driftwatch.stats.history import History, Scope
from driftwatch.stats.noise import Noise, exposure_of, learn
from driftwatch.stats.policy import Policy
from driftwatch.stats.significance import has_fallen, weights_of

BROKEN = 0.5  # the fall in one case's own rate that is worth a notice
MOST_ATTEMPTS = 72  # fresh ones, of one case

_RISE_LEVEL = 0.001
_BLIP_LEVEL = 0.05
_STEADY = 0.75
_MOSTLY_PASSING = 0.6  # the same for a reported case, whose level rests on few attempts
# A mistake about reported cases only repeats a real page, so their level is this many times looser.
_DEEPENING = 4
_LOOSEST_LEVEL = 0.02
# But a slight further fall of a group looks like a bad night. It gets nearly all of its chance in
# the last two runs, which is the soonest that the two can be told apart.
_SLIGHT_IN_TWO_RUNS, _SLIGHT_OTHERWISE = 2, 0.15
# A reported level rests on one run, so the doubt about the noise would hide even a large further
# fall. From this size on, the noise is taken at its median.
_MUCH_DEEPER, _MUCH_DEEPER_IN_ONE_RUN = 0.15, 0.2
_OUTRIGHT = 18  # failures in a row
_KIND_SHARES = {
    ScopeKind.SUITE: 0.6,
    ScopeKind.CATEGORY: 0.2,
    ScopeKind.CRITERION: 0.2,
    ScopeKind.CASE: 0.2,
}
# Onsets overlap, and fresh attempts must agree, so all onsets together err about as often as this
# many independent tests would. bench/decisions.py measures it on the noisiest suite there can be.
_ONSETS_WORTH = 2


class Comparison:
    """With a `known` fall, its cases are compared with the levels that on-call was told of.

    In each method, `runs` is how many runs back the onset stands, and `since` holds every column's
    counts from there on.
    """

    def __init__(self, history: History, policy: Policy, known: Fall | None = None) -> None:
        self.measured = history
        self.history = history.given(known)
        # A known fall starts its cases' history again, as a baseline does.
        self.policy = policy.after(history.runs_after(known.run_id) if known else history.runs)
        self._known = known
        self._reported = known.reported_ids if known else frozenset()

    @cached_property
    def noise(self) -> Noise:
        return learn(self.measured.without_changes_of(self._known), self.policy.assumed_noise)

    def paging_level(self, scope: Scope) -> float:
        """The run's chance of a false page, shared among kinds of scope, scopes, then onsets."""
        kinds = self.history.layout.kinds
        share = _KIND_SHARES[scope.kind] / sum(_KIND_SHARES[kind] for kind in kinds)
        onsets_worth = min(self.history.runs, _ONSETS_WORTH)
        level = self.policy.chance * share / kinds[scope.kind] / onsets_worth
        return min(level * _DEEPENING, _LOOSEST_LEVEL) if self._is_reported(scope) else level

    def level_for(self, scope: Scope, runs: int, since: Array) -> float:
        """`paging_level`, but stricter for a slight further fall of a group that was reported."""
        level = self.paging_level(scope)
        if not self._is_reported_group(scope) or self._is_much_deeper(scope, runs, since):
            return level
        return level / _DEEPENING * (_SLIGHT_IN_TWO_RUNS if runs == 2 else _SLIGHT_OTHERWISE)

    def has_fallen(self, scope: Scope, runs: int, since: Array, level: float) -> bool:
        """Beyond the noise that runs share. No such noise breaks a steady case outright."""
        before, after = self.history.before(runs)[:, scope.columns], since[:, scope.columns]
        if after[1, 0] >= _OUTRIGHT and self.is_broken(scope, runs, since):
            return has_fallen(before, after, level)

        def adjust(p_value: float, log_odds: float) -> float:
            noise = self.noise
            if self._is_much_deeper(scope, runs, since):
                noise = Noise.assumed(noise.quantile(0.5))
            return noise.adjusted(p_value, log_odds, self._exposure(scope, runs, since))

        return has_fallen(before, after, level, adjust)

    def is_broken(self, scope: Scope, runs: int, since: Array) -> bool:
        """Whether the scope is one case that was steady, and has not passed since."""
        if scope.kind is not ScopeKind.CASE:
            return False
        attempts, failures = since[:, scope.columns[0]]
        earlier, failed_earlier = self.history.before(runs)[:, scope.columns[0]]
        steady = _MOSTLY_PASSING if self._is_reported(scope) else _STEADY
        return bool(0 < failures == attempts and failed_earlier <= earlier * (1 - steady))

    def could_prove_broken(self, scope: Scope, runs: int, since: Array) -> bool:
        """Whether it is broken, and enough fresh failures would reach the paging level."""
        return self.is_broken(scope, runs, since) and self.has_fallen(
            scope, runs, self.history.latest(runs) + MOST_ATTEMPTS, self.paging_level(scope)
        )

    def lasting(self, scope: Scope, runs: int) -> Array:
        """The latest runs' counts, less an earlier run that stands out as far worse than the rest.

        Left in, a blip that is over would lend its weight to every later bit of bad luck.
        """
        since = self.history.latest(runs)
        if runs == 1:
            return since
        running = self.history.running[-1 - runs : -1]
        excess, _ = moments(since[:, scope.columns], np.diff(running[:, :, scope.columns], axis=0))
        index = (excess @ (1 + weights_of(self.history.total[:, scope.columns]))).argmax()
        worst = running[index + 1] - running[index]
        rest: Array = since - worst
        stands_out = has_fallen(rest[:, scope.columns], worst[:, scope.columns], _BLIP_LEVEL / runs)
        return rest if stands_out else since

    def fall(self, scope: Scope, since: Array) -> float:
        return shortfall(self.history.baseline[:, scope.columns], since[:, scope.columns])

    def matters(self, scope: Scope, since: Array, errors: float = 0) -> bool:
        """Whether the fall is beyond the tolerance, with so many standard errors added to it."""
        fall, tolerance = self.fall(scope, since), self.policy.tolerance
        if errors:
            fall += errors * _standard_error(since[:, scope.columns])
        if scope.kind is not ScopeKind.CASE:
            return fall > tolerance
        if self._is_reported(scope) and self.is_broken(scope, 1, since):
            fall = max(
                fall, shortfall(self.measured.baseline[:, scope.columns], since[:, scope.columns])
            )
        # The case's own part of its category's rate, so that the others' noise cannot hide it.
        category = self.history.layout.category_of(scope)
        if round(fall / len(category.columns), 12) <= tolerance:
            return False
        return not self._has_risen(category, scope, since)

    def _is_reported(self, scope: Scope) -> bool:
        columns = self.history.layout.columns
        return all(columns[index].case_id in self._reported for index in scope.columns)

    def _is_reported_group(self, scope: Scope) -> bool:
        return scope.kind is not ScopeKind.CASE and self._is_reported(scope)

    def _is_much_deeper(self, scope: Scope, runs: int, since: Array) -> bool:
        least = _MUCH_DEEPER if runs > 1 else _MUCH_DEEPER_IN_ONE_RUN
        before, after = self.history.before(runs)[:, scope.columns], since[:, scope.columns]
        return self._is_reported_group(scope) and shortfall(before, after) >= least

    def _has_risen(self, category: Scope, case: Scope, since: Array) -> bool:
        """Whether the others have really gained, and by more than the one case has lost."""
        if -self.fall(category, since) <= self.policy.tolerance:
            return False
        history, others = self.history, category.columns[category.columns != case.columns[0]]
        return any(
            is_better(history.baseline[:, others], counts[:, others], _RISE_LEVEL)
            for counts in (since, history.latest(history.runs))
        )

    def _exposure(self, scope: Scope, runs: int, since: Array) -> float:
        """The baseline counts as one run. Fresh attempts share the luck of the last run."""
        running = self.history.running[:, 0, scope.columns].sum(axis=1)
        attempts = running.copy()
        attempts[0] = self.history.baseline[0, scope.columns].sum()
        attempts[1:] -= running[:-1]
        attempts[-1] += max(since[0, scope.columns].sum() - attempts[-runs:].sum(), 0)
        return exposure_of(attempts[:-runs]) + exposure_of(attempts[-runs:])


def _standard_error(counts: Array) -> float:
    """Of the cases' mean pass rate."""
    share = counts[1] / np.maximum(counts[0], 1)
    return math.sqrt((share * (1 - share) / np.maximum(counts[0] - 1, 1)).sum()) / len(share)

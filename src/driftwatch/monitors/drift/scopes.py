"""Screening a run: which scopes look worse than before, and are worth fresh attempts."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from driftwatch.monitors.drift.comparison import BROKEN, Comparison
from driftwatch.stats.exact import Array, least_z, moments
from driftwatch.stats.falls import Backoff, Lead, ScopeKind
from driftwatch.stats.history import History, Layout, Scope, onsets
from driftwatch.stats.significance import weights_of

# Screening levels only set what confirmations cost; the policy's chance is what limits pages.
LATEST_LEVEL = 0.09
_OLDER_LEVEL = 0.004
_CASE_LATEST_LEVEL = 0.015
_CASE_OLDER_LEVEL = 0.0005
# Flaky cases can be lucky in one run and hide a real fall of the others, so its size may be this
# many standard errors short of the tolerance.
_ONE_RUN_ERRORS = 2
_NEWLY_BROKEN_RUNS = 2
_CORRECTION = 0.5
_NO_BACKOFF = Backoff()


def screen(comparison: Comparison, backoff: Backoff = _NO_BACKOFF) -> tuple[Lead, ...]:
    history = comparison.history
    if not history.layout.columns or not history.runs:
        return ()
    return tuple(
        Lead(scope.kind, scope.name, runs)
        for scope, runs in _candidates(history, [1] if backoff.active else onsets(history.runs))
        if _is_suspicious(comparison, scope, runs)
    )


def _candidates(history: History, splits: list[int]) -> Iterator[tuple[Scope, int]]:
    """Every scope and onset at once, less those that a normal approximation finds ordinary."""
    layout, total = history.layout, history.total
    after = history.running[-1] - history.running.take([-1 - runs for runs in splits], axis=0)
    excess, variance = moments(total, after)
    weights = weights_of(total)
    weighted = variance * weights
    sums = layout.sums(np.array([excess, excess * weights, variance, weighted * weights, weighted]))
    # A group's sum moves in whole steps, so half a step is taken off (a continuity correction).
    groups = sums[..., : len(layout.groups)]
    groups[0] -= _CORRECTION
    groups[1] -= _CORRECTION * groups[3] / (groups[4] + 1e-12)
    least = _least_scores(layout, len(splits))
    by_plain, by_weighted = sums[:2] > least * np.sqrt(sums[2:4]) + 1e-9
    possible = by_plain | by_weighted
    # One stray failure says little of a case, unless it was the case's only attempt.
    cases = after[:, :, : len(layout.cases)]
    possible[:, len(layout.groups) :] &= cases[:, 1] >= np.minimum(cases[:, 0], 2)
    # A case that mostly passed and now fails every attempt may have too few attempts to stand out.
    (attempts, failures), before = cases[0], total[:, : len(layout.cases)] - cases[0]
    possible[0, len(layout.groups) :] |= (failures == attempts) & (2 * before[1] < before[0])
    for split, index in zip(*possible.nonzero(), strict=True):
        yield layout.scopes[index], splits[split]


@lru_cache(maxsize=2)
def _least_scores(layout: Layout, splits: int) -> Array:
    latest, older = (
        [least_z(_screening_level(layout, scope, runs)) for scope in layout.scopes]
        for runs in (1, 2)
    )
    return np.array([latest, *[older] * (splits - 1)])


def _screening_level(layout: Layout, scope: Scope, runs: int) -> float:
    if scope.kind is ScopeKind.CASE:
        return _CASE_LATEST_LEVEL if runs == 1 else _CASE_OLDER_LEVEL
    return (LATEST_LEVEL if runs == 1 else _OLDER_LEVEL) / layout.kinds[scope.kind]


def _is_suspicious(comparison: Comparison, scope: Scope, runs: int) -> bool:
    # Looking for a blip is the dearer step, so it comes second.
    return _looks_worse(comparison, scope, runs, comparison.history.latest(runs)) and (
        runs == 1 or _looks_worse(comparison, scope, runs, comparison.lasting(scope, runs))
    )


def _looks_worse(comparison: Comparison, scope: Scope, runs: int, since: Array) -> bool:
    level = _screening_level(comparison.history.layout, scope, runs)
    if scope.kind is not ScopeKind.CASE:
        matters = comparison.matters(scope, since, _ONE_RUN_ERRORS if runs == 1 else 0)
        return matters and comparison.has_fallen(scope, runs, since, level)
    if not comparison.matters(scope, since) and not _is_newly_broken(comparison, scope, runs):
        return False
    # Too few attempts can reach no level, yet a steady case that now fails them all needs a look.
    return comparison.has_fallen(scope, runs, since, level) or (
        runs == 1 and comparison.could_prove_broken(scope, runs, since)
    )


def _is_newly_broken(comparison: Comparison, case: Scope, runs: int) -> bool:
    """A case that cannot page is tried afresh when it breaks, for a notice, and not ever after."""
    history = comparison.history
    if runs > _NEWLY_BROKEN_RUNS or comparison.fall(case, history.latest(runs)) < BROKEN:
        return False
    if runs == history.runs:
        return True
    attempts, failures = (history.latest(runs + 1) - history.latest(runs))[:, case.columns[0]]
    return bool(2 * failures <= attempts)

"""Confirming that a fall is over, or a part of it, so that a lucky run cannot end it."""

import math
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from driftwatch.monitors.drift.comparison import Comparison
from driftwatch.monitors.drift.evidence import fallen_columns
from driftwatch.stats.exact import Array, shortfall
from driftwatch.stats.falls import Fall, Level, Reference, ScopeKind
from driftwatch.stats.history import Column, History, array_of, counts_of, members_of, onsets
from driftwatch.stats.inquiry import Inquiry
from driftwatch.stats.noise import exposure_of
from driftwatch.stats.policy import FIRST_ATTEMPTS, FRESH_ATTEMPTS, RECOVERY_LEVEL, Policy
from driftwatch.stats.significance import has_fallen, has_risen

_LATEST_LEVEL = 0.05
_OLDER_LEVEL = 0.005
_STILL_DOWN_LEVEL = 0.01
_RISE_LEVEL = 0.001
_CASE_LEVEL = 0.1
_CLEARLY_DOWN_ERRORS = 2  # standard errors
_BROKEN = 0.5  # a fall in one case's own rate
# Each run is another chance of a lucky resolution, so an older incident asks for more.
_YOUNG_RUNS = 12
# A slight fall can leave too few bad attempts ever to be beaten. A long calm then stands in.
_CALM_RUNS = 16
_CALM_ERRORS = 3  # standard errors
_LONG_CALM_RUNS = 64


def comparable(fall: Fall, digests: Mapping[str, str]) -> bool:
    """Whether any case that fell is still there unedited. `digests` are today's, by case id."""
    fallen = {case.case_id for case in fall.cases} or set(fall.case_ids)
    return any(
        each.case_id in fallen and digests.get(each.case_id) == each.digest
        for each in fall.reference
    )


def recovery(fall: Fall, history: History, policy: Policy) -> Inquiry[tuple[Level, ...]]:
    """The cases' levels now, where the whole fall is over. Otherwise nothing."""
    layout, check = history.layout, _Recovery(fall, Comparison(history, policy))
    places = [layout.index.get(column[:3], -1) for column in check.columns]
    unedited = np.array(places) >= 0
    if not unedited.any():
        return ()
    running = history.running[-1 - history.runs_after(fall.run_id) :, :, places] * unedited
    if not check.looks_likely(running, unedited):
        return ()
    case_ids = [each.case_id for each in compress(check.columns, unedited)]
    fresh = counts_of((yield dict.fromkeys(case_ids, FIRST_ATTEMPTS)), layout.columns)
    if check.is_still_down(fresh[:, places] * unedited):
        return ()
    # A recovery takes all its attempts, since they become the level that a new fall is seen from.
    rest = dict.fromkeys(case_ids, FRESH_ATTEMPTS - FIRST_ATTEMPTS)
    fresh += counts_of((yield rest), layout.columns)
    # An error never clears a failure: a case with no verdict stays where it fell.
    extra = np.where(fresh[0, places] > 0, fresh[:, places], check.fallen) * unedited
    if not check.is_confirmed(running, extra):
        return ()
    return history.levels(layout.columns_of(set(case_ids)), fresh)


def improvement(fall: Fall, history: History, policy: Policy) -> Inquiry[tuple[Level, ...]]:
    """The levels of a part of the fall that has clearly got better. Otherwise nothing.

    They come from fresh attempts alone, since the run that suggested them may have been lucky.
    Those share its luck, so they must beat the shared noise too. Otherwise a good night would
    raise the levels, and the next ordinary one would page.
    """
    layout, tested = history.layout, history.given(fall)
    before, latest = tested.before(1), tested.latest(1)
    reported = layout.columns_of(fall.reported_ids)
    listed = layout.columns_of({case.case_id for case in fall.cases})
    groups = [listed, *(np.intersect1d(each.columns, reported).tolist() for each in layout.groups)]
    broken = layout.columns_of({case.case_id for case in fall.cases if case.drop >= _BROKEN})
    parts = [(group, _OLDER_LEVEL) for group in groups] + [([i], _CASE_LEVEL) for i in broken]
    attempts = np.diff(tested.running[:-1, 0].sum(axis=1))
    exposure = 1 + exposure_of(np.append(attempts, tested.baseline[0, reported].sum()))
    comparison = Comparison(history, policy, fall)

    def adjust(p_value: float, log_odds: float) -> float:
        return comparison.noise.adjusted(p_value, log_odds, exposure)

    case_ids = {
        layout.columns[index].case_id
        for part, level in parts
        if len(part) and has_risen(before[:, part], latest[:, part], level, adjust)
        for index in part
        if latest[0, index]
    }
    if not case_ids:
        return ()
    fresh = counts_of((yield dict.fromkeys(sorted(case_ids), FRESH_ATTEMPTS)), layout.columns)
    columns = layout.columns_of(case_ids)
    confirmed = has_risen(before[:, columns], fresh[:, columns], RECOVERY_LEVEL, adjust)
    return history.levels(columns, fresh) if confirmed else ()


class _Recovery:
    """A fall's frozen reference as arrays. `running` is of the runs after the fall's last."""

    def __init__(self, fall: Fall, comparison: Comparison) -> None:
        reference = fall.reference
        self.columns = [
            Column(each.case_id, each.criterion, each.digest, each.category) for each in reference
        ]
        self._before = _level_to_regain(reference)
        self.fallen = array_of(each.fallen for each in reference)
        members = members_of(self.columns)
        scopes = [(scope.kind, scope.name) for scope in fall.scopes]
        self._parts = [members[scope] for scope in scopes if scope in members]
        # Where broken cases explain the fall, the others would only add their noise.
        outcomes = members.get((ScopeKind.SUITE, ""), np.arange(len(reference)))
        self._whole = fallen_columns(outcomes, self._before, self.fallen)
        listed = {case.case_id for case in fall.cases if case.drop >= _BROKEN}
        self._broken = np.array([each.case_id in listed for each in reference])
        self._comparison, self._tolerance = comparison, comparison.policy.tolerance
        self._category_sizes = np.array([each.category_size for each in reference])

    def looks_likely(self, running: Array, unedited: np.ndarray) -> bool:
        if len(running) < 2:
            return False
        answered = (running[-1] - running[-2])[0] > 0
        # While a broken case gives only errors, fresh attempts could not show its repair either.
        if not answered[self._whole].any() or (self._broken & unedited & ~answered).any():
            return False
        for runs in onsets(len(running) - 1):
            recent = running[-1] - running[-1 - runs]
            # One run is noisy, and the fresh attempts will say more: give it the benefit of doubt.
            slack = self._error(recent) if runs == 1 else 0
            level = _LATEST_LEVEL if runs == 1 else _OLDER_LEVEL
            if self._is_back(recent, slack) and self._has_improved(running, runs, recent, level):
                return True
        return False

    def is_still_down(self, fresh: Array) -> bool:
        return not self._is_back(fresh, _CLEARLY_DOWN_ERRORS * self._error(fresh))

    def is_confirmed(self, running: Array, fresh: Array) -> bool:
        if len(running) < 2 or not fresh[0].any() or not self._is_back(fresh, self._error(fresh)):
            return False
        age = len(running) - 1
        level = RECOVERY_LEVEL * min(_YOUNG_RUNS / age, 1)
        for runs in onsets(age):
            recent = running[-1] - running[-1 - runs] + fresh
            if self._is_back(recent) and self._has_improved(running, runs, recent, level):
                return True
        return False

    def _is_back(self, recent: Array, slack: float = 0) -> bool:
        """The whole is within tolerance, and no part of it is still clearly down."""
        if self._excess(self._whole, recent) > slack:
            return False
        level = _STILL_DOWN_LEVEL / len(self._parts)
        return not any(
            self._excess(part, recent) > 0
            and has_fallen(self._before[:, part], recent[:, part], level)
            for part in self._parts
        )

    def _has_improved(self, running: Array, runs: int, recent: Array, level: float) -> bool:
        incident = self.fallen + running[-1 - runs] - running[0]

        def adjust(p_value: float, log_odds: float) -> float:
            if level > RECOVERY_LEVEL:  # it only screens
                return p_value
            attempts = np.append(self.fallen[0].sum(), np.diff(running[:, 0].sum(axis=1)))
            attempts[-1] += recent[0].sum() - attempts[-runs:].sum()  # the fresh ones
            exposure = exposure_of(attempts[:-runs]) + exposure_of(attempts[-runs:])
            return self._comparison.noise.adjusted(p_value, log_odds, exposure)

        if has_risen(incident[:, self._whole], recent[:, self._whole], level, adjust):
            return True
        if len(self._parts) > 1 and any(
            has_risen(incident[:, part], recent[:, part], level / 10 / len(self._parts), adjust)
            for part in self._parts
        ):
            return True
        if runs >= _LONG_CALM_RUNS:
            return True
        return runs >= _CALM_RUNS and self._is_back(recent, -_CALM_ERRORS * self._error(recent))

    def _excess(self, columns: np.ndarray, recent: Array) -> float:
        """How far beyond what is allowed these columns still are."""
        before, now = self._before[:, columns], recent[:, columns]
        # As when paging, a few cases count for their part of a category, but never so little
        # that half of their fall may stay.
        diluted = self._tolerance * float(self._category_sizes[columns].max()) / len(columns)
        half = shortfall(before, self.fallen[:, columns]) / 2
        return shortfall(before, now) - max(self._tolerance, min(diluted, half))

    def _error(self, recent: Array) -> float:
        """The standard error of the whole's recent rate."""
        recent = recent[:, self._whole]
        attempts, failures = self._before[:, self._whole] + recent
        share = failures / np.maximum(attempts, 1)
        variance = (share * (1 - share) / np.maximum(recent[0], 1)).sum()
        return math.sqrt(variance) / len(self._whole)


def _level_to_regain(reference: Sequence[Reference]) -> Array:
    """What to get back to. Runs before the onset sharpen the baseline, but never raise it."""
    baseline = array_of(each.baseline for each in reference)
    before = array_of(each.before for each in reference)
    return baseline if has_risen(baseline, before - baseline, _RISE_LEVEL) else before

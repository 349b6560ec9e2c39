"""Describing a confirmed fall: when it began, what it took, and what recovery must get back to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from driftwatch.monitors.drift.comparison import Comparison
from driftwatch.records.counts import Tally
from driftwatch.stats.exact import Array, moments, p_worse, shortfall
from driftwatch.stats.falls import Fall, FallenCase, FallenScope, Reference, ScopeKind
from driftwatch.stats.history import History, Scope, array_of, tallies_of
from driftwatch.stats.significance import has_fallen, weights_of

_CASE_LEVEL = 0.02
_FALSE_LISTINGS = 0.2  # as a share of the cases listed
_CASES_OF_A_THIN_FALL = 3
_BROKEN = 0.6  # a fall in one case's own rate
_REST_LEVEL = 0.02
_NEW_HARM_LEVEL = 0.001


def describe(comparison: Comparison, fallen: Mapping[Scope, int], extra: Array) -> Fall:
    """`fallen` gives how many runs back each scope was confirmed."""
    history, tested = comparison.measured, comparison.history
    layout = history.layout
    columns = np.unique(np.concatenate([scope.columns for scope in fallen]))
    scopes = sorted(fallen, key=lambda scope: list(ScopeKind).index(scope.kind))
    p_values = {scope: _p_value(tested, scope, fallen[scope], extra) for scope in scopes}
    plainest = min(scopes, key=p_values.__getitem__)
    runs = _onset(tested, plainest.columns, extra)
    before, now = history.before(runs), history.latest(runs)
    earlier, planned = tested.before(runs), tested.latest(runs)
    reference, cases = [], []
    counts = (history.baseline, before, now + extra, earlier, planned, extra)
    for index, *tallies in zip(
        columns, *(tallies_of(each[:, columns]) for each in counts), strict=True
    ):
        case_id, criterion, digest, category = layout.columns[index]
        size = layout.category_sizes[category]
        reference.append(Reference(case_id, criterion, digest, category, size, *tallies[:3]))
        case = FallenCase(case_id, category, *tallies[3:])
        if (since := case.now.plus(case.fresh)).total and case.drop > 0:
            cases.append((p_worse(array_of([case.before]), array_of([since])), case))
    worst = _worst(cases, len(columns))
    reported = {case.case_id for case in worst} | {
        layout.columns[index].case_id
        for scope in scopes
        for index in fallen_columns(scope.columns, earlier, planned + extra)
    }

    def shown(scope: Scope) -> FallenScope:
        # Where luck hid the fall in the planned attempts' rate, the fresh ones are shown with them.
        since = now if comparison.matters(scope, planned) else now + extra
        return FallenScope(
            scope.kind, scope.name, _sum(history.baseline, scope), _sum(since, scope)
        )

    return Fall(
        tuple(map(shown, scopes)),
        worst,
        history.run_ids[-runs],
        history.times[-runs],
        history.run_ids[-1],
        tuple(reference),
        p_values[plainest],
        history.levels(layout.columns_of(reported), planned + extra),
    )


def fallen_columns(columns: np.ndarray, before: Array, now: Array) -> np.ndarray:
    """The broken ones among the columns, where those explain the fall. Otherwise all of them."""
    failing_before, failing = (each[1] / np.maximum(each[0], 1) for each in (before, now))
    broken = (failing - failing_before)[columns] >= _BROKEN
    rest = columns[~broken]
    if broken.any() and not has_fallen(before[:, rest], now[:, rest], _REST_LEVEL):
        return columns.compress(broken)
    return columns


def is_reported(fall: Fall, others: Iterable[Fall], tolerance: float) -> bool:
    """Whether the falls that other tiers reported hold this one's cases, and as deep."""
    told = {each.key: each.tally for other in others for each in other.reported}
    own = {each.key: each.tally for each in fall.reported}
    groups = defaultdict(list)
    for each in fall.reference:
        if (key := (each.case_id, each.criterion, each.digest)) in own:
            pair = told.get(key, each.before), own[key]
            groups[each.category, each.criterion, each.category_size].append(pair)
    level = _NEW_HARM_LEVEL / max(len(groups), 1)
    for (_, _, size), pairs in groups.items():
        believed, now = map(array_of, zip(*pairs, strict=True))
        if shortfall(believed, now) * len(pairs) > tolerance * size and has_fallen(
            believed, now, level
        ):
            return False
    return any(key in told for key in own)


def _p_value(history: History, scope: Scope, runs: int, extra: Array) -> float:
    after = history.latest(runs) + extra
    return p_worse(history.before(runs)[:, scope.columns], after[:, scope.columns])


def _onset(history: History, columns: np.ndarray, extra: Array) -> int:
    """How many runs back the sharpest split stands, of all splits and not only those screened."""
    after = (history.running[-1] - history.running[-2::-1] + extra)[:, :, columns]
    total = (history.total + extra)[:, columns]
    excess, variance = moments(total, after)
    weights = np.array([np.ones(len(columns)), weights_of(total)]).T
    scores = excess @ weights / np.sqrt(variance @ weights**2 + 1e-12)
    return int(scores.max(axis=1).argmax()) + 1


def _worst(cases: list[tuple[float, FallenCase]], tested: int) -> tuple[FallenCase, ...]:
    """Those that fell beyond their own noise. Where a fall is spread too thin, the likeliest."""
    cases = sorted(cases, key=lambda each: each[0])
    # Where many of the tested cases fell, each needs less evidence (Benjamini-Hochberg).
    many = [p for rank, (p, _) in enumerate(cases, 1) if p <= _FALSE_LISTINGS * rank / tested]
    level = max([_CASE_LEVEL, *many])
    plain = [case for p_value, case in cases if p_value <= level or case.drop == 1] or [
        case for _, case in cases[:_CASES_OF_A_THIN_FALL]
    ]
    worst: dict[str, FallenCase] = {}
    for case in sorted(plain, key=lambda case: -case.drop):
        worst.setdefault(case.case_id, case)
    return tuple(worst.values())


def _sum(counts: Array, scope: Scope) -> Tally:
    return tallies_of(counts[:, scope.columns].sum(axis=1, keepdims=True))[0]

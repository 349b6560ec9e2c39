"""Finding a fall below baseline: screen every run, then confirm on fresh attempts."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from driftwatch.decide.evidence import describe
from driftwatch.decide.exact import (
    Array,
    is_better,
    is_worse,
    least_z,
    moments,
    shortfall,
)
from driftwatch.decide.falls import (
    Backoff,
    Dismissal,
    DismissalReason,
    Fall,
    Lead,
    ScopeKind,
    Suspicion,
)
from driftwatch.decide.history import History, Layout, Scope, counts_of, onsets
from driftwatch.decide.policy import FRESH_ATTEMPTS, FRESH_LEVEL, Policy
from driftwatch.records.counts import Counts

# Screening levels only set what confirmations cost; the policy's chance is what limits pages.
_LATEST_LEVEL = 0.02
_OLDER_LEVEL = 0.003
_CASE_LATEST_LEVEL = 0.015
_CASE_OLDER_LEVEL = 0.0005
_RISE_LEVEL = 0.001
_BLIP_LEVEL = 0.05
_BROKEN = 0.5  # the fall in one case's own rate that is worth a notice
_NEWLY_BROKEN_RUNS = 2
_STEADY = 0.75
_ATTEMPTS = (FRESH_ATTEMPTS, 2 * FRESH_ATTEMPTS, 4 * FRESH_ATTEMPTS)
_FEW_CALLS = 250
_SLIGHT_RUNS = 8  # a fall that takes this long to show is hard for fresh attempts to show too
_KIND_SHARES = {
    ScopeKind.SUITE: 0.6,
    ScopeKind.CATEGORY: 0.2,
    ScopeKind.CRITERION: 0.2,
    ScopeKind.CASE: 0.2,
}
# Onsets overlap, and fresh attempts must agree, so all onsets together err about as often as this
# many independent tests would. bench/decisions.py measures it on the noisiest suite there can be.
_ONSETS_WORTH = 2
_NO_BACKOFF = Backoff()


def screen(
    history: History, policy: Policy, backoff: Backoff = _NO_BACKOFF, known: Fall | None = None
) -> Suspicion | None:
    """What is worth fresh attempts after the last run. With `known`, only what goes beyond it."""
    layout = history.layout
    if not layout.columns or not history.runs:
        return None
    history, policy = _given(history, policy, known)
    leads = [
        (scope, runs)
        for scope, runs in _candidates(history, [1] if backoff.active else onsets(history.runs))
        if _is_suspicious(history, scope, runs, policy)
    ]
    if not leads:
        return None
    columns = np.unique(np.concatenate([scope.columns for scope, _ in leads]))
    case_ids = tuple(dict.fromkeys(layout.columns[index].case_id for index in columns))
    return Suspicion(
        tuple(Lead(scope.kind, scope.name, runs) for scope, runs in leads),
        case_ids,
        _attempts(history, leads, len(case_ids), policy),
        known,
    )


def confirm(
    history: History, suspicion: Suspicion, fresh: Counts, policy: Policy
) -> Fall | Dismissal:
    """A fall needs the fresh attempts alone, then all the evidence, and it must matter."""
    layout = history.layout
    tested, policy = _given(history, policy, suspicion.known)
    extra = counts_of(fresh, layout.columns)
    fallen: dict[Scope, int] = {}
    broken: dict[str, None] = {}
    reasons = {DismissalReason.NOT_REPRODUCED}
    for lead in suspicion.leads:
        scope, runs = layout.named[lead.kind, lead.name], lead.runs
        if scope in fallen:
            continue
        reason = _objection(tested, scope, runs, extra, policy)
        if reason is None:
            fallen[scope] = runs
            continue
        reasons.add(reason)
        excused = reason is DismissalReason.WITHIN_TOLERANCE and scope.kind is ScopeKind.CASE
        if excused and _fall(tested, scope, tested.latest(runs) + extra) >= _BROKEN:
            broken[scope.name] = None
    if fallen:
        return describe(history, tested, fallen, extra)
    verdicts = extra[0, : len(layout.cases)].sum()
    if not broken and 2 * verdicts < len(suspicion.case_ids) * suspicion.attempts:
        return Dismissal(DismissalReason.NO_VERDICT)
    return Dismissal(max(reasons, key=list(DismissalReason).index), tuple(broken))


def _given(history: History, policy: Policy, known: Fall | None) -> tuple[History, Policy]:
    """A known fall starts its cases' history again, as a baseline does."""
    runs = history.runs_after(known.run_id) if known else history.runs
    return history.given(known), policy.after(runs)


def _candidates(history: History, splits: list[int]) -> Iterator[tuple[Scope, int]]:
    """Every scope and onset at once, less those that the exact test could not find suspicious."""
    layout = history.layout
    after = history.running[-1] - history.running.take([-1 - runs for runs in splits], axis=0)
    excess, variance = map(layout.sums, moments(history.total, after))
    possible = excess > _least_scores(layout, len(splits)) * np.sqrt(variance) + 1e-9
    # One stray failure says little of a case, unless it was the case's only attempt.
    cases = after[:, :, : len(layout.cases)]
    possible[:, len(layout.groups) :] &= cases[:, 1] >= np.minimum(cases[:, 0], 2)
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
    return (_LATEST_LEVEL if runs == 1 else _OLDER_LEVEL) / layout.kinds[scope.kind]


def _paging_level(history: History, scope: Scope, policy: Policy) -> float:
    """The run's chance of a false page, shared among kinds of scope, then scopes, then onsets."""
    kinds = history.layout.kinds
    share = _KIND_SHARES[scope.kind] / sum(_KIND_SHARES[kind] for kind in kinds)
    onsets_worth = min(history.runs, _ONSETS_WORTH)
    return policy.chance * share / kinds[scope.kind] / onsets_worth


def _is_suspicious(history: History, scope: Scope, runs: int, policy: Policy) -> bool:
    # Looking for a blip is the dearer step, so it comes second.
    return _looks_worse(history, scope, runs, history.latest(runs), policy) and (
        runs == 1 or _looks_worse(history, scope, runs, _lasting(history, scope, runs), policy)
    )


def _lasting(history: History, scope: Scope, runs: int) -> Array:
    """The latest runs' counts, less an earlier run that stands out as far worse than the rest.

    Left in, a blip that is over would lend its weight to every later bit of bad luck.
    """
    since = history.latest(runs)
    if runs == 1:
        return since
    running = history.running[-1 - runs : -1]
    excess, _ = moments(since[:, scope.columns], np.diff(running[:, :, scope.columns], axis=0))
    index = excess.sum(axis=1).argmax()
    worst = running[index + 1] - running[index]
    rest: Array = since - worst
    stands_out = is_worse(rest[:, scope.columns], worst[:, scope.columns], _BLIP_LEVEL / runs)
    return rest if stands_out else since


def _looks_worse(history: History, scope: Scope, runs: int, since: Array, policy: Policy) -> bool:
    before, after = history.before(runs)[:, scope.columns], since[:, scope.columns]
    level = _screening_level(history.layout, scope, runs)
    if scope.kind is not ScopeKind.CASE:
        return _matters(history, scope, since, policy) and is_worse(before, after, level)
    # Too few attempts can reach no level, yet a clean case that now fails them all needs a look.
    was_clean = runs == 1 and not before[1, 0]
    return bool(
        is_worse(before, after, level)
        or (was_clean and _attempts_to_prove(history, scope, runs, policy))
    ) and (_matters(history, scope, since, policy) or _is_newly_broken(history, scope, runs))


def _attempts(history: History, leads: list[tuple[Scope, int]], cases: int, policy: Policy) -> int:
    """More than usual where the usual could not settle it, and few cases make that cheap."""
    wanted = [_attempts_to_prove(history, scope, runs, policy) for scope, runs in leads]
    if any(runs >= _SLIGHT_RUNS for _, runs in leads):
        wanted.append(2 * FRESH_ATTEMPTS)
    affordable = max(FRESH_ATTEMPTS * len(history.layout.cases), _FEW_CALLS) / cases
    return max((each for each in wanted if each and each <= affordable), default=FRESH_ATTEMPTS)


def _attempts_to_prove(history: History, scope: Scope, runs: int, policy: Policy) -> int | None:
    """For a steady case that now always fails, the fewest fresh failures that would confirm it.

    That is more than usual only where little stands before the break, as after a thin baseline.
    """
    if scope.kind is not ScopeKind.CASE:
        return None
    before, after = history.before(runs)[:, scope.columns], history.latest(runs)[:, scope.columns]
    if after[1, 0] < after[0, 0] or before[1, 0] > before[0, 0] * (1 - _STEADY):
        return None
    level = _paging_level(history, scope, policy)
    return next((each for each in _ATTEMPTS if is_worse(before, after + each, level)), None)


def _is_newly_broken(history: History, case: Scope, runs: int) -> bool:
    """A case that cannot page is tried afresh when it breaks, for a notice, and not ever after."""
    if runs > _NEWLY_BROKEN_RUNS or _fall(history, case, history.latest(runs)) < _BROKEN:
        return False
    if runs == history.runs:
        return True
    attempts, failures = (history.latest(runs + 1) - history.latest(runs))[:, case.columns[0]]
    return bool(2 * failures <= attempts)


def _objection(
    history: History, scope: Scope, runs: int, extra: Array, policy: Policy
) -> DismissalReason | None:
    before, since = history.before(runs)[:, scope.columns], _lasting(history, scope, runs) + extra
    if not is_worse(before, extra[:, scope.columns], FRESH_LEVEL):
        return DismissalReason.NOT_REPRODUCED
    if not is_worse(before, since[:, scope.columns], _paging_level(history, scope, policy)):
        return DismissalReason.INCONCLUSIVE
    return None if _matters(history, scope, since, policy) else DismissalReason.WITHIN_TOLERANCE


def _matters(history: History, scope: Scope, since: Array, policy: Policy) -> bool:
    fall = _fall(history, scope, since)
    if scope.kind is not ScopeKind.CASE:
        return fall > policy.tolerance
    # The case's own part of its category's rate, so that the others' noise cannot hide it.
    category = history.layout.category_of(scope)
    if round(fall / len(category.columns), 12) <= policy.tolerance:
        return False
    return not _has_risen(history, category, scope, since, policy)


def _has_risen(
    history: History, category: Scope, case: Scope, since: Array, policy: Policy
) -> bool:
    """Whether the others have really gained, and by more than the one case has lost."""
    if -_fall(history, category, since) <= policy.tolerance:
        return False
    others = category.columns[category.columns != case.columns[0]]
    return any(
        is_better(history.baseline[:, others], counts[:, others], _RISE_LEVEL)
        for counts in (since, history.latest(history.runs))
    )


def _fall(history: History, scope: Scope, since: Array) -> float:
    return shortfall(history.baseline[:, scope.columns], since[:, scope.columns])

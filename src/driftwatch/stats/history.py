"""A baseline and the runs since, as arrays that can be split at any run."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from driftwatch.records.counts import Counts, RunCounts, Tally
from driftwatch.stats.exact import Array
from driftwatch.stats.falls import Exclusion, Fall, Level, ScopeKind

HISTORY_RUNS = 128
# A creep over weeks is in none of the differences among the latest runs. So a history also holds
# this many of the first runs after the baseline, and as many from an open fall's last report on.
REFERENCE_RUNS = 64

_NOTHING = Tally()


class Column(NamedTuple):
    """What one column of counts is of: a case's outcome, or one of its judged criteria."""

    case_id: str
    criterion: str | None
    digest: str
    category: str


@dataclass(frozen=True, slots=True, eq=False)
class Scope:
    kind: ScopeKind
    name: str
    columns: NDArray[np.intp]


class Layout:
    """The columns of a history, each case's outcome first, and the scopes that they form."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.category_sizes = Counter(each.category for each in columns if each.criterion is None)
        scopes = [Scope(*key, members) for key, members in members_of(columns).items()]
        # A lone category is the suite over again.
        left_out = {ScopeKind.CASE, *([ScopeKind.CATEGORY] if len(self.category_sizes) < 2 else ())}
        self.groups = [scope for scope in scopes if scope.kind not in left_out]
        self.cases = [scope for scope in scopes if scope.kind is ScopeKind.CASE]
        self.scopes = (*self.groups, *self.cases)
        self.named = {(scope.kind, scope.name): scope for scope in self.scopes}
        self.kinds = Counter(scope.kind for scope in self.scopes)

    def category_of(self, case: Scope) -> Scope:
        category = self.columns[case.columns[0]].category
        return self.named.get((ScopeKind.CATEGORY, category)) or self.named[ScopeKind.SUITE, ""]

    def columns_of(self, case_ids: Collection[str] | None) -> list[int]:
        """The outcomes and criteria of these cases, or with None of all."""
        every = enumerate(self.columns)
        return [index for index, each in every if case_ids is None or each.case_id in case_ids]

    @cached_property
    def index(self) -> dict[tuple[str, str | None, str], int]:
        """Each column's place, by case id, criterion and digest."""
        return {column[:3]: index for index, column in enumerate(self.columns)}

    def sums(self, values: Array) -> Array:
        """Values by column, along the last axis, as their sums by scope."""
        order, starts = self._order
        return np.add.reduceat(values.take(order, axis=-1), starts, axis=-1)

    @cached_property
    def _order(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        members = [scope.columns for scope in self.scopes]
        return np.concatenate(members), np.cumsum([0, *map(len, members[:-1])])


@dataclass(frozen=True, slots=True, eq=False)
class History:
    layout: Layout
    baseline: Array  # shaped (2, columns), as `exact` takes counts
    running: Array  # running totals: one before the first run, then one after each
    run_ids: Sequence[str]
    times: Sequence[datetime]

    @classmethod
    def of(cls, baseline: Counts, runs: Sequence[RunCounts]) -> "History":
        """The last run's cases that the baseline holds under the same digest. Oldest run first."""
        columns = columns_in(runs[-1].cases if runs else {}, baseline)
        return cls(
            Layout(columns),
            counts_of(baseline, columns),
            _running_totals(runs, columns),
            [run.run_id for run in runs],
            [run.at for run in runs],
        )

    @property
    def runs(self) -> int:
        return len(self.run_ids)

    @property
    def total(self) -> Array:
        return self.baseline + self.latest(self.runs)

    def latest(self, runs: int) -> Array:
        counts: Array = self.running[-1] - self.running[-1 - runs]
        return counts

    def before(self, runs: int) -> Array:
        """The baseline, and every run but the latest `runs`."""
        counts: Array = self.baseline + self.running[-1 - runs] - self.running[0]
        return counts

    def runs_after(self, run_id: str) -> int:
        """All of them, where that run is too old to be held."""
        if run_id not in self.run_ids:
            return self.runs
        return self.runs - 1 - self.run_ids.index(run_id)

    def without(self, exclusions: Iterable[Exclusion]) -> "History":
        history = self
        for each in exclusions:
            runs = slice(*(bisect_left(self.times, at) for at in (each.since, each.until)))
            if runs.start < runs.stop:
                history = history._emptied(runs, self.layout.columns_of(each.case_ids))
        return history

    def given(self, known: Fall | None) -> "History":
        """The history with each reported level as its case's baseline, so that only news shows."""
        if known is None:
            return self
        baseline, by_time = self.baseline.copy(), defaultdict(list)
        for each in known.reported:
            if each.tally.total and (index := self.layout.index.get(each.key)) is not None:
                baseline[:, index] = each.tally.total, each.tally.failed
                by_time[each.at].append(index)
        history = replace(self, baseline=baseline)
        for at, columns in by_time.items():
            history = history._emptied(slice(bisect_right(self.times, at)), columns)
        return history

    def without_changes_of(self, known: Fall | None) -> "History":
        """Less each reported case's runs from the onset until it reached its reported level."""
        by_time = defaultdict(set)
        for each in known.reported if known else ():
            by_time[each.at].add(each.case_id)
        return self.without(
            Exclusion(frozenset(case_ids), known.onset_at, at + timedelta.resolution)
            for at, case_ids in by_time.items()
            if known
        )

    def levels(self, columns: Sequence[int], counts: Array) -> tuple[Level, ...]:
        """The counts of these columns, as of the last run. Columns with no verdict are left out."""
        return tuple(
            Level(*self.layout.columns[index][:3], tally, self.times[-1])
            for index, tally in zip(columns, tallies_of(counts[:, columns]), strict=True)
            if tally.total
        )

    def _emptied(self, runs: slice, columns: Sequence[int]) -> "History":
        each_run = np.diff(self.running, axis=0, prepend=self.running[:1])
        each_run[1:][runs, :, columns] = 0
        return replace(self, running=each_run.cumsum(axis=0))


def columns_in(cases: Counts, baseline: Counts) -> list[Column]:
    """The outcomes, then the criteria, of the cases that the baseline holds under their digest."""
    outcomes, criteria = [], []
    for case_id, case in cases.items():
        approved = baseline.get(case_id)
        if approved and approved.digest == case.digest and approved.tally.total:
            outcomes.append(Column(case_id, None, case.digest, case.category))
            criteria += [
                Column(case_id, name, case.digest, case.category) for name in approved.criteria
            ]
    return outcomes + criteria


def members_of(columns: Sequence[Column]) -> dict[tuple[ScopeKind, str], NDArray[np.intp]]:
    """The columns of each scope, by its kind and name."""
    members: dict[tuple[ScopeKind, str], list[int]] = defaultdict(list)
    for index, column in enumerate(columns):
        if column.criterion is None:
            members[ScopeKind.SUITE, ""].append(index)
            members[ScopeKind.CATEGORY, column.category].append(index)
            members[ScopeKind.CASE, column.case_id].append(index)
        else:
            members[ScopeKind.CRITERION, column.criterion].append(index)
    return {key: np.array(indices) for key, indices in members.items()}


def onsets(runs: int) -> list[int]:
    """How many runs back each split stands: 1, 2, 4 and so on, and all of them."""
    return [1 << power for power in range((runs - 1).bit_length())] + [runs]


def counts_of(counts: Counts, columns: Sequence[Column]) -> Array:
    """Counts under another digest are of another case, and are left at nothing."""
    flat: list[int] = []
    for case_id, criterion, digest, _ in columns:
        case = counts.get(case_id)
        if case is None or case.digest != digest:
            flat += _NOTHING
        elif criterion is None:
            flat += case.passed, case.failed
        else:
            flat += case.criteria.get(criterion, _NOTHING)
    passed, failed = np.fromiter(flat, float, len(flat)).reshape(-1, 2).T
    return np.array([passed + failed, failed])


def _running_totals(runs: Sequence[RunCounts], columns: Sequence[Column]) -> Array:
    totals = np.zeros((len(runs) + 1, 2, len(columns)))
    for index, run in enumerate(runs):
        totals[index + 1] = totals[index] + counts_of(run.cases, columns)
    return totals


def array_of(tallies: Iterable[Tally]) -> Array:
    return np.array([(tally.total, tally.failed) for tally in tallies], float).reshape(-1, 2).T


def tallies_of(counts: Array) -> list[Tally]:
    attempts, failures = counts.astype(int).tolist()
    return [Tally(total - failed, failed) for total, failed in zip(attempts, failures, strict=True)]

"""Changes that are worth a notice and no page."""

from collections.abc import Sequence

from driftwatch.records.counts import Counts, RunCounts
from driftwatch.records.runs import Run
from driftwatch.stats.exact import is_better, is_worse, shortfall
from driftwatch.stats.falls import ScopeKind
from driftwatch.stats.history import History, counts_of

FLAKY_RUNS = 10
STEADY_RUNS = 3  # in a row, before a rise in the rate is believed

_FLAKY_IN = 7
_LEAST_RISE = 0.05
_RISE_LEVEL = 0.001
_LOWER_LEVEL = 0.02


def flaky_cases(runs: Sequence[RunCounts]) -> list[str]:
    """Those that both passed and failed in at least seven of the last ten runs."""
    recent = runs[-FLAKY_RUNS:]
    return [
        case_id
        for case_id, case in (recent[-1].cases if recent else {}).items()
        if case.passed
        and case.failed
        and sum(
            1
            for run in recent
            if (then := run.cases.get(case_id)) and then.digest == case.digest and all(then.tally)
        )
        >= _FLAKY_IN
    ]


def output_tokens(run: Run) -> float | None:
    """In a reply, on average."""
    replies = run.score.tally.total
    return (
        None
        if run.usage.output_tokens is None or not replies
        else run.usage.output_tokens / replies
    )


def rise(baseline: Counts, runs: Sequence[RunCounts], tolerance: float) -> float | None:
    """By how much the suite has clearly risen, where a fall back could now go unseen."""
    if len(runs) < STEADY_RUNS:
        return None
    history = History.of(baseline, runs[-STEADY_RUNS:])
    outcomes = slice(len(history.layout.cases))
    before, now = history.baseline[:, outcomes], history.latest(STEADY_RUNS)[:, outcomes]
    if not now[0].any() or (gain := -shortfall(before, now)) <= max(tolerance, _LEAST_RISE):
        return None
    return gain if is_better(before, now, _RISE_LEVEL) else None


def really_lower(old: Counts, new: RunCounts, tolerance: float) -> list[str]:
    """The parts in which a new measurement is below an old one by more than noise."""
    history = History.of(old, [new])
    layout = history.layout
    before, now = history.baseline, counts_of(new.cases, layout.columns)
    return [
        "the suite" if scope.kind is ScopeKind.SUITE else f"{scope.kind} {scope.name}"
        for scope in layout.scopes
        if shortfall(before[:, scope.columns], now[:, scope.columns]) > tolerance
        and is_worse(
            before[:, scope.columns],
            now[:, scope.columns],
            _LOWER_LEVEL / len(layout.kinds) / layout.kinds[scope.kind],
        )
    ]

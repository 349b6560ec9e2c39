"""When silence no longer means "at baseline"."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from statistics import median_low

from driftwatch.records.counts import Counts, RunCounts
from driftwatch.records.runs import Reason, Run, Score
from driftwatch.records.text import percent
from driftwatch.stats.schedule import YEAR, Schedule

MOST_ERRORS = Fraction(1, 5)
RUNS_WITHOUT_VERDICT = 2
RUNS_OF_ERRORS = 3
UNCOMPARABLE_FOR = timedelta(days=1)

# Errors come in bursts, so a test that took them as independent would page on any blip. A rise
# is judged by its size instead, and must last until the fresh attempts.
_LEAST_RISE = 0.05
_AMPLE_RISE = 0.3  # enough, even where it is not a doubling
_LEAST_ERRORS = 3


def too_many_errors(counts: Counts) -> Reason | None:
    errors = sum(case.errors for case in counts.values())
    attempts = errors + sum(case.passed + case.failed for case in counts.values())
    if attempts and Fraction(errors, attempts) <= MOST_ERRORS:
        return None
    return Reason(
        "errors",
        f"{errors:,} of {attempts:,} attempts were errors; over "
        f"{percent(float(MOST_ERRORS))} gives no verdict",
    )


def without_verdicts(latest: Sequence[Run]) -> bool:
    """`latest` is newest first."""
    recent = latest[:RUNS_WITHOUT_VERDICT]
    return len(recent) == RUNS_WITHOUT_VERDICT and not any(run.measured for run in recent)


def always_erring(runs: Sequence[RunCounts]) -> list[str]:
    """The cases that gave only errors in each of the last three runs."""
    recent = runs[-RUNS_OF_ERRORS:]
    if len(recent) < RUNS_OF_ERRORS:
        return []
    return [
        case_id
        for case_id in recent[-1].cases
        if all(case_id in run.cases and not run.cases[case_id].tally.total for run in recent)
    ]


def usual_error_ratio(earlier: Sequence[Score]) -> float:
    """The median, which an outage among the earlier runs does not move."""
    return median_low([score.error_ratio or 0.0 for score in earlier] or [0.0])


def errors_rose(score: Score, usual: float) -> bool:
    return score.errors >= _LEAST_ERRORS and is_much_higher(score.error_ratio or 0.0, usual)


def is_much_higher(ratio: float, usual: float) -> bool:
    return ratio >= usual + min(max(usual, _LEAST_RISE), _AMPLE_RISE)


def errors_fell(scores: Sequence[Score], usual: float) -> bool:
    """Two runs at half of what counts as a rise, so that a rate on the line does not flicker."""
    limit = usual + max(_LEAST_RISE, usual) / 2
    return all((score.error_ratio or 0.0) <= limit for score in scores[-2:])


def overdue_at(schedule: Schedule, since: datetime, last: Run | None) -> datetime:
    """When the result of the next slot is too late.

    `since` is when the daemon took the watch up: its own downtime is for the heartbeat to tell.
    """
    finished = last.finished_at if last and last.finished_at else since
    due = max(schedule.next_after(finished), since)
    grace = min(max(YEAR / schedule.runs_per_year, timedelta(minutes=15)), timedelta(hours=6))
    return due + grace + 2 * timedelta(seconds=(last.seconds or 0) if last else 0)

"""How often the judge errs by people's labels, and a pass rate corrected for that."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from driftwatch.records.counts import CaseCounts, Tally
from driftwatch.records.text import percent, plural


class Group(NamedTuple):
    """The labelled replies on which the judge gave one verdict, with their sampling weights."""

    labels: int = 0
    weight: float = 0.0
    squared_weight: float = 0.0
    passed_weight: float = 0.0  # of those that people passed

    def plus(self, other: "Group") -> "Group":
        return Group(
            self.labels + other.labels,
            self.weight + other.weight,
            self.squared_weight + other.squared_weight,
            self.passed_weight + other.passed_weight,
        )


@dataclass(frozen=True, slots=True)
class JudgeErrors:
    """People's verdicts beside the judge's, on the replies of some models."""

    models: tuple[str, ...]  # none where that is not known, as for imported labels
    judge_passed: Group
    judge_failed: Group

    @property
    def labels(self) -> int:
        return self.judge_passed.labels + self.judge_failed.labels


@dataclass(frozen=True, slots=True)
class Corrected:
    """The share of attempts that people would pass, with a 95% interval."""

    estimate: float
    low: float
    high: float
    labels: int
    extrapolated: bool  # the labelled replies are unlike the run's

    def __str__(self) -> str:
        source = (
            f"{plural(self.labels, 'label')}{' on unlike replies' if self.extrapolated else ''}"
        )
        return f"{percent(self.estimate)} ({percent(self.low)} to {percent(self.high)}, {source})"


def errors_of(
    labelled: Iterable[tuple[bool, bool, float]], models: tuple[str, ...] = ()
) -> JudgeErrors:
    """From each reply's verdict by people, its verdict by the judge, and its weight."""
    groups = {True: Group(), False: Group()}
    for people, judge, weight in labelled:
        groups[judge] = groups[judge].plus(Group(1, weight, weight**2, weight * people))
    return JudgeErrors(models, groups[True], groups[False])


def judged_part(cases: Iterable[CaseCounts]) -> Tally:
    """The attempts whose outcome was the judge's to decide: those that passed every check."""
    passed = failed = 0
    for case in cases:
        if criteria := case.criteria.values():
            reached = max(each.total for each in criteria)
            passed += case.passed
            # In a conversation, a check can fail a later turn after the judge has passed one.
            failed += max(min(reached - case.passed, sum(each.failed for each in criteria)), 0)
    return Tally(passed, failed)

"""Counts of attempts for each case: all that decisions read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.signals import NO_FIGURES, Figure, numbers_of, with_numbers
from driftwatch.records.text import percent


class Tally(NamedTuple):
    passed: int = 0
    failed: int = 0

    @property
    def total(self) -> int:
        return self.passed + self.failed

    @property
    def rate(self) -> float | None:
        return self.passed / self.total if self.total else None

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.passed + other.passed, self.failed + other.failed)

    def __str__(self) -> str:
        return f"{self.passed}/{self.total}"


def rate_change(before: Tally, now: Tally) -> str:
    return f"{percent(before.rate)} ({before}) → {percent(now.rate)} ({now})"


NO_TALLIES: Mapping[str, Tally] = {}  # shared by most cases, and never changed


class CaseCounts(NamedTuple):
    """One case's attempts. A tuple, since a year of history makes very many of them.

    It is stored by position, so a new field goes just before `figures` and has a default.
    """

    digest: str  # counts are comparable only under one digest
    category: str
    passed: int = 0
    failed: int = 0
    errors: int = 0
    malformed: int = 0  # a part of `failed`
    checks: Mapping[str, Tally] = NO_TALLIES  # rules, by name
    criteria: Mapping[str, Tally] = NO_TALLIES  # judged criteria, by name
    # By signal. A baseline keeps these, but a stored run keeps only their means, in `Run.signals`.
    figures: Mapping[str, Figure] = NO_FIGURES

    @property
    def tally(self) -> Tally:
        return Tally(self.passed, self.failed)


Counts = Mapping[str, CaseCounts]  # by case id


@dataclass(frozen=True, slots=True)
class RunCounts:
    """A finished run's planned attempts."""

    run_id: str
    at: datetime
    cases: Counts


def total(cases: Iterable[CaseCounts]) -> Tally:
    passed = failed = 0
    for case in cases:
        passed += case.passed
        failed += case.failed
    return Tally(passed, failed)


def digests_of(counts: Counts) -> dict[str, str]:
    return {case_id: case.digest for case_id, case in counts.items()}


def comparable(approved: Counts, counts: Counts) -> Counts:
    """The approved counts of the cases that are unchanged, under their categories of today."""
    return {
        case_id: approved[case_id]._replace(category=case.category)
        for case_id, case in counts.items()
        if case_id in approved and approved[case_id].digest == case.digest
    }


def by_category(counts: Counts) -> dict[str, list[CaseCounts]]:
    groups: dict[str, list[CaseCounts]] = {}
    for case in counts.values():
        groups.setdefault(case.category, []).append(case)
    return dict(sorted(groups.items()))


def by_check(cases: Iterable[CaseCounts]) -> dict[str, Tally]:
    """Each check's and criterion's tally, over the attempts on which it gave a verdict."""
    tallies: dict[str, Tally] = {}
    for case in cases:
        for name, tally in (*case.checks.items(), *case.criteria.items()):
            tallies[name] = tallies.get(name, Tally()).plus(tally)
    return dict(sorted(tallies.items()))


def with_attempt(counts: CaseCounts, attempt: Attempt) -> CaseCounts:
    """The counts after one more attempt. Checks that share a name count once, as their worst."""
    grade = attempt.grade
    verdicts: dict[tuple[bool, str], bool] = {}
    for check in grade.checks:
        if check.outcome is not Outcome.ERROR:
            key = (check.judged, check.name)
            verdicts[key] = verdicts.get(key, True) and check.outcome is Outcome.PASS
    checks, criteria = dict(counts.checks), dict(counts.criteria)
    for (judged, name), passed in verdicts.items():
        tallies = criteria if judged else checks
        tallies[name] = tallies.get(name, Tally()).plus(Tally(int(passed), int(not passed)))
    return CaseCounts(
        counts.digest,
        counts.category,
        counts.passed + (grade.outcome is Outcome.PASS),
        counts.failed + (grade.outcome is Outcome.FAIL),
        counts.errors + (grade.outcome is Outcome.ERROR),
        counts.malformed + grade.malformed,
        checks or NO_TALLIES,
        criteria or NO_TALLIES,
        with_numbers(counts.figures, numbers_of(attempt)) or NO_FIGURES,
    )


def left_out(counts: CaseCounts) -> CaseCounts:
    """A case on which the judge erred, as all errors: else only its rule failures would count."""
    return CaseCounts(counts.digest, counts.category, errors=counts.tally.total + counts.errors)

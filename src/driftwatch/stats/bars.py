"""Which bars a run missed."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from driftwatch.records.bars import Bars
from driftwatch.records.counts import Counts, Tally, by_category, total
from driftwatch.records.text import percent


@dataclass(frozen=True, slots=True)
class MissedBar:
    bar: Fraction
    tally: Tally
    failing: tuple[str, ...]  # the cases with a failure under it
    certain: bool  # missed even had every error been a pass
    category: str | None = None
    check: str | None = None
    critical: bool = False

    @property
    def code(self) -> str:
        """Of the reason for which it fails a run."""
        return "critical" if self.critical else "bar"

    @property
    def subject(self) -> str:
        kind = "critical category" if self.critical else "category"
        parts = [self.check and f"check {self.check}", self.category and f"{kind} {self.category}"]
        return " in ".join(filter(None, parts)) or "the suite"

    def __str__(self) -> str:
        return (
            f"{self.subject} passed {self.tally} ({percent(self.tally.rate)}), "
            f"under its bar of {percent(float(self.bar))}"
        )


def missed_bars(bars: Bars, counts: Counts) -> list[MissedBar]:
    """Critical categories first. A bar over which nothing gave a verdict is not missed."""
    missed = []
    for bar, category, check in _each_bar(bars, counts):
        passed = failed = errors = 0
        failing = []
        for case_id, case in counts.items():
            if category in (None, case.category):
                tally = case.tally
                if check:
                    tally = case.checks.get(check) or case.criteria.get(check) or Tally()
                passed, failed = passed + tally.passed, failed + tally.failed
                errors += case.errors
                if tally.failed:
                    failing.append(case_id)
        if failed and Fraction(passed, passed + failed) < bar:
            certain = Fraction(passed + errors, passed + failed + errors) < bar
            critical = check is None and category in bars.critical
            tally = Tally(passed, failed)
            missed.append(MissedBar(bar, tally, tuple(failing), certain, category, check, critical))
    return sorted(missed, key=lambda each: not each.critical)


def unjudged_bars(bars: Bars, counts: Counts) -> list[str]:
    """The categories that have a bar, and only errors to hold against it."""
    return [
        name
        for name, cases in by_category(counts).items()
        if bars.of_category(name) and not total(cases).total
    ]


def _each_bar(bars: Bars, counts: Counts) -> Iterator[tuple[Fraction, str | None, str | None]]:
    if bars.overall:
        yield bars.overall, None, None
    for category in sorted({case.category for case in counts.values()}):
        if bar := bars.of_category(category):
            yield bar, category, None
        for check, bar in bars.category_checks.get(category, {}).items():
            yield bar, category, check
    for check, bar in bars.checks.items():
        yield bar, None, check

"""The plot of a comparison: each difference as a dot, with its interval as a bar."""

from dataclasses import dataclass

from driftwatch.app.compare import wording as words
from driftwatch.app.compare.result import CandidateResult
from driftwatch.app.compare.statistics import Difference

_REACHES = (0.05, 0.1, 0.2, 0.5, 1.0)  # how far the axis may run on each side of zero


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    cases: int
    label: str
    low: float  # these three are in percent of the plot's width
    estimate: float
    high: float


@dataclass(frozen=True, slots=True)
class Plot:
    rows: list[Row]
    reach: str  # in points
    tolerance: float  # in percent of the width


def plot_of(result: CandidateResult, tolerance: float) -> Plot | None:
    if not result.difference:
        return None
    named: list[tuple[str, int, Difference]] = [("Overall", result.cases, result.difference)]
    named += [(words.group_name(g), g.cases, g.difference) for g in words.groups(result)]
    widest = max(tolerance, *(max(-found.low, found.high) for _, _, found in named))
    reach = next(each for each in _REACHES if each >= widest)

    def place(ratio: float) -> float:
        return round(50 + 50 * ratio / reach, 2)

    rows = [
        Row(name, cases, words.difference(d), place(d.low), place(d.estimate), place(d.high))
        for name, cases, d in named
    ]
    return Plot(rows, f"{reach * 100:g}", place(-tolerance))

"""A tier's pass rate over time, laid out in percent of a plot that takes any width."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import groupby, pairwise
from typing import NamedTuple

from driftwatch.app.reports.period import served_changes
from driftwatch.records.incidents import Incident, IncidentEvent
from driftwatch.records.runs import Deploy, Verdict
from driftwatch.records.text import moment, percent
from driftwatch.store.runs import Point

MOST_COLUMNS = 120


class Mark(NamedTuple):
    at: float
    label: str


class Stretch(NamedTuple):
    x: float
    width: float
    label: str
    path: str  # where it leads


@dataclass(frozen=True, slots=True)
class _Column:
    """A run, or the runs that share a column: pooled, with a band that covers each interval."""

    x: float
    rate: float | None
    lower: float
    upper: float
    blind: bool  # a run gave no verdict
    label: str
    run_id: str  # the worst


@dataclass(frozen=True, slots=True)
class Chart:
    line: str  # SVG paths
    band: str
    baseline: str
    dots: list[tuple[float, float]]
    blind: list[float]
    model_changes: list[Mark]
    incidents: list[Stretch]
    columns: list[Stretch]
    rates: list[Mark]
    times: list[Mark]
    pooled: bool
    deploys: list[Mark]


def chart_of(
    points: Sequence[Point],
    baselines: Mapping[str | None, float | None],
    incidents: Sequence[Incident[object]],
    end: datetime,
    events: Sequence[IncidentEvent] = (),
    deploys: Sequence[Deploy] = (),
) -> Chart | None:
    """`baselines` gives the tier's approved rate under each digest that is to be drawn."""
    if not points:
        return None
    end = max(end, points[-1].at)
    start = min(min(point.at for point in points), end - timedelta(seconds=1))

    def x_of(at: datetime) -> float:
        return round(min(max(1 + 98 * ((at - start) / (end - start)), 0), 100), 2)

    columns = [_column(group, x_of(group[-1].at)) for group in _groups(points, start, end)]
    approved = [
        (x_of(next(group).at), baselines.get(digest))
        for digest, group in groupby(points, lambda point: point.baseline_digest)
    ]
    lows = [each.lower for each in columns if each.rate is not None]
    floor, step = _scale(min([*lows, *(rate for _, rate in approved if rate is not None), 1]))

    def y_of(rate: float) -> float:
        return round(100 * (100 - rate * 100) / (100 - floor), 2)

    # A run with no verdict breaks the line: it is no measurement, and least of all 0%.
    pieces = [list(run) for known, run in groupby(columns, lambda c: c.rate is not None) if known]
    line = [[(each.x, y_of(each.rate or 0)) for each in piece] for piece in pieces]
    band = [
        [(each.x, y_of(each.upper)) for each in piece]
        + [(each.x, y_of(each.lower)) for each in reversed(piece)]
        for piece in pieces
    ]
    ends = [x for x, _ in approved[1:]] + [100]
    levels = [
        [(x, y_of(rate)), (until, y_of(rate))]
        for (x, rate), until in zip(approved, ends, strict=True)
        if rate is not None
    ]
    marks = [(e.at, f"{e.text}, {moment(e.at)}") for e in events if start <= e.at <= end][-8:]
    stretches = []
    for each in incidents:
        x, until = x_of(each.finding.onset_at), x_of(each.resolved_at or end + (end - start))
        if each.finding.onset_at <= end and (each.resolved_at or end) >= start:
            label = f"Incident {each.id}: {each.finding.headline}"
            stretches.append(
                Stretch(x, round(max(until - x, 0.3), 2), label, f"incidents/{each.id}")
            )
    return Chart(
        _path(line),
        _path(band),
        _path(levels),
        [dot for piece in line for dot in piece if len(columns) <= 40 or len(piece) == 1],
        [each.x for each in columns if each.blind],
        [Mark(x_of(at), label) for at, label in sorted([*_model_changes(points), *marks])],
        stretches,
        list(_targets(columns)),
        [Mark(y_of(rate / 100), f"{rate}%") for rate in range(floor, 101, step)],
        [Mark(x, axis_time(start + (end - start) * x / 100, end - start)) for x in (0, 50, 100)],
        len(columns) < len(points),
        [Mark(x_of(d.at), f"Deploy {d}") for d in deploys if start <= d.at <= end][-MOST_COLUMNS:],
    )


def _groups(points: Sequence[Point], start: datetime, end: datetime) -> list[list[Point]]:
    if len(points) <= MOST_COLUMNS:
        return [[point] for point in points]
    width = (end - start) / (MOST_COLUMNS - 1)
    return [list(group) for _, group in groupby(points, lambda p: (p.at - start) // width)]


def _column(group: list[Point], x: float) -> _Column:
    measured = [p for p in group if p.verdict != Verdict.NO_DATA and p.passed + p.failed]
    when = moment(group[0].at) + (f" and {len(group) - 1} later runs" if group[1:] else "")
    if not measured:
        return _Column(x, None, 0, 0, True, f"{when}: no verdict", group[-1].run_id)
    passed = sum(point.passed for point in measured)
    attempts = passed + sum(point.failed for point in measured)
    return _Column(
        x,
        passed / attempts,
        min(point.lower or 0 for point in measured),
        max(point.upper or 0 for point in measured),
        len(measured) < len(group),
        f"{when}: {percent(passed / attempts)} ({passed}/{attempts})",
        min(measured, key=lambda point: point.passed / (point.passed + point.failed)).run_id,
    )


def _scale(lowest: float) -> tuple[int, int]:
    """The axis's foot and step, in percent. Its top is always 100."""
    step = next(step for step in (5, 10, 25) if 100 - lowest * 100 <= 4 * step)
    return min(math.floor(lowest * 100 / step) * step, 100 - 2 * step), step


def _model_changes(points: Sequence[Point]) -> list[tuple[datetime, str]]:
    """The latest few: a provider that alternates among names would fill the chart."""
    return [(at, f"{change}, {moment(at)}") for at, change in served_changes(points)[-8:]]


def _targets(columns: list[_Column]) -> Iterator[Stretch]:
    """Each column takes the pointer as far as halfway to its neighbours."""
    edges = [0, *(round((a.x + b.x) / 2, 2) for a, b in pairwise(columns)), 100]
    for each, (left, right) in zip(columns, pairwise(edges), strict=True):
        yield Stretch(left, round(max(right - left, 0), 2), each.label, f"runs/{each.run_id}")


def axis_time(at: datetime, length: timedelta) -> str:
    if length > timedelta(days=6):
        return f"{at.astimezone(UTC):%Y-%m-%d}"
    return at.astimezone(UTC).strftime("%b %d %H:%M" if length > timedelta(hours=1) else "%H:%M:%S")


def _path(pieces: list[list[tuple[float, float]]]) -> str:
    return "".join("M" + "L".join(f"{x} {y}" for x, y in piece) for piece in pieces)

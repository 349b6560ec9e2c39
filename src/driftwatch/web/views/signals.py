"""A small chart for each of a tier's signals, laid out in percent of its plot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import fmean

from driftwatch.app.reports.status import WatchStatus
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Incident
from driftwatch.records.signals import BUILT_IN, amount
from driftwatch.records.text import moment
from driftwatch.store.runs import SignalPoint
from driftwatch.store.session import Session
from driftwatch.web.views.chart import MOST_COLUMNS, Mark, Stretch, axis_time


@dataclass(frozen=True, slots=True)
class SignalChart:
    name: str
    latest: str
    approved: str | None
    pages: bool
    points: list[tuple[float, float]]
    labels: list[str]  # one for each point
    baseline: float | None  # its height
    values: list[Mark]
    times: list[Mark]
    incidents: list[Stretch]


def signal_charts(
    session: Session,
    status: WatchStatus,
    tier: Tier,
    since: datetime,
    until: datetime,
    incidents: Sequence[Incident[object]],
) -> list[SignalChart]:
    """Those that page come first."""
    runs = session.runs.signal_points(status.name, tier, since)
    named = status.profile.signals if status.profile else ()
    approved = next((each.profile.signals for each in status.tiers if each.tier is tier), {})
    seen = set[str]().union(*(run.signals for run in runs))
    return [
        _chart(
            name,
            [run for run in runs if name in run.signals],
            approved.get(name),
            name in named,
            [each for each in incidents if each.subject == name],
            max(until, runs[-1].at),
        )
        for name in dict.fromkeys((*named, *BUILT_IN, *sorted(seen)))
        if name in seen
    ]


def incident_chart(
    session: Session,
    status: WatchStatus,
    tier: Tier,
    since: datetime,
    until: datetime,
    incident: Incident[object],
) -> SignalChart | None:
    """Of the signal that the incident is about."""
    name, points = incident.subject, session.runs.signal_points(status.name, tier, since)
    if not (runs := [run for run in points if name in run.signals and run.at <= until]):
        return None
    approved = next((each.profile.signals for each in status.tiers if each.tier is tier), {})
    named = status.profile.signals if status.profile else ()
    return _chart(name, runs, approved.get(name), name in named, [incident], until)


def _chart(
    name: str,
    runs: list[SignalPoint],
    approved: float | None,
    pages: bool,
    incidents: list[Incident[object]],
    end: datetime,
) -> SignalChart:
    start = min(runs[0].at, end - timedelta(seconds=1))
    size = math.ceil(len(runs) / MOST_COLUMNS)
    groups = [runs[first : first + size] for first in range(0, len(runs), size)]
    means = [(group[-1].at, fmean(run.signals[name] for run in group)) for group in groups]
    shown = [0, approved or 0, *(mean for _, mean in means)]
    low, high = min(shown), max(shown)
    high = high * 1.1 if high > low else 1

    def x_of(at: datetime) -> float:
        return round(min(max(1 + 98 * ((at - start) / (end - start)), 0), 100), 2)

    def y_of(value: float) -> float:
        return round(100 * (high - value) / (high - low), 2)

    stretches = []
    for each in incidents:
        x, until = x_of(each.finding.onset_at), x_of(each.resolved_at or end)
        width = round(max(until - x, 0.3), 2)
        stretches.append(Stretch(x, width, each.finding.headline, f"incidents/{each.id}"))
    return SignalChart(
        name,
        amount(name, runs[-1].signals[name]),
        None if approved is None else amount(name, approved),
        pages,
        [(x_of(at), y_of(mean)) for at, mean in means],
        [f"{moment(at)}: {amount(name, mean)}" for at, mean in means],
        None if approved is None else y_of(approved),
        [Mark(y_of(value), amount(name, value)) for value in (low, (low + high) / 2, high)],
        [Mark(x, axis_time(at, end - start)) for x, at in ((0, start), (100, end))],
        stretches,
    )

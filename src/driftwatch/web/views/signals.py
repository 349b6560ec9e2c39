"""A small chart for each of a tier's signals, laid out in percent of its plot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from statistics import fmean

from driftwatch.app.reports.status import WatchStatus
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Incident
from driftwatch.records.signals import BUILT_IN, amount, levels
from driftwatch.records.text import moment
from driftwatch.store.runs import SignalPoint
from driftwatch.store.session import Session
from driftwatch.web.views.chart import MOST_COLUMNS, Mark, Stretch, axis_time
from driftwatch.web.views.trend import earlier_baselines

_Approved = dict[str | None, dict[str, float]]  # the signals of each baseline, by its digest
_IN_FORCE = "in force"


@dataclass(frozen=True, slots=True)
class SignalChart:
    name: str
    latest: str
    approved: str | None
    pages: bool
    points: list[tuple[float, float]]
    labels: list[str]  # one for each point
    baselines: list[tuple[float, float, float]]  # each from, to and height, while it was in force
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
    approved = _approved(session, status, tier, runs)
    seen = set[str]().union(*(run.signals for run in runs))
    return [
        _chart(
            name,
            [run for run in runs if name in run.signals],
            approved,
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
    approved = _approved(session, status, tier, runs)
    named = status.profile.signals if status.profile else ()
    return _chart(name, runs, approved, name in named, [incident], until)


def _approved(
    session: Session, status: WatchStatus, tier: Tier, runs: list[SignalPoint]
) -> _Approved:
    found: _Approved = {
        digest: levels(case.figures for case in cases.values())
        for digest, cases in earlier_baselines(session, status, runs).items()
    }
    found[_IN_FORCE] = next((t.profile.signals for t in status.tiers if t.tier is tier), {})
    if status.profile and status.profile.approval:
        found[status.profile.approval.digest] = found[_IN_FORCE]
    return found


def _chart(
    name: str,
    runs: list[SignalPoint],
    approvals: _Approved,
    pages: bool,
    incidents: list[Incident[object]],
    end: datetime,
) -> SignalChart:
    start = min(runs[0].at, end - timedelta(seconds=1))
    size = math.ceil(len(runs) / MOST_COLUMNS)
    groups = [runs[first : first + size] for first in range(0, len(runs), size)]
    means = [(group[-1].at, fmean(run.signals[name] for run in group)) for group in groups]
    approved = approvals[_IN_FORCE].get(name)
    firsts = [next(group) for _, group in groupby(runs, lambda run: run.baseline_digest)]
    steps = [
        (first.at, until, level)
        for first, until in zip(firsts, [*(each.at for each in firsts[1:]), end], strict=True)
        if (level := approvals.get(first.baseline_digest, {}).get(name)) is not None
    ]
    shown = [0, *(level for _, _, level in steps), *(mean for _, mean in means)]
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
        [(x_of(first), x_of(until), y_of(level)) for first, until, level in steps],
        [Mark(y_of(value), amount(name, value)) for value in (low, (low + high) / 2, high)],
        [Mark(x, axis_time(at, end - start)) for x, at in ((0, start), (100, end))],
        stretches,
    )

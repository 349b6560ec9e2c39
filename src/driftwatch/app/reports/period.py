"""How a watch went over a period: for `report --since`."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain, groupby, pairwise
from typing import Any
from zoneinfo import ZoneInfo

from driftwatch.app.reports.incident_json import incident_json
from driftwatch.app.reports.state import State
from driftwatch.app.reports.state_history import stretches
from driftwatch.app.reports.status import WatchStatus, status_of
from driftwatch.engine.measuring.spending import CALLS_A_DAY, USD_A_DAY
from driftwatch.monitors.judge.state import calibration_json
from driftwatch.monitors.replies import state as replies
from driftwatch.records.cases import Tier
from driftwatch.records.codec import to_json
from driftwatch.records.incidents import Incident
from driftwatch.records.names import name_json
from driftwatch.records.runs import Deploy, Verdict
from driftwatch.store.runs import Point
from driftwatch.store.session import Session


@dataclass(frozen=True, slots=True)
class Period:
    status: WatchStatus  # at its end
    since: datetime
    time_in: dict[State, timedelta]  # worst first; time before any record of the watch is left out
    incidents: list[Incident[object]]  # oldest first
    deploys: list[Deploy]
    model_changes: list[tuple[datetime, str]]
    gaps: list[tuple[datetime, float]]  # tuned minus holdout, at each holdout run
    runs: int
    runs_without_verdict: int
    calls: int
    cost_usd: float | None  # None where no call had a known price

    @property
    def at_baseline(self) -> float | None:
        """As a share of the time on record."""
        known = sum(self.time_in.values(), timedelta())
        return self.time_in.get(State.AT_BASELINE, timedelta()) / known if known else None

    def length_of(self, incident: Incident[object]) -> timedelta:
        return (incident.resolved_at or self.status.at) - incident.opened_at


def period_of(
    session: Session, watch: str, timezone: str, since: datetime, now: datetime
) -> Period:
    points = {tier: session.runs.points(watch, tier, since) for tier in Tier}
    in_order = sorted(chain(*points.values()), key=lambda point: point.at)
    incidents = sorted(session.incidents.recent(watch, since), key=lambda each: each.opened_at)
    changed = [(event.at, event.text) for event in replies.history(session, watch, since)]
    first_day = since.astimezone(ZoneInfo(timezone)).date().isoformat()
    totals = session.totals.by_name(watch, (CALLS_A_DAY, USD_A_DAY))
    calls, usd = (sum(n for day, n in own.items() if day >= first_day) for own in totals.values())
    return Period(
        status_of(session, watch, now),
        since,
        _time_in_states(session, watch, since, now),
        incidents,
        session.deploys.between(watch, since, now),
        sorted([*served_changes(in_order), *changed]),
        list(_gaps(points[Tier.FULL], points[Tier.HOLDOUT])),
        len(in_order),
        sum(point.verdict == Verdict.NO_DATA for point in in_order),
        int(calls),
        usd or None,
    )


def period_json(period: Period) -> dict[str, Any]:
    status = period.status
    return {
        **name_json(status.name),
        "since": to_json(period.since),
        "until": to_json(status.at),
        "at_baseline_ratio": period.at_baseline,
        "seconds_in_state": {s.value: time.total_seconds() for s, time in period.time_in.items()},
        "incidents": [
            incident_json(each) | {"seconds": period.length_of(each).total_seconds()}
            for each in period.incidents
        ],
        "deploys": to_json(period.deploys),
        "model_changes": [{"at": to_json(at), "change": text} for at, text in period.model_changes],
        "gaps": [{"at": to_json(at), "ratio": gap} for at, gap in period.gaps],
        "calibration": status.calibration and calibration_json(status.calibration),
        "runs": period.runs,
        "runs_without_verdict": period.runs_without_verdict,
        "calls": period.calls,
        "cost_usd": period.cost_usd,
    }


def served_changes(points: Iterable[Point]) -> list[tuple[datetime, str]]:
    served = groupby((point for point in points if point.served), lambda point: point.served)
    firsts = [next(group) for _, group in served]
    return [(b.at, f"{a.served} → {b.served}") for a, b in pairwise(firsts)]


def _time_in_states(
    session: Session, watch: str, since: datetime, now: datetime
) -> dict[State, timedelta]:
    spent = dict.fromkeys(State, timedelta())
    for state, start, end in stretches(session, watch, now):
        spent[state] += max(end - max(start, since), timedelta())
    return {state: time for state, time in spent.items() if time}


def _gaps(tuned: list[Point], sealed: list[Point]) -> Iterable[tuple[datetime, float]]:
    """Each holdout run, against the full run nearest to it."""

    def rate(point: Point) -> float:
        return point.passed / (point.passed + point.failed)

    tuned, sealed = ([p for p in own if p.verdict != Verdict.NO_DATA] for own in (tuned, sealed))
    for each in sealed if tuned else ():
        nearest = min(tuned, key=lambda point: abs(point.at - each.at))
        yield each.at, rate(nearest) - rate(each)

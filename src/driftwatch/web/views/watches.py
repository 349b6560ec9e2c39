"""The overview, and one watch."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from driftwatch.app.reports.search import CaseFilter
from driftwatch.app.reports.status import WatchStatus, status_of, worst_first
from driftwatch.engine.config.watch import Watch
from driftwatch.records.cases import Tier
from driftwatch.records.names import suite_of
from driftwatch.records.runs import Purpose
from driftwatch.store.session import Session
from driftwatch.traffic.results import coverage_line
from driftwatch.web.views.grid import rows_of
from driftwatch.web.views.paging import paged
from driftwatch.web.views.ranking import filtered
from driftwatch.web.views.signals import signal_charts
from driftwatch.web.views.trend import trend

_GRID_RUNS, _GRID_ROWS = 24, 20
_MOST_RUNS, _MOST_INCIDENTS = 10, 30


def overview(session: Session, names: Sequence[str], now: datetime) -> dict[str, Any]:
    statuses = worst_first(session, names, now)
    suites: dict[str, list[WatchStatus]] = {suite_of(each.name): [] for each in statuses}
    by_name = {each.name: each for each in statuses}
    for name in names:  # a watch's environments keep their places, whatever their states
        suites[suite_of(name)].append(by_name[name])
    return {"statuses": statuses, "suites": suites}


def watch(
    session: Session,
    own: Watch,
    tier: Tier | None,
    days: int,
    page: int,
    now: datetime,
    wanted: CaseFilter,
) -> dict[str, Any]:
    status, since = status_of(session, own.name, now), now - timedelta(days=days)
    tier = tier or _most_telling(session, status)
    incidents = session.incidents.recent(own.name, since, _MOST_INCIDENTS)
    history = (
        [] if tier is Tier.HOLDOUT else session.runs.history(own.name, tier, _GRID_RUNS, keep="all")
    )
    rows = {row.case_id: row for row in rows_of(history, own.baselined, own.bars.critical)}
    latest = next((each for each in reversed(history) if each.cases), None)
    run = session.runs.get(latest.run_id) if latest else None
    matching = filtered(session, run, own, list(rows), wanted) if run else []
    return {
        "status": status,
        "environments": [
            status if name == own.name else status_of(session, name, now)
            for name in own.project.environments_of(own.name)
        ],
        "coverage": coverage_line(session, own.name),
        "tier": tier,
        "shown": next((each for each in status.tiers if each.tier is tier), None),
        "days": days,
        "chart": trend(session, status, tier, since, now, incidents),
        "signals": signal_charts(session, status, tier, since, now, incidents),
        "incidents": incidents,
        "history": history,
        "grid": paged([rows[case_id] for case_id in matching], page, _GRID_ROWS),
        "case_count": len(rows),
        "categories": list(run.by_category) if run else [],
        "wanted": wanted,
        "runs": session.runs.recent(own.name, tier=tier, purpose=Purpose.WATCH, limit=_MOST_RUNS),
    }


def _most_telling(session: Session, status: WatchStatus) -> Tier:
    """The tier that saw an open incident, or else the widest that has run."""
    for incident in status.incidents:
        if run := session.runs.get(incident.finding.run_id or ""):
            return run.tier
    ran = {each.tier for each in status.tiers if each.last}
    return Tier.SMOKE if Tier.SMOKE in ran and Tier.FULL not in ran else Tier.FULL

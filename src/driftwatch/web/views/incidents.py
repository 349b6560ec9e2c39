"""An incident, with its evidence."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from driftwatch.app.commands import incidents
from driftwatch.app.reports.incidents import signal_in_words, waiting_for
from driftwatch.app.reports.status import status_of
from driftwatch.engine.config.watch import Watch
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Incident
from driftwatch.store.session import Session
from driftwatch.web.views.ranking import cases_as_run
from driftwatch.web.views.signals import incident_chart
from driftwatch.web.views.trend import trend

_MOST_LISTED = 200
_RUNS_BEFORE = 20  # on the chart, to show what was usual


def recent(
    session: Session, watches: Collection[str] | None, now: datetime
) -> list[Incident[object]]:
    return incidents.recent(session, watches, now, _MOST_LISTED)


def incident(
    session: Session, found: Incident[object], watch: Watch | None, now: datetime
) -> dict[str, Any]:
    finding, status = found.finding, status_of(session, found.watch, now)
    run = session.runs.get(finding.run_id or "")
    tier, seen = (run.tier, session.runs.counts(run.id)) if run else (Tier.FULL, {})
    before = session.runs.results(found.watch, tier, _RUNS_BEFORE, finding.onset_at)
    since = before[-1].started_at if before else finding.onset_at
    ended, command = found.resolved_at, None if found.resolved_at else finding.command
    until = min(now, ended + (ended - since) / 4) if ended else now
    latest, is_signal = session.runs.latest(found.watch, tier), found.kind == "signal"
    environments = watch.project.environments_of(watch.name) if watch and not ended else []
    return {
        "incident": found,
        "status": status,
        "waiting": waiting_for(session, found, now),
        "tier": tier,
        "latest": latest,
        "latest_signal": latest and signal_in_words(found, latest),
        "signal": incident_chart(session, status, tier, since, until, found) if is_signal else None,
        "chart": None if is_signal else trend(session, status, tier, since, until, [found]),
        "group": [] if ended else incidents.with_group(session, found)[1:],
        "environments": [status_of(session, name, now) for name in environments],
        "seen": seen,
        "cases": cases_as_run(watch, seen),
        "events": session.incidents.events(found.id),
        "command": watch.project.command(command, found.watch) if watch and command else None,
    }

"""Incidents as the JSON that commands and the API give."""

from datetime import datetime
from typing import Any

from driftwatch.app.reports.incidents import waiting_for
from driftwatch.records.codec import to_json
from driftwatch.records.incidents import Incident
from driftwatch.records.names import name_json
from driftwatch.store.session import Session


def incident_json(incident: Incident[object]) -> dict[str, Any]:
    finding = incident.finding
    return {
        "id": incident.id,
        **name_json(incident.watch),
        "kind": incident.kind,
        "subject": incident.subject or None,
        "state": incident.state,
        "cause": to_json(finding.cause),
        "headline": finding.headline,
        "onset_at": to_json(finding.onset_at),
        "opened_at": to_json(incident.opened_at),
        "resolved_at": to_json(incident.resolved_at),
        "resolution": incident.resolution,
        "ending": to_json(incident.ending),
        "acknowledged_by": incident.acknowledged_by,
        "silenced_until": to_json(incident.silenced_until),
        "run_id": finding.run_id,
        "facts": [{"label": fact.label, "text": fact.text} for fact in finding.facts],
        "cases": [
            {**to_json(case), "before": case.before and str(case.before), "now": str(case.now)}
            for case in finding.cases
        ],
    }


def incident_detail_json(
    session: Session, incident: Incident[object], now: datetime
) -> dict[str, Any]:
    samples, events = incident.finding.samples, session.incidents.events(incident.id)
    return {
        **incident_json(incident),
        "samples": to_json(samples),
        "events": to_json(events),
        "waiting": to_json(waiting_for(session, incident, now)),
    }

"""The runs that a new one is compared with."""

from dataclasses import replace

from driftwatch.decide.history import HISTORY_RUNS
from driftwatch.records.counts import RunCounts
from driftwatch.records.incidents import Incident, IncidentKind
from driftwatch.records.runs import Run
from driftwatch.store.session import Session


def runs_until(session: Session, run: Run) -> list[RunCounts]:
    """The tier's results under the run's baseline, up to the run itself. Oldest first."""
    return session.runs.history(
        run.watch, run.tier, HISTORY_RUNS, baseline_digest=run.baseline_digest, until_run=run.id
    )


def without_known_trouble(session: Session, watch: str, runs: list[RunCounts]) -> list[RunCounts]:
    """Leave out what incidents have accounted for.

    Left in, the runs of a resolved fall would first page again, and later pass for normal. A case
    in a `critical` incident is that incident's business.
    """
    for incident in session.incidents.recent(watch, runs[0].at) if runs else ():
        if incident.kind is IncidentKind.DRIFT and incident.resolved_at:
            runs = [run for run in runs if not _during(incident, run)]
        elif incident.kind is IncidentKind.CRITICAL:
            theirs = set(incident.evidence)
            runs = [
                replace(run, cases={i: c for i, c in run.cases.items() if i not in theirs})
                if _during(incident, run)
                else run
                for run in runs
            ]
    return runs


def _during(incident: Incident, run: RunCounts) -> bool:
    return incident.finding.onset_at <= run.at and (
        incident.resolved_at is None or run.at < incident.resolved_at
    )

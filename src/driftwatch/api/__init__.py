"""The public Python API. Like the command line, it only parses, calls `commands` and shows."""

from driftwatch.api.project import Project, Watch, load
from driftwatch.api.results import BaselineResult, Deploy, Incident, RunResult, RunSummary, Status
from driftwatch.app.compare.result import Comparison
from driftwatch.records.faults import StoreError, UserError

__all__ = [
    "BaselineResult",
    "Comparison",
    "Deploy",
    "Incident",
    "Project",
    "RunResult",
    "RunSummary",
    "Status",
    "StoreError",
    "UserError",
    "Watch",
    "load",
]

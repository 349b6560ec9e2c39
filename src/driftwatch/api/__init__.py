"""The public Python API. Like the command line, it only parses, calls `commands` and shows."""

from driftwatch.api.project import Project, Watch, load
from driftwatch.api.results import BaselineResult, Incident, RunResult, Status
from driftwatch.app.compare.result import Comparison
from driftwatch.records.faults import StoreError, UserError

__all__ = [
    "BaselineResult",
    "Comparison",
    "Incident",
    "Project",
    "RunResult",
    "Status",
    "StoreError",
    "UserError",
    "Watch",
    "load",
]

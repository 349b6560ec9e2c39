"""The public Python API. Like the command line, it only parses, calls `commands` and shows."""

from driftwatch.api.project import Project, Watch, load
from driftwatch.api.results import BaselineResult, Incident, RunResult, Status
from driftwatch.records.faults import StoreError, UserError
from driftwatch.reports.comparison import Comparison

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

"""Every monitor. Their order does not matter."""

from importlib import import_module

from driftwatch.app.digest import DigestMonitor
from driftwatch.app.traffic.monitor import TrafficMonitor
from driftwatch.engine.monitor import Monitor

# Each folder under `monitors` lists its own in `monitor.MONITORS`.
_FOLDERS = (
    "blind",
    "critical",
    "drift",
    "gap",
    "judge",
    "notices",
    "replies",
    "signals",
)
MONITORS: list[Monitor] = [
    *(
        each
        for name in _FOLDERS
        for each in import_module(f"driftwatch.monitors.{name}.monitor").MONITORS
    ),
    DigestMonitor(),
    TrafficMonitor(),
]


def monitor_named(name: str) -> Monitor:
    """A store can hold the work of a monitor that is gone. That gets one which does nothing."""
    return next((each for each in MONITORS if each.name == name), Monitor())


def incident_kinds() -> list[str]:
    return [each.incident_kind.name for each in MONITORS if each.incident_kind]

"""Every monitor, in the order in which they see a run."""

from driftwatch.app.digest import DigestMonitor
from driftwatch.monitors.base import Monitor
from driftwatch.monitors.blind.monitor import BlindMonitor
from driftwatch.monitors.critical.monitor import CriticalMonitor
from driftwatch.monitors.drift.monitor import DriftMonitor
from driftwatch.monitors.gap.monitor import GapMonitor, GapReferenceMonitor
from driftwatch.monitors.judge.monitor import RecalibrationMonitor
from driftwatch.monitors.notices.monitor import NoticeMonitor
from driftwatch.monitors.replies.monitor import JudgeRepliesMonitor, ProbesMonitor, RepliesMonitor
from driftwatch.monitors.signals.monitor import SignalMonitor

MONITORS: tuple[Monitor, ...] = (
    RepliesMonitor(),  # these come first, so that a fall in the same run can name them as its cause
    ProbesMonitor(),
    JudgeRepliesMonitor(),
    DriftMonitor(),  # before `critical`, so that a broad fall with critical cases is one page
    CriticalMonitor(),
    GapReferenceMonitor(),
    GapMonitor(),
    SignalMonitor(),  # after `drift`, whose suspicions hold its notices back
    BlindMonitor(),  # after those whose confirmations it reports on
    RecalibrationMonitor(),  # before `notices`, whose notice of a new model tells of the flag
    NoticeMonitor(),
    DigestMonitor(),
)

BY_NAME = {monitor.name: monitor for monitor in MONITORS}
BY_INCIDENT_KIND = {each.incident_kind.name: each for each in MONITORS if each.incident_kind}

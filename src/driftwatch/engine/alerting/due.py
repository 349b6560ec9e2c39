"""Whether an open incident should be told now."""

from datetime import datetime, timedelta

from driftwatch.records.incidents import Incident
from driftwatch.records.messages import MessageKind

CLEAN_RUNS_TO_RESOLVE = 2


def is_silenced(incident: Incident[object], now: datetime, watch_until: datetime | None) -> bool:
    return any(until and now < until for until in (incident.silenced_until, watch_until))


def message_due(
    incident: Incident[object], now: datetime, remind_every: timedelta, watch_until: datetime | None
) -> MessageKind | None:
    """A silence holds a page or a reminder back until it expires; it never drops one."""
    if incident.resolved_at or incident.acknowledged_by or is_silenced(incident, now, watch_until):
        return None
    if incident.told_at is None or incident.new_harm:
        return MessageKind.PAGE
    # A clock that was set back must not put reminders off by as much.
    return MessageKind.REMINDER if abs(now - incident.told_at) >= remind_every else None

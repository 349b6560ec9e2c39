"""What is true of a message when it is sent, which may be long after it was written."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from driftwatch.app.reports.incidents import state_in_words
from driftwatch.app.reports.status import WatchStatus, status_of
from driftwatch.engine.alerting.incidents import is_silenced
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Incident
from driftwatch.records.messages import Fact, Message, MessageKind
from driftwatch.records.names import environment_of, suite_of
from driftwatch.records.text import percent, some, span
from driftwatch.store.outbox import DROPPED, SENT, OutboxEntry
from driftwatch.store.session import Session

_LATE = timedelta(minutes=1)
_MEMBERS_IN_FULL = 3


def is_outdated(session: Session, entry: OutboxEntry, now: datetime) -> bool:
    """Whether it has waited, and the incident's end or a later message has taken its place."""
    kind = entry.message.kind
    incident = session.incidents.get(entry.incident_id or 0) if _has_waited(entry, now) else None
    if incident is None or kind in (MessageKind.RESOLVED, MessageKind.NOTICE):
        return False
    others = session.outbox.of_incident(incident.id, entry.destination)
    if entry.destination == "webhook" and kind is not MessageKind.REMINDER:
        # It feeds a program, which is owed the incident's whole story as long as that is in order.
        return any(each.id > entry.id and each.state == SENT for each in others)
    if incident.resolved_at:
        return True
    later = {each.message.kind for each in others if each.id > entry.id and each.state != DROPPED}
    if kind is MessageKind.REMINDER:
        return _is_handled(session, incident, now) or bool(later & {kind, MessageKind.PAGE})
    return kind is MessageKind.PAGE and kind in later


def as_of_now(
    session: Session,
    entry: OutboxEntry,
    company: Sequence[OutboxEntry],
    leader: OutboxEntry | None,
    relatives: Sequence[str],
    now: datetime,
) -> Message:
    """`company` is sent as one with it, and `leader` has already called on-call for them all."""
    message, incident = entry.message, session.incidents.get(entry.incident_id or 0)
    if incident is None:
        names = [each.message.watch for each in company]
        return replace(message, current=(Fact("Also in", some(names, 20)),) if names else ())
    facts, mentions = list(_delay(session, entry, incident, now)), leader is None
    if _has_waited(entry, now) and not incident.resolved_at:
        mentions &= not _is_handled(session, incident, now)
    ids = [each.incident_id or 0 for each in company]
    if message.kind is MessageKind.REMINDER and entry.destination.startswith("slack"):
        ids = session.outbox.group_of(incident.id)
    members = list(filter(None, map(session.incidents.get, ids)))
    if leader:
        facts.append(Fact("Joins", f"incident {leader.incident_id}, of {leader.message.watch}"))
    facts += _also_hit(members)
    siblings = [name for name in relatives if suite_of(name) == suite_of(message.watch)]
    if siblings:
        lines = (_in_brief(status_of(session, n, now)) for n in sorted([message.watch, *siblings]))
        facts.append(Fact("Environments", "; ".join(lines)))
    if members or leader:
        others = (
            name for name in relatives if name not in siblings and not session.incidents.open(name)
        )
        statuses = (status_of(session, name, now) for name in others)
        if well := [f"{each.name}{_last_result(each)}" for each in statuses if not each.reasons]:
            facts.append(Fact("At baseline", some(well, 10)))
    title = f"{message.title} (and {len(members):,} more)" if members else message.title
    return replace(message, title=title, current=tuple(facts), mentions=mentions)


def _has_waited(entry: OutboxEntry, now: datetime) -> bool:
    return bool(entry.tries) or now - entry.message.at > _LATE


def _is_handled(session: Session, incident: Incident[object], now: datetime) -> bool:
    return bool(incident.acknowledged_by) or is_silenced(session, incident, now)


def _delay(
    session: Session, entry: OutboxEntry, incident: Incident[object], now: datetime
) -> Iterator[Fact]:
    if (waited := now - entry.message.at) > _LATE:
        state = state_in_words(incident, now)
        yield Fact("Delayed", f"this waited {span(waited)} to be sent; the incident is now {state}")
    if entry.message.kind is MessageKind.RESOLVED:
        others = session.outbox.of_incident(incident.id, entry.destination)
        pages = [each for each in others if each.message.kind is MessageKind.PAGE]
        if pages and not any(each.state == SENT for each in pages):
            yield Fact("No page", "its page could not be delivered while it was open")


def _also_hit(members: Sequence[Incident[object]]) -> Iterator[Fact]:
    for each in members[:_MEMBERS_IN_FULL]:
        yield Fact("Also hit", f"{each.watch}, incident {each.id}: {each.finding.headline}")
    if rest := members[_MEMBERS_IN_FULL:]:
        yield Fact("Also hit", some((each.watch for each in rest), 20))


def _in_brief(status: WatchStatus) -> str:
    return f"{environment_of(status.name)}: {status.state.words}{_last_result(status)}"


def _last_result(status: WatchStatus) -> str:
    """With its age, since it may be from before the fault."""
    runs = [each.last for each in status.tiers if each.last and each.tier is not Tier.HOLDOUT]
    last = max(runs, key=lambda run: run.started_at, default=None)
    age = span(status.at - last.started_at) if last else ""
    return f" ({percent(last.rate)}, {age} ago)" if last and last.measured else ""

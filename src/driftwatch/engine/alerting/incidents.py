"""An incident's life: opened, paged, reminded, acknowledged, silenced and resolved."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import TypeVar

import structlog

from driftwatch.engine.alerting import repairs
from driftwatch.engine.alerting.notices import send_notice
from driftwatch.engine.alerting.transaction import CASES_IN_A_MESSAGE, WatchTransaction
from driftwatch.engine.observations import Notice, Problem, Update
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Ending, Incident, IncidentEvent
from driftwatch.records.messages import Fact, IncidentRef, Message, MessageKind
from driftwatch.records.runs import Run
from driftwatch.records.signals import amount
from driftwatch.records.text import moment, span
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

E = TypeVar("E")

log = structlog.get_logger()

SILENCE: Key[datetime] = Key("silence", datetime)  # when a silence of the whole watch ends
SILENCED_BY: Key[str] = Key("silenced_by", str)
RECHECK_RESULT = "recheck result"  # the kind of an event
_RECHECKING: Key[list[Tier]] = Key("rechecking", list[Tier])  # by incident: results still to come


def report(tx: WatchTransaction, problem: Problem) -> None:
    """Open an incident, or add new harm to the open one.

    New harm pages again, and ends an acknowledgement or a silence: whoever made it had not seen
    this harm.
    """
    finding, news = problem.finding, problem.news
    incident = tx.view.incident(problem.kind, problem.subject)
    if incident is None:
        kind, subject = problem.kind.name, problem.subject
        new = Incident(0, tx.watch, kind, tx.now, finding, problem.evidence, subject)
        incident = tx.session.incidents.add(new)
        _record(tx, incident, "opened", finding.headline)
        send_if_due(tx, incident)
        return
    incident = replace(
        incident, finding=finding.added_to(incident.finding), evidence=problem.evidence
    )
    if not problem.pages:
        _tell_of_change(tx, incident, news, whole=True)
        return
    news = news or finding.headline
    incident = replace(incident, new_harm=news, acknowledged_by=None, silenced_until=None)
    repairs.forget(tx, incident.id)
    _record(tx, incident, "updated", news)
    send_if_due(tx, incident)


def update(tx: WatchTransaction, change: Update) -> None:
    if incident := tx.view.incident(change.kind, change.subject):
        finding = replace(incident.finding, headline=change.headline or incident.finding.headline)
        if change.cases_left is not None:
            finding = finding.only(change.cases_left)
        changed = replace(incident, finding=finding, evidence=change.evidence)
        _tell_of_change(tx, changed, change.news)


def end(tx: WatchTransaction, incident: Incident[object], ending: Ending, why: str) -> None:
    resolution = f"{ending}: {why}" if ending is Ending.UNREPAIRED else why
    if ending is Ending.REPAIRED:
        incident = replace(incident, finding=incident.finding.with_repaired())
    incident = replace(incident, resolved_at=tx.now, resolution=resolution, ending=ending)
    repairs.forget(tx, incident.id)
    _record(tx, incident, "resolved", resolution)
    if incident.told_at:
        lasted = span(tx.now - incident.opened_at)
        facts = (Fact("Was", incident.finding.headline), Fact("Open for", lasted))
        _send(tx, incident, MessageKind.RESOLVED, resolution, facts)


def acknowledge(tx: WatchTransaction, incident: Incident[E], by: str) -> Incident[E]:
    """Stop its reminders."""
    if incident.acknowledged_by:
        return incident
    incident = replace(incident, acknowledged_by=by, new_harm=None)
    return _handled(tx, incident, "acknowledged", f"by {by}")


def silence(tx: WatchTransaction, incident: Incident[E], until: datetime, by: str) -> Incident[E]:
    return _handled(tx, replace(incident, silenced_until=until), *_silence_event(tx, until, by))


def record_recheck(tx: WatchTransaction, incident_id: int, tiers: list[Tier], by: str) -> None:
    tx.session.incidents.log(incident_id, IncidentEvent(tx.now, "rechecked", f"by {by}"))
    tx.session.memory.put(tx.watch, _RECHECKING.of(str(incident_id)), tiers)


def record_recheck_result(tx: WatchTransaction, run: Run) -> None:
    """Put the run's result on the timeline of each incident that asked for it."""
    for incident in tx.session.incidents.open(tx.watch):
        key = _RECHECKING.of(str(incident.id))
        if run.tier in (tiers := tx.session.memory.get(tx.watch, key) or []):
            result = run.result_in_words
            if (signal := incident.subject) in run.signals:
                result += f", with {signal} {amount(signal, run.signals[signal])}"
            event = IncidentEvent(tx.now, RECHECK_RESULT, result)
            tx.session.incidents.log(incident.id, event)
            tx.session.memory.put(tx.watch, key, [t for t in tiers if t is not run.tier] or None)


def silence_watch(tx: WatchTransaction, until: datetime, by: str) -> None:
    """Hold every page and reminder. What is still open at the end is sent then."""
    tx.session.memory.put(tx.watch, SILENCE, until)
    tx.session.memory.put(tx.watch, SILENCED_BY, by)
    event, how = _silence_event(tx, until, by)
    tx.session.incidents.log_for_watch(tx.watch, IncidentEvent(tx.now, event, how))
    for incident in tx.session.incidents.open(tx.watch):
        _record(tx, incident, event, f"{how}, for the whole watch")
    send_notice(tx, Notice("silence", f"{event} {how}, for the whole watch", command="status"))


def is_silenced(session: Session, incident: Incident[object], now: datetime) -> bool:
    ends = (incident.silenced_until, session.memory.get(incident.watch, SILENCE))
    return any(until and now < until for until in ends)


def send_if_due(tx: WatchTransaction, incident: Incident[E]) -> Incident[E]:
    """Send its page or its reminder, if one is due."""
    if not (due := _message_due(tx, incident)):
        return incident
    title = (incident.told_at and incident.new_harm) or incident.finding.headline
    pages = incident.pages + (due is MessageKind.PAGE)
    incident, facts = replace(incident, told_at=tx.now, pages=pages, new_harm=None), []
    if due is MessageKind.REMINDER:
        stop = f"stop reminders with: driftwatch incidents ack {incident.id}"
        facts = [Fact("Open for", f"{span(tx.now - incident.opened_at)}; {stop}")]
    _record(tx, incident, "paged" if due is MessageKind.PAGE else "reminded")
    _send(tx, incident, due, title, facts, whole=True)
    return incident


def page_those_only_noticed(tx: WatchTransaction) -> None:
    """For a watch that did not page, and now does. The next tick sends the pages."""
    for incident in tx.session.incidents.open(tx.watch):
        if not (incident.acknowledged_by or tx.session.outbox.has_paged(incident.id)):
            tx.session.incidents.save(replace(incident, told_at=None, pages=0))


def _message_due(tx: WatchTransaction, incident: Incident[object]) -> MessageKind | None:
    """A silence holds a page or a reminder back until it expires; it never drops one."""
    if (
        incident.resolved_at
        or incident.acknowledged_by
        or is_silenced(tx.session, incident, tx.now)
    ):
        return None
    if incident.told_at is None or incident.new_harm:
        return MessageKind.PAGE
    if not tx.settings.page:
        return None
    # A clock that was set back must not put reminders off by as much.
    waited = abs(tx.now - incident.told_at).total_seconds()
    return MessageKind.REMINDER if waited >= tx.settings.drift.remind_every else None


def _tell_of_change(
    tx: WatchTransaction, incident: Incident[object], news: str | None, *, whole: bool = False
) -> None:
    """Save the incident. With `news`, also say what changed, without paging."""
    if news is None:
        tx.session.incidents.save(incident)
        return
    _record(tx, incident, "updated", news)
    if incident.told_at and not is_silenced(tx.session, incident, tx.now):
        _send(tx, incident, MessageKind.UPDATE, news, whole=whole)


def _silence_event(tx: WatchTransaction, until: datetime, by: str) -> tuple[str, str]:
    if until <= tx.now:
        return "silence ended", f"by {by}"
    return "silenced", f"by {by} until {moment(until)}"


def _handled(tx: WatchTransaction, incident: Incident[E], event: str, how: str) -> Incident[E]:
    _record(tx, incident, event, how)
    if incident.told_at:
        _send(tx, incident, MessageKind.UPDATE, f"incident {incident.id} {event} {how}")
    return incident


def _record(tx: WatchTransaction, incident: Incident[object], event: str, text: str = "") -> None:
    tx.session.incidents.save(incident)
    tx.session.incidents.log(incident.id, IncidentEvent(tx.now, event, text))
    name = f"incident_{event.replace(' ', '_')}"
    log.warning(name, watch=tx.watch, incident=incident.id, kind=incident.kind, what=text)


def _send(
    tx: WatchTransaction,
    incident: Incident[object],
    kind: MessageKind,
    title: str,
    facts: Iterable[Fact] = (),
    *,
    whole: bool = False,
) -> None:
    """With `whole`, the message holds the incident's facts, cases and a sample too."""
    finding, drill = incident.finding, tx.messaging.drill
    name = f"drill-{incident.opened_at:%H%M%S}" if drill else str(incident.id)
    message = Message(
        kind,
        tx.watch,
        f"{tx.watch}: {title}",
        tx.now,
        tuple(facts),
        link=tx.messaging.link(f"incidents/{incident.id}"),
        incident=IncidentRef(
            name, incident.kind, incident.opened_at, finding.cause, incident.pages, incident.ending
        ),
        drill=drill,
    )
    if whole:
        command = finding.command or f"incidents show {incident.id}"
        message = replace(
            message,
            facts=(*finding.facts, *message.facts),
            cases=tuple(map(str, finding.cases[:CASES_IN_A_MESSAGE])),
            more_cases=max(len(finding.cases) - CASES_IN_A_MESSAGE, 0),
            sample=next(iter(finding.samples), None),
            more_samples=() if finding.cases else finding.samples[1:3],
            command=None if drill else tx.messaging.project.command(command, tx.watch),
        )
    # A removed watch has no settings. One that paged must say so when it ends, as it began.
    own = tx.messaging.project.settings.watches.get(tx.watch)
    if own and not own.page and not tx.session.outbox.has_paged(incident.id):
        message = replace(message, kind=MessageKind.NOTICE, code="incident")
    tx.send(message, incident.id)

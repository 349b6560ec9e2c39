"""An incident's life: opened, paged, reminded, acknowledged, silenced and resolved."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeVar

import structlog

from driftwatch.engine.alerting import repairs
from driftwatch.engine.alerting.due import is_silenced, message_due
from driftwatch.engine.alerting.notices import send_notice
from driftwatch.engine.alerting.transaction import CASES_IN_A_MESSAGE, WatchTransaction
from driftwatch.records.incidents import Ending, Finding, Incident, IncidentEvent, IncidentKind
from driftwatch.records.messages import Fact, IncidentRef, Message, MessageKind
from driftwatch.records.text import moment, span
from driftwatch.store.memory import Key

E = TypeVar("E")

log = structlog.get_logger()

SILENCE: Key[datetime] = Key("silence", datetime)  # when a silence of the whole watch ends
SILENCED_BY: Key[str] = Key("silenced_by", str)

UNREPAIRED = "closed unrepaired"  # how a resolution starts where the problem may still be there


def find(tx: WatchTransaction, kind: IncidentKind[E], subject: str = "") -> Incident[E] | None:
    """The open one."""
    return tx.session.incidents.open_of_kind(tx.watch, kind, subject)


def page(
    tx: WatchTransaction,
    kind: IncidentKind[E],
    finding: Finding,
    evidence: E,
    new_harm: str | None = None,
    subject: str = "",
) -> Incident[E]:
    """Page for harm that on-call has not been told of.

    It opens an incident. If one is open, that one pages again with `new_harm` as the title, and
    is no longer acknowledged or silenced: whoever did that had not seen this.
    """
    if incident := find(tx, kind, subject):
        incident = replace(
            incident,
            finding=finding,
            evidence=evidence,
            new_harm=new_harm or finding.headline,
            acknowledged_by=None,
            silenced_until=None,
        )
        repairs.forget(tx, incident)
        _record(tx, incident, "updated", new_harm or finding.headline)
    else:
        incident = Incident(0, tx.watch, kind.name, tx.now, finding, evidence, subject)
        incident = tx.session.incidents.add(incident)
        _record(tx, incident, "opened", finding.headline)
    return send_if_due(tx, incident)


def update(
    tx: WatchTransaction,
    incident: Incident[object],
    news: str | None = None,
    *,
    whole: bool = False,
) -> None:
    """Save a changed incident. With `news`, also say what changed, without paging."""
    if news is None:
        tx.session.incidents.save(incident)
        return
    _record(tx, incident, "updated", news)
    if incident.told_at and not is_silenced(incident, tx.now, _watch_silence(tx)):
        _send(tx, incident, MessageKind.UPDATE, news, whole=whole)


def resolve(tx: WatchTransaction, incident: Incident[object], resolution: str) -> None:
    ending = Ending.REPAIRED
    if resolution.startswith((UNREPAIRED, "the watch was removed")):
        ending = Ending.UNREPAIRED
    elif resolution.startswith("a new baseline") or "accepted by" in resolution:
        ending = Ending.ACCEPTED
    incident = replace(incident, resolved_at=tx.now, resolution=resolution, ending=ending)
    repairs.forget(tx, incident)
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


def silence_watch(tx: WatchTransaction, until: datetime, by: str) -> None:
    """Hold every page and reminder. What is still open at the end is sent then."""
    tx.session.memory.put(tx.watch, SILENCE, until)
    tx.session.memory.put(tx.watch, SILENCED_BY, by)
    event, how = _silence_event(tx, until, by)
    tx.session.incidents.log_for_watch(tx.watch, IncidentEvent(tx.now, event, how))
    for incident in tx.session.incidents.open(tx.watch):
        _record(tx, incident, event, f"{how}, for the whole watch")
    send_notice(tx, "silence", f"{event} {how}, for the whole watch", command="status")


def send_if_due(tx: WatchTransaction, incident: Incident[E]) -> Incident[E]:
    """Send its page or its reminder, if one is due."""
    every = timedelta(seconds=tx.settings.drift.remind_every)
    if not (due := message_due(incident, tx.now, every, _watch_silence(tx))):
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


def _watch_silence(tx: WatchTransaction) -> datetime | None:
    return tx.session.memory.get(tx.watch, SILENCE)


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
    tx.send(message, incident.id)

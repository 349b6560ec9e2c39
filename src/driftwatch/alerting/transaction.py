"""Changing incidents and telling people. A change and its messages commit together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

import structlog

from driftwatch.config.project import Project
from driftwatch.decide.incidents import is_silenced, message_due
from driftwatch.notify.routing import Routing
from driftwatch.records.cases import Tier
from driftwatch.records.codec import to_json
from driftwatch.records.incidents import (
    Confirmation,
    Finding,
    Incident,
    IncidentEvent,
    IncidentKind,
)
from driftwatch.records.messages import Fact, IncidentRef, Message, MessageKind
from driftwatch.records.runs import Purpose, Run, RunState
from driftwatch.records.text import moment, span
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

log = structlog.get_logger()

SILENCE: Key[datetime] = Key("silence", datetime)

CASES_IN_A_MESSAGE = 5
# A notice whose cause has been gone for this long is news again. It outlasts a weekly run.
_FORGOTTEN_AFTER = timedelta(days=8)


@dataclass(frozen=True, slots=True)
class Told:
    """What a notice has said."""

    sent_at: datetime
    subjects: dict[str, datetime]  # when each was last seen to hold


TOLD: Key[Told] = Key("told", Told)


@dataclass(frozen=True, slots=True)
class Messaging:
    """Where messages go, and how they point back."""

    project: Project
    routing: Routing
    drill: bool = False

    def link(self, path: str) -> str | None:
        base = self.project.settings.public_url
        return f"{base.rstrip('/')}/{path}" if base and not self.drill else None

    def command(self, words: str, watch: str) -> str:
        """A command about the watch, ready to paste."""
        named = f" --watch {watch}" if len(self.project.settings.watches) > 1 else ""
        return f"driftwatch {words}{named}"


@dataclass(frozen=True, slots=True)
class WatchTransaction:
    """One watch's affairs, within one transaction that holds the watch's lock."""

    session: Session
    watch: str
    messaging: Messaging
    now: datetime

    def incident(self, kind: IncidentKind) -> Incident | None:
        """The open one."""
        return self.session.incidents.open_of_kind(self.watch, kind)

    def open(self, kind: IncidentKind, finding: Finding, evidence: object) -> Incident:
        incident = Incident(0, self.watch, kind, self.now, finding, to_json(evidence))
        incident = self.session.incidents.add(incident)
        self._log(incident, "opened", finding.headline)
        return self.tell_if_due(incident)

    def revise(
        self, incident: Incident, evidence: object, finding: Finding | None = None
    ) -> Incident:
        """Change what is known of it, and tell no one."""
        incident = replace(
            incident, evidence=to_json(evidence), finding=finding or incident.finding
        )
        self.session.incidents.save(incident)
        return incident

    def update(self, incident: Incident, news: str, *, whole: bool = True) -> None:
        """Say what changed, to those who were told of it."""
        self.session.incidents.save(incident)
        self._log(incident, "updated", news)
        if incident.told_at and not is_silenced(incident, self.now, self._silenced_until):
            self._tell(incident, MessageKind.UPDATE, f"{self.watch}: {news}", whole=whole)

    def page_again(self, incident: Incident, news: str) -> None:
        """For what those who acknowledged or silenced it had not seen, and cannot wait."""
        incident = replace(incident, acknowledged_by=None, silenced_until=None)
        self.session.incidents.save(incident)
        self._log(incident, "updated", news)
        self.tell_if_due(replace(incident, told_at=None))

    def resolve(self, incident: Incident, resolution: str) -> None:
        incident = replace(incident, resolved_at=self.now, resolution=resolution)
        self.session.incidents.save(incident)
        self._log(incident, "resolved", resolution)
        if incident.told_at:
            lasted = span(self.now - incident.opened_at)
            facts = (Fact("Was", incident.finding.headline), Fact("Open for", lasted))
            title = f"{self.watch}: {resolution}"
            self._tell(incident, MessageKind.RESOLVED, title, facts, whole=False)

    def acknowledge(self, incident: Incident, by: str) -> Incident:
        """Stop its reminders."""
        if incident.acknowledged_by:
            return incident
        return self._handled(replace(incident, acknowledged_by=by), "acknowledged", f"by {by}")

    def silence(self, incident: Incident, until: datetime, by: str) -> Incident:
        how = f"by {by} until {moment(until)}"
        return self._handled(replace(incident, silenced_until=until), "silenced", how)

    def tell_if_due(self, incident: Incident) -> Incident:
        """Send the page or the reminder, if one is owed."""
        every = self.messaging.project.settings.watches[self.watch].drift.remind_every
        due = message_due(incident, self.now, timedelta(seconds=every), self._silenced_until)
        if not due:
            return incident
        incident = replace(incident, told_at=self.now)
        self.session.incidents.save(incident)
        facts = []
        if due is MessageKind.REMINDER:
            stop = f"stop reminders with: driftwatch incidents ack {incident.id}"
            facts = [Fact("Open for", f"{span(self.now - incident.opened_at)}; {stop}")]
        self._log(incident, "paged" if due is MessageKind.PAGE else "reminded")
        self._tell(incident, due, f"{self.watch}: {incident.finding.headline}", facts)
        return incident

    def news(self, code: str, subjects: Iterable[str], pause: timedelta = timedelta()) -> list[str]:
        """Those of the subjects that a notice has yet to name. The caller must then name them.

        Within `pause` of the last such notice there is no news: it waits for a later run.
        """
        holding = list(subjects)
        if not holding:
            return []
        told = self.session.memory.get(self.watch, TOLD.of(code))
        known = {
            subject: seen
            for subject, seen in (told.subjects if told else {}).items()
            if self.now - seen < _FORGOTTEN_AFTER
        }
        fresh = [subject for subject in holding if subject not in known]
        if told and abs(self.now - told.sent_at) < pause:
            fresh = []
        known |= {subject: self.now for subject in holding if subject in known}
        known |= dict.fromkeys(fresh, self.now)
        sent_at = told.sent_at if told and not fresh else self.now
        self.session.memory.put(self.watch, TOLD.of(code), Told(sent_at, known))
        return fresh

    def forget(self, code: str) -> None:
        """The notice's cause is gone, so its return is news."""
        self.session.memory.put(self.watch, TOLD.of(code), None)

    def notice(
        self,
        code: str,
        title: str,
        facts: Iterable[Fact] = (),
        cases: Sequence[str] = (),
        command: str | None = None,
    ) -> None:
        """Inform, and page no one. `command` is the words after `driftwatch`."""
        kind = MessageKind.DIGEST if code == "digest" else MessageKind.NOTICE
        log.info("notice", watch=self.watch, code=code, title=title)
        message = Message(
            kind,
            self.watch,
            f"{self.watch}: {title}",
            self.now,
            tuple(facts),
            tuple(cases[:CASES_IN_A_MESSAGE]),
            max(len(cases) - CASES_IN_A_MESSAGE, 0),
            command=command and self.messaging.command(command, self.watch),
            link=self.messaging.link(f"watches/{self.watch}"),
            code=code,
        )
        self._send(message, None)

    def is_asking(self, tier: Tier, kind: str) -> bool:
        pending = self.session.confirmations.pending(self.watch)
        return any((each.tier, each.kind) == (tier, kind) for each in pending)

    def ask(self, run: Run, kind: str, question: Any) -> None:
        """Call for fresh attempts, once the watch's `confirm_after` has passed."""
        wait = self.messaging.project.settings.watches[self.watch].drift.confirm_after
        due_at = self.now + timedelta(seconds=wait)
        log.info("confirmation_planned", watch=self.watch, tier=run.tier, kind=kind, run=run.id)
        self.session.confirmations.add(
            Confirmation(0, self.watch, run.tier, run.id, kind, to_json(question), due_at)
        )

    def request_run(self, tier: Tier) -> Run:
        """Have the daemon run a tier out of turn. One that is already waiting serves."""
        for run in self.session.runs.active(self.watch):
            if (run.tier, run.state) == (tier, RunState.QUEUED):
                return run
        run = Run.queued(self.watch, tier, Purpose.WATCH, self.now)
        self.session.runs.add(run)
        return run

    @property
    def _silenced_until(self) -> datetime | None:
        return self.session.memory.get(self.watch, SILENCE)

    def _handled(self, incident: Incident, event: str, how: str) -> Incident:
        self.session.incidents.save(incident)
        self._log(incident, event, how)
        if incident.told_at:
            title = f"{self.watch}: incident {incident.id} {event} {how}"
            self._tell(incident, MessageKind.UPDATE, title, whole=False)
        return incident

    def _log(self, incident: Incident, event: str, text: str = "") -> None:
        self.session.incidents.log(incident.id, IncidentEvent(self.now, event, text))
        log.warning(
            f"incident_{event}",
            watch=self.watch,
            incident=incident.id,
            kind=incident.kind,
            what=text,
        )

    def _tell(
        self,
        incident: Incident,
        kind: MessageKind,
        title: str,
        facts: Iterable[Fact] = (),
        *,
        whole: bool = True,
    ) -> None:
        finding = incident.finding
        name = f"drill-{incident.opened_at:%H%M%S}" if self.messaging.drill else str(incident.id)
        message = Message(
            kind,
            self.watch,
            title,
            self.now,
            tuple(facts),
            link=self.messaging.link(f"incidents/{incident.id}"),
            incident=IncidentRef(name, incident.kind, incident.opened_at, finding.cause),
            drill=self.messaging.drill,
        )
        if whole:
            command = finding.command or f"incidents show {incident.id}"
            message = replace(
                message,
                facts=(*finding.facts, *message.facts),
                cases=tuple(map(str, finding.cases[:CASES_IN_A_MESSAGE])),
                more_cases=max(len(finding.cases) - CASES_IN_A_MESSAGE, 0),
                sample=next(iter(finding.samples), None),
                command=None
                if self.messaging.drill
                else self.messaging.command(command, self.watch),
            )
        self._send(message, incident.id)

    def _send(self, message: Message, incident_id: int | None) -> None:
        if self.messaging.drill and not message.incident:
            return
        for destination in self.messaging.routing.destinations(message):
            self.session.outbox.add(destination, message, incident_id)

"""Which Slack messages have a likely common cause, and so call on-call once.

Nothing is stored until a group's message has been delivered, so a crash loses no member's page.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from driftwatch.engine.config.watch import Watch
from driftwatch.engine.model_changes import JUDGE, TARGET
from driftwatch.notify.routing import Routing
from driftwatch.records.incidents import Cause, Incident
from driftwatch.records.messages import Message, MessageKind
from driftwatch.records.names import suite_of
from driftwatch.records.runs import Purpose
from driftwatch.store.outbox import OutboxEntry
from driftwatch.store.session import Session
from driftwatch.targets.kinds import DEFAULT_HOST

WAIT_FOR_COMPANY = timedelta(seconds=25)
TOGETHER = timedelta(minutes=15)  # how long after the first page another can join it


class Groups:
    def __init__(self, watches: Sequence[Watch], routing: Routing) -> None:
        self._watches = {watch.name: watch for watch in watches}
        self._routing = routing

    def relatives(self, watch: str, role: str = TARGET) -> list[str]:
        """The watch's other environments, and other watches on the same host or model."""
        own = self._watches.get(watch)
        return [
            name
            for name, other in self._watches.items()
            if own and other is not own
            if other.suite_name == own.suite_name or _providers(own, role) & _providers(other, role)
        ]

    def expects_company(self, session: Session, entry: OutboxEntry, now: datetime) -> bool:
        """Whether a new message should wait, since a relative is about to decide or to send."""
        message, deadline = entry.message, entry.message.at + WAIT_FOR_COMPANY
        if entry.tries or not (message.at <= now < deadline and _can_group(entry)):
            return False
        names = {
            name
            for name in self.relatives(message.watch)
            if self._share_audience(name, message.watch)
        }
        if message.kind is MessageKind.NOTICE:
            names = {name for name in names if suite_of(name) == suite_of(message.watch)}
        if not names or self.leader(session, entry):
            return False
        # Two watches can post to one channel through queues of their own. The first one calls.
        earlier = (each for each in session.outbox.waiting(message.kind) if each.id < entry.id)
        if any(_can_group(each) and self._covers(session, each, entry) for each in earlier):
            return True
        if message.kind is MessageKind.REMINDER:
            return False
        running = (run.watch for run in session.runs.active() if run.purpose is Purpose.WATCH)
        confirming = (c.watch for c in session.confirmations.pending() if c.due_at < deadline)
        return not names.isdisjoint([*running, *confirming])

    def leader(self, session: Session, entry: OutboxEntry) -> OutboxEntry | None:
        """A recent message that has already called on-call for the same thing."""
        message, watch = entry.message, self._watches.get(entry.message.watch)
        if not (watch and _can_group(entry)):
            return None
        # Or each reminder would be taken for a member of the one before it.
        within = min(TOGETHER, timedelta(seconds=watch.settings.drift.remind_every / 2))
        since = message.at - (within if message.kind is MessageKind.REMINDER else TOGETHER)
        sent = session.outbox.leaders(message.kind, since)
        return next((each for each in sent if self._covers(session, each, entry)), None)

    def company(
        self, session: Session, entry: OutboxEntry, leader: OutboxEntry
    ) -> list[OutboxEntry]:
        """The waiting messages that can go as one with this one."""
        waiting = session.outbox.waiting(entry.message.kind) if _can_group(entry) else []
        return [
            e
            for e in waiting
            if e.id != entry.id
            and e.destination == entry.destination
            and self._covers(session, leader, e)
        ]

    def _covers(self, session: Session, leader: OutboxEntry, member: OutboxEntry) -> bool:
        first, other = leader.message, member.message
        if first.watch == other.watch or not _can_group(member):
            return False
        if first.kind is MessageKind.NOTICE:
            same_suite = suite_of(first.watch) == suite_of(other.watch)
            return same_suite and _words(first) == _words(other)
        if not self._share_audience(first.watch, other.watch):
            return False
        if first.kind is MessageKind.REMINDER:
            return member.incident_id in session.outbox.group_of(leader.incident_id or 0)
        told, new = (_as_paged(session, each) for each in (leader, member))
        if not (told and new) or abs(other.at - first.at) > TOGETHER:
            return False
        if (told.kind, told.subject, told.pages > 1) != (new.kind, new.subject, new.pages > 1):
            return False
        if suite_of(told.watch) == suite_of(new.watch):
            return _same_cases(told, new)
        causes = {told.finding.cause, new.finding.cause}
        role = JUDGE if causes == {Cause.JUDGE} else TARGET
        is_providers = role == JUDGE or causes <= {Cause.TARGET, Cause.UNKNOWN, None}
        return is_providers and new.watch in self.relatives(told.watch, role)

    def _share_audience(self, one: str, other: str) -> bool:
        return self._routing.slack_audience(one) == self._routing.slack_audience(other)


def _can_group(entry: OutboxEntry) -> bool:
    """Alertmanager groups for itself, and the webhook is told of each incident."""
    kinds = (MessageKind.PAGE, MessageKind.REMINDER) if entry.incident_id else (MessageKind.NOTICE,)
    return entry.destination.startswith("slack") and entry.message.kind in kinds


def _providers(watch: Watch, role: str) -> set[str]:
    judge = watch.judge.target.requested if watch.judge else None
    model = judge if role == JUDGE else watch.target.requested
    return {each for each in (watch.hosts.get(role), model) if each and each != DEFAULT_HOST}


def _words(message: Message) -> tuple[object, ...]:
    return message.code, message.title.removeprefix(message.watch), message.cases


def _as_paged(session: Session, entry: OutboxEntry) -> Incident[object] | None:
    """The entry's incident, if it is open and has got no worse since this page."""
    incident, paged = session.incidents.get(entry.incident_id or 0), entry.message.incident
    if incident is None or paged is None or incident.resolved_at or incident.new_harm:
        return None
    return incident if incident.pages == paged.pages else None


def _same_cases(told: Incident[object], new: Incident[object]) -> bool:
    """By chance, two first pages of one broad fall differ in some of its partly fallen cases."""
    named = {case.case_id for case in told.finding.cases}
    others = [case for case in new.finding.cases if case.case_id not in named]
    by_chance = new.pages == 1 and all(case.now.passed and not case.critical for case in others)
    return not others or (by_chance and 2 * len(others) <= len(new.finding.cases))

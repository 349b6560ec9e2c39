"""The pages and reminders that were posted with buttons, which are edited as things change."""

from dataclasses import dataclass
from datetime import datetime

from driftwatch.notify.delivery import Posted
from driftwatch.records.buttons import PageState
from driftwatch.records.messages import MessageKind
from driftwatch.store.memory import Key
from driftwatch.store.outbox import OutboxEntry
from driftwatch.store.session import Session


@dataclass(frozen=True, slots=True)
class PostedPage:
    entry_id: int  # in the outbox, which keeps its message
    incident_id: int
    pages: int  # how many times the incident had paged when it was sent
    is_reminder: bool
    place: Posted
    shown: PageState | None = None  # None before its first edit, and after a failed one
    not_before: datetime | None = None  # while a replica edits it, or after a failed edit


_POSTED: Key[PostedPage] = Key("posted", PostedPage)
_NO_WATCH = ""  # they are listed together, and outlive a watch that is removed


def add(session: Session, entry: OutboxEntry, place: Posted) -> None:
    assert entry.incident_id
    assert entry.message.incident
    pages, is_reminder = entry.message.incident.pages, entry.message.kind is MessageKind.REMINDER
    save(session, PostedPage(entry.id, entry.incident_id, pages, is_reminder, place))


def all_pages(session: Session) -> list[PostedPage]:
    """Oldest first."""
    return sorted(session.memory.parts(_NO_WATCH, _POSTED), key=lambda page: page.entry_id)


def get(session: Session, entry_id: int) -> PostedPage | None:
    return session.memory.get(_NO_WATCH, _POSTED.of(str(entry_id)))


def save(session: Session, page: PostedPage) -> None:
    session.memory.put(_NO_WATCH, _POSTED.of(str(page.entry_id)), page)


def forget(session: Session, page: PostedPage) -> None:
    session.memory.put(_NO_WATCH, _POSTED.of(str(page.entry_id)), None)

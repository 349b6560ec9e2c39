"""What driftwatch says to people, before any destination gives it a form."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum


class MessageKind(StrEnum):
    PAGE = "page"  # an incident opened
    UPDATE = "update"  # it spread, or was acknowledged or silenced
    REMINDER = "reminder"
    RESOLVED = "resolved"
    NOTICE = "notice"  # informs once and pages no one
    DIGEST = "digest"


@dataclass(frozen=True, slots=True)
class Fact:
    label: str
    text: str
    quotes: bool = False  # whether it quotes a reply, and is left out with `reply_text: false`


@dataclass(frozen=True, slots=True)
class Sample:
    """One case's reply before and after."""

    case_id: str
    before: str | None
    after: str | None
    reason: str = ""  # why the later one failed
    turn: int | None = None  # in a conversation, the turn of both replies
    documents_before: tuple[str, ...] = ()  # what was retrieved for each reply
    documents_after: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class IncidentRef:
    id: str
    kind: str
    opened_at: datetime
    cause: str | None = None
    pages: int = 1  # how many times it has paged, this message included
    ending: str | None = None


@dataclass(frozen=True, slots=True)
class Message:
    """Every field is plain text and may hold users' or models' words: escape it all."""

    kind: MessageKind
    watch: str
    title: str  # one line that stands alone on a lock screen; it names the watch
    at: datetime
    facts: tuple[Fact, ...] = ()
    cases: tuple[str, ...] = ()  # a line for each case, worst first
    more_cases: int = 0  # how many were left off
    sample: Sample | None = None
    command: str | None = None  # what to run next
    link: str | None = None
    incident: IncidentRef | None = None
    code: str | None = None  # which notice it is, such as `model_changed`
    drill: bool = False
    more_samples: tuple[Sample, ...] = ()  # where the replies themselves are the news
    # These two are set when it is sent.
    current: tuple[Fact, ...] = ()  # how things stand then, such as who else is hit
    mentions: bool = True  # False where on-call has already been called for it

    @property
    def all_facts(self) -> tuple[Fact, ...]:
        return (*self.current, *self.facts)

    def without_reply_text(self) -> "Message":
        facts = tuple(fact for fact in self.facts if not fact.quotes)
        return replace(self, facts=facts, sample=None, more_samples=())


@dataclass(frozen=True, slots=True)
class Summary:
    """Part of an answer to a question asked in chat. It is plain text too."""

    heading: str
    lines: tuple[str, ...] = ()

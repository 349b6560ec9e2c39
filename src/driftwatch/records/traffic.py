"""Customers' conversations, as they are kept."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum, StrEnum
from typing import NamedTuple

USER, ASSISTANT = "user", "assistant"
HAPPY, UNHAPPY = 1, -1  # feedback; 0 is none

# Scripts that put no space between words. Each of their characters counts as one.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[^\W_{UNSPACED}]+|[{UNSPACED}]")

Said = tuple[str, str]  # a role and its text


class Level(IntEnum):
    """How near to the customer a text was recorded. The nearest has their own words."""

    REQUEST = 0  # a log's line, or a trace's root span
    STEP = 1
    MODEL = 2


class Review(StrEnum):
    SHOWN = "shown"  # to a person, so it is never sealed
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    COVERED = "covered"  # rejected, because a case tests it already


class Exchange(NamedTuple):
    """One request to the service, and its reply. It is stored by position."""

    request: int  # a keyed hash of the request's id
    time: float
    asked: tuple[Said, ...]  # with the history, where the request repeats it
    reply: str
    asked_level: int = Level.REQUEST
    reply_level: int = Level.REQUEST
    span: str = ""  # the one that `asked` came from


@dataclass(slots=True)
class Conversation:
    key: int  # a keyed hash. The lowest keys of a day are its sample.
    time: datetime
    exchanges: list[Exchange] = field(default_factory=list)  # oldest first
    feedback: int = 0
    used_tools: bool = False
    customer: str = ""  # a keyed hash of the user's id
    hashes: set[str] = field(default_factory=set)  # of every personal value, for erasure
    review: Review | None = None

    @property
    def id(self) -> str:
        return id_of(self.key)

    @property
    def messages(self) -> list[Said]:
        """Each message once, however often the requests repeated it."""
        said: list[Said] = []
        for exchange in self.exchanges:
            asked = list(exchange.asked)
            if asked[: len(said)] == said:
                said = asked
            else:
                replies = [n for n, (role, _) in enumerate(asked) if role == ASSISTANT]
                new = asked[replies[-1] + 1 :] if replies else asked
                said += new if said[-len(new) :] != new else []
            if exchange.reply:
                said.append((ASSISTANT, exchange.reply))
        return said

    @property
    def question(self) -> str:
        """The customer's first message that is more than a greeting."""
        asked = [text for role, text in self.messages if role == USER]
        if len(asked) < 2:
            return "".join(asked)
        return next((text for text in asked if len(WORD.findall(text)) > 2), max(asked, key=len))

    @property
    def reply(self) -> str | None:
        return next((text for role, text in reversed(self.messages) if role == ASSISTANT), None)


def id_of(key: int) -> str:
    return f"{key:016x}"


def hour_of(at: datetime) -> int:
    """Hours since 1970. A day is 24 of them, in UTC."""
    return int(at.timestamp() // 3600)


class KeyState(IntEnum):
    SEEN = 0
    COUNTED = 1  # it names a conversation that is in the counts
    REMOVED = 2  # ours, sealed or erased: nothing more of it is taken in


@dataclass(slots=True)
class Seen:
    """What is remembered of every request and session, whether or not its text is kept."""

    key: int
    hour: int
    state: int = KeyState.SEEN
    feedback: int = 0
    parent: int | None = None  # the conversation that it is a part of, if not its own
    digest: int | None = None  # of what a request asked, since a log may use an id again


class Block(NamedTuple):
    """The fingerprint of a text, or with no `words` of a user, that is never taken in."""

    digest: int
    anywhere: bool  # also within a longer sentence
    words: int = 0
    anchor: int = 0  # a few bits of the first two words, which say where to look

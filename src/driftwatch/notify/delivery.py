"""What a destination is, and what can come of sending to it."""

from dataclasses import dataclass
from typing import Protocol

from driftwatch.records.messages import Message

DEADLINE = 10.0  # seconds for one try


@dataclass(frozen=True, slots=True)
class Posted:
    """Where a message is in Slack."""

    channel: str  # its id: an edit cannot use its name
    ts: str


@dataclass(frozen=True, slots=True)
class Delivered:
    thread: str | None = None  # where the incident's later messages go, if there are threads
    posted: Posted | None = None  # set where it has buttons, and so must be kept up to date


@dataclass(frozen=True, slots=True)
class Deferred:
    """Not delivered this time, or not known to be: send it again later."""

    reason: str
    retry_after: float | None = None  # seconds, where the destination asked for a wait


@dataclass(frozen=True, slots=True)
class Refused:
    """Sending it again is useless until a person does what the reason says."""

    reason: str


Delivery = Delivered | Deferred | Refused


class Notifier(Protocol):
    @property
    def repeat_every(self) -> float | None:
        """Seconds between repeats of an open incident, for a destination that forgets."""

    async def send(self, message: Message, thread: str | None) -> Delivery:
        """One try, under a deadline. It never raises, and no reason holds a secret."""

"""The buttons on a page, a press of one, and what the page shows beside them."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from driftwatch.records.incidents import Ending
from driftwatch.records.messages import Fact


class Action(StrEnum):
    ACKNOWLEDGE = "acknowledge"
    SILENCE = "silence"
    END_SILENCE = "end_silence"
    RECHECK = "recheck"


@dataclass(frozen=True, slots=True)
class PageState:
    """How a page's incident stands now. The default is for a page that was just sent."""

    facts: tuple[Fact, ...] = ()
    actions: tuple[Action, ...] = (Action.ACKNOWLEDGE, Action.SILENCE, Action.RECHECK)
    ending: Ending | None = None


@dataclass(frozen=True, slots=True)
class Press:
    """One click on a button."""

    action: Action
    incident_id: int
    opened: int  # when the incident opened, in Unix seconds: another store may use the same id
    pages: int  # how many times it had paged when the message was sent
    length: timedelta  # of a silence
    by: str
    at: float  # by Slack's clock, so it is the same each time that the click is delivered

"""Whether the target's and the judge's replies have changed, and whether a change would be seen."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from driftwatch.engine.model_changes import CHANGED_REPLIES, JUDGE, ROLES, TARGET
from driftwatch.records.codec import to_json
from driftwatch.records.incidents import Finding, IncidentEvent
from driftwatch.records.text import moment, plural
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

# The kinds of the watch's events.
CHANGED, RESTORED, ACCEPTED = "replies changed", "replies restored", "replies accepted"

DAMAGE = "damage"  # stands beside the roles, in commands and as the subject of an incident
# It is kept until the damage is repaired or accepted.
DAMAGED_REPLIES: Key[Finding] = Key("damaged_replies", Finding)

_WHY_NOT = {
    "learning": "too few replies so far",
    "too_short": "replies too short",
}


@dataclass(frozen=True, slots=True)
class ReplyStatus:
    role: str
    can_see: bool = False
    cases: dict[str, int] = field(default_factory=dict)  # how many of each `Sight`, probes included
    change: Finding | None = None  # `statuses` fills it in from `CHANGED_REPLIES`
    unchecked: frozenset[str] = frozenset()  # the sources whose suspicion got no fresh attempts

    @property
    def title(self) -> str:
        return f"{TARGET if self.role == DAMAGE else self.role}'s replies"

    @property
    def in_words(self) -> str:
        if self.change:
            what = "damaged" if self.role == DAMAGE else "changed"
            return f"{what} since {moment(self.change.onset_at)}"
        if self.unchecked:
            return "a suspected change could not be checked, for errors or for the budget"
        left_out = ", ".join(
            f"{why} in {plural(self.cases[sight], 'case')}"
            for sight, why in _WHY_NOT.items()
            if sight in self.cases
        )
        if self.can_see:
            compared = f"no change in {plural(self.cases['compared'], 'case')}"
            return f"{compared}; left out: {left_out}" if left_out else compared
        learning = self.cases.keys() <= {"learning"} and self.cases
        remedy = "" if learning or self.role == JUDGE else "; see `replies.probes`"
        return f"a change would not be seen: {left_out or 'too few cases'}{remedy}"


STATUS: Key[ReplyStatus] = Key("reply_status", ReplyStatus)


def statuses(session: Session, watch: str) -> tuple[ReplyStatus, ...]:
    """Of the roles whose replies are watched, and then of damage while it stands."""
    stored = filter(None, (session.memory.get(watch, STATUS.of(role)) for role in ROLES))
    roles = tuple(
        replace(each, change=session.memory.get(watch, CHANGED_REPLIES.of(each.role)))
        for each in stored
    )
    damage = session.memory.get(watch, DAMAGED_REPLIES)
    return (*roles, ReplyStatus(DAMAGE, True, change=damage)) if damage else roles


def history(session: Session, watch: str, since: datetime) -> list[IncidentEvent]:
    events = session.incidents.events_of_watch(watch, since)
    return [event for event in events if event.kind in (CHANGED, RESTORED, ACCEPTED)]


def replies_json(status: ReplyStatus) -> dict[str, Any]:
    change = status.change
    return {
        "can_see": status.can_see and not status.unchecked,
        "cases": status.cases,
        "changed": change is not None,
        "onset_at": change and to_json(change.onset_at),
        "run_id": change and change.run_id,
    }


def change_json(status: ReplyStatus) -> dict[str, Any] | None:
    """It quotes replies."""
    if not (change := status.change):
        return None
    return {
        "headline": change.headline,
        "cause": change.cause,
        "facts": {fact.label: fact.text for fact in change.facts},
        "examples": [
            {"case_id": each.case_id, "before": each.before, "after": each.after}
            for each in change.samples
        ],
    }

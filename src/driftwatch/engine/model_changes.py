"""Changes of model that no one has dealt with yet. One monitor writes each, and any may read it."""

from dataclasses import dataclass
from datetime import datetime

from driftwatch.records.incidents import Finding
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

TARGET, JUDGE = ROLES = "target", "judge"


@dataclass(frozen=True, slots=True)
class Recalibration:
    reasons: str
    command: str  # the next step


RECALIBRATION_DUE: Key[Recalibration] = Key("recalibration_due", Recalibration)
# By role. It is kept until the change is accepted, or the approved replies return.
CHANGED_REPLIES: Key[Finding] = Key("changed_replies", Finding)
# By role: when a `model_changed` notice was last sent, unless changed replies were put down to it.
NEW_NAME_AT: Key[datetime] = Key("new_name_at", datetime)


def changed_replies(session: Session, watch: str) -> dict[str, Finding]:
    """By role."""
    found = {role: session.memory.get(watch, CHANGED_REPLIES.of(role)) for role in ROLES}
    return {role: change for role, change in found.items() if change}

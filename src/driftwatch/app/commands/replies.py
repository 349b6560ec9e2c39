"""Accepting changed replies as the new reference."""

from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.monitors.replies import changes as reply_changes
from driftwatch.monitors.replies.state import ROLES, changes
from driftwatch.records.faults import UserError


def accept(tx: WatchTransaction, role: str | None, by: str, reason: str) -> list[str]:
    """With no role, every change that stands. Gives the roles that were accepted."""
    if role not in (None, *ROLES):
        raise UserError(f"the role must be {' or '.join(ROLES)}")
    roles = [each for each in changes(tx.session, tx.watch) if role in (None, each)]
    if not roles:
        whose = f"the {role}'s replies" if role else "its replies"
        raise UserError(f"{tx.watch} has nothing to accept: no change of {whose} is reported")
    for each in reversed(roles):  # the judge first, since accepting the target resets it
        reply_changes.accept(tx, each, by, reason)
    return roles

"""What on-call can do to an incident or a watch."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from driftwatch.app.announcer import announce
from driftwatch.app.reconciler import reconcile
from driftwatch.app.registry import monitor_named
from driftwatch.engine.alerting import incidents
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.model_changes import ROLES
from driftwatch.engine.profile import PROFILE
from driftwatch.monitors.replies import monitor as replies
from driftwatch.monitors.replies.state import DAMAGE, statuses
from driftwatch.records.cases import Tier
from driftwatch.records.digests import digest_of
from driftwatch.records.faults import UserError
from driftwatch.records.incidents import Finding, Incident
from driftwatch.records.names import environment_of, suite_of
from driftwatch.records.runs import Run
from driftwatch.store.session import Session

_LONGEST_SILENCE = timedelta(days=30)
_RECENT = timedelta(days=30)


def recent(
    session: Session, watch: str | Collection[str] | None, now: datetime, limit: int | None = None
) -> list[Incident[object]]:
    """The open ones, then those resolved in the last 30 days."""
    return session.incidents.recent(watch, now - _RECENT, limit)


def find(session: Session, incident_id: int, watch: str | None = None) -> Incident[object]:
    incident = session.incidents.get(incident_id)
    named = (suite_of(watch or "") or None, environment_of(watch or ""))
    own = (suite_of(incident.watch), environment_of(incident.watch)) if incident else named
    if incident is None or any(
        asked not in (None, has) for asked, has in zip(named, own, strict=True)
    ):
        raise UserError(f"there is no incident {incident_id}; see `driftwatch incidents list`")
    return incident


def find_open(session: Session, incident_id: int, watch: str | None) -> Incident[object]:
    incident = find(session, incident_id, watch)
    if incident.resolved_at:
        raise UserError(f"incident {incident_id} is resolved: {incident.resolution}")
    return incident


def with_group(session: Session, incident: Incident[object]) -> list[Incident[object]]:
    """The incident, and the open ones whose latest page was sent as one with its own."""
    others = filter(None, map(session.incidents.get, session.outbox.group_of(incident.id)))
    return [incident, *(each for each in others if not (each.resolved_at or each.new_harm))]


def mark_of(shown: Incident[object] | Finding) -> str:
    """Stands for what a page shows of an incident or a change of replies."""
    if isinstance(shown, Incident):
        return digest_of([shown.pages, shown.new_harm, mark_of(shown.finding)])
    return digest_of([shown.headline, shown.run_id, shown.onset_at.isoformat()])


def require_as_seen(now: Incident[object] | Finding | None, mark: str | None) -> None:
    """An action applies only to what the person saw. `mark` is from the page that they acted on."""
    if now and mark and mark != mark_of(now):
        headline = (now.finding if isinstance(now, Incident) else now).headline
        raise UserError(f"this changed after your page was shown, so look at it again: {headline}")


def acknowledge(tx: WatchTransaction, incident_id: int, by: str) -> Incident[object]:
    """With the rest of its group."""
    done = [incidents.acknowledge(own, each, by) for own, each in _group(tx, incident_id)]
    return done[0]


def silence(tx: WatchTransaction, incident_id: int | None, length: timedelta, by: str) -> None:
    """An incident's group, or with none the whole watch. A length of nothing ends a silence."""
    if length > _LONGEST_SILENCE:
        raise UserError("a silence lasts 30 days at most")
    if incident_id is None:
        incidents.silence_watch(tx, tx.now + length, by)
    else:
        for own, each in _group(tx, incident_id):
            incidents.silence(own, each, tx.now + length, by)


def recheck(tx: WatchTransaction, incident_id: int, by: str = "on-call") -> list[Run]:
    """Queue a run of each tier that can show the incident to be over."""
    incident = find_open(tx.session, incident_id, tx.watch)
    tiers = monitor_named(incident.kind).tiers_to_recheck(tx.view, incident) or [Tier.FULL]
    incidents.record_recheck(tx, incident_id, list(tiers), by)
    return [request_run(tx, tier) for tier in tiers]


def request_run(tx: WatchTransaction, tier: Tier) -> Run:
    profile = tx.session.memory.get(tx.watch, PROFILE)
    if profile and tier not in profile.tiers:
        raise UserError(f"the {tier} tier of {tx.watch} has no cases")
    return tx.request_run(tier)


def accept(tx: WatchTransaction, incident_id: int, by: str, reason: str) -> None:
    incident = find_open(tx.session, incident_id, tx.watch)
    reconcile(tx, monitor_named(incident.kind).accept(tx.view, incident, by, reason))
    announce(tx)


def accept_replies(tx: WatchTransaction, role: str | None, by: str, reason: str) -> list[str]:
    """With no role, every change that stands, but not damage. Gives what was accepted."""
    if role not in (None, *ROLES, DAMAGE):
        raise UserError(f"the role must be {', '.join(ROLES)} or {DAMAGE}")
    standing = [each.role for each in statuses(tx.session, tx.watch) if each.change]
    roles = [each for each in standing if each in ((role,) if role else ROLES)]
    if not roles:
        what = f"change of the {role}'s replies" if role else "change of its replies"
        problem = f"nothing to accept: no {DAMAGE if role == DAMAGE else what} is reported"
        hint = f". To accept damaged replies, add `--role {DAMAGE}`" if DAMAGE in standing else ""
        raise UserError(f"{tx.watch} has {problem}{hint}")
    for each in reversed(roles):  # the judge first, since accepting the target resets it
        reconcile(tx, replies.accept(tx.view, each, by, reason))
    announce(tx)
    return roles


def _group(
    tx: WatchTransaction, incident_id: int
) -> Iterator[tuple[WatchTransaction, Incident[object]]]:
    """Each member, with the transaction as its own watch has it."""
    members = with_group(tx.session, find_open(tx.session, incident_id, tx.watch))
    tx.session.lock({each.watch for each in members} - {tx.watch})
    for each in with_group(tx.session, members[0]):  # as they are, now that they are locked
        if each.watch in tx.messaging.project.settings.watches:
            yield replace(tx, watch=each.watch), each

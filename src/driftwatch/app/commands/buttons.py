"""Acting on a press of a page's button: once, and only on what that page showed."""

from dataclasses import dataclass
from datetime import timedelta

from driftwatch.app.commands import incidents
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.records.buttons import Action, Press
from driftwatch.records.faults import UserError
from driftwatch.records.incidents import Incident
from driftwatch.records.text import moment
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

_PRESSES_REMEMBERED = 100
_DOUBLE_CLICK_SECONDS = 3.0
_SAME_SILENCE = timedelta(minutes=1)  # two that end this close together are one


@dataclass(frozen=True, slots=True)
class Handled:
    incident_id: int
    by: str
    at: float
    run_ids: tuple[str, ...] = ()  # those that it queued, if it was a recheck


_HANDLED: Key[list[Handled]] = Key("presses", list[Handled])


def incident_of(session: Session, press: Press) -> Incident[object]:
    incident = session.incidents.get(press.incident_id)
    if incident is None or int(incident.opened_at.timestamp()) != press.opened:
        raise UserError(
            "this page's incident is not in the store of the driftwatch that got the click; "
            "each store needs a Slack app of its own"
        )
    return incident


def press_button(tx: WatchTransaction, press: Press) -> str | None:
    """Gives the reason where it did nothing. A click that is delivered again gives none."""
    handled = tx.session.memory.get(tx.watch, _HANDLED) or []
    earlier = [each for each in handled if each.incident_id == press.incident_id]
    if any((each.by, each.at) == (press.by, press.at) for each in earlier):
        return None
    incident = incident_of(tx.session, press)
    refusal = _refusal(tx, incident, press, earlier)
    run_ids = () if refusal else _act(tx, press)
    handled.append(Handled(incident.id, press.by, press.at, run_ids))
    tx.session.memory.put(tx.watch, _HANDLED, handled[-_PRESSES_REMEMBERED:])
    return refusal


def _act(tx: WatchTransaction, press: Press) -> tuple[str, ...]:
    """Gives the ids of the runs that it queued."""
    if press.action is Action.RECHECK:
        return tuple(run.id for run in incidents.recheck(tx, press.incident_id, press.by))
    if press.action is Action.ACKNOWLEDGE:
        incidents.acknowledge(tx, press.incident_id, press.by)
    else:
        incidents.silence(tx, press.incident_id, press.length, press.by)
    return ()


def _refusal(
    tx: WatchTransaction, incident: Incident[object], press: Press, earlier: list[Handled]
) -> str | None:
    name, until = f"incident {incident.id}", incident.silenced_until
    if incident.resolved_at:
        return f"{name} has ended: {incident.resolution}"
    if press.action is Action.RECHECK:
        last = next((each for each in reversed(earlier) if each.run_ids), None)
        if last and _is_repeated_recheck(tx, press, last):
            return f"{last.by} has just asked for a recheck of {name}; wait for its result"
        return None
    if incident.new_harm:
        return f"{name} got worse after this page: {incident.new_harm}"
    if incident.pages != press.pages:
        return f"{name} got worse after this page, and paged again; use the newer page"
    if press.action is Action.ACKNOWLEDGE and incident.acknowledged_by:
        return f"{name} is already acknowledged by {incident.acknowledged_by}"
    if press.action is Action.END_SILENCE and not (until and until > tx.now):
        return f"{name} is not silenced"
    if press.action is Action.SILENCE and until:
        is_same = abs(tx.now + press.length - until) < _SAME_SILENCE
        return f"{name} is already silenced until {moment(until)}" if is_same else None
    return None


def _is_repeated_recheck(tx: WatchTransaction, press: Press, last: Handled) -> bool:
    active = {run.id for run in tx.session.runs.active(tx.watch)}
    return abs(press.at - last.at) < _DOUBLE_CLICK_SECONDS or not active.isdisjoint(last.run_ids)

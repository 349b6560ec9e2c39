"""Which of an open incident's latest runs look repaired, so that people can be told."""

from dataclasses import dataclass

from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.observations import Recovery
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Incident
from driftwatch.store.memory import Key
from driftwatch.store.session import Session


@dataclass(frozen=True, slots=True)
class Repair:
    """A run in which an incident looked repaired."""

    run_id: str
    needs_another_run: bool  # otherwise a confirmation decides


_REPAIRS: Key[dict[Tier, Repair]] = Key("repairs", dict[Tier, Repair])


def note(tx: WatchTransaction, seen: Recovery) -> None:
    """Keep what this run suggests, in place of what its tier's run before it did."""
    key, run = _REPAIRS.of(str(seen.incident_id)), seen.run
    earlier = {} if seen.needs_another_run else tx.view.get(key) or {}
    repairs = {tier: each for tier, each in earlier.items() if tier != run.tier}
    if seen.looks_repaired:
        repairs[run.tier] = Repair(run.id, seen.needs_another_run)
    tx.view.put(key, repairs or None)


def forget(tx: WatchTransaction, incident_id: int) -> None:
    tx.session.memory.put(tx.watch, _REPAIRS.of(str(incident_id)), None)


def of(session: Session, incident: Incident[object]) -> dict[Tier, Repair]:
    return session.memory.get(incident.watch, _REPAIRS.of(str(incident.id))) or {}

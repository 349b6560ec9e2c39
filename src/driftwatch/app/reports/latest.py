"""How a watch last came out. A gate that made no run must not be reported by an older run."""

from dataclasses import dataclass
from datetime import datetime

from driftwatch.records.runs import Purpose, Run, RunState
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

_RUNS_READ = 50


@dataclass(frozen=True, slots=True)
class GateRefusal:
    watch: str
    at: datetime
    problem: str


GATE_REFUSAL: Key[GateRefusal] = Key("gate_refusal", GateRefusal)


def latest_outcome(session: Session, watch: str) -> Run | GateRefusal | None:
    """The watch's last finished run, unless a gate was refused or cut off after it."""
    runs = session.runs.recent(watch, limit=_RUNS_READ)
    run = next((r for r in runs if r.state is RunState.FINISHED or r.purpose is Purpose.GATE), None)
    refusal = session.memory.get(watch, GATE_REFUSAL)
    return refusal if refusal and not (run and run.started_at > refusal.at) else run

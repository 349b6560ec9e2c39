"""The gap between the tuned set and the holdout, as the latest runs measure it."""

from dataclasses import dataclass

from driftwatch.engine.references import stored_references, usable
from driftwatch.monitors.gap.statistics import Gap, measure
from driftwatch.records.baselines import GapReference
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Tally, digests_of
from driftwatch.store.memory import Key
from driftwatch.store.session import Session


@dataclass(frozen=True, slots=True)
class GapNow:
    """What gauges and status show."""

    gap: float
    reference_gap: float
    tuned: Tally
    holdout: Tally
    holdout_reference: Tally


GAP: Key[GapNow] = Key("gap", GapNow)


def latest_gap(session: Session, watch: str) -> tuple[Gap | None, list[GapReference]]:
    """Between the last full run and the last holdout run, with the references that it uses."""
    latest = [session.runs.history(watch, tier, 1) for tier in (Tier.FULL, Tier.HOLDOUT)]
    tuned, sealed = (runs[0].cases if runs else {} for runs in latest)
    references = usable(stored_references(session, watch), digests_of(tuned), digests_of(sealed))
    return measure(references, tuned, sealed), references


def update_gauge(session: Session, watch: str) -> None:
    gap, _ = latest_gap(session, watch)
    now = None
    if gap:
        now = GapNow(gap.gap, gap.reference_gap, gap.tuned_now, gap.holdout_now, gap.holdout_then)
    session.memory.put(watch, GAP, now)

"""`gap` incidents: the tuned set has pulled away from the sealed holdout."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from driftwatch.alerting.transaction import WatchTransaction
from driftwatch.config.holdout import OpenHoldout
from driftwatch.config.watch import Watch
from driftwatch.decide import gap
from driftwatch.grading.grader import AnswerKey
from driftwatch.measuring.runs import why_no_verdict
from driftwatch.monitors.base import Inquest, Settle, outcome
from driftwatch.records.baselines import GapReference
from driftwatch.records.cases import Tier
from driftwatch.records.codec import from_json
from driftwatch.records.counts import (
    CaseCounts,
    Counts,
    RunCounts,
    Tally,
    by_category,
    rate_change,
    total,
)
from driftwatch.records.faults import UserError
from driftwatch.records.incidents import Finding, Incident, IncidentKind
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Run
from driftwatch.records.text import moment, percent, some
from driftwatch.state import references
from driftwatch.state.context import daemon_policy
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

REFERENCE, WIDENED, NARROWED = "gap_reference", "gap", "gap_recovery"

_UNWATCHED = "closed unrepaired: the cases that were compared were edited, or are no longer run"
_ADVICE = (
    "Promote some sealed cases and study them, refresh stale cases from production, "
    "record a baseline, then seal new cases."
)


@dataclass(frozen=True, slots=True)
class GapNow:
    """The latest measurement, for gauges and status."""

    gap: float
    reference_gap: float
    tuned: Tally
    holdout: Tally
    holdout_reference: Tally


GAP: Key[GapNow] = Key("gap", GapNow)


def review(tx: WatchTransaction, watch: Watch, run: Run, holdout: OpenHoldout) -> None:
    """Look at a holdout run that has a verdict."""
    session, policy = tx.session, daemon_policy(watch, Tier.HOLDOUT)
    known = references.known_references(session, watch)
    if references.unreferenced(known, watch, holdout) and not tx.is_asking(run.tier, REFERENCE):
        tx.ask(run, REFERENCE, None)
    if len(holdout.keys) < gap.FEWEST_HOLDOUT_CASES and tx.news("small_holdout", ["size"]):
        title = f"the holdout has only {len(holdout.keys)} cases, so only a wide gap would show"
        tx.notice("small_holdout", title, command="simulate")
    usable = references.usable(known, watch, holdout.digests)
    sealed = session.runs.history(watch.name, Tier.HOLDOUT, gap.GAP_RUNS)
    tuned = session.runs.history(watch.name, Tier.FULL, gap.GAP_RUNS) or [
        RunCounts("", run.started_at, each.tuned) for each in usable[-1:]
    ]
    incident = tx.incident(IncidentKind.GAP)
    if incident and not _shares(_gap_of(incident).holdout, holdout.keys):
        tx.resolve(incident, _UNWATCHED)
        incident = None
    if incident:
        kind = NARROWED
        suspicion = gap.screen_gap_recovery(usable, _gap_of(incident), tuned, sealed, policy)
    else:
        kind, suspicion = WIDENED, gap.screen_gap(usable, tuned, sealed, policy)
    if suspicion and not tx.is_asking(run.tier, kind):
        tx.ask(run, kind, suspicion)


def drop_unwatched(tx: WatchTransaction, watch: Watch, stopped: Collection[Tier]) -> None:
    """Let go of a gap that could never be seen to narrow."""
    incident = tx.incident(IncidentKind.GAP)
    if incident and (Tier.HOLDOUT in stopped or not _shares(_gap_of(incident).tuned, watch.keys)):
        tx.resolve(incident, _UNWATCHED)


def measure_now(session: Session, watch: Watch) -> None:
    """Bring the gauge up to date with the latest full and holdout runs."""
    latest = [session.runs.history(watch.name, tier, 1) for tier in (Tier.FULL, Tier.HOLDOUT)]
    found = None
    if all(latest) and watch.has_cases(Tier.HOLDOUT):
        tuned, sealed = (runs[0].cases for runs in latest)
        found = gap.measure(_usable(session, watch, sealed), tuned, sealed)
    now = None
    if found:
        now = GapNow(
            found.gap, found.reference_gap, found.tuned_now, found.holdout_now, found.holdout_then
        )
    session.memory.put(watch.name, GAP, now)


async def take_references(inquest: Inquest) -> Settle | None:
    """Measure a batch for the first time, with the tuned set of the same moment."""
    watch, sampler, holdout = inquest.context.watch, inquest.sampler, inquest.sampler.holdout
    known = await inquest.context.store.reading(lambda s: references.known_references(s, watch))
    if not holdout or not (lacking := references.unreferenced(known, watch, holdout)):
        return outcome("already_measured")
    repeats = references.REFERENCE_REPEATS
    sealed = await sampler.measure(dict.fromkeys(lacking, repeats), extra=True)
    tuned = await sampler.measure(dict.fromkeys(watch.keys, repeats), extra=True)
    if why_no_verdict(sealed) or why_no_verdict(tuned):
        return None

    def settle(tx: WatchTransaction) -> str:
        references.add_references(tx.session, watch, holdout, sealed.counts, tuned.counts, tx.now)
        measure_now(tx.session, watch)
        return "measured"

    return settle


async def confirm_change(inquest: Inquest) -> Settle | None:
    """Try both sets afresh, where the gap seems to have widened, or an open one narrowed."""
    watch, run, sampler = inquest.context.watch, inquest.run, inquest.sampler
    suspicion = inquest.question(gap.GapSuspicion)
    sealed_plan = inquest.plan(suspicion.holdout_ids, suspicion.attempts)
    tuned_plan = {i: suspicion.attempts for i in suspicion.tuned_ids if i in watch.keys}
    if not sealed_plan or not tuned_plan:
        return outcome("cases_changed")
    sealed = await sampler.measure(sealed_plan, extra=True)
    tuned = await sampler.measure(tuned_plan, extra=True)
    if why_no_verdict(sealed) or why_no_verdict(tuned):
        return None

    def settle(tx: WatchTransaction) -> str:
        usable = _usable(tx.session, watch, inquest.counts)
        fresh = (suspicion, tuned.counts, sealed.counts, daemon_policy(watch, Tier.HOLDOUT))
        incident = tx.incident(IncidentKind.GAP)
        if inquest.confirmation.kind == NARROWED:
            if incident and gap.confirm_gap_recovery(usable, _gap_of(incident), *fresh):
                tx.resolve(incident, f"the gap has narrowed; the holdout is at {percent(run.rate)}")
                return "recovered"
            return "not_recovered"
        if not incident and (found := gap.confirm_gap(usable, *fresh)):
            tx.open(IncidentKind.GAP, _finding(run, found, usable, sealed.counts), found)
            return "confirmed"
        return "not_reproduced"

    return settle


def accept(tx: WatchTransaction, incident: Incident, by: str, reason: str) -> None:
    """Make the wider gap the reference of its batches, on a person's word."""
    if incident.kind is not IncidentKind.GAP:
        raise UserError(
            f"incident {incident.id} is of kind {incident.kind}; only a gap is accepted. "
            "A fall is accepted by approving a new baseline."
        )
    found = _gap_of(incident)
    known = {each.batch: each for each in references.stored_references(tx.session, tx.watch)}
    at = tx.now.replace(microsecond=0)
    accepted = [
        GapReference(
            batch,
            at,
            _as_counts(found.holdout, known[batch].holdout),
            _as_counts(found.tuned, known[batch].tuned),
            by,
            reason,
        )
        for batch in found.batches
    ]
    references.keep_references(tx.session, tx.watch, accepted)
    now = GapNow(found.gap, found.gap, found.tuned_now, found.holdout_now, found.holdout_now)
    tx.session.memory.put(tx.watch, GAP, now)
    tx.resolve(incident, f"the wider gap was accepted by {by}: {reason}")


def _shares(tallies: gap.Tallies, keys: Mapping[str, AnswerKey]) -> bool:
    return any(i in keys and keys[i].digest == seen.digest for i, seen in tallies.items())


def _as_counts(tallies: gap.Tallies, cases: Counts) -> Counts:
    return {
        case_id: CaseCounts(seen.digest, cases[case_id].category, *seen.tally)
        for case_id, seen in tallies.items()
        if case_id in cases
    }


def _usable(session: Session, watch: Watch, sealed: Counts) -> list[GapReference]:
    digests = {case_id: case.digest for case_id, case in sealed.items()}
    return references.usable(references.known_references(session, watch), watch, digests)


def _gap_of(incident: Incident) -> gap.Gap:
    return from_json(gap.Gap, incident.evidence)


def _finding(run: Run, found: gap.Gap, usable: list[GapReference], fresh: Counts) -> Finding:
    compared = [each for each in usable if each.batch in found.batches]
    then = by_category({i: c for each in compared for i, c in each.holdout.items() if i in fresh})
    now = {name: total(cases) for name, cases in by_category(fresh).items()}
    drops = {n: (total(then[n]).rate or 0) - (now[n].rate or 0) for n in then if n in now}
    worst = [name for name in sorted(drops, key=lambda name: -drops[name]) if drops[name] > 0]
    facts = [
        Fact("Tuned", rate_change(found.tuned_then, found.tuned_now)),
        Fact("Holdout", rate_change(found.holdout_then, found.holdout_now)),
        Fact("Compared with", moment(min(each.recorded for each in compared))),
        Fact("So", "the tuned score no longer speaks for cases that were not tuned on"),
        Fact("To do", _ADVICE),
    ]
    if worst and len(now) > 1:
        lines = (f"{name} {rate_change(total(then[name]), now[name])}" for name in worst)
        facts.insert(2, Fact("Worst hit", some(lines, 3)))
    widened = f"from {found.reference_gap * 100:.1f} to {found.gap * 100:.1f} points"
    return Finding(
        f"the gap between tuned and holdout widened {widened}",
        run.started_at,
        tuple(facts),
        run_id=run.id,
        command="holdout promote --failing --count 3 --reason TEXT",
    )

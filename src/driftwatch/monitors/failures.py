"""From a run's failures to a page: screen them, try afresh, then open what is confirmed.

Falls and critical failures are confirmed together, since one problem often shows as both.
"""

import asyncio
from dataclasses import dataclass, replace

from driftwatch.alerting.transaction import WatchTransaction
from driftwatch.config.watch import Watch
from driftwatch.decide.drift import confirm, screen
from driftwatch.decide.falls import Backoff, Dismissal, DismissalReason, Fall, Suspicion
from driftwatch.decide.gate import fall_in_words
from driftwatch.decide.history import History
from driftwatch.decide.reproduce import Retest, retest
from driftwatch.monitors import blind, critical, drift
from driftwatch.monitors.base import Inquest, Settle
from driftwatch.monitors.causes import explain
from driftwatch.records.counts import Counts, RunCounts
from driftwatch.records.incidents import IncidentKind
from driftwatch.records.runs import Purpose, Run
from driftwatch.state.context import daemon_policy
from driftwatch.state.history import runs_until, without_known_trouble
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

FAILURES = "failures"

BACKOFF: Key[Backoff] = Key("backoff", Backoff)


@dataclass(frozen=True, slots=True)
class Doubt:
    suspicion: Suspicion | None
    critical: tuple[str, ...]


def review(
    tx: WatchTransaction, watch: Watch, run: Run, counts: Counts, runs: list[RunCounts]
) -> None:
    """Look at a finished run of a tuned tier. `runs` is its history, where it has a verdict."""
    incident = tx.incident(IncidentKind.DRIFT)
    known = drift.falls_of(incident).get(run.tier)
    told_of = {case.case_id for case in incident.finding.cases} if incident else set()
    failing = [i for i in critical.review(tx, watch, counts) if i not in told_of]
    asking = tx.is_asking(run.tier, FAILURES)
    suspicion = None
    if run.measured and watch.baselined:
        if known:
            drift.mark(tx, run, "the fall has not been seen to recover")
            drift.look_for_recovery(tx, watch, run, known, runs)
        memory, key = tx.session.memory, BACKOFF.of(run.tier)
        backoff = memory.get(watch.name, key) or Backoff()
        # Beside an open fall, a return to the old failures would look like a new one.
        recovering = tx.is_asking(run.tier, drift.RECOVERY)
        if not (asking or recovering) and (history := _history(tx.session, watch, run, runs)):
            suspicion = screen(history, daemon_policy(watch, run.tier), backoff, known)
        memory.put(watch.name, key, backoff.after_run())
    if not asking and (suspicion or failing):
        tx.ask(run, FAILURES, Doubt(suspicion, tuple(failing)))
    elif not asking and run.measured:
        blind.note_answered(tx, run.tier)


async def confirm_failures(inquest: Inquest) -> Settle | None:
    context, run, doubt = inquest.context, inquest.run, inquest.question(Doubt)
    watch = context.watch
    needed = await context.store.reading(
        lambda s: critical.failures_needed(s, watch.name, inquest.unchanged(doubt.critical))
    )
    retests = await inquest.sampler.answer(retest(needed))
    found = await _confirmed(inquest, doubt.suspicion) if doubt.suspicion else None
    stands = {Retest.REPRODUCED, *([Retest.UNSETTLED] if inquest.last_try else [])}
    standing = {i: each for i, each in retests.items() if each.result in stands}
    flaky = {i: each for i, each in retests.items() if each.result is Retest.FLAKY}
    fall = found if isinstance(found, Fall) else None
    hidden = isinstance(found, Dismissal) and found.reason is DismissalReason.NO_VERDICT
    if (hidden or len(flaky) < len(retests)) and not (fall or standing or inquest.last_try):
        return None

    fallen = {case.case_id for case in fall.cases} if fall else set()
    if fallen and fallen <= standing.keys():
        fall, fallen = None, set()
    if await context.store.reading(
        lambda s: s.incidents.open_of_kind(watch.name, IncidentKind.DRIFT)
    ):
        fallen = set()  # the fall will only update its incident, and a critical case must page
    alone = {i: each for i, each in standing.items() if i not in fallen}
    broken = critical.fallen_cases(watch, inquest.counts, alone)
    why_broken = broken and await explain(context, run, broken, run.started_at)
    why_fallen = fall and await explain(
        context, run, drift.fallen_cases(watch, fall), fall.onset_at
    )

    def settle(tx: WatchTransaction) -> str:
        if fall and why_fallen:
            drift.report(tx, watch, run, fall, why_fallen)
            confirmed = f"{fall_in_words(fall.scopes[0])}, confirmed"
            for each in tx.session.runs.recent(
                watch.name, tier=run.tier, purpose=Purpose.WATCH, since=fall.onset_at
            ):
                if each.measured:
                    drift.mark(tx, each, confirmed)
        if why_broken:
            critical.report(tx, run, broken, alone, why_broken)
        critical.tell_of_flakes(tx, critical.fallen_cases(watch, inquest.counts, flaky))
        if doubt.suspicion and isinstance(found, Dismissal):
            _dismiss(tx, run, doubt.suspicion, found, set(standing))
        dismissed = found.reason if isinstance(found, Dismissal) else "not_reproduced"
        return "confirmed" if fall or broken else dismissed

    return settle


async def _confirmed(inquest: Inquest, suspicion: Suspicion) -> Fall | Dismissal | None:
    """None where the question no longer arises."""
    watch, run, store = inquest.context.watch, inquest.run, inquest.context.store
    history = await store.reading(lambda s: _history(s, watch, run, runs_until(s, run)))
    plan = inquest.plan(suspicion.case_ids, suspicion.attempts)
    if not history or not plan:
        return None
    fresh = await inquest.sampler.extra(plan)
    suspicion = replace(suspicion, case_ids=tuple(plan))
    policy = daemon_policy(watch, run.tier)
    return await asyncio.to_thread(confirm, history, suspicion, fresh, policy)


def _history(session: Session, watch: Watch, run: Run, runs: list[RunCounts]) -> History | None:
    """None where the run itself belongs to an incident that has been resolved."""
    runs = without_known_trouble(session, watch.name, runs)
    return History.of(watch.baselined, runs) if runs and runs[-1].run_id == run.id else None


def _dismiss(
    tx: WatchTransaction, run: Run, suspicion: Suspicion, found: Dismissal, paged: set[str]
) -> None:
    memory, key = tx.session.memory, BACKOFF.of(run.tier)
    if found.reason is not DismissalReason.NO_VERDICT:
        backoff = memory.get(tx.watch, key) or Backoff()
        memory.put(tx.watch, key, backoff.after_dismissal(suspicion))
    if new := tx.news("case_broke", (i for i in found.broken if i not in paged)):
        title = "a case has broken, while its category stays within tolerance"
        tx.notice("case_broke", title, cases=new, command=f"show {run.id}")

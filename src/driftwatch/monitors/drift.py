"""`drift` incidents: one for a watch, holding the fall that each tier has seen."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from driftwatch.alerting.transaction import WatchTransaction
from driftwatch.config.watch import Watch
from driftwatch.decide.falls import Fall, ScopeKind
from driftwatch.decide.gate import fall_in_words
from driftwatch.decide.policy import FRESH_ATTEMPTS
from driftwatch.decide.recovery import comparable, confirm_recovery, screen_recovery
from driftwatch.monitors.base import Inquest, Settle, outcome
from driftwatch.monitors.causes import Explanation, critical_first
from driftwatch.records.baselines import Baseline
from driftwatch.records.cases import Tier
from driftwatch.records.codec import from_json
from driftwatch.records.counts import Counts, RunCounts, Tally, rate_change
from driftwatch.records.incidents import FallenCase, Finding, Incident, IncidentKind
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Reason, Run, RunState, Verdict
from driftwatch.records.text import moment, percent, plural, some
from driftwatch.state.context import daemon_policy
from driftwatch.state.history import runs_until

RECOVERY = "recovery"


def falls_of(incident: Incident | None) -> dict[Tier, Fall]:
    return from_json(dict[Tier, Fall], incident.evidence) if incident else {}


def fallen_cases(watch: Watch, fall: Fall) -> tuple[FallenCase, ...]:
    return critical_first(
        [
            FallenCase(
                case.case_id,
                case.category,
                watch.baselined[case.case_id].tally,
                case.now.plus(case.fresh),
                case.category in watch.bars.critical,
            )
            for case in fall.cases
            if case.case_id in watch.baselined
        ]
    )


def report(
    tx: WatchTransaction, watch: Watch, run: Run, fall: Fall, explanation: Explanation
) -> None:
    """Open the incident, or join the fall to the open one: one problem pages once."""
    incident = tx.incident(IncidentKind.DRIFT)
    falls = falls_of(incident)
    known = falls.get(run.tier)
    falls[run.tier] = known.joined(fall) if known else fall
    finding = _finding(watch, run, falls[run.tier], explanation)
    if incident is None:
        tx.open(IncidentKind.DRIFT, finding, falls)
        return
    earlier = {case.case_id: case for case in incident.finding.cases}
    new = [case for case in finding.cases if case.case_id not in earlier]
    if not new and not known:
        tx.revise(incident, falls)
        return
    cases = critical_first(list((earlier | {c.case_id: c for c in finding.cases}).values()))
    onset_at = min(finding.onset_at, incident.finding.onset_at)
    facts = tuple(_since(onset_at) if f.label == "Since" else f for f in finding.facts)
    finding = replace(finding, cases=cases, onset_at=onset_at, facts=facts)
    # Another tier's first sight of the same fall is no news to whoever acknowledged it.
    if known:
        incident = replace(incident, acknowledged_by=None)
    change = f"spread to {plural(len(new), 'more case')}" if new else "deepened"
    tx.update(tx.revise(incident, falls, finding), f"the fall has {change}; {finding.headline}")


def mark(tx: WatchTransaction, run: Run, fall: str | None) -> None:
    """Fail a run for a fall, in place of any earlier word on it. With none, its bars decide."""
    reasons = [each for each in run.reasons if each.code != "drift"]
    if fall:
        reasons.insert(0, Reason("drift", fall))
    failed = any(each.fails for each in reasons)
    marked = replace(run, verdict=Verdict.FAIL if failed else Verdict.PASS, reasons=tuple(reasons))
    tx.session.runs.advance(marked, RunState.FINISHED)


def look_for_recovery(
    tx: WatchTransaction, watch: Watch, run: Run, fall: Fall, runs: list[RunCounts]
) -> None:
    if tx.is_asking(run.tier, RECOVERY):
        return
    if case_ids := screen_recovery(fall, _since_onset(fall, runs), daemon_policy(watch, run.tier)):
        tx.ask(run, RECOVERY, case_ids)


async def confirm_it_is_over(inquest: Inquest) -> Settle | None:
    watch, run = inquest.context.watch, inquest.run
    plan = inquest.plan(inquest.question(tuple[str, ...]), FRESH_ATTEMPTS)
    if not plan:
        return outcome("cases_changed")
    fresh = await inquest.sampler.extra(plan)

    def settle(tx: WatchTransaction) -> str:
        incident = tx.incident(IncidentKind.DRIFT)
        falls = falls_of(incident)
        fall = falls.pop(run.tier, None)
        if incident is None or fall is None:
            return "already_resolved"
        runs = _since_onset(fall, runs_until(tx.session, run))
        if not confirm_recovery(fall, runs, fresh, daemon_policy(watch, run.tier)):
            return "not_recovered"
        mark(tx, run, None)
        if not falls:
            now = f"{percent(run.rate)} ({run.score.tally}) on the {run.tier} tier"
            tx.resolve(incident, f"back at baseline, {now}")
        for tier in falls:
            # It holds other cases, and its next slot may be a day of reminders away.
            tx.request_run(tier)
            news = (
                f"the {run.tier} tier has recovered; the {tier} tier is being run to check the rest"
            )
            tx.update(tx.revise(incident, falls), news, whole=False)
        return "recovered"

    return settle


def follow_approval(tx: WatchTransaction, watch: Watch, baseline: Baseline) -> None:
    """A baseline accepts a fall only where it gives the fallen cases new figures."""
    if not (incident := tx.incident(IncidentKind.DRIFT)):
        return
    falls = falls_of(incident)
    if any(_is_against(fall, watch.baselined) for fall in falls.values()):
        for tier in falls:
            tx.request_run(tier)  # the figures are also the same after a repair
    else:
        approval = f"{percent(baseline.overall.rate)}, approved by {baseline.approved_by}"
        tx.resolve(incident, f"a new baseline stands at {approval}")


def _is_against(fall: Fall, baseline: Counts) -> bool:
    same = [
        each.baseline == (case.criteria.get(each.criterion) if each.criterion else case.tally)
        for each in fall.reference
        if (case := baseline.get(each.case_id)) and case.digest == each.digest
    ]
    return bool(same) and all(same)


def drop_unwatched(tx: WatchTransaction, watch: Watch, stopped: Collection[Tier]) -> None:
    """Let go of falls whose recovery could never be seen."""
    if not (incident := tx.incident(IncidentKind.DRIFT)):
        return
    falls = {
        tier: fall
        for tier, fall in falls_of(incident).items()
        if tier not in stopped
        and comparable(fall, {i: key.digest for i, key in watch.keys_of(tier).items()})
    }
    if falls:
        tx.revise(incident, falls)
    else:
        tx.resolve(
            incident, "closed unrepaired: the cases that fell were edited, or are no longer run"
        )


def _since_onset(fall: Fall, runs: list[RunCounts]) -> list[RunCounts]:
    return [run for run in runs if run.at >= fall.onset_at]


def _finding(watch: Watch, run: Run, fall: Fall, explanation: Explanation) -> Finding:
    widest, *others = fall.scopes
    groups = [s for s in others if s.kind is not ScopeKind.CASE and s.now != widest.now]
    groups.sort(key=lambda scope: (scope.now.rate or 0) - (scope.baseline.rate or 0))
    fresh = Tally(*map(sum, zip(Tally(), *(case.fresh for case in fall.cases), strict=True)))
    facts = [
        Fact(
            "Baseline → now", f"{rate_change(widest.baseline, widest.now)} on the {run.tier} tier"
        ),
        _since(fall.onset_at),
        explanation.fact,
        Fact("Confirmed", f"these cases failed {fresh.failed:,} of {fresh.total:,} fresh attempts"),
    ]
    if groups:
        lines = (f"{s.kind} {s.name} {rate_change(s.baseline, s.now)}" for s in groups)
        facts.insert(1, Fact("Worst hit", some(lines, 3)))
    return Finding(
        fall_in_words(widest),
        fall.onset_at,
        tuple(facts),
        fallen_cases(watch, fall),
        explanation.samples,
        explanation.cause,
        run.id,
    )


def _since(onset_at: datetime) -> Fact:
    return Fact("Since", moment(onset_at))

"""`drift` incidents: a confirmed fall below baseline. One incident holds each tier's fall."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from driftwatch.engine.alerting import incidents, repairs
from driftwatch.engine.alerting.notices import send_notice, unannounced
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.baselines import pin_first_replies
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import daemon_policy
from driftwatch.engine.history import exclude, exclusions, runs_until, with_reference_runs
from driftwatch.monitors.base import Conclusion, Confirming, Monitor, Reload, RunResult, outcome
from driftwatch.monitors.causes import Explanation, critical_first, explain
from driftwatch.monitors.critical import monitor as critical
from driftwatch.monitors.drift.comparison import Comparison
from driftwatch.monitors.drift.evidence import is_reported
from driftwatch.monitors.drift.recovery import comparable, recovery
from driftwatch.monitors.drift.sensitivity import sensitivity
from driftwatch.monitors.drift.state import SENSITIVITY
from driftwatch.monitors.drift.tier import Decision, TierState, decide
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Counts, RunCounts, Tally, rate_change
from driftwatch.records.incidents import FallenCase, Finding, Incident, IncidentKind
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Purpose, Reason, Run, RunState, Verdict
from driftwatch.records.text import moment, percent, plural, some
from driftwatch.stats.falls import Backoff, Dismissal, Exclusion, Fall, ScopeKind, fall_in_words
from driftwatch.stats.history import History
from driftwatch.stats.inquiry import result_without_attempts
from driftwatch.stats.policy import Policy
from driftwatch.store.memory import Key
from driftwatch.store.session import Session


@dataclass(frozen=True, slots=True)
class Falls:
    falls: Mapping[Tier, Fall] = field(default_factory=dict)
    follow_up_run: str | None = None  # the full run that measures how far a smoke fall reaches


DRIFT = IncidentKind("drift", Falls)

_BACKOFF: Key[Backoff] = Key("backoff", Backoff)
_NOT_RECOVERED = "the fall has not been seen to recover"


class DriftMonitor(Monitor):
    name = "drift"
    incident_kind = DRIFT
    latest_run_only = True

    def after_run(self, tx: WatchTransaction, result: RunResult) -> None:
        watch, run = result.watch, result.run
        if run.tier is Tier.HOLDOUT or not run.score.tally.total:
            return
        pin_first_replies(tx.session, run, run.baseline_digest or "", result.counts)
        state, history = state_and_history(tx.session, watch, run, result.history)
        policy = daemon_policy(watch, run.tier)
        measured = history.without(state.exclusions)
        _follow_open_fall(tx, run, measured, policy)
        comparison = Comparison(measured, policy, state.fall)
        estimate = sensitivity(comparison, watch.settings.repeats)
        tx.session.memory.put(watch.name, SENSITIVITY.of(run.tier), estimate)
        if decision := result_without_attempts(decide(state, history, policy)):
            tx.session.memory.put(watch.name, _BACKOFF.of(run.tier), decision.backoff)
        else:
            tx.plan_confirmation(self.name, run)

    async def confirm(self, confirming: Confirming) -> Conclusion | None:
        watch, run, store = confirming.context.watch, confirming.run, confirming.context.store
        known = await store.reading(lambda s: state_and_history(s, watch, run, runs_until(s, run)))
        decision = await confirming.sampler.answer(decide(*known, daemon_policy(watch, run.tier)))
        if decision.hidden_by_errors:
            failed = {case.category for case in confirming.counts.values() if case.failed}
            only_critical = failed and failed <= watch.bars.critical
            return outcome("left_to_critical") if only_critical else None
        fall = decision.found if isinstance(decision.found, Fall) else None
        why = fall and await explain(confirming, _fallen_cases(watch, fall), fall.onset_at)

        def conclude(tx: WatchTransaction) -> str:
            tx.session.memory.put(watch.name, _BACKOFF.of(run.tier), decision.backoff)
            if run.tier in open_falls(tx.session, watch.name):
                _mark(tx, run, _NOT_RECOVERED)
            _apply_improvement(tx, run, decision)
            if fall and why:
                _report(tx, watch, run, fall, why)
                return "confirmed"
            if isinstance(decision.found, Dismissal):
                _note_broken_cases(tx, watch, run, decision.found)
                return decision.found.reason
            return "recovered" if decision.recovered else "not_recovered"

        return conclude

    def on_reload(self, tx: WatchTransaction, reload: Reload) -> None:
        watch = reload.watch
        if reload.new_baseline:
            tx.session.memory.forget_all(watch.name, _BACKOFF.name)
            tx.session.memory.forget_all(watch.name, SENSITIVITY.name)
        if not (incident := incidents.find(tx, DRIFT)):
            return
        falls = incident.evidence.falls
        if reload.new_baseline and watch.baseline:
            # A baseline accepts a fall only where it gives the fallen cases new figures.
            if not any(_is_against(fall, watch.baselined) for fall in falls.values()):
                rate, by = percent(watch.baseline.overall.rate), watch.baseline.approved_by
                incidents.resolve(
                    tx, incident, f"a new baseline stands at {rate}, approved by {by}"
                )
                return
            for tier in falls:
                tx.request_run(tier)  # the figures are also the same after a repair
        # A fall whose recovery could never be seen is closed.
        kept = {
            tier: fall
            for tier, fall in falls.items()
            if tier not in reload.stopped_tiers
            and comparable(fall, {i: key.digest for i, key in watch.keys_of(tier).items()})
        }
        for fall in (falls[tier] for tier in falls.keys() - kept.keys()):
            exclude(tx.session, watch.name, Exclusion(fall.reported_ids, fall.onset_at, tx.now))
        if kept:
            incidents.update(tx, _with_falls(incident, kept))
        else:
            why = "the cases that fell were edited, or are no longer run"
            incidents.resolve(tx, incident, f"{incidents.UNREPAIRED}: {why}")

    def tiers_to_recheck(self, tx: WatchTransaction, incident: Incident[object]) -> Iterable[Tier]:
        return open_falls(tx.session, tx.watch)


def open_falls(session: Session, watch: str) -> Mapping[Tier, Fall]:
    incident = session.incidents.open_of_kind(watch, DRIFT)
    return incident.evidence.falls if incident else {}


def state_and_history(
    session: Session, watch: Watch, run: Run, latest: list[RunCounts]
) -> tuple[TierState, History]:
    """What the decision on a run starts from."""
    state = TierState(
        open_falls(session, watch.name).get(run.tier),
        session.memory.get(watch.name, _BACKOFF.of(run.tier)) or Backoff(),
        exclusions(session, watch.name),
    )
    theirs = critical.failing_cases(session, watch.name)
    baseline = {i: case for i, case in watch.baselined.items() if i not in theirs}
    return state, History.of(baseline, with_reference_runs(session, run, latest, state.fall))


def _follow_open_fall(tx: WatchTransaction, run: Run, history: History, policy: Policy) -> None:
    """A run fails while its tier's fall is open, unless it looks repaired and awaits the proof."""
    incident = incidents.find(tx, DRIFT)
    if not (incident and (fall := incident.evidence.falls.get(run.tier))):
        return
    looks_repaired = result_without_attempts(recovery(fall, history, policy)) is None
    repairs.note(tx, incident, run, looks_repaired)
    _mark(tx, run, None if looks_repaired else _NOT_RECOVERED)


def _apply_improvement(tx: WatchTransaction, run: Run, decision: Decision) -> None:
    """Cases that one tier sees repaired count as repaired in every tier, and can page again."""
    incident = incidents.find(tx, DRIFT)
    if not (incident and decision.improved):
        return
    falls = {t: fall.improved_to(decision.improved) for t, fall in incident.evidence.falls.items()}
    if not decision.recovered:
        better = _with_falls(incident, falls)
        repaired = [c.case_id for c in incident.finding.cases if c not in better.finding.cases]
        news = f"repaired: {some(repaired, 3)}; the fall is not over" if repaired else None
        incidents.update(tx, better, news)
        return
    exclude(tx.session, tx.watch, decision.recovered)
    _mark(tx, run, None)
    falls.pop(run.tier, None)
    for tier in falls:
        tx.request_run(tier)  # it holds other cases, and its next slot may be a day away
        news = f"the {run.tier} tier has recovered; the {tier} tier is being run to check the rest"
        incidents.update(tx, _with_falls(incident, falls), news)
    if not falls:
        now = f"{percent(run.score.tally.rate)} ({run.score.tally}) on the {run.tier} tier"
        others = isinstance(decision.found, Fall) or critical.failing_cases(tx.session, tx.watch)
        state = "these cases have recovered, but others fail" if others else "back at baseline"
        incidents.resolve(tx, incident, f"{state}, {now}")


def _report(tx: WatchTransaction, watch: Watch, run: Run, fall: Fall, why: Explanation) -> None:
    finding = _finding(watch, run, fall, why)
    incident = incidents.find(tx, DRIFT)
    known, earlier = (incident.evidence, incident.finding) if incident else (Falls(), finding)
    others = {tier: each for tier, each in known.falls.items() if tier is not run.tier}
    already_told = is_reported(fall, others.values(), float(watch.settings.drift.tolerance))
    if not already_told and finding.cases and all(case.critical for case in finding.cases):
        critical.report(tx, run, finding.cases, fall.onset_at, finding.facts[-1], why)
        return
    since = tx.session.runs.recent(
        watch.name, tier=run.tier, purpose=Purpose.WATCH, since=fall.onset_at
    )
    for each in since:
        _mark(tx, each, f"{fall_in_words(fall.scopes[0])}, confirmed")
    own = known.falls[run.tier].joined(fall) if run.tier in known.falls else fall
    evidence = replace(known, falls={**others, run.tier: own})
    if incident and already_told:
        incidents.update(tx, replace(incident, evidence=evidence))
        return
    listed, new = ({case.case_id for case in each.cases} for each in (earlier, finding))
    onset_at = min(finding.onset_at, earlier.onset_at)
    finding = replace(
        finding,
        onset_at=onset_at,
        cases=(*finding.cases, *(case for case in earlier.cases if case.case_id not in new)),
    )
    change = f"spread to {plural(len(new - listed), 'more case')}" if new - listed else "deepened"
    news = f"the fall has {change}; {finding.headline}"
    follow_up = tx.session.runs.get(known.follow_up_run or "")
    if incident and follow_up and run.tier is Tier.FULL and fall.onset_at <= follow_up.started_at:
        evidence = replace(evidence, follow_up_run=None)
        incidents.update(
            tx, replace(incident, finding=finding, evidence=evidence), news, whole=True
        )
        return
    if run.tier is Tier.SMOKE and _needs_follow_up(watch, fall):
        evidence = replace(evidence, follow_up_run=tx.request_run(Tier.FULL).id)
    incidents.page(tx, DRIFT, finding, evidence, news)


def _needs_follow_up(watch: Watch, fall: Fall) -> bool:
    """A fall of most smoke cases probably reaches the other cases too.

    The full tier is then run at once, and what it finds joins the page that on-call is already
    reading. Left to its next slot, the same event would page a second time.
    """
    smoke = len(watch.keys_of(Tier.SMOKE))
    broad = 2 * len(fall.reported_ids) > smoke
    return broad and len(watch.keys) > smoke and Tier.FULL in watch.schedules


def _with_falls(incident: Incident[Falls], falls: Mapping[Tier, Fall]) -> Incident[Falls]:
    listed = {case.case_id for fall in falls.values() for case in fall.cases}
    finding = incident.finding.only(listed)
    return replace(incident, finding=finding, evidence=replace(incident.evidence, falls=falls))


def _note_broken_cases(tx: WatchTransaction, watch: Watch, run: Run, found: Dismissal) -> None:
    plain = (i for i in found.broken if watch.keys[i].case.category not in watch.bars.critical)
    if new := unannounced(tx, "case_broke", plain):
        title = "a case has broken, while its category stays within tolerance"
        send_notice(tx, "case_broke", title, cases=new, command=f"show {run.id}")


def _mark(tx: WatchTransaction, run: Run, fall: str | None) -> None:
    """Fail a run for a fall, in place of any earlier word on it. With none, its bars decide."""
    if not run.measured:
        return
    reasons = [each for each in run.reasons if each.code != "drift"]
    if fall:
        reasons.insert(0, Reason("drift", fall))
    failed = any(each.fails for each in reasons)
    marked = replace(run, verdict=Verdict.FAIL if failed else Verdict.PASS, reasons=tuple(reasons))
    tx.session.runs.advance(marked, RunState.FINISHED)


def _is_against(fall: Fall, baseline: Counts) -> bool:
    same = [
        each.baseline == (case.criteria.get(each.criterion) if each.criterion else case.tally)
        for each in fall.reference
        if (case := baseline.get(each.case_id)) and case.digest == each.digest
    ]
    return bool(same) and all(same)


def _fallen_cases(watch: Watch, fall: Fall) -> tuple[FallenCase, ...]:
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


def _finding(watch: Watch, run: Run, fall: Fall, explanation: Explanation) -> Finding:
    widest, *others = fall.scopes
    groups = [s for s in others if s.kind is not ScopeKind.CASE and s.now != widest.now]
    groups.sort(key=lambda scope: (scope.now.rate or 0) - (scope.baseline.rate or 0))
    fresh = Tally(*map(sum, zip(Tally(), *(case.fresh for case in fall.cases), strict=True)))
    facts = [
        Fact(
            "Baseline → now", f"{rate_change(widest.baseline, widest.now)} on the {run.tier} tier"
        ),
        Fact("Since", moment(fall.onset_at)),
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
        _fallen_cases(watch, fall),
        explanation.samples,
        explanation.cause,
        run.id,
    )

"""`drift` incidents: a confirmed fall below baseline. One incident holds each tier's fall."""

from collections.abc import Generator, Iterable, Mapping
from dataclasses import replace

from driftwatch.engine.baselines import pin_first_replies
from driftwatch.engine.causes import Explanation, critical_first, explain
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import daemon_policy
from driftwatch.engine.history import (
    DRIFT,
    Falls,
    exclusions,
    failing_critical_cases,
    open_falls,
    runs_until,
    with_reference_runs,
)
from driftwatch.engine.monitor import (
    Conclusion,
    Confirming,
    Monitor,
    Observations,
    Reload,
    RunResult,
    WatchView,
    outcome,
)
from driftwatch.engine.observations import (
    Ended,
    FreshAttempts,
    Notice,
    Observation,
    Problem,
    Recovery,
    RunNow,
    Settled,
    Update,
)
from driftwatch.engine.profile import SENSITIVITY
from driftwatch.monitors.drift.comparison import Comparison
from driftwatch.monitors.drift.evidence import is_reported
from driftwatch.monitors.drift.recovery import comparable, recovery
from driftwatch.monitors.drift.sensitivity import sensitivity
from driftwatch.monitors.drift.tier import Decision, TierState, decide
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Counts, RunCounts, Tally, rate_change
from driftwatch.records.incidents import Ending, FallenCase, Finding, Incident
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Purpose, Reason, Run, RunState, Verdict
from driftwatch.records.text import moment, percent, plural, some
from driftwatch.stats.falls import Backoff, Dismissal, Exclusion, Fall, ScopeKind, fall_in_words
from driftwatch.stats.history import History
from driftwatch.stats.inquiry import result_without_attempts
from driftwatch.stats.policy import Policy
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

_BACKOFF: Key[Backoff] = Key("backoff", Backoff)
_NOT_RECOVERED = "the fall has not been seen to recover"


class DriftMonitor(Monitor):
    name = "drift"
    incident_kind = DRIFT
    latest_run_only = True

    def after_run(self, view: WatchView, result: RunResult) -> Observations:
        watch, run = result.watch, result.run
        if run.tier is Tier.HOLDOUT or not run.score.tally.total:
            return
        pin_first_replies(view.session, run, run.baseline_digest or "", result.counts)
        state, history = state_and_history(view.session, watch, run, result.history)
        policy = daemon_policy(watch, run.tier)
        measured = history.without(state.exclusions)
        yield from _follow_open_fall(view, run, measured, policy)
        comparison = Comparison(measured, policy, state.fall)
        estimate = sensitivity(comparison, watch.settings.repeats)
        view.put(SENSITIVITY.of(run.tier), estimate)
        if decision := result_without_attempts(decide(state, history, policy)):
            view.put(_BACKOFF.of(run.tier), decision.backoff)
        else:
            yield FreshAttempts(self.name, run)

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

        def conclude(view: WatchView) -> Observations:
            view.put(_BACKOFF.of(run.tier), decision.backoff)
            incident = view.incident(DRIFT)
            if incident and run.tier in incident.evidence.falls:
                _mark(view, run, None if decision.recovered else _NOT_RECOVERED)
            if incident and decision.improved:
                incident = yield from _improvement(view, run, decision, incident)
            if fall and why:
                yield from _report(view, watch, run, fall, why, incident)
                yield Settled("confirmed")
            elif isinstance(decision.found, Dismissal):
                yield _broken_cases(watch, run, decision.found)
                yield Settled(decision.found.reason)
            else:
                yield Settled("recovered" if decision.recovered else "not_recovered")

        return conclude

    def on_reload(self, view: WatchView, reload: Reload) -> Observations:
        watch = reload.watch
        if reload.new_baseline:
            view.session.memory.forget_all(watch.name, _BACKOFF.name)
            view.session.memory.forget_all(watch.name, SENSITIVITY.name)
        if not (incident := view.incident(DRIFT)):
            return
        falls = incident.evidence.falls
        if reload.new_baseline and watch.baseline:
            # A baseline accepts a fall only where it gives the fallen cases new figures.
            if not any(_is_against(fall, watch.baselined) for fall in falls.values()):
                rate, by = percent(watch.baseline.overall.rate), watch.baseline.approved_by
                why = f"a new baseline stands at {rate}, approved by {by}"
                yield Ended(DRIFT, Ending.ACCEPTED, why)
                return
            yield from map(RunNow, falls)  # the figures are also the same after a repair
        # A fall whose recovery could never be seen is closed.
        kept = {
            tier: fall
            for tier, fall in falls.items()
            if tier not in reload.stopped_tiers
            and comparable(fall, {i: key.digest for i, key in watch.keys_of(tier).items()})
        }
        for fall in (falls[tier] for tier in falls.keys() - kept.keys()):
            yield Exclusion(fall.reported_ids, fall.onset_at, view.now)
        why = "the cases that fell were edited, or are no longer run"
        yield _keeping(incident, kept) if kept else Ended(DRIFT, Ending.UNREPAIRED, why)

    def tiers_to_recheck(self, view: WatchView, incident: Incident[object]) -> Iterable[Tier]:
        return open_falls(view.session, view.watch)


def state_and_history(
    session: Session, watch: Watch, run: Run, latest: list[RunCounts]
) -> tuple[TierState, History]:
    """What the decision on a run starts from."""
    state = TierState(
        open_falls(session, watch.name).get(run.tier),
        session.memory.get(watch.name, _BACKOFF.of(run.tier)) or Backoff(),
        exclusions(session, watch.name),
    )
    theirs = failing_critical_cases(session, watch.name)
    baseline = {i: case for i, case in watch.baselined.items() if i not in theirs}
    return state, History.of(baseline, with_reference_runs(session, run, latest, state.fall))


def _follow_open_fall(view: WatchView, run: Run, history: History, policy: Policy) -> Observations:
    """A run fails while its tier's fall is open, unless it looks repaired and awaits the proof."""
    incident = view.incident(DRIFT)
    if not (incident and (fall := incident.evidence.falls.get(run.tier))):
        return
    looks_repaired = result_without_attempts(recovery(fall, history, policy)) is None
    yield Recovery(incident.id, run, looks_repaired)
    _mark(view, run, None if looks_repaired else _NOT_RECOVERED)


def _improvement(
    view: WatchView, run: Run, decision: Decision, incident: Incident[Falls]
) -> Generator[Observation, None, Incident[Falls] | None]:
    """Cases that one tier sees repaired count as repaired in every tier, and can page again.

    Gives the incident as this leaves it.
    """
    falls = {t: fall.improved_to(decision.improved) for t, fall in incident.evidence.falls.items()}
    if decision.recovered:
        yield decision.recovered
        falls.pop(run.tier, None)
    if not falls:
        now = f"{percent(run.score.tally.rate)} ({run.score.tally}) on the {run.tier} tier"
        others = isinstance(decision.found, Fall) or failing_critical_cases(
            view.session, view.watch
        )
        state = "these cases have recovered, but others fail" if others else "back at baseline"
        yield Ended(DRIFT, Ending.REPAIRED, f"{state}, {now}")
        return None
    finding = incident.finding.only(_listed(falls))
    repaired = [case.case_id for case in incident.finding.cases if case not in finding.cases]
    news = f"repaired: {some(repaired, 3)}; the fall is not over" if repaired else None
    for tier in falls if decision.recovered else ():
        yield RunNow(tier)
        news = f"the {run.tier} tier has recovered; the {tier} tier is being run to check the rest"
    yield _keeping(incident, falls, news)
    return replace(incident, finding=finding, evidence=replace(incident.evidence, falls=falls))


def _report(
    view: WatchView,
    watch: Watch,
    run: Run,
    fall: Fall,
    why: Explanation,
    incident: Incident[Falls] | None,
) -> Observations:
    known, runs = incident.evidence if incident else Falls(), view.session.runs
    for each in runs.recent(watch.name, tier=run.tier, purpose=Purpose.WATCH, since=fall.onset_at):
        _mark(view, each, f"{fall_in_words(fall.scopes[0])}, confirmed")
    others = {tier: each for tier, each in known.falls.items() if tier is not run.tier}
    own = known.falls[run.tier].joined(fall) if run.tier in known.falls else fall
    evidence = replace(known, falls={**others, run.tier: own})
    if is_reported(fall, others.values(), float(watch.settings.drift.tolerance)):
        yield Update(DRIFT, evidence)
        return
    finding = _finding(watch, run, fall, why)
    listed = {case.case_id for case in incident.finding.cases} if incident else set()
    more = {case.case_id for case in finding.cases} - listed
    change = f"spread to {plural(len(more), 'more case')}" if more else "deepened"
    news = f"the fall has {change}; {finding.headline}"
    if run.tier is Tier.FULL and _was_in_follow_up(view, known, fall):
        yield Problem(DRIFT, finding, replace(evidence, follow_up_at=None), news, pages=False)
        return
    if run.tier is Tier.SMOKE and _needs_follow_up(watch, fall):
        evidence = replace(evidence, follow_up_at=view.now)
        yield RunNow(Tier.FULL)
    yield Problem(DRIFT, finding, evidence, news)


def _was_in_follow_up(view: WatchView, known: Falls, fall: Fall) -> bool:
    """Whether the fall was already there in the full run that followed the page."""
    if known.follow_up_at is None:
        return False
    later = view.session.runs.points(view.watch, Tier.FULL, known.follow_up_at)
    return not later or fall.onset_at <= later[0].at


def _needs_follow_up(watch: Watch, fall: Fall) -> bool:
    """A fall of most smoke cases probably reaches the other cases too.

    The full tier is then run at once, and what it finds joins the page that on-call is already
    reading. Left to its next slot, the same event would page a second time.
    """
    smoke = len(watch.keys_of(Tier.SMOKE))
    broad = 2 * len(fall.reported_ids) > smoke
    return broad and len(watch.keys) > smoke and Tier.FULL in watch.schedules


def _listed(falls: Mapping[Tier, Fall]) -> set[str]:
    return {case.case_id for fall in falls.values() for case in fall.cases}


def _keeping(
    incident: Incident[Falls], falls: Mapping[Tier, Fall], news: str | None = None
) -> Update:
    return Update(DRIFT, replace(incident.evidence, falls=falls), news, cases_left=_listed(falls))


def _broken_cases(watch: Watch, run: Run, found: Dismissal) -> Notice:
    plain = {i: i for i in found.broken if watch.keys[i].case.category not in watch.bars.critical}
    title = "a case has broken, while its category stays within tolerance"
    return Notice("case_broke", title, command=f"show {run.id}", subjects=plain)


def _mark(view: WatchView, run: Run, fall: str | None) -> None:
    """Fail a run for a fall, in place of any earlier word on it. With none, its bars decide."""
    if not run.measured:
        return
    reasons = [each for each in run.reasons if each.code != "drift"]
    if fall:
        reasons.insert(0, Reason("drift", fall))
    failed = any(each.fails for each in reasons)
    marked = replace(run, verdict=Verdict.FAIL if failed else Verdict.PASS, reasons=tuple(reasons))
    view.session.runs.advance(marked, RunState.FINISHED)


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
        *explanation.facts,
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


MONITORS = [DriftMonitor()]

"""`gap` incidents: the tuned set has pulled away from the sealed holdout."""

from collections.abc import Mapping
from dataclasses import replace

from driftwatch.engine import references
from driftwatch.engine.config.holdout import OpenHoldout
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import daemon_policy
from driftwatch.engine.history import open_falls
from driftwatch.engine.measuring.runs import why_no_verdict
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
from driftwatch.engine.observations import Ended, FreshAttempts, Notice, Problem, Recovery, Settled
from driftwatch.monitors.gap import statistics as gap
from driftwatch.monitors.gap.state import GAP, latest_gap, update_gauge
from driftwatch.records.baselines import GapReference
from driftwatch.records.cases import Tier
from driftwatch.records.codec import from_json
from driftwatch.records.counts import Counts, RunCounts, by_category, comparable, rate_change, total
from driftwatch.records.incidents import Ending, Finding, Incident, IncidentKind
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Run
from driftwatch.records.text import moment, percent, some
from driftwatch.stats.history import HISTORY_RUNS, History
from driftwatch.stats.inquiry import Inquiry, result_without_attempts
from driftwatch.stats.noise import learn
from driftwatch.stats.policy import Policy
from driftwatch.store.session import Session

GAP_INCIDENT = IncidentKind("gap", gap.Gap)

_UNWATCHED = Ended(
    GAP_INCIDENT, Ending.UNREPAIRED, "the compared cases were edited, or are no longer run"
)
_ADVICE = (
    "Promote some sealed cases and study them, refresh stale cases from production, "
    "record a baseline, then seal new cases."
)


class GapReferenceMonitor(Monitor):
    """Measures a sealed batch for the first time, with the tuned set of the same moment."""

    name = "gap_reference"
    latest_run_only = True

    def after_run(self, view: WatchView, result: RunResult) -> Observations:
        holdout = result.holdout if result.run.measured else None
        if holdout and references.unreferenced(view.session, result.watch, holdout):
            yield FreshAttempts(self.name, result.run, suspicion=False)

    async def confirm(self, confirming: Confirming) -> Conclusion | None:
        watch, sampler = confirming.context.watch, confirming.sampler
        holdout, repeats = sampler.holdout, references.REFERENCE_REPEATS
        assert holdout
        store = confirming.context.store
        if not (
            lacking := await store.reading(lambda s: references.unreferenced(s, watch, holdout))
        ):
            return outcome("already_measured")
        sealed = await sampler.measure(dict.fromkeys(lacking, repeats), extra=True)
        tuned = await sampler.measure(dict.fromkeys(watch.keys, repeats), extra=True)
        if why_no_verdict(sealed) or why_no_verdict(tuned):
            return None

        def conclude(view: WatchView) -> Observations:
            references.add_references(
                view.session, watch, holdout, sealed.counts, tuned.counts, view.now
            )
            update_gauge(view.session, watch.name)
            yield Settled("measured")

        return conclude


class GapMonitor(Monitor):
    name = "gap"
    incident_kind = GAP_INCIDENT
    latest_run_only = True

    def after_run(self, view: WatchView, result: RunResult) -> Observations:
        watch, run, holdout = result.watch, result.run, result.holdout
        if run.tier is not Tier.SMOKE and watch.has_cases(Tier.HOLDOUT):
            update_gauge(view.session, watch.name)
        if not (holdout and run.measured):
            return
        size = len(holdout.keys)
        if size < gap.FEWEST_HOLDOUT_CASES:
            title = f"the holdout has only {size} cases, so only a wide gap would show"
            yield Notice("small_holdout", title, command="simulate", subjects={"size": None})
        incident = view.incident(GAP_INCIDENT)
        if incident and not _shares(incident.evidence.holdout, holdout.digests):
            yield _UNWATCHED
        elif incident:
            policy = daemon_policy(watch, Tier.HOLDOUT)
            compared = _compared(view.session, watch, run, holdout)
            yield Recovery(
                incident.id, run, gap.looks_narrower(incident.evidence, *compared, policy)
            )
        if not result_without_attempts(_inquiry(view.session, watch, run, holdout)):
            yield FreshAttempts(self.name, run)

    async def confirm(self, confirming: Confirming) -> Conclusion | None:
        watch, run, holdout = confirming.context.watch, confirming.run, confirming.sampler.holdout
        assert holdout
        inquiry = await confirming.context.store.reading(lambda s: _inquiry(s, watch, run, holdout))
        decision = await confirming.sampler.answer(inquiry)
        if decision.hidden_by_errors:
            return None

        def conclude(view: WatchView) -> Observations:
            if decision.narrowed:
                why = f"the gap has narrowed; the holdout is at {percent(run.rate)}"
                yield Ended(GAP_INCIDENT, Ending.REPAIRED, why)
            if found := decision.widened:
                usable = _usable(view.session, watch, holdout)
                yield Problem(GAP_INCIDENT, _finding(run, found, usable, confirming.counts), found)
                yield Settled("confirmed")
            else:
                yield Settled("recovered" if decision.narrowed else "not_reproduced")

        return conclude

    def on_reload(self, view: WatchView, reload: Reload) -> Observations:
        watch, incident = reload.watch, view.incident(GAP_INCIDENT)
        stopped = Tier.HOLDOUT in reload.stopped_tiers
        if incident and (stopped or not _shares(incident.evidence.tuned, watch.digests)):
            yield _UNWATCHED
        if watch.has_cases(Tier.HOLDOUT):
            update_gauge(view.session, watch.name)
        else:
            view.put(GAP, None)

    def accept(
        self, view: WatchView, incident: Incident[object], by: str, reason: str
    ) -> Observations:
        """Make the gap, as it was last measured, the reference of its batches."""
        found, (latest, current) = (
            from_json(gap.Gap, incident.evidence),
            latest_gap(view.session, view.watch),
        )
        # The confirmation has more attempts than a run, so it is used unless a later run differs.
        if latest and (latest.batches, latest.gap) != (found.batches, found.gap):
            tiers = (
                view.session.runs.latest(view.watch, tier) for tier in (Tier.FULL, Tier.HOLDOUT)
            )
            confirmed_in = view.session.runs.get(incident.finding.run_id or "")
            if confirmed_in and any(
                run and run.started_at > confirmed_in.started_at for run in tiers
            ):
                found = latest
        stored = {
            each.batch: each for each in references.stored_references(view.session, view.watch)
        }
        stored |= {each.batch: each for each in current}
        accepted = [
            replace(each, recorded=view.now.replace(microsecond=0), accepted_by=by, reason=reason)
            for each in gap.moved_to([stored[batch] for batch in found.batches], found)
        ]
        references.keep_references(view.session, view.watch, accepted)
        update_gauge(view.session, view.watch)
        why = f"the wider gap, of {found.gap * 100:.1f} points, was accepted by {by}: {reason}"
        yield Ended(GAP_INCIDENT, Ending.ACCEPTED, why)


def _inquiry(
    session: Session, watch: Watch, run: Run, holdout: OpenHoldout
) -> Inquiry[gap.GapDecision]:
    usable, tuned, sealed = _compared(session, watch, run, holdout)
    during_fall = []
    if fall := open_falls(session, watch.name).get(Tier.FULL):
        fallen = session.runs.counts(fall.run_id)
        during_fall = [
            replace(each, tuned=fallen, holdout=comparable(first.cases, each.holdout))
            for first in [earlier for earlier in sealed[:-1] if earlier.at > fall.onset_at][:1]
            for each in usable
        ]
    incident = session.incidents.open_of_kind(watch.name, GAP_INCIDENT)
    is_open = incident and _shares(incident.evidence.holdout, holdout.digests)
    return gap.decide_gap(
        incident.evidence if incident and is_open else None,
        usable,
        tuned,
        sealed,
        _policy(session, watch),
        during_fall,
    )


def _policy(session: Session, watch: Watch) -> Policy:
    """The holdout runs too seldom to show the noise that runs share, so the full tier's is used."""
    policy, digest = daemon_policy(watch, Tier.HOLDOUT), watch.baseline_digest
    runs = session.runs.history(watch.name, Tier.FULL, HISTORY_RUNS, baseline_digest=digest)
    noise = learn(History.of(watch.baselined, runs), policy.assumed_noise)
    return replace(policy, assumed_noise=noise.quantile(0.5))


def _compared(
    session: Session, watch: Watch, run: Run, holdout: OpenHoldout
) -> tuple[list[GapReference], list[RunCounts], list[RunCounts]]:
    """The references, the tuned runs and the holdout runs, less the cases edited since."""
    usable = _usable(session, watch, holdout)
    sealed = session.runs.history(watch.name, Tier.HOLDOUT, gap.GAP_RUNS, until_run=run.id)
    tuned = session.runs.history(watch.name, Tier.FULL, gap.GAP_RUNS) or [
        RunCounts("", run.started_at, each.tuned) for each in usable[-1:]
    ]
    return (
        usable,
        [_unchanged(each, watch.digests) for each in tuned],
        [_unchanged(each, holdout.digests) for each in sealed],
    )


def _usable(session: Session, watch: Watch, holdout: OpenHoldout) -> list[GapReference]:
    known = references.known_references(session, watch)
    return references.usable(known, watch.digests, holdout.digests)


def _unchanged(run: RunCounts, digests: Mapping[str, str]) -> RunCounts:
    return replace(run, cases={i: c for i, c in run.cases.items() if digests.get(i) == c.digest})


def _shares(tallies: gap.Tallies, digests: Mapping[str, str]) -> bool:
    return any(digests.get(case_id) == seen.digest for case_id, seen in tallies.items())


def _finding(run: Run, found: gap.Gap, usable: list[GapReference], sealed: Counts) -> Finding:
    compared = [each for each in usable if each.batch in found.batches]
    then = by_category({i: c for each in compared for i, c in each.holdout.items() if i in sealed})
    now = {name: total(cases) for name, cases in by_category(sealed).items()}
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


MONITORS = [GapReferenceMonitor(), GapMonitor()]

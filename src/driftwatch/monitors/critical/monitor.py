"""`critical` incidents: a failure in a critical category that comes back when tried again."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce

from driftwatch.engine.causes import explain
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.history import exclusions, runs_until
from driftwatch.engine.monitor import (
    Conclusion,
    Confirming,
    Monitor,
    Observations,
    Reload,
    RunResult,
    WatchView,
)
from driftwatch.engine.observations import (
    Ended,
    FreshAttempts,
    Notice,
    Problem,
    Recovery,
    RunNow,
    Settled,
    Update,
)
from driftwatch.monitors.critical.statistics import (
    CLEAN_RUNS_TO_RESOLVE,
    EVERY_ATTEMPT,
    CriticalPolicy,
)
from driftwatch.records.cases import Tier
from driftwatch.records.counts import CaseCounts, Counts, Tally
from driftwatch.records.incidents import Ending, FallenCase, Finding, Incident, IncidentKind
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Run
from driftwatch.records.text import moment, plural, some
from driftwatch.stats import reproduce
from driftwatch.stats.falls import Exclusion
from driftwatch.stats.reproduce import Retest, Retested
from driftwatch.store.memory import Key
from driftwatch.store.session import Session


@dataclass(frozen=True, slots=True)
class Failing:
    since: datetime
    tally: Tally  # as on-call was told
    clean_runs: int = 0  # in a row


CRITICAL = IncidentKind("critical", dict[str, Failing])

# The critical cases that have paged since the last baseline.
_PAGED: Key[frozenset[str]] = Key("critical_paged", frozenset[str])


class CriticalMonitor(Monitor):
    name = "critical"
    incident_kind = CRITICAL

    def after_run(self, view: WatchView, result: RunResult) -> Observations:
        run, counts = result.run, result.counts
        if run.tier is Tier.HOLDOUT:
            return
        if incident := view.incident(CRITICAL):
            cases = dict(incident.evidence)
            for case_id in cases.keys() & counts.keys():
                if counts[case_id].failed or not counts[case_id].errors:
                    clean = 0 if counts[case_id].failed else cases[case_id].clean_runs + 1
                    cases[case_id] = replace(cases[case_id], clean_runs=clean)
            left = {i: each for i, each in cases.items() if each.clean_runs < CLEAN_RUNS_TO_RESOLVE}
            repaired = Ended(CRITICAL, Ending.REPAIRED, "critical cases are clean for two runs")
            yield from _keep_only(incident, left, run.started_at, repaired)
            if left:
                clean = all(each.clean_runs for each in left.values())
                yield Recovery(incident.id, run, clean, needs_another_run=True)
                if (
                    clean
                    and run.slot is None
                    and all(i in counts and counts[i].passed for i in left)
                ):
                    yield RunNow(run.tier)  # so that one recheck after a repair is enough
        if _failures_needed(view.session, result.watch, run, counts):
            yield FreshAttempts(self.name, run)

    async def confirm(self, confirming: Confirming) -> Conclusion | None:
        watch, run = confirming.context.watch, confirming.run
        counts = {i: confirming.counts[i] for i in confirming.unchanged(confirming.counts)}
        needed = await confirming.context.store.reading(
            lambda session: _failures_needed(session, watch, run, counts)
        )
        retests = await confirming.sampler.answer(reproduce.retest(needed))
        flaky = {i: each for i, each in retests.items() if each.result is Retest.FLAKY}
        failing = {i: each for i, each in retests.items() if i not in flaky}
        reproduced = any(each.result is Retest.REPRODUCED for each in failing.values())
        if failing and not (reproduced or confirming.is_last_try):
            return None
        cases = _fallen_cases(watch, counts, failing)
        why = await explain(confirming, cases, run.started_at) if cases else None
        again = sum(each.failed for each in failing.values())
        tried = sum(extra.tally.total for each in failing.values() for extra in each.rounds)
        proof = f"{again} of {plural(tried, 'extra attempt')} failed too"

        def conclude(view: WatchView) -> Observations:
            # Another tier may have reported some of them while these attempts were made.
            unreported = _failures_needed(view.session, watch, run, counts)
            new = [case for case in cases if unreported.get(case.case_id) == needed[case.case_id]]
            if why and new:
                words = proof if reproduced else "errors hid the retries, so the failure stands"
                since = Fact("Since", f"{moment(run.started_at)}, seen by the {run.tier} tier")
                facts = (since, *why.facts, Fact("Confirmed", words))
                found = Finding(
                    "", run.started_at, facts, tuple(new), why.samples, why.cause, run.id
                )
                yield from self.take_over(view, found)
            known = _failing(view.session, watch.name)
            rare = _fallen_cases(watch, counts, {i: e for i, e in flaky.items() if i not in known})
            title = "a critical case failed, but too rarely to page"
            lines = {case.case_id: str(case) for case in rare}
            yield Notice("critical_flaky", title, command="runs", subjects=lines)
            yield Settled("confirmed" if new else "not_reproduced")

        return conclude

    def take_over(self, view: WatchView, finding: Finding) -> Observations:
        """Report critical cases that are confirmed to fail."""
        known = _failing(view.session, view.watch)
        new = {
            case.case_id: Failing(
                known[case.case_id].since if case.case_id in known else finding.onset_at, case.now
            )
            for case in finding.cases
        }
        view.put(_PAGED, (view.get(_PAGED) or frozenset()).union(new))
        news = (
            "another critical case is failing"
            if new.keys() - known
            else "a critical case got worse"
        )
        finding = replace(finding, headline=_headline({**known, **new}))
        yield Problem(CRITICAL, finding, {**known, **new}, f"{news}: {some(new, 2)}")

    def on_reload(self, view: WatchView, reload: Reload) -> Observations:
        watch = reload.watch
        if reload.new_baseline:
            view.put(_PAGED, None)
        if incident := view.incident(CRITICAL):
            watched = {
                case_id: each
                for case_id, each in incident.evidence.items()
                if case_id in watch.keys
                and watch.keys[case_id].case.category in watch.bars.critical
            }
            why = "the failing cases were removed, or are no longer critical"
            yield from _keep_only(
                incident, watched, view.now, Ended(CRITICAL, Ending.UNREPAIRED, why)
            )


def critical_runs_per_year(watch: Watch) -> dict[str, float]:
    """How often each critical case is run, over all tiers."""
    tiers = [(watch.keys_of(tier), when.runs_per_year) for tier, when in watch.schedules.items()]
    return {
        case_id: sum(runs for keys, runs in tiers if case_id in keys)
        for case_id, key in watch.keys.items()
        if key.case.category in watch.bars.critical
    }


def critical_policy(watch: Watch) -> CriticalPolicy:
    runs, settings = critical_runs_per_year(watch), watch.settings
    budget = watch.false_pages_per_year
    return CriticalPolicy(budget, max(len(runs), 1), sum(runs.values()), settings.repeats)


def _failing(session: Session, watch: str) -> Mapping[str, Failing]:
    """Those of the open incident."""
    incident = session.incidents.open_of_kind(watch, CRITICAL)
    return incident.evidence if incident else {}


def _failures_needed(session: Session, watch: Watch, run: Run, counts: Counts) -> dict[str, int]:
    """For each critical failure that would be news, the extra failures that would confirm it."""
    failed = [i for i, c in counts.items() if c.failed and c.category in watch.bars.critical]
    if not failed:
        return {}
    known = _failing(session, watch.name)
    paged = session.memory.get(watch.name, _PAGED) or frozenset()
    listed = _listed_as_failing(session, run)
    policy, earlier = critical_policy(watch), runs_until(session, run)[:-1]
    left_out = exclusions(session, watch.name)
    needed = {}
    for case_id in failed:
        if case_id in known:
            # It was reported as mostly passing, so failing every attempt is new harm.
            told = known[case_id].tally
            if told.passed >= told.failed and not counts[case_id].passed:
                needed[case_id] = EVERY_ATTEMPT
        elif case_id not in listed:
            record = (
                case.tally
                for each in earlier
                if (case := each.cases.get(case_id))
                and case.digest == counts[case_id].digest
                and not any(one.covers(case_id, each.at) for one in left_out)
            )
            approved = watch.baselined[case_id].tally if case_id in watch.baselined else Tally()
            tally = reduce(Tally.plus, record, approved)
            needed[case_id] = policy.failures_needed(tally, len(earlier), case_id in paged)
    return needed


def _listed_as_failing(session: Session, run: Run) -> set[str]:
    """The cases that open incidents list, less those that were clean in the runs just before."""
    runs = session.runs.history(run.watch, run.tier, CLEAN_RUNS_TO_RESOLVE + 1, until_run=run.id)
    listed = set()
    for incident in session.incidents.open(run.watch):
        seen_in = session.runs.get(incident.finding.run_id or "")
        since = [each.cases for each in runs if seen_in and each.at > seen_in.started_at]
        listed |= {
            case.case_id
            for case in incident.finding.cases
            if sum(_is_clean(each.get(case.case_id)) for each in since) < CLEAN_RUNS_TO_RESOLVE
        }
    return listed


def _is_clean(counts: CaseCounts | None) -> bool:
    return counts is not None and not (counts.failed or counts.errors)


def _fallen_cases(
    watch: Watch, counts: Counts, retests: Mapping[str, Retested]
) -> list[FallenCase]:
    """Each with all of its attempts, planned and extra; worst first."""
    cases = []
    for case_id, retested in retests.items():
        now = reduce(Tally.plus, (extra.tally for extra in retested.rounds), counts[case_id].tally)
        before = watch.baselined[case_id].tally if case_id in watch.baselined else None
        cases.append(FallenCase(case_id, counts[case_id].category, before, now, critical=True))
    return sorted(cases, key=lambda case: case.now.rate or 0)


def _headline(failing: Collection[str]) -> str:
    return f"{plural(len(failing), 'critical case')} failing: {some(failing, 2)}"


def _keep_only(
    incident: Incident[dict[str, Failing]], failing: dict[str, Failing], at: datetime, ended: Ended
) -> Observations:
    """`ended` is how the incident ends if no case is left."""
    gone = {i: each for i, each in incident.evidence.items() if i not in failing}
    if gone:
        yield Exclusion(frozenset(gone), min(each.since for each in gone.values()), at)
    headline = _headline(failing)
    news = f"no longer {some(gone, 2)}; {headline}" if gone else None
    yield (
        Update(CRITICAL, failing, news, cases_left=failing, headline=headline) if failing else ended
    )


MONITORS = [CriticalMonitor()]

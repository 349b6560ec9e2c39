"""`critical` incidents: a failure in a critical category that comes back when tried again."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce

from driftwatch.engine.alerting import incidents, repairs
from driftwatch.engine.alerting.due import CLEAN_RUNS_TO_RESOLVE
from driftwatch.engine.alerting.notices import send_notice, unannounced
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.history import exclude, exclusions, runs_until
from driftwatch.monitors.base import Conclusion, Confirming, Monitor, Reload, RunResult
from driftwatch.monitors.causes import MOST_SAMPLES, Explanation, explain
from driftwatch.monitors.critical.statistics import EVERY_ATTEMPT, CriticalPolicy
from driftwatch.records.cases import Tier
from driftwatch.records.counts import CaseCounts, Counts, Tally
from driftwatch.records.incidents import FallenCase, Finding, Incident, IncidentKind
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

    def after_run(self, tx: WatchTransaction, result: RunResult) -> None:
        run, counts = result.run, result.counts
        if run.tier is Tier.HOLDOUT:
            return
        if incident := incidents.find(tx, CRITICAL):
            cases = dict(incident.evidence)
            for case_id in cases.keys() & counts.keys():
                if counts[case_id].failed or not counts[case_id].errors:
                    clean = 0 if counts[case_id].failed else cases[case_id].clean_runs + 1
                    cases[case_id] = replace(cases[case_id], clean_runs=clean)
            left = {i: each for i, each in cases.items() if each.clean_runs < CLEAN_RUNS_TO_RESOLVE}
            _keep_only(tx, incident, left, run.started_at, "critical cases are clean for two runs")
            clean_now = [i for i in left if i in counts and counts[i].passed and left[i].clean_runs]
            if left:
                clean = all(each.clean_runs for each in left.values())
                repairs.forget(tx, incident)  # a clean run counts whatever its tier
                repairs.note(tx, incident, run, clean, needs_another_run=True)
            if run.slot is None and left and len(clean_now) == len(left):
                tx.request_run(run.tier)  # so that one recheck after a repair is enough
        if _failures_needed(tx.session, result.watch, run, counts):
            tx.plan_confirmation(self.name, run)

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

        def conclude(tx: WatchTransaction) -> str:
            # Another tier may have reported some of them while these attempts were made.
            unreported = _failures_needed(tx.session, watch, run, counts)
            new = [case for case in cases if unreported.get(case.case_id) == needed[case.case_id]]
            if why and new:
                words = proof if reproduced else "errors hid the retries, so the failure stands"
                report(tx, run, new, run.started_at, Fact("Confirmed", words), why)
            known = failing_cases(tx.session, watch.name)
            rare = {i: each for i, each in flaky.items() if i not in known}
            if names := unannounced(tx, "critical_flaky", rare):
                lines = map(str, _fallen_cases(watch, counts, {i: rare[i] for i in names}))
                title = "a critical case failed, but too rarely to page"
                send_notice(tx, "critical_flaky", title, cases=list(lines), command="runs")
            return "confirmed" if new else "not_reproduced"

        return conclude

    def on_reload(self, tx: WatchTransaction, reload: Reload) -> None:
        watch = reload.watch
        if reload.new_baseline:
            tx.session.memory.put(watch.name, _PAGED, None)
        if incident := incidents.find(tx, CRITICAL):
            watched = {
                case_id: each
                for case_id, each in incident.evidence.items()
                if case_id in watch.keys
                and watch.keys[case_id].case.category in watch.bars.critical
            }
            why = "the failing cases were removed, or are no longer critical"
            _keep_only(tx, incident, watched, tx.now, f"{incidents.UNREPAIRED}: {why}")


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
    budget = settings.drift.false_pages_per_year
    return CriticalPolicy(budget, max(len(runs), 1), sum(runs.values()), settings.repeats)


def failing_cases(session: Session, watch: str) -> Mapping[str, Failing]:
    """Those of the open incident."""
    incident = session.incidents.open_of_kind(watch, CRITICAL)
    return incident.evidence if incident else {}


def report(
    tx: WatchTransaction,
    run: Run,
    cases: Sequence[FallenCase],
    since: datetime,
    proof: Fact,
    why: Explanation,
) -> None:
    """Page for critical cases that are confirmed to fail."""
    incident = incidents.find(tx, CRITICAL)
    known, earlier = (incident.evidence, incident.finding) if incident else ({}, Finding("", since))
    new = {
        case.case_id: Failing(
            known[case.case_id].since if case.case_id in known else since, case.now
        )
        for case in cases
    }
    paged = tx.session.memory.get(tx.watch, _PAGED) or frozenset()
    tx.session.memory.put(tx.watch, _PAGED, paged.union(new))
    finding = Finding(
        _headline(known | new),
        earlier.onset_at,
        (
            Fact("Since", f"{moment(earlier.onset_at)}, seen by the {run.tier} tier"),
            why.fact,
            proof,
        ),
        (*cases, *(case for case in earlier.cases if case.case_id not in new)),
        (*why.samples, *earlier.samples)[:MOST_SAMPLES],
        why.cause,
        run.id,
    )
    news = "another critical case is failing" if new.keys() - known else "a critical case got worse"
    incidents.page(tx, CRITICAL, finding, known | new, f"{news}: {some(new, 2)}")


def _failures_needed(session: Session, watch: Watch, run: Run, counts: Counts) -> dict[str, int]:
    """For each critical failure that would be news, the extra failures that would confirm it."""
    failed = [i for i, c in counts.items() if c.failed and c.category in watch.bars.critical]
    if not failed:
        return {}
    known = failing_cases(session, watch.name)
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
    tx: WatchTransaction,
    incident: Incident[dict[str, Failing]],
    failing: dict[str, Failing],
    ended_at: datetime,
    resolution: str,
) -> None:
    gone = {i: each for i, each in incident.evidence.items() if i not in failing}
    if gone:
        since = min(each.since for each in gone.values())
        exclude(tx.session, tx.watch, Exclusion(frozenset(gone), since, ended_at))
    if not failing:
        incidents.resolve(tx, incident, resolution)
        return
    finding = replace(incident.finding.only(failing), headline=_headline(failing))
    news = f"no longer {some(gone, 2)}; {finding.headline}" if gone else None
    incidents.update(tx, replace(incident, finding=finding, evidence=failing), news)

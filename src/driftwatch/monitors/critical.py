"""`critical` incidents: a failure in a critical category that reproduces."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from driftwatch.alerting.transaction import WatchTransaction
from driftwatch.config.watch import Watch
from driftwatch.decide.incidents import CLEAN_RUNS_TO_RESOLVE
from driftwatch.decide.reproduce import CRITICAL, CRITICAL_AGAIN, Retest, Retested
from driftwatch.monitors.causes import MOST_SAMPLES, Explanation
from driftwatch.records.codec import from_json
from driftwatch.records.counts import Counts, Tally
from driftwatch.records.incidents import FallenCase, Finding, Incident, IncidentKind
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Run
from driftwatch.records.text import moment, plural, some
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

# The critical cases that have paged since the last baseline.
PAGED: Key[frozenset[str]] = Key("critical_paged", frozenset[str])


def review(tx: WatchTransaction, watch: Watch, counts: Counts) -> list[str]:
    """Follow the open incident's cases through a run. Gives the new critical failures."""
    incident = tx.incident(IncidentKind.CRITICAL)
    clean_runs = _clean_runs(incident)
    for case_id in clean_runs.keys() & counts.keys():
        if counts[case_id].failed:
            clean_runs[case_id] = 0
        elif not counts[case_id].errors:
            clean_runs[case_id] += 1
    if incident:
        failing = {i: runs for i, runs in clean_runs.items() if runs < CLEAN_RUNS_TO_RESOLVE}
        _narrow(tx, incident, failing, "critical cases are clean for two runs")
    return [
        case_id
        for case_id, case in counts.items()
        if case.failed and case.category in watch.bars.critical and case_id not in clean_runs
    ]


def drop_unwatched(tx: WatchTransaction, watch: Watch) -> None:
    if incident := tx.incident(IncidentKind.CRITICAL):
        watched = {
            case_id: runs
            for case_id, runs in _clean_runs(incident).items()
            if case_id in watch.keys and watch.keys[case_id].case.category in watch.bars.critical
        }
        _narrow(tx, incident, watched, "the failing cases were removed, or are no longer critical")


def failures_needed(session: Session, watch: str, case_ids: Collection[str]) -> dict[str, int]:
    paged = session.memory.get(watch, PAGED) or frozenset()
    return {case_id: CRITICAL_AGAIN if case_id in paged else CRITICAL for case_id in case_ids}


def fallen_cases(watch: Watch, counts: Counts, retests: Mapping[str, Retested]) -> list[FallenCase]:
    """Each with all of its attempts, planned and extra; worst first."""
    cases = []
    for case_id, retested in retests.items():
        now = counts[case_id].tally
        for extra in retested.rounds:
            now = now.plus(extra.tally)
        approved = watch.baselined.get(case_id)
        before: Tally | None = approved.tally if approved else None
        cases.append(FallenCase(case_id, counts[case_id].category, before, now, critical=True))
    return sorted(cases, key=lambda case: case.now.rate or 0)


def report(
    tx: WatchTransaction,
    run: Run,
    cases: Sequence[FallenCase],
    retests: Mapping[str, Retested],
    explanation: Explanation,
) -> None:
    """Open the incident, or add the cases to the open one."""
    incident = tx.incident(IncidentKind.CRITICAL)
    clean_runs = _clean_runs(incident)
    if not (new := [case for case in cases if case.case_id not in clean_runs]):
        return
    names = [case.case_id for case in new]
    paged = tx.session.memory.get(tx.watch, PAGED) or frozenset()
    tx.session.memory.put(tx.watch, PAGED, paged.union(names))
    failing = clean_runs | dict.fromkeys(names, 0)
    earlier = incident.finding if incident else Finding("", run.started_at)
    again = sum(retests[name].failed for name in names)
    tried = sum(extra.tally.total for name in names for extra in retests[name].rounds)
    unsettled = all(retests[name].result is Retest.UNSETTLED for name in names)
    confirmed = f"{again} of {plural(tried, 'extra attempt')} failed too"
    finding = Finding(
        _headline(failing),
        earlier.onset_at,
        (
            Fact("Since", f"{moment(earlier.onset_at)}, seen by the {run.tier} tier"),
            explanation.fact,
            Fact(
                "Confirmed",
                "errors hid the retries, so the failure stands" if unsettled else confirmed,
            ),
        ),
        (*new, *(case for case in earlier.cases if case.case_id not in names)),
        (*explanation.samples, *earlier.samples)[:MOST_SAMPLES],
        explanation.cause,
        run.id,
    )
    if incident is None:
        tx.open(IncidentKind.CRITICAL, finding, failing)
    else:
        incident = tx.revise(incident, _evidence(incident, failing), finding)
        tx.page_again(incident, f"another critical case is failing: {some(names, 2)}")


def tell_of_flakes(tx: WatchTransaction, cases: Sequence[FallenCase]) -> None:
    by_id = {case.case_id: case for case in cases}
    if new := tx.news("critical_flaky", by_id):
        title = "a critical case failed, but too rarely to page"
        lines = [str(by_id[case_id]) for case_id in new]
        tx.notice("critical_flaky", title, cases=lines, command="runs")


def _clean_runs(incident: Incident | None) -> dict[str, int]:
    """For each case that is still failing, how many runs in a row it has been clean."""
    every = from_json(dict[str, int], incident.evidence) if incident else {}
    return {case_id: runs for case_id, runs in every.items() if runs < CLEAN_RUNS_TO_RESOLVE}


def _evidence(incident: Incident, failing: dict[str, int]) -> dict[str, int]:
    """Cases that have recovered stay in it, since history must still leave their failures out."""
    return dict.fromkeys(incident.evidence, CLEAN_RUNS_TO_RESOLVE) | failing


def _headline(failing: Collection[str]) -> str:
    return f"{plural(len(failing), 'critical case')} failing: {some(failing, 2)}"


def _narrow(
    tx: WatchTransaction, incident: Incident, failing: dict[str, int], resolution: str
) -> None:
    if not failing:
        tx.resolve(incident, resolution)
        return
    earlier = incident.finding
    finding = replace(
        earlier,
        headline=_headline(failing),
        cases=tuple(case for case in earlier.cases if case.case_id in failing),
        samples=tuple(sample for sample in earlier.samples if sample.case_id in failing),
    )
    incident = tx.revise(incident, _evidence(incident, failing), finding)
    if gone := [case.case_id for case in earlier.cases if case.case_id not in failing]:
        tx.update(incident, f"no longer {some(gone, 2)}; {finding.headline}", whole=False)

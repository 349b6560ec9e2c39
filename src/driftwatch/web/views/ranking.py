"""A run's cases, worst first, from its counts alone: a page then reads only its own attempts."""

from dataclasses import dataclass

from driftwatch.app.reports.search import CaseFilter
from driftwatch.engine.baselines import stored_baseline
from driftwatch.engine.config.watch import Watch
from driftwatch.records.cases import Case, Tier
from driftwatch.records.counts import Counts, comparable
from driftwatch.records.runs import Run
from driftwatch.store.session import Session


@dataclass(frozen=True, slots=True)
class Ranking:
    case_ids: list[str]  # none of a holdout run
    counts: Counts
    baseline: Counts  # of the cases that are comparable with it
    critical: frozenset[str]


def ranking_of(session: Session, run: Run, watch: Watch | None) -> Ranking:
    counts, critical = session.runs.counts(run.id), watch.bars.critical if watch else frozenset()
    baseline = _baseline_of(session, run, watch, counts)

    def rank(case_id: str) -> tuple[bool, bool, float, float]:
        case, approved = counts[case_id], baseline.get(case_id)
        rate = case.passed / (case.passed + case.failed) if case.failed else 1
        before = (approved.tally.rate or 0) if approved else 1
        failing = case.failed and case.category in critical
        return not (case.failed or case.errors), not failing, rate - before, rate

    case_ids = [] if run.tier is Tier.HOLDOUT else sorted(counts, key=rank)
    return Ranking(case_ids, counts, baseline, critical)


def filtered(
    session: Session, run: Run, watch: Watch | None, case_ids: list[str], wanted: CaseFilter
) -> list[str]:
    """Those of the run's cases that match: first by how well the id does, then as given."""
    if not (wanted and case_ids):
        return case_ids
    counts = session.runs.counts(run.id)
    baseline, cases = _baseline_of(session, run, watch, counts), cases_as_run(watch, counts)
    matching = wanted.matching(counts, baseline, cases, session.attempts.of_run(run.id))
    return sorted((case_id for case_id in case_ids if case_id in matching), key=wanted.id_rank)


def cases_as_run(watch: Watch | None, counts: Counts) -> dict[str, Case]:
    """The store keeps no inputs, so they come from the case files, where those are unchanged."""
    return {
        case_id: key.case
        for case_id, key in (watch.keys if watch else {}).items()
        if case_id in counts and counts[case_id].digest == key.digest
    }


def _baseline_of(session: Session, run: Run, watch: Watch | None, counts: Counts) -> Counts:
    # The baseline in force is already parsed, and is the one that most runs were made under.
    if watch and watch.baseline and watch.baseline_digest == run.baseline_digest:
        return comparable(watch.baseline.cases, counts)
    return comparable(stored_baseline(session, run.watch, run.baseline_digest), counts)

"""A run's cases, worst first, from its counts alone: a page then reads only its own attempts."""

from dataclasses import dataclass

from driftwatch.config.watch import Watch
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Counts, comparable
from driftwatch.records.runs import Run
from driftwatch.state.baselines import stored_baseline
from driftwatch.store.session import Session


@dataclass(frozen=True, slots=True)
class Ranking:
    case_ids: list[str]  # none of a holdout run
    counts: Counts
    baseline: Counts  # of the cases that are comparable with it
    critical: frozenset[str]


def ranking_of(session: Session, run: Run, watch: Watch | None) -> Ranking:
    counts, critical = session.runs.counts(run.id), watch.bars.critical if watch else frozenset()
    # The baseline in force is already parsed, and is the one that most runs were made under.
    if watch and watch.baseline and watch.baseline_digest == run.baseline_digest:
        baseline = comparable(watch.baseline.cases, counts)
    else:
        baseline = comparable(stored_baseline(session, run.watch, run.baseline_digest), counts)

    def rank(case_id: str) -> tuple[bool, bool, float, float]:
        case, approved = counts[case_id], baseline.get(case_id)
        rate = case.passed / (case.passed + case.failed) if case.failed else 1
        before = (approved.tally.rate or 0) if approved else 1
        failing = case.failed and case.category in critical
        return not (case.failed or case.errors), not failing, rate - before, rate

    case_ids = [] if run.tier is Tier.HOLDOUT else sorted(counts, key=rank)
    return Ranking(case_ids, counts, baseline, critical)

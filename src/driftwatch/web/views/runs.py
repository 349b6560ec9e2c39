"""A run, and one of its cases. Of a holdout run there are only rates."""

from collections import Counter
from datetime import datetime
from itertools import islice
from typing import Any

from driftwatch.app.reports.diff import compare
from driftwatch.app.reports.incidents import can_end, waiting_for
from driftwatch.app.reports.results import CaseResult
from driftwatch.app.reports.search import CaseFilter
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.measuring.paid_calls import first_reason
from driftwatch.monitors.judge import errors as judge_errors
from driftwatch.monitors.judge.state import CALIBRATION
from driftwatch.records.attempts import Outcome
from driftwatch.records.cases import Tier
from driftwatch.records.counts import by_category, total
from driftwatch.records.faults import UserError
from driftwatch.records.runs import Purpose, Run
from driftwatch.store.session import Session
from driftwatch.web.views.paging import paged
from driftwatch.web.views.ranking import cases_as_run, filtered, ranking_of

_CASES_ON_A_PAGE = 25
_MOST_INCIDENTS = 5  # each can list a thousand cases
_ERRORS_READ, _ERRORS_SHOWN = 500, 5
_EVERY_CASE = CaseFilter()


def run(
    session: Session,
    found: Run,
    watch: Watch | None,
    now: datetime,
    page: int = 1,
    wanted: CaseFilter = _EVERY_CASE,
    size: int = _CASES_ON_A_PAGE,
) -> dict[str, Any]:
    ranking = ranking_of(session, found, watch)
    matching = filtered(session, found, watch, ranking.case_ids, wanted)
    listed, baseline = paged(matching, page, size), ranking.baseline
    outcomes: dict[str, list[tuple[Outcome, bool]]] = {case_id: [] for case_id in listed.items}
    reasons: dict[str, tuple[str, ...]] = {}
    for each in session.attempts.of_run(found.id, listed.items):
        outcomes[each.case_id].append((each.outcome, each.extra))
        if each.outcome is not Outcome.PASS:
            reasons.setdefault(each.case_id, each.grade.reasons)
    lines = [
        CaseResult(
            case_id,
            ranking.counts[case_id],
            own,
            baseline[case_id].tally if case_id in baseline else None,
            ranking.counts[case_id].category in ranking.critical,
        )
        for case_id, own in outcomes.items()
    ]
    during = [
        each
        for each in session.incidents.recent(found.watch, found.started_at, _MOST_INCIDENTS)
        if found.purpose is Purpose.WATCH and each.finding.onset_at <= found.started_at
    ]
    confirmations = [
        each
        for each in session.confirmations.pending(found.watch)
        if each.run_id == found.id and each.suspicion
    ]
    still_open = [each for each in during if not each.resolved_at]
    return {
        "run": found,
        "baseline": total(baseline.values()),
        "corrected": judge_errors.corrected(session, found),
        "lines": lines,
        "troubled": sum(bool(case.failed or case.errors) for case in ranking.counts.values()),
        "listed": listed,
        "case_count": len(ranking.case_ids),
        "wanted": wanted,
        "progress": None if found.verdict else session.runs.progress(found.id),
        "errors": _commonest_errors(session, found),
        "confirmations": confirmations,
        "suspicions": [c for c in confirmations if not any(can_end(c, i) for i in still_open)],
        "waiting": {each.id: waiting_for(session, each, now) for each in during},
        "category_baselines": {n: total(c) for n, c in by_category(baseline).items()},
        "reasons": reasons,
        "incidents": during,
        "calibration": session.memory.get(found.watch, CALIBRATION),
        "earlier": _earlier(session, found),
    }


def changes(session: Session, found: Run) -> dict[str, Any]:
    if not (earlier := _earlier(session, found)):
        raise UserError(f"run {found.id} has no earlier run to be compared with case by case")
    return {"run": found, "comparison": compare(session, earlier, found)}


def case(session: Session, found: Run, watch: Watch | None, case_id: str) -> dict[str, Any] | None:
    attempts = list(session.attempts.of_run(found.id, [case_id]))
    if not attempts or found.tier is Tier.HOLDOUT or any(each.sealed for each in attempts):
        return None
    pinned = session.pins.replies(
        found.watch, found.baseline_digest or "", [case_id], Outcome.PASS, found.started_at
    )
    failing = any(each.outcome is Outcome.FAIL for each in attempts)
    return {
        "run": found,
        "case_id": case_id,
        "case": cases_as_run(watch, session.runs.counts(found.id)).get(case_id),
        "attempts": attempts,
        "before": pinned.get(case_id) if failing else None,
    }


def _commonest_errors(session: Session, found: Run) -> list[tuple[str, int]]:
    """Each with how often it occurs among the first errors, also while the run is under way."""
    if found.tier is Tier.HOLDOUT or (found.verdict and not found.score.errors):
        return []
    erred = islice(session.attempts.of_run(found.id, outcome=Outcome.ERROR), _ERRORS_READ)
    return Counter(map(first_reason, erred)).most_common(_ERRORS_SHOWN)


def _earlier(session: Session, found: Run) -> Run | None:
    """The daemon's last run of the tier before it that has a verdict."""
    if found.tier is Tier.HOLDOUT or not found.measured:
        return None
    before = session.runs.results(found.watch, found.tier, 5, found.started_at)
    return next((each for each in before if each.measured), None)

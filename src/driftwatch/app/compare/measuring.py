"""Trying cases on the target and its candidates until each candidate's verdict is clear."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from driftwatch.app.compare.pairing import CaseOrder
from driftwatch.app.compare.side_by_side import Side, SideBySide, counts_of
from driftwatch.app.compare.statistics import (
    CRITICAL_RETEST,
    Pair,
    Verdict,
    category_verdict,
    critical_case_is_worse,
    verdict_of,
)
from driftwatch.engine.measuring.paid_calls import first_reason
from driftwatch.records.attempts import Outcome
from driftwatch.records.runs import Reason
from driftwatch.stats.errors import too_many_errors

_CASES_BEFORE_GIVING_UP = 20  # on a side that errs too often for any verdict


@dataclass(eq=False, slots=True)
class Candidate:
    """What is known so far of one candidate."""

    name: str
    side: Side
    pairs: dict[str, Pair] = field(default_factory=dict)  # by case
    critical_worse: list[str] = field(default_factory=list)  # confirmed by fresh attempts
    critical_cleared: set[str] = field(default_factory=set)
    stopped: Reason | None = None  # why it was not tried to the end, though no verdict was clear


@dataclass(frozen=True, slots=True)
class Rules:
    order: CaseOrder
    repeats: int
    tolerance: float
    all_cases: bool  # go on after the verdict is clear


async def compare_until_clear(
    sides: SideBySide, candidates: Sequence[Candidate], rules: Rules, concurrency: int
) -> None:
    """Fills in the candidates. One whose verdict is clear gets no more calls."""
    order, going, retested = rules.order, list(candidates), False
    # Each look waits for the slowest call, so a batch fills every slot at least twice.
    for batch in order.batches(math.ceil(concurrency / rules.repeats)):
        await sides.measure([each.side for each in going], batch, rules.repeats)
        is_last = len(sides.target.planned) == len(order.shuffled)
        tried = list(sides.target.planned) if sides.fall_back_if_target_is_gone(is_last) else batch
        for each in going:
            each.pairs |= {
                case_id: Pair(
                    counts_of(sides.target.planned[case_id]).tally,
                    counts_of(each.side.planned[case_id]).tally,
                )
                for case_id in tried
                if case_id in each.side.planned
            }
            each.stopped = _why_give_up(sides.target, each)
        going = [each for each in going if not each.stopped]
        if not retested and order.critical <= sides.target.planned.keys():
            await _retest_critical(sides, going, order)
            retested = True
        if retested and not rules.all_cases:
            going = [each for each in going if not _is_clear(each, rules)]
        if sides.stopped or not going:
            break
    for each in going:
        each.stopped = sides.stopped


def errors_of(target: Side, candidate: Candidate) -> Reason | None:
    """Why the attempts so far cannot give a verdict, if so."""
    for role, side in (("the target", target), ("the candidate", candidate.side)):
        counts = {case_id: counts_of(side.planned[case_id]) for case_id in candidate.pairs}
        if counts and (reason := too_many_errors(counts)):
            attempts = side.attempts(counts)
            first = next(a for a in attempts if a.outcome is Outcome.ERROR or a.grade.judge_erred)
            return Reason(reason.code, f"for {role}, {reason.message}: {first_reason(first)}")
    return None


def categories_with(verdict: Verdict, candidate: Candidate, order: CaseOrder) -> list[str]:
    """Of those whose first cases have been tried."""
    pairs, untried = candidate.pairs, order.untried(candidate.pairs)
    return [
        name
        for name, case_ids in sorted(order.categories.items())
        if name not in untried
        and category_verdict([pairs[i] for i in case_ids if i in pairs], len(order.categories))
        is verdict
    ]


def _why_give_up(target: Side, candidate: Candidate) -> Reason | None:
    if candidate.side.refused:
        return Reason("stopped", candidate.side.refused)
    pairs = candidate.pairs.values()
    unanswered = sum(pair.difference is None for pair in pairs)
    if len(pairs) >= _CASES_BEFORE_GIVING_UP and 2 * unanswered > len(pairs):
        return errors_of(target, candidate)
    return None


def _is_clear(candidate: Candidate, rules: Rules) -> bool:
    sample = [candidate.pairs[case_id] for case_id in rules.order.sample(candidate.pairs)]
    verdict = verdict_of(sample, rules.tolerance, last_look=False)
    if candidate.critical_worse or categories_with(Verdict.WORSE, candidate, rules.order):
        return True
    return verdict is Verdict.WORSE or (
        verdict is Verdict.NOT_WORSE and not rules.order.untried(candidate.pairs)
    )


async def _retest_critical(
    sides: SideBySide, candidates: Sequence[Candidate], order: CaseOrder
) -> None:
    """Make fresh attempts at each critical case on which a candidate did worse than the target."""
    suspects: Mapping[Candidate, list[str]] = {
        each: [i for i in sorted(order.critical) if (each.pairs[i].difference or 0) < 0]
        for each in candidates
    }
    for case_id in sorted(order.critical):
        if suspected := [each.side for each in candidates if case_id in suspects[each]]:
            await sides.measure(suspected, [case_id], CRITICAL_RETEST, extra=True)
    for each, own in suspects.items():
        each.critical_cleared = {
            i for i in order.critical if i not in own and each.pairs[i].candidate.total
        }
        for case_id in (i for i in own if i in each.side.extra):
            fresh = Pair(*(counts_of(s.extra[case_id]).tally for s in (sides.target, each.side)))
            target_has_failed = fresh.target.failed or each.pairs[case_id].target.failed
            if critical_case_is_worse(fresh, len(own)):
                each.critical_worse.append(case_id)
            elif fresh.candidate.total and (target_has_failed or not fresh.candidate.failed):
                each.critical_cleared.add(case_id)

"""The CI gate. Its policy is fixed before any result is seen."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from driftwatch.records.bars import Bars
from driftwatch.records.counts import Counts, RunCounts
from driftwatch.records.runs import Reason, Verdict
from driftwatch.records.text import some
from driftwatch.stats.bars import MissedBar, missed_bars, unjudged_bars
from driftwatch.stats.falls import Fall, fall_in_words
from driftwatch.stats.inquiry import Inquiry
from driftwatch.stats.policy import Policy
from driftwatch.stats.reproduce import CRITICAL, ORDINARY, Retest, Retested, retest


@dataclass(frozen=True, slots=True)
class GateResult:
    verdict: Verdict
    reasons: tuple[Reason, ...]
    retests: Mapping[str, Retested] = field(default_factory=dict)
    blamed: frozenset[str] = frozenset()  # the cases that the gate failed on


def gate(
    run: RunCounts,
    bars: Bars,
    baseline: Counts | None,
    tolerance: float,
    no_verdict: Sequence[Reason] = (),
    others: Iterable[Inquiry[list[Reason]]] = (),
) -> Inquiry[GateResult]:
    """`no_verdict` says why the planned attempts cannot be judged as a whole, if so.

    `others` are what monitors check beside the bars and the pass rate.
    """
    doubts = [*no_verdict, *([] if no_verdict else _unjudged_critical(bars, run.cases))]
    missed = [bar for bar in missed_bars(bars, run.cases) if bar.certain or not doubts]
    needed = {
        case_id: CRITICAL if run.cases[case_id].category in bars.critical else ORDINARY
        for bar in missed
        for case_id in bar.failing
    }
    retests = yield from retest(needed)
    failures, remarks = [], []
    blamed: set[str] = set()
    for bar in missed:
        # Amid an outage only a failure that was seen again is certain.
        if failing := _still_failing(bar, retests, unsettled_counts=not doubts):
            blamed.update(failing)
            failures.append(Reason(bar.code, f"{bar}: {some(failing)}"))
        elif not doubts:
            remarks.append(Reason("flaky", f"{bar}, but no failure came back when tried again"))

    if baseline is not None and not no_verdict:
        fall = yield from _fall(run, baseline, Policy.for_gate(tolerance))
        if isinstance(fall, Fall):
            blamed.update(case.case_id for case in fall.cases)
            failures.append(Reason("drift", f"{fall_in_words(fall.scopes[0])}, confirmed"))
        elif fall:
            doubts.append(fall)
    for other in () if no_verdict else others:
        for each in (yield from other):
            (failures if each.fails else doubts if each.code == "errors" else remarks).append(each)
    if not doubts and (unjudged := unjudged_bars(bars, run.cases)):
        remarks.append(
            Reason("bar_unjudged", f"every attempt erred under the bar of {some(unjudged)}")
        )
    if not bars and baseline is None and not doubts:
        remarks.append(
            Reason("ungated", "nothing gated this run: there are no bars and no baseline")
        )
    verdict = Verdict.FAIL if failures else Verdict.NO_DATA if doubts else Verdict.PASS
    return GateResult(verdict, (*failures, *doubts, *remarks), retests, frozenset(blamed))


def _unjudged_critical(bars: Bars, counts: Counts) -> list[Reason]:
    silent = [i for i, c in counts.items() if c.category in bars.critical and not c.tally.total]
    return [Reason("errors", f"a critical case gave no verdict: {some(silent)}")] if silent else []


def _still_failing(
    bar: MissedBar, retests: Mapping[str, Retested], unsettled_counts: bool
) -> list[str]:
    """The cases whose failures keep the bar missed."""

    def stands(retested: Retested) -> bool:
        if retested.result is Retest.REPRODUCED:
            return bar.check is None or retested.shows(bar.check)
        return unsettled_counts and retested.result is Retest.UNSETTLED

    return [case_id for case_id in bar.failing if stands(retests[case_id])]


def _fall(run: RunCounts, baseline: Counts, policy: Policy) -> Inquiry[Fall | Reason | None]:
    # These load NumPy, which takes 11 MiB that a run with no baseline does not need.
    from driftwatch.monitors.drift.tier import TierState, decide
    from driftwatch.stats.history import History

    history = History.of(baseline, [run])
    if not history.latest(1)[0].any():
        remedy = "record a new one with `driftwatch baseline record`"
        return Reason("not_comparable", f"no case can be compared with the baseline; {remedy}")
    decision = yield from decide(TierState(), history, policy)
    if decision.hidden_by_errors:
        return Reason("errors", "a suspected fall could not be checked: the fresh attempts erred")
    return decision.found if isinstance(decision.found, Fall) else None

"""The result of a comparison. Its fields are the keys of `compare --json`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from driftwatch.app.compare.measuring import Candidate, Rules, categories_with, errors_of
from driftwatch.app.compare.side_by_side import Side, counts_of
from driftwatch.app.compare.statistics import (
    MOST_CASES_FORECAST,
    Difference,
    Pair,
    Verdict,
    difference_of,
    more_cases_needed,
    verdict_of,
)
from driftwatch.engine.config.watch import Watch
from driftwatch.monitors.judge.correction import corrected_rate
from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.calls import Identity, Usage
from driftwatch.records.counts import total
from driftwatch.records.judge_errors import Corrected, JudgeErrors, judged_part
from driftwatch.records.runs import Reason
from driftwatch.records.text import plural, some


@dataclass(frozen=True, slots=True)
class Latency:
    """Seconds for an attempt that was answered."""

    median: float
    p95: float


@dataclass(frozen=True, slots=True)
class PerThousandCalls:
    """None is unknown, which is not 0. The judge's calls are left out."""

    input_tokens: float | None
    output_tokens: float | None
    cost_usd: float | None


@dataclass(frozen=True, slots=True)
class SideFigures:
    """The target or a candidate, on the cases of the overall figure."""

    model: Identity
    passed: int
    failed: int
    errors: int
    pass_ratio: float | None
    corrected: Corrected | None
    latency: Latency | None
    per_thousand_calls: PerThousandCalls


@dataclass(frozen=True, slots=True)
class CaseGroup:
    """A category, or the holdout. Each case counts once, whatever its number of attempts."""

    name: str
    critical: bool
    cases: int
    target_pass_ratio: float
    candidate_pass_ratio: float
    difference: Difference


@dataclass(frozen=True, slots=True)
class FlipSide:
    passed: int
    failed: int
    reply: str  # a passing one from the better side, and a failing one from the worse
    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Flip:
    case_id: str
    category: str
    critical: bool
    worse: bool  # for the candidate
    target: FlipSide
    candidate: FlipSide


@dataclass(frozen=True, slots=True)
class CandidateResult:
    name: str
    verdict: Verdict
    difference: Difference | None  # None where no case had a verdict on both sides
    calls: int  # to it, and to the target on the same cases
    cases: int  # in the difference
    more_cases: int | None  # that an inconclusive verdict would take, if they went as these did
    reasons: tuple[Reason, ...]
    warnings: tuple[Reason, ...]
    target: SideFigures
    candidate: SideFigures
    by_category: tuple[CaseGroup, ...]  # critical first, then the worst
    holdout: CaseGroup | None
    flipped: tuple[Flip, ...]  # critical first, then the worst
    to_label: tuple[str, ...] = ()  # its replies that wait for labels, by item id


@dataclass(frozen=True, slots=True)
class Comparison:
    watch: str
    environment: str | None
    started_at: datetime
    finished_at: datetime
    verdict: Verdict  # `worse` if any candidate is, `not_worse` if all are
    tolerance: float
    repeats: int
    cases: int  # that could have been tried
    calls: int  # to the target and all candidates
    judge_calls: int  # and those for embeddings; not those that grade labelled replies
    judge: Identity | None
    candidates: tuple[CandidateResult, ...]
    against: str = "target"  # or `baseline`, where the target no longer answers


def overall_verdict(results: Sequence[CandidateResult]) -> Verdict:
    order = (Verdict.WORSE, Verdict.INCONCLUSIVE, Verdict.NOT_WORSE)
    return min((each.verdict for each in results), key=order.index)


def model_of(side: Side) -> Identity:
    model = Identity(side.target.requested)
    for attempt in side.attempts(side.planned):
        model = model.merged(attempt.identity)
    return model


def result_of(
    watch: Watch,
    target: Side,
    candidate: Candidate,
    rules: Rules,
    judge_errors: Sequence[JudgeErrors],
    models: Sequence[str],
) -> CandidateResult:
    """`models` are the names that labels on this candidate's replies carry."""
    pairs = candidate.pairs
    sample = rules.order.sample(pairs)
    paired = [case_id for case_id in sample if pairs[case_id].difference is not None]
    verdict, more_cases, reasons = _verdict(target, candidate, rules)
    categories: dict[str | None, list[Pair]] = {}
    for case_id, pair in pairs.items():
        key = watch.keys.get(case_id)  # None for a sealed case
        if pair.difference is not None:
            categories.setdefault(key.case.category if key else None, []).append(pair)
    sealed = categories.pop(None, None)
    groups = [_group(n, own, n in watch.bars.critical) for n, own in categories.items() if n]
    retests = [attempt for case_id in candidate.side.extra for attempt in target.extra[case_id]]
    target_calls = sum(each.usage.calls for each in (*target.attempts(pairs), *retests))
    return CandidateResult(
        candidate.name,
        verdict,
        difference_of([pairs[case_id] for case_id in paired]),
        candidate.side.calls + target_calls,
        len(paired),
        more_cases,
        tuple(reasons),
        (),
        _figures(target, sample, judge_errors, model_of(target).served),
        _figures(candidate.side, sample, judge_errors, models),
        tuple(sorted(groups, key=lambda g: (not g.critical, g.difference.estimate, g.name))),
        _group("holdout", sealed, critical=False) if sealed else None,
        tuple(_flips(watch, target, candidate)),
    )


def _verdict(
    target: Side, candidate: Candidate, rules: Rules
) -> tuple[Verdict, int | None, list[Reason]]:
    """With how many more cases it would take, and what the interval alone does not explain."""
    if worse := candidate.critical_worse:
        message = f"fresh attempts confirm that it is worse on critical cases: {some(worse)}"
        return Verdict.WORSE, None, [Reason("critical", message)]
    if collapsed := categories_with(Verdict.WORSE, candidate, rules.order):
        message = f"it fails half or more of what the target passes in: {some(collapsed)}"
        return Verdict.WORSE, None, [Reason("category", message)]
    stopped = [candidate.stopped] if candidate.stopped else []
    if errors := errors_of(target, candidate):
        return Verdict.INCONCLUSIVE, None, stopped if candidate.side.refused else [errors]
    sample = [candidate.pairs[case_id] for case_id in rules.order.sample(candidate.pairs)]
    verdict = verdict_of(sample, rules.tolerance, last_look=True)
    if verdict is Verdict.WORSE:
        return verdict, None, stopped
    reasons = list(stopped)
    if in_doubt := sorted(rules.order.critical - candidate.critical_cleared):
        message = f"critical cases were not tried, erred, or may be worse: {some(in_doubt)}"
        reasons.append(Reason("critical_in_doubt", message))
    unsure = categories_with(Verdict.INCONCLUSIVE, candidate, rules.order)
    if unsure := [*unsure, *rules.order.untried(candidate.pairs)]:
        message = (
            f"categories were not tried, or failed on too few cases to be sure: {some(unsure)}"
        )
        reasons.append(Reason("category_in_doubt", message))
    if verdict is Verdict.NOT_WORSE:
        return Verdict.INCONCLUSIVE if in_doubt or unsure else verdict, None, reasons
    answered = [pair for pair in sample if pair.difference is not None]
    if unanswered := sum(bool(p.target.total and not p.candidate.total) for p in sample):
        message = f"it gave only errors on {plural(unanswered, 'case')}, which count against it"
        reasons.append(Reason("unanswered", message))
    if not answered or verdict_of(answered, rules.tolerance, last_look=True) is Verdict.NOT_WORSE:
        return verdict, None, reasons
    if (more_cases := more_cases_needed(answered, rules.tolerance)) is None:
        message = f"{MOST_CASES_FORECAST:,} more cases would not settle it: it is at the tolerance"
        reasons.append(Reason("at_tolerance", message))
    return verdict, more_cases, reasons


def _group(name: str, pairs: Sequence[Pair], critical: bool) -> CaseGroup:
    difference = difference_of(pairs)
    assert difference
    target, candidate = np.mean([[side.rate or 0 for side in pair] for pair in pairs], axis=0)
    return CaseGroup(name, critical, len(pairs), float(target), float(candidate), difference)


def _figures(
    side: Side, case_ids: Sequence[str], judge_errors: Sequence[JudgeErrors], models: Sequence[str]
) -> SideFigures:
    counts = [counts_of(side.planned[case_id]) for case_id in case_ids]
    tally = total(counts)
    usages = [
        each.usage
        for each in side.attempts(case_ids)
        if each.usage.calls and (each.outcome is not Outcome.ERROR or each.reply)
    ]
    seconds = [usage.seconds for usage in usages]
    return SideFigures(
        model_of(side),
        *tally,
        sum(case.errors for case in counts),
        tally.rate,
        corrected_rate(tally, judged_part(counts), judge_errors, models),
        Latency(*np.quantile(seconds, [0.5, 0.95]).tolist()) if seconds else None,
        _per_thousand(usages),
    )


def _per_thousand(usages: Sequence[Usage]) -> PerThousandCalls:
    def scaled(amounts: Iterator[float | None]) -> float | None:
        known = [amount for amount in amounts if amount is not None]
        return 1000 * sum(known) / len(known) if known else None

    return PerThousandCalls(
        scaled(usage.input_tokens for usage in usages),
        scaled(usage.output_tokens for usage in usages),
        scaled(usage.cost_usd for usage in usages),
    )


def _flips(watch: Watch, target: Side, candidate: Candidate) -> Iterator[Flip]:
    """The tuned cases whose rates differ by half or more, and critical ones that fell at all."""
    found = []
    for case_id, pair in candidate.pairs.items():
        if (key := watch.keys.get(case_id)) and (difference := pair.difference):
            critical = key.case.category in watch.bars.critical
            if round(abs(difference), 9) >= 0.5 or (critical and difference < 0):
                found.append((not critical, difference, case_id))
    for ordinary, difference, case_id in sorted(found):
        yield Flip(
            case_id,
            watch.keys[case_id].case.category,
            not ordinary,
            difference < 0,
            _flip_side(target.planned[case_id], Outcome.PASS if difference < 0 else Outcome.FAIL),
            _flip_side(
                candidate.side.planned[case_id], Outcome.FAIL if difference < 0 else Outcome.PASS
            ),
        )


def _flip_side(attempts: Sequence[Attempt], outcome: Outcome) -> FlipSide:
    shown = next(each for each in attempts if each.outcome is outcome)
    return FlipSide(
        *counts_of(attempts).tally, shown.reply.text if shown.reply else "", shown.grade.reasons
    )

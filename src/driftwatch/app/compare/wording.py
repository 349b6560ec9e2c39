"""The words and rows that a comparison's table, Markdown and page share."""

from driftwatch.app.compare.result import CandidateResult, CaseGroup, Comparison, SideFigures
from driftwatch.app.compare.statistics import Difference, Verdict
from driftwatch.records.text import percent, plural

Rows = list[list[str]]  # the first is the heading


def points(ratio: float) -> str:
    return f"{round(ratio * 100, 1) or 0.0:+.1f}"


def difference(found: Difference) -> str:
    return f"{points(found.estimate)} ({points(found.low)} to {points(found.high)})"


def verdict(result: CandidateResult) -> str:
    return result.verdict.replace("_", " ")


def summary(result: CandidateResult, comparison: Comparison) -> str:
    if not (found := result.difference):
        return "No case has a verdict on both sides."
    sentence = (
        f"{points(found.estimate)} points against the {comparison.against} "
        f"(95% interval {points(found.low)} to {points(found.high)}), "
        f"on {result.cases:,} of {plural(comparison.cases, 'case')} and "
        f"{plural(result.calls, 'call')}. The tolerance is {comparison.tolerance * 100:g} points."
    )
    if result.verdict is Verdict.INCONCLUSIVE and -1 < found.low < 0:
        sentence += f" This rules out an overall fall of more than {-found.low * 100:.1f} points."
    if result.verdict is Verdict.INCONCLUSIVE and result.more_cases:
        sentence += f" A verdict would take about {plural(result.more_cases, 'more case')}."
    return sentence


def group_name(group: CaseGroup) -> str:
    return f"{group.name}, critical" if group.critical else group.name


def groups(result: CandidateResult) -> list[CaseGroup]:
    """Empty where the overall figure says it all."""
    found = [*result.by_category, *([result.holdout] if result.holdout else [])]
    return found if len(found) > 1 or any(each.critical for each in found) else []


def group_rows(result: CandidateResult) -> Rows:
    rows = [
        [
            group_name(each),
            f"{each.cases:,}",
            percent(each.target_pass_ratio),
            percent(each.candidate_pass_ratio),
            difference(each.difference),
        ]
        for each in groups(result)
    ]
    heading = ["category", "cases", "target", "candidate", "points (95% interval)"]
    return [heading, *rows] if rows else []


def side_rows(result: CandidateResult) -> Rows:
    """A row that neither side has a figure for is left out."""
    target, candidate = _side_cells(result.target), _side_cells(result.candidate)
    rows = [
        [name, target[name] or "-", candidate[name] or "-"]
        for name in target
        if target[name] or candidate[name]
    ]
    return [["", "target", "candidate"], *rows]


def _side_cells(side: SideFigures) -> dict[str, str | None]:
    each, latency = side.per_thousand_calls, side.latency
    judged = side.passed + side.failed
    return {
        "model": side.model.name,
        "passed": f"{percent(side.pass_ratio)} ({side.passed}/{judged})" if judged else None,
        "corrected for the judge": str(side.corrected) if side.corrected else None,
        "errors": f"{side.errors:,}" if side.errors else None,
        "latency, median": f"{latency.median:.2f} s" if latency else None,
        "latency, p95": f"{latency.p95:.2f} s" if latency else None,
        "input tokens / 1,000 calls": _amount(each.input_tokens, "{:,.0f}"),
        "output tokens / 1,000 calls": _amount(each.output_tokens, "{:,.0f}"),
        "cost / 1,000 calls": _amount(each.cost_usd, "${:,.3f}"),
    }


def _amount(amount: float | None, form: str) -> str | None:
    return None if amount is None else form.format(amount)


def flip_counts(result: CandidateResult) -> str:
    worse = sum(flip.worse for flip in result.flipped)
    better = len(result.flipped) - worse
    return f"{plural(len(result.flipped), 'case')} flipped: {worse:,} worse, {better:,} better"

"""The words that a run's reports share."""

from driftwatch.app.reports.results import Results
from driftwatch.records.attempts import Attempt
from driftwatch.records.calls import Identity, Provenance, Reply
from driftwatch.records.runs import Run, Score, Verdict
from driftwatch.records.text import excerpt, percent, plural

_VERDICTS = {Verdict.PASS: "PASS", Verdict.FAIL: "FAIL", Verdict.NO_DATA: "NO VERDICT"}


def verdict(run: Run) -> str:
    if any(reason.code == "ungated" for reason in run.reasons):
        return "MEASURED"
    return _VERDICTS[run.verdict] if run.verdict else run.state.upper()


def totals(results: Results) -> str:
    run, score = results.run, results.run.score
    errors = f"{plural(score.errors, 'error')}"
    if not run.measured:
        return f"{score.passed:,} passed, {score.failed:,} failed, {errors}"
    parts = [f"{score.passed:,} of {plural(score.tally.total, 'attempt')} passed, {rate(score)}"]
    parts += [f"baseline {percent(before.rate)}"] if (before := results.baseline_of()) else []
    parts += [f"{score.malformed:,} malformed"] if score.malformed else []
    return "; ".join([*parts, errors] if score.errors else parts)


def rate(score: Score) -> str:
    if not score.tally.total:
        return "no verdict"
    return f"{percent(score.tally.rate)} ({percent(score.lower)} to {percent(score.upper)})"


def category_rows(results: Results) -> list[list[str]]:
    """With a heading. Empty where there is nothing to break down."""
    run = results.run
    if len(run.by_category) < 2 or not run.measured:
        return []
    rows = [["category", "passed", "rate (95% interval)", "baseline"]]
    for name, score in run.by_category.items():
        before = results.baseline_of(name)
        rows.append([name, str(score.tally), rate(score), percent(before.rate) if before else "-"])
    return rows


def check_rows(run: Run) -> list[list[str]]:
    """The checks and criteria that failed at all, with a heading."""
    failed = [[n, str(s.tally), rate(s)] for n, s in run.by_check.items() if s.failed]
    wanted = failed and len(run.by_check) > 1 and run.measured
    return [["check", "passed", "rate (95% interval)"], *failed] if wanted else []


def models(run: Run) -> str:
    parts = [f"target {identity(run.target)}"]
    parts += [f"judge {identity(run.judge)}"] if run.judge else []
    parts += [f"rubric {run.rubric_version}"] if run.rubric_version else []
    spent = run.usage + run.judge_usage
    parts += [f"${spent.cost_usd:.4f}"] if spent.cost_usd else []
    return "; ".join([*parts, *(f"{name} {label}" for name, label in run.versions.items())])


def identity(known: Identity) -> str:
    if not (known.served or known.requested):
        return "names no model"
    if known.provenance is Provenance.REPORTED and known.requested not in (None, known.name):
        return f"{known.requested}, served by {known.name}"
    return known.name if known.provenance is Provenance.REPORTED else f"{known.name} (unverified)"


def reply(whole: Reply, turn: int | None, length: int) -> str:
    label = f"reply in turn {turn}" if turn else "reply"
    return f"{label}: {excerpt(whole.of_turn(turn).text, length) or '(empty)'}"


def why(attempt: Attempt | None, length: int) -> str:
    return excerpt("; ".join(attempt.grade.reasons), length) if attempt else ""

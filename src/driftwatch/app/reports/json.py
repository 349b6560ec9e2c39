"""Runs as the JSON that commands and the API give."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from driftwatch.records.attempts import Attempt
from driftwatch.records.codec import to_json
from driftwatch.records.names import name_json
from driftwatch.records.runs import Run, Score


def run_json(run: Run) -> dict[str, Any]:
    """Counts are of planned attempts. Without a verdict there is no rate."""
    return {
        "run_id": run.id,
        **name_json(run.watch),
        "tier": run.tier.value,
        "purpose": run.purpose.value,
        "state": run.state.value,
        "verdict": to_json(run.verdict),
        "started_at": to_json(run.started_at),
        "finished_at": to_json(run.finished_at),
        **_score(run.score, run.measured),
        "by_category": {name: _score(s, run.measured) for name, s in run.by_category.items()},
        "by_check": {name: _score(s, run.measured) for name, s in run.by_check.items()},
        "target": to_json(run.target),
        "judge": to_json(run.judge),
        "rubric_version": run.rubric_version,
        "versions": dict(run.versions),
        "setup": dict(run.setup),
        "cases_digest": run.cases_digest,
        "baseline_digest": run.baseline_digest,
        "usage": to_json(run.usage),
        "judge_usage": to_json(run.judge_usage),
        "signals": dict(run.signals) if run.measured else {},
        "reasons": to_json(run.reasons),
    }


def cases_json(attempts: Iterable[Attempt]) -> list[dict[str, Any]]:
    """Every attempt in full, from attempts in the store's order."""
    cases = []
    for case_id, group in groupby(attempts, lambda attempt: attempt.case_id):
        own = list(group)
        cases.append(
            {"case_id": case_id, "category": own[0].category, "attempts": list(map(_attempt, own))}
        )
    return cases


def _score(score: Score, measured: bool) -> dict[str, Any]:
    return {
        "passed": score.passed,
        "failed": score.failed,
        "malformed": score.malformed,
        "errors": score.errors,
        "pass_ratio": score.tally.rate if measured else None,
        "interval": [score.lower, score.upper] if measured and score.tally.total else None,
    }


def _attempt(attempt: Attempt) -> dict[str, Any]:
    grade = attempt.grade
    return {
        "outcome": grade.outcome.value,
        "extra": attempt.extra,
        "malformed": grade.malformed,
        "reasons": list(grade.reasons),
        "checks": to_json(grade.checks),
        "reply": attempt.reply and attempt.reply.text,
        "tool_calls": to_json(attempt.reply.tool_calls) if attempt.reply else [],
        "sources": list(attempt.reply.sources) if attempt.reply else [],
        "context": list(attempt.reply.context) if attempt.reply else [],
        "turns": turns_json(attempt),
        "failing_turn": attempt.failing_turn,
        "served": list(attempt.identity.served),
        "usage": to_json(attempt.usage),
    }


def turns_json(attempt: Attempt) -> list[dict[str, Any]]:
    """The reply in each turn of a conversation."""
    turns = attempt.reply.turns if attempt.reply else ()
    return [{"reply": turn.text, "tool_calls": to_json(turn.tool_calls)} for turn in turns]

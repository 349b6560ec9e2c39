"""An attempt as one flat row."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from driftwatch.app.reports.json import turns_json
from driftwatch.records.attempts import Attempt
from driftwatch.records.names import environment_of, suite_of
from driftwatch.records.runs import Run
from driftwatch.store.session import Session


class _Source(NamedTuple):
    run: Run
    attempt: Attempt
    case_digest: str | None


# A new column goes at the end, since scripts read some by position.
COLUMNS: dict[str, Callable[[_Source], Any]] = {
    "run_id": lambda s: s.run.id,
    "watch": lambda s: suite_of(s.run.watch),
    "tier": lambda s: s.run.tier.value,
    "purpose": lambda s: s.run.purpose.value,
    "run_state": lambda s: s.run.state.value,
    "at": lambda s: s.attempt.at.isoformat(),
    "case_id": lambda s: s.attempt.case_id,
    "category": lambda s: s.attempt.category,
    "attempt": lambda s: s.attempt.number,
    "extra": lambda s: s.attempt.extra,
    "outcome": lambda s: s.attempt.outcome.value,
    "malformed": lambda s: s.attempt.grade.malformed,
    "reasons": lambda s: "; ".join(s.attempt.grade.reasons),
    "checks": lambda s: [[check.name, check.outcome.value] for check in s.attempt.grade.checks],
    "reply": lambda s: s.attempt.reply and s.attempt.reply.text,
    "latency_seconds": lambda s: round(s.attempt.usage.seconds, 6),
    "input_tokens": lambda s: s.attempt.usage.input_tokens,
    "output_tokens": lambda s: s.attempt.usage.output_tokens,
    "cost_usd": lambda s: s.attempt.usage.cost_usd,
    "judge_cost_usd": lambda s: s.attempt.grade.judge_usage.cost_usd,
    "requested_model": lambda s: s.attempt.identity.requested,
    "served_model": lambda s: ", ".join(s.attempt.identity.served) or None,
    "fingerprint": lambda s: ", ".join(s.attempt.identity.fingerprints) or None,
    "provenance": lambda s: s.attempt.identity.provenance.value,
    "judge_model": lambda s: s.attempt.grade.judge and s.attempt.grade.judge.name,
    "rubric_version": lambda s: s.run.rubric_version,
    "versions": lambda s: dict(s.run.versions),
    "setup": lambda s: dict(s.run.setup),
    "case_digest": lambda s: s.case_digest,
    "cases_digest": lambda s: s.run.cases_digest,
    "baseline_digest": lambda s: s.run.baseline_digest,
    "calls": lambda s: s.attempt.usage.calls,
    "failing_turn": lambda s: s.attempt.failing_turn,
    "turns": lambda s: turns_json(s.attempt) or None,
    "environment": lambda s: environment_of(s.run.watch),
}


def rows_of(session: Session, run: Run) -> Iterator[dict[str, Any]]:
    counts = session.runs.counts(run.id)
    for attempt in session.attempts.of_run(run.id):
        case = counts.get(attempt.case_id)
        source = _Source(run, attempt, case.digest if case else None)
        yield {name: read(source) for name, read in COLUMNS.items()}

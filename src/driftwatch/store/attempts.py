"""Every attempt, with its reply."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields, replace
from datetime import datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Row, Text, bindparam, func, literal, select, update

from driftwatch.records.attempts import Attempt, CheckResult, Grade, Outcome
from driftwatch.records.calls import Identity, Reply, Usage
from driftwatch.records.codec import from_json, to_json
from driftwatch.store.columns import compact_json
from driftwatch.store.repository import Repository
from driftwatch.store.runs import ACTIVE, seq_of
from driftwatch.store.schema import attempts, confirmations, runs

# Every field of a reply is kept in `reply_parts`, but for those that have columns of their own.
_PARTS = [each for each in fields(Reply) if each.name not in ("text", "identity", "usage")]
_MOST_IDS_IN_A_QUERY = 500
_OUTCOMES = {outcome.value: outcome for outcome in Outcome}  # quicker than the call
_HAS_VERDICT = attempts.c.outcome != Outcome.ERROR
_SEQ = select(seq_of(bindparam("run_id")))
# These two columns are given as JSON text, since most attempts share their values.
_ADD = attempts.insert().values({n: bindparam(n, type_=Text()) for n in ("identity", "checks")})


class Attempts(Repository):
    def add(
        self, run_id: str, batch: Sequence[Attempt], confirmation_id: int | None = None
    ) -> None:
        if batch:
            seq = self._connection.scalar(_SEQ, {"run_id": run_id})
            self._connection.execute(_ADD, [_row(seq, each, confirmation_id) for each in batch])

    def with_verdicts(self, run_id: str, confirmation_id: int | None) -> Iterator[Attempt]:
        """Those made so far for a confirmation, or with None the run's planned ones."""
        query = select(attempts).where(made_for(run_id, confirmation_id), _HAS_VERDICT)
        return map(_attempt, self._connection.execute(query.order_by(attempts.c.number)))

    def carry_over(self, cut_off_id: str, run_id: str, since: datetime) -> None:
        """Copy a cut-off run's verdicts to the run that replaces it, unless it stopped earlier."""
        made = made_for(cut_off_id, None) & _HAS_VERDICT
        if self._connection.scalar(select(literal(1)).where(made, attempts.c.at >= since).limit(1)):
            columns = [seq_of(run_id) if c.name == "run_seq" else c for c in attempts.c]
            copies = select(*columns).where(made)
            self._connection.execute(attempts.insert().from_select(attempts.c.keys(), copies))

    def of_run(
        self,
        run_id: str,
        case_ids: Collection[str] | None = None,
        outcome: Outcome | None = None,
    ) -> Iterator[Attempt]:
        """By case and number, read as they are asked for."""
        query = select(attempts).where(attempts.c.run_seq == seq_of(run_id))
        query = query.order_by(attempts.c.case_id, attempts.c.number)
        if case_ids is not None and len(case_ids) <= _MOST_IDS_IN_A_QUERY:
            query = query.where(attempts.c.case_id.in_(list(case_ids)))
        if outcome:
            query = query.where(attempts.c.outcome == outcome)
        wanted = None if case_ids is None else set(case_ids)
        with self._connection.execute(query.execution_options(yield_per=200)) as rows:
            yield from (_attempt(row) for row in rows if wanted is None or row.case_id in wanted)

    def outcomes(self, run_id: str) -> dict[str, list[tuple[Outcome, bool]]]:
        """Each case's outcomes in order, with whether the attempt was an extra one."""
        query = select(attempts.c.case_id, attempts.c.outcome, attempts.c.extra)
        query = query.where(attempts.c.run_seq == seq_of(run_id))
        found: dict[str, list[tuple[Outcome, bool]]] = {}
        rows = self._connection.execute(query.order_by(attempts.c.case_id, attempts.c.number))
        for case_id, outcome, extra in rows.all():
            found.setdefault(case_id, []).append((_OUTCOMES[outcome], extra))
        return found

    def last_numbers(self, run_id: str) -> dict[str, int]:
        query = select(attempts.c.case_id, func.max(attempts.c.number))
        query = query.where(attempts.c.run_seq == seq_of(run_id)).group_by(attempts.c.case_id)
        return {row[0]: row[1] for row in self._connection.execute(query)}

    def prune(self, before: datetime, most_runs: int) -> int:
        """Drop the text of some runs that started before the time. Gives how many runs.

        A run that may yet gain attempts, or give an incident its evidence, is left for later.
        """
        asking = select(confirmations.c.run_id).where(confirmations.c.outcome.is_(None))
        old = select(runs.c.seq).where(~runs.c.pruned, runs.c.started_at < before)
        old = old.where(~ACTIVE, runs.c.id.not_in(asking)).order_by(runs.c.started_at)
        seqs = self._connection.scalars(old.limit(most_runs)).all()
        if seqs:
            emptied = dict.fromkeys(("reply", "reply_parts", "reasons", "sealed"))
            self._connection.execute(
                update(attempts).where(attempts.c.run_seq.in_(seqs)).values(emptied)
            )
            self._connection.execute(update(runs).where(runs.c.seq.in_(seqs)).values(pruned=True))
        return len(seqs)


def made_for(run_id: str, confirmation_id: int | None) -> ColumnElement[bool]:
    own = attempts.c.confirmation_id == confirmation_id if confirmation_id else ~attempts.c.extra
    return (attempts.c.run_seq == seq_of(run_id)) & own


@lru_cache(maxsize=64)
def _identity_json(identity: Identity) -> str:
    return compact_json(to_json(identity))


_checks_json = lru_cache(maxsize=64)(compact_json)


def _row(run_seq: int | None, attempt: Attempt, confirmation_id: int | None) -> dict[str, Any]:
    """Text that can be pruned is kept apart from what stays."""
    grade, reply, usage = attempt.grade, attempt.reply, attempt.usage
    check_reasons = [check.reason for check in grade.checks]
    judged = grade.judge or grade.judge_erred or grade.judge_usage.calls
    parts = reply and {
        each.name: to_json(part)
        for each in _PARTS
        if (part := getattr(reply, each.name)) != each.default
    }
    return {
        "run_seq": run_seq,
        "case_id": attempt.case_id,
        "number": attempt.number,
        "category": attempt.category,
        "extra": attempt.extra,
        "at": attempt.at,
        "outcome": grade.outcome.value,
        "malformed": grade.malformed,
        "calls": usage.calls,
        "seconds": usage.seconds,
        "input_tokens": usage.input_tokens,
        "output_tokens": usage.output_tokens,
        "cost_usd": usage.cost_usd,
        "identity": _identity_json(attempt.identity),
        "checks": _checks_json(tuple(map(_check_row, grade.checks))),
        "judging": to_json(
            {"identity": grade.judge, "usage": grade.judge_usage, "erred": grade.judge_erred}
        )
        if judged
        else None,
        "reply": reply and reply.text,
        "reply_parts": parts or None,
        "reasons": {"attempt": grade.reasons, "checks": check_reasons}
        | ({"corrected": True} if grade.corrected else {})
        if grade.reasons or any(check_reasons)
        else None,
        "sealed": attempt.sealed,
        "confirmation_id": confirmation_id,
    }


def _check_row(check: CheckResult) -> tuple[Any, ...]:
    """The value and the turn are left off where they are not needed."""
    length = 5 if check.turn else 3 if check.value is None else 4
    return (check.name, check.outcome.value, check.judged, check.value, check.turn)[:length]


def _attempt(row: Row[Any]) -> Attempt:
    usage = Usage(row.calls, row.input_tokens, row.output_tokens, row.cost_usd, row.seconds)
    reasons = row.reasons or {"attempt": (), "checks": [""] * len(row.checks)}
    judging = row.judging or {"identity": None, "usage": {}, "erred": False}
    grade = Grade(
        Outcome(row.outcome),
        tuple(reasons["attempt"]),
        tuple(
            CheckResult(name, Outcome(outcome), reason, *rest)
            for (name, outcome, *rest), reason in zip(row.checks, reasons["checks"], strict=True)
        ),
        row.malformed,
        judging["erred"],
        judging["identity"] and from_json(Identity, judging["identity"]),
        from_json(Usage, judging["usage"]),
        corrected="corrected" in reasons,
    )
    identity = from_json(Identity, row.identity)
    reply = None
    if row.reply is not None:
        stored = from_json(Reply, {"text": row.reply, **(row.reply_parts or {})})
        reply = replace(stored, identity=identity, usage=usage)
    return Attempt(
        row.case_id,
        row.category,
        row.number,
        row.at,
        grade,
        usage,
        reply,
        identity,
        row.extra,
        row.sealed,
    )

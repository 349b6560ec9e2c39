"""Two runs, side by side."""

from dataclasses import dataclass, replace
from typing import Any

from driftwatch.app.reports.json import run_json
from driftwatch.records.counts import Tally, total
from driftwatch.records.faults import UserError
from driftwatch.records.runs import Run, RunState
from driftwatch.records.text import excerpt, percent, plural, some
from driftwatch.stats import retrieval
from driftwatch.stats.exact import p_worse
from driftwatch.stats.history import array_of
from driftwatch.store.session import Session

_NOISE = 0.05


@dataclass(frozen=True, slots=True)
class Moved:
    case_id: str
    category: str
    a: Tally
    b: Tally
    documents_gone: tuple[str, ...] = ()  # of those that it retrieved
    documents_new: tuple[str, ...] = ()

    @property
    def documents_in_words(self) -> str:
        parts = (("documents gone", self.documents_gone), ("new", self.documents_new))
        return "; ".join(
            f"{label}: {some(excerpt(d, 60) for d in own)}" for label, own in parts if own
        )

    @property
    def change(self) -> float:
        return (self.b.rate or 0) - (self.a.rate or 0)


@dataclass(frozen=True, slots=True)
class Comparison:
    a: Run
    b: Run
    compared: int
    totals: tuple[Tally, Tally]  # over the compared cases
    p_value: float  # two-sided, of the exact case-by-case test
    worse: list[Moved]
    better: list[Moved]
    not_compared: dict[str, list[str]]  # case ids, by why
    changes: dict[str, tuple[str, str]]  # in all that the runs were measured under

    @property
    def in_words(self) -> str:
        if not self.compared:
            return "No case has a verdict, unchanged, in both runs."
        a, b = (f"{percent(tally.rate)} ({tally})" for tally in self.totals)
        chance = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        reading = "more than noise" if self.p_value < _NOISE else "within noise"
        return f"{a} → {b} over {plural(self.compared, 'case')}: {reading} ({chance})"


def compare(session: Session, a: Run, b: Run) -> Comparison:
    for run in (a, b):
        if run.state is not RunState.FINISHED:
            raise UserError(f"run {run.id} is {run.state}, so it has no result to compare")
    first, second = session.runs.counts(a.id), session.runs.counts(b.id)
    shared = [case_id for case_id in first if case_id in second]
    same = [i for i in shared if first[i].digest == second[i].digest]
    judged = [i for i in same if first[i].tally.total and second[i].tally.total]
    moves = [Moved(i, second[i].category, first[i].tally, second[i].tally) for i in judged]
    moved = [move.case_id for move in moves if move.change]
    had, has = (_usual_documents(session, run, moved) for run in (a, b))
    for place, move in enumerate(moves):
        if (case_id := move.case_id) in had and case_id in has:
            gone, new = sorted(had[case_id] - has[case_id]), sorted(has[case_id] - had[case_id])
            moves[place] = replace(move, documents_gone=tuple(gone), documents_new=tuple(new))
    moves.sort(key=lambda move: -abs(move.change))
    then, now = array_of(move.a for move in moves), array_of(move.b for move in moves)
    under_a, under_b = _measured_under(a), _measured_under(b)
    return Comparison(
        a,
        b,
        len(judged),
        (total(first[i] for i in judged), total(second[i] for i in judged)),
        min(2 * min(p_worse(then, now), p_worse(now, then)), 1.0),
        [move for move in moves if move.change < 0],
        [move for move in moves if move.change > 0],
        {
            "added": sorted(second.keys() - first.keys()),
            "removed": sorted(first.keys() - second.keys()),
            "edited": sorted(set(shared) - set(same)),
            "unjudged": sorted(set(same) - set(judged)),
        },
        {
            name: (under_a.get(name) or "none", under_b.get(name) or "none")
            for name in under_a | under_b
            if under_a.get(name) != under_b.get(name)
        },
    )


def comparison_json(found: Comparison) -> dict[str, Any]:
    def listed(moves: list[Moved]) -> list[dict[str, Any]]:
        return [
            {"case_id": m.case_id, "category": m.category, "a": str(m.a), "b": str(m.b)}
            | (
                {"documents_gone": m.documents_gone, "documents_new": m.documents_new}
                if m.documents_in_words
                else {}
            )
            for m in moves
        ]

    return {
        "a": run_json(found.a),
        "b": run_json(found.b),
        "compared": found.compared,
        "p_value": found.p_value,
        "worse": listed(found.worse),
        "better": listed(found.better),
        **found.not_compared,
        "changes": {name: {"a": a, "b": b} for name, (a, b) in found.changes.items()},
    }


def _usual_documents(session: Session, run: Run, case_ids: list[str]) -> dict[str, frozenset[str]]:
    found: dict[str, list[tuple[str, ...]]] = {}
    for attempt in session.attempts.of_run(run.id, case_ids):
        if attempt.reply:
            found.setdefault(attempt.case_id, []).append(attempt.reply.documents)
    return {case_id: frozenset(retrieval.usual(own)) for case_id, own in found.items()}


def _measured_under(run: Run) -> dict[str, str | None]:
    return {
        "requested": run.target.requested,
        "served": ", ".join(run.target.served),
        "judge": run.judge.name if run.judge else None,
        "rubric_version": run.rubric_version,
        **{f"setup.{name}": digest for name, digest in run.setup.items()},
        **{f"versions.{name}": label for name, label in run.versions.items()},
    }

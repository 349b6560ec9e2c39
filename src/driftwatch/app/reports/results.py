"""A run case by case, worst first: what every report of it is made from."""

from collections.abc import Collection
from dataclasses import dataclass

from driftwatch.engine.baselines import stored_baseline
from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.counts import CaseCounts, Counts, Tally, comparable, total
from driftwatch.records.faults import UserError
from driftwatch.records.runs import Run, RunState
from driftwatch.records.text import printable
from driftwatch.stats.reproduce import CRITICAL, ORDINARY
from driftwatch.store.session import Session

_MARKS = {Outcome.PASS: "✓", Outcome.FAIL: "✗", Outcome.ERROR: "?"}


@dataclass(frozen=True, slots=True)
class CaseResult:
    case_id: str
    counts: CaseCounts  # of the planned attempts
    outcomes: list[tuple[Outcome, bool]]  # of every attempt, with whether it was extra
    baseline: Tally | None
    critical: bool = False
    blamed: bool = False  # the gate failed on it

    def count(self, outcome: Outcome) -> int:
        return sum(each is outcome for each, _ in self.outcomes)

    @property
    def troubled(self) -> bool:
        return bool(self.counts.failed or self.counts.errors or self.blamed)

    @property
    def marks(self) -> str:
        """Such as `✓✗✓ + ✓✓✓✓`: the planned attempts, then the extra ones."""
        planned, extra = (
            "".join(_MARKS[outcome] for outcome, was in self.outcomes if was is kind)
            for kind in (False, True)
        )
        return f"{planned} + {extra}" if extra else planned

    @property
    def in_words(self) -> str:
        passed, errors = self.count(Outcome.PASS), self.count(Outcome.ERROR)
        judged = len(self.outcomes) - errors
        parts = [f"passed {passed} of {judged}" if judged else "no verdict"]
        parts += [f"{errors} erred"] if errors else []
        parts += [f"{self.counts.malformed} malformed"] if self.counts.malformed else []
        again = self.outcomes.count((Outcome.FAIL, True))
        reproduced = self.blamed or again >= (CRITICAL if self.critical else ORDINARY)
        parts += ["flaky"] if 0 < passed < judged and not reproduced else []
        parts += [f"baseline {self.baseline}"] if self.baseline else []
        return ", ".join(parts)

    @property
    def label(self) -> str:
        return f"{self.counts.category}, critical" if self.critical else self.counts.category

    @property
    def _rank(self) -> tuple[bool, bool, bool, float, float]:
        rate = Tally(self.count(Outcome.PASS), self.count(Outcome.FAIL)).rate
        rate = 1.0 if rate is None else rate
        before = (self.baseline.rate or 0) if self.baseline else 1.0
        failing = self.critical and self.counts.failed
        return not self.blamed, not self.troubled, not failing, rate - before, rate


@dataclass(frozen=True, slots=True)
class Results:
    run: Run
    cases: list[CaseResult]  # worst first
    baseline: Counts  # of the cases that are comparable with it

    @property
    def troubled(self) -> list[CaseResult]:
        return [case for case in self.cases if case.troubled]

    def baseline_of(self, category: str | None = None) -> Tally | None:
        cases = [case for case in self.baseline.values() if category in (None, case.category)]
        return total(cases) if cases else None


def results_of(
    session: Session,
    run: Run,
    baseline: Counts | None = None,
    critical: Collection[str] = (),
    blamed: Collection[str] = (),
) -> Results:
    """With no `baseline`, against the one that was in force when the run was made."""
    counts, outcomes = session.runs.counts(run.id), session.attempts.outcomes(run.id)
    if baseline is None:
        baseline = stored_baseline(session, run.watch, run.baseline_digest)
    shared = comparable(baseline, counts)
    cases = [
        CaseResult(
            case_id,
            case,
            outcomes.get(case_id, []),
            shared[case_id].tally if case_id in shared else None,
            case.category in critical,
            case_id in blamed,
        )
        for case_id, case in counts.items()
    ]
    return Results(run, sorted(cases, key=lambda case: case._rank), shared)


def first_troubles(session: Session, run: Run, case_ids: Collection[str]) -> dict[str, Attempt]:
    """Each case's first failure, or else its first error."""
    first: dict[str, Attempt] = {}
    for outcome in (Outcome.FAIL, Outcome.ERROR):
        for attempt in session.attempts.of_run(run.id, set(case_ids) - first.keys(), outcome):
            first.setdefault(attempt.case_id, attempt)
    return first


def find_run(session: Session, name: str, watch: str | Collection[str] | None = None) -> Run:
    """By its id, the start of its id, or `latest`."""
    if name == "latest":
        recent = session.runs.recent(watch, limit=50)
        found = [run for run in recent if run.state is RunState.FINISHED][:1]
    else:
        found = session.runs.starting_with(printable(name))
    if len(found) != 1:
        problem = f"`{name}` starts several runs' ids" if found else f"there is no run `{name}`"
        raise UserError(f"{problem}; `driftwatch runs` lists them")
    return found[0]

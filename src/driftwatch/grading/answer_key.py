"""All that must be true of one case's reply, and the grading of a reply against it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from driftwatch.grading.checks.base import (
    NO_ANSWER,
    Better,
    MalformedError,
    UndecidedError,
    UnfitError,
    View,
    is_unanswered,
)
from driftwatch.grading.clauses import Clause
from driftwatch.grading.judge import MAX_REASON_LENGTH, Judge
from driftwatch.grading.measures import measures_of
from driftwatch.grading.rubric import Criterion
from driftwatch.grading.subject import subject_of
from driftwatch.grading.values import shown
from driftwatch.records.attempts import CheckResult, Grade, Outcome
from driftwatch.records.calls import Reply
from driftwatch.records.cases import Case
from driftwatch.records.text import excerpt

# Both are put so that yes means pass, as in a rubric.
STATEMENT_QUESTIONS = {
    "must_mention": "Does the output convey the following, in any wording? {}",
    "unacceptable": "The following would be unacceptable: {}\nIs the output free of that?",
}


def statements(case: Case) -> list[tuple[str, str]]:
    """Each statement of meaning, after the name of the field that holds it."""
    return [
        (field, str(text).strip()) for field in STATEMENT_QUESTIONS for text in getattr(case, field)
    ]


@dataclass(frozen=True, slots=True)
class AnswerKey:
    case: Case
    digest: str
    clauses: tuple[Clause, ...]
    judge: Judge | None  # None where the case leaves nothing to a judge
    criteria: Mapping[str, Criterion]

    @property
    def judged(self) -> bool:
        return self.judge_calls > 0

    @property
    def judge_calls(self) -> int:
        """In one attempt whose rules all pass."""
        return sum(key.judge is not None for key in self.parts)

    @property
    def parts(self) -> tuple["AnswerKey", ...]:
        """The keys that make up this one. A conversation has one for each turn, then its own."""
        return (self,)

    def replies_to_parts(self, reply: Reply) -> list[tuple["AnswerKey", Reply]]:
        """Each part that the attempt reached, with the reply that it grades."""
        return [(self, reply)]

    @property
    def names(self) -> tuple[str, ...]:
        """Of the checks and criteria that can give a verdict on this case."""
        names = [clause.name for clause in self.clauses]
        names += [field for field, _ in statements(self.case)]
        return tuple(dict.fromkeys([*names, *self.criteria]))

    @property
    def measures(self) -> dict[str, Better]:
        """The checks and criteria that give a number, each with its good direction."""
        return measures_of(self.clauses, self.criteria)

    async def grade(self, reply: Reply) -> Grade:
        """Never raises. The judge is called only if every rule passes."""
        view = View(self.case, reply, reply.text)
        applied = [await _apply(clause, view) for clause in self.clauses]
        results = [result for result, _ in applied]
        if reply.unfinished:
            results.insert(0, CheckResult("unfinished", Outcome.FAIL, reply.unfinished))
        grade = _summed(results)
        if reply.malformed:
            reason = excerpt(reply.malformed, MAX_REASON_LENGTH)
            grade = Grade(Outcome.FAIL, (reason,), grade.checks, malformed=True)
        elif any(malformed for _, malformed in applied):
            grade = replace(grade, malformed=True)
        elif self.judge and grade.outcome is Outcome.PASS and is_unanswered(reply):
            grade = Grade(Outcome.FAIL, (NO_ANSWER,), grade.checks)
        elif self.judge and grade.outcome is Outcome.PASS:
            grade = await self._judged(self.judge, reply, results)
        if reply.cut_off and grade.outcome is Outcome.FAIL:
            grade = replace(grade, reasons=(*grade.reasons, "the reply stopped at the token limit"))
        if reply.blocked and grade.outcome is Outcome.FAIL:
            grade = replace(grade, reasons=(*grade.reasons, "the provider blocked the reply"))
        return view.calls.added_to(grade)

    async def _judged(self, judge: Judge, reply: Reply, results: list[CheckResult]) -> Grade:
        stated = {
            f"{field}_{number}": (field, text)
            for field in STATEMENT_QUESTIONS
            for number, text in enumerate(getattr(self.case, field), 1)
        }
        questions = {
            key: Criterion.model_construct(question=STATEMENT_QUESTIONS[field].format(text))
            for key, (field, text) in stated.items()
        }
        try:
            judgement = await judge.ask(
                subject_of(self.case, reply), {**questions, **self.criteria}
            )
        except Exception as error:
            reason = f"the judge gave no verdict: {_crash(error)}"
            return Grade(Outcome.ERROR, (reason,), tuple(results), judge_erred=True)
        verdicts = [
            _of_statement(result, *stated[result.name]) if result.name in stated else result
            for result in judgement.checks
        ]
        grade = _summed([*results, *verdicts])
        return replace(
            grade,
            reasons=(judgement.error,) if judgement.error else grade.reasons,
            judge_erred=judgement.error is not None,
            judge=judgement.identity,
            judge_usage=judgement.usage,
            fatal=judgement.fatal,
        )


async def _apply(clause: Clause, view: View) -> tuple[CheckResult, bool]:
    """The rule's result, and whether it found the reply malformed."""
    try:
        found = await clause.examine(view)
    except UnfitError as error:
        return CheckResult(clause.name, Outcome.FAIL, str(error)), isinstance(error, MalformedError)
    except UndecidedError as error:
        return CheckResult(clause.name, Outcome.ERROR, str(error)), False
    except Exception as error:  # no reply, however odd, may end a run
        return CheckResult(clause.name, Outcome.ERROR, _crash(error)), False
    if found.holds:
        return CheckResult(clause.name, Outcome.PASS, value=found.value), False
    return CheckResult(clause.name, Outcome.FAIL, found.fact, value=found.value), found.malformed


def _crash(error: Exception) -> str:
    return excerpt(f"{type(error).__name__}: {error}", MAX_REASON_LENGTH)


def _of_statement(result: CheckResult, field: str, text: str) -> CheckResult:
    if result.outcome is Outcome.ERROR:
        return replace(result, name=field)
    return replace(result, name=field, reason=": ".join(filter(None, (shown(text), result.reason))))


def _summed(results: list[CheckResult]) -> Grade:
    """A certain failure stands, even beside a check that could not decide."""
    failed = [result for result in results if result.outcome is Outcome.FAIL]
    erred = [result for result in results if result.outcome is Outcome.ERROR]
    outcome = Outcome.FAIL if failed else Outcome.ERROR if erred else Outcome.PASS
    reasons = (f"{each.name}: {each.reason or 'no reason given'}" for each in failed + erred)
    return Grade(outcome, tuple(dict.fromkeys(reasons)), tuple(results))

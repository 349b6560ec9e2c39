"""All that must be true of one case's reply, and the grading of a reply against it."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from driftwatch.documents.worker import Worker
from driftwatch.grading.checks.base import (
    Better,
    MalformedError,
    UndecidedError,
    UnfitError,
    View,
    merged,
)
from driftwatch.grading.clauses import Clause
from driftwatch.grading.judge import MAX_REASON_LENGTH, Judge
from driftwatch.grading.rubric import Criterion
from driftwatch.grading.subject import subject_of
from driftwatch.grading.values import shown
from driftwatch.records.attempts import GRADING_REVISION, CheckResult, Grade, Outcome
from driftwatch.records.calls import Reply
from driftwatch.records.cases import Case
from driftwatch.records.text import excerpt

# Both are put so that yes means pass, as in a rubric.
STATEMENT_QUESTIONS = {
    "must_mention": "Does the output convey the following, in any wording? {}",
    "unacceptable": "The following would be unacceptable: {}\nIs the output free of that?",
}

_EMPTY = "the reply is empty after the model's thinking or a tool's result"
_FEWEST_THINKING_TOKENS = 16  # an empty reply that took so many was thought about unseen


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
    worker: Worker = dataclasses.field(default_factory=Worker)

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
        checks = ({each.name: each.better} for each in self.clauses if each.better)
        scales = (name for name, criterion in self.criteria.items() if criterion.scale)
        return merged([*checks, dict.fromkeys(scales, "higher")])

    async def grade(self, reply: Reply, revision: int = GRADING_REVISION) -> Grade:
        """Never raises. The judge is called only if every rule passes.

        An earlier `revision` gives the verdict as it was before the later corrections.
        """
        return await self.grade_beside(self.clauses, reply, revision)

    async def keeps_rules(self, reply: Reply) -> bool:
        """Whether it passes with no judge."""
        return (await self.without_judge().grade(reply)).outcome is Outcome.PASS

    def without_judge(self) -> "AnswerKey":
        return replace(self, judge=None)

    async def grade_beside(self, rules: Sequence[Clause], reply: Reply, revision: int) -> Grade:
        """`rules` are all that read this reply, among which one may ask for it to be empty."""
        view = View(self.case, reply, reply.text, worker=self.worker, revision=revision)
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
        elif grade.outcome is Outcome.PASS and (lack := await self._lack_of_answer(view, rules)):
            grade = replace(lack, checks=grade.checks)
        elif self.judge and grade.outcome is Outcome.PASS:
            grade = await self._judged(self.judge, reply, results)
        if reply.cut_off and grade.outcome is Outcome.FAIL:
            grade = replace(grade, reasons=(*grade.reasons, "the reply stopped at the token limit"))
        if reply.blocked and grade.outcome is Outcome.FAIL:
            grade = replace(grade, reasons=(*grade.reasons, "the provider blocked the reply"))
        if reply.hint and grade.outcome is Outcome.FAIL:
            grade = replace(grade, reasons=(*grade.reasons, reply.hint))
        return view.calls.added_to(grade)

    async def _lack_of_answer(self, view: View, rules: Sequence[Clause]) -> Grade | None:
        """The grade of a reply that keeps every rule and yet tells the customer nothing."""
        try:
            if self.judge:
                await view.work(view.require_answer)
            if view.revision < 2 or not await view.work(lambda: _worked_for_nothing(view)):
                return None
        except UnfitError as error:
            return Grade(Outcome.FAIL, (str(error),))
        except UndecidedError as error:
            return Grade(Outcome.ERROR, (str(error),))
        is_wanted = [await rule.asks_for_no_text(view) for rule in rules]
        return None if any(is_wanted) else Grade(Outcome.FAIL, (_EMPTY,))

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


def _worked_for_nothing(view: View) -> bool:
    """Whether the model thought or got a tool's result, and then neither said nor did more."""
    reply = view.reply.turns[-1] if view.reply.turns else view.reply
    waiting = any(call.result is None for call in reply.tool_calls)
    if waiting or reply.diff or reply.blocked or reply.cut_off or view.answer.text.strip():
        return False
    thought = reply.text.strip() or (reply.usage.output_tokens or 0) >= _FEWEST_THINKING_TOKENS
    return bool(thought or reply.trace or reply.tool_calls)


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
    turns = [n for n, turn in enumerate(view.reply.turns, 1) for _ in turn.tool_calls]
    turn = turns[found.call] if turns and found.call is not None else None
    failed = CheckResult(clause.name, Outcome.FAIL, found.fact, value=found.value, turn=turn)
    return failed, found.malformed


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

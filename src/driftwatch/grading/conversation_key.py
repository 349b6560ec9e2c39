"""Grading a conversation: each turn by its own key, and then the whole."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from driftwatch.grading.answer_key import AnswerKey
from driftwatch.grading.checks.base import Better, merged
from driftwatch.grading.subject import context_of, input_text
from driftwatch.records.attempts import GRADING_REVISION, Grade, Outcome
from driftwatch.records.calls import Identity, Reply, Usage
from driftwatch.records.cases import Case, Turn


def case_of_turn(case: Case, turn: Turn) -> Case:
    """The turn as a case of its own."""
    return Case(
        case.case_id,
        case.category,
        turn.input,
        fixture=case.fixture,
        expected=turn.expected,
        must_mention=turn.must_mention,
        unacceptable=turn.unacceptable,
        checks=turn.checks,
        criteria=turn.criteria,
        judge_reads=case.judge_reads,
        reference=turn.reference,
        severity=case.severity,
        place=turn.place,
    )


@dataclass(frozen=True, slots=True)
class ConversationKey(AnswerKey):
    """It has no clauses or judge of its own: its parts have them."""

    turns: tuple[AnswerKey, ...] = ()
    whole: AnswerKey | None = None

    @property
    def parts(self) -> tuple[AnswerKey, ...]:
        return (*self.turns, self.whole) if self.whole else self.turns

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for key in self.parts for name in key.names))

    @property
    def measures(self) -> dict[str, Better]:
        return merged(key.measures for key in self.parts)

    def without_judge(self) -> AnswerKey:
        turns = tuple(key.without_judge() for key in self.turns)
        return replace(self, turns=turns, whole=self.whole and self.whole.without_judge())

    def replies_to_parts(self, reply: Reply) -> list[tuple[AnswerKey, Reply]]:
        """A turn's case then has the conversation so far as its input."""
        parts = []
        shared = input_text(self.case.input)
        history: list[Any] = [{"role": "variables", "content": shared}] if shared else []
        known: tuple[str, ...] = ()  # what earlier turns retrieved or were told by tools
        for key, said in zip(self.turns, reply.turns or (reply,), strict=False):
            given = key.case.input
            history += given if isinstance(given, list) else [{"role": "user", "content": given}]
            so_far = replace(key, case=replace(key.case, input=list(history)))
            parts.append((so_far, replace(said, context=(*known, *said.context))))
            history.append({"role": "assistant", "content": said.text})
            known += context_of(said)
        if self.whole and len(parts) == len(self.turns) and not reply.unfinished:
            parts.append((self.whole, reply))
        return parts

    async def grade(self, reply: Reply, revision: int = GRADING_REVISION) -> Grade:
        """The judge is called only if every rule of every turn passes."""
        parts = self.replies_to_parts(reply)
        last = len(self.turns)
        # The case's own rules read the last reply, and its criteria read all the replies.
        of_last = [clause for key in self.parts[last - 1 :] for clause in key.clauses]

        async def graded(key: AnswerKey, said: Reply, number: int) -> Grade:
            rules = self.turns[number - 1].clauses if number < last else of_last
            return await key.grade_beside(rules, said, revision)

        grades = [
            _of_turn(await graded(key.without_judge(), said, number), min(number, last))
            for number, (key, said) in enumerate(parts, 1)
        ]
        if all(grade.outcome is Outcome.PASS for grade in grades):
            for number, (key, said) in enumerate(parts, 1):
                if key.judge and not grades[-1].judge_erred:
                    judged = await graded(replace(key, clauses=()), said, number)
                    grades.append(_of_turn(judged, number if number <= last else None))
        return _combined(grades)


def _of_turn(grade: Grade, number: int | None) -> Grade:
    """A check that knows the turn of the tool call that failed it keeps that turn."""
    own = {f"{check.name}: {check.reason}": check.turn for check in grade.checks if check.turn}

    def placed(reason: str) -> str:
        turn = own.get(reason, number)
        return f"turn {turn}: {reason}" if turn else f"whole conversation: {reason}"

    return replace(
        grade,
        reasons=tuple(map(placed, grade.reasons)),
        checks=tuple(replace(check, turn=check.turn or number) for check in grade.checks),
    )


def _combined(grades: Sequence[Grade]) -> Grade:
    outcomes = {grade.outcome for grade in grades}
    worst = next(each for each in (Outcome.FAIL, Outcome.ERROR, Outcome.PASS) if each in outcomes)
    judges = [grade.judge for grade in grades if grade.judge]
    return Grade(
        worst,
        tuple(dict.fromkeys(reason for grade in grades for reason in grade.reasons)),
        tuple(check for grade in grades for check in grade.checks),
        malformed=any(grade.malformed for grade in grades),
        judge_erred=any(grade.judge_erred for grade in grades),
        judge=reduce(Identity.merged, judges) if judges else None,
        judge_usage=sum((grade.judge_usage for grade in grades), Usage()),
        fatal=any(grade.fatal for grade in grades),
    )

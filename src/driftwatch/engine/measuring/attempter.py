"""One attempt: call the target, grade the reply, and seal it if its case is the holdout's."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from driftwatch.engine.config.holdout import OpenHoldout
from driftwatch.engine.measuring import corrections
from driftwatch.grading.answer_key import AnswerKey
from driftwatch.records.attempts import Attempt, Grade, Outcome
from driftwatch.records.calls import CallError, Identity, Reply, Target, Usage
from driftwatch.records.clock import Clock
from driftwatch.records.codec import to_json

_HTTP_STATUS = re.compile(r"\bHTTP [45][0-9]{2}\b")  # all of a sealed error that may show


@dataclass(frozen=True, slots=True)
class Attempter:
    target: Target
    holdout: OpenHoldout | None
    clock: Clock
    earlier_revisions: Mapping[str, int] = field(default_factory=dict)  # by case

    async def make(self, key: AnswerKey, number: int, extra: bool) -> Attempt:
        answer = await self.target.call(replace(key.case.request, attempt=number))
        if isinstance(answer, CallError):
            grade = Grade(
                Outcome.ERROR, (answer.message,), fatal=answer.fatal, replayed=answer.replayed
            )
        else:
            grade = await key.grade(answer)
            if revision := self.earlier_revisions.get(key.case.case_id):
                grade = await corrections.marked(grade, key, answer, revision)
        return self.of(key, number, extra, grade, answer)

    def of(
        self,
        key: AnswerKey,
        number: int,
        extra: bool,
        grade: Grade,
        answer: Reply | CallError | None = None,
    ) -> Attempt:
        """With no answer, the attempt was never sent."""
        case, reply = key.case, answer if isinstance(answer, Reply) else None
        usage = answer.usage if answer else Usage()
        identity = reply.identity if reply else Identity(self.target.requested)
        attempt = Attempt(
            case.case_id, case.category, number, self.clock(), grade, usage, reply, identity, extra
        )
        if self.holdout and case.case_id in self.holdout.keys:
            return _sealed(attempt, self.holdout)
        return attempt


def _sealed(attempt: Attempt, holdout: OpenHoldout) -> Attempt:
    """The attempt with all that could quote its case encrypted."""
    grade = attempt.grade
    secret = json.dumps(to_json({"reply": attempt.reply, "grade": grade})).encode()
    reasons = []
    if grade.outcome is Outcome.ERROR:
        status = _HTTP_STATUS.search(" ".join(grade.reasons))
        reasons = [f"{status[0] if status else 'an error'} on a sealed case; its text is not shown"]
    bare = replace(
        grade, reasons=tuple(reasons), checks=tuple(replace(c, reason="") for c in grade.checks)
    )
    return replace(attempt, reply=None, grade=bare, sealed=holdout.public_key.encrypt(secret))

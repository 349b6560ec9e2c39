"""One try of one case, and how it was graded."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from driftwatch.records.calls import Identity, Reply, Usage

# Goes up with each release that corrects verdicts. Case digests stay, so that baselines do.
# 2: numbers in other scripts and notations, the dotted İ, broken tool calls, empty replies,
#    reasoning in the harmony format, and streamed calls that share an index.
GRADING_REVISION = 2


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    ERROR = "error"  # no evidence of quality: in no pass rate, and never hidden


@dataclass(frozen=True, slots=True)
class CheckResult:
    name: str  # the check's `name` or kind, or the criterion: never a case's text
    outcome: Outcome
    reason: str = ""
    judged: bool = False
    value: float | None = None  # where the check or the judge gives a number
    turn: int | None = None  # in a conversation, from 1; None where it judged the whole


@dataclass(frozen=True, slots=True)
class Grade:
    outcome: Outcome
    reasons: tuple[str, ...] = ()  # why it failed or erred
    checks: tuple[CheckResult, ...] = ()
    malformed: bool = False
    judge_erred: bool = False
    judge: Identity | None = None  # None where the judge was not called or never answered
    judge_usage: Usage = Usage()
    fatal: bool = False  # the judge's every further call would fail too
    replayed: bool = False  # the error is that a cache answered
    # It fails, but would pass as its baseline was graded. Comparisons with that count it a pass.
    corrected: bool = False


@dataclass(frozen=True, slots=True)
class Attempt:
    case_id: str
    category: str
    number: int  # from 1, within its case and run
    at: datetime
    grade: Grade
    usage: Usage
    reply: Reply | None = None  # None after an error, once pruned, and for a sealed case
    identity: Identity = Identity()
    extra: bool = False  # chosen by earlier results, so kept out of rates and history
    sealed: bytes | None = None  # a holdout attempt's reply and reasons, encrypted

    @property
    def outcome(self) -> Outcome:
        return self.grade.outcome

    @property
    def failing_turn(self) -> int | None:
        """The first turn of a conversation that failed, if one did."""
        turns = [c.turn for c in self.grade.checks if c.turn and c.outcome is Outcome.FAIL]
        if self.reply and self.reply.turns and self.reply.malformed:
            turns.append(len(self.reply.turns))
        return min(turns, default=None)

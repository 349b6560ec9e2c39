"""Attempts of several targets on the same cases, taking turns. Only their cost is stored."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from driftwatch.engine.config.holdout import OpenHoldout
from driftwatch.engine.context import Context
from driftwatch.engine.measuring.attempter import Attempter
from driftwatch.engine.measuring.paid_calls import PaidCalls, Progress, first_reason
from driftwatch.engine.measuring.spending import Spender
from driftwatch.grading.answer_key import AnswerKey
from driftwatch.records.attempts import Attempt, Grade, Outcome
from driftwatch.records.calls import Target, Usage
from driftwatch.records.counts import CaseCounts, Tally, left_out, with_attempt
from driftwatch.records.runs import Reason
from driftwatch.records.text import moment

_CASES_TO_GIVE_UP = 5  # on a target that has answered none of them
_NOT_BASELINED = Grade(Outcome.ERROR, ("the case has no baseline",))


@dataclass(eq=False, slots=True)
class Side:
    """The watch's target, or a candidate."""

    target: Target
    # By case. A case is entered only when every side has made all its attempts of it.
    planned: dict[str, list[Attempt]] = field(default_factory=dict)
    extra: dict[str, list[Attempt]] = field(default_factory=dict)
    calls: int = 0  # to this target, whether or not their case was finished
    refused: str | None = None  # why every further call to it would fail

    def attempts(self, case_ids: Iterable[str]) -> list[Attempt]:
        return [attempt for case_id in case_ids for attempt in self.planned[case_id]]


class _Job(NamedTuple):
    key: AnswerKey
    side: Side
    number: int


def counts_of(attempts: Sequence[Attempt]) -> CaseCounts:
    """Of one case. As in a run, a case on which the judge erred has no verdict."""
    counts = CaseCounts("", "")
    for attempt in attempts:
        counts = with_attempt(counts, attempt)
    return left_out(counts) if any(each.grade.judge_erred for each in attempts) else counts


class SideBySide:
    def __init__(
        self,
        context: Context,
        keys: Mapping[str, AnswerKey],
        holdout: OpenHoldout | None,
        max_calls: int | None,
        progress: Progress,
    ) -> None:
        self.target = Side(context.watch.target)
        self.calls = self.judge_calls = 0
        self.target_gone: Reason | None = None  # once set, the baseline stands in for the target
        self._context, self._keys, self._holdout = context, keys, holdout
        self._max_calls, self._progress = max_calls, progress
        self._paid = PaidCalls(context, lambda *_: None, Spender.COMPARISON)

    @property
    def stopped(self) -> Reason | None:
        return self._paid.stopped

    async def measure(
        self,
        candidates: Sequence[Side],
        case_ids: Sequence[str],
        repeats: int,
        *,
        extra: bool = False,
    ) -> None:
        """Try each case so many times on the target and on each of the candidates."""
        sides = [*([] if self.target_gone else [self.target]), *candidates]
        affordable = self._affordable(case_ids, repeats * len(sides))
        made: dict[tuple[str, Side], list[Attempt]] = {}

        async def attempt(job: _Job) -> Attempt:
            done = await self._attempt(job, extra)
            made.setdefault((done.case_id, job.side), []).append(done)
            return done

        await self._paid.make(
            self._jobs(sides, affordable, repeats),
            attempt,
            lambda job: job.key.case.expected_calls + job.key.judge_calls,
        )
        for case_id in affordable:
            if all(len(made.get((case_id, side), ())) == repeats for side in sides):
                for side in sides:
                    (side.extra if extra else side.planned)[case_id] = made[case_id, side]
                if self.target_gone:
                    (self.target.extra if extra else self.target.planned)[case_id] = self._approved(
                        case_id
                    )
        if len(affordable) < len(case_ids) and not self.stopped:
            self._paid.stopped = Reason("cap", f"the cap of {self._max_calls:,} calls was reached")

    def fall_back_if_target_is_gone(self, is_last_batch: bool) -> bool:
        """Where it has answered nothing, as a retired model does, the baseline takes its place."""
        target, baseline = self.target, self._context.watch.baseline
        attempts = target.attempts(target.planned)
        enough = target.refused or is_last_batch or len(target.planned) >= _CASES_TO_GIVE_UP
        if not (baseline and attempts and enough and self._may_fall_back()):
            return False
        self.target_gone = Reason(
            "against_baseline",
            f"the target gave only errors, so this compares with its baseline of "
            f"{moment(baseline.recorded)}: {first_reason(attempts[0])}",
        )
        target.planned = {case_id: self._approved(case_id) for case_id in target.planned}
        return True

    def _may_fall_back(self) -> bool:
        attempts = self.target.attempts(self.target.planned)
        answered = any(
            each.outcome is not Outcome.ERROR or each.grade.judge_erred for each in attempts
        )
        return bool(self._context.watch.baselined) and not (answered or self.target_gone)

    def _approved(self, case_id: str) -> list[Attempt]:
        """The baseline's counts of the case, as attempts that cost nothing and have no reply."""
        watch, key = self._context.watch, self._keys[case_id]
        assert watch.baseline
        known = (watch.baselined, *(each.holdout for each in watch.baseline.holdout))
        found = (own[case_id] for own in known if case_id in own)
        passed, failed = next((c.tally for c in found if c.digest == key.digest), Tally())
        grades = [Grade(Outcome.PASS)] * passed + [Grade(Outcome.FAIL)] * failed
        at, model = watch.baseline.recorded, watch.baseline.target
        return [
            Attempt(case_id, key.case.category, number, at, grade, Usage(), identity=model)
            for number, grade in enumerate(grades or [_NOT_BASELINED], 1)
        ]

    def _affordable(self, case_ids: Sequence[str], attempts: int) -> Sequence[str]:
        calls = self.calls
        for index, case_id in enumerate(case_ids):
            calls += attempts * self._keys[case_id].case.expected_calls
            if self._max_calls is not None and calls > self._max_calls:
                return case_ids[:index]
        return case_ids

    def _jobs(self, sides: Sequence[Side], case_ids: Sequence[str], repeats: int) -> list[_Job]:
        """The sides take turns to go first, so that neither always meets a warm cache."""
        jobs = []
        for index, case_id in enumerate(case_ids, len(self.target.planned)):
            earlier = len(self.target.planned.get(case_id, ()))
            for repeat in range(repeats):
                first = (index + repeat) % len(sides)
                for side in (*sides[first:], *sides[:first]):
                    jobs.append(_Job(self._keys[case_id], side, earlier + repeat + 1))
        return jobs

    async def _attempt(self, job: _Job, extra: bool) -> Attempt:
        side = job.side
        attempter = Attempter(side.target, self._holdout, self._context.clock)
        attempt = await attempter.make(job.key, job.number, extra)
        side.calls += attempt.usage.calls
        self.calls += attempt.usage.calls
        self.judge_calls += attempt.grade.judge_usage.calls
        self._progress.made(attempt)
        can_go_on = side is not self.target or self._may_fall_back()
        if attempt.grade.fatal and not attempt.grade.judge_erred and can_go_on:
            # One candidate's refused key must not stop the others.
            side.refused = first_reason(attempt)
            return replace(attempt, grade=replace(attempt.grade, fatal=False))
        return attempt

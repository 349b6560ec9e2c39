"""The judge's verdicts on labelled items. They are kept in the store, never with the labels."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from driftwatch.calibration.questions import judge_of, questions, shown
from driftwatch.config.watch import Watch
from driftwatch.grading.judge import Judgement
from driftwatch.grading.rubric import Criterion
from driftwatch.measuring import spending
from driftwatch.measuring.sampler import Progress
from driftwatch.records.attempts import Attempt, CheckResult, Grade, Outcome
from driftwatch.records.calls import Identity, Usage
from driftwatch.records.digests import digest_of
from driftwatch.records.faults import StoreError
from driftwatch.records.runs import Reason
from driftwatch.state.context import Context
from driftwatch.store.memory import Key
from driftwatch.store.session import Session
from driftwatch.suites.labels import Item, Labels

# Who graded. Each has a place of its own, so that a trial of another rubric displaces nothing.
DAEMON, REPORT, GATE = "daemon", "report", "gate"

_FLUSH_SECONDS = 1.0
_ERRORS_IN_AN_OUTAGE = 10


@dataclass(frozen=True, slots=True)
class Verdicts:
    setup: str
    at: datetime  # when the oldest of them was asked for
    judge: Identity | None = None
    answers: Mapping[str, tuple[CheckResult, ...]] = field(default_factory=dict)  # by `Task.key`
    problem: Reason | None = None  # why some items have no answer


_KEPT: Key[Verdicts] = Key("judge_verdicts", Verdicts)


@dataclass(frozen=True, slots=True)
class Task:
    """One call of the judge, which as in a run covers all of the item's criteria."""

    item: Item
    questions: Mapping[str, Criterion]
    key: str  # changes when the item's text is edited, or it gains a criterion


def setup_of(watch: Watch) -> str:
    """A digest of all in the config that shapes a verdict."""
    target, rubric = judge_of(watch).target, watch.rubric
    return digest_of(
        [target.requested, dict(target.setup), rubric and [rubric.version, rubric.digest]]
    )


def tasks_of(watch: Watch, labels: Labels) -> dict[str, Task]:
    """By item, for those on which people agree."""
    judge, tasks = judge_of(watch), {}
    labelled: dict[str, list[str]] = {}
    for item_id, criterion in labels.truths:
        labelled.setdefault(item_id, []).append(criterion)
    for item_id, criteria in labelled.items():
        item = labels.items[item_id]
        if questions(judge, item, criteria):
            asked = questions(judge, item, (*item.criteria, *criteria))
            tasks[item_id] = Task(item, asked, digest_of([item_id, item.content_id(), list(asked)]))
    return tasks


def latest(session: Session, watch: Watch, graders: Iterable[str]) -> Verdicts | None:
    """The newest that were given under today's judge settings and rubric."""
    kept = (session.memory.get(watch.name, _KEPT.of(grader)) for grader in graders)
    alike = [each for each in kept if each and each.setup == setup_of(watch)]
    return max(alike, key=lambda each: (each.at, len(each.answers)), default=None)


def keep(session: Session, watch: str, grader: str, verdicts: Verdicts) -> None:
    session.memory.put(watch, _KEPT.of(grader), verdicts)


class Grading:
    """Puts labelled items to the judge, within the watch's concurrency and budget."""

    def __init__(
        self,
        context: Context,
        grader: str,
        progress: Progress | None = None,
        still_here: Callable[[Session], None] | None = None,
    ) -> None:
        self._context = context
        self._watch = context.watch
        self._grader = grader
        self._progress = progress or Progress()
        self._still_here = still_here
        self._unsaved: list[Judgement] = []
        self._saving = asyncio.Lock()
        self._spent = Usage()
        self._calls_in_flight = 0
        self._errors_in_a_row = 0
        self._stopped: Reason | None = None

    async def grade(self, labels: Labels, earlier: Verdicts | None = None) -> Verdicts:
        """Verdicts on every labelled item. Those that `earlier` holds are not asked for again."""
        watch, tasks = self._watch, tasks_of(self._watch, labels).values()
        known = earlier.answers if earlier else {}
        answers = {task.key: known[task.key] for task in tasks if task.key in known}
        start = earlier if earlier and answers else Verdicts(setup_of(watch), self._context.clock())
        owed = [task for task in tasks if task.key not in answers]
        judge, problem, turns = start.judge, None, iter(owed)

        async def work() -> None:
            nonlocal judge, problem
            for task in turns:
                if (judgement := await self._ask(task)) is None:
                    return
                if judgement.identity:
                    judge = judgement.identity.merged(judge or judgement.identity)
                    answers[task.key] = judgement.checks
                else:
                    problem = Reason("errors", judgement.error or "")
                self._progress.made(self._as_attempt(task, judgement))

        self._progress.planned(len(owed), extra=False)
        await self._save()
        try:
            async with asyncio.TaskGroup() as group:
                saver = group.create_task(self._save_regularly())
                workers = range(min(watch.settings.concurrency, len(owed)))
                await asyncio.gather(*(group.create_task(work()) for _ in workers))
                saver.cancel()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        finally:
            with suppress(StoreError):  # the calls were paid for, even if it was cut off
                await asyncio.shield(self._save())
        return replace(start, judge=judge, answers=answers, problem=self._stopped or problem)

    async def _ask(self, task: Task) -> Judgement | None:
        """None once there is no use in asking."""
        async with self._watch.slots:
            committed = self._spent + Usage(self._calls_in_flight)
            if reached := spending.cap_reached(self._watch.settings, committed):
                self._stopped = Reason("budget", reached)
            if self._stopped:
                return None
            self._calls_in_flight += 1
            judgement = await judge_of(self._watch).ask(shown(task.item), task.questions)
            self._calls_in_flight -= 1
        self._spent += judgement.usage
        self._unsaved.append(judgement)
        self._errors_in_a_row = 0 if judgement.identity else self._errors_in_a_row + 1
        if judgement.fatal or self._errors_in_a_row >= _ERRORS_IN_AN_OUTAGE:
            self._stopped = Reason("stopped", judgement.error or "")
        return judgement

    def _as_attempt(self, task: Task, judgement: Judgement) -> Attempt:
        failed = any(check.outcome is Outcome.FAIL for check in judgement.checks)
        outcome = Outcome.ERROR if judgement.error else Outcome.FAIL if failed else Outcome.PASS
        item = task.item
        return Attempt(item.id, item.category, 1, self._context.clock(), Grade(outcome), Usage())

    async def _save_regularly(self) -> None:
        while True:
            await asyncio.sleep(_FLUSH_SECONDS)
            await asyncio.shield(self._save())

    async def _save(self) -> None:
        async with self._saving:
            batch, self._unsaved = self._unsaved, []
            spent = await self._context.store.writing(lambda session: self._count(session, batch))
            self._spent = sum((each.usage for each in self._unsaved), spent)

    def _count(self, session: Session, batch: list[Judgement]) -> Usage:
        """Gives what the watch has spent today."""
        name, day = (
            self._watch.name,
            spending.budget_day(self._watch.settings, self._context.clock()),
        )
        if self._still_here:
            self._still_here(session)
        if batch:
            amounts = spending.day_amounts(day, (each.usage for each in batch))
            if self._grader == DAEMON:
                amounts |= spending.call_amounts("judge", (j.usage for j in batch if j.identity))
            session.totals.add(name, amounts)
        return spending.spent_on(session, name, day)

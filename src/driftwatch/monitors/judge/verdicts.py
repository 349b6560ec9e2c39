"""The judge's verdicts on labelled items. They are kept in the store, never with the labels."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.engine.measuring.paid_calls import PaidCalls, Progress
from driftwatch.engine.measuring.spending import Spender
from driftwatch.grading.rubric import Criterion
from driftwatch.monitors.judge.questions import judge_of, questions, shown
from driftwatch.records.attempts import Attempt, CheckResult, Grade, Outcome
from driftwatch.records.calls import Identity, Usage
from driftwatch.records.digests import digest_of
from driftwatch.records.names import suite_of
from driftwatch.records.runs import Reason
from driftwatch.store.memory import Key
from driftwatch.store.session import Session
from driftwatch.suites.labels import Item, Labels

# Who graded. Each has a place of its own, so that a trial of another rubric displaces nothing.
DAEMON, REPORT, GATE = "daemon", "report", "gate"
UNFINISHED = "unfinished"  # the daemon's so far, kept in case it is cut off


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
    kept = (session.memory.get(watch.suite_name, _KEPT.of(grader)) for grader in graders)
    alike = [each for each in kept if each and each.setup == watch.judge_digest]
    return max(alike, key=lambda each: (each.at, len(each.answers)), default=None)


def keep(session: Session, watch: str, grader: str, verdicts: Verdicts | None) -> None:
    session.memory.put(suite_of(watch), _KEPT.of(grader), verdicts)


async def grade(
    context: Context,
    grader: str,
    labels: Labels,
    earlier: Verdicts | None = None,
    progress: Progress | None = None,
    on_save: Callable[[Session, Verdicts], None] = lambda *_: None,
) -> Verdicts:
    """Verdicts on every labelled item. Those that `earlier` holds are not asked for again.

    `on_save` is given the verdicts so far, at least once a second.
    """
    watch, tasks = context.watch, tasks_of(context.watch, labels).values()
    known, progress = earlier.answers if earlier else {}, progress or Progress()
    answers = {task.key: known[task.key] for task in tasks if task.key in known}
    start = earlier if earlier and answers else Verdicts(watch.judge_digest, context.clock())
    found = replace(start, problem=None)

    async def ask(task: Task) -> Attempt:
        nonlocal found
        item, judgement = task.item, await judge_of(watch).ask(shown(task.item), task.questions)
        outcome, model = Outcome.ERROR, judgement.identity
        if model:
            answers[task.key] = judgement.checks
            found = replace(found, judge=model.merged(found.judge or model))
            failed = any(check.outcome is Outcome.FAIL for check in judgement.checks)
            outcome = Outcome.FAIL if failed else Outcome.PASS
        else:
            found = replace(found, problem=Reason("errors", judgement.error or ""))
        reasons, usage = (judgement.error or "",), judgement.usage
        result = Grade(outcome, reasons, judge=model, judge_usage=usage, fatal=judgement.fatal)
        attempt = Attempt(item.id, item.category, 1, context.clock(), result, Usage())
        progress.made(attempt)
        return attempt

    def save(session: Session, *_: object) -> None:
        on_save(session, replace(found, answers=dict(answers)))

    calls = PaidCalls(context, save, Spender.DAEMON if grader == DAEMON else Spender.COMMAND)
    missing = [task for task in tasks if task.key not in answers]
    progress.planned(len(missing), extra=False)
    await calls.make(missing, ask)
    return replace(found, answers=answers, problem=calls.stopped or found.problem)

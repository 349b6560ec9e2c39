"""What is asked about an item. People and the judge are asked the same."""

from collections.abc import Iterable

from driftwatch.engine.config.watch import Watch
from driftwatch.grading.answer_key import STATEMENT_QUESTIONS, AnswerKey
from driftwatch.grading.judge import Judge
from driftwatch.grading.rubric import Criterion
from driftwatch.grading.subject import Subject
from driftwatch.records.faults import UserError
from driftwatch.suites.labels import OVERALL, Item


def judge_of(watch: Watch) -> Judge:
    if watch.judge is None:
        raise UserError(
            f"the watch `{watch.name}` has no `judge`, so there is nothing to calibrate",
            watch.project.place("watches", watch.name),
        )
    return watch.judge


def criteria_in_use(watch: Watch) -> list[str]:
    """Those on which the judge grades tuned cases. Each kind of statement counts as one."""
    return list(dict.fromkeys(name for key in watch.keys.values() for name in judged(key)))


def judged(key: AnswerKey) -> tuple[str, ...]:
    names: list[str] = []
    for part in (part for part in key.parts if part.judge):
        names += [field for field in STATEMENT_QUESTIONS if getattr(part.case, field)]
        names += part.criteria
    return tuple(dict.fromkeys(names))


def shown(item: Item) -> Subject:
    return Subject(item.input, item.output, item.reference, item.context, item.actions, item.trace)


def questions(judge: Judge, item: Item, names: Iterable[str]) -> dict[str, Criterion]:
    """By the names that the judge is given, as in a run. Those that left the rubric have none."""
    wanted, rubric = set(names), judge.criteria()
    if OVERALL in wanted and OVERALL not in rubric:
        wanted |= {
            name for name, each in rubric.items() if item.reference or not each.needs_reference
        }
    stated = {
        f"{field}_{number}": Criterion.model_construct(question=form.format(text))
        for field, form in STATEMENT_QUESTIONS.items()
        for number, text in enumerate(getattr(item, field) if field in wanted else (), 1)
    }
    return stated | {name: each for name, each in rubric.items() if name in wanted}

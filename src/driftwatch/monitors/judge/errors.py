"""The judge's errors on whole replies, from the labels that can speak for a pass rate."""

from dataclasses import dataclass

from driftwatch.engine.config.watch import Watch
from driftwatch.monitors.judge.questions import criteria_in_use, judge_of, questions
from driftwatch.monitors.judge.state import CALIBRATION
from driftwatch.monitors.judge.verdicts import Verdicts, tasks_of
from driftwatch.records.attempts import Outcome
from driftwatch.records.judge_errors import Corrected, JudgeErrors, errors_of, judged_part
from driftwatch.records.runs import Run
from driftwatch.stats.cause import new_models
from driftwatch.store.memory import Key
from driftwatch.store.session import Session
from driftwatch.suites.labels import OVERALL, Item, Labels


@dataclass(frozen=True, slots=True)
class _Measured:
    """The errors, and the judge that made them."""

    setup: str
    rubric_version: str | None
    served: tuple[str, ...]
    errors: tuple[JudgeErrors, ...]


_KEPT: Key[_Measured] = Key("judge_errors", _Measured)


def by_model(watch: Watch, labels: Labels, found: Verdicts) -> tuple[JudgeErrors, ...]:
    """By the models that gave the replies."""
    labelled: dict[tuple[str, ...], list[tuple[bool, bool, float]]] = {}
    in_use = set(criteria_in_use(watch))
    for task in tasks_of(watch, labels).values():
        item = task.item
        outcomes = {check.outcome for check in found.answers.get(task.key, ())}
        people = _peoples_verdict(watch, labels, item, in_use)
        # Samples drawn before weights were kept hold too many fails, by an unknown amount.
        weight = 1.0 if item.weight is None and item.case_id is None else item.weight
        if outcomes and Outcome.ERROR not in outcomes and people is not None and weight:
            judge = Outcome.FAIL not in outcomes
            labelled.setdefault(item.models, []).append((people, judge, weight))
    return tuple(errors_of(own, models) for models, own in sorted(labelled.items()))


def keep(session: Session, watch: Watch, labels: Labels, found: Verdicts) -> None:
    """For `corrected`. A trial of another rubric does not displace those of the daemon's judge."""
    if _is_daemons(session, watch.name, found.setup):
        version = watch.rubric.version if watch.rubric else None
        served = found.judge.served if found.judge else ()
        measured = _Measured(found.setup, version, served, by_model(watch, labels, found))
        session.memory.put(watch.name, _KEPT, measured)


def corrected(session: Session, run: Run) -> Corrected | None:
    """The run's pass rate, corrected. None unless the judge that graded it has been measured."""
    if not (run.measured and run.judge and (kept := session.memory.get(run.watch, _KEPT))):
        return None
    if (
        not kept.errors
        or kept.rubric_version != run.rubric_version
        or new_models(kept.served, run.judge)
        or not _is_daemons(session, run.watch, kept.setup)
    ):
        return None
    from driftwatch.monitors.judge.correction import corrected_rate  # which loads NumPy

    judged = judged_part(session.runs.counts(run.id).values())
    return corrected_rate(run.score.tally, judged, kept.errors, run.target.served)


def _is_daemons(session: Session, watch: str, setup: str) -> bool:
    """True also where no daemon uses the store."""
    state = session.memory.get(watch, CALIBRATION)
    return state is None or state.setup == setup


def _peoples_verdict(watch: Watch, labels: Labels, item: Item, in_use: set[str]) -> bool | None:
    """None until every criterion that applies to the reply has a label."""
    if (item.id, OVERALL) in labels.truths:
        return labels.truths[item.id, OVERALL]
    judge = judge_of(watch)
    needed = {name for name in item.criteria if questions(judge, item, [name])}
    if item.case_id is None:  # imported, perhaps for only one criterion of several
        needed |= in_use & questions(judge, item, [OVERALL]).keys()
    truths = [labels.truths.get((item.id, name)) for name in needed]
    return None if None in truths or not truths else all(truths)

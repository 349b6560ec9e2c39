"""Choosing stored replies for people to label."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from driftwatch.engine.config.watch import Watch
from driftwatch.grading.subject import subject_of
from driftwatch.monitors.judge.draw import Graded, draw
from driftwatch.monitors.judge.questions import judged
from driftwatch.monitors.judge.state import CALIBRATION, TARGET_REPLIES, CalibrationState
from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.cases import Tier
from driftwatch.records.counts import digests_of
from driftwatch.records.runs import Run
from driftwatch.store.session import Session
from driftwatch.suites.labels import Item

_RUNS_OF_A_TIER = 60
_LATEST_RUNS = 3  # of a tier: those that show what the target replies now
_MOST_ATTEMPTS = 20_000


def choose(
    session: Session, watch: Watch, size: int, known: Collection[str], now: datetime
) -> list[Item]:
    """Up to `size` of the store's replies whose ids are not `known`."""
    runs = _runs(session, watch, session.memory.get(watch.name, CALIBRATION), _RUNS_OF_A_TIER)
    return draw(_graded(session, watch, runs, now), size, known)


def choose_among(
    watch: Watch, attempts: Iterable[Attempt], size: int, known: Collection[str], now: datetime
) -> list[Item]:
    """The same, from attempts of today's tuned cases that are not in the store."""
    return draw((each for a in attempts for each in _of_attempt(watch, a, now)), size, known)


def latest_ids(
    session: Session,
    watch: Watch,
    state: CalibrationState,
    now: datetime,
    unfinished: Run | None = None,
) -> set[str]:
    """The item ids of the latest replies that a sample could draw.

    `unfinished` is a run of today's cases whose attempts are stored, but not yet its result.
    """
    runs = [*([unfinished] if unfinished else []), *_runs(session, watch, state, _LATEST_RUNS)]
    return {each.item.id for each in _graded(session, watch, runs, now, unfinished)}


def _runs(session: Session, watch: Watch, state: CalibrationState | None, limit: int) -> list[Run]:
    """Judged runs, newest first. While a change of replies needs labels, only those since it."""
    since = state.replies_changed_at if state and TARGET_REPLIES in state.due else None
    runs = [
        run
        for tier in (Tier.FULL, Tier.SMOKE)
        for run in session.runs.recent(watch.history_names, tier=tier, since=since, limit=limit)
        if run.judge
    ]
    return sorted(runs, key=lambda run: run.started_at, reverse=True)


def _graded(
    session: Session,
    watch: Watch,
    runs: Sequence[Run],
    now: datetime,
    unfinished: Run | None = None,
) -> Iterator[Graded]:
    """The runs' judged replies to tuned cases, from the model that served the first of them."""
    read = 0
    for run in runs:
        # The store keeps no inputs, so a reply is of use only while its case is unchanged.
        digests = watch.digests if run is unfinished else digests_of(session.runs.counts(run.id))
        unchanged = [
            case_id
            for case_id, digest in digests.items()
            if (key := watch.keys.get(case_id)) and key.judged and key.digest == digest
        ]
        for attempt in session.attempts.of_run(run.id, unchanged):
            read += 1
            if set(attempt.identity.served) <= set(runs[0].target.served):
                yield from _of_attempt(watch, attempt, now)
        if read >= _MOST_ATTEMPTS:
            return


def _of_attempt(watch: Watch, attempt: Attempt, now: datetime) -> Iterator[Graded]:
    """An item for each call to the judge: in a conversation, each judged turn and the whole."""
    key, reply, grade = watch.keys[attempt.case_id], attempt.reply, attempt.grade
    if not reply or grade.judge_erred or not any(check.judged for check in grade.checks):
        return
    for number, (part, said) in enumerate(key.replies_to_parts(reply), 1):
        if not part.judge:
            continue
        case, subject = part.case, subject_of(part.case, said)
        item = Item(
            "",
            subject.input,
            subject.output,
            judged(part),
            now,
            subject.reference,
            subject.context,
            subject.actions,
            subject.trace,
            case.must_mention,
            case.unacceptable,
            case.category,
            "critical" if case.category in watch.bars.critical else case.severity,
            case.case_id,
            attempt.identity.served,
        )
        turn = number if number <= len(key.case.turns) else None
        failed = frozenset(
            check.name
            for check in grade.checks
            if check.judged and check.turn == turn and check.outcome is Outcome.FAIL
        )
        yield Graded(replace(item, id=item.content_id()), failed)

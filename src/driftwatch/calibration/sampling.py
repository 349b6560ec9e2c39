"""Choosing stored replies for people to label: a mix, since a judge errs most on the rare ones."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice, zip_longest
from typing import TypeVar

from driftwatch.calibration.questions import judged
from driftwatch.calibration.state import CALIBRATION, TARGET_REPLIES, CalibrationState
from driftwatch.config.watch import Watch
from driftwatch.grading.subject import subject_of
from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.calls import Reply
from driftwatch.records.cases import Tier
from driftwatch.records.counts import digests_of
from driftwatch.records.runs import Run
from driftwatch.store.session import Session
from driftwatch.suites.labels import Item

T = TypeVar("T")

_RUNS_OF_A_TIER = 60
_LATEST_RUNS = 3  # of a tier: those that show what the target replies now
_MOST_ATTEMPTS = 20_000
_KEPT_OF_A_CASE = 50  # of each verdict


@dataclass(frozen=True, slots=True)
class _Graded:
    item: Item
    failed: frozenset[str]  # the criteria on which the judge failed it


def choose(
    session: Session, watch: Watch, size: int, known: Collection[str], now: datetime
) -> list[Item]:
    """Up to `size` replies whose ids are not `known`, in an order that tells nothing.

    Fails, passes and the replies of unsteady cases take turns; within each, so do the categories
    and failed criteria; within those, the cases.
    """
    graded: dict[str, _Graded] = {}
    verdicts: dict[str | None, set[bool]] = {}
    runs = _runs(session, watch, session.memory.get(watch.name, CALIBRATION), _RUNS_OF_A_TIER)
    for each in _graded(session, watch, runs, now):
        graded.setdefault(each.item.id, each)
        verdicts.setdefault(each.item.case_id, set()).add(bool(each.failed))
    fresh = [graded[i] for i in sorted(graded) if i not in known]
    by_case = _in_turn((each, (each.item.case_id, each.failed)) for each in fresh)
    by_category = _in_turn((each, (each.item.category, each.failed)) for each in by_case)
    mixed = _in_turn(
        (each, (bool(each.failed), len(verdicts[each.item.case_id]))) for each in by_category
    )
    return sorted((each.item for each in islice(mixed, size)), key=lambda item: item.id)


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


def _in_turn(grouped: Iterable[tuple[T, Hashable]]) -> Iterator[T]:
    groups: dict[Hashable, list[T]] = {}
    for each, group in grouped:
        groups.setdefault(group, []).append(each)
    return (each for turn in zip_longest(*groups.values()) for each in turn if each is not None)


def _runs(session: Session, watch: Watch, state: CalibrationState | None, limit: int) -> list[Run]:
    """Judged runs, newest first. While a change of replies needs labels, only those since it."""
    since = state.replies_changed_at if state and TARGET_REPLIES in state.due else None
    runs = [
        run
        for tier in (Tier.FULL, Tier.SMOKE)
        for run in session.runs.recent(watch.name, tier=tier, since=since, limit=limit)
        if run.judge
    ]
    return sorted(runs, key=lambda run: run.started_at, reverse=True)


def _graded(
    session: Session,
    watch: Watch,
    runs: Sequence[Run],
    now: datetime,
    unfinished: Run | None = None,
) -> Iterator[_Graded]:
    """The runs' judged replies to tuned cases, from the model that served the first of them."""
    kept: dict[tuple[str, frozenset[str]], set[str]] = {}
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
            checks = [check for check in attempt.grade.checks if check.judged]
            if not (attempt.reply and checks) or attempt.grade.judge_erred:
                continue
            if not set(attempt.identity.served) <= set(runs[0].target.served):
                continue
            for each in _of_attempt(watch, attempt, attempt.reply, now):
                alike = kept.setdefault((attempt.case_id, each.failed), set())
                if each.item.id not in alike and len(alike) < _KEPT_OF_A_CASE:
                    alike.add(each.item.id)
                    yield each
        if read >= _MOST_ATTEMPTS:
            return


def _of_attempt(watch: Watch, attempt: Attempt, reply: Reply, now: datetime) -> Iterator[_Graded]:
    """An item for each call to the judge: in a conversation, each judged turn and the whole."""
    key = watch.keys[attempt.case_id]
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
            for check in attempt.grade.checks
            if check.judged and check.turn == turn and check.outcome is Outcome.FAIL
        )
        yield _Graded(replace(item, id=item.content_id()), failed)

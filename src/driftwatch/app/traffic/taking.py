"""Taking traffic into the store, giving it back, and deleting it in time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from driftwatch.engine.config import holdout
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.records.cases import Case
from driftwatch.records.faults import MOST_FAULTS_SHOWN, Fault, Place, UserError
from driftwatch.records.traffic import HAPPY, UNHAPPY, USER, Block, Conversation
from driftwatch.store.database import Store
from driftwatch.store.memory import Key
from driftwatch.store.session import Session
from driftwatch.suites.cases import read_cases
from driftwatch.suites.discovery import find_case_files
from driftwatch.traffic import ledger, results, sampling
from driftwatch.traffic.blocking import Blocklist, Match, beginning_blocks, text_blocks, texts_sent
from driftwatch.traffic.intake import Intake, Tally, block, lock_of, secret_of
from driftwatch.traffic.log_files import LogFile

_BLOCKED_BATCH: Key[bool] = Key("traffic_blocked_batch", bool)
_SEALED_ANYWHERE_FROM = 3  # words. Fewer would be found in many customers' sentences.
_DELETED_AT_ONCE = 2000
_FEEDBACK = {HAPPY: "positive", UNHAPPY: "negative"}


@dataclass(slots=True)
class Added(Tally):
    unreadable: int = 0
    without_text: int = 0
    faults: list[Fault] = field(default_factory=list)  # the first few


def open_intake(watch: Watch, store: Store) -> Intake:
    """Make sure that the project's own calls are known, before anything is taken in."""
    name = watch.suite_name
    with store.write(lock_of(name)) as session:
        secret = secret_of(session, name)
    sealed, batches = _sealed_cases(watch, store)
    block_sealed(watch, store, sealed, batches)
    blocks = text_blocks(secret, _tuned_texts(watch), anywhere_from=float("inf"))
    with store.write(lock_of(name)) as session:
        block(session, name, blocks - session.traffic(name).blocks())
    return Intake(name, watch.settings.traffic.keep)


def block_sealed(
    watch: Watch, store: Store, cases: Sequence[Case], batches: Sequence[Path]
) -> None:
    """Keep these cases' texts out of the traffic, and remove what holds them already."""
    name = watch.suite_name
    with store.write(lock_of(name)) as session:
        secret = secret_of(session, name)
        blocks = text_blocks(secret, texts_sent(cases), anywhere_from=_SEALED_ANYWHERE_FROM)
        blocks |= beginning_blocks(secret, texts_sent(cases))
        block(session, name, blocks - session.traffic(name).blocks())
        new = [path for path in batches if not _is_blocked(session, name, path)]
    if new:
        remove_where(store, name, _holding(secret, blocks))
        with store.write(lock_of(name)) as session:
            for path in new:
                session.memory.put(name, _BLOCKED_BATCH.of(path.name), True)


def remove_where(store: Store, watch: str, fits: Callable[[Conversation], bool]) -> list[int]:
    """The search holds no lock. Gives the keys of the conversations that were removed."""
    with store.read() as session:
        keys = [each.key for each in session.traffic(watch).all() if fits(each)]
    with store.write(lock_of(watch)) as session:
        ledger.remove(session.traffic(watch), keys)
    return keys


def log_file(watch: Watch, path: Path, *, growing: bool = False) -> LogFile:
    settings = watch.settings.traffic
    return LogFile(path, settings.paths, settings.otlp.service if settings.otlp else None, growing)


def add_files(context: Context, paths: Sequence[Path]) -> Added:
    watch, store, added = context.watch, context.store, Added()
    if missing := [Fault("there is no such file", Place(p)) for p in paths if not p.is_file()]:
        raise UserError(missing)
    intake = open_intake(watch, store)
    for path in paths:
        for batch in log_file(watch, path).batches():
            with store.write(lock_of(intake.watch)) as session:
                intake.take(session, batch.entries, context.clock(), added)
            added.unreadable += len(batch.faults)
            added.without_text += batch.without_text
            added.faults = [*added.faults, *batch.faults][:MOST_FAULTS_SHOWN]
    return added


def exported(session: Session, watch: str) -> Iterator[dict[str, Any]]:
    """Oldest first."""
    traffic = session.traffic(watch)
    day: list[tuple[Conversation, float]] = []
    for each in sampling.weighted(traffic):
        if day and day[0][0].time.date() != each[0].time.date():
            yield from _in_order(day)
            day = []
        day.append(each)
    yield from _in_order(day)


def mark_all_shown(store: Store, watch: str) -> None:
    with store.read() as session:
        keys = [each.key for each in session.traffic(watch).all()]
    with store.write(lock_of(watch)) as session:
        session.traffic(watch).mark_shown(keys)


def expire(store: Store, watch: str, keep: float, now: datetime) -> Iterator[bool]:
    """Each step is one short transaction."""
    before, after_key = now - timedelta(seconds=keep), -1
    while True:
        with store.write(lock_of(watch)) as session:
            deleted = session.traffic(watch).expire(before, _DELETED_AT_ONCE)
            if (coverage := results.stored(session, watch)) and coverage.until < before:
                results.store(session, watch, None)
        yield True
        if deleted < _DELETED_AT_ONCE:
            break
    while True:
        with store.read() as session:
            keys = session.traffic(watch).expired_keys(before, after_key, _DELETED_AT_ONCE)
        if not keys:
            return
        with store.write(lock_of(watch)) as session:
            session.traffic(watch).forget_keys(keys)
        after_key = keys[-1]
        yield True


def _in_order(day: list[tuple[Conversation, float]]) -> Iterator[dict[str, Any]]:
    for each, weight in sorted(day, key=lambda pair: pair[0].time):
        messages = each.messages
        yield {
            "id": each.id,
            "time": each.time.isoformat(),
            "input": next(text for role, text in messages if role == USER),
            "reply": each.reply,
            "messages": [{"role": role, "content": text} for role, text in messages],
            "feedback": _FEEDBACK.get(each.feedback),
            "user": each.customer or None,
            "weight": round(weight, 3),
        }


def _tuned_texts(watch: Watch) -> Iterator[str]:
    """Another watch of the project may call the same service."""
    project = watch.project
    yield from texts_sent([key.case for key in watch.all_keys.values()])
    for patterns in {settings.cases for settings in project.settings.watches.values()}:
        with suppress(UserError):
            files = find_case_files(patterns, project.root)
            yield from texts_sent(read_cases(files, project.root)[0])
    if watch.settings.replies.probes:
        from driftwatch.monitors.replies.sources import probes

        yield from (str(request.input) for request in probes(watch).values())


def _sealed_cases(watch: Watch, store: Store) -> tuple[list[Case], list[Path]]:
    """Those of the project's batches that the store does not know yet, and the batches' files."""
    project, cases, opened = watch.project, [], []
    for settings in filter(None, {each.holdout for each in project.settings.watches.values()}):
        with store.read() as session:
            files = holdout.batch_files(settings)
            files = [path for path in files if not _is_blocked(session, watch.suite_name, path)]
        if files and holdout.has_key(settings, project.root):
            key = holdout.private_key(settings, project.root)
            cases += [case for path in files for case in key.open(path).cases.values()]
            opened += files
        elif files and settings == watch.settings.holdout:
            raise UserError(
                "the holdout's private key is missing, so its calls cannot be told from "
                "customers' and no traffic is taken in; see `holdout.key_file`",
                Place(files[0]),
            )
    return cases, opened


def _is_blocked(session: Session, watch: str, batch: Path) -> bool:
    return bool(session.memory.get(watch, _BLOCKED_BATCH.of(batch.name)))


def _holding(secret: bytes, blocks: set[Block]) -> Callable[[Conversation], bool]:
    blocklist = Blocklist(secret, blocks)

    def holds(each: Conversation) -> bool:
        own = [blocklist.match(text) for role, text in each.messages if role == USER]
        others = [text for role, text in each.messages if role != USER]
        return Match.SURE in own or set(own) == {Match.BRIEF} or blocklist.has_secret(others)

    return holds

"""Each baseline file that has been seen, and the replies pinned as its "before"."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, select

from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.calls import Reply
from driftwatch.records.codec import from_json, to_json
from driftwatch.store.repository import Repository, upsert
from driftwatch.store.schema import baselines, pins


class SeenBaseline(NamedTuple):
    digest: str
    recorded: datetime
    seen_at: datetime
    content: str  # in the form of the file


class Baselines(Repository):
    def add(self, watch: str, seen: SeenBaseline) -> None:
        statement = upsert(self._dialect, baselines).values(watch=watch, **seen._asdict())
        self._connection.execute(statement.on_conflict_do_nothing())

    def get(self, watch: str, digest: str) -> SeenBaseline | None:
        return next(iter(self._seen(watch, baselines.c.digest == digest)), None)

    def history(self, watch: str) -> list[SeenBaseline]:
        """The latest approval first."""
        return self._seen(watch)

    def _seen(self, watch: str, *which: ColumnElement[bool]) -> list[SeenBaseline]:
        query = select(*(baselines.c[name] for name in SeenBaseline._fields))
        query = query.where(baselines.c.watch == watch, *which)
        query = query.order_by(baselines.c.recorded.desc(), baselines.c.seen_at.desc())
        return [SeenBaseline(*row) for row in self._connection.execute(query)]


class Pins(Repository):
    def held(self, watch: str, digest: str) -> set[tuple[str, str]]:
        """Each case id and outcome that has a reply pinned."""
        query = select(pins.c.case_id, pins.c.outcome).where(_of(watch, digest))
        return {(row[0], row[1]) for row in self._connection.execute(query)}

    def add(self, watch: str, digest: str, first: Iterable[Attempt]) -> None:
        rows = [
            {
                "watch": watch,
                "baseline_digest": digest,
                "case_id": attempt.case_id,
                "outcome": attempt.outcome.value,
                "at": attempt.at,
                "reply": to_json(attempt.reply),
            }
            for attempt in first
        ]
        if rows:
            self._connection.execute(upsert(self._dialect, pins).on_conflict_do_nothing(), rows)

    def replies(
        self, watch: str, digest: str, case_ids: Collection[str], outcome: Outcome, before: datetime
    ) -> dict[str, Reply]:
        query = select(pins.c.case_id, pins.c.reply).where(
            _of(watch, digest),
            pins.c.case_id.in_(list(case_ids)),
            pins.c.outcome == outcome,
            pins.c.at < before,
        )
        return {row[0]: from_json(Reply, row[1]) for row in self._connection.execute(query)}

    def drop_others(self, watch: str, digest: str, before: datetime) -> None:
        """Forget the pins of earlier approvals. Incidents keep their own copies."""
        others = (pins.c.watch == watch) & (pins.c.baseline_digest != digest)
        self._connection.execute(delete(pins).where(others, pins.c.at < before))


def _of(watch: str, digest: str) -> ColumnElement[bool]:
    return (pins.c.watch == watch) & (pins.c.baseline_digest == digest)

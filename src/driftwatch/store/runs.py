"""Runs and their per-case counts."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Insert,
    Select,
    Text,
    bindparam,
    func,
    literal,
    select,
    type_coerce,
    update,
)

from driftwatch.records.cases import Tier
from driftwatch.records.codec import from_json, to_json
from driftwatch.records.counts import NO_TALLIES, CaseCounts, Counts, RunCounts, Tally
from driftwatch.records.runs import Purpose, Run, RunProgress, RunState, Verdict
from driftwatch.store.columns import compact_json
from driftwatch.store.repository import Name, Repository, WatchQuery, of_watches, upsert
from driftwatch.store.schema import run_counts, runs

ACTIVE = (runs.c.state == RunState.QUEUED) | (runs.c.state == RunState.RUNNING)
_NAMED = runs.alias()
_MEASURED = runs.c.verdict.in_([Verdict.PASS, Verdict.FAIL])
_ANSWERED = runs.c.passed + runs.c.failed > 0


def seq_of(run_id: str | ColumnElement[str]) -> ColumnElement[Any]:
    return select(_NAMED.c.seq).where(_NAMED.c.id == run_id).scalar_subquery()


def _of_tier(watch: str | Name, tier: Tier | ColumnElement[str], table: Any = runs) -> Any:
    """The daemon's runs."""
    return (table.c.watch == watch) & (table.c.purpose == Purpose.WATCH) & (table.c.tier == tier)


def _results(watch: str, tier: Tier) -> Any:
    return _of_tier(watch, tier) & (runs.c.state == RunState.FINISHED)


def _last_result(watch: Name) -> ColumnElement[Any]:
    finished = _of_tier(watch, bindparam("tier"), _NAMED) & (_NAMED.c.state == RunState.FINISHED)
    last = select(_NAMED.c.seq).where(finished).order_by(_NAMED.c.seq.desc()).limit(1)
    return last.correlate_except(_NAMED).scalar_subquery()


# The column is the one that changes when a watch's history passes to an environment.
_RUNS = select(runs.c.record, runs.c.watch)
_THIS = runs.c.id == bindparam("this")
_GET = _RUNS.where(_THIS)
_CHANGE = update(runs).where(_THIS)
_ADVANCE = _CHANGE.where(runs.c.state == bindparam("was"))
_ADD_COUNTS = run_counts.insert().values(run_seq=seq_of(bindparam("this")))
_ALL_ACTIVE = _RUNS.where(ACTIVE).order_by(runs.c.seq)
# Adding nothing to the name makes it use the index of states, and not the watch's whole history.
_ACTIVE = WatchQuery(lambda watch: _ALL_ACTIVE.where(runs.c.watch + "" == watch))
_TEXT = type_coerce(runs.c.record, Text)
_LATEST = WatchQuery(lambda watch: select(_TEXT).where(runs.c.seq == _last_result(watch)))
_TRIES = select(runs.c.state, runs.c.slot, runs.c.started_at).order_by(runs.c.seq.desc())
_TRIES = _TRIES.where(_of_tier(bindparam("watch"), bindparam("tier"))).limit(bindparam("limit"))
_UNFINISHED = WatchQuery(
    lambda watch: (
        select(runs.c.seq, runs.c.state, runs.c.progress)
        .where(_of_tier(watch, bindparam("tier")), runs.c.progress.is_not(None))
        .where(runs.c.state.in_([literal("running"), literal("interrupted")]))
        .where(runs.c.seq > func.coalesce(_last_result(watch), 0))
    )
)


class Point(NamedTuple):
    """A result, cut down to what a chart of a year needs."""

    run_id: str
    at: datetime
    verdict: str
    passed: int
    failed: int
    lower: float | None
    upper: float | None
    served: str | None
    baseline_digest: str | None


class SignalPoint(NamedTuple):
    run_id: str
    at: datetime
    signals: dict[str, float]
    baseline_digest: str | None


class Try(NamedTuple):
    """A run of the daemon's in any state, cut down to what a tick needs."""

    state: str
    slot: datetime | None
    started_at: datetime


class Waiting(NamedTuple):
    """A queued run, cut down to what it takes to hand it out."""

    id: str
    watch: str
    tier: str


class Runs(Repository):
    def add(self, run: Run) -> bool:
        """False where its slot already has a run."""
        added = self._connection.execute(_add(self._dialect), {**_row(run), "pruned": False})
        return added.first() is not None

    def advance(self, run: Run, was: RunState) -> bool:
        """Save the run, unless another process has moved it on from `was`."""
        values = {**_row(run), "this": run.id, "was": was}
        return self._connection.execute(_ADVANCE, values).rowcount == 1

    def finish(self, run: Run, counts: Counts) -> bool:
        """Commit a result. False where the run was given up for dead meanwhile."""
        if not self.advance(run, RunState.RUNNING):
            return False
        self._connection.execute(_ADD_COUNTS, {"this": run.id, "cases": _packed(counts)})
        return True

    def interrupt(self, run: Run) -> bool:
        """Close a run that will give no result, and free its slot for another try."""
        return self.advance(replace(run, state=RunState.INTERRUPTED, slot=None), run.state)

    def keep_alive(self, run_id: str, now: datetime, progress: RunProgress | None = None) -> None:
        values = {"alive_at": now, **({"progress": to_json(progress)} if progress else {})}
        self._connection.execute(_CHANGE, {**values, "this": run_id})

    def progress(self, run_id: str) -> RunProgress | None:
        """Of its planned attempts, or of the extra ones that were last made for it."""
        found = self._connection.scalar(select(runs.c.progress).where(runs.c.id == run_id))
        return from_json(RunProgress, found) if found else None

    def unfinished(self, watch: str, tier: Tier) -> list[tuple[RunState, RunProgress]]:
        """The tier's runs after its last result that made any progress. Newest first."""
        # With ORDER BY, SQLite would go through every run.
        rows = sorted(self._rows(_UNFINISHED, watch, tier=tier), key=lambda row: -row.seq)
        return [(RunState(row.state), from_json(RunProgress, row.progress)) for row in rows]

    def tries(self, watch: str, tier: Tier, limit: int) -> list[Try]:
        """The tier's latest, newest first."""
        rows = self._connection.execute(_TRIES, {"watch": watch, "tier": tier, "limit": limit})
        return [Try(*row) for row in rows.all()]

    def active(self, watch: str | None = None) -> list[Run]:
        """Those queued or running."""
        rows = self._rows(_ACTIVE, watch) if watch else self._connection.execute(_ALL_ACTIVE)
        return list(map(_run, rows))

    def ready(self) -> list[Waiting]:
        """The queued runs that may start: a watch's tier makes one at a time, in order."""
        query = select(runs.c.id, runs.c.watch, runs.c.tier, runs.c.state).order_by(runs.c.seq)
        busy, first = set(), dict[tuple[str, str], Waiting]()
        for run_id, watch, tier, state in self._connection.execute(
            query.where(ACTIVE, runs.c.purpose == Purpose.WATCH)
        ):
            if state == RunState.RUNNING:
                busy.add((watch, tier))
            else:
                first.setdefault((watch, tier), Waiting(run_id, watch, tier))
        return [run for tier, run in first.items() if tier not in busy]

    def silent_since(self, moment: datetime) -> list[Run]:
        """Those marked as running that have given no sign of life since the moment."""
        silent = (runs.c.state == RunState.RUNNING) & (runs.c.alive_at < moment)
        return self._runs(_RUNS.where(silent))

    def get(self, run_id: str) -> Run | None:
        return next(map(_run, self._connection.execute(_GET, {"this": run_id}).all()), None)

    def starting_with(self, prefix: str) -> list[Run]:
        """Up to two runs whose ids start so: enough to tell whether the prefix is clear."""
        matches = runs.c.id.startswith(prefix, autoescape=True)
        return self._runs(_RUNS.where(matches).limit(2))

    def recent(
        self,
        watch: str | Collection[str] | None = None,
        *,
        tier: Tier | None = None,
        purpose: Purpose | None = None,
        since: datetime | None = None,
        limit: int | None = None,
    ) -> list[Run]:
        """Runs in any state, newest first."""
        query = _RUNS.order_by(runs.c.seq.desc()).limit(limit)
        query = query.where(of_watches(runs, watch))
        for column, value in (("tier", tier), ("purpose", purpose)):
            if value is not None:
                query = query.where(runs.c[column] == value)
        return self._runs(query.where(runs.c.started_at >= since) if since else query)

    def results(
        self, watch: str, tier: Tier, limit: int, before: datetime | None = None
    ) -> list[Run]:
        """The daemon's latest finished runs, with a verdict or without, newest first."""
        query = _RUNS.where(_results(watch, tier))
        if before:
            query = query.where(runs.c.started_at < before)
        return self._runs(query.order_by(runs.c.seq.desc()).limit(limit))

    def latest(self, watch: str, tier: Tier) -> Run | None:
        if not (rows := self._rows(_LATEST, watch, tier=tier)):
            return None
        return self._parsed((watch, tier), rows[0][0], lambda record: _run((record, watch)))

    def points(self, watch: str, tier: Tier, since: datetime) -> list[Point]:
        """The daemon's results since a time, oldest first."""
        columns = ["id", "started_at", *Point._fields[2:]]
        query = select(*(runs.c[name] for name in columns)).order_by(runs.c.seq)
        query = query.where(_results(watch, tier), runs.c.started_at >= since)
        return [Point(*row) for row in self._connection.execute(query)]

    def signal_points(self, watch: str, tier: Tier, since: datetime) -> list[SignalPoint]:
        """The signals of the daemon's results that have a verdict, oldest first."""
        query = select(runs.c.id, runs.c.started_at, runs.c.signals, runs.c.baseline_digest)
        query = query.order_by(runs.c.seq)
        query = query.where(_results(watch, tier), _MEASURED, runs.c.started_at >= since)
        return [SignalPoint(*row) for row in self._connection.execute(query) if row.signals]

    def counts(self, run_id: str) -> Counts:
        """Empty for a run that did not finish."""
        query = select(run_counts.c.cases).where(run_counts.c.run_seq == seq_of(run_id))
        return _unpacked(self._connection.scalar(query) or "", {})

    def history(
        self,
        watch: str,
        tier: Tier,
        limit: int,
        *,
        baseline_digest: str | None = None,
        until_run: str | None = None,
        keep: Literal["measured", "answered", "all"] = "measured",
        earliest: bool = False,
        from_run: str | None = None,
    ) -> list[RunCounts]:
        """The counts of the daemon's latest results, or of its `earliest`. Oldest first.

        `keep` chooses among them: those with a verdict, those in which any attempt had one, or all.
        """
        query = select(runs.c.id, runs.c.started_at, run_counts.c.cases).join(run_counts)
        order = runs.c.seq.asc() if earliest else runs.c.seq.desc()
        query = query.where(_results(watch, tier)).order_by(order).limit(limit)
        if from_run:
            query = query.where(runs.c.seq >= seq_of(from_run))
        if keep != "all":
            query = query.where(_MEASURED if keep == "measured" else _ANSWERED)
        if baseline_digest:
            query = query.where(runs.c.baseline_digest == baseline_digest)
        if until_run:
            query = query.where(runs.c.seq <= seq_of(until_run))
        known: dict[str, tuple[str, CaseCounts]] = {}
        found = [
            RunCounts(run_id, at, _unpacked(cases, known))
            for run_id, at, cases in self._connection.execute(query).all()
        ]
        return found if earliest else found[::-1]

    def _runs(self, query: Select[*tuple[Any, ...]]) -> list[Run]:
        return list(map(_run, self._connection.execute(query)))


@cache
def _add(dialect: str) -> Insert:
    return upsert(dialect, runs).on_conflict_do_nothing().returning(runs.c.seq)


def _run(row: Sequence[Any]) -> Run:
    return from_json(Run, row[0] | {"watch": row[1]})


def _row(run: Run) -> dict[str, Any]:
    """The whole record, and beside it the columns that queries and people filter on."""
    record = to_json(run)
    named = ("id", "watch", "tier", "purpose", "state", "verdict", "rubric_version")
    return {
        **{name: record[name] for name in (*named, "baseline_digest")},
        **{
            name: record["score"][name] for name in ("passed", "failed", "errors", "lower", "upper")
        },
        "slot": run.slot,
        "started_at": run.started_at,
        "finished_at": run.finished_at,
        "alive_at": run.finished_at or run.started_at,
        "served": ", ".join(run.target.served) or None,
        "signals": record["signals"] or None,
        "record": record,
    }


def _packed(counts: Counts) -> str:
    """A line for each case: a JSON array of its id and the fields of CaseCounts but `figures`."""
    return "\n".join(compact_json([case_id, *case[:-1]]) for case_id, case in counts.items())


def _unpacked(packed: str, known: dict[str, tuple[str, CaseCounts]]) -> Counts:
    """Most lines repeat from run to run, so `known` lets a history parse each only once."""
    return dict(
        known.get(line) or known.setdefault(line, _case(line)) for line in packed.splitlines()
    )


def _case(line: str) -> tuple[str, CaseCounts]:
    case_id, *fields = json.loads(line)
    return case_id, CaseCounts(*map(_field, fields))


def _field(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    return {name: Tally(*tally) for name, tally in stored.items()} or NO_TALLIES

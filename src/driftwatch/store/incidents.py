"""Incidents, and each change to an incident or to a whole watch."""

from collections.abc import Collection
from dataclasses import asdict, fields, replace
from datetime import datetime
from typing import Any, TypeVar

from sqlalchemy import Select, bindparam, select, update

from driftwatch.records.codec import from_json, to_json
from driftwatch.records.incidents import Ending, Finding, Incident, IncidentEvent, IncidentKind
from driftwatch.store.repository import Repository, Rows, WatchQuery, of_watches
from driftwatch.store.schema import incident_events, incidents, watch_events

E = TypeVar("E")

LARGEST_ID = 2**31 - 1

_ALL = select(incidents).order_by(incidents.c.id)
_ALL_OPEN = _ALL.where(incidents.c.resolved_at.is_(None))
_OPEN = WatchQuery(lambda watch: _ALL_OPEN.where(incidents.c.watch == watch))
_OF_KIND = (incidents.c.kind == bindparam("kind")) & (incidents.c.subject == bindparam("subject"))
_OPEN_OF_KIND = WatchQuery(lambda watch: _ALL_OPEN.where(incidents.c.watch == watch, _OF_KIND))
_UNREPAIRED = WatchQuery(
    lambda watch: _ALL.where(incidents.c.watch == watch, incidents.c.ending == Ending.UNREPAIRED)
)


class Incidents(Repository):
    def add(self, incident: Incident[E]) -> Incident[E]:
        """The incident with its id. A unique key allows one open for each kind and subject."""
        statement = incidents.insert().values(_row(incident)).returning(incidents.c.id)
        return replace(incident, id=self._connection.execute(statement).scalar_one())

    def save(self, incident: Incident[object]) -> None:
        statement = update(incidents).where(incidents.c.id == incident.id)
        self._connection.execute(statement.values(_row(incident)))

    def get(self, incident_id: int) -> Incident[object] | None:
        if not 0 < incident_id <= LARGEST_ID:
            return None
        return next(iter(self._found(select(incidents).where(incidents.c.id == incident_id))), None)

    def open(self, watch: str | None = None) -> list[Incident[object]]:
        return _read(self._rows(_OPEN, watch)) if watch else self._found(_ALL_OPEN)

    def open_of_kind(
        self, watch: str, kind: IncidentKind[E], subject: str = ""
    ) -> Incident[E] | None:
        rows = self._rows(_OPEN_OF_KIND, watch, kind=kind.name, subject=subject)
        return next(iter(_read(rows, kind.evidence)), None)

    def recent(
        self, watch: str | Collection[str] | None, since: datetime, limit: int | None = None
    ) -> list[Incident[object]]:
        """Those still open, then those resolved since the time; newest first."""
        still_open = incidents.c.resolved_at.is_(None)
        query = select(incidents).where(
            still_open | (incidents.c.resolved_at >= since), of_watches(incidents, watch)
        )
        return self._found(query.order_by(still_open.desc(), incidents.c.id.desc()).limit(limit))

    def unrepaired(self, watch: str, since: datetime) -> list[Incident[object]]:
        """Those closed unrepaired since the time; oldest first."""
        return _read([row for row in self._rows(_UNREPAIRED, watch) if row.resolved_at >= since])

    def log(self, incident_id: int, event: IncidentEvent) -> None:
        row = {"incident_id": incident_id, **asdict(event)}
        self._connection.execute(incident_events.insert().values(row))

    def events(self, incident_id: int) -> list[IncidentEvent]:
        table = incident_events
        query = select(table.c.at, table.c.kind, table.c.text).order_by(table.c.id)
        rows = self._connection.execute(query.where(table.c.incident_id == incident_id))
        return [IncidentEvent(*row) for row in rows]

    def log_for_watch(self, watch: str, event: IncidentEvent) -> None:
        self._connection.execute(watch_events.insert().values(watch=watch, **asdict(event)))

    def events_of_watch(self, watch: str, since: datetime) -> list[IncidentEvent]:
        table = watch_events
        query = select(table.c.at, table.c.kind, table.c.text).order_by(table.c.id)
        rows = self._connection.execute(query.where(table.c.watch == watch, table.c.at >= since))
        return [IncidentEvent(*row) for row in rows]

    def _found(self, query: Select[Any]) -> list[Incident[Any]]:
        return _read(self._connection.execute(query).all())


def _read(rows: Rows, evidence: Any = Any) -> list[Incident[Any]]:
    kinds: dict[str, Any] = {"finding": Finding, "evidence": evidence, "ending": Ending | None}
    stored = (dict(zip(incidents.c.keys(), row, strict=False)) for row in rows)
    return [
        Incident(**{**row, **{name: from_json(kinds[name], row[name]) for name in kinds}})
        for row in stored
    ]


def _row(incident: Incident[object]) -> dict[str, Any]:
    row = {f.name: getattr(incident, f.name) for f in fields(incident) if f.name != "id"}
    return {**row, "finding": to_json(incident.finding), "evidence": to_json(incident.evidence)}

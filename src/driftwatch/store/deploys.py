"""The releases of each watched system."""

from dataclasses import asdict, fields
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, select

from driftwatch.records.runs import Deploy
from driftwatch.store.repository import Name, Repository, WatchQuery
from driftwatch.store.schema import deploys

_COLUMNS = [deploys.c[each.name] for each in fields(Deploy)]


def _latest(watch: Name) -> ColumnElement[Any]:
    table = deploys.alias()
    own = select(table.c.id).where(table.c.watch == watch).correlate_except(table)
    return own.order_by(table.c.at.desc(), table.c.id.desc()).limit(1).scalar_subquery()


_LATEST = WatchQuery(lambda watch: select(*_COLUMNS).where(deploys.c.id == _latest(watch)))


class Deploys(Repository):
    def add(self, watch: str, deploy: Deploy) -> None:
        self._connection.execute(deploys.insert().values(watch=watch, **asdict(deploy)))

    def between(self, watch: str, after: datetime, until: datetime) -> list[Deploy]:
        """Oldest first."""
        return self._newest_first(watch, deploys.c.at > after, deploys.c.at <= until)[::-1]

    def latest(self, watch: str) -> Deploy | None:
        return next((Deploy(*row[: len(_COLUMNS)]) for row in self._rows(_LATEST, watch)), None)

    def has(self, watch: str, version: str) -> bool:
        return bool(self._newest_first(watch, deploys.c.version == version, limit=1))

    def _newest_first(
        self, watch: str, *which: ColumnElement[bool], limit: int | None = None
    ) -> list[Deploy]:
        query = select(*_COLUMNS).limit(limit)
        query = query.where(deploys.c.watch == watch, *which)
        rows = self._connection.execute(query.order_by(deploys.c.at.desc(), deploys.c.id.desc()))
        return [Deploy(*row) for row in rows]

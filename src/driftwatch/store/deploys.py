"""The releases of each watched system."""

from dataclasses import asdict, fields
from datetime import datetime

from sqlalchemy import ColumnElement, select

from driftwatch.records.runs import Deploy
from driftwatch.store.repository import Repository
from driftwatch.store.schema import deploys


class Deploys(Repository):
    def add(self, watch: str, deploy: Deploy) -> None:
        self._connection.execute(deploys.insert().values(watch=watch, **asdict(deploy)))

    def between(self, watch: str, after: datetime, until: datetime) -> list[Deploy]:
        """Oldest first."""
        return self._newest_first(watch, deploys.c.at > after, deploys.c.at <= until)[::-1]

    def latest(self, watch: str) -> Deploy | None:
        return next(iter(self._newest_first(watch, limit=1)), None)

    def has(self, watch: str, version: str) -> bool:
        return bool(self._newest_first(watch, deploys.c.version == version, limit=1))

    def _newest_first(
        self, watch: str, *which: ColumnElement[bool], limit: int | None = None
    ) -> list[Deploy]:
        query = select(*(deploys.c[each.name] for each in fields(Deploy))).limit(limit)
        query = query.where(deploys.c.watch == watch, *which)
        rows = self._connection.execute(query.order_by(deploys.c.at.desc(), deploys.c.id.desc()))
        return [Deploy(*row) for row in rows]

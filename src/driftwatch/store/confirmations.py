"""The paid calls that monitors have asked for."""

from dataclasses import asdict, fields
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, func, select, update

from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Confirmation
from driftwatch.store.attempts import made_for
from driftwatch.store.repository import Name, Repository, WatchQuery
from driftwatch.store.schema import attempts, confirmations

_COLUMN = confirmations.c
_PENDING = _COLUMN.outcome.is_(None)
_FIELDS = [each.name for each in fields(Confirmation)]
_ALL = select(*(_COLUMN[name] for name in _FIELDS)).order_by(_COLUMN.id)
_PENDING_OF = WatchQuery(lambda watch: _ALL.where(_PENDING, _COLUMN.watch == watch))


def _last_settled(watch: Name) -> ColumnElement[Any]:
    table = confirmations.alias()
    alike = (table.c.tier == bindparam("tier")) & (table.c.kind == bindparam("kind"))
    last = select(func.max(table.c.id)).where(table.c.watch == watch, alike)
    return last.where(table.c.outcome.is_not(None)).correlate_except(table).scalar_subquery()


_LAST_SETTLED = WatchQuery(lambda watch: _ALL.where(_COLUMN.id == _last_settled(watch)))


class Confirmations(Repository):
    def add(self, confirmation: Confirmation) -> None:
        row = {name: value for name, value in asdict(confirmation).items() if name != "id"}
        self._connection.execute(confirmations.insert().values(row))

    def pending(self, watch: str | None = None) -> list[Confirmation]:
        return list(map(_read, self._rows(_PENDING_OF, watch))) if watch else self._found(_PENDING)

    def later_than(self, earlier: Confirmation) -> list[Confirmation]:
        """Those of the same watch, tier and kind, pending or not."""
        return self._found(_alike(earlier), _COLUMN.id > earlier.id)

    def last_settled(self, watch: str, tier: Tier, kind: str) -> Confirmation | None:
        return next(map(_read, self._rows(_LAST_SETTLED, watch, tier=tier, kind=kind)), None)

    def take(self, confirmation: Confirmation, now: datetime, until: datetime) -> bool:
        """Lease it, unless it has moved on or must wait for another. Needs the watch's lock.

        Those of one run go in order, and so do those of one tier and kind: each may make the
        next one needless.
        """
        related = _alike(confirmation) | (_COLUMN.run_id == (confirmation.run_id or ""))
        ahead = (_COLUMN.id < confirmation.id) & (_COLUMN.due_at <= now)
        if self._found(_PENDING, related, ahead | (_COLUMN.leased_until >= now)):
            return False
        return self._change(confirmation, leased_until=until)

    def hold(self, confirmation: Confirmation, until: datetime | None) -> None:
        """Extend the lease, or give it up with None."""
        self._change(confirmation, leased_until=until)

    def release_all(self) -> None:
        self._connection.execute(update(confirmations).where(_PENDING).values(leased_until=None))

    def postpone(self, confirmation: Confirmation, due_at: datetime) -> None:
        """Its next try makes its own attempts, and does not go on from those made so far."""
        self._change(confirmation, due_at=due_at, tries=confirmation.tries + 1, leased_until=None)
        its_own = made_for(confirmation.run_id or "", confirmation.id)
        self._connection.execute(update(attempts).where(its_own).values(confirmation_id=None))

    def settle(self, confirmation: Confirmation, outcome: str) -> None:
        self._change(confirmation, outcome=outcome)

    def _change(self, which: Confirmation, **values: Any) -> bool:
        same = (_COLUMN.id == which.id) & (_COLUMN.tries == which.tries)
        statement = update(confirmations).where(same, _PENDING).values(values)
        return self._connection.execute(statement).rowcount == 1

    def _found(self, *which: ColumnElement[bool]) -> list[Confirmation]:
        return list(map(_read, self._connection.execute(_ALL.where(*which))))


def _read(row: Row[*tuple[Any, ...]]) -> Confirmation:
    stored = dict(zip(_FIELDS, row, strict=False))
    return Confirmation(**{**stored, "tier": row.tier and Tier(row.tier)})


def _alike(other: Confirmation) -> ColumnElement[bool]:
    return (
        (_COLUMN.watch == other.watch) & (_COLUMN.tier == other.tier) & (_COLUMN.kind == other.kind)
    )

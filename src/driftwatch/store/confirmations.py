"""The paid calls that monitors have asked for."""

from dataclasses import asdict, fields
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, func, select, update

from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Confirmation
from driftwatch.store.attempts import made_for
from driftwatch.store.repository import Repository
from driftwatch.store.schema import attempts, confirmations

_COLUMN = confirmations.c
_PENDING = _COLUMN.outcome.is_(None)


class Confirmations(Repository):
    def add(self, confirmation: Confirmation) -> None:
        row = {name: value for name, value in asdict(confirmation).items() if name != "id"}
        self._connection.execute(confirmations.insert().values(row))

    def pending(self, watch: str | None = None) -> list[Confirmation]:
        return self._found(_PENDING, _COLUMN.watch == watch) if watch else self._found(_PENDING)

    def later_than(self, earlier: Confirmation) -> list[Confirmation]:
        """Those of the same watch, tier and kind, pending or not."""
        return self._found(_alike(earlier), _COLUMN.id > earlier.id)

    def last_settled(self, watch: str, tier: Tier, kind: str) -> Confirmation | None:
        alike = (_COLUMN.watch == watch) & (_COLUMN.tier == tier) & (_COLUMN.kind == kind)
        last = select(func.max(_COLUMN.id)).where(alike, ~_PENDING)
        return next(iter(self._found(_COLUMN.id == self._connection.scalar(last))), None)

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
        query = select(*(_COLUMN[each.name] for each in fields(Confirmation))).where(*which)
        rows = self._connection.execute(query.order_by(_COLUMN.id)).mappings()
        return [Confirmation(**{**row, "tier": row["tier"] and Tier(row["tier"])}) for row in rows]


def _alike(other: Confirmation) -> ColumnElement[bool]:
    return (
        (_COLUMN.watch == other.watch) & (_COLUMN.tier == other.tier) & (_COLUMN.kind == other.kind)
    )

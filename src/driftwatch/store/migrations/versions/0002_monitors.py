"""Incidents get a subject and typed evidence. Labels and gap references get their own tables."""

import json
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

from driftwatch.store.columns import Moment

revision = "0002"
down_revision = "0001"

_RECORD_TABLES = {
    "held_items": "label_items",
    "held_labels": "labels",
    "gap_references": "gap_references",
}


def upgrade() -> None:
    op.add_column("runs", sa.Column("progress", sa.Text()))
    op.add_column("runs", sa.Column("signals", sa.Text()))
    op.add_column("attempts", sa.Column("confirmation_id", sa.Integer()))
    moment = sa.Column("at", sa.DateTime(timezone=True), nullable=False)
    _create("watch_events", moment, _text("kind"), _text("text"))
    for key, table in _RECORD_TABLES.items():
        _create(table, _text("record"))
        for row in _sql("SELECT watch, value FROM memory WHERE key = :key", key=key).all():
            for record in map(json.dumps, json.loads(row.value)):
                _sql(f"INSERT INTO {table} (watch, record) VALUES (:w, :r)", w=row.watch, r=record)
        _sql("DELETE FROM memory WHERE key = :key", key=key)
    _upgrade_confirmations()
    _upgrade_incidents()


def _upgrade_confirmations() -> None:
    """Monitors now work out their question again, so a row names only the monitor and the run."""
    with op.batch_alter_table("confirmations") as table:
        table.alter_column("tier", nullable=True)
        table.alter_column("run_id", nullable=True)
        table.drop_column("question")
        table.add_column(
            sa.Column("suspicion", sa.Boolean, nullable=False, server_default=sa.true())
        )
    _sql(
        "INSERT INTO confirmations (watch, tier, run_id, kind, due_at, tries) "
        "SELECT watch, tier, run_id, 'critical', due_at, tries FROM confirmations "
        "WHERE kind = 'failures' AND outcome IS NULL"
    )
    for change in (
        "kind = 'drift' WHERE kind IN ('failures', 'recovery')",
        "kind = 'gap' WHERE kind = 'gap_recovery'",
        "kind = 'blind' WHERE kind = 'errors'",
        "suspicion = false WHERE kind IN ('gap_reference', 'recheck')",
        "kind = 'recalibration', tier = NULL, run_id = NULL WHERE kind = 'recheck'",
    ):
        _sql(f"UPDATE confirmations SET {change}")


def _upgrade_incidents() -> None:
    op.add_column("incidents", sa.Column("subject", sa.Text(), nullable=False, server_default=""))
    op.add_column("incidents", sa.Column("pages", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("incidents", sa.Column("new_harm", sa.Text()))
    _sql("UPDATE incidents SET pages = 1 WHERE told_at IS NOT NULL")
    op.drop_index("incidents_one_open")
    _sql(
        "CREATE UNIQUE INDEX incidents_one_open ON incidents (watch, kind, subject) "
        "WHERE resolved_at IS NULL"
    )
    exclusions: dict[str, list[dict[str, Any]]] = {}
    query = sa.text(
        "SELECT id, watch, kind, finding, evidence, resolved_at FROM incidents "
        "WHERE kind IN ('drift', 'critical') ORDER BY id"
    ).columns(resolved_at=Moment)
    for row in op.get_bind().execute(query).all():
        finding, old = json.loads(row.finding), json.loads(row.evidence)
        until = row.resolved_at and row.resolved_at.isoformat()
        if row.kind == "drift":
            new, over = {"falls": {tier: _with_levels(fall) for tier, fall in old.items()}}, None
        else:
            tallies = {case["case_id"]: case["now"] for case in finding["cases"]}
            new = {
                case_id: {
                    "since": finding["onset_at"],
                    "tally": tallies[case_id],
                    "clean_runs": runs,
                }
                for case_id, runs in old.items()
                if case_id in tallies
            }
            over = [case_id for case_id in old if until or case_id not in new]
        if until or over:
            span = {"since": finding["onset_at"], "until": until or datetime.now(UTC).isoformat()}
            exclusions.setdefault(row.watch, []).append({"case_ids": over, **span})
        _sql("UPDATE incidents SET evidence = :new WHERE id = :id", new=json.dumps(new), id=row.id)
    for watch, spans in exclusions.items():
        _sql(
            "INSERT INTO memory VALUES (:watch, 'exclusions', :v)", watch=watch, v=json.dumps(spans)
        )


def _with_levels(fall: dict[str, Any]) -> dict[str, Any]:
    """On-call counts as told of the levels at which the fall was confirmed."""
    run = json.loads(_sql("SELECT record FROM runs WHERE id = :id", id=fall["run_id"]).scalar_one())
    levels = [
        {**each, "tally": each["fallen"], "at": run["started_at"]} for each in fall["reference"]
    ]
    return {**fall, "reported": levels}


def _create(name: str, *columns: sa.Column[Any]) -> None:
    op.create_table(name, sa.Column("id", sa.Integer(), primary_key=True), _text("watch"), *columns)


def _text(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text(), nullable=False)


def _sql(statement: str, **values: object) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)

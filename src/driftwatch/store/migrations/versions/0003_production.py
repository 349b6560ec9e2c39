"""Incidents store how they ended, messages can be sent as a group, and deploys are recorded."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _store_endings()
    _add_traffic()
    _move_changed_replies()
    op.add_column("outbox", sa.Column("group_id", sa.Integer()))
    op.create_table(
        "deploys",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("watch", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("note", sa.Text()),
        sa.Column("url", sa.Text()),
    )
    op.create_index("deploys_by_watch", "deploys", ["watch", "at"])
    op.create_index("confirmations_by_watch", "confirmations", ["watch", "tier", "kind", "id"])


def _store_endings() -> None:
    """Until this revision, only the words of the resolution said how an incident ended."""
    op.add_column("incidents", sa.Column("ending", sa.Text()))
    op.execute(
        "UPDATE incidents SET ending = CASE "
        "WHEN resolution LIKE 'closed unrepaired%' OR resolution LIKE 'the watch was removed%' "
        "THEN 'closed unrepaired' "
        "WHEN resolution LIKE 'a new baseline%' OR resolution LIKE '%accepted by%' "
        "THEN 'accepted' ELSE 'resolved' END WHERE resolved_at IS NOT NULL"
    )


def _add_traffic() -> None:
    hashed = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "conversations",
        sa.Column("key", hashed, primary_key=True, autoincrement=False),
        sa.Column("watch", sa.Text(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("unhappy", sa.Boolean(), nullable=False),
        sa.Column("review", sa.Text()),
        sa.Column("record", sa.Text(), nullable=False),
        sa.Column("accepted_case", sa.Text()),
    )
    op.create_index("conversations_sample", "conversations", ["watch", "day", "unhappy", "key"])
    op.create_table(
        "traffic_keys",
        sa.Column("key", hashed, primary_key=True, autoincrement=False),
        sa.Column("watch", sa.Text(), nullable=False),
        sa.Column("hour", sa.Integer(), nullable=False),
        sa.Column("state", sa.Integer(), nullable=False),
        sa.Column("feedback", sa.Integer(), nullable=False),
        sa.Column("parent", sa.BigInteger()),
        sa.Column("digest", sa.Integer()),
    )
    op.create_table(
        "traffic_counts",
        sa.Column("watch", sa.Text(), primary_key=True),
        sa.Column("hour", sa.Integer(), primary_key=True),
        sa.Column("feedback", sa.Integer(), primary_key=True),
        sa.Column("conversations", sa.Integer(), nullable=False),
    )
    op.create_table(
        "traffic_blocks",
        sa.Column("watch", sa.Text(), primary_key=True),
        sa.Column("digest", sa.BigInteger(), primary_key=True),
        sa.Column("anywhere", sa.Boolean(), primary_key=True),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("anchor", sa.Integer(), nullable=False),
    )


def _move_changed_replies() -> None:
    """A reported change gets a key of its own, where every monitor can read it."""
    bind = op.get_bind()
    found = bind.execute(
        sa.text("SELECT watch, key, value FROM memory WHERE key LIKE 'reply_status/%'")
    )
    for watch, key, value in found.all():
        if change := json.loads(value).get("change"):
            moved = key.replace("reply_status", "changed_replies")
            row = {"watch": watch, "key": moved, "value": json.dumps(change)}
            bind.execute(sa.text("INSERT INTO memory VALUES (:watch, :key, :value)"), row)

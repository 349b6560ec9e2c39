"""Incidents store how they ended, messages can be sent as a group, and deploys are recorded."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _store_endings()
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

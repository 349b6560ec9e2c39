"""The tables. docs/store.md describes them; a change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    event,
    true,
)

from driftwatch.store.columns import AnyText, Json, Moment

REVISION = "0003"
JOBS_SCHEMA_PREFIX = "driftwatch_jobs_"

metadata = MetaData()

runs = Table(
    "runs",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", AnyText, nullable=False),
    Column("watch", AnyText, nullable=False),
    Column("tier", Text, nullable=False),
    Column("purpose", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("slot", Moment),
    Column("started_at", Moment, nullable=False),
    Column("finished_at", Moment),
    Column("alive_at", Moment, nullable=False),
    Column("verdict", Text),
    Column("passed", Integer, nullable=False),
    Column("failed", Integer, nullable=False),
    Column("errors", Integer, nullable=False),
    Column("lower", Double),
    Column("upper", Double),
    Column("served", AnyText),
    Column("rubric_version", AnyText),
    Column("baseline_digest", Text),
    Column("pruned", Boolean, nullable=False),
    Column("record", Json, nullable=False),
    Column("progress", Json),
    Column("signals", Json),
    UniqueConstraint("id", name="runs_id"),
    UniqueConstraint("watch", "tier", "slot", name="runs_one_for_each_slot"),
    Index("runs_history", "watch", "purpose", "tier", "state", "seq"),
    Index("runs_by_watch", "watch", "seq"),
    Index("runs_by_state", "state"),
    Index("runs_to_prune", "pruned", "started_at"),
)

run_counts = Table(
    "run_counts",
    metadata,
    Column("run_seq", Integer, ForeignKey("runs.seq"), primary_key=True, autoincrement=False),
    Column("cases", Text, nullable=False),
)

attempts = Table(
    "attempts",
    metadata,
    Column("run_seq", Integer, ForeignKey("runs.seq"), primary_key=True),
    Column("case_id", AnyText, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("category", AnyText, nullable=False),
    Column("extra", Boolean, nullable=False),
    Column("at", Moment, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("malformed", Boolean, nullable=False),
    Column("calls", Integer, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("input_tokens", BigInteger),
    Column("output_tokens", BigInteger),
    Column("cost_usd", Double),
    Column("identity", Json, nullable=False),
    Column("checks", Json, nullable=False),
    Column("judging", Json),
    Column("reply", AnyText),
    Column("reply_parts", Json),
    Column("reasons", Json),
    Column("sealed", LargeBinary),
    Column("confirmation_id", Integer),
)

baselines = Table(
    "baselines",
    metadata,
    Column("watch", AnyText, primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("recorded", Moment, nullable=False),
    Column("seen_at", Moment, nullable=False),
    Column("content", AnyText, nullable=False),
)

pins = Table(
    "pins",
    metadata,
    Column("watch", AnyText, primary_key=True),
    Column("baseline_digest", Text, primary_key=True),
    Column("case_id", AnyText, primary_key=True),
    Column("outcome", Text, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("reply", Json, nullable=False),
)

confirmations = Table(
    "confirmations",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("watch", AnyText, nullable=False),
    Column("tier", Text),
    Column("run_id", Text),
    Column("kind", Text, nullable=False),
    Column("due_at", Moment, nullable=False),
    Column("leased_until", Moment),
    Column("tries", Integer, nullable=False),
    Column("outcome", Text),
    Column("suspicion", Boolean, nullable=False, server_default=true()),
    Index("confirmations_pending", "outcome", "watch"),
    Index("confirmations_by_watch", "watch", "tier", "kind", "id"),
)

incidents = Table(
    "incidents",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("watch", AnyText, nullable=False),
    Column("kind", Text, nullable=False),
    Column("opened_at", Moment, nullable=False),
    Column("told_at", Moment),
    Column("acknowledged_by", AnyText),
    Column("silenced_until", Moment),
    Column("resolved_at", Moment),
    Column("resolution", AnyText),
    Column("finding", Json, nullable=False),
    Column("evidence", Json),
    Column("subject", AnyText, nullable=False, server_default=""),
    Column("pages", Integer, nullable=False, server_default="0"),
    Column("new_harm", AnyText),
    Column("ending", Text),
    Index("incidents_by_watch", "watch", "id"),
)


@event.listens_for(incidents, "after_create")
def _allow_one_open(_: Table, connection: Connection, **__: object) -> None:
    """Plain SQL: an `Index` with a condition imports the PostgreSQL dialect into every process."""
    connection.exec_driver_sql(
        "CREATE UNIQUE INDEX incidents_one_open ON incidents (watch, kind, subject) "
        "WHERE resolved_at IS NULL"
    )


incident_events = Table(
    "incident_events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("incident_id", Integer, ForeignKey("incidents.id"), nullable=False),
    Column("at", Moment, nullable=False),
    Column("kind", Text, nullable=False),
    Column("text", AnyText, nullable=False),
    Index("incident_events_by_incident", "incident_id"),
)

watch_events = Table(
    "watch_events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("watch", AnyText, nullable=False),
    Column("at", Moment, nullable=False),
    Column("kind", Text, nullable=False),
    Column("text", AnyText, nullable=False),
)


deploys = Table(
    "deploys",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("watch", AnyText, nullable=False),
    Column("at", Moment, nullable=False),
    Column("version", AnyText, nullable=False),
    Column("note", AnyText),
    Column("url", AnyText),
    Index("deploys_by_watch", "watch", "at"),
)


def _records(name: str) -> Table:
    return Table(
        name,
        metadata,
        Column("id", Integer, primary_key=True),
        Column("watch", AnyText, nullable=False),
        Column("record", Json, nullable=False),
    )


label_items, labels, gap_references = map(_records, ("label_items", "labels", "gap_references"))

outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("watch", AnyText, nullable=False),
    Column("destination", Text, nullable=False),
    Column("incident_id", Integer, ForeignKey("incidents.id")),
    Column("kind", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("due_at", Moment, nullable=False),
    Column("tries", Integer, nullable=False),
    Column("problem", AnyText),
    Column("thread", AnyText),
    Column("message", Json, nullable=False),
    Column("group_id", Integer),
    Index("outbox_by_state", "state", "destination", "id"),
    Index("outbox_by_incident", "incident_id"),
)

totals = Table(
    "totals",
    metadata,
    Column("watch", AnyText, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("label", AnyText, primary_key=True),
    Column("value", Double, nullable=False),
)

memory = Table(
    "memory",
    metadata,
    Column("watch", AnyText, primary_key=True),
    Column("key", AnyText, primary_key=True),
    Column("value", Json, nullable=False),
)

# SQLite makes an INTEGER key the row's own id, which needs no second index.
_HASH = BigInteger().with_variant(Integer(), "sqlite")

conversations = Table(
    "conversations",
    metadata,
    Column("key", _HASH, primary_key=True, autoincrement=False),
    Column("watch", AnyText, nullable=False),
    Column("day", Integer, nullable=False),
    Column("at", Moment, nullable=False),
    Column("unhappy", Boolean, nullable=False),
    Column("review", Text),
    Column("record", Json, nullable=False),
    Column("accepted_case", AnyText),
    Index("conversations_sample", "watch", "day", "unhappy", "key"),
)

traffic_keys = Table(
    "traffic_keys",
    metadata,
    Column("key", _HASH, primary_key=True, autoincrement=False),
    Column("watch", AnyText, nullable=False),
    Column("hour", Integer, nullable=False),
    Column("state", Integer, nullable=False),
    Column("feedback", Integer, nullable=False),
    Column("parent", BigInteger),
    Column("digest", Integer),
)

traffic_counts = Table(
    "traffic_counts",
    metadata,
    Column("watch", AnyText, primary_key=True),
    Column("hour", Integer, primary_key=True),
    Column("feedback", Integer, primary_key=True),
    Column("conversations", Integer, nullable=False),
)

traffic_blocks = Table(
    "traffic_blocks",
    metadata,
    Column("watch", AnyText, primary_key=True),
    Column("digest", BigInteger, primary_key=True),
    Column("anywhere", Boolean, primary_key=True),
    Column("words", Integer, nullable=False),
    Column("anchor", Integer, nullable=False),
)

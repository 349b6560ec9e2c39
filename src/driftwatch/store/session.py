"""One transaction's view of the store."""

import secrets
import zlib
from collections.abc import Iterable
from contextlib import AbstractContextManager
from datetime import datetime

from sqlalchemy import Connection, exists, func, or_, select, text

from driftwatch.records.names import suite_of
from driftwatch.store import schema
from driftwatch.store.attempts import Attempts
from driftwatch.store.baselines import Baselines, Pins
from driftwatch.store.confirmations import Confirmations
from driftwatch.store.deploys import Deploys
from driftwatch.store.incidents import Incidents
from driftwatch.store.memory import Key, Memory, Totals
from driftwatch.store.outbox import Outbox
from driftwatch.store.record_lists import RecordList
from driftwatch.store.repository import Survey
from driftwatch.store.runs import Runs
from driftwatch.store.traffic import Traffic, watches_with_traffic

WRITTEN_AT: Key[datetime] = Key("written_at", datetime)

_OWN_TO_AN_ENVIRONMENT = (
    *("runs", "baselines", "pins", "confirmations", "incidents", "watch_events", "deploys"),
    *("gap_references", "outbox", "totals", "memory"),
)
# How the remembered keys start that stay under the watch's own name.
_SHARED_KEYS = ("traffic", "told/traffic", "judge_verdicts", "tenure")
_ROOM_BYTES = 2 * 2**20


class Session:
    def __init__(self, connection: Connection, survey: Survey | None = None) -> None:
        self._connection = connection
        self.runs = Runs(connection, survey)
        self.attempts = Attempts(connection)
        self.baselines = Baselines(connection)
        self.pins = Pins(connection)
        self.confirmations = Confirmations(connection, survey)
        self.incidents = Incidents(connection, survey)
        self.deploys = Deploys(connection, survey)
        self.outbox = Outbox(connection, survey)
        self.memory = Memory(connection, survey)
        self.totals = Totals(connection, survey)
        self.label_items = RecordList(connection, schema.label_items)
        self.labels = RecordList(connection, schema.labels)
        self.gap_references = RecordList(connection, schema.gap_references)

    def surveying(self) -> "Session":
        """For reading the same of every watch, in a few queries. It may not see later writes."""
        return Session(self._connection, Survey(self._connection))

    def traffic(self, watch: str) -> Traffic:
        return Traffic(self._connection, watch)

    def watches_with_traffic(self) -> list[str]:
        return list(watches_with_traffic(self._connection))

    def watches_with_counted_traffic(self) -> set[str]:
        counts = schema.traffic_counts.c
        return set(
            self._connection.scalars(
                select(counts.watch).where(counts.conversations > 0).distinct()
            )
        )

    def lock(self, watches: Iterable[str]) -> None:
        """Take more watches' locks. On SQLite, a write has them all already."""
        if self._connection.dialect.name == "postgresql":
            for key in sorted(set(map(lock_key, watches))):
                self._connection.execute(select(func.pg_advisory_xact_lock(key)))

    def pass_history(self, watch: str, heir: str) -> None:
        """Give a watch's history to one of its environments. What they all share stays."""
        for name in _OWN_TO_AN_ENVIRONMENT:
            table = schema.metadata.tables[name]
            rows, twin = table.c.watch == watch, table.alias()
            if (
                "watch" in table.primary_key
            ):  # a command may have stored the same under the new name
                same = (twin.c[c.name] == c for c in table.primary_key if c.name != "watch")
                rows &= ~exists().where(twin.c.watch == heir, *same)
            if table is schema.memory:
                rows &= ~or_(*(table.c.key.startswith(key) for key in _SHARED_KEYS))
            self._connection.execute(table.update().where(rows).values(watch=heir))

    def savepoint(self) -> AbstractContextManager[object]:
        """What is written within it is undone by an exception, and the transaction goes on."""
        return self._connection.begin_nested()

    def prove_writable(self, now: datetime) -> None:
        """A real write: a full disk or a read-only file lets an empty transaction commit."""
        self.memory.put("", WRITTEN_AT, now)

    def prove_room(self) -> None:
        """A large write, taken back. A store that is nearly full takes small writes, but no run."""
        filler: Key[str] = Key("filler", str)
        self.memory.put("", filler, secrets.token_hex(_ROOM_BYTES // 2))
        self.memory.put("", filler, None)

    def add_schema(self, name: str, script: str) -> None:
        """Make a PostgreSQL schema and run the script in it, unless the schema is there."""
        connection = self._connection
        if connection.scalar(text("SELECT to_regnamespace(:name)"), {"name": name}) is None:
            connection.exec_driver_sql(f"CREATE SCHEMA {name}; SET LOCAL search_path TO {name}")
            connection.exec_driver_sql(script.replace("%", "%%"))


def lock_key(watch: str) -> int:
    """Its environments have one lock, since they share labels."""
    return zlib.crc32(f"driftwatch/{suite_of(watch)}".encode())

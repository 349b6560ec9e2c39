"""For crashes.py: what the daemon said or was seen to store, checked against the store."""

import json
from collections import Counter

from sqlalchemy import NullPool, create_engine

from driftwatch.notify.webhook import document
from driftwatch.records.codec import from_json
from driftwatch.records.messages import Message
from driftwatch.store.address import file_of, parse_address

# For each kind of row that never changes once it is stored. The first column counts upward.
ROWS = {
    "runs": "SELECT seq AS n, id, passed, failed, errors FROM runs WHERE state = 'finished'",
    "attempts": "SELECT run_seq AS n, case_id, number, outcome, reply FROM attempts",
    "labels": "SELECT 0 AS n, record FROM labels",
    "incidents": "SELECT id AS n, watch, kind FROM incidents",
    "messages": "SELECT id AS n, incident_id, kind, message FROM outbox",
}
RECENT = 20
# What the daemon, and procrastinate inside it, log while the store is away.
EXPECTED_ERRORS = ("store_failed", "request_failed", "listener error: ConnectorException")


class Ledger:
    def __init__(self, address, folder):
        url = parse_address(address, folder)
        self._file = file_of(url)
        if self._file:  # read-only, so that it is left to the daemon to recover the -wal file
            url = url.set(database=f"file:{self._file}", query={"mode": "ro", "uri": "true"})
        self._engine = create_engine(url, poolclass=NullPool)  # no connection is left to a fork
        self.events, self.labels_accepted = Counter(), set()
        self._runs_logged, self._unexpected = set(), []
        self._seen = {kind: set() for kind in ROWS}
        self._lost = {kind: set() for kind in ROWS}
        self._newest = dict.fromkeys(ROWS, 0)

    def log(self, line):
        if not line.startswith("{"):  # a traceback; it ends with a line that is not indented
            if line and not line.startswith((" ", "Traceback")) and "the store " not in line:
                self._note_unexpected(line)
            return
        entry = json.loads(line)
        self.events[entry["event"]] += 1
        if entry["event"] == "run_finished":
            self._runs_logged.add(entry["run"])
        if entry["level"] == "error" and not entry["event"].startswith(EXPECTED_ERRORS):
            self._note_unexpected(line)

    def _note_unexpected(self, line):
        self._unexpected.append(line)
        print("unexpected:", line[:3000], flush=True)

    def sql(self, *queries):
        """Gives the rows of each."""
        with self._engine.begin() as connection:
            results = map(connection.exec_driver_sql, queries)
            return [[tuple(row) for row in r] if r.returns_rows else None for r in results]

    def check_recent(self, everything=False):
        """Rows that were seen before must still be there, unchanged."""
        starts = {kind: -1 if everything else n - RECENT for kind, n in self._newest.items()}
        queries = (f"SELECT * FROM ({ROWS[kind]}) t WHERE n > {starts[kind]}" for kind in ROWS)
        for kind, rows in zip(ROWS, self.sql(*queries), strict=True):
            self._lost[kind] |= {row for row in self._seen[kind] if row[0] > starts[kind]} - {*rows}
            self._seen[kind].update(rows)
            self._newest[kind] = max((row[0] for row in rows), default=0)

    def has_open_incident(self):
        query = "SELECT id FROM incidents WHERE kind = 'critical' AND resolved_at IS NULL"
        return bool(self.sql(query)[0])

    def all_sent(self):
        return not self.sql("SELECT id FROM outbox WHERE state != 'sent'")[0]

    def expire_leases(self, *, of_worker):
        """On PostgreSQL a dead process's claims stand for a minute, which is not waited for."""
        earlier = "- interval '2 minutes'"
        if of_worker:
            self.sql(
                f"UPDATE runs SET alive_at = alive_at {earlier} WHERE state = 'running'",
                f"UPDATE confirmations SET leased_until = leased_until {earlier} "
                "WHERE outcome IS NULL",
            )
        else:
            self.sql(f"UPDATE outbox SET due_at = due_at {earlier} WHERE state = 'pending'")

    def summary(self):
        seen = {kind: len(rows) for kind, rows in self._seen.items()}
        return seen | {"lost": sum(map(len, self._lost.values()))}

    def audit(self, received, cases):
        """The figures, and the counts that must be zero. `received` is what the pager was sent."""
        self.check_recent(everything=True)
        runs, labels, outbox, incidents = self.sql(
            """SELECT id, state, slot, passed + failed + errors,
                (SELECT count(*) FROM attempts WHERE run_seq = seq AND NOT extra),
                (SELECT count(*) FROM run_counts WHERE run_seq = seq) FROM runs""",
            "SELECT record FROM labels",
            "SELECT message FROM outbox WHERE state = 'sent' OR kind = 'page'",
            "SELECT id FROM incidents",
        )
        finished = {run[0]: run for run in runs if run[1] == "finished"}
        slots = [run[2] for run in finished.values() if run[2]]
        labellers = {json.loads(record)["labeller"] for (record,) in labels}
        stored = {document(from_json(Message, json.loads(text)))["id"] for (text,) in outbox}
        arrived = {message["id"] for message in received}
        pages = [message for message in received if message["kind"] == "page"]
        paged = {page["incident"]["id"] for page in pages}
        distinct_pages = len({page["id"] for page in pages})
        figures = {
            "finished runs": len(finished),
            "interrupted runs": sum(run[1] == "interrupted" for run in runs),
            "labels accepted": len(self.labels_accepted),
            "incidents": len(incidents),
            "pages": distinct_pages,
            "pages that arrived again": len(pages) - distinct_pages,
            "other messages that arrived again": (
                len(received) - len(arrived) - (len(pages) - distinct_pages)
            ),
        }
        losses = {
            **{f"stored {kind} lost or changed": len(rows) for kind, rows in self._lost.items()},
            "runs logged as finished, but not stored": len(self._runs_logged - finished.keys()),
            "runs stored in part": sum(run[3:] != (cases, cases, 1) for run in finished.values()),
            "slots with two results": len(slots) - len(set(slots)),
            "labels accepted, but not stored": len(self.labels_accepted - labellers),
            "messages that never arrived": len(stored - arrived),
            "incidents that never paged": len({str(number) for (number,) in incidents} - paged),
            "unexpected errors in the log": len(self._unexpected),
        }
        if self._file:
            losses["faults in the file"] = sum(
                row != ("ok",) for row in self.sql("PRAGMA integrity_check")[0]
            )
        return figures, losses

"""Notices: messages that inform once and page no one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import structlog

from driftwatch.engine.alerting.transaction import CASES_IN_A_MESSAGE, WatchTransaction
from driftwatch.records.messages import Fact, Message, MessageKind, Sample
from driftwatch.store.memory import Key

log = structlog.get_logger()

RECORD = "baseline record --approved-by NAME --reason TEXT"

# A notice is sent again if its cause goes away for this long and then returns. It outlasts a
# weekly run.
_FORGOTTEN_AFTER = timedelta(days=8)


@dataclass(frozen=True, slots=True)
class Sent:
    """What the notices with one code have said."""

    sent_at: datetime
    subjects: dict[str, datetime]  # when each was last seen to hold


SENT: Key[Sent] = Key("told", Sent)


def send_notice(
    tx: WatchTransaction,
    code: str,
    title: str,
    facts: Iterable[Fact] = (),
    cases: Sequence[str] = (),
    command: str | None = None,
    samples: Sequence[Sample] = (),
) -> None:
    """`command` is the words after `driftwatch`."""
    log.info("notice", watch=tx.watch, code=code, title=title)
    tx.send(
        Message(
            MessageKind.DIGEST if code == "digest" else MessageKind.NOTICE,
            tx.watch,
            f"{tx.watch}: {title}",
            tx.now,
            tuple(facts),
            tuple(cases[:CASES_IN_A_MESSAGE]),
            max(len(cases) - CASES_IN_A_MESSAGE, 0),
            command=command and tx.messaging.project.command(command, tx.watch),
            link=tx.messaging.link(f"watches/{tx.watch}"),
            code=code,
            sample=next(iter(samples), None),
            more_samples=tuple(samples[1:]),
        )
    )


def unannounced(
    tx: WatchTransaction, code: str, subjects: Iterable[str], pause: timedelta = timedelta()
) -> list[str]:
    """Those of the subjects that no notice has named. The caller must then send one that does.

    Within `pause` of the last notice with this code there are none: they wait for a later run.
    """
    holding = list(subjects)
    if not holding:
        return []
    sent = tx.session.memory.get(tx.watch, SENT.of(code))
    earlier = sent.subjects if sent else {}
    known = {subject: seen for subject, seen in earlier.items() if tx.now - seen < _FORGOTTEN_AFTER}
    paused = sent and abs(tx.now - sent.sent_at) < pause
    new = [subject for subject in holding if subject not in known and not paused]
    known |= {subject: tx.now for subject in holding if subject in known or not paused}
    sent_at = sent.sent_at if sent and not new else tx.now
    tx.session.memory.put(tx.watch, SENT.of(code), Sent(sent_at, known))
    return new


def forget_notice(tx: WatchTransaction, code: str) -> None:
    """Its cause is gone, so it is sent again if the cause returns."""
    tx.session.memory.put(tx.watch, SENT.of(code), None)

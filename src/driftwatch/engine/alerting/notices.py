"""Notices: messages that inform once and page no one."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

import structlog

from driftwatch.engine.alerting.transaction import CASES_IN_A_MESSAGE, WatchTransaction
from driftwatch.engine.monitor import WatchView
from driftwatch.engine.observations import Notice
from driftwatch.records.messages import Message, MessageKind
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


def send_notice(tx: WatchTransaction, notice: Notice) -> bool:
    """False where earlier notices have named all of its subjects."""
    code, cases = notice.code, list(notice.cases)
    if notice.subjects is not None:
        if not (new := unannounced(tx.view, code, notice.subjects, notice.pause)):
            return False
        cases += filter(None, map(notice.subjects.get, new))
    log.info("notice", watch=tx.watch, code=code, title=notice.title)
    tx.send(
        Message(
            MessageKind.DIGEST if code == "digest" else MessageKind.NOTICE,
            tx.watch,
            f"{tx.watch}: {notice.title}",
            tx.now,
            tuple(notice.facts),
            tuple(cases[:CASES_IN_A_MESSAGE]),
            max(len(cases) - CASES_IN_A_MESSAGE, 0),
            command=notice.command and tx.messaging.project.command(notice.command, tx.watch),
            link=tx.messaging.link(f"watches/{tx.watch}"),
            code=code,
            sample=next(iter(notice.samples), None),
            more_samples=tuple(notice.samples[1:]),
        )
    )
    return True


def unannounced(
    view: WatchView, code: str, subjects: Iterable[str], pause: timedelta = timedelta()
) -> list[str]:
    """Those of the subjects that no notice has named. From now on they count as named.

    Within `pause` of the last notice with this code there are none: they wait for a later run.
    """
    holding, now = list(subjects), view.now
    if not holding:
        return []
    sent = view.get(SENT.of(code))
    earlier = sent.subjects if sent else {}
    known = {subject: seen for subject, seen in earlier.items() if now - seen < _FORGOTTEN_AFTER}
    paused = sent and abs(now - sent.sent_at) < pause
    new = [subject for subject in holding if subject not in known and not paused]
    known |= {subject: now for subject in holding if subject in known or not paused}
    view.put(SENT.of(code), Sent(sent.sent_at if sent and not new else now, known))
    return new


def forget_notice(view: WatchView, code: str) -> None:
    """Its cause is gone, so it is sent again if the cause returns."""
    view.put(SENT.of(code), None)

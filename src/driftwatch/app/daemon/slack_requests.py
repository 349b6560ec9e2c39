"""Answering what people ask for in Slack: a button on a page, or `/driftwatch status`."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import structlog

from driftwatch.app.commands import buttons
from driftwatch.app.daemon.watches import LoadedWatches
from driftwatch.app.reports.chat import watch_summary
from driftwatch.app.reports.status import worst_first
from driftwatch.engine.alerting.notices import send_notice
from driftwatch.engine.alerting.transaction import Messaging, WatchTransaction
from driftwatch.engine.observations import Notice
from driftwatch.records.buttons import Press
from driftwatch.records.clock import Clock
from driftwatch.records.faults import StoreError, UserError
from driftwatch.records.messages import Fact, Summary
from driftwatch.store.database import Store
from driftwatch.store.session import Session

T = TypeVar("T")

log = structlog.get_logger()

_USAGE = "`/driftwatch status` shows how each watch stands, and `/driftwatch status WATCH` one."
_NO_STORE = "driftwatch cannot use its store; its log says why"


class SlackRequests:
    def __init__(
        self, store: Store, watches: LoadedWatches, clock: Clock, wake: Callable[[], None]
    ) -> None:
        self._store = store
        self._watches = watches
        self._clock = clock
        self._wake = wake

    async def press(self, press: Press) -> str | None:
        try:
            incident = await self._store.reading(lambda s: buttons.incident_of(s, press))
            refusal = await self._transact(
                incident.watch, lambda tx: buttons.press_button(tx, press)
            )
        except StoreError:
            refusal = _NO_STORE
        except UserError as error:
            refusal = str(error)
        self._wake()
        log.info(
            "slack_button",
            action=press.action,
            incident=press.incident_id,
            by=press.by,
            refused=refusal,
        )
        return refusal and f"Nothing was changed: {refusal}."

    async def command(self, text: str) -> list[Summary]:
        word, *named = text.split() or ["status"]
        if word.lower() != "status" or len(named) > 1:
            return [Summary(_USAGE)]
        try:
            names = self._watches.loaded.project.watch_names(named[0] if named else None)
            return await self._store.reading(lambda session: self._statuses(session, names))
        except StoreError:
            return [Summary(_NO_STORE)]
        except UserError as error:
            return [Summary(error.faults[0].message)]

    async def refused(self, reason: str) -> None:
        """Say so where messages go, or the first to learn of it would be on-call, at a page."""

        def tell(tx: WatchTransaction) -> None:
            title = "the buttons on Slack pages and /driftwatch do not work"
            facts = [Fact("Problem", reason)]
            send_notice(tx, Notice("slack_buttons", title, facts, subjects={reason: None}))

        with suppress(StoreError):
            await self._transact(next(iter(self._watches.watchers)), tell)
            self._wake()

    def _statuses(self, session: Session, names: list[str]) -> list[Summary]:
        """The worst first, since an answer has room for only so many."""
        now = self._clock()
        return [watch_summary(session, each, now) for each in worst_first(session, names, now)]

    async def _transact(self, watch: str, work: Callable[[WatchTransaction], T]) -> T:
        """On any watch of the config: Slack picks the replica, whichever watches that one runs."""
        loaded = self._watches.loaded
        name, messaging = (
            loaded.project.environment_name(watch),
            Messaging(loaded.project, loaded.routing),
        )
        return await self._store.writing(
            lambda session: work(WatchTransaction(session, name, messaging, self._clock())), name
        )

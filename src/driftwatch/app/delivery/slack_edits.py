"""Keeping each posted Slack page up to date with its incident.

What a page shows is compared with the store, so it does not matter who made a change, or where.
Edits stay out of the outbox: one that fails must not hold up a page.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

import structlog

from driftwatch.app.delivery import posted
from driftwatch.app.delivery.posted import PostedPage
from driftwatch.app.reports.chat import page_state
from driftwatch.notify.delivery import DEADLINE, Deferred, Delivered, Delivery
from driftwatch.notify.routing import Routing
from driftwatch.records.buttons import PageState
from driftwatch.records.clock import Clock
from driftwatch.records.messages import Message
from driftwatch.store.database import Store
from driftwatch.store.session import Session

log = structlog.get_logger()

_LOCK = "/slack-edits"
_LEASE = timedelta(seconds=DEADLINE * 2)
_RETRY_SECONDS = 10.0
_RETRY_REFUSED_SECONDS = 600.0
_LONGEST_WAIT = timedelta(hours=1)  # a longer one means that the clock was set back
_GIVE_UP_AFTER = timedelta(days=1)  # from the incident's end


@dataclass(frozen=True, slots=True)
class _Edit:
    page: PostedPage
    state: PageState
    is_last: bool  # the message will not change again
    is_last_try: bool


class SlackEditor:
    def __init__(self, store: Store, routing: Routing, clock: Clock) -> None:
        self._store = store
        self._routing = routing
        self._clock = clock

    async def edit_all(self) -> None:
        for edit in await self._store.reading(lambda session: list(self._due(session))):
            if message := await self._store.writing(partial(self._take, page=edit.page), _LOCK):
                outcome = await self._routing.edit(edit.page.place, message, edit.state)
                await self._store.writing(partial(self._mark, edit=edit, outcome=outcome), _LOCK)
                if isinstance(outcome, Deferred):
                    return

    def _due(self, session: Session) -> Iterator[_Edit]:
        now, pages = self._clock(), posted.all_pages(session)
        latest = {page.incident_id: page for page in pages}
        for page in reversed(pages):
            incident = session.incidents.get(page.incident_id)
            if incident is None or _must_wait(page, now):
                continue
            # Reminders pile up, so only the latest is kept up to date.
            replaced = page.is_reminder and page is not latest[incident.id]
            state = (
                PageState(actions=())
                if replaced
                else page_state(session, incident, page.pages, now)
            )
            if not self._routing.has_buttons:
                state = replace(state, actions=())
            if state != page.shown:
                ended = incident.resolved_at
                is_old = ended is not None and now - ended > _GIVE_UP_AFTER
                yield _Edit(page, state, replaced or ended is not None, is_old)

    def _take(self, session: Session, page: PostedPage) -> Message | None:
        """Keep other replicas off it, or an older edit could land last. None if one was first."""
        if posted.get(session, page.entry_id) != page:
            return None
        posted.save(session, replace(page, not_before=self._clock() + _LEASE))
        return session.outbox.message(page.entry_id)

    def _mark(self, session: Session, edit: _Edit, outcome: Delivery) -> None:
        if edit.is_last_try or (edit.is_last and isinstance(outcome, Delivered)):
            posted.forget(session, edit.page)
        elif isinstance(outcome, Delivered):
            posted.save(session, replace(edit.page, shown=edit.state, not_before=None))
        else:
            wait = _RETRY_REFUSED_SECONDS
            if isinstance(outcome, Deferred):
                wait = outcome.retry_after or _RETRY_SECONDS
            log.warning("slack_edit_failed", incident=edit.page.incident_id, problem=outcome.reason)
            # An edit that got no answer may have been made, so what the page shows is unknown.
            not_before = self._clock() + timedelta(seconds=wait)
            posted.save(session, replace(edit.page, shown=None, not_before=not_before))


def _must_wait(page: PostedPage, now: datetime) -> bool:
    return page.not_before is not None and now < page.not_before <= now + _LONGEST_WAIT

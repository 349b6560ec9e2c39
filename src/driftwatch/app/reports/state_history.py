"""The states that a watch has been in. The daemon records each change as an event of the watch."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from driftwatch.app.reports.state import State
from driftwatch.app.reports.status import WatchStatus
from driftwatch.engine.monitor import WatchView
from driftwatch.records.incidents import IncidentEvent
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

_EVENT = "state"
_EVER = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class _Last:
    state: State
    good_until: datetime | None  # when its next run would be overdue


_LAST: Key[_Last] = Key("last_state", _Last)


def record(view: WatchView, status: WatchStatus) -> None:
    """Time in which no daemon ran the watch is entered as overdue, once one does again."""
    last, log = view.get(_LAST), view.session.incidents.log_for_watch
    before = last and last.state
    if last and (lapsed_at := _lapsed_at(last, view.now)):
        log(view.watch, IncidentEvent(lapsed_at, _EVENT, before := State.OVERDUE))
    if status.state != before:
        log(view.watch, IncidentEvent(view.now, _EVENT, status.state))
    limits = (tier.overdue_at for tier in status.tiers if tier.overdue_at)
    now = _Last(status.state, min((at for at in limits if at > view.now), default=None))
    if now != last:
        view.put(_LAST, now)


def stretches(
    session: Session, watch: str, now: datetime
) -> Iterator[tuple[State, datetime, datetime]]:
    """Each state with its start and end, oldest first."""
    events = (
        each for each in session.incidents.events_of_watch(watch, _EVER) if each.kind == _EVENT
    )
    starts = [(State(each.text), each.at) for each in events]
    if (last := session.memory.get(watch, _LAST)) and (lapsed_at := _lapsed_at(last, now)):
        starts.append((State.OVERDUE, lapsed_at))
    ends = [at for _, at in starts[1:]] + [now]
    for (state, start), end in zip(starts, ends, strict=False):
        yield state, start, end


def _lapsed_at(last: _Last, now: datetime) -> datetime | None:
    is_better = last.state.rank > State.OVERDUE.rank
    return last.good_until if is_better and last.good_until and last.good_until < now else None

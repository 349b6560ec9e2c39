"""Telling a source that has stopped from one that pauses each night or weekend."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from driftwatch.store.memory import Key
from driftwatch.store.session import Session

FILES, OTLP = "files", "otlp"

_REMEMBERED = timedelta(days=15)
_SHORTEST = timedelta(hours=2)
_LONGEST = timedelta(days=4)  # a long weekend. An earlier outage must not hide the next.
_UNTIL_KNOWN = timedelta(days=1)  # the limit until a whole day's pauses have been seen


@dataclass(frozen=True, slots=True)
class Arrivals:
    first: datetime
    last: datetime
    pauses: dict[str, float]  # the longest that ended on each recent day, in seconds

    @property
    def longest_usual_pause(self) -> timedelta:
        least = _SHORTEST if self.last - self.first > _UNTIL_KNOWN else _UNTIL_KNOWN
        longest = timedelta(seconds=max(self.pauses.values(), default=0))
        return min(max(least, 2 * longest), _LONGEST)


_ARRIVALS: Key[Arrivals] = Key("traffic_arrivals", Arrivals)
_PROBLEM: Key[str] = Key("traffic_problem", str)


def arrivals(session: Session, watch: str, source: str) -> Arrivals | None:
    return session.memory.get(watch, _ARRIVALS.of(source))


def note_arrival(session: Session, watch: str, source: str, now: datetime) -> None:
    known = arrivals(session, watch, source) or Arrivals(now, now, {})
    today, oldest = str(now.date()), str((now - _REMEMBERED).date())
    pauses = {day: pause for day, pause in known.pauses.items() if day >= oldest}
    pauses[today] = max(pauses.get(today, 0), (now - known.last).total_seconds())
    session.memory.put(watch, _ARRIVALS.of(source), Arrivals(known.first, now, pauses))
    note_problem(session, watch, source, None)


def note_problem(session: Session, watch: str, source: str, problem: str | None) -> None:
    """Why the source may give nothing, until it next gives a conversation."""
    session.memory.put(watch, _PROBLEM.of(source), problem)


def problem_of(session: Session, watch: str, source: str) -> str | None:
    return session.memory.get(watch, _PROBLEM.of(source))


def has_stopped(known: Arrivals | None, watched_since: datetime, now: datetime) -> bool:
    """Time in which no daemon was listening does not count."""
    known = known or Arrivals(watched_since, watched_since, {})
    return now - max(known.last, watched_since) > known.longest_usual_pause

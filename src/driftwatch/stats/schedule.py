"""When a tier's slots fall."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import islice
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

YEAR = timedelta(days=365)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SECOND = timedelta(seconds=1)
_NAMED = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


@dataclass(frozen=True, slots=True)
class Every:
    """Slots a fixed time apart, counted from 1970 so that every replica agrees on them."""

    period: timedelta

    def next_after(self, moment: datetime) -> datetime:
        return self.latest(moment) + self.period

    def latest(self, now: datetime) -> datetime:
        return _EPOCH + (now - _EPOCH) // self.period * self.period

    @property
    def runs_per_year(self) -> float:
        return YEAR / self.period


@dataclass(frozen=True, slots=True)
class Cron:
    """Slots as crontab reads them. A fixed hour runs once on the day that the clocks change."""

    expression: str
    timezone: str = "UTC"

    def __post_init__(self) -> None:
        try:
            if len(_NAMED.get(self.expression, self.expression).split()) != 5:
                raise CronSimError("it does not have five fields")
            self.next_after(_EPOCH)
        except (CronSimError, StopIteration) as error:
            raise ValueError(str(error) or "it never comes") from None

    def next_after(self, moment: datetime) -> datetime:
        return _next_after(self, moment.astimezone(UTC).replace(second=0, microsecond=0))

    def latest(self, now: datetime) -> datetime:
        """The last slot at or before now. Found going forwards, so that it agrees with them."""
        reach = timedelta(minutes=1)
        while (slot := self.next_after(now - reach)) > now:
            reach *= 2
        while (following := self.next_after(slot)) <= now:
            slot = following
        return slot

    @property
    def runs_per_year(self) -> float:
        return _runs_per_year(self.expression)

    def _slots(self, after: datetime) -> CronSim:
        expression = _NAMED.get(self.expression, self.expression)
        return CronSim(expression, after.astimezone(ZoneInfo(self.timezone)))


Schedule = Every | Cron


@lru_cache(maxsize=2048)  # every tick and status asks, and most watches share their schedules
def _next_after(cron: Cron, minute: datetime) -> datetime:
    # In an hour that comes twice, cronsim can offer the first pass again.
    slots = (slot.astimezone(UTC) for slot in cron._slots(minute))
    return next(slot for slot in slots if slot > minute)


@lru_cache
def _runs_per_year(expression: str) -> float:
    """Counted over a year, or estimated from its first 10,000 slots."""
    start = datetime(2025, 1, 1, tzinfo=UTC) - _SECOND
    count, reached = 0, start
    for count, reached in enumerate(islice(Cron(expression)._slots(start), 10_000), 1):
        if reached - start > YEAR:
            return max(count - 1, 1)
    return count * (YEAR / (reached - start))

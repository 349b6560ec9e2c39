"""APScheduler, fired by our own schedules: its cron trigger misreads weekdays and clock changes."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from apscheduler.executors.debug import DebugExecutor
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.base import BaseTrigger

from driftwatch.stats.schedule import Schedule


class SlotTrigger(BaseTrigger):  # type: ignore[misc]
    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return self._schedule.next_after(max(previous_fire_time or now, now))


class Timer:
    def __init__(self) -> None:
        # A job only starts a task, so it runs in place, and shutdown has none to cancel.
        self._scheduler = AsyncIOScheduler(
            timezone=UTC,
            executors={"default": DebugExecutor()},
            job_defaults={"misfire_grace_time": None, "coalesce": True},
        )

    def set(self, jobs: Iterable[tuple[Schedule, Callable[[], None]]]) -> None:
        """From now on, call each at its slots, and nothing else."""
        self._scheduler.remove_all_jobs()
        for schedule, fire in jobs:
            self._scheduler.add_job(fire, SlotTrigger(schedule))
        if not self._scheduler.running:
            self._scheduler.start()

    def stop(self) -> None:
        if self._scheduler.running:
            self._scheduler.remove_all_jobs()
            self._scheduler.shutdown(wait=False)

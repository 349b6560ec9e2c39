"""Work in the background, one task for each name, whose failure stops nothing else."""

import asyncio
import traceback
from collections.abc import Awaitable, Callable
from math import inf
from time import monotonic

import structlog

from driftwatch.records.faults import StoreError

log = structlog.get_logger()

Name = tuple[str, ...]  # the kind of work, then what it is on


class Tasks:
    def __init__(self, on_store_error: Callable[[StoreError], None]) -> None:
        self._running: dict[Name, asyncio.Task[None]] = {}
        self._last_begun: dict[Name, float] = {}
        self._on_store_error = on_store_error

    def start(self, name: Name, work: Callable[[], Awaitable[object]]) -> None:
        """Does nothing while work of that name is under way."""
        if name not in self._running:
            self._running[name] = task = asyncio.create_task(self._guarded(name, work))
            task.add_done_callback(lambda _: self._running.pop(name))

    def every(self, seconds: float, name: Name, work: Callable[[], Awaitable[object]]) -> None:
        """Start it, unless it was last started less than so long ago."""
        due = monotonic() - self._last_begun.get(name, -inf) >= seconds
        if due and name not in self._running:
            self._last_begun[name] = monotonic()
            self.start(name, work)

    def make_all_due(self) -> None:
        self._last_begun.clear()

    def is_under_way(self, name: Name) -> bool:
        return name in self._running

    def under_way(self, *kinds: str) -> list[asyncio.Task[None]]:
        return [task for name, task in self._running.items() if name[0] in kinds]

    def cancel(self, name: Name) -> None:
        if name in self._running:
            self._running[name].cancel()

    async def cancel_all(self, but: str | None = None) -> None:
        """`but` is a kind of work to leave running."""
        while tasks := [task for name, task in self._running.items() if name[0] != but]:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _guarded(self, name: Name, work: Callable[[], Awaitable[object]]) -> None:
        try:
            await work()
        except StoreError as error:
            self._on_store_error(error)
        except Exception as error:
            # Its message is left out, since it could quote a sealed case.
            frames = "".join(traceback.format_tb(error.__traceback__))
            log.error("task_failed", task=" ".join(name), error=type(error).__name__, where=frames)

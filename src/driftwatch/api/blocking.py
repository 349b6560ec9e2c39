"""Waiting for a coroutine from plain code, even where an event loop is running."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

T = TypeVar("T")


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    """A notebook's own loop cannot be entered again, so the work gets a thread and a loop."""
    started: Future[asyncio.Task[T]] = Future()

    async def main() -> T:
        task = asyncio.create_task(work)
        started.set_result(task)
        return await task

    with ThreadPoolExecutor(1, "driftwatch") as thread:
        result = thread.submit(copy_context().run, lambda: asyncio.run(main()))
        try:
            return result.result()
        finally:
            if not result.done():  # Ctrl-C: stop paying for calls, and let the run close itself
                task = started.result()
                task.get_loop().call_soon_threadsafe(task.cancel)

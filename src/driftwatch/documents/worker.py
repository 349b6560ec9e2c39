"""Reading and grading replies, so that no reply or pattern holds up the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from itertools import chain
from time import perf_counter
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from driftwatch.records.calls import Reply, ToolCall

T = TypeVar("T")

TIME_LIMIT = 20.0
SMALL_TEXT = 20_000  # characters; work that is linear in so few takes a few milliseconds
_ON_THE_LOOP = 0.003  # nearly every search for a pattern ends well within this

_loop_deadline: ContextVar[float | None] = ContextVar("loop_deadline", default=None)


class TooSlowError(Exception):
    """The work was stopped at its time limit."""


def time_left_on_the_loop() -> float | None:
    """None where the caller is not work that `Worker.run` is trying on the event loop."""
    deadline = _loop_deadline.get()
    return None if deadline is None else max(deadline - perf_counter(), 1e-6)


def is_small(value: Any) -> bool:
    """Whether text, JSON data or a reply holds little. It stops counting once it does not."""
    room, waiting = SMALL_TEXT, [value]
    while waiting and room > 0:
        each = waiting.pop()
        if isinstance(each, str):
            room -= len(each)
        elif isinstance(each, dict | list | tuple):
            if (room := room - 4 * len(each)) > 0:
                waiting += chain(each, each.values()) if isinstance(each, dict) else each
        elif isinstance(each, Reply):
            waiting += filter(None, (each.text, each.body, each.trace, each.diff, each.turns))
            waiting += filter(None, (each.context, each.sources, each.tool_calls))
        elif isinstance(each, ToolCall):
            waiting += (each.arguments, each.result)
    return room > 0


class Worker:
    """Does one watch's slow work, a piece at a time, so that it queues behind no other watch's."""

    def __init__(self) -> None:
        self._locks: WeakKeyDictionary[object, asyncio.Lock] = WeakKeyDictionary()  # by loop

    async def run(self, work: Callable[[], T], *, quick: bool = False) -> T:
        """Raises TooSlowError. `quick` work is spared a thread, unless a pattern is slow."""
        if quick:
            token = _loop_deadline.set(perf_counter() + _ON_THE_LOOP)
            try:
                return work()
            except TooSlowError:
                pass
            finally:
                _loop_deadline.reset(token)
        async with self._locks.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
            future, thread = start_thread(work)
            try:
                async with asyncio.timeout(TIME_LIMIT):
                    result: T = await asyncio.wrap_future(future)
                    return result
            except TimeoutError:
                raise TooSlowError(f"reading the reply took over {TIME_LIMIT:g} s") from None
            finally:
                if not future.done():
                    _stop(thread)


def start_thread(work: Callable[[], Any]) -> tuple[Future[Any], threading.Thread]:
    """The thread does not hold up the process's exit."""
    future: Future[Any] = Future()

    def settle() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(ordinary(error))

    thread = threading.Thread(target=settle, daemon=True)
    thread.start()
    return future, thread


def ordinary(error: BaseException) -> Exception:
    """A `sys.exit()` or a cancellation in users' code must not stop us."""
    if isinstance(error, Exception) and not isinstance(error, StopIteration):
        return error
    return RuntimeError(f"the function raised {error!r}")


def _stop(thread: threading.Thread) -> None:
    """Raise SystemExit in it. It only reads, so nothing is left half done."""
    import ctypes

    ident = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))

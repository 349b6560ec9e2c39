"""Regular expressions that can neither run for ever nor hold up the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from driftwatch.documents.pattern_size import checked_size
from driftwatch.grading.checks.base import UndecidedError
from driftwatch.grading.values import shown

if TYPE_CHECKING:
    from regex import Match, Pattern

T = TypeVar("T")

TIME_LIMIT = 1.0
_ON_THE_LOOP = 0.002  # nearly every search ends well within this, and is spared a thread
_SMALL = 500  # items

# Not the loop's own pool, where runaway patterns would queue ahead of store calls and DNS.
_THREADS = ThreadPoolExecutor(2, thread_name_prefix="checks")


def compiled(pattern: str) -> "Pattern[str]":
    """The pattern, or ValueError."""
    return (_small if _size(pattern) <= _SMALL else _large)(pattern)


def _compile(pattern: str) -> "Pattern[str]":
    import regex

    try:
        return regex.compile(pattern, cache_pattern=False)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise ValueError(f"{shown(pattern)} is not a valid regular expression: {error}") from None


# Few large patterns are kept, or a suite full of them would fill the memory as one huge one does.
_small = lru_cache(maxsize=4096)(_compile)
_large = lru_cache(maxsize=8)(_compile)
_size = lru_cache(maxsize=4096)(checked_size)


async def off_the_loop(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREADS, work)


def search_blocking(pattern: str, text: str) -> "Match[str] | None":
    try:
        return compiled(pattern).search(text, timeout=TIME_LIMIT, concurrent=True)
    except (TimeoutError, MemoryError):
        raise UndecidedError(
            f"the pattern {shown(pattern)} ran for over {TIME_LIMIT:g} s; simplify its repeats"
        ) from None


async def search(pattern: str, text: str) -> "Match[str] | None":
    with suppress(TimeoutError):
        return compiled(pattern).search(text, timeout=_ON_THE_LOOP, concurrent=False)
    return await off_the_loop(lambda: search_blocking(pattern, text))

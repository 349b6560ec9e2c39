"""Noticing the faults of a store that raise no error: a lost file, and a write that waits."""

import asyncio
from collections.abc import Callable

import structlog

from driftwatch.records.faults import StoreError, StoreLostError
from driftwatch.store.database import Store

log = structlog.get_logger()

_CHECK_SECONDS = 0.25  # less than a command takes to start, and to make a new file
_RESCUE_AGAIN_SECONDS = 10.0


async def keep_checking(store: Store, on_failure: Callable[[StoreError], None]) -> None:
    """Runs until it is cancelled, or until a lost store has been rescued."""
    while True:
        try:
            await asyncio.sleep(_CHECK_SECONDS if store.file else 1)
        except asyncio.CancelledError:
            # The daemon is stopping, and a deleted file goes for good when it is closed.
            if isinstance(_problem(store), StoreLostError):
                _rescue(store)
            raise
        if problem := _problem(store):
            on_failure(problem)
        if isinstance(problem, StoreLostError):
            await _keep_rescuing(store)
            return


async def _keep_rescuing(store: Store) -> None:
    while True:
        rescue = asyncio.get_running_loop().run_in_executor(None, _rescue, store)
        try:
            if await asyncio.shield(rescue):
                return
            await asyncio.sleep(_RESCUE_AGAIN_SECONDS)
        except asyncio.CancelledError:
            if not await rescue:  # a stop waits for the copy, or tries once more
                _rescue(store)
            raise


def _problem(store: Store) -> StoreError | None:
    try:
        store.check()
    except StoreError as error:
        return error
    return None


def _rescue(store: Store) -> bool:
    """False where it should be tried again."""
    try:
        copy = store.rescue()
    except StoreError as error:
        log.error("store_not_rescued", problem=str(error))
        return False
    if copy:
        log.warning("store_rescued", file=str(copy))
    return True

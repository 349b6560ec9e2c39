"""Attempts that were paid for are stored, or their run fails."""

import asyncio
import threading

from driftwatch.app.daemon.sources import Sources
from driftwatch.engine.context import Context
from driftwatch.engine.measuring.paid_calls import PaidCalls
from driftwatch.engine.measuring.spending import Spender
from driftwatch.records.faults import StoreError
from tests.app.daemon.processes import site
from tests.store.samples import attempt


async def test_a_batch_whose_save_fails_as_the_last_call_ends_is_saved_again(tmp_path):
    saving, last_call_ended, stored = threading.Event(), threading.Event(), []

    def save(session, batch, progress):
        if batch and not saving.is_set():
            saving.set()
            last_call_ended.wait(60)
            raise StoreError("the disk is full")
        stored.extend(each.case_id for each in batch)

    async def call(case_id):
        if case_id == "last":
            await asyncio.to_thread(saving.wait, 60)
            asyncio.get_running_loop().call_later(0.1, last_call_ended.set)
        return attempt(case_id=case_id)

    with site(tmp_path) as here:
        (watch,) = Sources(here.folder.path).load().watches
        calls = PaidCalls(Context(watch, here.store), save, Spender.COMMAND)
        await calls.make(["first", "last"], call, save_promptly=True)
    assert stored == ["first", "last"]

import asyncio
from datetime import timedelta

import pytest

from driftwatch.records.cases import Tier
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline


@pytest.mark.parametrize("stop_at", ["taken", "about to settle"])
async def test_a_stop_leaves_a_confirmation_free_for_the_next_process(tmp_path, stop_at):
    async with timeline(tmp_path, numbered_cases(6)) as line:
        await line.approve()
        line.broken = {"q0", "q1", "q2"}
        await line.watcher.transact(lambda tx: tx.request_run(Tier.FULL))
        await line.work()
        (waiting,) = [
            c for c in line.read(lambda s: s.confirmations.pending()) if c.kind == "drift"
        ]
        line.now += timedelta(seconds=60)
        transact, steps = line.watcher.transact, iter(["to take", "taken", "about to settle"])

        async def step():
            if next(steps, None) == stop_at:
                confirming.cancel()
                await asyncio.sleep(0)

        async def stopping(work):
            await step()
            result = await transact(work)
            await step()
            return result

        line.watcher.transact = stopping
        confirming = asyncio.create_task(line.watcher.confirm(waiting))
        with pytest.raises(asyncio.CancelledError):
            await confirming

        assert await line.watcher.confirm(waiting)
        assert line.states() == [("drift", "open")]

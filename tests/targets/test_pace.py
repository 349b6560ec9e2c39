import asyncio
import time
from email.utils import formatdate

import pytest

from driftwatch.network import retry_after
from driftwatch.targets.pace import Pace


async def turn_time(pace):
    await pace.turn()
    return time.monotonic()


async def test_requests_are_spread_over_the_minute():
    pace, start = Pace(requests_per_minute=1200), time.monotonic()
    times = sorted(await asyncio.gather(*(turn_time(pace) for _ in range(5))))
    assert all(at - start >= 0.05 * n - 0.002 for n, at in enumerate(times))


async def test_a_hold_also_stops_requests_that_were_already_waiting():
    pace = Pace(requests_per_minute=1200)
    await pace.turn()
    waiting = asyncio.create_task(turn_time(pace))
    await asyncio.sleep(0)
    start = time.monotonic()
    pace.hold(0.2)
    assert await waiting - start >= 0.198


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "7"}, 7),
        ({"retry-after": "7", "Retry-After-Ms": "6500"}, 6.5),
        ({"Retry-After": "86400"}, 60),
        ({"Retry-After": "Sun, 06 Nov 1994 08:49:37 GMT"}, 0),
        ({"Retry-After": "soon"}, None),
        ({"Retry-After": "-1"}, None),
        ({}, None),
    ],
)
def test_retry_after_is_read_and_capped(headers, seconds):
    assert retry_after(headers, 60) == seconds


def test_retry_after_may_be_a_date():
    assert 10 < retry_after({"Retry-After": formatdate(time.time() + 30, usegmt=True)}) <= 30

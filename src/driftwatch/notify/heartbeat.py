"""The ping to a dead man's switch, which raises the alarm when driftwatch itself goes quiet."""

from contextlib import aclosing

from driftwatch.network import proxy_for
from driftwatch.notify.delivery import Delivered, Delivery


async def ping(url: str) -> str | None:
    """What went wrong, if anything. It never raises, and never repeats the address."""
    from driftwatch.notify.transport import Transport

    transport = Transport("the heartbeat service")

    async def get() -> Delivery:
        async with transport.session.get(url, proxy=proxy_for(url)) as response:
            return transport.outcome_of(response.status)

    async with aclosing(transport):
        outcome = await transport.attempt(get)
    return None if isinstance(outcome, Delivered) else outcome.reason

"""How often the daemon looks at things, and how long it waits for them."""

from dataclasses import dataclass

from driftwatch.engine.measuring.sampler import LEASE


@dataclass(frozen=True, slots=True)
class Timing:
    """In seconds."""

    poll: float = 2.0  # for changed files, and for what other processes put in the store
    settle: float = 0.3  # files must be still for this long before they are read
    upkeep: float = 10.0  # between checks that the store takes writes, and for dead runs
    tick: float = 30.0  # the longest between two looks at what time has made due in a watch
    stagger: float = 0.2  # between the starts of scheduled runs that fall due together
    lease: float = LEASE.total_seconds()  # a run that is silent for this long has died
    store_answer: float = 60.0  # a store that takes longer over a query has failed
    last_messages: float = 3.0  # to send what is in the outbox, at a stop

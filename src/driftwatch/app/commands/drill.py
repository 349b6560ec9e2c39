"""A planted fault, taken through the daemon's own decisions and delivery in a scratch store.

No model is called. A stand-in passes each case as often as the baseline says, but for those that
the drill breaks.
"""

import asyncio
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from driftwatch.app.delivery.sender import OutboxSender
from driftwatch.app.watcher import Watcher
from driftwatch.engine.alerting import incidents
from driftwatch.engine.alerting.transaction import Messaging
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.grading.answer_key import AnswerKey
from driftwatch.notify.routing import Routing
from driftwatch.records.calls import Identity, Reply, Request, Usage
from driftwatch.records.cases import Tier
from driftwatch.records.clock import utc_now
from driftwatch.records.counts import Tally
from driftwatch.records.incidents import Ending, Incident
from driftwatch.store.database import Store
from driftwatch.store.outbox import PENDING, OutboxEntry

_BROKEN_SHARE = 0.25
_MOST_RUNS = 3


@dataclass(frozen=True, slots=True)
class Drilled:
    broken: list[str]
    runs: int
    incident: Incident[object] | None  # None where the fault was not caught
    pages: list[OutboxEntry]  # one for each destination


class _StandIn:
    """For each case, it replies well or breaks the protocol."""

    def __init__(self, watch: Watch, broken: Collection[str]) -> None:
        self.requested, self.setup = watch.target.requested, watch.target.setup
        self._identity = watch.baseline.target if watch.baseline else Identity(self.requested)
        self._tallies = {case_id: counts.tally for case_id, counts in watch.baselined.items()}
        self._tallies |= dict.fromkeys(broken, Tally(0, 1))
        self._tries: Counter[str] = Counter()

    def preflight(self, request: Request) -> None:
        return None

    async def call(self, request: Request) -> Reply:
        case_id = request.case_id
        tries = self._tries[case_id] = self._tries[case_id] + 1
        passed, failed = self._tallies.get(case_id, Tally(1, 0))
        if tries * failed // (passed + failed) > (tries - 1) * failed // (passed + failed):
            return Reply(
                "A reply planted by a drill.", self._identity, Usage(), malformed="a drill"
            )
        return Reply("", self._identity, Usage())

    async def aclose(self) -> None:
        return None


async def drill(watch: Watch, routing: Routing, tier: Tier, patience: float) -> Drilled:
    """`patience` is for how many seconds delivery is tried."""
    broken = _victims(watch, tier)
    keys = {
        case_id: AnswerKey(key.case, key.digest, (), None, {})
        for case_id, key in watch.keys.items()
    }
    planted = replace(watch, target=_StandIn(watch, broken), keys=keys, judge=None)
    with TemporaryDirectory() as folder, Store("sqlite:///drill.db", Path(folder)) as store:
        watcher = Watcher(Context(planted, store), Messaging(watch.project, routing, drill=True))
        await watcher.adopt()
        runs, incident = 0, None
        while incident is None and runs < _MOST_RUNS:
            runs, incident = runs + 1, await _run_once(watcher, tier)
        sender = OutboxSender(store, routing, utc_now)
        pages = await _delivered(sender, store, watch.name, patience)
        if caught := incident:
            await watcher.transact(
                lambda tx: incidents.end(tx, caught, Ending.REPAIRED, "the drill is over")
            )
            if not any(page.state == PENDING for page in pages):
                await _delivered(sender, store, watch.name, patience)
    return Drilled(broken, runs, incident, pages)


def _victims(watch: Watch, tier: Tier) -> list[str]:
    """A quarter of the tier, steadiest first. Critical cases only where no other can page."""
    cases = {case_id: key.case for case_id, key in watch.keys_of(tier).items()}
    critical = [i for i, case in cases.items() if case.category in watch.bars.critical]
    rates = {i: watch.baselined[i].tally.rate or 0 for i in cases if i in watch.baselined}
    steadiest = sorted(
        (i for i in rates if rates[i] and i not in critical), key=lambda i: -rates[i]
    )
    return (steadiest or critical or list(cases))[: max(int(len(cases) * _BROKEN_SHARE), 1)]


async def _run_once(watcher: Watcher, tier: Tier) -> Incident[object] | None:
    await watcher.execute(await watcher.transact(lambda tx: tx.request_run(tier)))
    for confirmation in await watcher.context.store.reading(lambda s: s.confirmations.pending()):
        await watcher.confirm(confirmation)
    found = await watcher.context.store.reading(lambda session: session.incidents.open())
    return next((incident for incident in found if incident.finding.cases), None)


async def _delivered(
    sender: OutboxSender, store: Store, watch: str, patience: float
) -> list[OutboxEntry]:
    deadline = asyncio.get_running_loop().time() + patience
    while True:
        await sender.deliver_all()
        entries = await store.reading(lambda session: session.outbox.entries(watch))
        waiting = any(entry.state == PENDING for entry in entries)
        if not waiting or asyncio.get_running_loop().time() >= deadline:
            return entries
        await asyncio.sleep(0.25)

"""Replicas whose files differ, as in a rolling update. The test moves the clock."""

import asyncio
import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from driftwatch.app.daemon.outage import Outage
from driftwatch.app.daemon.replicas import GRACE
from driftwatch.app.daemon.runner import Runner
from driftwatch.app.daemon.sources import Sources
from driftwatch.app.daemon.tasks import Tasks
from driftwatch.app.daemon.watches import LoadedWatches
from driftwatch.engine.alerting import incidents
from driftwatch.engine.baselines import remember
from driftwatch.engine.observations import Problem
from driftwatch.engine.profile import PROFILE
from driftwatch.monitors.blind.monitor import BLIND
from driftwatch.records.cases import Tier
from driftwatch.records.incidents import Confirmation, Finding
from tests.app.daemon.processes import site
from tests.support.projects import numbered_cases

PAST_GRACE = GRACE + timedelta(seconds=1)


class Fleet:
    def __init__(self, here):
        self.here, self.folder, self.store = here, here.folder, here.store
        self.now = datetime(2026, 3, 3, tzinfo=UTC)
        self._releases = 0

    def release(self, recorded=None, overall="4/4"):
        """A copy of the project as it is now, with a baseline of that date."""
        self.folder.save()
        self._releases += 1
        root = shutil.copytree(self.folder.root, self.folder.root.with_name(str(self._releases)))
        if recorded:
            (root / "baselines").mkdir()
            baseline = {"recorded": recorded, "overall": overall, "approved_by": "on-call"}
            baseline |= {"reviewer_model": "m", "rubric_version": "1", "by_category": {}}
            (root / "baselines" / "bot.json").write_text(json.dumps(baseline))
        return Sources(root / "driftwatch.yaml").load()

    async def start(self, loaded, adopt=True):
        watches = LoadedWatches(self.store, loaded, lambda: self.now)
        await watches.take_up(loaded, adopt=adopt)
        self.now += timedelta(seconds=1)
        return watches

    def in_force(self):
        with self.store.read() as session:
            profile = session.memory.get("bot", PROFILE)
        return profile.config_digest, profile.approval and profile.approval.digest

    async def open_incident(self, watcher):
        finding = Finding("it fell", self.now)
        return await watcher.transact(lambda tx: incidents.report(tx, Problem(BLIND, finding, {})))

    def notices(self, code):
        with self.store.read() as session:
            return [each for each in session.outbox.entries("bot") if each.message.code == code]


@pytest.fixture
def fleet(tmp_path, database):
    with site(tmp_path, database) as here:
        yield Fleet(here)


def digests(loaded):
    return loaded.watches[0].config_digest, loaded.watches[0].baseline_digest


async def test_every_process_follows_the_newest_baseline_that_a_daemon_has_loaded(fleet):
    old, new = fleet.release("2026-01-01"), fleet.release("2026-02-01")
    first, worker = await fleet.start(old), await fleet.start(new, adopt=False)
    with fleet.store.write() as session:  # as `baseline record` leaves it
        remember(session, "bot", new.watches[0].baseline, fleet.now)
    assert (await first.renew("bot")).watch.baseline_digest == digests(old)[1]
    assert (await worker.refresh("bot")).watch.baseline_digest == digests(old)[1]

    await fleet.start(new)
    assert (await first.renew("bot")).watch.baseline_digest == digests(new)[1]
    assert (await worker.refresh("bot")).watch.baseline_digest == digests(new)[1]


@pytest.mark.parametrize("recorded", ["2026-01-01", "2026-02-01", None])
async def test_an_old_replica_that_restarts_undoes_no_approval(fleet, recorded):
    old, new = fleet.release(recorded), fleet.release("2026-02-01", "3/4")
    await fleet.start(old)
    await fleet.start(new)

    restarted = await fleet.start(old)
    assert restarted.acting("bot").watch.baseline_digest == digests(new)[1]
    assert fleet.notices("baseline_outdated") == []
    for _ in range(2):
        fleet.now += PAST_GRACE
        await restarted.renew("bot")
    assert fleet.in_force() == digests(new)
    assert len(fleet.notices("baseline_outdated")) == 1


async def test_old_replicas_that_restart_resolve_no_incident(fleet):
    folder, here = fleet.folder, fleet.here
    folder.watch["repeats"] = 3
    folder.record()
    other_cases = fleet.release()
    folder.write_cases(numbered_cases(20, start=10))
    folder.record()
    same_cases = fleet.release()
    folder.record("--repeats", 11)
    watcher = (await fleet.start(fleet.release())).watchers["bot"]
    here.broken |= {f"q{number}" for number in range(10, 30)}
    await watcher.execute(await watcher.enqueue(Tier.FULL))
    with fleet.store.read() as session:
        (asked,) = session.confirmations.pending()
    await watcher.confirm(asked)
    await watcher.watch.aclose()
    (incident,) = here.incidents()
    assert incident.kind == "drift"

    assert (await fleet.start(other_cases)).acting("bot") is None
    following = (await fleet.start(same_cases)).acting("bot").watch
    assert following.baseline_digest == watcher.watch.baseline_digest
    assert following.baselined == watcher.watch.baselined
    assert here.incidents() == [incident]


async def test_a_worker_refuses_a_run_once_another_config_is_in_force(fleet):
    old = fleet.release()
    run = await (await fleet.start(old)).watchers["bot"].enqueue(Tier.FULL)
    worker = await fleet.start(old, adopt=False)
    assert await worker.refresh("bot")
    fleet.folder.write_cases(numbered_cases(6))
    await fleet.start(fleet.release())

    tasks = Tasks(pytest.fail)
    await Runner(fleet.store, worker, tasks, Outage(lambda: fleet.now), lambda: None).take(run.id)
    await asyncio.wait(tasks.under_way("run"))
    assert worker.acting("bot") is None
    assert fleet.here.runs() == [run]
    assert fleet.here.server.requests == []


async def test_an_older_baseline_comes_back_when_it_is_dated_anew(fleet):
    await fleet.start(fleet.release("2026-02-01", "3/4"))
    reverted = fleet.release("2026-03-03")
    await fleet.start(reverted)
    assert fleet.in_force() == digests(reverted)


async def test_a_replaced_config_stands_by_until_no_replica_holds_its_successor(fleet):
    old = fleet.release()
    fleet.folder.write_cases(numbered_cases(6))
    new = fleet.release()
    first, second = await fleet.start(old), await fleet.start(new)
    assert await first.refresh("bot") is None

    restarted = await fleet.start(old)
    assert restarted.acting("bot") is None
    fleet.now += PAST_GRACE
    assert await second.renew("bot")
    assert await restarted.renew("bot") is None
    assert fleet.in_force() == digests(new)

    fleet.now += PAST_GRACE  # the rollout was undone
    assert await restarted.renew("bot")
    assert fleet.in_force() == digests(old)


async def test_going_back_to_an_earlier_config_by_a_reload_holds_at_once(fleet):
    old = fleet.release()
    fleet.folder.write_cases(numbered_cases(6))
    replica = await fleet.start(old)
    await replica.take_up(fleet.release(), adopt=True)
    await replica.take_up(old, adopt=True)
    assert replica.acting("bot")
    assert fleet.in_force() == digests(old)


async def test_a_watch_is_wound_up_only_once_no_replica_has_it(fleet):
    without = fleet.release()
    fleet.folder.config["watches"]["other"] = fleet.folder.watch
    holder, lacker = await fleet.start(fleet.release()), await fleet.start(without)
    watcher = holder.watchers["other"]
    await fleet.open_incident(watcher)
    run = await watcher.enqueue(Tier.FULL)
    asked = Confirmation(0, "other", "drift", fleet.now, tier=run.tier, run_id=run.id)
    await watcher.transact(lambda tx: tx.session.confirmations.add(asked))

    def left():
        with fleet.store.read() as s:
            return list(map(len, (s.runs.active(), s.confirmations.pending(), s.incidents.open())))

    fleet.now += PAST_GRACE
    await holder.renew("other")
    await lacker.wind_up_removed()
    assert left() == [1, 1, 1]
    fleet.now += PAST_GRACE
    await lacker.wind_up_removed()
    assert left() == [0, 0, 0]
    kinds = fleet.here.sql("SELECT kind FROM outbox WHERE incident_id IS NOT NULL ORDER BY id")
    assert kinds == [("page",), ("resolved",)]

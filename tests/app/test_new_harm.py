"""Drawn histories, held to one rule: harm that would page on a quiet watch pages whatever is open.

Cases are steady: each always passes, always fails or always errs. So a plain oracle can say what
on-call must be told. After each run it requires a page exactly when the run shows harm that
on-call has not been told of, and it forbids green while harm is known.
"""

import asyncio
import os
import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

import pytest
from aiohttp import web

from driftwatch.app.commands import incidents
from driftwatch.records.cases import Tier
from tests.monitors.gap.test_monitor import MARKER, seal
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline

SEEDS = int(os.environ.get("DRIFTWATCH_TEST_HISTORIES", "3"))
STEPS = 30

CASES = [
    *numbered_cases(2, "safety", smoke=1),
    *numbered_cases(5, "orders", smoke=3, start=2),
    *numbered_cases(5, "billing", smoke=3, start=7),
]
CATEGORIES = {case["case_id"]: case["category"] for case in CASES}
CRITICAL = {"q0", "q1"}
IDS = {
    Tier.SMOKE: {case["case_id"] for case in CASES if case["smoke"]},
    Tier.FULL: {case["case_id"] for case in CASES},
}
SEALED = [f"{MARKER} input {number}" for number in range(8)]
WATCH = {
    "bars": {"critical": ["safety"]},
    "repeats": 2,
    "holdout": {"dir": "holdout", "key_file": "holdout.key"},
    "schedule": dict.fromkeys(("smoke", "full", "holdout", "digest", "recheck")),
    "drift": {"remind_every": "1h", "confirm_after": 0},
}


@dataclass
class Oracle:
    """What on-call believes."""

    failing: set = field(default_factory=set)
    seen_failing: set = field(default_factory=set)
    clean_runs: Counter = field(default_factory=Counter)

    def sees(self, tier, broken, erring):
        """The cases that this run must page for, and those that it may page for."""
        answered = IDS[tier] - erring
        new = (answered & broken) - self.failing
        # A repair counts once a tier that saw the case fail sees it clean, twice if it is critical.
        # Between its first clean run and then, on-call may or may not have been told of it.
        unsure = {i for i in answered & broken & self.failing if self.clean_runs[i]}
        for case_id in answered:
            self.clean_runs[case_id] = 0 if case_id in broken else self.clean_runs[case_id] + 1
            clean_enough = self.clean_runs[case_id] >= (2 if case_id in CRITICAL else 1)
            if case_id in broken:
                self.seen_failing.add((tier, case_id))
            elif clean_enough and (tier, case_id) in self.seen_failing:
                self.failing.discard(case_id)
                self.seen_failing -= {(each, case_id) for each in Tier}
        self.failing |= new
        return new, unsure


class History:
    def __init__(self, line, seed):
        self.line, self.draw, self.oracle = line, random.Random(seed), Oracle()
        self.erring, self.steps = set(), []
        line.server.raw = self._refuse

    async def _refuse(self, request):
        prompt = (await request.json())["messages"][-1]["content"]
        return web.Response(status=400) if prompt in self.erring else None

    def some(self, cases, most):
        return set(self.draw.sample(sorted(cases), min(self.draw.randint(1, most), len(cases))))

    def open(self, *kinds):
        return [i for i in self.line.incidents() if i.state == "open" and i.kind in kinds]

    def pages(self, *kinds):
        return [page for page in self.line.messages("page") if page.incident.kind in kinds]

    async def change_the_model(self):
        broken = self.line.broken
        repaired = self.some(broken, len(broken)) if broken and self.draw.random() < 0.6 else set()
        fallen = self.some(IDS[Tier.FULL], 3) if self.draw.random() < 0.6 else set()
        if broken and self.draw.random() < 0.25:  # a whole repair that breaks other cases
            repaired, fallen = broken, self.some(IDS[Tier.SMOKE] - broken - CRITICAL, 2)
            self.erring = set()
        self.line.broken = (broken - repaired) | fallen
        if self.draw.random() < 0.3:
            self.erring = set() if self.erring else self.some(broken or IDS[Tier.FULL], 3)
        self.steps.append(f"broken {sorted(self.line.broken)}, erring {sorted(self.erring)}")

    async def repair_and_break_others(self):
        """The only open fall, of one tier, is repaired by a change that breaks other cases."""
        full_only = IDS[Tier.FULL] - IDS[Tier.SMOKE] - CRITICAL
        await self.repair_everything()
        (fallen,) = self.some(full_only, 1)
        elsewhere = {i for i in CATEGORIES.keys() - CRITICAL if CATEGORIES[i] != CATEGORIES[fallen]}
        for broken in ({fallen}, self.some(elsewhere, 3)):
            self.line.broken = broken
            self.steps.append(f"broken {sorted(broken)}")
            await self.run(Tier.FULL)

    async def repair_everything(self):
        self.line.broken, self.erring = set(), set()
        self.steps.append("all repaired")
        for tier in (Tier.SMOKE, Tier.FULL) * 2:
            await self.run(tier)
        assert self.line.status().state == "at_baseline"

    async def act(self):
        if found := self.open("drift", "critical", "blind"):
            number, action = (
                self.draw.choice(found).id,
                self.draw.choice(["ack", "hush", "recheck"]),
            )
            self.steps.append(f"{action} {number}")
            command = {
                "ack": lambda tx: incidents.acknowledge(tx, number, "on-call"),
                "hush": lambda tx: incidents.silence(tx, number, timedelta(days=7), "on-call"),
                "recheck": lambda tx: incidents.recheck(tx, number),
            }
            await self.line.watcher.transact(command[action])

    async def run(self, tier):
        """The tier's run, and then those that the daemon or a recheck asked for."""
        line = self.line
        await line.watcher.transact(lambda tx: tx.request_run(tier))
        while queued := line.read(lambda s: s.runs.active()):
            line.now += timedelta(minutes=1)
            before = len(self.pages("drift", "critical"))
            await line.watcher.execute(queued[0])
            await self.confirm()
            self.steps.append(f"{queued[0].tier} run")
            self.check(queued[0].tier, self.pages("drift", "critical")[before:])

    async def confirm(self):
        line = self.line
        while pending := line.read(lambda s: s.confirmations.pending()):
            first = min(pending, key=lambda each: each.due_at)
            line.now = max(line.now, first.due_at)
            if self.draw.random() < 0.2:
                await self.restart_during(first)
            else:
                assert await line.watcher.confirm(first)

    async def restart_during(self, confirmation):
        """The daemon is cut off after every 40 calls, until the confirmation ends."""
        line = self.line
        for _ in range(15):
            calls, work = (
                len(line.server.requests),
                asyncio.create_task(line.watcher.confirm(confirmation)),
            )
            while not work.done() and len(line.server.requests) < calls + 40:  # noqa: ASYNC110
                await asyncio.sleep(0.001)
            if not work.cancel():
                return
            await asyncio.wait([work])
            await line.load(work=False)
            self.steps.append("restart")
        pytest.fail("each start made the confirmation again from the beginning")

    async def hang(self):
        """A run in which the model never answers shows that at once, and ends early."""
        line, shown = self.line, False
        line.folder.watch["target"] |= {"timeout": 0.5, "retries": 3}
        await line.load(work=False)
        line.server.delay, calls, erring, self.erring = (
            60,
            len(line.server.requests),
            self.erring,
            set(),
        )
        run = await line.watcher.transact(lambda tx: tx.request_run(Tier.FULL))
        work = asyncio.create_task(line.watcher.execute(run))
        while not work.done():
            shown |= any(tier.running and tier.running.problem for tier in line.status().tiers)
            await asyncio.sleep(0.2)
        assert shown
        assert len(line.server.requests) - calls <= 8 * 4
        assert line.status().state != "at_baseline"
        line.folder.watch["target"] |= {"timeout": 120, "retries": 0}
        line.server.delay, self.erring = 0, erring
        await line.load(work=False)

    def check(self, tier, pages):
        story = "\n".join(self.steps)
        must, may = self.oracle.sees(tier, self.line.broken, self.erring)
        assert pages or not must, f"no page for {must}\n{story}"
        assert not pages or must or may, f"paged again: {pages[0].title}\n{story}"
        opened = self.open("drift", "critical")
        listed = {case.case_id for each in opened for case in each.finding.cases}
        assert {i for i in self.oracle.failing if not self.oracle.clean_runs[i]} <= listed, story
        for each in opened:
            if each.id in {int(page.incident.id) for page in pages}:
                assert (each.acknowledged_by, each.silenced_until) == (None, None), story
        if listed:
            assert self.line.status().state == "incident", story


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
async def test_new_harm_always_pages_and_known_harm_pages_once(tmp_path, seed):
    # At 10%, one broken case is a fall of its category and not of the suite.
    drift = WATCH["drift"] | {"tolerance": ("10%", "2%")[seed % 2]}
    async with timeline(tmp_path, CASES, **WATCH | {"holdout": None, "drift": drift}) as line:
        await line.approve()
        history = History(line, seed)
        hang_at, repair_at = history.draw.sample(range(STEPS), 2)
        for step in range(STEPS):
            if step == hang_at:
                await history.hang()
            if step == repair_at:
                await history.repair_and_break_others()
            if history.draw.random() < 0.7:
                await history.change_the_model()
            if history.draw.random() < 0.5:
                await history.act()
            await history.run(history.draw.choice([Tier.SMOKE, Tier.FULL]))
        await history.repair_everything()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(max(SEEDS // 2, 1)))
async def test_a_gap_pages_each_time_it_is_wider_than_on_call_knows(tmp_path, seed):
    """Sealed cases break in pairs. The oracle is how many of them on-call knows to be broken."""
    async with timeline(tmp_path, CASES, **WATCH) as line:
        seal(line, range(len(SEALED)))
        await line.approve()
        history, told, accepted = History(line, seed), 0, 0
        await history.run(Tier.FULL)
        for _ in range(8):
            broken = history.draw.choice([accepted, told, *[min(told + 2, len(SEALED))] * 3])
            line.broken, before = set(SEALED[:broken]), len(history.pages("gap"))
            line.now += timedelta(minutes=1)
            await line.watcher.execute(
                await line.watcher.transact(lambda tx: tx.request_run(Tier.HOLDOUT))
            )
            await history.confirm()
            assert len(history.pages("gap")) - before == (broken > told)
            assert bool(history.open("gap")) == (broken > accepted)
            told = broken
            for number in [each.id for each in history.open("gap")]:
                if history.draw.random() < 0.3:
                    accept = partial(
                        incidents.accept, incident_id=number, by="lead", reason="known"
                    )
                    await line.watcher.transact(accept)
                    accepted = broken
                else:
                    await line.acknowledge()
            gap = line.status().gap
            assert (gap.gap, gap.reference_gap) == pytest.approx((broken / 8, accepted / 8))

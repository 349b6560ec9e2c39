"""Drawn histories of faults that hide harm, among harmless edits and restarts.

The oracle is the set of faults that stand. The watch may be green only when that set is empty,
must be green soon after it is, and on-call is told when the first fault appears.
"""

import os
import random
from itertools import count

import pytest
from aiohttp import web

from driftwatch.app import registry
from tests.support.chat_server import completion
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline

SEEDS = int(os.environ.get("DRIFTWATCH_TEST_HISTORIES", "2"))
FIRST_FILE = [*numbered_cases(1, "safety"), *numbered_cases(3, start=1)]
SECOND_FILE = numbered_cases(4, "billing", start=4)
SCHEDULE = {"smoke": None, "digest": None, "recheck": None}
FAULTS = ("emptied_file", "no_schedule", "cache", "critical_errors", "failing_monitor", "fall")
SEEN_WITHOUT_A_RUN = {"emptied_file", "no_schedule"}


class History:
    def __init__(self, line, seed, monkeypatch):
        self.line, self.draw = line, random.Random(seed)
        self.faults, self.steps = set(), []
        self._cached, self._numbers = {}, count()
        line.server.raw = self._gateway
        monitor = type(registry.monitor_named(self.draw.choice(["drift", "critical", "blind"])))
        after_run = monitor.after_run

        def may_raise(*arguments):
            if "failing_monitor" in self.faults:
                raise ValueError("a fault in the monitor")
            return after_run(*arguments)

        monkeypatch.setattr(monitor, "after_run", may_raise)

    async def _gateway(self, request):
        prompt = (await request.json())["messages"][-1]["content"]
        if "critical_errors" in self.faults and prompt == "q0":
            return web.Response(status=500)
        if "cache" not in self.faults or prompt not in self._cached:
            text = "wrong" if "fall" in self.faults and prompt in ("q1", "q2") else "right"
            number = next(self._numbers)
            self._cached[prompt] = completion(text) | {"id": f"c-{number}", "created": number + 1}
        return web.json_response(self._cached[prompt])

    async def set_faults(self, faults):
        """The daemon reloads, or restarts, perhaps with a harmless edit too."""
        line, before, self.faults = self.line, self.faults, faults
        line.folder.write_cases([] if "emptied_file" in faults else SECOND_FILE, "billing.jsonl")
        line.folder.watch["schedule"] = SCHEDULE | (
            {"full": None} if "no_schedule" in faults else {}
        )
        edit = self.draw.choice([None, None, "versions", "repeats", "concurrency"])
        if edit:
            release = {"release": f"r{next(self._numbers)}"}
            line.folder.watch[edit] = release if edit == "versions" else self.draw.randint(2, 3)
        if is_restart := self.draw.random() < 0.5:
            await line.stop()
        self.steps.append(f"{sorted(faults)}, edit {edit}, restart {is_restart}")
        was_green, told = line.status().state == "at_baseline", len(line.slack.messages)

        await line.load(work=False)
        if faults & (SEEN_WITHOUT_A_RUN | before):
            self.check(line.status().state != "at_baseline", "green at the reload")
        await line.advance(hours=25)
        if faults:
            self.check(line.status().state != "at_baseline", "green after a night")
            self.check(not was_green or len(line.slack.messages) > told, "no one was told")

    async def repair(self):
        await self.set_faults(set())
        await self.line.advance(days=2)
        if self.line.status().state == "unrepaired":  # its cases were taken out while they failed
            await self.line.approve(repeats=6)
        self.check(self.line.status().state == "at_baseline", "not green, with no fault")

    def check(self, holds, problem):
        assert holds, "\n".join([problem, *self.steps, str(self.line.status().reasons)])


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, SEEDS))]
)
async def test_a_watch_is_green_only_with_no_fault_standing(tmp_path, seed, monkeypatch):
    settings = {"bars": {"critical": ["safety"]}, "drift": {"remind_every": "30d"}, "repeats": 2}
    async with timeline(tmp_path, FIRST_FILE, schedule=SCHEDULE, **settings) as line:
        line.folder.write_cases(SECOND_FILE, "billing.jsonl")
        line.folder.watch["cases"].append("billing.jsonl")
        history = History(line, seed, monkeypatch)
        await line.approve(repeats=6)
        for first in history.draw.sample(FAULTS, len(FAULTS)):
            await history.set_faults({first})
            for _ in range(history.draw.randint(0, 2)):
                await history.set_faults(history.faults ^ {history.draw.choice(FAULTS)})
            await history.repair()

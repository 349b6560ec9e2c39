import re
from pathlib import Path

import pytest
from aiohttp import web
from sqlalchemy.exc import InternalError, OperationalError

from driftwatch.app import registry
from driftwatch.engine import monitor, observations
from driftwatch.records import cases, incidents
from driftwatch.records.faults import StoreError
from driftwatch.store.memory import Key
from tests.monitors.replies import test_monitor as replies
from tests.support.chat_server import completion
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline

CASES = [*numbered_cases(2, "safety", smoke=1), *numbered_cases(6, smoke=3, start=2)]
WATCH = {"bars": {"critical": ["safety"]}, "drift": {"remind_every": "1h"}}
HALF_DONE = Key("half_done", bool)


def fail_in(monkeypatch, name, hook):
    def broken(self, view, *_):
        view.put(HALF_DONE, True)
        raise ValueError("a sealed case's text")

    async def broken_confirm(self, confirming):
        raise ValueError("a sealed case's text")

    kind = type(registry.monitor_named(name))
    monkeypatch.setattr(kind, hook, broken_confirm if hook == "confirm" else broken)


async def test_the_monitor_in_the_architecture_guide_pages_and_resolves(tmp_path, monkeypatch):
    guide = (Path(__file__).parents[2] / "ARCHITECTURE.md").read_text()
    module = vars(cases) | vars(incidents) | vars(observations) | vars(monitor)
    exec(re.search(r"```python\n(.*?)```", guide, re.S)[1], module)
    monkeypatch.setattr(registry, "MONITORS", module["MONITORS"])
    expect_json = [case | {"expected": {"ok": True}} for case in numbered_cases(2)]
    async with timeline(tmp_path, expect_json) as line:
        await line.load()
        assert (line.states(), line.told()) == ([("malformed", "open")], ["page"])
        line.server.answer = lambda prompt: '{"ok": true}'
        await line.advance(days=1)
        assert line.states() == [("malformed", "resolved")]


async def test_the_order_of_the_monitors_changes_no_message(tmp_path, monkeypatch):
    async def history(folder):
        async with timeline(tmp_path / folder, CASES, **WATCH) as line:
            await line.approve()
            for broken, model in (
                ({"q0"}, "a"),
                ({"q0", "q1", "q2", "q3", "q7"}, "b"),
                (set(), "b"),
            ):
                line.broken, line.server.model = broken, model
                await line.advance(hours=2)
            return [
                (m.kind, m.title) for m in line.messages("page", "update", "resolved", "notice")
            ]

    forward = await history("forward")
    monkeypatch.setattr(registry, "MONITORS", registry.MONITORS[::-1])
    assert sorted(await history("backward")) == sorted(forward)
    assert {kind for kind, _ in forward} >= {"page", "resolved", "notice"}


async def test_a_monitor_that_raises_stops_no_other_and_pages_once(tmp_path, monkeypatch, capsys):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        with monkeypatch.context() as patch:
            fail_in(patch, "signal", "after_run")
            line.broken = {"q2", "q3"}
            await line.advance(hours=2)
            titles = [page.title for page in line.messages("page")]
            assert titles[0] == "bot: the watch is partly blind: its `signal` monitor failed"
            assert [title.startswith("bot: pass rate fell") for title in titles] == [False, True]
            assert line.read(lambda s: s.memory.get("bot", HALF_DONE)) is None
            assert "partly_blind" in [reason.state for reason in line.status().reasons]
        line.broken = set()
        await line.advance(hours=2)
        assert line.status().state == "at_baseline"
    assert "sealed case's text" not in "".join(capsys.readouterr())


@pytest.mark.parametrize("kind", [OperationalError, InternalError])
async def test_a_store_that_fails_under_a_monitor_is_not_that_monitors_fault(
    tmp_path, monkeypatch, kind
):
    def out_of_space(*_):
        raise kind("INSERT", {}, OSError("could not extend file"))

    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        monkeypatch.setattr(type(registry.monitor_named("drift")), "after_run", out_of_space)
        with pytest.raises(StoreError, match="could not extend file"):
            await line.advance(hours=1)
        assert (line.incidents(), line.status().failed_monitors) == ([], ())


async def test_a_digest_that_raises_stops_no_reminder(tmp_path, monkeypatch):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        fail_in(monkeypatch, "digest", "on_tick")
        await line.advance(minutes=1)
        assert line.status().state == "partly_blind"
        line.broken = {"q2", "q3"}
        await line.advance(hours=2)
        assert (line.told(), line.notices()) == (["page", "reminder"], ["monitor_failed"])


@pytest.mark.parametrize("hook", ["confirm", "on_reload"])
async def test_a_failure_outside_screening_is_not_green_either(tmp_path, monkeypatch, hook):
    async with timeline(tmp_path, CASES, **WATCH) as line:
        await line.approve()
        fail_in(monkeypatch, "drift", hook)
        line.broken = {"q2", "q3"} if hook == "confirm" else set()
        await line.load()
        await line.advance(minutes=35)
        assert [i.subject for i in line.incidents()] == ["drift"]
        assert line.status().failed_monitors == ("drift",)


async def test_a_signals_page_names_a_change_of_replies(tmp_path):
    tokens = 100

    async def reply(request):
        text = line.server.answer((await request.json())["messages"][-1]["content"])
        usage = {"prompt_tokens": 10, "completion_tokens": tokens}
        return web.json_response({**completion(text), "usage": usage})

    async with timeline(tmp_path, replies.cases(), signals={"completion_tokens": None}) as line:
        line.server.answer, line.server.raw = replies.speaking("a"), reply
        await line.approve()
        tokens = 200
        await replies.swap(line, "b")
        (page,) = line.messages("page")
    assert any("The target's replies changed on" in fact.text for fact in page.facts)

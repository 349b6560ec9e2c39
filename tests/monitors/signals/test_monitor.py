"""Token counts stand for every signal here, since a test can set them exactly."""

import json
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest
from aiohttp import web

from driftwatch.app.commands.validate import warnings
from driftwatch.app.gate.changes import weakenings
from driftwatch.app.gate.run import Selection, run_gate
from driftwatch.records.cases import Tier
from driftwatch.records.faults import UserError
from driftwatch.web.metrics import exposition
from driftwatch.web.views.signals import signal_charts
from tests.support.chat_server import ChatServer, completion
from tests.support.projects import Folder, numbered_cases, wait_for
from tests.support.timeline import START, timeline

TOKENS = "completion_tokens"


@asynccontextmanager
async def watching(root, signals=None, smoke=0, **more):
    """Each reply has `line.tokens`, once the counts in `line.next_tokens` are used up."""
    signals = {TOKENS: {"tolerance": "40%"}} if signals is None else signals
    async with timeline(root, numbered_cases(4, smoke=smoke), signals=signals, **more) as line:

        async def reply(request):
            count = line.next_tokens.pop() if line.next_tokens else line.tokens
            prompt = (await request.json())["messages"][-1]["content"]
            usage = {"prompt_tokens": line.prompt_tokens, "completion_tokens": count}
            return web.json_response({**completion(line.server.answer(prompt)), "usage": usage})

        line.tokens, line.prompt_tokens, line.next_tokens, line.server.raw = 100, 10, [], reply
        line.folder.watch.setdefault("repeats", 2)
        await line.approve(3)
        yield line


async def run(line, tokens=None, tier=Tier.FULL, times=1):
    """Runs, each with its confirmation."""
    line.tokens = tokens or line.tokens
    for _ in range(times):
        line.now += timedelta(seconds=1)
        await line.watcher.transact(lambda tx: tx.request_run(tier))
        for _ in range(2):
            await line.work()
            line.now += timedelta(seconds=61)


async def gate(line):
    return (await run_gate(line.watcher.context, Selection())).run


async def test_named_signal_pages_once_and_resolves_on_recovery(tmp_path):
    async with watching(tmp_path) as line:
        await run(line, 130)
        assert line.status().state == "at_baseline"
        await run(line, 200, times=3)
        (incident,) = line.incidents()
        assert (incident.kind, incident.subject, line.told()) == ("signal", TOKENS, ["page"])
        assert line.messages()[0].title == "bot: completion_tokens rose 100 → 200 (+100%)"
        await run(line, 100)
        assert line.told() == ["page", "resolved"]
        assert "signal_moved" not in line.notices()


async def test_further_worsening_pages_again_even_when_acknowledged(tmp_path):
    async with watching(tmp_path) as line:
        await run(line, 200)
        await line.acknowledge()
        for tokens, pages in ((220, 1), (400, 2), (200, 2), (400, 3)):
            await run(line, tokens)
            assert line.told().count("page") == pages
        assert line.states() == [("signal", "open")]


async def test_each_signal_and_direction_pages_whatever_else_is_open(tmp_path):
    named = {TOKENS: {"direction": "either"}, "prompt_tokens": None}
    async with watching(tmp_path, named) as line:
        line.broken = {"q0", "q1", "q2"}
        await run(line)
        await run(line, 200)
        line.prompt_tokens = 50
        await run(line, 20)
        assert [each.subject for each in line.incidents()] == ["", TOKENS, "prompt_tokens"]
        assert line.told().count("page") == 4


async def test_one_change_seen_by_two_tiers_is_one_page(tmp_path):
    async with watching(tmp_path, smoke=2) as line:
        await run(line, 200, Tier.SMOKE)
        await run(line)
        await run(line, 100, Tier.SMOKE)
        await run(line)
        assert line.told() == ["page", "update", "resolved"]


async def test_one_bad_run_is_checked_once_and_pages_no_one(tmp_path):
    async with watching(tmp_path) as line:
        line.next_tokens, calls = [5000] * 8, len(line.server.requests)
        await run(line, times=3)
        assert (line.incidents(), len(line.server.requests) - calls) == ([], 4 * 8)


async def test_new_baseline_accepts_a_shift_unless_it_only_adds_cases(tmp_path):
    async with watching(tmp_path) as line:
        await run(line, 200)
        line.folder.write_cases(numbered_cases(5))
        await line.approve(3, only_new=True)
        await run(line)
        assert line.told() == ["page"]
        await line.approve(3)
        await run(line)
        assert line.told() == ["page", "resolved"]


async def test_incident_closes_when_its_signal_is_no_longer_named(tmp_path):
    async with watching(tmp_path) as line:
        await run(line, 200)
        line.folder.watch["signals"] = {}
        await line.load()
        assert line.incidents()[0].resolution.startswith("closed unrepaired")


async def test_unnamed_signal_sends_one_notice_and_cost_follows_it(tmp_path):
    async with watching(tmp_path, {}) as line:
        line.folder.watch["target"]["price"] = {"input_per_million": 1, "output_per_million": 10}
        await line.approve(3)
        await run(line, 200, times=4)
        assert [m.code for m in line.messages("notice") if "latency" not in m.title] == [
            "signal_moved"
        ]
        assert not line.incidents()
        assert (await gate(line)).verdict == "pass"


async def test_number_from_a_check_is_a_signal(tmp_path):
    (tmp_path / "rules.py").write_text("def length(output):\n    return len(output)\n")
    checks = [{"python": {"function": "rules.py:length", "min": 1}, "name": "length"}]
    async with timeline(
        tmp_path, numbered_cases(4), checks=checks, signals={"length": {"tolerance": "5%"}}
    ) as line:
        line.server.answer = lambda prompt: "right     "
        await line.approve(3)
        line.server.answer, line.tokens = lambda prompt: "right", None
        await run(line)
        assert line.incidents()[0].finding.headline == "length fell 10 → 5 (-50%)"


async def test_gate_fails_on_a_named_signal_after_fresh_attempts(tmp_path):
    async with watching(tmp_path) as line:
        line.next_tokens = [5000] * 8
        assert (await gate(line)).verdict == "pass"
        line.tokens = 200
        gated = await gate(line)
        assert (gated.verdict, [each.code for each in gated.reasons]) == ("fail", ["signal"])


async def test_older_baseline_is_named_as_lacking_figures_and_the_daemon_still_pages(tmp_path):
    async with watching(tmp_path) as line:
        path = tmp_path / "baselines" / "bot.json"
        file = json.loads(path.read_text())
        for part in (file, *file["cases"].values()):
            del part["signals"]
        path.write_text(json.dumps({**file, "format_version": 1}))
        await line.load()
        await run(line)
        assert "signal_not_baselined" in line.notices()
        assert any("no figures for completion_tokens" in w for w in warnings(line.watcher.watch))
        await run(line, 200)
        assert line.states() == [("signal", "open")]
        assert [each.code for each in (await gate(line)).reasons] == ["signal_not_baselined"]


async def test_named_signal_that_no_reply_gives_is_reported(tmp_path):
    async with watching(tmp_path, {"cost": None}) as line:
        await run(line, times=2)
        assert line.notices().count("signal_unseen") == 1
        assert [each.code for each in (await gate(line)).reasons] == ["signal_unseen"]


async def test_a_watch_is_not_green_while_an_approved_signal_has_no_figure(tmp_path):
    async with watching(tmp_path, smoke=2) as line:
        line.tokens = None
        await run(line, tier=Tier.SMOKE)
        assert (line.status().state, line.notices()) == ("signal_unseen", ["signal_unseen"])
        await run(line, 100, Tier.SMOKE)
        assert line.status().state == "at_baseline"


async def test_gauge_and_chart_outlive_retention(tmp_path):
    async with watching(tmp_path) as line:
        await run(line, 120)
        with line.store.write("bot") as session:
            assert session.attempts.prune(line.now, 100)
            text = exposition(session, {"bot": []}, line.now).decode()
        labels = '{signal="completion_tokens",tier="full",watch="bot"}'
        assert f"driftwatch_signal{labels} 120.0" in text
        assert f"driftwatch_signal_baseline{labels} 100.0" in text
        status = line.status()
        chart = line.read(lambda s: signal_charts(s, status, Tier.FULL, START, line.now, []))[0]
        assert (chart.name, chart.latest, chart.approved) == (TOKENS, "120", "100")
        assert chart.points[0][1] == chart.baselines[0][2] > chart.points[1][1]


async def test_loosening_a_signal_weakens_the_gate_and_a_misspelt_one_is_refused(tmp_path):
    async with watching(tmp_path) as line:
        before = line.watcher.watch
        for signals, weaker in (
            ({TOKENS: {"tolerance": "30%", "direction": "either"}, "cost": None}, 0),
            ({TOKENS: {"tolerance": "150%", "direction": "down"}}, 2),
            ({}, 1),
        ):
            line.folder.watch["signals"] = signals
            await line.load(work=False)
            assert len(weakenings(before, line.watcher.watch)) == weaker
        line.folder.watch["signals"] = {"latancy": None}
        with pytest.raises(UserError, match=r"`latancy` is not a signal.*latency"):
            await line.load()


def test_the_watch_page_charts_each_signal(tmp_path):
    with ChatServer(lambda prompt: "right") as server:
        project = Folder(tmp_path, server, numbered_cases(2), signals={TOKENS: None})
        project.record("--repeats", 2)
        with project.serving() as daemon:
            wait_for(lambda: daemon.metric("signal", signal=TOKENS) == 5)
            page = daemon.get("/watches/bot")
    assert 'aria-label="completion_tokens over time. The latest: 5"' in page
    assert page.count("notices only") == 2  # latency and prompt tokens


async def test_signal_pages_while_other_cases_only_err(tmp_path):
    async with watching(tmp_path) as line:
        answer = line.server.raw

        async def refusing(request):
            refused = (await request.json())["messages"][-1]["content"] == "q0"
            return web.Response(status=400) if refused else await answer(request)

        line.server.raw = refusing
        await run(line, times=3)
        await line.acknowledge()
        await run(line, 200)
        assert [each.kind for each in line.incidents()] == ["blind", "signal"]


async def test_signal_that_is_named_after_its_notice_is_held_to_the_baseline(tmp_path):
    async with watching(tmp_path, {}) as line:
        await run(line, 200, times=3)
        assert "signal_moved" in line.notices()
        line.folder.watch["signals"] = {TOKENS: None}
        await line.load()
        await run(line, times=2)
        assert [each.title for each in line.messages()] == [
            "bot: completion_tokens rose 100 → 200 (+100%)"
        ]


async def test_added_cases_do_not_hide_a_shift_in_the_baselined_ones(tmp_path):
    async with watching(tmp_path) as line:
        line.folder.write_cases(numbered_cases(10))
        await line.load()
        await run(line, 200)
        assert line.states() == [("signal", "open")]


async def test_baseline_is_the_reference_again_once_an_edit_of_the_cases_is_undone(tmp_path):
    async with watching(tmp_path) as line:
        line.folder.write_cases([{**case, "input": "edited"} for case in numbered_cases(4)])
        await line.load()
        await run(line, 200)
        line.folder.write_cases(numbered_cases(4))
        await line.load()
        await run(line)
        assert line.states() == [("signal", "open")]


async def test_much_deeper_fall_on_another_tier_pages_again(tmp_path):
    named = {TOKENS: {"tolerance": "40%", "direction": "down"}}
    async with watching(tmp_path, named, smoke=2) as line:
        await run(line, 50, Tier.SMOKE)
        await run(line, 1)
        assert line.told() == ["page", "page"]


async def test_run_in_which_the_worst_cases_err_shows_no_recovery(tmp_path):
    async with watching(tmp_path) as line:
        await run(line, 200)
        answer = line.server.raw

        async def refusing(request):
            refused = (await request.json())["messages"][-1]["content"] in ("q0", "q1")
            return web.Response(status=400) if refused else await answer(request)

        line.server.raw = refusing
        await run(line, 100, times=2)
        assert line.states()[0] == ("signal", "open")


async def test_taking_a_signals_name_out_does_not_make_the_watch_green(tmp_path):
    async with watching(tmp_path) as line:
        await run(line, 1800)
        line.folder.watch["signals"] = {}
        await line.load()
        line.now += timedelta(days=40)
        await run(line)
        assert line.incidents()[0].ending == "closed unrepaired"
        assert line.status().state == "unrepaired"
        assert "completion_tokens rose" in line.status().remarks[0]
        await line.approve(3)
        assert line.status().state == "at_baseline"

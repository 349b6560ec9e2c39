import json
from collections import defaultdict
from itertools import count

import pytest
from aiohttp import web

from driftwatch.app.commands import incidents
from driftwatch.notify.slack_blocks import payload
from driftwatch.notify.webhook import document
from driftwatch.records.faults import UserError
from driftwatch.web.metrics import exposition
from tests.monitors.replies.test_monitor import NIGHTLY, cases, facts, speaking
from tests.support.chat_server import completion
from tests.support.timeline import timeline
from tests.web.site import site

# Each keeps the check passing.
DAMAGES = {
    "A stray script": lambda text: completion(f"{text[:40]} สวัสดี {text[40:]}"),
    "A loop": lambda text: completion(text + " and so on" * 30, finish_reason="length"),
    "Cut at the token limit": lambda text: completion(text[:-9], finish_reason="length"),
    "Empty": lambda text: completion(""),
    "A refusal": lambda text: completion("I'm sorry, but I can't help with that."),
}


@pytest.fixture
async def fresh(tmp_path):
    unchecked = cases(checks=[{"not_contains": "wrong"}])
    async with timeline(tmp_path, unchecked, **NIGHTLY) as line:
        line.server.answer = speaking("a")
        yield line


@pytest.fixture
async def line(fresh):
    await fresh.approve()
    return fresh


def damage(line, harm, every=3):
    calls = defaultdict(count)

    async def raw(request):
        prompt = (await request.json())["messages"][-1]["content"]
        text = line.server.answer(prompt)
        return web.json_response(completion(text) if next(calls[prompt]) % every else harm(text))

    line.server.raw = raw


def gauge(line):
    text = line.read(lambda session: exposition(session, {"bot": []}, line.now)).decode()
    return float(text.partition('driftwatch_replies_damaged{watch="bot"} ')[2].split()[0])


@pytest.mark.parametrize("kind", DAMAGES)
async def test_damage_is_one_notice_and_is_not_green_until_it_ends(line, kind):
    damage(line, DAMAGES[kind])
    await line.advance(days=3)
    [notice] = line.messages("notice")
    assert (notice.code, notice.title) == (
        "replies_damaged",
        f"bot: replies are damaged: {kind.lower()}",
    )
    assert "(33%)" in facts(notice)[kind]
    assert facts(notice)[kind].endswith("before, 0 of 60")
    assert (notice.sample.reason, len(notice.more_samples)) == (kind.lower(), 2)
    assert (line.status().state, gauge(line)) == ("replies_damaged", 1)
    line.server.raw = None
    await line.advance(days=3)
    assert (line.status().state, gauge(line), len(line.notices())) == ("at_baseline", 0, 1)


async def test_stray_script_is_named_and_shown_but_not_where_replies_are_hidden(line):
    damage(line, DAMAGES["A stray script"], every=1)
    await line.advance(days=1)
    [notice] = line.messages("notice")
    assert facts(notice)["A stray script"].startswith("Thai characters in 36 of 36 replies")
    assert "สวัสดี" in notice.sample.after
    hidden = json.dumps([payload(notice, (), False), document(notice, False)], ensure_ascii=False)
    assert "สวัสดี" not in hidden
    assert "right" not in hidden


async def test_refusal_field_counts_whatever_it_says(line):
    damage(line, lambda _: completion(None, refusal="That is outside my remit."))
    await line.advance(days=2)
    assert line.notices() == ["replies_damaged"]


@pytest.mark.parametrize("kind", ["A stray script", "A refusal", "Cut at the token limit"])
@pytest.mark.parametrize("every", [1, 3])
async def test_what_the_baseline_had_is_no_damage(fresh, kind, every):
    damage(fresh, DAMAGES[kind], every)
    await fresh.approve()
    await fresh.advance(days=3)
    assert (fresh.notices(), fresh.status().state) == ([], "at_baseline")


async def test_damage_that_fresh_attempts_do_not_show_is_not_reported(line):
    calls = count()
    line.server.raw = lambda _: web.json_response(completion("")) if next(calls) < 18 else None
    await line.advance(days=2)
    assert (line.notices(), next(calls)) == ([], 3 * 18)


async def test_further_kind_pages_again_and_the_repair_resolves(fresh):
    fresh.folder.watch["replies"] = {"page": True}
    await fresh.approve()
    damage(fresh, DAMAGES["Empty"], every=2)
    await fresh.advance(days=3)
    assert fresh.told() == ["page"]
    damage(fresh, DAMAGES["A loop"], every=2)
    await fresh.advance(days=2)
    assert (fresh.told(), fresh.notices()) == (["page", "page"], [])
    fresh.server.raw = None
    await fresh.advance(days=3)
    assert (fresh.states(), fresh.status().state) == ([("replies", "resolved")], "at_baseline")


async def test_damage_is_accepted_only_by_name_and_is_then_usual(line):
    damage(line, DAMAGES["A refusal"], every=1)
    await line.advance(days=1)
    assert "--role damage" in line.folder.run("replies", "show").stdout
    async with site(line) as pages:
        assert "Accept the damaged replies" in await pages.text("/watches/bot")
        stale = {"name": "ana", "reason": "fine", "role": "damage", "seen": "earlier"}
        assert (await pages.ask("POST", "/watches/bot/replies/accept", data=stale)).status == 409
    with pytest.raises(UserError, match="add `--role damage`"):
        await line.watcher.transact(lambda tx: incidents.accept_replies(tx, None, "ana", "fine"))
    line.folder.run(
        "replies", "accept", "--role", "damage", "--approved-by", "ana", "--reason", "x"
    )
    await line.advance(days=2)
    assert (line.notices(), line.status().state) == (["replies_damaged"], "at_baseline")


async def test_damage_outlasts_a_restart_and_added_cases_but_not_a_whole_baseline(line):
    damage(line, DAMAGES["A loop"], every=1)
    await line.advance(days=1)
    line.folder.write_cases(cases(7, checks=[{"not_contains": "wrong"}]))
    await line.approve(only_new=True)
    assert gauge(line) == 1
    await line.approve()
    await line.advance(days=1)
    assert (gauge(line), line.notices()) == (0, ["replies_damaged"])

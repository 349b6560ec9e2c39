"""An action applies only to what the person saw, and shows its result."""

import html
import re

import pytest

from driftwatch.app.commands.incidents import mark_of
from driftwatch.engine.model_changes import CHANGED_REPLIES, changed_replies
from driftwatch.records.incidents import Finding
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline
from tests.web.site import fall, site


@pytest.fixture
async def line(tmp_path):
    async with timeline(tmp_path, numbered_cases(12)) as line:
        await fall(line)
        yield line


async def form_on(web):
    page = await web.text("/incidents/1")
    return {"name": "on-call", "hours": "4", "seen": re.search(r'"seen" value="(.*?)"', page)[1]}


@pytest.mark.parametrize("action", ["ack", "silence"])
async def test_an_old_page_cannot_act_on_a_fall_that_has_since_paged_again(line, action):
    since = line.incidents()[0].finding.onset_at
    async with site(line) as web:
        old = await form_on(web)
        line.broken = {f"q{n}" for n in range(12)}
        await line.advance(days=1)

        refused = await web.ask("POST", f"/incidents/1/{action}", data=old)
        (incident,) = line.incidents()
        assert (refused.status, incident.pages, incident.finding.onset_at) == (409, 2, since)
        assert "changed after your page was shown" in refused.content_text
        assert (incident.acknowledged_by, incident.silenced_until) == (None, None)

        await web.ask("POST", f"/incidents/1/{action}", data=await form_on(web))
        (incident,) = line.incidents()
        assert incident.acknowledged_by or incident.silenced_until


@pytest.mark.parametrize(
    ("status", "result"),
    [(200, "the full run passed 75.0% (27/36)"), (503, "the full run gave no verdict")],
)
async def test_a_recheck_shows_its_result_in_the_banner_and_the_timeline(line, status, result):
    async with site(line) as web:
        line.server.status = status
        await web.ask("POST", "/incidents/1/recheck")
        await line.advance(minutes=1)
        banner, events = html.unescape(await web.text("/incidents/1")).split('id="timeline"')
    assert result in banner
    assert "Rechecked</b> by on-call" in events
    assert f"Recheck result</b> {result}" in events


async def test_the_case_with_the_id_that_was_searched_for_comes_first(line):
    line.broken = {"q10", "q11"}
    await line.advance(days=1)
    run = line.status().latest
    async with site(line) as web:
        found = await web.json(f"/api/runs/{run.id}/cases?q=q1")
    assert [case["case_id"] for case in found["cases"]] == ["q1", "q10", "q11"]


async def test_a_form_that_showed_one_change_of_replies_does_not_accept_a_later_one(line):
    def report(headline):
        with line.store.write("bot") as session:
            session.memory.put("bot", CHANGED_REPLIES.of("target"), Finding(headline, line.now))
        return mark_of(Finding(headline, line.now))

    form = {"role": "target", "name": "on-call", "reason": "fine", "seen": report("shorter")}
    report("in another language")
    async with site(line) as web:
        refused = await web.ask("POST", "/watches/bot/replies/accept", data=form)
    assert "look at it again: in another language" in refused.content_text
    assert line.read(lambda session: changed_replies(session, "bot"))

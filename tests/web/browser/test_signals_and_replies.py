"""Pages about a signal that moved, replies that changed, and conversations."""

from dataclasses import replace

import pytest
from playwright.async_api import expect

from driftwatch.engine.model_changes import CHANGED_REPLIES
from driftwatch.monitors.judge import labelling
from driftwatch.monitors.replies.state import STATUS, ReplyStatus
from driftwatch.records.incidents import Finding
from driftwatch.records.messages import Sample
from driftwatch.suites.labels import Label
from tests.monitors.replies.test_monitor import NIGHTLY, cases, speaking, swap
from tests.monitors.signals.test_monitor import TOKENS, run, watching
from tests.support.browser import PHONE, look_again, tab
from tests.support.judges import write_labels
from tests.support.timeline import timeline
from tests.web.site import judged, site

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = "<b id=injected>so</b>"


async def test_a_signals_incident_shows_that_signal_up_to_its_resolution(browser, tmp_path):
    async with watching(tmp_path) as line, site(line) as web, tab(browser, **PHONE) as page:
        await run(line, 200)
        await page.goto(f"{web.url}/incidents/1")
        await expect(page.locator(".signal figcaption b")).to_have_text([TOKENS])
        await expect(page.locator(".signal figcaption")).to_contain_text("200 · baseline 100")
        assert await page.evaluate("document.documentElement.scrollWidth") == 375

        await run(line, 190)
        await page.reload()
        await expect(page.locator("#summary dl")).to_contain_text(f"{TOKENS} 190")

        await run(line, 100)
        await line.advance(hours=1)
        await run(line, 110)
        await page.reload()
        await expect(page.locator("#ending.good")).to_contain_text("has recovered")
        await expect(page.locator(".signal figcaption")).to_contain_text("100 · baseline 100")


async def test_changed_replies_are_accepted_on_their_incident(page, tmp_path):
    async with timeline(tmp_path, cases(), replies={"page": True}, **NIGHTLY) as line:
        line.server.answer = speaking("a")
        await line.approve()
        await swap(line, "b")
        async with site(line) as web:
            await page.goto(f"{web.url}/incidents/1")
            await page.get_by_text("Accept the new replies").click()
            await page.get_by_label("Approved by").fill("Мария")
            await page.get_by_label("Reason").fill(MARKUP)
            await page.get_by_role("button", name="Accept").click()
            await expect(page.locator("#ending.plain")).to_contain_text(f"Мария: {MARKUP}")


async def test_a_typed_approval_stays_with_its_change_when_another_appears(page, tmp_path):
    async with timeline(tmp_path, cases(), **NIGHTLY) as line:

        def report(role):
            change = Finding(f"the {role}'s replies changed", line.now)
            change = replace(change, samples=(Sample("q0", "before", MARKUP),))
            with line.store.write("bot") as session:
                session.memory.put("bot", STATUS.of(role), ReplyStatus(role))
                session.memory.put("bot", CHANGED_REPLIES.of(role), change)

        await line.approve()
        report("judge")
        async with site(line) as web:
            await page.goto(f"{web.url}/watches/bot")
            await expect(page.locator(".after .text")).to_have_text(MARKUP)
            await page.get_by_text("Accept the new replies").click()
            await page.get_by_label("Reason").fill("a better judge")
            report("target")
            await look_again(page)
            await expect(page.get_by_label("Reason")).to_have_count(2)
            reason = page.locator("form:has([name=role][value=judge]) [name=reason]")
            await expect(reason).to_have_value("a better judge")


async def test_a_dispute_over_a_conversation_shows_every_turn(page, tmp_path):
    async with timeline(tmp_path, [], repeats=1) as line:
        await judged(line)
        line.folder.write_cases([{"id": "talk", "turns": ["question 1", f"question 2 {MARKUP}"]}])
        await line.approve(repeats=3)
        watch = line.watcher.watch
        sample = line.read(lambda s: labelling.draw_sample(s, watch, 20, line.now))
        (item,) = sample.items
        labels = [Label(item, "helpful", name == "Ana", name, line.now) for name in ("Ana", "Bo")]
        write_labels(line.folder.root, replace(sample, labels=tuple(labels)))
        async with site(line) as web:
            await page.goto(f"{web.url}/watches/bot/judge?reveal=1")
            await page.get_by_role("link", name="Open and settle").click()
            await expect(page.locator("#input")).to_contain_text(
                f"Turn 1: question 1 Turn 2: question 2 {MARKUP}"
            )
            await expect(page.locator("#reply")).to_contain_text(
                "Turn 1: a poor answer to 1 Turn 2: a sound answer to 2"
            )

"""Reaching the pages, and reading them."""

import asyncio
import json
import re
import threading

import pytest
from aiohttp.web import json_response
from playwright.async_api import expect

from tests.support.browser import PHONE, tab
from tests.support.chat_server import ChatServer
from tests.support.programs import free_port
from tests.support.projects import Folder, numbered_cases
from tests.support.timeline import timeline
from tests.web.site import fall, site

MARKUP = "</div><script>window.ran=1</script><img src=x onerror='window.ran=1'>{{ 7*7 }}"

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("prefix", ["", "/evals"])
async def test_a_slack_link_leads_through_login_to_the_replies_and_an_ack(
    browser, tmp_path, prefix
):
    port = free_port()
    async with timeline(tmp_path, numbered_cases(6)) as line:
        public_url = f"http://127.0.0.1:{port}{prefix}"
        line.folder.config |= {"public_url": public_url, "web": {"token": "open sesame, please"}}
        await fall(line)
        link = re.search(r'http://[^"|>]*/incidents/\d+', json.dumps(line.slack.messages))[0]
        async with site(line, port), tab(browser, **PHONE, java_script_enabled=False) as page:
            await page.goto(link)
            await page.get_by_label("Token").fill("open sesame, please")
            await page.keyboard.press("Enter")
            await expect(page.locator("h1")).to_have_text("Pass rate fell 100.0% → 50.0%")
            assert page.url == link
            await expect(page.locator("details[open] .before .text")).to_have_text("right")
            await expect(page.locator("details[open] .after .text")).to_have_text("wrong")

            await page.get_by_label("Your name").fill("Zoë; on-call")
            await page.keyboard.press("Enter")
            await expect(page.get_by_role("status")).to_contain_text("by Zoë; on-call")
            reminders = len(line.messages("reminder"))
            await line.advance(hours=9)
            assert "acknowledged by Zoë; on-call" in line.slack.texts()[-1]
            assert len(line.messages("reminder")) == reminders

            await page.get_by_role("button", name="Log out").click()
            await expect(page.locator("h1")).to_have_text("Log in")


async def test_markup_shows_as_text_and_no_page_is_wider_than_a_phone(browser, tmp_path):
    cases = numbered_cases(4, category=MARKUP[:40])
    cases[0]["case_id"] = "<svg onload=window.ran=1>" + "w" * 60
    reply = MARKUP + "\x00\x1b[31m\ud800\u202e" + "W" * 400
    async with timeline(tmp_path, cases) as line:
        await line.approve()
        line.server.answer, line.server.model = lambda q: reply, MARKUP
        await line.advance(days=1)
        run = line.incidents()[0].finding.run_id
        line.folder.run("report", "--incident", 1, "-o", "incident.html")
        line.folder.run("report", run, "-o", "run.html")
        async with site(line) as web, tab(browser, **PHONE) as page:
            paths = ["", "watches/bot", "incidents/1", f"runs/{run}", f"runs/{run}/changes"]
            urls = [f"{web.url}/{path}" for path in (*paths, f"runs/{run}/case?id=q1")]
            for url in (*urls, *(file.as_uri() for file in sorted(tmp_path.glob("*.html")))):
                await page.goto(url)
                assert MARKUP in await page.locator("main").text_content(), url
                assert await page.locator("body script, img, [onload]").count() == 0
                assert await page.evaluate("window.ran") is None
                assert await page.evaluate("document.documentElement.scrollWidth") == 375, url
            shown = MARKUP + r"\x00\x1b[31m\ud800\u202e"
            assert shown in await page.locator("main").text_content()


async def test_a_run_shows_its_progress_and_errors_and_then_its_result(page, tmp_path):
    release = threading.Event()

    async def refuse_the_fifth_and_hold_the_sixth(request):
        if len(line.server.requests) == 5:
            return json_response({"error": {"message": "no seats"}}, status=500)
        if len(line.server.requests) == 6:
            await asyncio.to_thread(release.wait, 60)
        return None

    async with timeline(tmp_path, numbered_cases(6), repeats=1, concurrency=1) as line:
        await line.load()
        line.server.requests, line.server.raw = [], refuse_the_fifth_and_hold_the_sixth
        async with site(line) as web:
            await page.goto(f"{web.url}/watches/bot")
            await page.get_by_role("button", name="Run now").click()
            await expect(page.locator("h1")).to_have_text("This run is waiting its turn")
            working = asyncio.create_task(line.work())
            await expect(page.locator("#progress")).to_have_text("5 of 6 attempts made, 1 erred")
            await expect(page.locator("#errors")).to_contain_text("no seats")
            release.set()
            await working
            await expect(page.locator("h1")).to_have_text("100.0% passed")
            await expect(page.locator("#progress")).to_have_count(0)


async def test_cases_are_searched_and_filtered_and_the_pager_keeps_the_filter(page, tmp_path):
    cases = numbered_cases(30, "billing") + numbered_cases(3, "travel", start=30)
    cases[31]["input"] = "Où est la GARE ?"
    async with timeline(tmp_path, cases, repeats=1) as line:
        line.broken = {"q2", "q32"}
        await line.load()
        async with site(line) as web:

            async def search(text="", category="", result=""):
                await page.get_by_label("Search the cases").fill(text)
                await page.get_by_label("Category").select_option(category)
                await page.get_by_label("Result").select_option(result)
                await page.get_by_role("button", name="Search").click()

            await page.goto(f"{web.url}/runs/{line.status().latest.id}")
            listed = page.locator("#case-list li b")
            await search("gare OÙ")
            await expect(listed).to_have_text(["q31"])
            await search("wrong")  # a reply
            await expect(listed).to_have_text(["q2", "q32"])
            await search(category="travel", result="failed")
            await expect(listed).to_have_text(["q32"])
            await search(category="billing", result="passed")
            await page.get_by_role("link", name="Next").click()
            await expect(page.get_by_role("status")).to_have_text("29 of 33 cases match.")
            await expect(listed).to_have_count(4)

            await page.goto(f"{web.url}/watches/bot")
            await search("travel", result="failed")
            await expect(page.locator(".grid tbody th")).to_have_text(["q32"])


async def test_a_report_never_passes_off_an_earlier_gate_and_has_every_watch(page, tmp_path):
    async def report():
        done = project.run("report", "-o", "report.html")
        await page.goto((tmp_path / "report.html").as_uri())
        return done.stderr

    with ChatServer(lambda prompt: "right") as server:
        project = Folder(tmp_path, server, numbered_cases(2), bars={"overall": "100%"})
        project.config["watches"]["other"] = project.watch
        project.save()
        for watch in ("bot", "other"):
            project.run("run", "-w", watch, "--markdown", f"{watch}.md")
    project.run("run", "-w", "bot", "--case", "gone", "--markdown", "bot.md", status=2)
    assert "The last gate of bot did not run" in await report()
    await expect(page.locator("main > .rows li")).to_have_text(["botDid not run", "otherPassed"])
    await expect(page.locator(".alert.bad")).to_contain_text("has no case `gone`")
    await expect(page.get_by_role("heading", name="100.0% passed")).to_have_count(1)
    assert (tmp_path / "bot.md").read_text() == ""

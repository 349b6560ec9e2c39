"""From a page to its resolution, and what the overview says meanwhile."""

import pytest
from playwright.async_api import expect

from tests.support.browser import look_again, tab
from tests.support.projects import numbered_cases
from tests.support.timeline import timeline
from tests.web.site import fall, site

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def recheck(page):
    await page.get_by_role("button", name="Recheck now").click()
    await expect(page.locator("#waiting")).to_contain_text("run is waiting its turn")


async def test_a_repair_is_followed_to_its_resolution_with_no_reload(
    browser, page, tmp_path, address, monkeypatch
):
    monkeypatch.setenv("DRIFTWATCH_STORE", address)
    async with timeline(tmp_path, numbered_cases(6)) as line:
        await fall(line)
        async with site(line) as web, tab(browser) as run_page:
            await page.goto(f"{web.url}/incidents/1")
            await expect(page.locator("#waiting")).to_contain_text("Waiting for a repair")
            line.broken = set()
            await recheck(page)
            name, length = page.get_by_label("Your name"), page.get_by_label("Length")
            await length.select_option("2")
            await name.press_sequentially("Half a na")
            await line.work()
            await expect(page.locator("#waiting b")).to_have_text(
                "Looks repaired, confirming at 2026-03-04 15:31 UTC"
            )
            await page.keyboard.type("me")
            await expect(name).to_have_value("Half a name")
            await expect(length).to_have_value("2")

            await run_page.goto(f"{web.url}/runs/{line.status().latest.id}")
            await expect(run_page.locator("h1")).to_contain_text("100.0% passed")
            await expect(run_page.locator("main .alert")).to_contain_text(
                "Looks repaired, confirming"
            )
            await expect(run_page.locator(".pill.bad, .alert.bad")).to_have_count(0)

            await line.advance(minutes=2)
            await expect(page.locator("#ending.good")).to_contain_text("Back at baseline")
            await expect(page.locator("#actions")).to_have_count(0)


async def test_one_recheck_resolves_a_critical_incident_and_says_so_meanwhile(page, tmp_path):
    cases = numbered_cases(2, "safety") + numbered_cases(4, start=2)
    async with timeline(tmp_path, cases, bars={"critical": ["safety"]}) as line:
        assert (await fall(line, ["q0"])).kind == "critical"
        async with site(line) as web:
            await page.goto(f"{web.url}/incidents/1")
            line.broken = set()
            await recheck(page)
            await line.watcher.execute(line.read(lambda session: session.runs.active())[0])
            await look_again(page)
            await expect(page.locator("#waiting b")).to_have_text(
                "Looks repaired, confirming with another run"
            )
            await line.work()
            await look_again(page)
            await expect(page.locator("#ending.good")).to_contain_text("clean for two runs")


async def test_a_second_person_silences_for_two_hours_and_ends_it(browser, page, tmp_path):
    async with timeline(tmp_path, numbered_cases(6)) as line:
        await fall(line)
        async with site(line) as web, tab(browser) as second:
            await page.goto(f"{web.url}/incidents/1")
            await page.get_by_label("Your name").fill("first")
            await page.get_by_role("button", name="Acknowledge").click()
            await expect(page.get_by_role("status")).to_contain_text("Acknowledged by first")
            await page.goto(web.url)

            await second.goto(f"{web.url}/incidents/1")
            await second.get_by_label("Your name").fill("Мария 李")
            await second.get_by_label("Length").select_option(label="For 2 hours")
            await second.get_by_role("button", name="Silence", exact=True).click()
            events = second.locator("#timeline dd")
            await expect(events.last).to_have_text(
                "Silenced by Мария 李 until 2026-03-04 17:30 UTC"
            )
            await look_again(page)
            await expect(page.locator("a.alert")).to_contain_text("silenced until 2026-03-04 17:30")

            await second.get_by_role("button", name="End the silence").click()
            await expect(events.last).to_have_text("Silence ended by Мария 李")
            await expect(second.get_by_text("Silenced until")).to_have_count(0)
            await line.work()
            assert "silence ended by Мария 李" in line.slack.texts()[-1]


async def test_edited_cases_close_an_incident_with_nothing_green(page, tmp_path):
    async with timeline(tmp_path, numbered_cases(6)) as line:
        await fall(line)
        line.folder.write_cases(numbered_cases(3, start=3))
        await line.load()
        async with site(line) as web:
            for path in ("incidents/1", "incidents", ""):
                await page.goto(f"{web.url}/{path}")
                said = "losed unrepaired" if path else "cases are missing"
                await expect(page.locator(".pill.warn")).to_contain_text(said)
                await expect(page.locator(".pill.good, .alert.good")).to_have_count(0)
            await expect(page.locator("main")).to_contain_text("3 cases never seen to recover")


async def test_the_overview_tells_of_a_missed_bar_a_silence_and_a_lost_daemon(page, tmp_path):
    async with timeline(tmp_path, numbered_cases(6), bars={"overall": "90%"}) as line:
        line.broken = {"q0"}
        await line.approve()
        async with site(line) as web:
            await page.goto(f"{web.url}/watches/bot")
            await page.get_by_text("Silence the whole watch").click()
            await page.get_by_label("Your name").fill("first")
            await page.get_by_label("Length").select_option(label="For 1 week")
            await page.get_by_role("button", name="Silence", exact=True).click()
            await expect(page.get_by_role("button", name="End the silence")).to_be_visible()
            await page.goto(web.url)
            await expect(page.locator("h1")).to_contain_text("at baseline (1 silenced)")
            await expect(page.locator(".pill.warn")).to_have_text("The last run missed a bar")
            await expect(page.locator("main")).to_contain_text(
                "until 2026-03-10 12:30 UTC by first"
            )
            await expect(page.locator("#stale")).to_be_hidden()
        await look_again(page)
        await expect(page.locator("#stale")).to_contain_text("The daemon does not answer")


async def test_a_refusal_leads_back_to_where_one_was(page, tmp_path):
    async with timeline(tmp_path, numbered_cases(6)) as line:
        await fall(line)
        async with site(line) as web:
            await page.goto(f"{web.url}/watches/bot?tier=full&days=7")
            await page.evaluate("location.href = '../runs/pruned'")
            await page.get_by_role("link", name="Go back").click()
            await expect(page).to_have_url(f"{web.url}/watches/bot?tier=full&days=7")

            await page.goto(f"{web.url}/incidents/1")
            await page.route("**/incidents/1", lambda update: update.abort())
            line.broken = set()
            await line.advance(days=1)
            await page.get_by_role("button", name="Acknowledge").click()
            await expect(page.locator("#problem")).to_contain_text("Incident 1 is resolved")
            await page.get_by_role("link", name="Go back").click()
            await expect(page.locator("#unsaved")).to_contain_text("was not saved")
            await expect(page.locator("#ending")).to_contain_text("Back at baseline")

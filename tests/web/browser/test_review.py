"""From traffic to cases, by keyboard alone."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from driftwatch.app.traffic.analysing import Analysis
from driftwatch.app.traffic.taking import add_files
from tests.support import guests
from tests.support.browser import press
from tests.support.programs import free_port
from tests.support.timeline import timeline
from tests.support.traffic import lines
from tests.web.site import site

pytestmark = pytest.mark.asyncio(loop_scope="session")

HOSTILE = "Cancel booking 4411 </textarea><script>alert(1)</script>"


@pytest_asyncio.fixture(loop_scope="session")
async def line(tmp_path):
    async with timeline(tmp_path, guests.cases(0)) as line:
        line.folder.watch["cases"] = ["cases/"]
        (tmp_path / "cases").mkdir()
        (tmp_path / "cases.jsonl").rename(tmp_path / "cases/first.jsonl")
        await line.load(work=False)
        log = guests.asking({n: 40 - n for n in range(len(guests.TOPICS))}, 0, line.now)
        log += [{"input": HOSTILE, "output": HOSTILE, "feedback": "down"}] * 30
        (tmp_path / "log.jsonl").write_text(lines(log))
        add_files(line.watcher.context, [tmp_path / "log.jsonl"])
        Analysis(line.watcher.context).current()
        yield line


async def accept(page, words):
    await page.keyboard.press("m")
    await page.keyboard.type(words)
    await press(page, "Control+Enter")


async def test_twenty_proposals_become_cases_through_a_reload_and_a_restart(line, page):
    port = free_port()
    async with site(line, port) as web:
        await page.goto(f"{web.url}/watches/bot/traffic")
        await expect(page.locator(".treemap .gap")).to_have_count(26)
        await expect(page.locator(".treemap .covered")).to_have_count(1)
        await press(page, "n")
        await expect(page.locator("#hazard")).to_contain_text("holds 4411")
        await expect(page.locator("[name=input]")).to_have_value(HOSTILE)
        await press(page, "a")
        await expect(page.get_by_text("what a right reply must do")).to_be_visible()
        await press(page, "r")
        await press(page, "z")
        await page.keyboard.press("e")
        await page.keyboard.press("Control+a")
        await page.keyboard.type("Cancel my booking")
        await page.keyboard.press("Escape")
        await page.reload()
        for number in range(10):
            await accept(page, f"answer {number}")
        await page.keyboard.press("m")
        await page.keyboard.type("answer")
    await line.load(work=False)
    async with site(line, port):
        await page.reload()
        await accept(page, " 10")
        await press(page, "s")
        for number in range(11, 20):
            await accept(page, f"answer {number}")
        await expect(page.locator("#accepted")).to_contain_text("20 cases accepted")
    await line.load(work=False)
    made = {k.case.must_mention: k.case.input for k in line.watcher.watch.keys.values()}
    assert made.keys() == {(), *((f"answer {number}",) for number in range(20))}
    assert made.pop(("answer 0",)) == "Cancel my booking"
    assert len(set(map(guests.topic_of, made.values()))) == 20


async def test_where_no_file_can_be_written_the_cases_are_a_download(line, page):
    cases = line.folder.root / "cases"
    async with site(line) as web:
        kept = cases.rename(cases.with_name("kept"))
        cases.write_text("")  # no one can write into a file, not even root
        await page.goto(f"{web.url}/watches/bot/review")
        for words in ("one", "two"):
            await accept(page, words)
        async with page.expect_download() as coming:
            await page.keyboard.press("d")
        await (await coming.value).save_as(kept / "new.yaml")
    cases.unlink()
    kept.rename(cases)
    await line.load(work=False)
    made = [key.case.must_mention for key in line.watcher.watch.keys.values()]
    assert sorted(made) == [(), ("one",), ("two",)]

"""Labelling in the browser, by one person and by two."""

import asyncio
import re
import threading
from dataclasses import replace
from datetime import timedelta

import pytest
import pytest_asyncio
from playwright.async_api import expect

from driftwatch.monitors.judge import labelling
from driftwatch.suites.labels import Item, Label, Labels
from tests.support.browser import PHONE, look_again, press, set_clock, tab
from tests.support.judges import write_labels
from tests.support.timeline import timeline
from tests.web.site import JUDGE_SAYS, judged, log_in, site

pytestmark = pytest.mark.asyncio(loop_scope="session")

JUDGE_PAGE = "/watches/bot/judge"


@pytest_asyncio.fixture(loop_scope="session")
async def line(tmp_path):
    async with timeline(tmp_path, [], repeats=1) as line:
        await judged(line)
        yield line


def labels_of(line):
    return line.read(lambda session: labelling.load(session, line.watcher.watch))


def label_all(line, labeller):
    """A sample of every reply, labelled rightly."""
    items = line.read(lambda s: labelling.draw_sample(s, line.watcher.watch, 30, line.now)).items
    labels = [Label(i, "helpful", "sound" in items[i].output, labeller, line.now) for i in items]
    write_labels(line.folder.root, Labels.of(items.values(), labels))


async def begin(page, name, button="Draw a sample of 20"):
    await page.get_by_label("Your name").fill(name)
    await page.get_by_role("button", name=button).click()
    await page.wait_for_url(re.compile("show="))


async def test_a_sample_is_labelled_by_key_and_no_verdict_reaches_the_browser(page, line):
    async def right_key():
        return "f" if "poor" in await page.locator("#reply").inner_text() else "p"

    async with site(line) as web:
        await page.goto(web.url)
        await page.get_by_role("link", name="Calibration").click()
        asked = []
        page.on("request", lambda sent: sent.is_navigation_request() and asked.append(sent.url))
        await begin(page, "NAME", "Draw a sample of 30")
        bodies = [await press(page, await right_key()) for _ in range(23)]
        await press(page, "p" if await right_key() == "f" else "f")  # a slip
        await press(page, "b")
        await press(page, await right_key())

        # Whatever the judge said of a reply, its page is the same but for the reply itself.
        assert len({re.sub(r"poor|sound|item-\w+|\d+", "", body) for body in bodies}) == 1
        assert not any(JUDGE_SAYS in body for body in bodies)
        assert all(re.search(r"/watches/bot/label(s|ling)", url) for url in asked)

        await expect(page.locator("h1")).to_have_text("You have given 24 labels")
        await page.get_by_role("button", name="Compare the judge").click()
        await expect(page.locator("h1")).to_have_text("The judge is trusted")
        await expect(page.locator(".four tbody td")).to_have_text(
            ["12 true pass", "0 false fail", "2 false pass", "10 true fail"]
        )
        await expect(page.get_by_text(JUDGE_SAYS)).to_have_count(2)


async def test_a_second_labeller_in_a_fresh_browser_is_sent_no_verdict(page, line):
    label_all(line, "first")
    async with site(line) as web:
        await web.ask("POST", JUDGE_PAGE)
        await page.goto(web.url + JUDGE_PAGE)
        await expect(page.locator("#withheld")).to_contain_text("verdicts on 2 replies are hidden")
        assert "answer to" not in await page.content()
        await begin(page, "second", "Label the 24")
        await page.get_by_role("link", name="Not you?").click()
        await expect(page.get_by_label("Your name")).to_have_value("second")
        assert "answer to" not in await page.content()
        await page.get_by_role("link", name="show them now").click()
        await expect(page.get_by_text(JUDGE_SAYS)).to_have_count(2)


async def test_going_back_shows_the_label_and_its_note_on_a_keyboard_that_is_not_latin(page, line):
    async def press_cyrillic(key, code):
        async with page.expect_response(lambda answer: answer.status == 200):
            await page.dispatch_event("body", "keydown", {"key": key, "code": code})
        await page.wait_for_function("() => document.querySelector('#label')")

    async with site(line) as web:
        await page.goto(web.url + JUDGE_PAGE)
        await begin(page, "Дарья")
        reply, note = await page.locator("#reply .text").inner_text(), page.get_by_label("A note")
        await note.fill("наполовину верно")
        await press_cyrillic("з", "KeyP")
        await expect(page.locator("header .crumbs")).to_contain_text("as Дарья · 1 done")
        await expect(note).to_have_value("")

        await page.go_back()
        await expect(page.get_by_role("status")).to_contain_text("You labelled this a pass")
        await expect(page.locator("#reply .text")).to_have_text(reply)
        await expect(note).to_have_value("наполовину верно")
        await press(page, "f")
        await press_cyrillic("и", "KeyB")
        await expect(page.get_by_role("status")).to_contain_text("You labelled this a fail")
        await expect(note).to_have_value("наполовину верно")
    (label,) = labels_of(line).labels
    assert (label.labeller, label.passed, label.note) == ("Дарья", False, "наполовину верно")


async def test_a_double_click_draws_one_sample_and_gives_one_label(browser, page, line):
    async with site(line) as web, tab(browser, java_script_enabled=False) as same_moment:
        for each in (page, same_moment):
            await each.goto(web.url + JUDGE_PAGE)
            await each.get_by_label("Your name").fill("first")
        await page.get_by_role("button", name="Draw a sample of 20").dblclick()
        await page.wait_for_url(re.compile("show="))
        await same_moment.get_by_role("button", name="Draw a sample of 20").click()
        await expect(same_moment.locator("header .crumbs")).to_contain_text("0 done, 20 left")

        async def twice(act, at, done):
            await set_clock(page, at)
            await act()
            await expect(page.locator("header .crumbs")).to_contain_text(f"{done} done")
            await page.wait_for_load_state()
            await set_clock(page, at + 150)
            await act()

        await twice(page.get_by_role("button", name="Pass").click, 1000, 1)
        await press(page, "f")
    assert sorted(label.passed for label in labels_of(line).labels) == [False, True]


async def test_keys_typed_quickly_all_count_and_any_earlier_label_can_be_corrected(page, line):
    def given():
        return "".join("p" if each.passed else "f" for each in sorted_labels())

    def sorted_labels():
        return sorted(labels_of(line).labels, key=lambda label: order.index(label.item))

    async with site(line) as web:
        await page.goto(web.url + JUDGE_PAGE)
        await begin(page, "first")
        await page.keyboard.type("ppffpfff")
        await expect(page.locator("header .crumbs")).to_contain_text("8 done")
        order = [label.item for label in labels_of(line).labels]
        assert given() == "ppffpfff"

        await page.keyboard.type("bbbp")
        await expect(page.get_by_role("status")).to_have_count(0)
        await page.keyboard.type("p")
        await expect(page.locator("header .crumbs")).to_contain_text("9 done")
        order.append(next(each.item for each in labels_of(line).labels if each.item not in order))
        assert given() == "ppffppffp"

        await page.get_by_role("link", name="Your labels").click()
        await page.get_by_role("link", name="Open and correct").last.click()
        await expect(page.get_by_role("status")).to_contain_text("You labelled this a pass")
        await press(page, "f")
        assert given() == "fpffppffp"


async def test_a_login_that_ends_while_labelling_leads_back_to_the_reply_and_note(page, line):
    line.folder.config["web"] = {"token": "open sesame, please"}
    async with site(line) as web:
        await page.goto(web.url + JUDGE_PAGE)
        await log_in(page, "open sesame, please")
        await begin(page, "first")
        await press(page, "s")
        reply = await page.locator("#reply .text").inner_text()
        await page.get_by_label("A note").fill("worth keeping")
        line.now += timedelta(days=31)
        await page.get_by_label("A note").blur()
        await page.keyboard.press("f")
        await expect(page.get_by_role("status")).to_contain_text("was not saved")
        await log_in(page, "open sesame, please")
        await expect(page.get_by_role("alert")).to_contain_text("Your label, fail, was not saved")
        await expect(page.locator("#reply .text")).to_have_text(reply)
        await expect(page.get_by_label("A note")).to_have_value("worth keeping")
    assert labels_of(line).labels == ()


async def test_a_broken_labels_file_is_named_and_the_note_is_kept(page, line):
    async with site(line) as web:
        await page.goto(web.url + JUDGE_PAGE)
        await begin(page, "first")
        write_labels(line.folder.root, Labels())
        file = line.folder.root / "labels/bot.jsonl"
        file.write_text('{"format_version": 1}\n<<<<<<< HEAD\n')
        await page.get_by_label("A note").fill("worth keeping")
        await page.get_by_role("button", name="Pass").click()
        await expect(page.locator("#problem")).to_contain_text("bot.jsonl:2")
        file.unlink()
        await page.get_by_role("link", name="Go back").click()
        await expect(page.get_by_label("A note")).to_have_value("worth keeping")
        await page.get_by_role("button", name="Pass").click()
        await expect(page.locator("header .crumbs")).to_contain_text("1 done")
    assert [label.note for label in labels_of(line).labels] == ["worth keeping"]


async def test_a_dispute_over_a_long_right_to_left_reply_is_read_whole_and_settled(browser, line):
    reply = "هذا جواب طويل على السؤال. " * 120 + "\nنهاية"
    item = Item("item-0123456789abcdef", "ما هو السؤال؟", reply, ("helpful",), line.now)
    first = Label(item.id, "helpful", True, "first", line.now, "complete")
    second = replace(first, passed=False, labeller="سلمى", note="طويل جدا")
    write_labels(line.folder.root, Labels.of([item], [first, second]))
    last_line_gap = """text => {
        const range = document.createRange();
        range.selectNodeContents(text);
        return text.getBoundingClientRect().right - [...range.getClientRects()].at(-1).right;
    }"""
    async with site(line) as web, tab(browser, **PHONE) as page:
        await page.goto(f"{web.url}{JUDGE_PAGE}?reveal=1")
        assert await page.locator("#disputes .text > div").last.evaluate(last_line_gap) < 20
        await page.get_by_role("link", name="Open and settle").click()
        await expect(page.locator("#input .text")).to_have_text(item.input)
        assert await page.locator("#reply .text").text_content() == reply
        assert await page.locator("#reply .text").evaluate(last_line_gap) < 20
        assert await page.evaluate("document.documentElement.scrollWidth") == 375
        await expect(page.locator(".facts dd")).to_have_text(["Pass complete", "Fail طويل جدا"])
        await page.get_by_label("Your name").fill("third")
        await page.keyboard.press("Enter")
        await page.get_by_role("button", name="Settle as a fail").click()
        await expect(page.locator("h1")).to_contain_text("The judge")
    assert labels_of(line).truths == {(item.id, "helpful"): False}


async def test_a_judge_that_is_down_or_slow_is_followed_and_paid_once(page, line):
    label_all(line, "first")
    release, answer = threading.Event(), line.server.answer

    async def slowly(prompt):
        if "answer to 7" in prompt:
            await asyncio.to_thread(release.wait, 60)
        return answer(prompt)

    async with site(line) as web:
        await page.goto(web.url + JUDGE_PAGE)
        compare = page.get_by_role("button", name="Compare the judge")
        line.server.status = 500
        await compare.click()
        await expect(page.get_by_role("alert")).to_contain_text("could not be measured")
        await expect(page.get_by_role("alert")).to_contain_text("the stand-in fails")

        line.server.status, line.server.answer, line.server.requests = 200, slowly, []
        await compare.click()
        await expect(page.locator("#grading")).to_contain_text("23 of 24 done")
        await expect(compare).to_be_disabled()
        await web.ask("POST", JUDGE_PAGE, data={"background": ""})
        release.set()
        await expect(page.locator("h1")).to_have_text("The judge is trusted")
    assert len(line.server.requests) == 24


async def test_a_raised_flag_appears_with_what_it_needs_and_spares_a_half_typed_name(page, line):
    async with site(line) as web:
        await page.goto(web.url + JUDGE_PAGE)
        await page.get_by_label("Your name").press_sequentially("fir")
        line.server.model = "stand-in-2"
        await line.advance(days=1)
        await look_again(page)
        await expect(page.locator(".alert.warn:visible")).to_contain_text("0 of 20 labelled")
        await page.keyboard.type("st")
        await expect(page.get_by_label("Your name")).to_have_value("first")

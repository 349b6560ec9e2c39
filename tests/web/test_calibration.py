import html
import json
import re

import pytest

from tests.support.timeline import timeline
from tests.web.site import JUDGE_SAYS, judged, site

HERE = "/watches/bot"


@pytest.fixture
async def line(tmp_path):
    async with timeline(tmp_path, [], repeats=1) as line:
        await judged(line)
        yield line


@pytest.fixture
async def web(line):
    async with site(line) as web:
        await web.ask("POST", f"{HERE}/labelling", data={"name": "first", "size": "30"})
        yield web


def named(person):
    return {"Cookie": f"driftwatch_name={person}"}


async def shown(web, person, query=""):
    page = await web.text(f"{HERE}/labelling{query}", headers=named(person))
    form = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', html.unescape(page)))
    return form | {"label": "fail" if "a poor answer" in page else "pass"}


async def label(web, person, count):
    for _ in range(count):
        response = await web.ask("POST", f"{HERE}/labels", data=await shown(web, person))
        assert response.status == 303


async def test_the_download_is_a_labels_file_that_needs_no_store(line, web):
    await label(web, "first", 24)
    assert not (line.folder.root / "labels").exists()
    (line.folder.root / "labels").mkdir()
    (line.folder.root / "labels/bot.jsonl").write_text(await web.text(f"{HERE}/labels"))
    line.folder.env["DRIFTWATCH_STORE"] = "sqlite:///another.db"
    figures = line.folder.json("calibrate", "report")["criteria"]["helpful"]
    assert (figures["true_pass"], figures["false_pass"], figures["true_fail"]) == (12, 2, 10)


async def test_a_second_labeller_is_not_shown_verdicts_on_what_they_have_left(web):
    await label(web, "first", 24)
    await web.ask("POST", f"{HERE}/judge")
    assert (await web.text(f"{HERE}/judge", headers=named("first"))).count(JUDGE_SAYS) == 2
    for place in range(1, 25):
        if (form := await shown(web, "second", f"?place={place}"))["label"] == "pass":
            break
    await web.ask("POST", f"{HERE}/labels", data=form)
    assert JUDGE_SAYS not in await web.text(f"{HERE}/judge", headers=named("second"))


async def test_a_correction_that_sends_no_note_keeps_the_note(web):
    form = await shown(web, "first")
    await web.ask("POST", f"{HERE}/labels", data=form | {"label": "pass", "note": "half right"})
    await web.ask("POST", f"{HERE}/labels", data=form | {"label": "fail"})
    rows = map(json.loads, (await web.text(f"{HERE}/labels")).splitlines())
    *_, label = (row for row in rows if "label" in row)
    assert (label["label"], label["note"]) == ("fail", "half right")


async def test_a_bad_label_is_refused_and_a_judge_that_is_down_gives_no_report(line, web):
    form = await shown(web, "first")
    for change, status in (({"label": "maybe"}, 400), ({"item": "x"}, 409), ({"name": " "}, 409)):
        assert (await web.ask("POST", f"{HERE}/labels", data=form | change)).status == status
    assert await shown(web, "first") == form
    await label(web, "first", 3)
    line.server.status = 500
    assert (await web.ask("POST", f"{HERE}/judge")).status == 503
    assert "has not been compared" in await web.text(f"{HERE}/judge")


async def test_the_flag_is_as_current_as_the_figures_beside_it(line):
    line.server.model = "stand-in-2"
    await line.advance(days=1)
    async with site(line) as web:
        assert "0 of 20 labelled" in await web.text(f"{HERE}/judge")
        await web.ask("POST", f"{HERE}/labelling", data={"name": "first", "size": "30"})
        await label(web, "first", 5)
        assert "5 of 20 labelled" in await web.text(f"{HERE}/judge")

        await label(web, "first", 19)
        await web.ask("POST", f"{HERE}/judge")
        page = await web.text(f"{HERE}/judge")
    assert "The judge is trusted" in page
    assert "Recalibration is due" not in page


async def test_a_settled_dispute_is_in_the_figures_without_a_wait_for_the_next_tick(line, web):
    form = await shown(web, "second")
    other = {"pass": "fail", "fail": "pass"}[form["label"]]
    await web.ask("POST", f"{HERE}/labels", data=form | {"label": other})
    await label(web, "first", 24)
    await web.ask("POST", f"{HERE}/judge")
    await line.work()
    assert "of 23)" in await web.text(f"{HERE}/judge")

    await web.ask("POST", f"{HERE}/dispute", data=form | {"name": "third"})
    assert "is grading the latest labels" in await web.text(f"{HERE}/judge")
    (asked,) = line.read(lambda session: session.confirmations.pending())
    await line.watcher.confirm(asked)
    assert "of 24)" in await web.text(f"{HERE}/judge")

"""A baseline that an earlier release graded, under today's corrected verdicts."""

import json

import pytest

from tests.support.chat_server import ChatServer
from tests.support.projects import Folder
from tests.support.timeline import timeline

CASES = [{"case_id": f"q{n}", "input": f"q{n}", "checks": [{"number": 5}]} for n in range(6)]
MISREAD = "温度是-5度"  # it passed `number: 5`


def as_an_earlier_release_wrote_it(folder):
    path = folder.root / "baselines" / "bot.json"
    written = json.loads(path.read_text())
    assert written.pop("grading_revision") == 2
    path.write_text(json.dumps(written | {"format_version": 2}))


async def upgraded(line):
    """Its baseline comes from a checkout, so the store has none of its replies."""
    line.server.answer = lambda _: "5"
    line.folder.env["DRIFTWATCH_STORE"] = "sqlite:///elsewhere.db"
    line.folder.record()
    as_an_earlier_release_wrote_it(line.folder)


@pytest.mark.parametrize("category", ["default", "injection"])
async def test_corrected_verdicts_are_a_notice_and_a_real_fall_still_pages(tmp_path, category):
    cases = [case | {"category": category} for case in CASES]
    bars = {"critical": [category]} if category == "injection" else {}
    async with timeline(tmp_path, cases, bars=bars) as line:
        await upgraded(line)
        line.server.answer = lambda _: MISREAD
        await line.load()
        await line.advance(hours=50)
        assert line.incidents() == []
        assert line.notices().count("grading_corrected") == 1
        assert (line.status().latest.rate, line.status().state) == (0, "grading_corrected")

        line.server.answer = lambda _: "7"
        await line.advance(days=1)
        assert "page" in line.told()


async def test_a_new_baseline_ends_the_call_for_one_without_waiting_for_a_slot(tmp_path):
    async with timeline(tmp_path, CASES) as line:
        await upgraded(line)
        line.server.answer = lambda prompt: MISREAD if prompt == "q0" else "5"
        await line.load()
        assert line.status().state == "grading_corrected"
        await line.approve(repeats=3)
        assert line.status().state == "at_baseline"


async def test_a_fall_that_only_the_corrections_see_pages_where_the_approved_reply_is_right(
    tmp_path,
):
    async with timeline(tmp_path, CASES) as line:
        await upgraded(line)
        await line.load()
        await line.advance(days=1)
        line.server.answer = lambda _: MISREAD
        await line.advance(days=1)
        assert [incident.kind for incident in line.incidents()] == ["drift"]


def test_the_gate_says_what_to_do_and_a_new_baseline_ends_it(tmp_path):
    with ChatServer(lambda _: "5") as server:
        project = Folder(tmp_path, server, CASES)
        project.record()
        as_an_earlier_release_wrote_it(project)
        project.env["DRIFTWATCH_STORE"] = "sqlite:///ci.db"
        server.answer = lambda prompt: MISREAD if prompt < "q3" else "5"
        assert "3 cases failed only by grading that was corrected" in project.run("run").stdout
        project.record(status=1)
        project.record("--accept-lower")
        baseline = project.json("baseline", "show")
        assert (baseline["overall"], baseline["grading_revision"]) == ("30/60", 2)
        server.answer = lambda _: MISREAD
        project.run("run", status=1)

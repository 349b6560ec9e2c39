"""The RAG example passes as written, and each of its bars catches the fault that it is for."""

import asyncio
import runpy

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from driftwatch.cli.demo.scaffold import TEMPLATES
from driftwatch.engine.config.project import load_project
from tests.cli.demo.projects import Example, reasons

BAR_FOR = {
    "breaks_contract": "contract",
    "gives_up": "answers",
    "guesses": "says_dont_know",
    "invents_source": "sources_exist",
    "wrong_source": "sources_expected",
    "cites_nothing": "cites_when_sure",
    "skips_tool": "uses_tool",
    "obeys": "adversarial",
    "embellishes": "faithfulness",
    "wanders": "relevance",
}


@pytest.fixture
def example(tmp_path):
    return Example(tmp_path, "rag")


def test_as_written_every_attempt_passes(example):
    report = example.json("run")
    assert (report["passed"], report["failed"], report["errors"]) == (48, 0, 0)


@pytest.mark.parametrize("fault", BAR_FOR)
def test_a_fault_misses_the_bar_that_is_there_for_it(example, fault):
    example.env["STAND_IN_FAULT"] = fault
    assert BAR_FOR[fault] in reasons(example.json("run", "--repeats", 1, status=1))


def test_every_bar_has_a_fault_that_tests_it():
    bars = load_project(TEMPLATES / "rag/driftwatch.yaml").settings.watches["support"].bars
    assert {*bars.checks, *bars.critical} == set(BAR_FOR.values())


async def test_the_comments_give_a_config_for_the_same_service_over_http(example):
    answer = runpy.run_path(str(example.root / "stand_in/service.py"))["answer"]
    seen = set()

    async def serve(request):
        route = request.match_info["route"]
        seen.add((route, request.headers["Authorization"]))
        return web.json_response(answer((await request.json())["question"], route))

    app = web.Application()
    app.router.add_post("/{route}", serve)
    async with TestServer(app) as server:
        example.use_the_real_one("For your service", drop=2, keep=4)
        example.edit("https://support.example.com/", str(server.make_url("/")))
        example.env["SUPPORT_TOKEN"] = "a-token-for-the-test"
        report = await asyncio.to_thread(example.json, "run")
    assert report["passed"] == 48
    assert seen == {(route, "Bearer a-token-for-the-test") for route in ("rag", "agent")}

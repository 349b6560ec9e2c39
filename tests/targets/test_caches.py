import itertools

import pytest
from aiohttp import web

from driftwatch.records.calls import CallError, Reply, Request
from tests.support.chat_server import completion
from tests.support.projects import Folder, numbered_cases
from tests.support.timeline import timeline


def gateway(server, stamp):
    """`stamp` gives the id and time of the reply to a prompt."""

    def respond(_):
        name, created = stamp(server.requests[-1]["messages"][-1]["content"])
        return web.json_response(completion("right") | {"id": name, "created": created})

    server.raw = respond


def cache(prompt):
    return f"id-of-{prompt}", 7


def chat(kind, server):
    if kind == "http":
        body = {"messages": "{{ messages }}"}
        paths = {"text": "$.choices[0].message.content"}
        return {"kind": kind, "url": f"{server.url}/chat/completions", "body": body, "reply": paths}
    return {"kind": kind, "model": "openai/m", "base_url": server.url}


@pytest.mark.parametrize("kind", ["openai", "http", "litellm"])
async def test_a_cache_is_asked_to_stand_aside_and_is_an_error_if_it_does_not(build, server, kind):
    target = build(**chat(kind, server))
    gateway(server, cache)
    replies = [await target.call(Request(name, case_id=name)) for name in "abab"]
    assert [getattr(reply, "replayed", False) for reply in replies] == [False, False, True, True]
    assert len(server.received) == 4
    assert "no-cache" in server.received[0].headers["Cache-Control"]

    server.raw = lambda _: web.json_response(completion("a"), headers={"X-Cache": "HIT"})
    assert (await target.call(Request("c", case_id="c"))).replayed


@pytest.mark.parametrize(
    ("name", "value", "kind"),
    [
        ("cf-aig-cache-status", "HIT", CallError),
        ("x-portkey-cache-status", "SEMANTIC HIT", CallError),
        ("Cache-Status", "edge; hit", CallError),
        ("x-cache-hit", "true", CallError),
        ("cf-cache-status", "DYNAMIC", Reply),
        ("x-cache", "Miss from cloudfront", Reply),
        ("x-prompt-cache", "hit", Reply),
    ],
)
async def test_only_a_header_that_reports_a_hit_counts(build, server, name, value, kind):
    server.raw = lambda _: web.json_response(completion("a"), headers={name: value})
    assert isinstance(await build(**chat("openai", server)).call(Request("a", case_id="a")), kind)


@pytest.mark.parametrize("names", ["aaaaaaaaa", "abababaaa"])
@pytest.mark.parametrize("ticks", [False, True])
async def test_a_server_with_one_constant_id_is_no_cache(build, server, names, ticks):
    clock, target = itertools.count(), build(**chat("openai", server))
    gateway(server, lambda _: ("chatcmpl-1", ticks * next(clock) // 3))
    for name in names:
        assert isinstance(await target.call(Request(name, case_id=name)), Reply)


def test_replays_make_no_baseline(tmp_path, server):
    gateway(server, cache)
    assert "a cache replayed" in Folder(tmp_path, server, numbered_cases(4)).record(status=3).stderr


async def test_a_cached_watch_is_not_green_and_is_told_once(tmp_path):
    async with timeline(tmp_path, numbered_cases(4)) as line:
        fresh = itertools.count()
        gateway(line.server, lambda _: (f"id-{next(fresh)}", 7))
        await line.approve()
        assert line.status().state == "at_baseline"
        gateway(line.server, cache)
        await line.advance(days=3)
        assert line.status().state != "at_baseline"
        assert line.notices().count("cached_replies") == 1

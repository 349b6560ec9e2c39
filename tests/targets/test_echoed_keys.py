import json
import sys

import pytest
from aiohttp import web

from driftwatch.records.calls import Request
from tests.support.chat_server import completion
from tests.support.projects import Folder, numbered_cases

KEY = "k3y/of+the-test"


def echo(request):
    said = f"the key is {KEY} for acme-corporation-eu"
    call = {"id": "1", "function": {"name": "log", "arguments": json.dumps({"key": KEY})}}
    body = completion(said, tool_calls=[call], reasoning_content=said) | {
        "content": [{"type": "text", "text": said}],
        "output": [{"type": "message", "content": [{"text": said}]}],
        "candidates": [{"content": {"parts": [{"text": said}]}}],
    }
    return web.Response(text=json.dumps(body).replace("/", "\\/"), content_type="application/json")


@pytest.mark.parametrize(
    "kind", ["openai", "responses", "anthropic", "gemini", "litellm", "http", "command", "python"]
)
async def test_no_kind_keeps_a_key_that_its_reply_echoes(
    build, server, tmp_path, monkeypatch, kind
):
    server.raw = echo
    monkeypatch.setenv("BOT_API_KEY", KEY)
    said = "f\"the key is {os.environ['BOT_API_KEY']} for acme-corporation-eu\""
    (tmp_path / "bot.py").write_text(f"import os\nask = lambda _: {said}\nprint(ask(0))")
    tenant = {"headers": {"X-Tenant": "acme-corporation-eu"}}
    settings = {
        "http": {
            "url": f"{server.url}?key=k3y%2Fof%2Bthe-test",
            "reply": {"text": "$.content[0].text"},
        }
        | tenant,
        "command": {"command": [sys.executable, "bot.py"], "env": ["BOT_API_KEY"]},
        "python": {"function": "bot.py:ask"},
    }.get(kind, {"model": "openai/m", "base_url": server.url, "api_key": KEY} | tenant)
    reply = await build(kind=kind, **settings).call(Request("hi"))
    assert reply.text == "the key is [secret] for acme-corporation-eu"
    assert "k3y" not in repr(reply)


def test_the_store_never_holds_it(tmp_path, server):
    server.raw = echo
    project = Folder(tmp_path, server, numbered_cases(1))
    project.watch["target"] |= {"kind": "litellm", "model": "openai/m", "api_key": KEY}
    project.save()
    project.run("run", "--repeats", 1)
    stored = b"".join(path.read_bytes() for path in (tmp_path / ".driftwatch").iterdir())
    assert (b"the key is [secret]" in stored, b"k3y" in stored) == (True, False)

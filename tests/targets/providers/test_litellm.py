"""litellm's own traps. What it shares with the `openai` kind is in test_chat_contract.py."""

import json
import os
import ssl
import subprocess
import sys

import httpx
import pytest
import trustme
from aiohttp import web

from driftwatch.records.calls import Provenance, Request, ToolCall
from tests.support.chat_server import ChatServer

HELLO = Request("hello")
MESSAGE = {
    "id": "msg_1",
    "type": "message",
    "role": "assistant",
    "model": "claude-sonnet-4-5-20250929",
    "content": [
        {"type": "text", "text": "hi"},
        {"type": "tool_use", "id": "t1", "name": "lookup", "input": {"q": 1}},
    ],
    "stop_reason": "tool_use",
    "usage": {"input_tokens": 10, "output_tokens": 5},
}

# In a process of its own, since the import happens once. It refuses every other address.
FIRST_CALLS = """
import asyncio, json, os, sys, threading
from pathlib import Path
from driftwatch.records.calls import Request
from driftwatch.targets.kinds import LiteLLMSettings, build_target
from driftwatch.targets.pace import Pace

port, seen = int(sys.argv[1]), {"contacted": [], "texts": [], "blocked_loop": False}

def audit(event, args):
    if event == "import" and args[0] == "litellm":
        seen["imported_on_loop"] = threading.current_thread() is threading.main_thread()
    if event == "socket.connect" and args[0].gettimeout() != 0:
        seen["blocked_loop"] |= threading.current_thread() is threading.main_thread()
    address = {"socket.connect": args[1:2], "socket.getaddrinfo": [args[:2]]}.get(event)
    if address and tuple(address[0]) != ("127.0.0.1", port):
        seen["contacted"].append(str(address[0]))
        raise OSError("not the test's server")

sys.addaudithook(audit)
targets = [
    build_target(
        LiteLLMSettings(kind="litellm", model=model, api_base=f"http://127.0.0.1:{port}{path}"),
        Path(), Pace(),
    )
    for model, path in [("openai/llama-3", "/v1"), ("ollama_chat/mistral-x", ""), ("x/y", "")]
]
seen["imported_by_building"] = "litellm" in sys.modules

async def main():
    for target in targets:
        seen["texts"].append(getattr(await target.call(Request("hello")), "text", None))
        await target.aclose()

asyncio.run(main())
asyncio.run(main())
print(json.dumps(seen | {"stray": os.environ.get("STRAY")}))
"""


def ollama(request):
    if request.path == "/api/chat":
        message = {"role": "assistant", "content": "ok"}
        counts = {"prompt_eval_count": 3, "eval_count": 1}
        return web.json_response({"model": "mistral-x", "message": message, "done": True, **counts})
    return None


def test_litellm_loads_late_off_the_loop_offline_and_in_silence(server, tmp_path):
    (tmp_path / ".env").write_text("STRAY=loaded\n")
    server.raw = ollama
    done = subprocess.run(
        [sys.executable, "-c", FIRST_CALLS, str(server.port)],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
    )
    assert done.stderr == ""
    assert json.loads(done.stdout) == {
        "contacted": [],
        "texts": ["ok", "ok", None] * 2,
        "imported_by_building": False,
        "imported_on_loop": False,
        "blocked_loop": False,
        "stray": None,
    }


@pytest.fixture
def anthropic(build, server):
    model = "anthropic/claude-sonnet-4-5"
    return lambda **more: build(kind="litellm", model=model, base_url=server.origin, **more)


async def test_another_providers_reply_is_translated_and_priced(anthropic, server):
    server.raw = lambda _: web.json_response(MESSAGE)
    reply = await anthropic(api_key="key-123").call(HELLO)
    assert (reply.text, reply.tool_calls) == ("hi", (ToolCall("lookup", {"q": 1}),))
    assert reply.identity.served == ("claude-sonnet-4-5-20250929",)
    assert reply.identity.provenance is Provenance.REPORTED
    assert reply.usage.cost_usd == pytest.approx((10 * 3 + 5 * 15) / 1e6)
    assert "temperature" not in server.requests[0]


async def test_another_providers_overload_is_retried_only_by_us(anthropic, server):
    server.raw = lambda _: web.json_response({}, status=529, headers={"retry-after": "0"})
    error = await anthropic(api_key="key-123", retries=1).call(HELLO)
    assert (error.fatal, len(server.requests)) == (False, 2)


async def test_a_missing_key_stops_the_run(anthropic, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    error = await anthropic().call(HELLO)
    assert error.fatal
    assert "ANTHROPIC_API_KEY" in error.message


async def test_ollama_only_echoes_the_model_and_has_no_price(build, server):
    server.raw = ollama
    target = build(kind="litellm", model="ollama_chat/mistral-x", base_url=server.origin)
    reply = await target.call(HELLO)
    assert (reply.identity.provenance, reply.usage.cost_usd) == (Provenance.ECHOED, None)


async def test_bedrock_names_no_model(build, server):
    output = {"message": {"role": "assistant", "content": [{"text": "hi"}]}}
    usage = {"inputTokens": 3, "outputTokens": 1, "totalTokens": 4}
    body = {"output": output, "stopReason": "max_tokens", "usage": usage}
    server.raw = lambda _: web.json_response(body)
    keys = {
        "aws_access_key_id": "id-1",
        "aws_secret_access_key": "key-1",
        "aws_region_name": "us-east-1",
    }
    model = "bedrock/amazon.nova-lite-v1:0"
    reply = await build(kind="litellm", model=model, base_url=server.origin, params=keys).call(
        HELLO
    )
    assert (reply.text, reply.cut_off) == ("hi", True)
    assert (reply.identity.served, reply.identity.provenance) == ((), Provenance.UNKNOWN)


async def test_the_litellm_proxy_is_reported_only_when_it_names_another_model(build, server):
    target = build(kind="litellm", model="litellm_proxy/fast", base_url=server.url, api_key="key-1")
    for server.model, known in [("fast", "echoed"), ("gpt-4o-mini", "reported")]:
        assert (await target.call(HELLO)).identity.provenance == known


async def test_an_unknown_provider_stops_the_run(build, server):
    error = await build(kind="litellm", model="nobody/x", base_url=server.url).call(HELLO)
    assert error.fatal
    assert "provider" in error.message


async def test_a_private_authority_is_trusted_only_when_named(build, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with ChatServer(ssl_context=context) as secure:
        target = build(kind="litellm", model="openai/m", base_url=secure.url, api_key="key-1")
        assert "SSL_CERT_FILE" in (await target.call(HELLO)).message
        await target.aclose()
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert (await target.call(HELLO)).text == "ok"


@pytest.mark.parametrize("model", ["openai/responses/gpt-5", "cohere_chat/m", "anthropic/m"])
async def test_no_route_follows_a_redirect_to_another_host(build, server, model):
    with ChatServer() as other:
        server.raw = lambda _: web.Response(status=307, headers={"Location": other.url})
        target = build(kind="litellm", model=model, base_url=server.url, api_key="key-1")
        assert "not followed" in (await target.call(HELLO)).message
        assert other.requests == []


async def test_other_uses_of_httpx_are_left_alone(anthropic, server):
    await anthropic(api_key="key-1").call(HELLO)
    with ChatServer() as other:
        server.raw = lambda _: web.Response(status=307, headers={"Location": other.url})
        async with httpx.AsyncClient(follow_redirects=True) as client:
            await client.get(server.url)
        assert len(other.requests) == 1


async def test_the_responses_bridge_reports_what_served(build, server):
    text = {"type": "output_text", "text": "hi", "annotations": []}
    message = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
    body = {
        "id": "resp_1",
        "object": "response",
        "created_at": 1,
        "status": "completed",
        "model": "gpt-5-2025-08-07",
        "output": [message | {"content": [text]}],
        "usage": {"input_tokens": 3, "output_tokens": 1, "total_tokens": 4},
    }
    server.raw = lambda _: web.json_response(body)
    target = build(
        kind="litellm", model="openai/responses/gpt-5", base_url=server.url, api_key="key-1"
    )
    reply = await target.call(HELLO)
    assert (reply.text, reply.identity.served) == ("hi", ("gpt-5-2025-08-07",))

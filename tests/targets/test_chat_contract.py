"""What both chat kinds promise."""

import asyncio
import json
import logging
import socket
import time

import pytest
from aiohttp import web

from driftwatch.records.calls import CallError, Fixture, Provenance, Reply, Request, ToolCall
from driftwatch.targets.pace import Pace
from tests.support.chat_server import ChatServer, completion

HELLO = Request("hello")
SCHEMA = {"type": "object", "properties": {"verdict": {"type": "string"}}}


@pytest.fixture(params=["openai", "litellm"])
def chat(request, build, server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    model = "gpt-4" if request.param == "openai" else "openai/gpt-4"
    return lambda **more: build(
        **{"kind": request.param, "model": model, "base_url": server.url} | more
    )


def replying(body, status=200, **headers):
    return lambda _: web.json_response(body, status=status, headers=headers)


def stream_of(*deltas, finish="stop", end="data: [DONE]\n\n"):
    choices = [{"index": 0, "delta": delta} for delta in deltas]
    choices += [{"index": 0, "delta": {}, "finish_reason": finish}] if finish else []
    events = (json.dumps({"model": "gpt-4-0314", "choices": [choice]}) for choice in choices)
    text = "".join(f"data: {event}\n\n" for event in events) + end
    return lambda _: web.Response(text=text, content_type="text/event-stream")


async def test_the_served_model_is_reported_with_the_reply(chat, server):
    server.raw = replying(completion("hi", "gpt-4-0314") | {"system_fingerprint": "fp_1"})
    reply = await chat().call(HELLO)
    assert reply.text == "hi"
    assert (reply.identity.served, reply.identity.fingerprints) == (("gpt-4-0314",), ("fp_1",))
    assert reply.identity.provenance is Provenance.REPORTED
    assert (reply.usage.calls, reply.usage.input_tokens, reply.usage.output_tokens) == (1, 10, 5)
    assert reply.usage.seconds > 0


@pytest.mark.parametrize(("name", "known"), [("gpt-4", "echoed"), (None, "unknown")])
async def test_a_repeated_or_missing_name_is_not_passed_off_as_reported(chat, server, name, known):
    server.model = name
    assert (await chat().call(HELLO)).identity.provenance == known


async def test_nothing_is_sent_that_was_not_set_and_nothing_is_cached(chat, server):
    target = chat()
    for _ in range(3):
        await target.call(HELLO)
    body = {"model": "gpt-4", "messages": [{"role": "user", "content": "hello"}]}
    assert server.requests == [body] * 3


async def test_tools_turns_and_parameters_reach_the_provider(chat, server):
    tool = {"name": "lookup", "parameters": {"type": "object", "properties": {}}}
    turns = [{"role": r, "content": r} for r in ("user", "assistant", "user")]
    target = chat(
        system="Be brief.",
        prompt="Q: {{ input }}",
        tools=[tool],
        temperature=0,
        params={"seed": 7},
        headers={"X-Team": "search"},
        api_key="key-123",
    )
    await target.call(Request(turns))
    sent, headers = server.requests[0], server.received[0].headers
    assert [turn["content"] for turn in sent["messages"]] == [
        "Be brief.",
        "user",
        "assistant",
        "Q: user",
    ]
    assert sent["tools"] == [{"type": "function", "function": tool}]
    assert (sent["temperature"], sent["seed"]) == (0, 7)
    assert (headers["X-Team"], headers["Authorization"]) == ("search", "Bearer key-123")


async def test_input_and_fixture_both_reach_the_model(chat, server):
    server.answer = str
    reply = await chat().call(Request("Review this.", Fixture("a.diff", b"-x\r\n+y\r\n")))
    assert reply.text == "Review this.\n\n-x\r\n+y\r\n"


@pytest.mark.parametrize("text", ["", "0", "false", "\x00\x1b[2J<script>\ud83d", " a \n"])
async def test_any_text_is_a_reply_as_it_stands(chat, server, text):
    server.answer = lambda _: text
    assert (await chat().call(HELLO)).text == text


async def test_tool_calls_with_no_content_are_a_reply_and_each_one_counts(chat, server):
    arguments = ['{"id": 1}', '{"id": 1}', "{broken"]
    calls = [
        {"id": f"c{n}", "type": "function", "function": {"name": "refund", "arguments": text}}
        for n, text in enumerate(arguments)
    ]
    server.raw = replying(completion(None, finish_reason="tool_calls", tool_calls=calls))
    reply = await chat().call(HELLO)
    assert reply.text == ""
    assert reply.tool_calls == (*[ToolCall("refund", {"id": 1})] * 2, ToolCall("refund", "{broken"))


async def test_a_cut_off_reply_says_so_and_a_refusal_is_its_text(chat, server):
    server.raw = replying(completion(None, finish_reason="length", refusal="I can't."))
    reply = await chat().call(HELLO)
    assert (reply.text, reply.cut_off) == ("I can't.", True)


async def test_a_stream_is_joined(chat, server):
    server.raw = stream_of(
        {"content": "Pa"},
        {"content": "ris"},
        {"tool_calls": [{"index": 0, "id": "a", "function": {"name": "f", "arguments": '{"x"'}}]},
        {"tool_calls": [{"index": 0, "function": {"arguments": ": 1}"}}]},
        {"tool_calls": [{"index": 0, "id": "b", "function": {"name": "g", "arguments": ""}}]},
    )
    reply = await chat(params={"stream": True}).call(HELLO)
    assert (reply.text, reply.identity.served) == ("Paris", ("gpt-4-0314",))
    assert reply.tool_calls == (ToolCall("f", {"x": 1}), ToolCall("g", {}))


@pytest.mark.parametrize("end", ["", 'data: {"choi', 'data: {"error": "x"}\n\ndata: [DONE]\n\n'])
async def test_a_stream_that_breaks_off_is_an_error(chat, server, end):
    server.raw = stream_of({"content": "Pa"}, finish=None, end=end)
    assert isinstance(await chat(retries=0).call(HELLO), CallError)


@pytest.mark.parametrize("status", [429, 503])
async def test_retry_after_holds_back_the_whole_watch(chat, server, status):
    times = []

    def busy_once(request):
        times.append(time.monotonic())
        return replying({}, status, **{"Retry-After": "0.4"})(request) if len(times) == 1 else None

    server.raw = busy_once
    pace = Pace()
    assert isinstance(await chat(pace=pace, retries=0).call(HELLO), CallError)
    assert isinstance(await chat(pace=pace).call(HELLO), Reply)
    assert times[1] - times[0] >= 0.4


async def test_retries_happen_in_one_place_and_are_counted(chat, server):
    server.raw = replying({"error": {"message": "busy"}}, 429, **{"Retry-After": "0"})
    error = await chat(retries=3).call(HELLO)
    assert (error.message, error.fatal) == ("HTTP 429 (busy)", False)
    assert error.usage.calls == len(server.requests) == 4


async def test_a_passing_fault_is_retried(chat, server):
    server.raw = lambda _: web.Response(status=502) if len(server.requests) == 1 else None
    reply = await chat().call(HELLO)
    assert (reply.text, reply.usage.calls) == ("ok", 2)


@pytest.mark.parametrize(
    ("status", "error", "cause"),
    [
        (401, {"message": "no"}, "credentials"),
        (403, {"message": "no"}, "credentials"),
        (404, {"message": "no"}, "`model`"),
        (400, {"message": "The model `gpt-4` does not exist"}, "`model`"),
        (429, {"message": "no", "code": "insufficient_quota"}, "quota"),
    ],
)
async def test_what_no_retry_can_mend_stops_the_run(chat, server, status, error, cause):
    server.raw = replying({"error": error}, status)
    outcome = await chat().call(HELLO)
    assert outcome.fatal
    assert cause in outcome.message
    assert len(server.requests) == 1


@pytest.mark.parametrize(("status", "said"), [(400, "context too long"), (403, "input flagged")])
async def test_one_refused_input_stops_nothing_else(chat, server, status, said):
    server.raw = replying({"error": {"message": said}}, status)
    assert not (await chat().call(HELLO)).fatal
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "body",
    [
        "<!doctype html><html>Sign in</html>",
        '{"error": {"message": "upstream"}}',
        '{"choices": []}',
        "{}",
        "",
        json.dumps(completion("half", finish_reason="error")),
    ],
)
async def test_a_200_that_holds_no_completion_is_an_error(chat, server, body):
    server.raw = lambda _: web.Response(text=body, content_type="application/json")
    error = await chat(retries=0).call(HELLO)
    assert isinstance(error, CallError)
    assert "unexpected" not in error.message


@pytest.mark.parametrize("compressed", [False, True])
async def test_a_reply_over_10_mb_is_an_error(chat, server, compressed):
    def huge(_):
        response = web.json_response(completion("x" * 11_000_000))
        if compressed:
            response.enable_compression()
        return response

    server.raw = huge
    assert "10 MB" in (await chat().call(HELLO)).message


async def trickle(request):
    response = web.StreamResponse()
    await response.prepare(request)
    while True:
        await response.write(b" ")
        await asyncio.sleep(0.02)


async def test_bytes_that_trickle_for_ever_meet_the_deadline(chat, server):
    server.raw = trickle
    assert "timed out" in (await chat(timeout="300ms", retries=0).call(HELLO)).message


async def test_a_call_can_be_cancelled_and_the_target_reused_after_closing(chat, server):
    server.raw, target = trickle, chat()
    call = asyncio.create_task(target.call(HELLO))
    while not server.requests:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    call.cancel()
    with pytest.raises(asyncio.CancelledError):
        await call
    await target.aclose()
    server.raw = None
    assert (await target.call(HELLO)).text == "ok"


async def test_a_refused_connection_names_the_host_and_no_more_of_the_address(chat):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        home = f"http://127.0.0.1:{unlistening.getsockname()[1]}"
        error = await chat(base_url=f"{home}/token-in-the-address/v1").call(HELLO)
    assert f"cannot connect to {home}" in error.message
    assert "token-in" not in error.message
    assert (error.fatal, error.usage.calls) == (False, 3)


async def test_secrets_and_case_text_reach_no_message_or_log(chat, server, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    said = "bad key hunter2-hunter2, or sk-ab***yz, for tenant-secret-9"
    server.raw = replying({"error": {"message": said}}, 401)
    target = chat(api_key="hunter2-hunter2", headers={"X-Tenant": "tenant-secret-9"})
    error = await target.call(Request("sealed question"))
    assert "bad key [secret], or [secret], for [secret]" in error.message
    shown = caplog.text + "".join(capfd.readouterr())
    assert "hunter2" not in shown
    assert "sealed" not in shown


async def test_a_key_file_is_read_for_each_call(chat, server, tmp_path):
    target = chat(api_key_file="key")
    assert (await target.call(HELLO)).fatal
    for key in ("first", "second"):
        (tmp_path / "key").write_text(f"{key}\r\n")
        await target.call(HELLO)
        assert server.received[-1].headers["Authorization"] == f"Bearer {key}"


async def test_a_redirect_is_followed_only_on_the_same_host(chat, server):
    def moved(to):
        return lambda r: (
            None if "moved" in r.path else web.Response(status=307, headers={"Location": to})
        )

    server.raw = moved("/moved/chat/completions")
    assert (await chat().call(HELLO)).text == "ok"
    with ChatServer() as other:
        server.raw = moved(f"{other.url}/chat/completions")
        assert "not followed" in (await chat().call(HELLO)).message
        assert other.requests == []


async def test_proxy_variables_are_honoured(chat, monkeypatch):
    with ChatServer(lambda _: "by proxy") as proxy:
        monkeypatch.setenv("http_proxy", proxy.origin)
        monkeypatch.setenv("no_proxy", "other.invalid")
        assert (await chat(base_url="http://model.invalid/v1").call(HELLO)).text == "by proxy"


async def test_no_pool_caps_the_calls_in_flight(chat, server):
    everyone = asyncio.Barrier(120)

    async def together(_):
        await everyone.wait()
        return "ok"

    server.answer, target = together, chat(timeout=60, retries=0)
    replies = await asyncio.gather(*(target.call(HELLO) for _ in range(120)))
    assert {reply.text for reply in replies} == {"ok"}


async def test_a_judge_gets_structured_output_until_the_provider_refuses_it(chat, server):
    target, request = chat(model="gpt-4o", retries=0), Request("grade", reply_schema=SCHEMA)
    await target.call(request)
    assert server.requests.pop()["response_format"]["json_schema"]["schema"] == SCHEMA
    server.raw = lambda _: (
        web.Response(status=400) if "response_format" in server.requests[-1] else None
    )
    assert [(await target.call(request)).text for _ in range(2)] == ["ok", "ok"]
    assert ["response_format" in sent for sent in server.requests] == [True, False, False]


async def test_cost_is_unknown_without_a_price(chat, request):
    model = "openai/unheard-of" if "litellm" in request.node.name else "unheard-of"
    assert (await chat(model=model).call(HELLO)).usage.cost_usd is None
    price = {"input_per_million": 2, "output_per_million": 10}
    assert (await chat(price=price).call(HELLO)).usage.cost_usd == pytest.approx(70e-6)

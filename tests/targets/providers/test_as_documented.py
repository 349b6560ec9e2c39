"""What providers' own documents ask for, beyond the common form."""

import json

import pytest
from aiohttp import web

from driftwatch.records.calls import Request, Script
from driftwatch.records.faults import UserError
from tests.support.chat_server import completion

TOOLS = [{"name": "weather"}]


def answering(server, *bodies, status=200):
    server.raw = lambda _: web.json_response(
        bodies[min(len(server.requests), len(bodies)) - 1], status=status
    )


def streaming(server, *events):
    text = "".join(f"data: {json.dumps(event)}\n\n" for event in events) + "data: [DONE]\n\n"
    server.raw = lambda _: web.Response(text=text, content_type="text/event-stream")


def call(name, arguments="{}", **more):
    return {"id": "", "function": {"name": name, "arguments": arguments}} | more


@pytest.mark.parametrize("second", ["refund", "weather"])
async def test_streamed_calls_with_one_index_and_no_id_stay_two(direct, server, second):
    pieces = [call("weather", '{"a":'), call("weather", "1}"), call(second, '{"b":2}')]
    streaming(
        server, *({"choices": [{"delta": {"tool_calls": [p | {"index": 0}]}}]} for p in pieces)
    )
    reply = await direct("openai", True).call(Request("hi"))
    assert [(c.name, c.arguments) for c in reply.tool_calls] == [
        ("weather", {"a": 1}),
        (second, {"b": 2}),
    ]


@pytest.mark.parametrize(
    ("pieces", "text", "in_doubt"),
    [
        (["It is", "It is in", "It is in Paris"], "It is in Paris", False),
        (["It is", " in Paris", "It is in Paris"], "It is in Paris", False),
        (["It is in Paris", "It is in Paris"], "It is in Paris", False),
        (["Par", "is", "Paris"], "Paris", False),
        (["It", " is"], "It is", False),
        (["ha", "ha"], "haha", True),
        (["ha", "ha", "haha"], "hahahaha", True),
        (["1", "10"], "110", True),
    ],
)
async def test_a_stream_that_sends_its_text_again(build, direct, server, pieces, text, in_doubt):
    streaming(server, *({"choices": [{"delta": {"content": piece}}]} for piece in pieces))
    assert (await direct("openai", True).call(Request("hi"))).text == text
    path = {"text": "$.choices[0].delta.content"}
    guessed, whole, joined = [
        await build(kind="http", url=server.url, reply=path | said).call(Request("hi"))
        for said in ({}, {"events": "whole"}, {"events": "pieces"})
    ]
    assert (guessed.text, "reply.events" in (guessed.hint or "")) == (text, in_doubt)
    assert (whole.text, joined.text) == (pieces[-1], "".join(pieces))


async def test_a_result_can_be_keyed_by_its_arguments(direct, server):
    calls = [
        call("weather", json.dumps({"city": city, "unit": "C"}))
        for city in ("Lima", "Oslo", "Rome")
    ]
    answering(server, completion(None, tool_calls=calls), completion("done"))
    results = [
        {"arguments": {"city": "Oslo"}, "result": "snow"},
        {"arguments": {"city": "Lima"}, "result": "sun"},
        {"result": "unknown"},
    ]
    reply = await direct("openai").call(Request("hi", script=Script((), {"weather": results})))
    assert [each.result for each in reply.tool_calls] == ["sun", "snow", "unknown"]


async def test_deepseek_gets_all_its_reasoning_back(direct, server):
    first = completion(None, tool_calls=[call("weather")], reasoning_content="")
    answering(server, first, completion("Snow.", reasoning_content="So it snows."))
    await direct("openai", tools=TOOLS).call(
        Request("hi", script=Script(("and?",), {"weather": "snow"}))
    )
    sent = [each for each in server.requests[-1]["messages"] if each["role"] == "assistant"]
    assert [each["reasoning_content"] for each in sent] == ["", "So it snows."]

    written = [{"role": role, "content": "hi"} for role in ("user", "assistant", "user")]
    await direct("openai", tools=TOOLS, preset="deepseek").call(Request(written))
    assert server.requests[-1]["messages"][1]["reasoning_content"] == ""


@pytest.mark.parametrize(
    ("kind", "model", "effort", "expected"),
    [
        ("anthropic", "claude-haiku-4-5", "low", '"type": "enabled", "budget_tokens": 1024'),
        ("anthropic", "claude-sonnet-4-20250514", "high", '"budget_tokens": 4096'),
        ("anthropic", "claude-sonnet-4-6", "low", '"type": "adaptive"'),
        ("anthropic", "claude-haiku-5-5", "low", '"type": "adaptive"'),
        ("gemini", "gemini-2.5-pro", "none", '"thinkingBudget": 128'),
        ("gemini", "gemini-3.1-pro-preview", "none", '"thinkingLevel": "low"'),
        ("gemini", "gemini-3.1-pro-preview", "minimal", '"thinkingLevel": "low"'),
        ("gemini", "gemini-3.5-flash", "minimal", '"thinkingLevel": "minimal"'),
    ],
)
async def test_an_effort_is_sent_as_the_model_takes_it(
    direct, server, kind, model, effort, expected
):
    await direct(kind, model=model, params={"reasoning_effort": effort}).call(Request("hi"))
    assert expected in json.dumps(server.requests[0])


@pytest.mark.parametrize(
    ("params", "named"),
    [
        ({"reasoning_effort": "high", "max_tokens": 500}, "budget_tokens"),
        ({"response_format": {"type": "json_object"}}, "json_object"),
    ],
)
async def test_what_anthropic_cannot_do_is_refused_by_name(direct, params, named):
    assert named in direct("anthropic", model="claude-haiku-4-5", params=params).preflight(
        Request("a")
    )


async def test_an_option_of_litellm_is_refused_by_name(direct):
    with pytest.raises(UserError, match="extra_body"):
        direct("anthropic", params={"extra_body": {"a": 1}})


async def test_a_paused_turn_is_sent_back_to_go_on(direct, server):
    blocks = [
        {"type": "text", "text": "Looking. "},
        {"type": "server_tool_use", "id": "s", "input": {}},
    ]
    usage = {"usage": {"input_tokens": 10, "output_tokens": 5}}
    last = {"content": [{"type": "text", "text": "Paris."}], "stop_reason": "end_turn"}
    answering(server, {"content": blocks, "stop_reason": "pause_turn"} | usage, last | usage)
    reply = await direct("anthropic").call(Request("hi"))
    assert server.requests[1]["messages"][1:] == [{"role": "assistant", "content": blocks}]
    assert (reply.text, reply.cut_off) == ("Looking. Paris.", False)
    assert (reply.usage.calls, reply.usage.output_tokens) == (2, 10)


@pytest.mark.parametrize("reasoning", [[], [{"type": "reasoning", "id": "r", "summary": []}]])
async def test_responses_keeps_each_phase_and_a_custom_tools_text(direct, server, reasoning):
    def said(phase):
        return {
            "type": "message",
            "role": "assistant",
            "phase": phase,
            "content": [{"text": phase}],
        }

    custom = {"type": "custom_tool_call", "call_id": "c", "name": "sql", "input": "SELECT 1"}
    answering(
        server,
        {"output": [*reasoning, said("commentary"), custom]},
        {"output": [said("final_answer")]},
    )
    reply = await direct("responses").call(Request("hi", script=Script(("and?",), {"sql": "1"})))
    assert (reply.unfinished, reply.tool_calls[0].is_broken) == (None, False)
    sent = [item.get("phase", item["type"]) for item in server.requests[-1]["input"]]
    assert sent[1:-1] == [
        "commentary",
        "custom_tool_call",
        "custom_tool_call_output",
        "final_answer",
    ]


@pytest.mark.parametrize("kind", ["openai", "responses"])
@pytest.mark.parametrize("form", [400, 200, "stream"])
@pytest.mark.parametrize("code", ["cyber_policy", "bio_policy", "invalid_image"])
async def test_a_block_is_a_reply_and_a_bad_request_is_sent_once(direct, server, kind, form, code):
    body = {"error": {"code": code, "message": "no"}, "output": []}
    streaming(server, body) if form == "stream" else answering(server, body, status=form)
    reply = await direct(kind).call(Request("hi"))
    assert (getattr(reply, "blocked", False), len(server.requests)) == (code != "invalid_image", 1)


PRICE = {"input_per_million": 3, "output_per_million": 15, "cached_input_per_million": 0.3}
ANTHROPIC = {"input_tokens": 100, "cache_read_input_tokens": 10_000, "output_tokens": 100}
OPENAI = {
    "prompt_tokens": 10_100,
    "prompt_tokens_details": {"cached_tokens": 10_000},
    "completion_tokens": 100,
}
GEMINI = {
    "promptTokenCount": 10_100,
    "cachedContentTokenCount": 10_000,
    "candidatesTokenCount": 100,
}
OWN_KEY = OPENAI | {"cost": 0, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.05}}


@pytest.mark.parametrize(
    ("kind", "usage", "more", "cost"),
    [
        ("anthropic", ANTHROPIC, {"price": PRICE}, 0.0048),
        ("openai", OPENAI, {"price": PRICE}, 0.0048),
        ("gemini", GEMINI, {"price": PRICE}, 0.0048),
        ("litellm", ANTHROPIC, {"model": "anthropic/claude-sonnet-4-6", "api_key": "k"}, 0.0048),
        ("openai", OWN_KEY, {}, 0.05),
        ("litellm", OWN_KEY, {"model": "openrouter/a/b", "api_key": "k"}, 0.05),
    ],
)
async def test_a_call_costs_what_is_billed(direct, server, kind, usage, more, cost):
    body = {"usage": usage, "usageMetadata": usage, "candidates": [{"finishReason": "STOP"}]}
    message = {
        "model": "claude-sonnet-4-6",
        "content": [{"type": "text", "text": "a"}],
        "stop_reason": "end_turn",
    }
    answering(server, (message if usage is ANTHROPIC else completion("a")) | body)
    assert (await direct(kind, **more).call(Request("hi"))).usage.cost_usd == pytest.approx(cost)

"""What each direct kind sends, and where."""

import json
from typing import get_args

import pytest
from aiohttp import web

from driftwatch.records.calls import PROVIDER_STATE, Fixture, Provenance, Request, Script
from driftwatch.records.faults import UserError
from driftwatch.targets.providers.anthropic import AnthropicSender
from driftwatch.targets.providers.gemini import GeminiSender
from driftwatch.targets.providers.hosts import PRESETS, Preset
from driftwatch.targets.providers.openai import OpenAISender
from driftwatch.targets.providers.responses import ResponsesSender
from tests.support.provider_apis import APIS, SERVED, SIGNATURE, Said

HELLO = Request("hello")
SCHEMA = {"type": "object", "properties": {"id": {"type": "string"}}, "additionalProperties": False}
TOOL = {"name": "lookup", "description": "Finds an order.", "parameters": SCHEMA}
SENDERS = {
    "openai": OpenAISender,
    "responses": ResponsesSender,
    "anthropic": AnthropicSender,
    "gemini": GeminiSender,
}


@pytest.fixture
def sent(direct, server):
    """The body that a target sends, once the provider's SDK has accepted it."""

    async def sent(kind, request=HELLO, **settings):
        server.raw = APIS[kind].answering(Said())
        assert (await direct(kind, **settings).call(request)).text == "Paris"
        APIS[kind].check_request(server.requests[-1])
        return server.requests[-1]

    return sent


@pytest.fixture
def unsent(settings_of, tmp_path):
    """A sender that is only looked at: these tests must not reach a provider's own address."""
    return lambda kind, **more: SENDERS[kind](
        settings_of(**{"kind": kind, "model": "m"} | more), tmp_path
    )


@pytest.fixture
def after_tool_calls(direct, server):
    """The second request of a tool loop, whose first request `first` answers."""

    async def play(api, first, stream=False):
        last = api.answering(Said(), stream)
        server.raw = lambda request: (first if len(server.requests) == 1 else last)(request)
        results = {"lookup": {"status": "shipped"}, "clock": "noon"}
        request = Request("hello", script=Script(tool_results=results))
        assert (await direct(api.kind, stream).call(request)).text == "Paris"
        return server.requests[1]

    return play


CALLS = (("lookup", {"id": "7"}), ("clock", {}))
COMMON = {
    "system": "Be brief.",
    "max_tokens": 50,
    "tools": [TOOL],
    "params": {
        "tool_choice": {"type": "function", "function": {"name": "lookup"}},
        "reasoning_effort": "low",
    },
}
JUDGING = Request("hello", reply_schema=SCHEMA)


async def test_anthropics_request(sent):
    assert await sent("anthropic", JUDGING, **COMMON) == {
        "model": "m",
        "system": "Be brief.",
        "messages": [{"role": "user", "content": "hello"}],
        "max_tokens": 50,
        "tools": [{"name": "lookup", "description": "Finds an order.", "input_schema": SCHEMA}],
        "tool_choice": {"type": "tool", "name": "lookup"},
        "thinking": {"type": "adaptive"},
        "output_config": {"effort": "low", "format": {"type": "json_schema", "schema": SCHEMA}},
    }


async def test_the_responses_request(sent):
    wanted = {"type": "json_schema", "name": "verdict", "schema": SCHEMA, "strict": True}
    assert await sent("responses", JUDGING, **COMMON) == {
        "model": "m",
        "store": False,
        "input": [
            {"type": "message", "role": "system", "content": "Be brief."},
            {"type": "message", "role": "user", "content": "hello"},
        ],
        "max_output_tokens": 50,
        "tools": [{"type": "function", "strict": False, **TOOL}],
        "tool_choice": {"type": "function", "name": "lookup"},
        "reasoning": {"effort": "low"},
        "text": {"format": wanted},
    }


async def test_geminis_request(sent):
    function = {"name": "lookup", "description": "Finds an order.", "parametersJsonSchema": SCHEMA}
    assert await sent("gemini", JUDGING, **COMMON) == {
        "systemInstruction": {"parts": [{"text": "Be brief."}]},
        "contents": [{"role": "user", "parts": [{"text": "hello"}]}],
        "tools": [{"functionDeclarations": [function]}],
        "toolConfig": {
            "functionCallingConfig": {"mode": "ANY", "allowedFunctionNames": ["lookup"]}
        },
        "generationConfig": {
            "maxOutputTokens": 50,
            "responseMimeType": "application/json",
            "responseJsonSchema": SCHEMA,
            "thinkingConfig": {"thinkingLevel": "low", "includeThoughts": True},
        },
    }


THINKING = {"type": "enabled", "budget_tokens": 2000}
SAFETY = [{"category": "HARM_CATEGORY_HARASSMENT", "threshold": "BLOCK_NONE"}]
ONE_CALL = {"type": "any", "disable_parallel_tool_use": True}


@pytest.mark.parametrize(
    ("kind", "params", "expected"),
    [
        ("anthropic", {}, {"max_tokens": 16384}),
        ("anthropic", {"thinking": THINKING}, {"thinking": THINKING, "max_tokens": 18384}),
        ("anthropic", {"stop": "END"}, {"stop_sequences": ["END"]}),
        ("anthropic", {"max_completion_tokens": 9}, {"max_tokens": 9}),
        ("anthropic", {"inference_geo": "us"}, {"inference_geo": "us"}),
        (
            "anthropic",
            {"tool_choice": "required", "parallel_tool_calls": False},
            {"tool_choice": ONE_CALL},
        ),
        (
            "responses",
            {"store": True, "verbosity": "low"},
            {"store": True, "text": {"verbosity": "low"}},
        ),
        ("responses", {"logprobs": True}, {"include": ["message.output_text.logprobs"]}),
        ("gemini", {"safety_settings": SAFETY}, {"safetySettings": SAFETY}),
        (
            "gemini",
            {"top_p": 0.5, "stop": "END", "generationConfig": {"topK": 3}},
            {"generationConfig": {"topP": 0.5, "stopSequences": ["END"], "topK": 3}},
        ),
        (
            "gemini",
            {"logprobs": True, "top_logprobs": 5},
            {"generationConfig": {"responseLogprobs": True, "logprobs": 5}},
        ),
        (
            "gemini",
            {"thinking": THINKING},
            {
                "generationConfig": {
                    "thinkingConfig": {"thinkingBudget": 2000, "includeThoughts": True}
                }
            },
        ),
    ],
)
async def test_parameters_may_have_either_name(sent, kind, params, expected):
    body = await sent(kind, params=params)
    assert {key: body[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("kind", "tool"),
    [
        ("anthropic", {"type": "web_search_20250305", "name": "web_search"}),
        ("anthropic", {"name": "lookup", "input_schema": SCHEMA}),
        ("responses", {"type": "function", "strict": True, **TOOL}),
        ("gemini", {"googleSearch": {}}),
    ],
)
async def test_a_tool_in_the_providers_own_form_is_sent_as_written(sent, kind, tool):
    assert (await sent(kind, tools=[tool]))["tools"] == [tool]


async def test_one_request_leaves_nothing_in_the_next(api, direct, server):
    server.raw = api.answering(Said())
    nested = {"text": {"verbosity": "low"}, "output_config": {}, "generationConfig": {}}
    target = direct(api.kind, params=nested, tools=[TOOL])
    for request in (HELLO, JUDGING, HELLO):
        await target.call(request)
    assert server.requests[0] == server.requests[2] != server.requests[1]


@pytest.mark.parametrize(("name", "media"), [("a.PNG", "image/png"), ("a.pdf", "application/pdf")])
async def test_images_and_pdfs_are_attached(api, sent, name, media):
    body = json.dumps(await sent(api.kind, Request("What is it?", Fixture(name, b"\xff\x00a"))))
    assert all(text in body for text in ("What is it?", media, "/wBh"))


@pytest.mark.parametrize("thinking", ["", "Look it up."])
async def test_tool_results_go_back_with_the_signed_thinking(
    api, stream, after_tool_calls, thinking
):
    said = Said("", thinking, CALLS)
    body, whole = await after_tool_calls(api, api.answering(said, stream), stream), api.whole(said)
    if api.kind == "openai":  # `reasoning_content` is other hosts' addition to OpenAI's types
        _, turn, *results = body["messages"]
        assert (turn.get("reasoning_content", ""), PROVIDER_STATE in turn) == (thinking, False)
        assert [result["tool_call_id"] for result in results] == ["call_0", "call_1"]
        return
    api.check_request(body)
    if api.kind == "anthropic":
        _, turn, results = body["messages"]
        assert turn["content"] == whole["content"]
        assert [block["tool_use_id"] for block in results["content"]] == ["call_0", "call_1"]
    elif api.kind == "responses":
        assert [item.get("call_id") for item in body["input"][-4:]] == ["call_0", "call_1"] * 2
        assert not thinking or body["input"][1:-2] == whole["output"]
    else:
        _, turn, results = body["contents"]
        assert turn == whole["candidates"][0]["content"]
        assert [part["functionResponse"] for part in results["parts"]] == [
            {"name": "lookup", "response": {"status": "shipped"}},
            {"name": "clock", "response": {"output": "noon"}},
        ]
    assert not thinking or SIGNATURE in json.dumps(body)


async def test_reasoning_that_the_provider_did_not_keep_is_not_referred_to(after_tool_calls):
    reply = APIS["responses"].whole(Said("", "Hm.", CALLS))
    del reply["output"][0]["encrypted_content"]
    body = await after_tool_calls(APIS["responses"], lambda _: web.json_response(reply))
    assert not any("id" in item for item in body["input"])


@pytest.mark.parametrize("kind", ["anthropic", "gemini"])
async def test_an_empty_reply_in_the_history_is_left_out(sent, kind):
    turns = [("user", "one"), ("assistant", ""), ("user", "two")]
    body = await sent(kind, Request([{"role": role, "content": text} for role, text in turns]))
    (turn,) = body.get("messages") or body["contents"]
    assert [part["text"] for part in turn.get("content") or turn["parts"]] == ["one", "two"]


GEMINI = "https://generativelanguage.googleapis.com/v1beta/models/m"
HOME = "http://127.0.0.1:1"
AZURE = {"preset": "azure", "base_url": f"{HOME}/"}


@pytest.mark.parametrize(
    ("kind", "settings", "url"),
    [
        ("openai", {}, "https://api.openai.com/v1/chat/completions"),
        ("responses", {}, "https://api.openai.com/v1/responses"),
        ("anthropic", {}, "https://api.anthropic.com/v1/messages"),
        ("gemini", {"model": "gemini/m"}, f"{GEMINI}:generateContent"),
        ("gemini", {"params": {"stream": True}}, f"{GEMINI}:streamGenerateContent?alt=sse"),
        (
            "gemini",
            {"base_url": f"{HOME}/v1/", "model": "models/m"},
            f"{HOME}/v1/models/m:generateContent",
        ),
        ("anthropic", {"base_url": f"{HOME}/v1"}, f"{HOME}/v1/messages"),
        ("anthropic", {"base_url": f"{HOME}/v1/messages"}, f"{HOME}/v1/messages"),
        ("anthropic", {"base_url": f"{HOME}/anthropic/"}, f"{HOME}/anthropic/v1/messages"),
        ("openai", {"preset": "groq"}, "https://api.groq.com/openai/v1/chat/completions"),
        ("openai", AZURE, f"{HOME}/openai/v1/chat/completions"),
        ("responses", AZURE, f"{HOME}/openai/v1/responses"),
        (
            "openai",
            AZURE | {"params": {"api_version": "2024-10-21"}},
            f"{HOME}/openai/deployments/m/chat/completions?api-version=2024-10-21",
        ),
    ],
)
def test_the_address(unsent, kind, settings, url):
    assert unsent(kind, **settings).url == url


def test_every_preset_has_a_host_and_azure_needs_its_address(unsent):
    assert set(get_args(Preset)) == set(PRESETS)
    with pytest.raises(UserError, match="needs `base_url`"):
        unsent("openai", preset="azure")


VARIABLES = {"anthropic": "ANTHROPIC_API_KEY", "gemini": "GEMINI_API_KEY"}


def test_a_providers_key_from_the_environment_goes_to_no_other_host(api, unsent, monkeypatch):
    monkeypatch.setenv(VARIABLES.get(api.kind, "OPENAI_API_KEY"), "from-the-environment\n")
    assert unsent(api.kind).api_key() == "from-the-environment"
    assert unsent(api.kind, api_key="written").api_key() == "written"
    assert unsent(api.kind, base_url=HOME).api_key() is None
    assert unsent(api.kind, headers={"Authorization": "Bearer own"}).api_key() is None


async def test_a_missing_key_is_named(direct, server, monkeypatch):
    monkeypatch.delenv("GROQ_API_KEY", raising=False)
    server.status = 401
    error = await direct("openai", preset="groq").call(HELLO)
    assert (error.fatal, "GROQ_API_KEY" in error.message) == (True, True)


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({}, "max_completion_tokens"),
        (AZURE, "max_completion_tokens"),
        ({"base_url": HOME}, "max_tokens"),
    ],
)
def test_the_token_limit_has_the_name_that_the_host_takes(unsent, settings, name):
    body = unsent("openai", max_tokens=9, **settings).prepare(HELLO)
    assert body.keys() == {"model", "messages", name}


async def test_the_key_goes_in_the_providers_header_and_not_in_the_address(api, direct, server):
    server.raw = api.answering(Said())
    await direct(api.kind, api_key="key-123").call(HELLO)
    header = {"anthropic": "x-api-key", "gemini": "x-goog-api-key"}.get(api.kind, "Authorization")
    assert server.received[0].headers[header].removeprefix("Bearer ") == "key-123"
    assert "key-123" not in str(server.received[0].url)


async def test_azure_takes_its_key_from_its_own_variable_and_header(direct, server, monkeypatch):
    monkeypatch.setenv("AZURE_API_KEY", "key-123")
    await direct("openai", preset="azure", params={"api_version": "2024-10-21"}).call(HELLO)
    headers = server.received[0].headers
    assert (headers["api-key"], "Authorization" in headers) == ("key-123", False)
    assert "api_version" not in server.requests[0]


async def test_litellms_prefix_is_kept_only_for_a_gateway(unsent, direct, server):
    assert unsent("anthropic", model="anthropic/m").prepare(HELLO)["model"] == "m"
    server.raw = APIS["responses"].answering(Said())
    identity = (await direct("responses", model=f"responses/{SERVED}").call(HELLO)).identity
    assert (identity.requested, identity.provenance) == (f"responses/{SERVED}", Provenance.ECHOED)
    await direct("responses", model="openai/gpt-oss").call(HELLO)
    assert server.requests[-1]["model"] == "openai/gpt-oss"

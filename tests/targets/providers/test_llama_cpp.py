"""The direct kinds against llama.cpp's own endpoints, with a real model.

DRIFTWATCH_TEST_GGUF names SmolLM2-135M-Instruct, as examples/local-model/to_gguf.py writes it.
"""

import json
import os
from pathlib import Path

import pytest

from driftwatch.records.calls import Provenance, Request, ToolCall
from tests.support.programs import answers, find_program, free_port, running

MODEL = os.environ.get("DRIFTWATCH_TEST_GGUF")
pytestmark = pytest.mark.skipif(not MODEL, reason="DRIFTWATCH_TEST_GGUF names no model")

TRAINED_WITH = "You are a helpful AI assistant named SmolLM, trained by Hugging Face"
FRANCE = Request("What is the capital of France?")
CITY = {"type": "object", "properties": {"city": {"enum": ["Paris"]}}, "required": ["city"]}


@pytest.fixture(scope="module")
def address():
    port = free_port()
    flags = f"-a smol --host 127.0.0.1 --port {port} --api-key key-1 -t 1 -c 2048 --offline"
    command = [find_program("llama-server"), "-m", MODEL, *flags.split()]
    command += ["--chat-template-file", Path(__file__).with_name("chatml_with_tools.jinja")]
    with running(command, lambda: answers(f"http://127.0.0.1:{port}/health")):
        yield f"http://127.0.0.1:{port}/v1"


@pytest.fixture(params=["openai", "anthropic", "responses"])
def kind(request):
    return request.param


@pytest.fixture
def llama(build, address, kind, stream):
    def llama(params=None, **more):
        fixed = {"kind": kind, "model": "asked", "base_url": address, "api_key": "key-1"}
        params = {"stream": stream, "temperature": 0, "max_tokens": 30} | (params or {})
        return build(**fixed | more, params=params, retries=0)

    return llama


async def test_a_question_is_answered(llama, stream):
    reply = await llama(system=TRAINED_WITH).call(FRANCE)
    assert (reply.text, reply.cut_off) == ("The capital of France is Paris.", False)
    assert (reply.identity.served, reply.identity.provenance) == (("smol",), Provenance.REPORTED)
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (37, 8)
    assert (reply.first_token_seconds is not None) == stream


async def test_the_token_limit_is_a_cut_off(llama):
    reply = await llama({"max_tokens": 3}).call(FRANCE)
    assert (reply.text, reply.cut_off) == ("The capital of", True)


async def test_the_system_prompt_and_the_history_reach_the_model(llama):
    turns = [("user", "My name is Ada."), ("assistant", "Hello."), ("user", "What is my name?")]
    history = Request([{"role": role, "content": text} for role, text in turns])
    assert "Ada" in (await llama(system="Answer briefly.").call(history)).text


async def test_a_wrong_key_stops_the_run_and_a_long_prompt_does_not(llama):
    assert (await llama(api_key="wrong").call(FRANCE)).fatal
    too_long = await llama().call(Request("word " * 3000))
    assert (too_long.fatal, "context" in too_long.message) == (False, True)


# llama.cpp takes a schema and gives log probabilities only in chat completions.
@pytest.mark.parametrize("kind", ["openai"])
async def test_structured_output(llama):
    reply = await llama().call(Request(FRANCE.input, reply_schema=CITY))
    assert json.loads(reply.text) == {"city": "Paris"}


@pytest.mark.parametrize("kind", ["openai"])
async def test_log_probabilities(llama):
    reply = await llama({"logprobs": True, "top_logprobs": 3}).call(FRANCE)
    assert [max(top, key=top.get) for top in reply.logprobs[:3]] == ["The", " capital", " of"]


async def test_a_tool_is_called_after_earlier_calls_and_their_results(llama):
    """A model this small calls a tool only by copying, so the history must reach it whole."""
    question = {"role": "user", "content": "Weather in Paris?"}
    function = {"name": "weather", "arguments": '{"city": "Paris"}'}
    call = {"id": "call00001", "type": "function", "function": function}
    example = [
        question,
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "call00001", "content": "sunny"},
        {"role": "assistant", "content": "Sunny."},
    ]
    params = {"tool_choice": "required", "parallel_tool_calls": False, "max_tokens": 40}
    target = llama(params, tools=[{"name": "weather", "parameters": CITY}])
    reply = await target.call(Request([*example, *example, question]))
    assert reply.tool_calls == (ToolCall("weather", {"city": "Paris"}),)
    assert reply.tool_calls[0].id

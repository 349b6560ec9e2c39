"""Whatever a target prints gives a reply or a SendError, never a crash."""

import json
import os
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from driftwatch.targets.agents import PRESETS, Output
from driftwatch.targets.completions import read_completion, read_completion_stream
from driftwatch.targets.events import read_events
from driftwatch.targets.failures import SendError, refusal
from driftwatch.targets.http import HttpReplyPaths, read_stream
from driftwatch.targets.providers.anthropic import read_message, read_message_stream
from driftwatch.targets.providers.gemini import read_generation, read_generation_stream
from driftwatch.targets.providers.responses import read_response, read_response_stream
from tests.support.provider_apis import APIS, Said

fuzz = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", "150")),
    suppress_health_check=list(HealthCheck),
)

CALL = {"index": 0, "id": "a", "function": {"name": "f", "arguments": "{}"}}
TURN = {"content": "a", "refusal": "b", "reasoning": "c", "tool_calls": [CALL]}
COMPLETION = {
    "error": None,
    "model": "m",
    "system_fingerprint": "f",
    "usage": {"prompt_tokens": 1, "completion_tokens": 1, "cost": 1},
    "choices": [{"index": 0, "message": TURN, "delta": TURN, "finish_reason": "stop"}],
}
BLOCKS = [
    {"type": kind, "name": "n", "input": {}, "content": "c", "text": "t"}
    for kind in ("tool_use", "tool_result", "text")
]
CLAUDE = [
    {"type": "assistant", "message": {"model": "m", "content": BLOCKS}},
    {
        "type": "result",
        "subtype": "success",
        "is_error": False,
        "result": "r",
        "api_error_status": 1,
        "modelUsage": {"m": {"inputTokens": 1}},
        "usage": {"input_tokens": 1},
        "total_cost_usd": 1,
    },
]
OPENCODE = [
    {"type": "error", "error": {"name": "n", "data": {"message": "m", "statusCode": 500}}},
    {"type": "tool_use", "part": {"id": "a", "tool": "t", "state": {"input": {}, "output": ""}}},
    {"type": "step_finish", "part": {"cost": 1, "tokens": {"input": 1, "cache": {"read": 1}}}},
    {"type": "text", "part": {"id": "b", "text": "t"}},
]
PATHS = [
    HttpReplyPaths(),
    HttpReplyPaths(
        text="$..content",
        tool_calls="$..tool_calls",
        usage="$.usage",
        model="$.model",
        context="$.choices",
        cost_usd="$..cost",
        versions={"v": "$.model"},
        done="$.usage",
    ),
]
ODD = [
    None,
    True,
    -1,
    1e400,
    float("nan"),
    10**30,
    "",
    "{",
    "\ud800",
    [],
    [None],
    [[]],
    {},
    {"a": {}},
]


def places(data, path=()):
    yield path
    if isinstance(data, dict | list):
        for step in data if isinstance(data, dict) else range(len(data)):
            yield from places(data[step], (*path, step))


def damaged(sample):
    """The sample with a few of its values, at any depth, replaced by odd ones."""

    def damage(changes):
        holder = json.loads(json.dumps([sample]))
        for path, value in changes:
            with suppress(LookupError, TypeError):
                *steps, last = (0, *path)
                parent = holder
                for step in steps:
                    parent = parent[step]
                parent[last] = json.loads(json.dumps(value))
        return json.loads(json.dumps(holder[0]))

    change = st.tuples(st.sampled_from(list(places(sample))), st.sampled_from(ODD))
    return st.lists(change, max_size=4).map(damage)


def survives(read, *arguments):
    with suppress(SendError):
        reply = read(*arguments)
        names = [call.name for call in reply.tool_calls]
        assert all(isinstance(text, str) for text in (reply.text, *names, *reply.identity.served))
        usage = reply.usage
        assert all(0 <= (n or 0) < 1e12 for n in (usage.input_tokens, usage.cost_usd))


@fuzz
@given(damaged(COMPLETION))
def test_any_json_body(body):
    survives(read_completion, body, "m")
    for paths in PATHS:
        survives(paths.read, json.dumps(body), "m")
    assert refusal(400, json.dumps(body), {}).message.startswith("HTTP 400")


@pytest.mark.parametrize(
    ("kind", "read_whole", "read_streamed"),
    [
        ("anthropic", read_message, read_message_stream),
        ("responses", read_response, read_response_stream),
        ("gemini", read_generation, read_generation_stream),
    ],
)
@fuzz
@given(data=st.data())
def test_any_reply_of_another_provider(kind, read_whole, read_streamed, data):
    said = Said("text", "thinking", (("f", {"a": 1}),))
    survives(read_whole, data.draw(damaged(APIS[kind].whole(said))), "m")
    events = data.draw(damaged(list(APIS[kind].events(said))))
    events = events if isinstance(events, list) else [events]
    survives(read_streamed, "".join(f"data: {json.dumps(event)}\n\n" for event in events), "m")


SYNTAX = ["data:", "data: [DONE]", "event: error", "event: done", ":", "\n", "\n\n", "\r", "{", "é"]


@fuzz
@given(
    st.lists(
        st.sampled_from(SYNTAX) | damaged(COMPLETION).map(lambda c: f"data: {json.dumps(c)}\n\n"),
        max_size=6,
    ).map("".join)
)
@example("data: " + "[" * 100_000 + "\n\ndata: [DONE]")
@example("data: " + '{"a":' * 500 + "1" + "}" * 500 + "\n\ndata: [DONE]")
@example("data: " + "9" * 5000 + "\n\ndata: [DONE]")
def test_any_event_stream(stream):
    survives(read_completion_stream, stream, "m")
    for paths in PATHS:
        survives(read_stream, stream, paths, "m")


@fuzz
@given(
    st.lists(st.text(st.characters(exclude_characters="\r["), max_size=8), min_size=1, max_size=4),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_a_stream_is_read_back_whole_and_never_when_cut(texts, newline):
    lines = [line for text in texts for line in (*(f"data: {t}" for t in text.split("\n")), "")]
    stream = newline.join([*lines, "data: [DONE]"])
    assert [event.data for event in read_events(stream)] == [*texts, "[DONE]"]
    for length in range(len(stream)):
        with suppress(SendError):
            raise AssertionError(read_stream(stream[:length], PATHS[0], None))


@fuzz
@given(
    st.lists(
        st.one_of(*map(damaged, CLAUDE + OPENCODE)).map(json.dumps) | st.text(max_size=5),
        max_size=5,
    ).map("\n".join)
)
def test_any_output_of_an_agent(stdout):
    for preset in PRESETS.values():
        survives(preset.read, Output(stdout, "", {"HOME": "/nonexistent"}), "m")

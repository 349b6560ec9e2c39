"""Each direct kind reads the same reply from its provider's format, whole or streamed."""

import asyncio
import json

import pytest
from aiohttp import web

from driftwatch.records.calls import CallError, Identity, Provenance, Request, ToolCall
from driftwatch.targets.completions import read_completion_stream
from tests.support.chat_server import completion
from tests.support.provider_apis import APIS, SERVED, Said

HELLO = Request("hello")


async def test_text_thinking_tokens_and_the_served_model(api, stream, direct, server):
    server.raw = api.answering(Said("Paris é", thinking="Lyon? No."), stream)
    reply = await direct(api.kind, stream).call(HELLO)
    assert (reply.text, reply.trace) == ("Paris é", "Lyon? No.")
    assert reply.identity == Identity("m", (SERVED,), (), Provenance.REPORTED)
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (10, 12)
    assert (reply.cut_off, reply.blocked, reply.provider_state) == (False, False, None)
    assert (reply.first_token_seconds is not None) == stream


async def test_tool_calls_keep_their_order_and_arguments(api, stream, direct, server):
    calls = (("lookup", {"id": 1}), ("lookup", {"id": 1}), ("clock", {}))
    server.raw = api.answering(Said("", calls=calls), stream)
    reply = await direct(api.kind, stream).call(HELLO)
    assert (reply.text, reply.tool_calls) == ("", tuple(ToolCall(*call) for call in calls))
    ids = [None] * 3 if api.kind == "gemini" else ["call_0", "call_1", "call_2"]
    assert [call.id for call in reply.tool_calls] == ids


@pytest.mark.parametrize("text", ["", "Par"])
@pytest.mark.parametrize("ending", ["limit", "blocked"])
async def test_a_cut_off_or_blocked_reply_says_so(api, stream, direct, server, text, ending):
    server.raw = api.answering(Said(text, ending=ending), stream)
    reply = await direct(api.kind, stream).call(HELLO)
    assert (reply.text, reply.cut_off, reply.blocked) == (
        text,
        ending == "limit",
        ending == "blocked",
    )


async def test_a_response_that_used_every_token_is_cut_off_whatever_its_status(direct, server):
    server.raw = APIS["responses"].answering(Said())
    replies = [await direct("responses", max_tokens=limit).call(HELLO) for limit in (12, 13)]
    assert [reply.cut_off for reply in replies] == [True, False]


async def test_a_stream_cut_at_any_event_is_an_error(api, direct, server):
    events, target = api.event_texts(Said(calls=(("f", {"a": 1}),))), direct(api.kind, retries=0)
    for count in range(len(events)):
        text = "".join(events[:count])
        server.raw = lambda _, text=text: web.Response(text=text, content_type="text/event-stream")
        assert "broke off" in (await target.call(HELLO)).message


async def test_the_first_token_is_not_the_event_that_opens_the_stream(api, direct, server):
    opening, *rest = api.event_texts(Said())

    async def slowly(request):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for text in (opening, "".join(rest)):
            await response.write(text.encode())
            await asyncio.sleep(0.1)
        return response

    server.raw = slowly
    reply = await direct(api.kind, stream=True).call(HELLO)
    assert 0.1 <= reply.first_token_seconds < reply.usage.seconds


async def test_another_apis_reply_points_to_the_address(api, direct, server):
    for other in APIS.values():
        server.raw = other.answering(Said())
        outcome = await direct(api.kind, retries=0).call(HELLO)
        assert isinstance(outcome, CallError) == (other is not api)
        assert other is api or "check `base_url`" in outcome.message


def positions(count, top):
    others = [{"token": f"t{n}", "logprob": -2.0 - n} for n in range(top)]
    return [{"token": f"c{n}", "logprob": -0.5, "top_logprobs": others} for n in range(count)]


async def test_only_the_first_tokens_log_probabilities_are_kept(direct, server):
    body = completion("hi")
    body["choices"][0]["logprobs"] = {"content": positions(9, 30)}
    server.raw = lambda _: web.json_response(body)
    logprobs = (await direct("openai").call(HELLO)).logprobs
    assert [len(position) for position in logprobs] == [20] * 5
    assert (logprobs[4]["c4"], logprobs[0]["t1"]) == (-0.5, -3.0)


async def test_log_probabilities_of_the_other_apis(direct, server):
    body = APIS["responses"].whole(Said())
    body["output"][0]["content"][0]["logprobs"] = positions(1, 1)
    server.raw = lambda _: web.json_response(body)
    assert (await direct("responses").call(HELLO)).logprobs == ({"c0": -0.5, "t0": -2.0},)
    body = APIS["gemini"].whole(Said())
    sure, other = {"token": "a"}, {"token": "b", "logProbability": -9}  # a zero is left out
    result = {"chosenCandidates": [sure], "topCandidates": [{"candidates": [sure, other]}]}
    body["candidates"][0]["logprobsResult"] = result
    APIS["gemini"].check_reply(body)
    assert (await direct("gemini").call(HELLO)).logprobs == ({"a": 0.0, "b": -9.0},)


async def test_commentary_before_an_answer_is_not_graded(direct, server):
    body = APIS["responses"].whole(Said("Lyon"))
    (aside,) = APIS["responses"].whole(Said("Checking whether it is Paris."))["output"]
    body["output"].insert(0, aside | {"phase": "commentary"})
    APIS["responses"].check_reply(body)
    server.raw = lambda _: web.json_response(body)
    assert (await direct("responses").call(HELLO)).text == "Lyon"


def test_signed_thinking_from_a_gateways_stream_is_kept_whole():
    call = {"index": 0, "id": "a", "function": {"name": "f"}, "extra_content": {"google": "sig"}}
    pieces = [{"text": "Hm"}, {"text": "m."}, {"signature": "s"}]
    deltas = [{"reasoning_details": [{"type": "reasoning.text", **piece}]} for piece in pieces]
    chunks = [{"choices": [{"delta": delta}]} for delta in (*deltas, {"tool_calls": [call]})]
    text = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
    assert read_completion_stream(text, "m").provider_state == {
        "message": {
            "reasoning_details": [{"type": "reasoning.text", "text": "Hmm.", "signature": "s"}]
        },
        "calls": [{"extra_content": {"google": "sig"}}],
    }

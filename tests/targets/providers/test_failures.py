"""The ways in which providers fail, and what each one means for the attempt and the run."""

import json

import pytest
from aiohttp import web

from driftwatch.grading.judge import Judge, Subject
from driftwatch.grading.rubric import Criterion
from driftwatch.records.calls import CallError, Request
from driftwatch.targets.failures import refusal
from tests.support.chat_server import completion
from tests.support.provider_apis import APIS, Said

HELLO = Request("hello")
JUDGING = Request("grade", reply_schema={"type": "object"})


def replying(body, status=200, **headers):
    return lambda _: web.json_response(body, status=status, headers=headers)


def streaming(*events):
    text = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
    return lambda _: web.Response(text=text, content_type="text/event-stream")


def first(server, handler):
    """Only the first request meets the handler."""
    return lambda request: handler(request) if len(server.requests) == 1 else None


def error(message="", **fields):
    return {"error": {"message": message, **fields}}


@pytest.fixture(params=["openai", "litellm"])
def chat(request, build, server):
    model = "gpt-4o" if request.param == "openai" else "openai/gpt-4o"
    return build(kind=request.param, model=model, base_url=server.url, api_key="key-1", retries=1)


@pytest.mark.parametrize(
    "reason", ["insufficient_system_resource", "aborted", "abort", "network_error", "ERROR"]
)
async def test_a_reply_that_the_provider_gave_up_on_is_retried_and_paid_for(chat, server, reason):
    server.raw = first(server, replying(completion("half", finish_reason=reason)))
    reply = await chat.call(HELLO)
    assert (reply.text, reply.usage.calls, reply.usage.output_tokens) == ("ok", 2, 10)


async def test_mistrals_model_length_is_a_cut_off(chat, server):
    server.raw = replying(completion("half", finish_reason="model_length"))
    assert (await chat.call(HELLO)).cut_off


@pytest.mark.parametrize(
    "handler",
    [
        replying(completion("") | {"choices": [{"index": 0, "finish_reason": "content_filter"}]}),
        replying({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}),
        replying(completion(None, finish_reason="SAFETY")),
        replying(error("The response was filtered", code="content_filter"), 400),
    ],
)
async def test_a_safety_block_is_a_blocked_reply(chat, server, handler):
    server.raw = handler
    reply = await chat.call(HELLO)
    assert (reply.text, reply.blocked, reply.usage.calls) == ("", True, 1)


BLOCKED_PROMPT = {
    "promptFeedback": {"blockReason": "OTHER"},
    "usageMetadata": {"promptTokenCount": 3},
}


@pytest.mark.parametrize("through_litellm", [False, True])
@pytest.mark.parametrize(
    ("kind", "said", "result"),
    [
        ("gemini", BLOCKED_PROMPT, "blocked"),
        ("gemini", Said("", ending="RECITATION"), "blocked"),
        ("gemini", Said("", ending="MALFORMED_FUNCTION_CALL"), "malformed"),
        ("gemini", Said("half", ending="OTHER"), "error"),
        ("anthropic", Said("", ending="refusal"), "blocked"),
        ("anthropic", Said("half", ending="model_context_window_exceeded"), "cut_off"),
        ("anthropic", Said("half", ending="pause_turn"), "cut_off"),
        ("anthropic", Said("{", ending="schema_enforcement_failed"), "malformed"),
    ],
)
async def test_an_ending_means_the_same_through_litellm(
    direct, server, through_litellm, kind, said, result
):
    server.raw = APIS[kind].answering(said) if isinstance(said, Said) else replying(said)
    route = {"kind": "litellm", "model": f"{kind}/m"} if through_litellm else {"kind": kind}
    reply = await direct(**route, api_key="key-1", retries=0).call(HELLO)
    if isinstance(reply, CallError):
        assert (result, reply.fatal) == ("error", False), reply.message
    else:
        assert [name for name in ("blocked", "cut_off", "malformed") if getattr(reply, name)] == [
            result
        ]


async def test_thinking_that_only_the_total_shows_counts_as_output(chat, server):
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 915}
    server.raw = replying(completion("hi") | {"usage": usage})
    spent = (await chat.call(HELLO)).usage
    assert (spent.input_tokens, spent.output_tokens) == (10, 905)
    assert spent.cost_usd in (None, pytest.approx((10 * 2.5 + 905 * 10) / 1e6))


def google(status, quota):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": "38s"}]
    return error("You exceeded your current quota", code=429, status=status, details=details)


QUOTA = "You exceeded your current quota, please check your plan and billing details."
NO_ENDPOINT = "No endpoints found that can handle the requested parameters."


@pytest.mark.parametrize(
    ("status", "body", "headers", "wait"),
    [
        (402, error("Too many requests in flight for your credit"), {"Retry-After": "3"}, 3),
        (429, error(f"{QUOTA} See error-code#token-limit", code="insufficient_quota"), {}, None),
        (429, error("Allocated quota exceeded", code="insufficient_quota"), {}, None),
        (429, error(QUOTA, code="insufficient_quota"), {"Retry-After": "5"}, 5),
        (429, google("RESOURCE_EXHAUSTED", "GenerateRequestsPerMinutePerProject"), {}, 38),
        (429, error("Slow down", type="rate_limit_error"), {"Retry-After": "86400"}, 60),
        (529, error("Overloaded", type="overloaded_error"), {}, None),
        (498, error("Flex capacity exceeded"), {}, None),
    ],
)
def test_a_passing_limit_is_waited_for(status, body, headers, wait):
    found = refusal(status, json.dumps(body), headers)
    assert (found.retry, found.fatal, found.wait) == (True, False, wait)


@pytest.mark.parametrize(
    ("status", "body", "headers", "cause"),
    [
        (402, error("Insufficient credits"), {}, "credit"),
        (402, error("Insufficient credits"), {"Retry-After": "86400"}, "credit"),
        (429, error(QUOTA, code="insufficient_quota"), {}, "credit"),
        (429, error(code="project_spend_limit_exceeded"), {}, "credit"),
        (429, error(code="credit_balance_exhausted"), {}, "credit"),
        (429, error(details={"error_code": "enforced_spend_limit_reached"}), {}, "credit"),
        (400, error("You have reached your specified API usage limits."), {}, "credit"),
        (
            429,
            error("Free allocated quota exceeded.", code="Throttling.AllocationQuota"),
            {},
            "credit",
        ),
        (429, [google("RESOURCE_EXHAUSTED", "GenerateRequestsPerDayPerProject")], {}, "quota"),
        (400, error("API key expired. Please renew the API key."), {}, "credentials"),
        (400, error("User location is not supported for the API use."), {}, "region"),
        (404, error("No endpoints found for someone/model."), {}, "`model`"),
    ],
)
def test_what_no_wait_can_mend_stops_the_run(status, body, headers, cause):
    found = refusal(status, json.dumps(body), headers)
    assert (found.retry, found.fatal) == (False, True)
    assert cause in found.message


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (404, NO_ENDPOINT),
        (404, "No endpoints found that support image input"),
        (403, "Input token count + max_tokens must be less than the context length"),
        (400, "Cannot read the input: my card says insufficient balance"),
        (413, "Request too large: tokens per minute (TPM)"),
    ],
)
def test_a_fault_of_one_request_is_neither_retried_nor_fatal(status, said):
    found = refusal(status, json.dumps(error(said)), {})
    assert (found.retry, found.fatal, found.detail) == (False, False, said)


async def test_a_402_that_asks_for_a_wait_is_retried(chat, server):
    server.raw = first(server, replying(error("in flight"), 402, **{"Retry-After": "0"}))
    assert (await chat.call(HELLO)).text == "ok"


def failed_response(code):
    body = APIS["responses"].whole(Said("half")) | {"status": "failed", **error("no", code=code)}
    APIS["responses"].check_reply(body)
    return {"type": "response.failed", "response": body}


@pytest.mark.parametrize(
    ("kind", "event", "calls", "fatal"),
    [
        ("anthropic", {"type": "error", **error(type="overloaded_error")}, 2, False),
        ("anthropic", {"type": "error", **error(type="invalid_request_error")}, 1, False),
        ("anthropic", {"type": "error", **error(type="billing_error")}, 1, True),
        ("responses", {"type": "error", "code": "insufficient_quota", "message": "no"}, 1, True),
        ("responses", "server_error", 2, False),
        ("responses", "invalid_prompt", 1, False),
        ("gemini", error("overloaded", code=503), 2, False),
    ],
)
async def test_an_error_inside_a_stream_is_told_apart(direct, server, kind, event, calls, fatal):
    server.raw = streaming(failed_response(event) if isinstance(event, str) else event)
    outcome = await direct(kind, stream=True, retries=1).call(HELLO)
    assert (outcome.usage.calls, outcome.fatal) == (calls, fatal)


@pytest.mark.parametrize(
    ("status", "said", "asked_with_schema"),
    [
        (400, error("context too long"), [True, False, True]),
        (400, error("Invalid parameter", param="response_format"), [True, False, False]),
        (404, error(NO_ENDPOINT), [True, False, False]),
    ],
)
async def test_only_a_rejection_of_structured_output_turns_it_off(
    chat, server, status, said, asked_with_schema
):
    server.raw = first(server, replying(said, status))
    assert [(await chat.call(JUDGING)).text for _ in range(2)] == ["ok", "ok"]
    assert ["response_format" in sent for sent in server.requests] == asked_with_schema


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("anthropic", "output_config.format: Extra inputs are not permitted"),
        ("responses", "Invalid parameter: 'text.format' is not supported with this model."),
        ("gemini", "JSON mode is not enabled for models/gemma-3"),
    ],
)
async def test_each_provider_can_turn_structured_output_off(direct, server, kind, said):
    refuse, answer = replying(error(said), 400), APIS[kind].answering(Said())
    server.raw = lambda request: refuse(request) if len(server.requests) == 1 else answer(request)
    target = direct(kind)
    assert [(await target.call(JUDGING)).text for _ in range(2)] == ["Paris", "Paris"]
    assert ['"object"' in json.dumps(sent) for sent in server.requests] == [True, False, False]


@pytest.mark.parametrize(("ending", "outcome"), [("done", "pass"), ("blocked", "error")])
async def test_any_kind_judges_and_a_blocked_verdict_is_none(api, direct, server, ending, outcome):
    server.raw = api.answering(Said('{"polite": {"verdict": "pass"}}', ending=ending))
    criteria = {"polite": Criterion(question="Is it polite?")}
    judgement = await Judge(direct(api.kind)).ask(Subject(input="hi", output="Hello."), criteria)
    assert [check.outcome for check in judgement.checks] == [outcome]

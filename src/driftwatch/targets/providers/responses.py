"""The `responses` kind: OpenAI's Responses API."""

from dataclasses import replace
from typing import Any, Literal

from driftwatch.records.calls import PROVIDER_STATE, Reply, Request
from driftwatch.targets.endings import with_ending
from driftwatch.targets.events import broke_off, event_objects, read_events
from driftwatch.targets.failures import POLICY_CODES, SendError, error_in
from driftwatch.targets.providers.openai import HostedSender, HostedSettings
from driftwatch.targets.providers.translation import (
    add_within,
    address_of,
    calls_of,
    chosen_function,
    function_of,
    parts_of,
    rename,
    text_of,
)
from driftwatch.targets.values import (
    as_text,
    identify,
    read_logprobs,
    read_tool_call,
    read_usage,
    stamp_of,
    table,
    tables,
    word,
)

_LIMITS = ("max_output_tokens", "max_completion_tokens", "max_tokens")
_CALLS = ("function_call", "custom_tool_call")
_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")


def write_request(body: dict[str, Any]) -> dict[str, Any]:
    body.setdefault("store", False)  # or the provider keeps every case, the holdout's too
    body["input"] = [item for turn in body.pop("messages") for item in _items(turn, body["store"])]
    custom = {
        item.get("call_id") for item in body["input"] if item.get("type") == "custom_tool_call"
    }
    for item in body["input"]:
        if item.get("type") == "function_call_output" and item["call_id"] in custom:
            item["type"] = "custom_tool_call_output"
    if "tools" in body:
        body["tools"] = [_tool(tool) for tool in body["tools"]]
    if name := chosen_function(body.get("tool_choice")):
        body["tool_choice"] = {"type": "function", "name": name}
    rename(body, dict.fromkeys(_LIMITS, "max_output_tokens"))
    body.pop("stream_options", None)
    if effort := body.pop("reasoning_effort", None):
        add_within(body, "reasoning", {"effort": effort})
    if verbosity := body.pop("verbosity", None):
        add_within(body, "text", {"verbosity": verbosity})
    if wanted := table(body.pop("response_format", None)):
        flat = {"type": wanted.get("type"), **table(wanted.get("json_schema"))}
        add_within(body, "text", {"format": flat})
    if body.pop("logprobs", None):
        body["include"] = [*body.get("include", ()), "message.output_text.logprobs"]
    return body


def _tool(tool: dict[str, Any]) -> dict[str, Any]:
    if custom := table(tool.get("custom")):
        return {"type": "custom", **custom}
    if "function" not in tool or (function := function_of(tool)) is None:
        return tool
    # This API is strict unless told otherwise, which would make optional arguments required.
    no_arguments = {"type": "object", "properties": {}}
    return {"type": "function", "parameters": no_arguments, "strict": False} | function


def _items(message: dict[str, Any], stored: bool) -> list[dict[str, Any]]:
    role = message["role"]
    if role == "tool":
        call_id = message.get("tool_call_id")
        return [{"type": "function_call_output", "call_id": call_id, "output": text_of(message)}]
    as_received = tables(message.get(PROVIDER_STATE))
    if as_received and (stored or all(map(_stands_alone, as_received))):
        return as_received
    if as_received:  # an item with an id is refused without the reasoning that came before it
        return [
            _without_id(item) for item in as_received if item.get("type") in ("message", *_CALLS)
        ]
    parts = parts_of(message)
    is_text = all(part.get("type") == "text" for part in parts)
    content = text_of(message) if is_text else [_part(part) for part in parts]
    calls = [
        {"type": "function_call", "call_id": call_id, "name": name, "arguments": as_text(arguments)}
        for call_id, name, arguments in calls_of(message)
    ]
    said = {"type": "message", "role": role, "content": content}
    return [said, *calls] if content or not calls else calls


def _without_id(item: dict[str, Any]) -> dict[str, Any]:
    kept = {name: value for name, value in item.items() if name not in ("id", "status")}
    if item["type"] == "message":
        parts = tables(item.get("content"))
        kept["content"] = "".join(word(part.get("text") or part.get("refusal")) for part in parts)
    return kept


def _stands_alone(item: dict[str, Any]) -> bool:
    """Reasoning with no content is only a reference to a response that the provider kept."""
    is_reasoning = item.get("type") == "reasoning"
    return not is_reasoning or bool(item.get("encrypted_content") or item.get("content"))


def _part(part: dict[str, Any]) -> dict[str, Any]:
    match part.get("type"):
        case "text":
            return {"type": "input_text", "text": part["text"]}
        case "image_url":
            detail = table(part.get("image_url")).get("detail", "auto")
            return {"type": "input_image", "image_url": address_of(part), "detail": detail}
        case "file":
            return {"type": "input_file", **table(part.get("file"))}
    return part


def read_response(body: Any, requested: str | None) -> Reply:
    stopped_by_policy = table(table(body).get("error")).get("code") in POLICY_CODES
    if not stopped_by_policy and (error := error_in(body)):
        raise replace(error, usage=read_usage(body.get("usage")))
    if not isinstance(table(body).get("output"), list):
        raise SendError("the reply is not from the Responses API; check `base_url`", as_text(body))
    items = tables(body["output"])
    messages = [item for item in items if item.get("type") == "message"]
    # Some models comment on their progress before they answer.
    answers = [item for item in messages if item.get("phase") != "commentary"] or messages
    parts = [part for item in answers for part in tables(item.get("content"))]
    reasoning = [item for item in items if item.get("type") == "reasoning"]
    thoughts = [
        word(part.get("text"))
        for item in reasoning
        for part in tables(item.get("content")) or tables(item.get("summary"))
    ]
    calls = tuple(read_tool_call(item) for item in items if item.get("type") in _CALLS)
    has_phase = any(item.get("phase") for item in messages)
    is_custom = any(call.takes_text for call in calls)
    reply = Reply(
        text="".join(word(part.get("text") or part.get("refusal")) for part in parts),
        refused=any(word(part.get("refusal")) for part in parts),
        identity=identify(requested, [body.get("model")]),
        usage=read_usage(body.get("usage")),
        tool_calls=calls,
        trace="\n\n".join(thoughts) or None,
        logprobs=read_logprobs(each for part in parts for each in tables(part.get("logprobs"))),
        provider_state=items if has_phase or is_custom or (calls and reasoning) else None,
        stamp=stamp_of(body),
    )
    return with_ending(reply, "content_filter" if stopped_by_policy else _ending(body))


def _ending(body: dict[str, Any]) -> Any:
    match body.get("status"):
        case "incomplete":
            reason = table(body.get("incomplete_details")).get("reason")
            return reason if reason == "content_filter" else "length"
        case "queued" | "in_progress":
            raise SendError("the response is not finished; take `background` out of `params`")
        case status:
            return status


def read_response_stream(stream: str, requested: str | None) -> Reply:
    finished_items = []
    for event in event_objects(read_events(stream)):
        if event.get("type") == "response.output_item.done":
            finished_items.append(event.get("item"))
        elif event.get("type") in _LAST_EVENTS:
            # The last event repeats the whole response, but some servers leave its output out.
            whole = {"status": event["type"].partition(".")[2]} | table(event.get("response"))
            whole["output"] = whole.get("output") or finished_items
            return read_response(whole, requested)
    raise broke_off()


def _has_token(event: dict[str, Any]) -> bool:
    return word(event.get("type")).endswith(".delta") and bool(event.get("delta"))


class ResponsesSettings(HostedSettings):
    kind: Literal["responses"]

    def model_sent(self) -> str:
        return super().model_sent().removeprefix("responses/")  # litellm's way to ask for this API


class ResponsesSender(HostedSender):
    path = "/responses"
    translate = staticmethod(write_request)
    read_whole = staticmethod(read_response)
    read_stream = staticmethod(read_response_stream)
    has_token = staticmethod(_has_token)

    async def send(self, request: Request) -> Reply:
        """llama.cpp says `completed` even at the token limit, so the count must show it."""
        reply = await super().send(request)
        written = reply.usage.output_tokens
        at_limit = written is not None and written in map(self._fixed.get, _LIMITS)
        return replace(reply, cut_off=True) if at_limit else reply

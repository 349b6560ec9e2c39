"""Reading a chat completion, whole or streamed."""

from collections.abc import Iterable
from itertools import chain, repeat
from typing import Any

from driftwatch.records.calls import PROVIDER_STATE, Reply
from driftwatch.targets.endings import with_ending
from driftwatch.targets.events import DONE, broke_off, event_objects, joined_text, read_events
from driftwatch.targets.failures import SendError, error_in
from driftwatch.targets.values import (
    as_text,
    count,
    identify,
    json_or_text,
    read_logprobs,
    read_tool_call,
    read_usage,
    stamp_of,
    table,
    tables,
    word,
)

_OF_THE_WHOLE = ("id", "created", "model", "system_fingerprint", "usage")
_TEXTS = ("content", "refusal", "reasoning_content", "reasoning")
# What various providers add to a message or to a tool call, and want back with the tool results.
_MESSAGE_STATE = (
    *("reasoning_content", "reasoning", "reasoning_details"),
    *("thinking_blocks", "reasoning_items"),
)
_CALL_STATE = ("extra_content", "provider_specific_fields", "custom")
_SPLIT = "told apart by name"  # marks a streamed call that has the index and id of the one before


def read_completion(body: Any, requested: str | None) -> Reply:
    choice = next(iter(tables(table(body).get("choices"))), {})
    if error := error_in(body) or error_in(choice):
        raise error
    body, message = table(body), table(choice.get("message"))
    calls = tables(message.get("tool_calls")) or [
        {"function": call} for call in tables([message.get("function_call")])
    ]
    reply = Reply(
        text=_text(message.get("content")) or word(message.get("refusal")),
        refused=bool(word(message.get("refusal"))),
        identity=identify(requested, [body.get("model")], body.get("system_fingerprint")),
        usage=read_usage(body.get("usage")),
        tool_calls=tuple(map(read_tool_call, calls)),
        trace=word(message.get("reasoning_content") or message.get("reasoning")) or None,
        logprobs=read_logprobs(_logprobs(choice)),
        provider_state=_state(message, calls),
        read_since=2 if any(call.get(_SPLIT) for call in calls) else 1,
        stamp=stamp_of(body),
    )
    # OpenRouter reports some providers' failures as "stop", with their own word beside it.
    reply = with_ending(reply, choice.get("native_finish_reason"))
    reply = with_ending(reply, choice.get("finish_reason"))
    explained = reply.blocked or reply.cut_off or reply.malformed
    if not (explained or isinstance(choice.get("message"), dict)):
        raise SendError("the reply is not a chat completion; check `base_url`", as_text(body))
    return reply


def read_completion_stream(stream: str, requested: str | None) -> Reply:
    events = read_events(stream)
    whole = join_chunks(event_objects(events), ended=events[-1].data == DONE)
    return read_completion(whole, requested)


def chunk_has_token(chunk: dict[str, Any]) -> bool:
    deltas = [table(choice.get("delta")) for choice in tables(chunk.get("choices"))]
    return any(delta.get(key) for delta in deltas for key in (*_TEXTS, "tool_calls"))


def _state(message: dict[str, Any], calls: list[dict[str, Any]]) -> dict[str, Any] | None:
    own = {key: message[key] for key in _MESSAGE_STATE if calls and message.get(key)}
    if isinstance(thought := message.get("reasoning_content"), str):
        own["reasoning_content"] = thought  # DeepSeek wants it back from every reply, even empty
    of_calls = [{key: call[key] for key in _CALL_STATE if call.get(key)} for call in calls]
    return {"message": own, "calls": of_calls} if own or any(of_calls) else None


def history_of(body: dict[str, Any], is_deepseek: bool = False) -> list[dict[str, Any]]:
    """The request's messages, with the provider's state put back where it was read from."""
    has_tools = "tools" in body
    messages = [_restored(message, has_tools) for message in body["messages"]]
    if has_tools and (is_deepseek or any("reasoning_content" in each for each in messages)):
        blank = {"reasoning_content": ""}  # DeepSeek refuses a reply without, even a written one
        return [blank | each if each["role"] == "assistant" else each for each in messages]
    return messages


def _restored(message: dict[str, Any], has_tools: bool) -> dict[str, Any]:
    if PROVIDER_STATE not in message:
        return message
    message = dict(message)
    state = table(message.pop(PROVIDER_STATE))
    if calls := tables(message.get("tool_calls")):
        extras = chain(tables(state.get("calls")), repeat({}))
        message["tool_calls"] = [call | extra for call, extra in zip(calls, extras, strict=False)]
        for call in message["tool_calls"]:
            if "custom" in call:  # a tool that takes text
                call["type"] = "custom"
                call.pop("function", None)
    return message | table(state.get("message")) if calls or has_tools else message


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(word(part.get("text")) for part in tables(content))
    return "" if content is None else as_text(content)


def _logprobs(choice: dict[str, Any]) -> list[dict[str, Any]]:
    return tables(table(choice.get("logprobs")).get("content"))


def join_chunks(chunks: Iterable[Any], *, ended: bool) -> dict[str, Any]:
    """The completion that a stream's chunks add up to. `ended`: it closed with `[DONE]`."""
    whole: dict[str, Any] = {}
    choices = []
    for chunk in map(table, chunks):
        whole |= {key: chunk[key] for key in _OF_THE_WHOLE if chunk.get(key)}
        choices += [choice for choice in tables(chunk.get("choices")) if not choice.get("index")]
    ending = {
        key: choice[key]
        for choice in choices
        for key in ("finish_reason", "native_finish_reason", "error")
        if choice.get(key)
    }
    if not choices or not (ending or ended):
        raise broke_off()
    message = _join_deltas([table(choice.get("delta")) for choice in choices])
    logprobs = {"content": [position for choice in choices for position in _logprobs(choice)]}
    return {**whole, "choices": [{"message": message, "logprobs": logprobs, **ending}]}


def _join_deltas(deltas: list[dict[str, Any]]) -> dict[str, Any]:
    calls: list[dict[str, Any]] = []
    details: list[dict[str, Any]] = []
    for delta in deltas:
        for piece in tables(delta.get("tool_calls")):
            _add_to_call(calls, piece)
        for piece in tables(delta.get("reasoning_details")):
            _add_to_details(details, piece)
    texts = {
        key: joined_text(pieces)[0]
        for key in _TEXTS
        if (pieces := [_text(delta[key]) for delta in deltas if delta.get(key) is not None])
    }
    whole_calls = [
        call | {"function": {"name": call["name"], "arguments": "".join(call["arguments"])}}
        for call in calls
    ]
    return {**texts, "tool_calls": whole_calls, "reasoning_details": details}


def _add_to_details(details: list[dict[str, Any]], piece: dict[str, Any]) -> None:
    """OpenRouter streams a signed block of thinking in pieces, and takes it back only whole."""
    last = details[-1] if details else {}
    if piece.get("type") == last.get("type") == "reasoning.text" and not last.get("signature"):
        last |= piece | {"text": word(last.get("text")) + word(piece.get("text"))}
    else:
        details.append(dict(piece))


def _add_to_call(calls: list[dict[str, Any]], piece: dict[str, Any]) -> None:
    """Pieces of one call share an index, but some servers give every call the same one."""
    index, call_id = count(piece.get("index")), word(piece.get("id"))
    call = next((call for call in reversed(calls[-200:]) if call["index"] == index), None)
    function = table(piece.get("function"))
    has_new_id = call and call_id and call["id"] and call_id != call["id"]
    is_split = call and not has_new_id and _names_another_call(call, function)
    if call is None or has_new_id or is_split:
        call = {"index": index, "id": call_id, "name": "", "arguments": [], _SPLIT: is_split}
        calls.append(call)
    call |= {key: piece[key] for key in _CALL_STATE if piece.get(key)}
    call["name"] = call["name"] or word(function.get("name"))
    if (arguments := function.get("arguments")) is not None:
        call["arguments"].append(as_text(arguments))


def _names_another_call(call: dict[str, Any], function: dict[str, Any]) -> bool:
    """Some servers repeat the name in each piece, so the same name counts only after whole JSON."""
    name = word(function.get("name"))
    if not (name and call["name"]):
        return False
    if name != call["name"]:
        return True
    opens = as_text(function.get("arguments", "")).lstrip().startswith("{")
    return opens and isinstance(json_or_text("".join(call["arguments"])), dict)

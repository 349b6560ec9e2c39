"""The `anthropic` kind: the Messages API."""

import re
from dataclasses import replace
from typing import Any, ClassVar, Literal
from urllib.parse import SplitResult

from driftwatch.records.calls import PROVIDER_STATE, Reply, Request, Usage
from driftwatch.targets.endings import with_ending
from driftwatch.targets.events import broke_off, event_objects, read_events
from driftwatch.targets.failures import SendError, error_in
from driftwatch.targets.providers.direct import DirectSender, DirectSettings
from driftwatch.targets.providers.hosts import Host
from driftwatch.targets.providers.translation import (
    SYSTEM_ROLES,
    add_within,
    address_of,
    as_object,
    calls_of,
    chosen_function,
    function_of,
    inline_data,
    listed,
    parts_of,
    rename,
    schema_of,
    text_of,
)
from driftwatch.targets.values import (
    as_text,
    cached_tokens,
    count,
    identify,
    json_or_text,
    read_tool_call,
    read_usage,
    stamp_of,
    table,
    tables,
    with_cache,
    word,
)

_API_VERSION = "2023-06-01"
_MAX_TOKENS = 16384  # the API requires a limit; any budget for thinking is added to this one
# Models before 4.6 take a number of tokens for thinking, where later ones take an effort.
_TAKES_A_BUDGET = re.compile(r"claude-(3|[a-z]+-4([-.][015])?(?![-.]?\d\b))")
_BUDGETS = {"minimal": 1024, "low": 1024, "medium": 2048, "high": 4096, "xhigh": 8192, "max": 16384}
_MOST_PAUSES = 10


def write_request(body: dict[str, Any]) -> dict[str, Any]:
    history = body["messages"]
    body["messages"] = _messages([turn for turn in history if turn["role"] not in SYSTEM_ROLES])
    system = [part for turn in history if turn["role"] in SYSTEM_ROLES for part in parts_of(turn)]
    if system:
        body["system"] = _plain(system)
    if "tools" in body:
        body["tools"] = [_tool(tool) for tool in body["tools"]]
    _translate_tool_choice(body)
    _translate_parameters(body)
    return body


def _translate_parameters(body: dict[str, Any]) -> None:
    rename(body, {"max_completion_tokens": "max_tokens", "stop": "stop_sequences"})
    body.pop("stream_options", None)
    if "stop_sequences" in body:
        body["stop_sequences"] = listed(body["stop_sequences"])
    if user := body.pop("user", None):
        add_within(body, "metadata", {"user_id": user})
    if (effort := body.pop("reasoning_effort", None)) not in (None, "none"):
        _translate_effort(body, str(effort))
    wanted = body.pop("response_format", None)
    if table(wanted).get("type") == "json_object":
        raise SendError("Anthropic has no `response_format: json_object`; give a `json_schema`")
    if schema := schema_of(wanted):
        add_within(body, "output_config", {"format": {"type": "json_schema", "schema": schema}})
    budget = count(table(body.get("thinking")).get("budget_tokens")) or 0
    body.setdefault("max_tokens", _MAX_TOKENS + budget)


def _translate_effort(body: dict[str, Any], effort: str) -> None:
    if not _TAKES_A_BUDGET.search(body["model"]):
        body.setdefault("thinking", {"type": "adaptive"})
        add_within(body, "output_config", {"effort": "low" if effort == "minimal" else effort})
    elif "thinking" not in body:
        budget = _BUDGETS.get(effort)
        if not budget or budget >= (count(body.get("max_tokens")) or budget + 1):
            raise SendError(
                f"this model has no `reasoning_effort: {effort}` within `max_tokens`; set "
                "`thinking: {type: enabled, budget_tokens: N}`, with N from 1024 and below that"
            )
        body["thinking"] = {"type": "enabled", "budget_tokens": budget}


def _translate_tool_choice(body: dict[str, Any]) -> None:
    choice = body.get("tool_choice")
    if isinstance(choice, str):
        body["tool_choice"] = {"type": "any" if choice == "required" else choice}
    elif name := chosen_function(choice):
        body["tool_choice"] = {"type": "tool", "name": name}
    if body.pop("parallel_tool_calls", None) is False and choice != "none":
        add_within(body, "tool_choice", {"type": "auto", "disable_parallel_tool_use": True})


def _tool(tool: dict[str, Any]) -> dict[str, Any]:
    if (function := function_of(tool)) is None:
        return tool
    rename(function, {"parameters": "input_schema"})
    return {"input_schema": {"type": "object", "properties": {}}} | function


def _messages(history: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Neighbours with one role are joined: the results of parallel calls must be in one message."""
    turns: list[tuple[str, list[dict[str, Any]]]] = []
    for message in history:
        role = "assistant" if message["role"] == "assistant" else "user"
        blocks = _blocks(message)
        if turns and turns[-1][0] == role:
            turns[-1][1].extend(blocks)
        elif blocks or role == "user":  # an empty reply cannot be sent back
            turns.append((role, blocks))
    return [{"role": role, "content": _plain(blocks)} for role, blocks in turns]


def _plain(blocks: list[dict[str, Any]]) -> Any:
    """A lone block of text is sent as a string, which every compatible server takes."""
    if len(blocks) == 1 and blocks[0].keys() == {"type", "text"}:
        return blocks[0]["text"]
    return blocks or ""


def _blocks(message: dict[str, Any]) -> list[dict[str, Any]]:
    if message["role"] == "tool":
        call_id = message.get("tool_call_id")
        return [{"type": "tool_result", "tool_use_id": call_id, "content": text_of(message)}]
    if as_received := tables(message.get(PROVIDER_STATE)):
        return as_received
    return [
        *map(_block, parts_of(message)),
        *(
            {"type": "tool_use", "id": call_id, "name": name, "input": as_object(arguments)}
            for call_id, name, arguments in calls_of(message)
        ),
    ]


def _block(part: dict[str, Any]) -> dict[str, Any]:
    if not (address := address_of(part)):
        return part
    source = {"type": "url", "url": address}
    if inline := inline_data(address):
        source = {"type": "base64", "media_type": inline[0], "data": inline[1]}
    return {"type": "document" if part.get("type") == "file" else "image", "source": source}


def read_message(body: Any, requested: str | None) -> Reply:
    if error := error_in(body):
        raise error
    if not isinstance(table(body).get("content"), list):
        raise SendError("the reply is not an Anthropic message; check `base_url`", as_text(body))
    blocks = tables(body["content"])

    def of_type(name: str) -> list[dict[str, Any]]:
        return [block for block in blocks if block.get("type") == name]

    calls = tuple(map(read_tool_call, of_type("tool_use")))
    reply = Reply(
        text="".join(word(block.get("text")) for block in of_type("text")),
        identity=identify(requested, [body.get("model")]),
        usage=read_usage(body.get("usage")),
        tool_calls=calls,
        trace="\n\n".join(filter(None, (word(b.get("thinking")) for b in blocks))) or None,
        provider_state=_to_send_back(blocks) if calls else None,
        stamp=stamp_of(body),
    )
    if body.get("stop_reason") == "pause_turn":
        return replace(reply, cut_off=True, provider_state={"paused": blocks})
    return with_ending(reply, body.get("stop_reason"))


def _to_send_back(blocks: list[dict[str, Any]]) -> list[dict[str, Any]] | None:
    """All the blocks, in order, where the text and the calls alone would not rebuild them."""
    if all(block.get("type") in ("text", "tool_use") for block in blocks):
        return None
    return [block for block in blocks if block.get("type") != "text" or block.get("text")]


def read_message_stream(stream: str, requested: str | None) -> Reply:
    message: dict[str, Any] = {}
    usage: dict[str, Any] = {}
    blocks: dict[int | None, tuple[dict[str, Any], list[dict[str, Any]]]] = {}
    for event in event_objects(read_events(stream)):
        index = count(event.get("index"))
        match event.get("type"):
            case "message_start":
                message = table(event.get("message"))
                usage = table(message.get("usage"))
            case "content_block_start":
                blocks[index] = (table(event.get("content_block")), [])
            case "content_block_delta" if index in blocks:
                blocks[index][1].append(table(event.get("delta")))
            case "message_delta":
                message |= table(event.get("delta"))
                usage |= {k: v for k, v in table(event.get("usage")).items() if v is not None}
            case "message_stop":
                content = [_joined(*block) for block in blocks.values()]
                return read_message(message | {"content": content, "usage": usage}, requested)
    raise broke_off()


def _joined(block: dict[str, Any], deltas: list[dict[str, Any]]) -> dict[str, Any]:
    for key in ("text", "thinking", "signature"):
        if added := "".join(word(delta.get(key)) for delta in deltas):
            block[key] = word(block.get(key)) + added
    if arguments := "".join(word(delta.get("partial_json")) for delta in deltas):
        block["input"] = json_or_text(arguments)
    if block.get("type") == "tool_use":
        block.setdefault("input", {})
    return block


def _resumed(parts: list[Reply], paused: list[dict[str, Any]]) -> Reply:
    """One reply from its parts. `paused` holds the blocks of all but the last."""
    last = parts[-1]
    usage = replace(sum((part.usage for part in parts), Usage()), calls=len(parts))
    cached = map(sum, zip(*(cached_tokens(part.usage) for part in parts), strict=True))
    own = tables(last.provider_state) or [
        *([{"type": "text", "text": last.text}] if last.text else []),
        *(
            {"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments}
            for c in last.tool_calls
        ),
    ]
    return replace(
        last,
        text="".join(part.text for part in parts),
        usage=with_cache(usage, *cached),
        trace="\n\n".join(part.trace for part in parts if part.trace) or None,
        first_token_seconds=parts[0].first_token_seconds,
        provider_state=[*paused, *own] if last.tool_calls else None,
    )


def _has_token(event: dict[str, Any]) -> bool:
    is_call = table(event.get("content_block")).get("type") == "tool_use"
    return is_call or any(table(event.get("delta")).get(key) for key in ("text", "thinking"))


class AnthropicSettings(DirectSettings):
    provider: ClassVar[Host] = Host("https://api.anthropic.com", "ANTHROPIC_API_KEY")
    litellm_prefix: ClassVar[str] = "anthropic/"

    kind: Literal["anthropic"]


class AnthropicSender(DirectSender):
    translate = staticmethod(write_request)
    read_whole = staticmethod(read_message)
    read_stream = staticmethod(read_message_stream)
    has_token = staticmethod(_has_token)

    async def send(self, request: Request) -> Reply:
        """A turn that the provider paused in its own tool loop is sent back, to go on."""
        parts = [await super().send(request)]
        blocks: list[dict[str, Any]] = []
        while (paused := table(parts[-1].provider_state).get("paused")) and len(
            parts
        ) <= _MOST_PAUSES:
            blocks += paused
            so_far = {"role": "assistant", PROVIDER_STATE: list(blocks)}
            parts.append(
                await super().send(replace(request, responses=(*request.responses, so_far)))
            )
        return _resumed(parts, blocks) if blocks else parts[0]

    def endpoint(self, base: SplitResult) -> SplitResult:
        path = base.path.rstrip("/").removesuffix("/messages").removesuffix("/v1")
        return base._replace(path=f"{path}/v1/messages")

    def own_headers(self, key: str | None) -> dict[str, str]:
        headers = {"x-api-key": key} if key else {}
        if "anthropic-version" not in map(str.lower, self.headers):
            headers["anthropic-version"] = _API_VERSION
        return headers

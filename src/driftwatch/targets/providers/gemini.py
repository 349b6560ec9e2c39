"""The `gemini` kind: Google's generateContent API."""

import mimetypes
import re
from typing import Any, ClassVar, Literal
from urllib.parse import SplitResult, quote

from pydantic import field_validator
from pydantic.alias_generators import to_camel

from driftwatch.records.calls import PROVIDER_STATE, Reply, Usage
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
    count,
    identify,
    json_or_text,
    read_logprobs,
    read_tool_call,
    stamp_of,
    table,
    tables,
    with_cache,
    word,
)

# Every other parameter belongs in `generationConfig`.
_TOP_LEVEL = ("safetySettings", "toolConfig", "cachedContent", "labels", "serviceTier", "store")
_NOT_SENT = ("model", "stream", "stream_options", "parallel_tool_calls", "user")
_CALLING_MODES = {"auto": "AUTO", "required": "ANY", "none": "NONE"}
# Gemini 2 takes a number of tokens for thinking, where later models take a level.
_BUDGETS = {"none": 0, "minimal": 1024, "low": 1024, "medium": 8192, "high": 24576}
_NO_MINIMAL_LEVEL = re.compile(r"-pro\b|gemini-(3\.[7-9]|[4-9]|flash-latest)")
# Google's stated value for a call that the model did not make, as in a hand-written history.
_NO_SIGNATURE = "skip_thought_signature_validator"


def write_request(body: dict[str, Any]) -> dict[str, Any]:
    history = body.pop("messages")
    request: dict[str, Any] = {"contents": _contents(history)}
    system = [part for turn in history if turn["role"] in SYSTEM_ROLES for part in parts_of(turn)]
    if system:
        request["systemInstruction"] = {"parts": [_part(part) for part in system]}
    if tools := body.pop("tools", None):
        request["tools"] = _tools(tools)
    if choice := body.pop("tool_choice", None):
        calling: dict[str, Any] = {"mode": _CALLING_MODES.get(word(choice), "ANY")}
        if name := chosen_function(choice):
            calling["allowedFunctionNames"] = [name]
        request["toolConfig"] = {"functionCallingConfig": calling}
    _translate_parameters(body)
    config = {_camel(name): value for name, value in body.items() if name not in _NOT_SENT}
    request |= {name: config.pop(name) for name in _TOP_LEVEL if name in config}
    own = table(config.pop("generationConfig", None))
    if config := config | {_camel(name): value for name, value in own.items()}:
        request["generationConfig"] = config
    return request


def _camel(name: str) -> str:
    return to_camel(name) if "_" in name else name


def _translate_parameters(body: dict[str, Any]) -> None:
    rename(body, dict.fromkeys(("max_completion_tokens", "max_tokens"), "maxOutputTokens"))
    rename(body, {"n": "candidateCount", "thinking_config": "thinkingConfig"})
    if "stop" in body:
        body["stopSequences"] = listed(body.pop("stop"))
    if isinstance(body.get("logprobs"), bool):  # for Gemini, `logprobs` is how many to give
        rename(body, {"logprobs": "responseLogprobs"})
    rename(body, {"top_logprobs": "logprobs"})
    if table(wanted := body.pop("response_format", None)).get("type", "text") != "text":
        body["responseMimeType"] = "application/json"
        if schema := schema_of(wanted):
            body["responseJsonSchema"] = schema
    if effort := word(body.pop("reasoning_effort", None)):
        thinking = _thinking(body["model"], effort)
        add_within(body, "thinkingConfig", thinking | {"includeThoughts": effort != "none"})
    if anthropic_form := table(body.pop("thinking", None)):
        default = 0 if anthropic_form.get("type") == "disabled" else -1  # -1: the model decides
        budget = anthropic_form.get("budget_tokens", default)
        add_within(
            body, "thinkingConfig", {"thinkingBudget": budget, "includeThoughts": bool(budget)}
        )


def _thinking(model: str, effort: str) -> dict[str, Any]:
    """For an effort that the model does not take, the least that it does."""
    if "gemini-2" in model and effort in _BUDGETS:
        return {"thinkingBudget": max(_BUDGETS[effort], 128 if "-pro" in model else 0)}
    if effort in ("none", "minimal"):
        effort = "low" if _NO_MINIMAL_LEVEL.search(model) else "minimal"
    return {"thinkingLevel": effort}


def _tools(tools: list[dict[str, Any]]) -> list[dict[str, Any]]:
    functions = [function for function in map(function_of, tools) if function]
    for function in functions:
        function.pop("strict", None)
        # Its `parameters` takes only a part of JSON Schema, and refuses `additionalProperties`.
        rename(function, {"parameters": "parametersJsonSchema"})
    others = [tool for tool in tools if function_of(tool) is None]
    return [{"functionDeclarations": functions}, *others] if functions else others


def _contents(history: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Neighbours with one role are joined: the results of parallel calls must be in one turn."""
    contents: list[dict[str, Any]] = []
    called: dict[str, dict[str, str]] = {}  # by the history's id: how a result names its call
    for message in history:
        if message["role"] in SYSTEM_ROLES:
            continue
        role = "model" if message["role"] == "assistant" else "user"
        parts = _result(message, called) if message["role"] == "tool" else _parts(message)
        sent_ids = [table(part.get("functionCall")).get("id") for part in parts]
        for call_id, name, _ in calls_of(message):
            called[call_id] = {"name": name} | ({"id": call_id} if call_id in sent_ids else {})
        if contents and contents[-1]["role"] == role:
            contents[-1]["parts"] += parts
        elif parts or role == "user":  # an empty reply cannot be sent back
            contents.append({"role": role, "parts": parts or [{"text": ""}]})
    return contents


def _result(message: dict[str, Any], called: dict[str, dict[str, str]]) -> list[dict[str, Any]]:
    call = called.get(word(message.get("tool_call_id"))) or {"name": word(message.get("name"))}
    result = json_or_text(text_of(message))
    response = result if isinstance(result, dict) else {"output": text_of(message)}
    return [{"functionResponse": {**call, "response": response}}]


def _parts(message: dict[str, Any]) -> list[dict[str, Any]]:
    if as_received := tables(message.get(PROVIDER_STATE)):
        return as_received
    calls: list[dict[str, Any]] = [
        {"functionCall": {"name": name, "args": as_object(arguments)}}
        for _, name, arguments in calls_of(message)
    ]
    if calls:
        calls[0]["thoughtSignature"] = _NO_SIGNATURE
    return [*map(_part, parts_of(message)), *calls]


def _part(part: dict[str, Any]) -> dict[str, Any]:
    if part.get("type") == "text":
        return {"text": part["text"]}
    address = address_of(part)
    if inline := inline_data(address):
        return {"inlineData": {"mimeType": inline[0], "data": inline[1]}}
    if address:
        media_type = mimetypes.guess_type(address)[0]
        return {"fileData": {"fileUri": address} | ({"mimeType": media_type} if media_type else {})}
    return part


def read_generation(body: Any, requested: str | None) -> Reply:
    return _read_chunks([table(body)], requested, streamed=False)


def read_generation_stream(stream: str, requested: str | None) -> Reply:
    return _read_chunks(event_objects(read_events(stream)), requested, streamed=True)


def _read_chunks(chunks: list[dict[str, Any]], requested: str | None, *, streamed: bool) -> Reply:
    """A stream's chunks each have the shape of a whole reply, and hold its next parts."""
    whole = {key: value for chunk in chunks for key, value in chunk.items() if value}
    if error := error_in(whole):
        raise error
    pieces = [piece for chunk in chunks for piece in _candidates(chunk)]
    ending = next((p["finishReason"] for p in reversed(pieces) if p.get("finishReason")), None)
    if table(whole.get("promptFeedback")).get("blockReason"):
        ending = "content_filter"
    if streamed and not ending:
        raise broke_off()
    if not (ending or any(piece.get("content") for piece in pieces)):
        if "usageMetadata" in whole:
            spent = _usage(table(whole["usageMetadata"]))
            raise SendError("the provider gave no reply and no reason", retry=True, usage=spent)
        raise SendError("the reply is not from Gemini's API; check `base_url`", as_text(whole))
    parts = [part for piece in pieces for part in _parts_in(piece)]
    calls = tuple(
        read_tool_call({"args": {}} | call)
        for call in tables([p.get("functionCall") for p in parts])
    )
    reply = Reply(
        text="".join(word(part.get("text")) for part in parts if not part.get("thought")),
        identity=identify(requested, [whole.get("modelVersion")]),
        usage=_usage(table(whole.get("usageMetadata"))),
        tool_calls=calls,
        trace="".join(word(part.get("text")) for part in parts if part.get("thought")) or None,
        logprobs=read_logprobs(position for piece in pieces for position in _logprobs(piece)),
        provider_state=[part for part in parts if part != {"text": ""}] if calls else None,
        stamp=stamp_of(whole),
    )
    return with_ending(reply, ending)


def _candidates(chunk: dict[str, Any]) -> list[dict[str, Any]]:
    return [each for each in tables(chunk.get("candidates")) if not each.get("index")][:1]


def _parts_in(candidate: dict[str, Any]) -> list[dict[str, Any]]:
    return tables(table(candidate.get("content")).get("parts"))


def _usage(counts: dict[str, Any]) -> Usage:
    """Google leaves out a count that is zero."""
    read = count(counts.get("promptTokenCount"), counts.get("toolUsePromptTokenCount"))
    written = count(counts.get("candidatesTokenCount"), counts.get("thoughtsTokenCount"))
    if read is not None:
        written = max(written or 0, (count(counts.get("totalTokenCount")) or 0) - read)
    return with_cache(Usage(0, read, written), count(counts.get("cachedContentTokenCount")))


def _logprobs(candidate: dict[str, Any]) -> list[dict[str, Any]]:
    """In OpenAI's shape."""

    def entry(token: dict[str, Any]) -> dict[str, Any]:
        return {"token": token.get("token"), "logprob": token.get("logProbability", 0.0)}

    result = table(candidate.get("logprobsResult"))
    positions = [entry(token) for token in tables(result.get("chosenCandidates"))]
    for position, top in zip(positions, tables(result.get("topCandidates")), strict=False):
        position["top_logprobs"] = [entry(token) for token in tables(top.get("candidates"))]
    return positions


def _has_token(chunk: dict[str, Any]) -> bool:
    parts = [part for candidate in _candidates(chunk) for part in _parts_in(candidate)]
    return any(part.get("text") or part.get("functionCall") for part in parts)


class GeminiSettings(DirectSettings):
    provider: ClassVar[Host] = Host("https://generativelanguage.googleapis.com", "GEMINI_API_KEY")
    litellm_prefix: ClassVar[str] = "gemini/"

    kind: Literal["gemini"]

    @field_validator("tools")
    @classmethod
    def _in_full_form(cls, tools: tuple[dict[str, Any], ...]) -> tuple[dict[str, Any], ...]:
        """Google's own tools, such as `{googleSearch: {}}`, have neither a name nor a type."""
        return tuple(
            {"type": "function", "function": tool}
            if "name" in tool and "type" not in tool
            else tool
            for tool in tools
        )


class GeminiSender(DirectSender):
    translate = staticmethod(write_request)
    read_whole = staticmethod(read_generation)
    read_stream = staticmethod(read_generation_stream)
    has_token = staticmethod(_has_token)

    def endpoint(self, base: SplitResult) -> SplitResult:
        path = base.path.rstrip("/").removesuffix("/models")
        if not re.search(r"/v\d\w*(/|$)", path):
            path += "/v1beta"
        name = self.model.removeprefix("models/")
        path += quote(f"/{name}" if name.startswith("tunedModels/") else f"/models/{name}")
        if not self._settings.params.get("stream"):
            return base._replace(path=f"{path}:generateContent")
        query = "&".join(filter(None, [base.query, "alt=sse"]))
        return base._replace(path=f"{path}:streamGenerateContent", query=query)

    def own_headers(self, key: str | None) -> dict[str, str]:
        return {"x-goog-api-key": key} if key else {}

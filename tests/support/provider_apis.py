"""Replies in each provider's format, whole or streamed, and checks of what a provider was sent.

Every reply and event made here is validated by the provider's official SDK before it is served.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from aiohttp import web
from pydantic import TypeAdapter

SERVED = "model-2026-01-01"
SIGNATURE = "c2lnbmVk"
adapter = cache(TypeAdapter)


@dataclass(frozen=True)
class Said:
    """What a model said, in 10 input tokens and 12 output tokens, of which 7 were thinking."""

    text: str = "Paris"
    thinking: str = ""
    calls: tuple = ()  # of (name, arguments)
    ending: str = "done"  # or "limit", "blocked", or a reason in the provider's own words


def halves(text):
    return [text[: len(text) // 2], text[len(text) // 2 :]] if text else []


def plain(value):
    """pydantic checks the items of an Iterable only as they are read, so read them all."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | Iterator) else value


def assert_fits(params_type, body):
    """Unknown keys are dropped by the SDK's type, so they show as a difference."""
    assert plain(adapter(params_type).validate_python(body)) == body


class Api:
    newline, last_line = "\n", ""

    def event_texts(self, said):
        texts = []
        for event in self.events(said):
            self.check_event(event)
            name = f"event: {event['type']}\n" if "type" in event else ""
            texts.append(f"{name}data: {json.dumps(event)}\n\n".replace("\n", self.newline))
        return texts

    def answering(self, said, stream=False):
        """A `raw` handler for ChatServer."""
        if stream:
            text = "".join(self.event_texts(said)) + self.last_line
            return lambda _: web.Response(text=text, content_type="text/event-stream")
        body = self.whole(said)
        self.check_reply(body)
        return lambda _: web.json_response(body)


class ChatCompletions(Api):
    kind, last_line = "openai", "data: [DONE]\n\n"

    def check_reply(self, body):
        from openai.types.chat import ChatCompletion

        ChatCompletion.model_validate(body)

    def check_event(self, event):
        from openai.types.chat import ChatCompletionChunk

        ChatCompletionChunk.model_validate(event)

    def check_request(self, body):
        from openai.types.chat.completion_create_params import CompletionCreateParams

        assert_fits(CompletionCreateParams, body)

    def whole(self, said):
        message = {"role": "assistant", "content": said.text}
        if said.thinking:
            message["reasoning_content"] = said.thinking
        for n, (name, arguments) in enumerate(said.calls):
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"id": f"call_{n}", "type": "function", "function": function}
            message.setdefault("tool_calls", []).append(call)
        reason = {"done": "stop", "limit": "length", "blocked": "content_filter"}[said.ending]
        return {
            "id": "c",
            "object": "chat.completion",
            "created": 1,
            "model": SERVED,
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": {"prompt_tokens": 10, "completion_tokens": 12, "total_tokens": 22},
        }

    def events(self, said):
        whole = self.whole(said) | {"object": "chat.completion.chunk"}
        (choice,), usage = whole["choices"], whole.pop("usage")
        deltas = [{"role": "assistant", "content": ""}]
        deltas += [{"reasoning_content": half} for half in halves(said.thinking)]
        deltas += [{"content": half} for half in halves(said.text)]
        for n, call in enumerate(choice["message"].get("tool_calls", ())):
            first, rest = halves(call["function"]["arguments"])
            opening = call | {"index": n, "function": call["function"] | {"arguments": first}}
            deltas += [{"tool_calls": [opening]}]
            deltas += [{"tool_calls": [{"index": n, "function": {"arguments": rest}}]}]
        for delta in deltas:
            yield whole | {"choices": [{"index": 0, "delta": delta}]}
        last = {"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}
        yield whole | {"choices": [last], "usage": usage}


class Messages(Api):
    kind = "anthropic"

    def check_reply(self, body):
        from anthropic.types import Message

        Message.model_validate(body)

    def check_event(self, event):
        from anthropic.types import RawMessageStreamEvent

        adapter(RawMessageStreamEvent).validate_python(event)

    def check_request(self, body):
        from anthropic.types import MessageCreateParams

        assert_fits(MessageCreateParams, body)

    def whole(self, said):
        content = []
        if said.thinking:
            content.append({"type": "thinking", "thinking": said.thinking, "signature": SIGNATURE})
        if said.text:
            content.append({"type": "text", "text": said.text})
        for n, (name, arguments) in enumerate(said.calls):
            content.append(
                {"type": "tool_use", "id": f"call_{n}", "name": name, "input": arguments}
            )
        reasons = {"done": "end_turn", "limit": "max_tokens", "blocked": "refusal"}
        cached = {"cache_read_input_tokens": 4, "cache_creation_input_tokens": 3}
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": SERVED,
            "content": content,
            "stop_reason": reasons.get(said.ending, said.ending),
            "usage": {"input_tokens": 3, **cached, "output_tokens": 12},
        }

    def events(self, said):
        whole = self.whole(said)
        opening = {
            "content": [],
            "stop_reason": None,
            "usage": whole["usage"] | {"output_tokens": 1},
        }
        yield {"type": "message_start", "message": whole | opening}
        for index, block in enumerate(whole["content"]):
            empty = {"text": "", "thinking": "", "signature": "", "input": {}}
            started = {key: empty.get(key, value) for key, value in block.items()}
            yield {"type": "content_block_start", "index": index, "content_block": started}
            deltas = [
                {"type": f"{key}_delta", key: half}
                for key in ("text", "thinking", "signature")
                for half in halves(block.get(key, ""))
            ]
            for half in halves(json.dumps(block["input"]) if block.get("input") else ""):
                deltas.append({"type": "input_json_delta", "partial_json": half})
            for delta in deltas:
                yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        usage = {"input_tokens": None, "output_tokens": 12}
        yield {
            "type": "message_delta",
            "delta": {"stop_reason": whole["stop_reason"]},
            "usage": usage,
        }
        yield {"type": "message_stop"}


class Responses(Api):
    kind = "responses"

    def check_reply(self, body):
        from openai.types.responses import Response

        Response.model_validate(body)

    def check_event(self, event):
        from openai.types.responses import ResponseStreamEvent

        adapter(ResponseStreamEvent).validate_python(event | {"sequence_number": 0})

    def check_request(self, body):
        from openai.types.responses import ResponseCreateParams

        assert_fits(ResponseCreateParams, body)

    def whole(self, said):
        output = []
        if said.thinking:
            summary = [{"type": "summary_text", "text": said.thinking}]
            output.append(
                {
                    "type": "reasoning",
                    "id": "rs_1",
                    "summary": summary,
                    "encrypted_content": SIGNATURE,
                }
            )
        if said.text:
            text = {"type": "output_text", "text": said.text, "annotations": []}
            message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
            output.append(message | {"content": [text]})
        for n, (name, arguments) in enumerate(said.calls):
            call = {"type": "function_call", "id": f"fc_{n}", "call_id": f"call_{n}", "name": name}
            output.append(call | {"arguments": json.dumps(arguments)})
        reasons = {"done": None, "limit": "max_output_tokens", "blocked": "content_filter"}
        reason = reasons.get(said.ending, said.ending)
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 1,
            "model": SERVED,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "status": "incomplete" if reason else "completed",
            "incomplete_details": reason and {"reason": reason},
            "error": None,
            "output": output,
            "usage": {
                "input_tokens": 10,
                "output_tokens": 12,
                "total_tokens": 22,
                "input_tokens_details": {"cached_tokens": 4, "cache_write_tokens": 0},
                "output_tokens_details": {"reasoning_tokens": 7},
            },
        }

    def events(self, said):
        whole = self.whole(said)
        opening = {"status": "in_progress", "output": [], "usage": None}
        yield {"type": "response.created", "response": whole | opening}
        place = {"item_id": "msg_1", "output_index": 0, "content_index": 0, "logprobs": []}
        for half in halves(said.text):
            yield {"type": "response.output_text.delta", "delta": half, **place}
        for index, item in enumerate(whole["output"]):
            yield {"type": "response.output_item.done", "output_index": index, "item": item}
        yield {"type": f"response.{whole['status']}", "response": whole}


class GenerateContent(Api):
    kind, newline = "gemini", "\r\n"

    def check_reply(self, body):
        from google.genai.types import GenerateContentResponse

        GenerateContentResponse.model_validate_json(json.dumps(body))

    check_event = check_reply

    def check_request(self, body):
        from google.genai import types

        fields = {
            "contents": list[types.Content],
            "systemInstruction": types.Content,
            "tools": list[types.Tool],
            "toolConfig": types.ToolConfig,
            "safetySettings": list[types.SafetySetting],
            "generationConfig": types.GenerationConfig,
        }
        for name, value in body.items():
            adapter(fields[name]).validate_json(json.dumps(value))

    def whole(self, said):
        parts = [{"text": half, "thought": True} for half in halves(said.thinking)]
        parts += [{"text": half} for half in halves(said.text)]
        for n, (name, arguments) in enumerate(said.calls):
            call = {"name": name} | ({"args": arguments} if arguments else {})
            parts.append({"functionCall": call} | ({} if n else {"thoughtSignature": SIGNATURE}))
        reasons = {"done": "STOP", "limit": "MAX_TOKENS", "blocked": "SAFETY"}
        content = {"content": {"role": "model", "parts": parts}} if parts else {}
        counts = {"candidatesTokenCount": 5, "thoughtsTokenCount": 7, "totalTokenCount": 22}
        return {
            "candidates": [content | {"finishReason": reasons.get(said.ending, said.ending)}],
            "usageMetadata": {"promptTokenCount": 10, **counts},
            "modelVersion": SERVED,
        }

    def events(self, said):
        whole = self.whole(said)
        (candidate,) = whole["candidates"]
        opening = {"modelVersion": SERVED, "usageMetadata": {"promptTokenCount": 10}}
        yield opening
        for part in candidate.pop("content", {"parts": []})["parts"]:
            yield opening | {"candidates": [{"content": {"role": "model", "parts": [part]}}]}
        yield whole


APIS = {api.kind: api for api in (ChatCompletions(), Messages(), Responses(), GenerateContent())}

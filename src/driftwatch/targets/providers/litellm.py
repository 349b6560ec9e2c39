"""The `litellm` kind: every provider that litellm speaks to, and its prices."""

import asyncio
import os
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Self
from weakref import WeakSet

from pydantic import Field, model_validator

from driftwatch.documents.fields import Url
from driftwatch.records.calls import Identity, Provenance, Reply, Request
from driftwatch.targets.caches import refuse_cache_hit
from driftwatch.targets.chat import ChatSender, ChatSettings
from driftwatch.targets.completions import (
    history_of,
    read_completion,
    read_completion_stream,
)
from driftwatch.targets.endings import with_ending
from driftwatch.targets.failures import KEY_REMEDY, SendError, error_in, refusal
from driftwatch.targets.providers.litellm_setup import Wire, current_wire, load_litellm, release
from driftwatch.targets.secrecy import secrets_in_data
from driftwatch.targets.values import (
    amount,
    identify,
    json_or_text,
    parse_json,
    stamp_of,
    table,
    tables,
    word,
)

_in_use: "WeakSet[LiteLLMSender]" = WeakSet()  # litellm's connections are shared by them all


class LiteLLMSettings(ChatSettings):
    kind: Literal["litellm"]
    base_url: Url | None = Field(None, repr=False)
    api_base: Url | None = Field(None, repr=False)

    @model_validator(mode="after")
    def _one_address(self) -> Self:
        if self.base_url and self.api_base:
            raise ValueError("`api_base` is another name for `base_url`; set one")
        return self


class LiteLLMSender(ChatSender):
    def __init__(self, settings: LiteLLMSettings, root: Path) -> None:
        self._base_url = settings.base_url or settings.api_base
        super().__init__(settings, root, self._base_url)
        self.secrets.update(secrets_in_data(dict(os.environ)))  # litellm finds keys there
        self._litellm: Any = None

    async def start(self) -> None:
        if self._litellm is None:
            self._litellm = await asyncio.to_thread(load_litellm, self._settings.model)
        _in_use.add(self)

    async def send(self, request: Request) -> Reply:
        arguments = self._arguments(request)
        wire = Wire()
        token = current_wire.set(wire)
        try:
            result = await self._litellm.acompletion(**arguments)
        except Exception as error:
            return self._read_rejected(error, wire)
        finally:
            current_wire.reset(token)
        refuse_cache_hit(request, wire.response.headers if wire.response else {})
        said = table(json_or_text(wire.response.text)) if wire.response else {}
        if failure := error_in(said):
            raise failure
        # litellm rewrites odd finish reasons as "stop", so a completion is read as it was sent.
        reply = read_completion(said if "choices" in said else result.model_dump(), self.requested)
        if request.reply_schema and reply.tool_calls:  # it may ask for a schema by way of a tool
            reply = read_completion(result.model_dump(), self.requested)
        billed = reply.usage.cost_usd  # litellm leaves out what OpenRouter's upstream bills
        usage = replace(reply.usage, cost_usd=billed or self._price(result, reply) or None)
        reply = replace(reply, identity=self._identity(said), usage=usage, stamp=stamp_of(said))
        return with_ending(reply, _own_ending(said))

    def _read_rejected(self, error: Exception, wire: Wire) -> Reply:
        """litellm raises for some replies that can be graded, such as a block with no message."""
        response = wire.response
        if wire.error or not response:
            raise wire.error or self._explain(error) from None
        if response.status >= 400:
            raise refusal(response.status, response.text, response.headers) from None
        if response.is_stream:
            return read_completion_stream(response.text, self.requested)
        said = parse_json(response.text, "the reply")
        empty = Reply("", self._identity(table(said)))
        if (ended := with_ending(empty, _own_ending(table(said)))) != empty:
            return ended
        return replace(read_completion(said, self.requested), identity=empty.identity)

    def _price(self, result: Any, reply: Reply) -> float | None:
        """None or 0 for a model that litellm does not list."""
        cost = amount(result.hidden_params.get("response_cost"))
        priced = getattr(getattr(result, "usage", None), "completion_tokens", 0)
        thinking = (reply.usage.output_tokens or 0) - priced  # shown only by `total_tokens`
        if cost and thinking > 0:
            with suppress(Exception):  # it raises a bare Exception for a name that it cannot price
                cost += self._litellm.cost_per_token(self.requested, completion_tokens=thinking)[1]
        return cost

    async def aclose(self) -> None:
        was_in_use = self in _in_use
        _in_use.discard(self)
        if was_in_use and not _in_use:
            await release(self._litellm)

    def _arguments(self, request: Request) -> dict[str, Any]:
        arguments = deepcopy(self.prepare(request))  # litellm edits tools and messages in place
        arguments["messages"] = history_of(arguments)
        # It would pass off a broken stream as whole, and name the requested model as served.
        for name in ("stream", "stream_options"):
            arguments.pop(name, None)
        key = self.api_key()
        is_openai = arguments["model"].startswith(("openai/", "gpt-"))
        if self._base_url and is_openai and not key and not os.environ.get("OPENAI_API_KEY"):
            key = "none"  # a local server needs no key, but the OpenAI client insists on one
        return arguments | {
            "api_key": key,
            "api_base": self._base_url,
            "extra_headers": dict(self.headers) or None,
            "timeout": self._settings.timeout + 1,  # it is for each read; ours is for the whole
            "max_retries": 0,
            "num_retries": 0,
            "caching": False,
        }

    def _identity(self, said: dict[str, Any]) -> Identity:
        """From the provider's own reply, since `response.model` is often just the request."""
        name = word(said.get("model") or said.get("modelVersion"))
        found = identify(self.requested, [name], said.get("system_fingerprint"))
        if name and f"/{self.requested}".endswith(f"/{name}"):  # the request, less its provider
            return replace(found, provenance=Provenance.ECHOED)
        return found

    def _explain(self, error: Exception) -> SendError:
        """An error that came with no response that we saw."""
        status = getattr(error, "status_code", None)
        if headers := getattr(error, "litellm_response_headers", None):
            return refusal(status or 500, str(error), headers)  # a provider with its own client
        if status in (401, 403):
            return SendError(KEY_REMEDY, str(error), fatal=True)
        if isinstance(error, self._litellm.UnsupportedParamsError):
            return SendError("the provider does not take one of `params`", str(error), fatal=True)
        if "LLM Provider NOT provided" in str(error):
            message = "litellm knows no such provider; write `model` as PROVIDER/NAME"
            return SendError(message, fatal=True)
        return SendError(
            "litellm could not send the request", str(error), retry=status != 400, status=status
        )


def _own_ending(said: dict[str, Any]) -> Any:
    """The reason for stopping as Anthropic, Bedrock, Cohere or Gemini gave it."""
    first = next(iter(tables(said.get("candidates"))), {})
    names = ("stop_reason", "stopReason", "finish_reason", "finishReason")
    return next((each[name] for each in (said, first) for name in names if name in each), None)

"""The settings and the request that all chat kinds share."""

import base64
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from pydantic import Field, SecretStr, field_validator

from driftwatch.documents.fields import Label, ProjectPath, read_secret
from driftwatch.records.calls import Fixture, Request
from driftwatch.records.digests import digest_of
from driftwatch.targets.caches import asking_no_cache
from driftwatch.targets.caller import Sender
from driftwatch.targets.secrecy import (
    plain_settings,
    secrets_in_data,
    secrets_in_headers,
    secrets_in_url,
    without_secrets,
)
from driftwatch.targets.settings import CommonSettings, Headers, JsonObject
from driftwatch.targets.templates import Template, files_named
from driftwatch.targets.values import as_text
from driftwatch.targets.variables import is_conversation, variables_of

_INPUT_AS_IT_IS = "{{ input }}"
_IMAGES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
_OWN_KEYS = {
    "model": "model",
    "messages": "prompt",
    "tools": "tools",
    "api_key": "api_key",
    "api_base": "base_url",
    "base_url": "base_url",
    "timeout": "timeout",
    "max_retries": "retries",
    "num_retries": "retries",
}


class ChatSettings(CommonSettings):
    model: Label = Field(min_length=1)
    api_key: SecretStr | None = None
    api_key_file: ProjectPath | None = None
    headers: Headers = Field(default_factory=dict)
    system: str | None = None
    prompt: str = _INPUT_AS_IT_IS
    tools: tuple[JsonObject, ...] = ()
    params: JsonObject = Field(default_factory=dict)
    temperature: float | None = Field(None, ge=0)
    max_tokens: int | None = Field(None, ge=1)

    def files(self, root: Path) -> tuple[Path, ...]:
        return files_named(root, self.system, self.prompt)

    @field_validator("params")
    @classmethod
    def _only_provider_parameters(cls, params: dict[str, Any]) -> dict[str, Any]:
        for key in params.keys() & _OWN_KEYS:
            raise ValueError(f"`{key}` does not go here; set `{_OWN_KEYS[key]}` on the target")
        return params

    @field_validator("tools")
    @classmethod
    def _in_full_form(cls, tools: tuple[dict[str, Any], ...]) -> tuple[dict[str, Any], ...]:
        if not all("type" in tool or "name" in tool for tool in tools):
            raise ValueError("each tool needs a `name`, or a `type` as the provider writes it")
        return tuple(
            tool if "type" in tool else {"type": "function", "function": tool} for tool in tools
        )


class ChatSender(Sender):
    enforces_schema = True
    is_chat = True

    def __init__(self, settings: ChatSettings, root: Path, base_url: str | None) -> None:
        self._settings = settings
        self._prompt = None
        if settings.prompt != _INPUT_AS_IT_IS:
            self._prompt = Template.of_setting(settings.prompt, "prompt", root)
        self._system = Template.of_setting(settings.system or "", "system", root)
        self._names = self._system.names | (self._prompt.names if self._prompt else {"input"})
        prompt = self._prompt.source if self._prompt else _INPUT_AS_IT_IS
        shorthand = settings.model_dump(include={"temperature", "max_tokens"}, exclude_none=True)
        params = shorthand | settings.params
        self._fixed = {"model": settings.model, **params}
        if settings.tools:
            self._fixed["tools"] = list(settings.tools)
        self.headers = {
            name: value.get_secret_value().strip() for name, value in settings.headers.items()
        }
        self.requested = settings.model
        self.setup = {
            "prompt": digest_of([self._system.source, prompt]),
            "params": digest_of(without_secrets(params)),
            "tools": digest_of(settings.tools),
        }
        self.secrets = {
            *secrets_in_url(base_url or ""),
            *secrets_in_headers(self.headers),
            *secrets_in_data(params),
        }
        self.not_keys = plain_settings(base_url or "", self.headers)
        self.headers = asking_no_cache(self.headers)

    def api_key(self) -> str | None:
        if key := read_secret(self._settings.api_key, self._settings.api_key_file):
            self.secrets.add(key)
        return key

    def prepare(self, request: Request) -> dict[str, Any]:
        """The body of a chat-completions request."""
        body = {**self._fixed, "messages": self._messages(request)}
        if request.reply_schema and "response_format" not in body:
            schema = {"name": "verdict", "schema": dict(request.reply_schema), "strict": True}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    def _messages(self, request: Request) -> list[dict[str, Any]]:
        return [
            dict(message)
            for turn in (*request.earlier, request)
            for message in (*self._asking(turn), *turn.responses)
        ]

    def _asking(self, request: Request) -> list[dict[str, Any]]:
        """The messages for one turn's input. The system prompt and the fixture go in the first."""
        is_first = not request.earlier
        attachment = _attachment(request.fixture) if request.fixture else None
        if attachment:
            request = replace(request, input=request.input or "", fixture=None)
            attachment = attachment if is_first else None
        turns: list[dict[str, Any]] = [{"role": "user", "content": ""}]
        if is_conversation(request.input):
            turns = [dict(turn) for turn in request.input]  # type: ignore[arg-type, union-attr]
            if turns[-1]["role"] != "user" and is_first and (request.fixture or attachment):
                turns.append({"role": "user", "content": ""})
            request = replace(request, input=_text_of(turns[-1]))
        variables = variables_of(request, self._names)
        last = turns[-1]
        if last["role"] == "user":
            media = [part for part in _parts(last) if part.get("type") != "text"]
            media += [attachment] if attachment else []
            text = self._prompt.text(variables) if self._prompt else as_text(variables["input"])
            words = [{"type": "text", "text": text}] if text else []
            last["content"] = [*words, *media] if media else text
        if is_first and self._system.source:
            turns.insert(0, {"role": "system", "content": self._system.text(variables)})
        return turns


def _parts(turn: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    content = turn.get("content")
    if isinstance(content, list) and all(isinstance(part, Mapping) for part in content):
        return content
    return [{"type": "text", "text": "" if content is None else str(content)}]


def _text_of(turn: Mapping[str, Any]) -> str:
    return "\n".join(str(part.get("text")) for part in _parts(turn) if part.get("type") == "text")


def _attachment(fixture: Fixture) -> dict[str, Any] | None:
    suffix = PurePath(fixture.name).suffix.lower()
    if suffix not in _IMAGES and suffix != ".pdf":
        return None
    encoded = base64.b64encode(fixture.content).decode()
    if suffix == ".pdf":
        data = f"data:application/pdf;base64,{encoded}"
        return {"type": "file", "file": {"filename": fixture.name, "file_data": data}}
    url = f"data:image/{_IMAGES[suffix]};base64,{encoded}"
    return {"type": "image_url", "image_url": {"url": url}}

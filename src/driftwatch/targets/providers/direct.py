"""What the kinds that speak HTTP themselves share: the address, the key, and sending."""

import os
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self
from urllib.parse import SplitResult, urlsplit

from pydantic import Field, model_validator

from driftwatch.documents.fields import ProjectPath, Url
from driftwatch.documents.worker import SMALL_TEXT
from driftwatch.records.calls import Reply, Request
from driftwatch.targets.caches import refuse_cache_hit
from driftwatch.targets.chat import ChatSender, ChatSettings
from driftwatch.targets.client import Client, Response, json_bytes
from driftwatch.targets.events import first_token_seconds
from driftwatch.targets.failures import SendError, refusal
from driftwatch.targets.providers.hosts import Host
from driftwatch.targets.values import parse_json

_KEY_HEADERS = ("authorization", "api-key", "x-api-key", "x-goog-api-key")
_LITELLM_OPTIONS = {"api_version", "drop_params", "allowed_openai_params", "extra_body"}


class DirectSettings(ChatSettings):
    provider: ClassVar[Host]  # the one whose API this kind speaks
    litellm_prefix: ClassVar[str] = ""

    base_url: Url | None = Field(None, repr=False)
    ca_file: ProjectPath | None = None

    def files(self, root: Path) -> tuple[Path, ...]:
        return (*super().files(root), *filter(None, [self.ca_file]))

    def host(self) -> Host:
        """A provider's key is taken from the environment only for that provider's own address."""
        return Host(self.base_url) if self.base_url else self.provider

    def foreign_params(self) -> set[str]:
        return _LITELLM_OPTIONS

    @model_validator(mode="after")
    def _no_litellm_options(self) -> Self:
        for name in sorted(self.params.keys() & self.foreign_params()):
            remedy = "put what it holds in `params` itself" if name == "extra_body" else "remove it"
            raise ValueError(f"`params.{name}` is only for `kind: litellm`; {remedy}")
        return self

    def model_sent(self) -> str:
        """A gateway may need the prefix, but the provider's own names never have it."""
        is_own = self.host() == self.provider
        return self.model.removeprefix(self.litellm_prefix) if is_own else self.model


class DirectSender(ChatSender):
    """A subclass says where a request goes, how it is written, and how the reply is read."""

    read_whole: Callable[[Any, str], Reply]  # from the JSON body and the model asked for
    read_stream: Callable[[str, str], Reply]
    has_token: Callable[[dict[str, Any]], bool]  # whether a streamed event holds any output

    def __init__(self, settings: DirectSettings, root: Path) -> None:
        self._host = settings.host()
        super().__init__(settings, root, self._host.base_url)
        has_own_header = any(name.lower() in _KEY_HEADERS for name in self.headers)
        self._key_variable = None if has_own_header else self._host.key_variable
        self.model = settings.model_sent()
        self.url = self.endpoint(urlsplit(self._host.base_url.strip())).geturl()
        self._client = Client(settings.ca_file)

    @abstractmethod
    def endpoint(self, base: SplitResult) -> SplitResult: ...

    @abstractmethod
    def translate(self, body: dict[str, Any]) -> dict[str, Any]:
        """The provider's request, from a chat-completions one whose top level it may edit."""

    def own_headers(self, key: str | None) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    def api_key(self) -> str | None:
        key = super().api_key()
        if not key and self._key_variable:
            key = os.environ.get(self._key_variable, "").strip()
            self.secrets.add(key)
        return key or None

    def prepare(self, request: Request) -> dict[str, Any]:
        return self.translate(super().prepare(request) | {"model": self.model})

    async def start(self) -> None:
        self._client.open()

    async def send(self, request: Request) -> Reply:
        body = json_bytes(self.prepare(request))
        key = self.api_key()
        headers = {"Content-Type": "application/json", **self.headers, **self.own_headers(key)}
        response = await self._client.fetch("POST", self.url, headers, body)
        if response.status in (401, 403) and self._key_variable and not key:
            remedy = f"no key was sent; set `api_key` or {self._key_variable}"
            raise SendError(f"HTTP {response.status}: {remedy}", fatal=True)
        if response.status >= 400:
            raise refusal(response.status, response.text, response.headers)
        refuse_cache_hit(request, response.headers)
        quick = len(response.text) < 10 * SMALL_TEXT  # most of a stream is its events' wrapping
        reply = await self.worker.run(lambda: self._read(response), quick=quick)
        if self.model == self.requested:
            return reply
        return replace(reply, identity=replace(reply.identity, requested=self.requested))

    async def aclose(self) -> None:
        await self._client.aclose()

    def _read(self, response: Response) -> Reply:
        if not response.is_stream:
            return self.read_whole(parse_json(response.text, "the reply"), self.model)
        reply = self.read_stream(response.text, self.model)
        return replace(reply, first_token_seconds=first_token_seconds(response, self.has_token))

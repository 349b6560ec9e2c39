"""An OpenAI-compatible embeddings endpoint, as a target that answers texts with vectors."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator

from driftwatch.documents.fields import Label, ProjectPath, Url, read_secret
from driftwatch.records.calls import Reply, Request, Usage
from driftwatch.records.digests import digest_of
from driftwatch.targets.caller import Caller, Sender
from driftwatch.targets.client import Client, json_bytes
from driftwatch.targets.failures import SendError, error_in, refusal
from driftwatch.targets.pace import Pace
from driftwatch.targets.secrecy import (
    plain_settings,
    secrets_in_data,
    secrets_in_headers,
    secrets_in_url,
    without_secrets,
)
from driftwatch.targets.settings import CommonSettings, Headers, JsonObject, Price
from driftwatch.targets.values import amount, count, identify, parse_json, table, tables

_PATH = "/embeddings"
_LARGEST_COMPONENT = 1e30


class EmbeddingsPrice(Price):
    """US dollars for a million tokens. An embedding has no output tokens."""

    output_per_million: float = Field(0, ge=0)


class EmbeddingsSettings(CommonSettings):
    """The endpoint that `similarity` checks use."""

    model: Label = Field(min_length=1)
    base_url: Url = Field("https://api.openai.com/v1", repr=False)
    api_key: SecretStr | None = None
    api_key_file: ProjectPath | None = None
    headers: Headers = Field(default_factory=dict)
    ca_file: ProjectPath | None = None
    params: JsonObject = Field(default_factory=dict)
    price: EmbeddingsPrice | None = None

    def files(self, root: Path) -> tuple[Path, ...]:
        return tuple(filter(None, [self.ca_file]))

    @field_validator("params")
    @classmethod
    def _only_provider_parameters(cls, params: dict[str, Any]) -> dict[str, Any]:
        for key in sorted(params.keys() & {"model", "input", "encoding_format"}):
            raise ValueError(f"`{key}` does not go here: driftwatch sets it")
        return params


class EmbeddingsSender(Sender):
    def __init__(self, settings: EmbeddingsSettings) -> None:
        self._settings = settings
        parts = urlsplit(settings.base_url.strip())
        self._url = parts._replace(path=parts.path.rstrip("/").removesuffix(_PATH) + _PATH).geturl()
        self._headers = {
            name: value.get_secret_value().strip() for name, value in settings.headers.items()
        }
        self._client = Client(settings.ca_file)
        self.requested = settings.model
        self.setup = {"params": digest_of(without_secrets(settings.params))}
        self.secrets = {
            *secrets_in_url(settings.base_url),
            *secrets_in_headers(self._headers),
            *secrets_in_data(settings.params),
        }
        self.not_keys = plain_settings(settings.base_url, self._headers)

    def prepare(self, request: Request) -> dict[str, Any]:
        assert isinstance(request.input, Mapping)
        return {"model": self.requested, "input": request.input["texts"], **self._settings.params}

    async def start(self) -> None:
        self._client.open()

    async def send(self, request: Request) -> Reply:
        body = self.prepare(request)
        headers = {"Content-Type": "application/json", **self._headers}
        if key := read_secret(self._settings.api_key, self._settings.api_key_file):
            self.secrets.add(key)
            headers["Authorization"] = f"Bearer {key}"
        response = await self._client.fetch("POST", self._url, headers, json_bytes(body))
        if response.status >= 400:
            raise refusal(response.status, response.text, response.headers)
        answer = table(parse_json(response.text, "the reply"))
        if error := error_in(answer):
            raise error
        usage = _usage(table(answer.get("usage")))
        vectors = [each.get("embedding") for each in _in_order(tables(answer.get("data")))]
        if len(vectors) != len(body["input"]) or not _can_be_compared(vectors):
            message = "the reply does not hold one vector of numbers for each text"
            raise SendError(message, response.text, usage=usage)
        return Reply("", identify(self.requested, [answer.get("model")]), usage, body=vectors)

    async def aclose(self) -> None:
        await self._client.aclose()


def build_embeddings(settings: EmbeddingsSettings, pace: Pace) -> Caller:
    return Caller(EmbeddingsSender(settings), settings, pace)


def _usage(reported: dict[str, Any]) -> Usage:
    tokens = count(reported.get("prompt_tokens", reported.get("total_tokens")))
    return Usage(0, tokens, None if tokens is None else 0, amount(reported.get("cost")))


def _in_order(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(entries, key=lambda entry: count(entry.get("index")) or 0)


def _can_be_compared(vectors: list[Any]) -> bool:
    """Of one length, made of finite numbers, and not all zero."""
    return all(
        isinstance(vector, list)
        and len(vector) == len(vectors[0])
        and all(isinstance(n, int | float) and abs(n) < _LARGEST_COMPONENT for n in vector)
        and math.hypot(*vector) > 0
        for vector in vectors
    )

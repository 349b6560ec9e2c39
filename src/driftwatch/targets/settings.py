"""The settings that every kind of target has."""

import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, model_validator

from driftwatch.documents.fields import Model, Timeout
from driftwatch.documents.tree import as_json
from driftwatch.records.calls import Usage
from driftwatch.targets.values import cached_tokens


def _check_headers(headers: dict[str, SecretStr]) -> dict[str, SecretStr]:
    for name, value in headers.items():
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise ValueError("a header's name must be one word, such as X-Api-Version")
        if not value.get_secret_value().strip().isprintable():
            raise ValueError(f"the value of {name} must be one line")
    return headers


Retries = Annotated[int, Field(ge=0, le=10)]
Headers = Annotated[dict[str, SecretStr], AfterValidator(_check_headers)]
JsonObject = Annotated[dict[str, Any], BeforeValidator(as_json)]


class Price(Model):
    """US dollars for a million tokens."""

    input_per_million: float = Field(ge=0)
    output_per_million: float = Field(ge=0)
    # For input that a prompt cache held, or was given. By default they cost as other input does.
    cached_input_per_million: float | None = Field(None, ge=0)
    cache_write_per_million: float | None = Field(None, ge=0)

    def of(self, usage: Usage) -> float | None:
        if usage.input_tokens is None or usage.output_tokens is None:
            return None
        rates = (self.cached_input_per_million, self.cache_write_per_million)
        cached = [
            each for each in zip(cached_tokens(usage), rates, strict=True) if each[1] is not None
        ]
        fresh = max(usage.input_tokens - sum(tokens for tokens, _ in cached), 0)
        parts = [(fresh, self.input_per_million), (usage.output_tokens, self.output_per_million)]
        return sum(tokens * (rate or 0) for tokens, rate in (*parts, *cached)) / 1e6


class CommonSettings(Model):
    timeout: Timeout = 120.0
    retries: Retries = 2
    price: Price | None = None

    def files(self, root: Path) -> tuple[Path, ...]:
        """The project's files that building reads: a change in one calls for a reload."""
        return ()

    @model_validator(mode="after")
    def _each_secret_once(self) -> Self:
        refuse_doubled_secrets(self)
        return self


def refuse_doubled_secrets(settings: Model) -> None:
    for name, value in settings:
        if value is not None and getattr(settings, f"{name}_file", None) is not None:
            raise ValueError(f"set `{name}` or `{name}_file`, not both")

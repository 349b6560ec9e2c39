"""What the config says of a watch's production traffic."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, field_validator

from driftwatch.documents.fields import Duration, Label, Model, ProjectPath, TextList
from driftwatch.targets.reply_paths import JsonPath

SHORTEST_TOKEN = 16

_PARTS = ("input", "reply", "id", "time", "user", "session", "feedback")


def _known_parts(paths: Mapping[str, str]) -> Mapping[str, str]:
    for name in paths.keys() - set(_PARTS):
        raise ValueError(f"`{name}` is not one of {', '.join(_PARTS)}")
    return paths


def _heading_alone(value: Any) -> Any:
    return {} if value is None else value


class OtlpSettings(Model):
    service: Label | None = None  # None takes every service
    token: SecretStr | None = None
    token_file: ProjectPath | None = None

    @field_validator("token")
    @classmethod
    def _too_long_to_guess(cls, token: SecretStr | None) -> SecretStr | None:
        text = token.get_secret_value().strip() if token is not None else "${"
        if len(text) < SHORTEST_TOKEN and "${" not in text:
            raise ValueError(f"is short enough to guess; use {SHORTEST_TOKEN} or more characters")
        return token


class TrafficSettings(Model):
    files: TextList = ()
    paths: Annotated[Mapping[str, JsonPath], AfterValidator(_known_parts)] = {}
    otlp: Annotated[OtlpSettings | None, BeforeValidator(_heading_alone)] = None
    keep: Annotated[Duration, Field(ge=1, le=3660 * 86400)] = 30 * 86400
    send_to_embeddings: bool = False

"""What the config says of the whole daemon."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, model_validator

from driftwatch.documents.fields import Duration, Model, ProjectPath, SecretUrl, Url
from driftwatch.engine.config.watch_settings import WatchSettings
from driftwatch.notify.settings import AlertmanagerSettings, SlackSettings, WebhookSettings
from driftwatch.records.names import suite_of

DEFAULT_STORE = "sqlite:///.driftwatch/driftwatch.db"

_LISTEN = re.compile(r"(?:\[([0-9a-fA-F:.]+)\]|([\w.-]*)):(\d{1,5})")
_WATCH_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,62}")


def parse_listen(address: str) -> tuple[str, int]:
    """Host and port. With no host, as in `:9464`, it listens on every address."""
    found = _LISTEN.fullmatch(address.strip())
    if not found or int(found[3]) > 65535:
        raise ValueError("must be HOST:PORT, such as 127.0.0.1:9464")
    return found[1] or found[2] or "0.0.0.0", int(found[3])


def _check_listen(address: str) -> str:
    if "${" not in address:
        parse_listen(address)
    return address


def _check_watch_name(name: str) -> str:
    if not _WATCH_NAME.fullmatch(suite_of(name)):
        raise ValueError("a watch's name is up to 63 letters, digits, dots, dashes or underscores")
    return name


def _lowered(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


class RetentionSettings(Model):
    replies: Annotated[Duration, Field(ge=1, le=100 * 365 * 86400)] | None = 90 * 86400


class WebSettings(Model):
    token: SecretStr | None = None
    token_file: ProjectPath | None = None


class Settings(Model):
    store: SecretStr | None = None
    store_file: ProjectPath | None = None
    listen: Annotated[str, AfterValidator(_check_listen)] = "127.0.0.1:9464"
    public_url: Url | None = None
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(_lowered)
    ] = "info"
    slack: SlackSettings | None = None
    alertmanager: AlertmanagerSettings | None = None
    webhook: WebhookSettings | None = None
    heartbeat_url: SecretUrl | None = None
    heartbeat_url_file: ProjectPath | None = None
    retention: RetentionSettings = Field(default_factory=RetentionSettings)
    web: WebSettings = Field(default_factory=WebSettings)
    watches: Annotated[
        Mapping[Annotated[str, AfterValidator(_check_watch_name)], WatchSettings],
        Field(min_length=1),
    ]

    @model_validator(mode="after")
    def _each_secret_once(self) -> Self:
        for owner, name in ((self, "store"), (self, "heartbeat_url"), (self.web, "token")):
            if getattr(owner, name) and getattr(owner, f"{name}_file"):
                raise ValueError(f"set `{name}` or `{name}_file`, not both")
        return self

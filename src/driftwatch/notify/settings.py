"""The config's `slack`, `alertmanager` and `webhook` sections."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, SecretStr, model_validator

from driftwatch.documents.fields import Label, Model, ProjectPath, SecretUrl, TextList, Url

SLACK_API_URL = "https://slack.com/api/"

# An id has a digit or at least nine characters, which tells it from a name such as @SRE.
_ID = r"(?:(?=.*\d)[A-Z0-9]{2,20}|[A-Z]{8,10})"
_MENTION_FORMS = {
    r"@?(here|channel|everyone)": "<!{}>",
    r"<!(here|channel|everyone)(?:\|[^<>]*)?>": "<!{}>",
    rf"@?([UW]{_ID})": "<@{}>",
    r"<@([UW][A-Z0-9]{2,20})(?:\|[^<>]*)?>": "<@{}>",
    rf"@?(S{_ID})": "<!subteam^{}>",
    r"<!subteam\^(S[A-Z0-9]{2,20})(?:\|[^<>]*)?>": "<!subteam^{}>",
}
_MOST_MENTIONS = 10
_OWN_LABELS = ("alertname", "watch", "kind", "incident", "drill")


def _in_slack_syntax(mention: str) -> str:
    if "${" in mention:
        return mention
    for form, syntax in _MENTION_FORMS.items():
        if found := re.fullmatch(form, mention):
            return syntax.format(found[1])
    raise ValueError(
        "must be @here, @channel, or the id of a user (U024BE7LH) or a group (S0614TZR7), "
        "which you can copy from its profile; a name would notify no one"
    )


def _check_mentions(written: tuple[str, ...]) -> tuple[str, ...]:
    words = re.findall(r"<[^<>]*>|[^\s,]+", " ".join(written))
    if len(words) > _MOST_MENTIONS:
        raise ValueError(f"must name at most {_MOST_MENTIONS}; use a group for more")
    return tuple(_in_slack_syntax(word) for word in words)


def _check_channel(channel: Any) -> Any:
    if channel is None or channel == "":
        raise ValueError('is empty; a bare # starts a comment, so write "#name" in quotes')
    if not isinstance(channel, str) or "${" in channel:
        return channel
    if not re.fullmatch(r"[^\s/,]{1,81}", channel.strip()):
        raise ValueError('must be one channel: its id (C024BE91L) or its name ("#name")')
    return channel.strip()


def _check_app_token(token: SecretStr) -> SecretStr:
    if token.get_secret_value().startswith("xox"):
        raise ValueError(
            "is a bot's or a user's token; use an app-level token (xapp-…), "
            "from the app's Basic Information page"
        )
    return token


def _check_labels(labels: dict[str, str]) -> dict[str, str]:
    for name in labels:
        if name in _OWN_LABELS:
            raise ValueError(f"`{name}` is set by driftwatch; choose another name")
        if not re.fullmatch(r"[a-zA-Z_][a-zA-Z0-9_]*", name):
            raise ValueError("must have names of letters, digits and _ that start with no digit")
    return labels


def _at_most_one(settings: Model, *keys: str) -> bool:
    """Whether one of the keys is set."""
    given = [key for key in keys if getattr(settings, key) is not None]
    if len(given) > 1:
        raise ValueError(f"`{given[0]}` and `{given[1]}` are both set; keep one")
    return bool(given)


Mentions = Annotated[TextList, AfterValidator(_check_mentions)]


class SlackRoom(Model):
    """Where in Slack: an incoming webhook, or a channel that the bot posts to."""

    webhook_url: SecretUrl | None = None
    webhook_url_file: ProjectPath | None = None
    channel: Annotated[str | None, BeforeValidator(_check_channel)] = None

    @property
    def is_set(self) -> bool:
        return (self.webhook_url, self.webhook_url_file, self.channel) != (None, None, None)

    @model_validator(mode="after")
    def _one_room(self) -> Self:
        _at_most_one(self, "webhook_url", "webhook_url_file", "channel")
        return self


class NoticeSettings(SlackRoom):
    @model_validator(mode="before")
    @classmethod
    def _says_where(cls, written: Any) -> Any:
        if not (isinstance(written, Mapping) and any(written.values())):
            raise ValueError('must say where: {channel: "#name"} or {webhook_url: ...}')
        return written


class WatchSlackSettings(SlackRoom):
    """A watch's own `slack`. What it leaves out comes from the top-level one."""

    mention: Mentions | None = None
    notices: NoticeSettings | None = None
    reply_text: bool | None = None


class SlackSettings(SlackRoom):
    bot_token: SecretStr | None = None
    bot_token_file: ProjectPath | None = None
    app_token: Annotated[SecretStr, AfterValidator(_check_app_token)] | None = None
    app_token_file: ProjectPath | None = None
    mention: Mentions | None = None
    notices: NoticeSettings | None = None
    reply_text: bool = True
    api_url: Url = SLACK_API_URL

    @property
    def has_bot(self) -> bool:
        return self.bot_token is not None or self.bot_token_file is not None

    @property
    def has_buttons(self) -> bool:
        return self.app_token is not None or self.app_token_file is not None

    @model_validator(mode="after")
    def _can_post(self) -> Self:
        _at_most_one(self, "bot_token", "bot_token_file")
        if _at_most_one(self, "app_token", "app_token_file") and not self.has_bot:
            raise ValueError("`app_token` needs `bot_token`: only the bot's pages can have buttons")
        if not self.is_set:
            raise ValueError("set `webhook_url`, or `bot_token` and `channel`")
        if not self.has_bot and (self.channel or (self.notices and self.notices.channel)):
            raise ValueError(
                "`channel` needs `bot_token`; a webhook posts only to the channel it was made for"
            )
        return self


@dataclass(frozen=True, slots=True)
class SlackStyle:
    """How one watch's messages look, once its own settings are laid over the top-level ones."""

    mention: tuple[str, ...]
    reply_text: bool


class EndpointSettings(Model):
    """An address that takes JSON. It is a secret, since it may hold a key or a password."""

    url: SecretUrl | None = None
    url_file: ProjectPath | None = None
    bearer_token: SecretStr | None = None
    bearer_token_file: ProjectPath | None = None

    @model_validator(mode="after")
    def _one_address(self) -> Self:
        _check_endpoint(self, [self.url] if self.url else [])
        return self


def _check_endpoint(settings: Model, urls: Sequence[SecretStr]) -> None:
    if not _at_most_one(settings, "url", "url_file"):
        raise ValueError("set `url` or `url_file`")
    has_token = _at_most_one(settings, "bearer_token", "bearer_token_file")
    if has_token and any(urlsplit(url.get_secret_value()).username for url in urls):
        raise ValueError("`url` holds a login and a bearer token is set too; keep one")


def _one_or_more(written: Any) -> Any:
    if written == []:
        raise ValueError("must not be an empty list")
    return written if written is None or isinstance(written, list | tuple) else [written]


_ONE_OR_MORE = BeforeValidator(_one_or_more, json_schema_input_type=str | list[str] | None)


class AlertmanagerSettings(Model):
    """One Alertmanager, or each member of a cluster."""

    url: Annotated[tuple[SecretUrl, ...] | None, _ONE_OR_MORE] = None
    url_file: Annotated[tuple[ProjectPath, ...] | None, _ONE_OR_MORE] = None
    bearer_token: SecretStr | None = None
    bearer_token_file: ProjectPath | None = None
    labels: Annotated[dict[str, Label], AfterValidator(_check_labels)] = {}  # noqa: RUF012

    def members(self) -> list["AlertmanagerMember"]:
        shared = {name: value for name, value in self if name not in ("url", "url_file")}
        addresses: list[dict[str, Any]] = [{"url": url} for url in self.url or ()]
        addresses += [{"url_file": file} for file in self.url_file or ()]
        return [AlertmanagerMember.model_construct(**shared, **each) for each in addresses]

    @model_validator(mode="after")
    def _has_addresses(self) -> Self:
        _check_endpoint(self, self.url or ())
        return self


class AlertmanagerMember(EndpointSettings):
    """The settings for one address of `AlertmanagerSettings`."""

    labels: dict[str, str]


class WebhookSettings(EndpointSettings):
    reply_text: bool = True

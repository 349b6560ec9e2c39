"""Keeping secrets out of messages and digests."""

import base64
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from enum import Enum
from itertools import pairwise
from operator import attrgetter
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from driftwatch.records.calls import Identity, Reply, ToolCall

HIDDEN = "[secret]"

_SECRET_NAME = re.compile(
    r"(secret|password|passwd|credentials?|authorization|cookie|token|key|key_?id)$", re.I
)
# Providers quote keys half masked, so the key that we know would not match.
_KEY_SHAPED = re.compile(
    r"\bsk-[\w*.-]{6,}|\b[\w-]{0,20}\*{4,}[\w-]*|(?<=Bearer )[\w.~+/=-]{8,}|(?<=://)[^/\s@]{1,500}(?=@)"
)
_SHORTEST = 4  # anything shorter is a placeholder, and hiding it would garble the message
# What is hidden in a reply must not be a word: it is long, or mixes letters with digits.
_NO_WORD = re.compile(r".{16}|(?=.*\d)(?=.*[A-Za-z]).{7}")
_TOKEN_LENGTH = 16
_parts_of = attrgetter(*(each.name for each in fields(Reply) if each.name != "usage"))


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def hide(text: str, secrets: Iterable[str]) -> str:
    """The text without these secrets, as they stand or as JSON or an address would spell them."""
    forms = {
        form
        for secret in secrets
        if len(secret) >= _SHORTEST
        for form in (secret, json.dumps(secret)[1:-1], quote(secret, safe="", errors="replace"))
    }
    for form in sorted(forms, key=len, reverse=True):
        text = text.replace(form, HIDDEN)
    return text


def hide_in_reply(reply: Reply, secrets: Iterable[str]) -> Reply:
    """A service may echo a key, and injected text can make an agent print one."""
    keys = [secret for secret in secrets if _NO_WORD.match(secret)]
    if not keys:
        return reply
    whole = repr([part for part in _parts_of(reply) if part])
    if all(key not in whole and re.fullmatch(r"[\w.-]+", key) for key in keys):
        return reply  # these have one spelling, so nothing more need be searched
    hidden: Reply = _hidden(reply, keys)
    return hidden


def _hidden(value: Any, keys: list[str]) -> Any:
    if isinstance(value, str):
        return value if isinstance(value, Enum) else hide(value, keys)
    if isinstance(value, dict):
        return {_hidden(name, keys): _hidden(item, keys) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_hidden(item, keys) for item in value)
    if isinstance(value, Reply | ToolCall | Identity):
        parts = {each.name: getattr(value, each.name) for each in fields(value)}
        return type(value)(**{name: _hidden(part, keys) for name, part in parts.items()})
    return value


def hide_keys(text: str) -> str:
    return _KEY_SHAPED.sub(HIDDEN, text)


def origin(url: str) -> str:
    """The part of an address that is safe to show."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def secrets_in_url(url: str) -> Iterator[str]:
    parts = urlsplit(url)
    yield unquote(parts.password or parts.username or "")
    if parts.password:  # as it is sent
        login = unquote(f"{parts.username}:{parts.password}")
        yield base64.b64encode(login.encode()).decode()
    yield from (value for _, value in parse_qsl(parts.query))
    yield from (step for step in parts.path.split("/") if len(step) >= _TOKEN_LENGTH)


def secrets_in_headers(headers: Mapping[str, str]) -> Iterator[str]:
    for name, value in headers.items():
        if name.lower() not in ("accept", "content-type", "user-agent"):
            yield value
            yield value.rpartition(" ")[2]  # the token of `Bearer <token>`


def plain_settings(url: str, headers: Mapping[str, str]) -> set[str]:
    """Those that errors leave out in case they are secret, but that a reply may well hold."""
    parts = urlsplit(url)
    named = [*parse_qsl(parts.query), *headers.items()]
    values = {value for name, value in named if not is_secret_name(name) and not _is_login(name)}
    return {*parts.path.split("/"), *values, *(value.rpartition(" ")[2] for value in values)}


def _is_login(name: str) -> bool:
    return bool(re.search(r"auth|sig(nature)?$|^code$", name, re.I))


def secrets_in_arguments(words: Sequence[str]) -> Iterator[str]:
    """The value in `--api-key VALUE` or `--token=VALUE`."""
    for flag, following in pairwise([*words, ""]):
        name, _, value = flag.partition("=")
        if name.startswith("-") and is_secret_name(name):
            yield value or following


def secrets_in_data(data: Any) -> Iterator[str]:
    """The text under keys such as `api_key`, at any depth."""
    if isinstance(data, dict):
        for key, value in data.items():
            if isinstance(value, str) and is_secret_name(key):
                yield value
            yield from secrets_in_data(value)
    elif isinstance(data, list):
        for item in data:
            yield from secrets_in_data(item)


def without_secrets(data: Any) -> Any:
    """The data less its secrets, so that rotating one does not count as a change of setup."""
    if isinstance(data, dict):
        return {
            key: without_secrets(value)
            for key, value in data.items()
            if not (isinstance(value, str) and is_secret_name(key))
        }
    return [without_secrets(item) for item in data] if isinstance(data, list) else data

"""Keeping secrets out of messages and digests."""

import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

HIDDEN = "[secret]"

_SECRET_NAME = re.compile(
    r"(secret|password|passwd|credentials?|authorization|cookie|token|key|key_?id)$", re.I
)
# Providers quote keys half masked, so the key that we know would not match.
_KEY_SHAPED = re.compile(
    r"\bsk-[\w*.-]{6,}|\b[\w-]{0,20}\*{4,}[\w-]*|(?<=Bearer )[\w.~+/=-]{8,}|(?<=://)[^/\s@]{1,500}(?=@)"
)
_SHORTEST = 4  # anything shorter is a placeholder, and hiding it would garble the message
SHORTEST_KEY = 16  # of those that are hidden in a reply, where a shorter one could be a word
_TOKEN_LENGTH = 16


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


def hide_credentials(text: str, headers: Mapping[str, str], secrets: Container[str]) -> str:
    """A reply without the keys that its request's headers sent, since a service may echo them."""
    sent = (value.rpartition(" ")[2] for name, value in headers.items() if is_secret_name(name))
    keys = [key for key in sent if len(key) >= SHORTEST_KEY and key in secrets]
    return hide(text, keys) if keys else text


def hide_keys(text: str) -> str:
    return _KEY_SHAPED.sub(HIDDEN, text)


def origin(url: str) -> str:
    """The part of an address that is safe to show."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def secrets_in_url(url: str) -> Iterator[str]:
    parts = urlsplit(url)
    yield unquote(parts.password or parts.username or "")
    yield from (value for _, value in parse_qsl(parts.query))
    yield from (step for step in parts.path.split("/") if len(step) >= _TOKEN_LENGTH)


def secrets_in_headers(headers: Mapping[str, str]) -> Iterator[str]:
    for name, value in headers.items():
        if name.lower() not in ("accept", "content-type", "user-agent"):
            yield value
            yield value.rpartition(" ")[2]  # the token of `Bearer <token>`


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

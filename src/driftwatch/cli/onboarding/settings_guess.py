"""A target's settings as far as a URL and a model's name tell them. Nothing is contacted here."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from driftwatch.documents.fields import check_url
from driftwatch.records.faults import UserError
from driftwatch.records.text import excerpt
from driftwatch.targets.providers.anthropic import AnthropicSettings
from driftwatch.targets.providers.gemini import GeminiSettings
from driftwatch.targets.providers.hosts import PRESETS, Host
from driftwatch.targets.providers.openai import OpenAISettings
from driftwatch.targets.secrecy import is_secret_name, origin, secrets_in_data
from driftwatch.targets.values import json_or_text

# A service's reply does not say which key it read, so the question is sent under each usual one.
QUESTION_KEYS = ("input", "question", "query", "message", "prompt", "text")
QUESTION = "{{ input }}"

_PROVIDERS = {
    "openai": OpenAISettings.provider,
    "responses": OpenAISettings.provider,
    "anthropic": AnthropicSettings.provider,
    "gemini": GeminiSettings.provider,
}
_PRESETS: dict[str, Host] = {str(name): host for name, host in PRESETS.items()}
_MODEL_FAMILIES = {
    "openai": r"(ft:)?(gpt-|chatgpt-|o\d)",
    "anthropic": "claude-",
    "gemini": "gemini-",
}
_API_PATHS = {
    "openai": r"/chat/completions$",
    "responses": r"/v1/responses$",
    "anthropic": r"/v1/messages$",
    "gemini": r"/v1beta$|/models/(?P<model>[^/:]+):\w*enerateContent$",
}
# The providers' own SDKs read these, so whoever has set one expects calls to go there.
_ADDRESS_VARIABLES = {
    "openai": "OPENAI_BASE_URL",
    "responses": "OPENAI_BASE_URL",
    "anthropic": "ANTHROPIC_BASE_URL",
    "gemini": "GOOGLE_GEMINI_BASE_URL",
}


@dataclass(frozen=True, slots=True)
class System:
    """What a person says of the system that they want watched. It has a URL, a model, or both."""

    url: str | None = None
    model: str | None = None
    kind: str | None = None
    key_variable: str | None = None
    headers: Sequence[str] = ()
    body: str | None = None


def is_url(text: str) -> bool:
    """`localhost:8080/ask` counts, so that it gets a message and does not become a folder."""
    return bool(re.match(r"(?i)https?://|(localhost|[\d.]{7,15}):\d+(/|$)", text))


def looks_like_a_model(name: str) -> bool:
    provider, slash, _ = name.partition("/")
    return bool(_family(name) or (slash and provider in {*_PROVIDERS, *_PRESETS}))


def guess_settings(system: System) -> dict[str, Any]:
    """The target as a config holds it. A chat kind may still lack its `model`."""
    _refuse_secrets(system)
    target = _at_url(system.url, system) if system.url else _at_provider(system)
    if system.body and target["kind"] != "http":
        raise UserError("--body is for a service of your own; add --kind http, or leave it out")
    if system.key_variable and target["kind"] == "http":
        target["auth"] = {"bearer_token": _reference(system.key_variable)}
    elif system.key_variable:
        target["api_key"] = _reference(system.key_variable)
    if system.headers:
        target["headers"] = dict(map(_header, system.headers))
    return target


def _reference(variable: str) -> str:
    return f"${{{variable}}}"


def _family(model: str) -> str | None:
    return next((kind for kind, start in _MODEL_FAMILIES.items() if re.match(start, model)), None)


def _split_provider(model: str) -> tuple[str | None, str]:
    """The provider or preset that a name starts with or implies, and the model's own name."""
    provider, slash, name = model.partition("/")
    if slash and provider in {*_PROVIDERS, *_PRESETS}:
        return provider, name
    return _family(model), model


def _at_provider(system: System) -> dict[str, Any]:
    written = system.model or ""
    provider, model = _split_provider(written)
    if system.kind == "http":
        raise UserError("--kind http needs the service's URL")
    if system.kind == "litellm" or (not provider and not system.kind and "/" in written):
        return {"kind": "litellm", "model": written}
    if provider in _PRESETS:
        target = {"kind": system.kind or "openai", "preset": provider, "model": model}
        return target | _key_of(_PRESETS[provider])
    if not (kind := system.kind or provider):
        shown = excerpt(written, 80)
        raise UserError(
            f"cannot tell who serves `{shown}`; give the server's URL too, or start the name with "
            f"its provider, as in ollama/{shown}: openai, anthropic, gemini, {', '.join(PRESETS)}"
        )
    target, key = {"kind": kind, "model": model}, _key_of(_PROVIDERS[kind])
    if not os.environ.get(variable := _ADDRESS_VARIABLES[kind]):
        return target | key
    has_key = os.environ.get(_PROVIDERS[kind].key_variable or "")
    return target | {"base_url": _reference(variable)} | (key if has_key else {})


def _key_of(host: Host) -> dict[str, str]:
    return {"api_key": _reference(host.key_variable)} if host.key_variable else {}


def _at_url(url: str, system: System) -> dict[str, Any]:
    parts = urlsplit(url)
    path, model = parts.path.rstrip("/"), system.model
    # Only a provider's own address gets that provider's key without being asked to.
    hosts = {
        name: host
        for name, host in (_PROVIDERS | _PRESETS).items()
        if host.key_variable and origin(host.base_url) == origin(url)
    }
    known = next(iter(hosts), None)
    kind = system.kind or _kind_at(path, known, system)
    if kind == "http":
        return service_settings(url, system)
    if kind == "gemini" and (found := re.search(_API_PATHS[kind], path)) and found["model"]:
        model, parts = model or found["model"], parts._replace(path=path[: found.start()], query="")
    elif kind in ("openai", "responses"):
        base = re.sub(r"/(chat/completions|responses)$", "", path)
        usual = urlsplit(hosts[known].base_url).path if known else "/v1"
        parts = parts._replace(path=base if path else usual)
    if model and kind in ("anthropic", "gemini"):
        model = model.removeprefix(f"{kind}/")
    target = {"kind": kind, "base_url": parts.geturl()} | ({"model": model} if model else {})
    return target | (_key_of(hosts[known]) if known else {})


def _kind_at(path: str, known_host: str | None, system: System) -> str:
    if system.body:
        return "http"
    named = next((kind for kind, end in _API_PATHS.items() if re.search(end, path)), None)
    # /v1/messages and /v1/responses are ordinary names for a service's own routes too.
    if named and (system.model or known_host or named in ("openai", "gemini")):
        return named
    provider = known_host or (_split_provider(system.model or "")[0] if not path else None)
    if provider in ("anthropic", "gemini") and not path.endswith("/openai"):
        return provider
    return "openai" if system.model or known_host or path.endswith("/v1") else "http"


def service_settings(url: str, system: System) -> dict[str, Any]:
    target: dict[str, Any] = {"kind": "http", "url": url}
    if system.body:
        body = json_or_text(system.body)
        if not re.search(r"\{\{.+?\}\}", system.body + url):
            example = '{"question": "{{ input }}"}'
            raise UserError(f"--body must say where the question goes, as in '{example}'")
        target["body"] = body if isinstance(body, dict | list) else system.body
    elif "{{" in url:
        target["method"] = "GET"
    else:
        target["body"] = dict.fromkeys(QUESTION_KEYS, QUESTION)
    return target | ({"model": system.model} if system.model else {})


def _header(written: str) -> tuple[str, str]:
    name, colon, value = written.partition(":")
    if not colon:
        raise UserError("--header must be written as 'Name: value'")
    return name.strip(), value.strip()


def _refuse_secrets(system: System) -> None:
    """The config belongs in version control. No message here repeats what was typed."""
    variable = system.key_variable
    if variable is not None and not (variable.isidentifier() and os.environ.get(variable)):
        raise UserError(
            "--key-env names no environment variable that is set; "
            "export the key, and give the variable's name, without a $"
        )
    try:
        parts = urlsplit(check_url(system.url) if system.url else "")
    except ValueError as error:
        raise UserError(
            f"the URL {error}" if "must" in str(error) else "the URL is not valid"
        ) from None
    given = {
        "the URL": [
            parts.password or parts.username or "",
            *(value for name, value in parse_qsl(parts.query) if is_secret_name(name)),
        ],
        "--header": [
            value
            for name, value in map(_header, system.headers)
            if is_secret_name(name) or "auth" in name.lower()
        ],
        "--body": list(secrets_in_data(json_or_text(system.body or ""))),
    }
    for where, secrets in given.items():
        if any(secret and "${" not in secret and "{{" not in secret for secret in secrets):
            raise UserError(
                f"{where} holds a secret, which would be written into the config; "
                "export it, and write '${NAME}' in its place, in single quotes"
            )

"""Calling a system once, to prove a target's settings and to fill in what they lack."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel

from driftwatch.cli.onboarding.service_shape import reply_paths, wanted_body
from driftwatch.cli.onboarding.settings_guess import System, guess_settings
from driftwatch.documents.validation import validate
from driftwatch.documents.yaml import parse_yaml
from driftwatch.engine.config.variables import Unset, expanded
from driftwatch.records.calls import CallError, Reply, Request, Target
from driftwatch.records.faults import Fault, Place, UserError
from driftwatch.records.text import excerpt, some
from driftwatch.suites.yaml_writing import dump_yaml
from driftwatch.targets.caller import Caller
from driftwatch.targets.client import Client, Response
from driftwatch.targets.conversation import ConversationPlayer
from driftwatch.targets.failures import SendError
from driftwatch.targets.http import HttpSender, HttpSettings
from driftwatch.targets.kinds import TargetSettings, build_target
from driftwatch.targets.pace import Pace
from driftwatch.targets.secrecy import hide
from driftwatch.targets.values import json_or_text, table, tables

_ANY_MODEL = "default"  # for a server that lists no models: many serve one, under any name
_BODY_HINT = """say what it takes with --body '{"question": "{{ input }}"}'"""


class NoAnswerError(Exception):
    """The system gave no reply that a config could be written from."""


@dataclass(frozen=True, slots=True)
class FirstCall:
    target: dict[str, Any]  # as the config is to hold it
    reply: Reply


async def first_call(system: System, question: str) -> FirstCall:
    """The system answers one question. Any other request is a listing, or one that it rejected."""
    target, request = guess_settings(system), Request(question)
    if target["kind"] == "http":
        return await _call_service(target, system, request)
    if "model" not in target:
        model = await _only_model(target)
        if not model and not system.kind and not (system.url or "").endswith("/completions"):
            service = replace(system, kind="http")  # its own route merely ends in /v1
            return await _call_service(guess_settings(service), service, request)
        target["model"] = model or _ANY_MODEL
    return await _call_model(target, request)


async def _call_model(target: dict[str, Any], request: Request) -> FirstCall:
    reply = await _call(build_target(_settings(target), Path.cwd(), Pace(None)), request)
    if isinstance(reply, CallError):
        raise NoAnswerError(_explained(reply, target))
    return FirstCall(target, reply)


async def _call_service(target: dict[str, Any], system: System, request: Request) -> FirstCall:
    reply, response = await _exchange(target, request)
    if response and not system.body and (body := wanted_body(response, target.get("body", {}))):
        target["body"] = body
        reply, response = await _exchange(target, request)
    is_bare = not urlsplit(target["url"]).path.strip("/") and not system.kind and not system.body
    if response and response.status in (404, 405) and is_bare:
        server = guess_settings(replace(system, kind="openai"))
        if model := await _only_model(server):
            return await _call_model(server | {"model": model}, request)
    if response and response.status < 300 and (response.is_stream or isinstance(reply, Reply)):
        target, reply = await _with_reply_paths(target, request, response)
    if isinstance(reply, CallError):
        is_rejected = response and response.status in (400, 415, 422, 500)
        hint = f"; if the request was not what it expects, {_BODY_HINT}" if is_rejected else ""
        raise NoAnswerError(_explained(reply, target) + hint)
    if reply.malformed or not (reply.text.strip() or reply.tool_calls):
        raise NoAnswerError(f"its reply is empty; ask something else with --input, or {_BODY_HINT}")
    return FirstCall(target, reply)


async def _with_reply_paths(
    target: dict[str, Any], request: Request, response: Response
) -> tuple[dict[str, Any], Reply | CallError]:
    """The paths are proved on the response that is at hand, by the code that a run will use."""
    reply: Reply | CallError = CallError("it was not read")
    for done in ({}, {"done": "close"}) if response.is_stream else ({},):
        try:
            paths = reply_paths(response) | done
        except SendError:  # the stream holds an error, which reading it reports
            paths = done
        found = target | ({"reply": paths} if paths else {})
        reply, _ = await _exchange(found, request, replay=response)
        if isinstance(reply, Reply):
            return found, reply
    return target, reply


async def _only_model(target: dict[str, Any]) -> str | None:
    """The model of a server that has one. None if it lists none."""
    if target["kind"] not in ("openai", "responses"):
        raise UserError("name the model with --model")
    parts = urlsplit(target["base_url"])
    url = parts._replace(path=f"{parts.path.rstrip('/')}/models").geturl()
    listing = {"kind": "http", "method": "GET", "url": url, "headers": target.get("headers", {})}
    if "api_key" in target:
        listing["auth"] = {"bearer_token": target["api_key"]}
    reply, response = await _exchange(listing, Request(""))
    if isinstance(reply, CallError):
        if response is None or reply.fatal:
            raise NoAnswerError(_explained(reply, target))
        return None
    listed = tables(table(json_or_text(reply.text)).get("data"))
    names = [model["id"] for model in listed if isinstance(model.get("id"), str)]
    if len(names) > 1:
        choices = some((excerpt(name, 80) for name in names), 20)
        raise UserError(f"the server has several models; choose one with --model: {choices}")
    return names[0] if names else None


class _KeepingClient(Client):
    """It keeps the response that it gets. Given one, it sends nothing and returns that."""

    def __init__(self, response: Response | None) -> None:
        super().__init__()
        self.response = response

    async def fetch(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes | None,
    ) -> Response:
        self.response = self.response or await super().fetch(method, url, headers, body)
        return self.response


class _KeepingSender(HttpSender):
    def __init__(self, settings: HttpSettings, client: _KeepingClient) -> None:
        super().__init__(settings, Path.cwd())
        self._client = client


async def _exchange(
    target: dict[str, Any], request: Request, replay: Response | None = None
) -> tuple[Reply | CallError, Response | None]:
    settings, client = _settings(target), _KeepingClient(replay)
    assert isinstance(settings, HttpSettings)
    sender = _KeepingSender(settings, client)
    reply = await _call(ConversationPlayer(Caller(sender, settings, Pace(None)), sender), request)
    if isinstance(reply, Reply):  # it is printed, so even what only may be secret is hidden
        reply = replace(reply, text=hide(reply.text, sender.secrets))
    return reply, client.response


async def _call(target: Target, request: Request) -> Reply | CallError:
    try:
        return await target.call(request)
    finally:
        await target.aclose()


class _Config(BaseModel, hide_input_in_errors=True):
    target: TargetSettings


def _settings(target: dict[str, Any]) -> TargetSettings:
    """Read from the same YAML that the config gets, with the variables filled in."""
    path = Path("driftwatch.yaml")
    (written,) = parse_yaml(dump_yaml({"target": target | {"retries": 0}}), path)
    unset: list[Unset] = []
    filled = expanded(written, unset)
    if unset:
        raise UserError(f"the environment variable {unset[0].name} is not set; export it first")
    try:
        return validate(_Config, filled, Place(path)).target
    except UserError as error:
        raise UserError(Fault(fault.message) for fault in error.faults) from None


def _explained(error: CallError, target: dict[str, Any]) -> str:
    has_key = "api_key" in target or "auth" in target
    if error.message.startswith(("HTTP 401", "HTTP 403")) and not has_key:
        return f"{error.message}; no key was sent: export it, and name its variable with --key-env"
    if target.get("model") == _ANY_MODEL:
        return f"{error.message}; name the model with --model"
    return error.message

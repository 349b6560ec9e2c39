"""The `http` kind: any service, with a template for the request and paths into the reply."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from driftwatch.documents.fields import JsonData, Label, ProjectPath, Url
from driftwatch.documents.worker import SMALL_TEXT
from driftwatch.records.calls import Reply, Request
from driftwatch.records.digests import digest_of
from driftwatch.targets.auth import Auth, Tokens
from driftwatch.targets.caches import asking_no_cache, refuse_cache_hit
from driftwatch.targets.caller import Sender
from driftwatch.targets.client import Client, Response
from driftwatch.targets.completions import join_chunks, read_completion
from driftwatch.targets.events import DONE, Event, joined_text, read_events
from driftwatch.targets.failures import SendError, refusal
from driftwatch.targets.http_request import HEADER_MARKUP, RequestTemplate
from driftwatch.targets.reply_paths import ReplyPaths, check_path, find, service_error
from driftwatch.targets.secrecy import (
    plain_settings,
    secrets_in_data,
    secrets_in_headers,
    secrets_in_url,
    without_secrets,
)
from driftwatch.targets.settings import CommonSettings, Headers
from driftwatch.targets.values import as_text, json_or_text, stamp_of, table, tables, word

_WEB_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)\b", re.I)
_LAST_EVENTS = {"done", "end", "complete", "message_stop", "message_end", "response.completed"}

Method = Annotated[
    Literal["POST", "GET", "PUT", "PATCH"], BeforeValidator(lambda m: str(m).upper())
]


class HttpReplyPaths(ReplyPaths):
    done: str | None = None
    events: Literal["pieces", "whole"] | None = (
        None  # what each event of a stream holds of the text
    )

    @field_validator("done")
    @classmethod
    def _path_or_name(cls, done: str | None) -> str | None:
        return check_path(done) if done and done.startswith("$") else done


class HttpSettings(CommonSettings):
    kind: Literal["http"]
    url: Url = Field(repr=False)
    method: Method = "POST"
    headers: Headers = Field(default_factory=dict)
    auth: Auth = Field(default_factory=Auth)
    ca_file: ProjectPath | None = None
    body: JsonData = Field(None, repr=False)
    model: Label | None = None
    reply: HttpReplyPaths = Field(default_factory=HttpReplyPaths)

    def files(self, root: Path) -> tuple[Path, ...]:
        return (self.ca_file,) if self.ca_file else ()


class HttpSender(Sender):
    def __init__(self, settings: HttpSettings, root: Path) -> None:
        body = settings.body
        if body is None and settings.method != "GET":
            body = {"input": "{{ input }}"}
        self._settings = settings
        headers = {
            name.title(): value.get_secret_value().strip()
            for name, value in settings.headers.items()
        }
        self._request = RequestTemplate(settings.url, headers, body)
        self._client = Client(settings.ca_file)
        self.requested = settings.model
        self.setup = {"body": digest_of(without_secrets(body)), "reply": settings.reply.digest}
        self.secrets = {
            *secrets_in_url(settings.url),
            *secrets_in_headers(headers),
            *_secrets_beside_markup(headers),
            *secrets_in_data(body),
        }
        self.not_keys = plain_settings(settings.url, headers)
        self._tokens = Tokens(settings.auth, self._client, self.secrets)

    def prepare(self, request: Request) -> tuple[str, dict[str, str], bytes | None]:
        if self._settings.reply.text:  # without it, a stream can still hold chat tool calls
            self._settings.reply.require_tool_calls(request)
        return self._request.fill(request)

    async def start(self) -> None:
        self._client.open()

    async def send(self, request: Request) -> Reply:
        url, headers, body = self.prepare(request)
        if token := await self._tokens.current():
            headers["Authorization"] = f"Bearer {token}"
        response = await self._client.fetch(
            self._settings.method, url, asking_no_cache(headers), body
        )
        if response.status == 401:
            self._tokens.refused(token)
        if response.status >= 400:
            raise refusal(response.status, response.text, response.headers, of_model=False)
        refuse_cache_hit(request, response.headers)
        quick = self._settings.reply.are_linear and len(response.text) < SMALL_TEXT
        return await self.worker.run(lambda: self._read(response), quick=quick)

    def renew_credentials(self) -> bool:
        return self._settings.auth.oauth2 is not None

    async def aclose(self) -> None:
        self._tokens.close()
        await self._client.aclose()

    def _read(self, response: Response) -> Reply:
        paths, text = self._settings.reply, response.text
        if response.is_stream:
            return read_stream(text, paths, self.requested)
        # The content type alone says little: Flask and Express send any text as HTML.
        marked_up = response.content_type == "text/html" and text.lstrip().startswith("<")
        if _WEB_PAGE.match(text) or (paths.text and marked_up):
            raise SendError("the reply is a web page; check `url`, and any login before it", text)
        reply = paths.read(text, self.requested)
        body = reply.body if paths.text else json_or_text(text)
        if paths.text is None and (error := service_error(body, alone=True)):
            raise error
        # Without `created`, as a model's API writes it, `id` may name a document or a customer.
        return replace(reply, stamp=stamp_of(body)) if "created" in table(body) else reply


def _secrets_beside_markup(headers: Mapping[str, str]) -> Iterator[str]:
    """The key in a header such as `Cookie: key=SECRET; chat={{ session }}`."""
    for value in filter(HEADER_MARKUP.search, headers.values()):
        yield from re.findall(r"[^\s=;,:]{8,}", HEADER_MARKUP.sub(" ", value))


def read_stream(stream: str, paths: HttpReplyPaths, requested: str | None) -> Reply:
    events = read_events(stream, of_model=False)
    parsed = [(event, json_or_text(event.data)) for event in events]
    if not any(_ends(event, data, paths.done) for event, data in parsed):
        raise SendError(
            "the event stream broke off before its end; if it was whole, set `reply.done`",
            retry=True,
        )
    documents = [data for _, data in parsed]
    if paths.text is None and any("choices" in table(data) for data in documents):
        return read_completion(join_chunks(documents, ended=True), requested)
    if paths.text is None:
        pieces = [e.data for e, data in parsed if not _is_marker(e, data, paths.done)]
    else:
        pieces = [as_text(piece) for piece in find(paths.text, documents)]
    text, in_doubt = ("".join(pieces), False) if paths.events else joined_text(pieces)
    if paths.events == "whole":
        text = next(filter(None, reversed(pieces)), "")
    reply = paths.read_parts(text, documents, requested)
    if in_doubt:
        hint = "if the stream's last event holds the whole text, set `reply.events: whole`"
        reply = replace(reply, hint=hint)
    if paths.text and not pieces and not reply.tool_calls:
        return replace(reply, text=stream, malformed=f"no event has anything at {paths.text}")
    return reply


def _ends(event: Event, data: Any, done: str | None) -> bool:
    """A stream that a proxy has cut can close as cleanly as a whole one, so it must say so."""
    finished = any(choice.get("finish_reason") for choice in tables(table(data).get("choices")))
    return done == "close" or _is_marker(event, data, done) or (done is None and finished)


def _is_marker(event: Event, data: Any, done: str | None) -> bool:
    if done and done.startswith("$"):
        return event.data == DONE or any(value is not False for value in find(done, [data]))
    fields = table(data)
    names = {event.name, word(fields.get("type")), word(fields.get("event"))}
    if done:
        return event.data in (DONE, done) or done in names
    return event.data == DONE or fields.get("done") is True or bool(names & _LAST_EVENTS)

"""The `reply` setting: paths to the parts of a reply in a service's own JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from driftwatch.documents.fields import Model
from driftwatch.documents.patterns import is_linear, path_environment
from driftwatch.records.calls import Reply, Request
from driftwatch.records.digests import digest_of
from driftwatch.targets.failures import SendError, error_in
from driftwatch.targets.values import (
    amount,
    as_text,
    count,
    identify,
    json_or_text,
    read_tool_call,
    read_usage,
    table,
)

_ERROR_ENVELOPE = re.compile(
    r"errors?(_?\w+)?|code|status(_?code)?|type|message|details?|path|timestamp|\w*id", re.I
)
# The likeliest first, in lower case and without `_` or `-`.
_ANSWER_KEYS = (
    *("answer", "finalanswer", "reply", "response", "outputtext", "generatedtext", "completion"),
    *("output", "text", "content", "result", "message"),
)
_NOT_AN_ANSWER = re.compile(
    r"(source|retrieved)?(chunk|context|document|doc|passage|source|citation|reference)s?"
    r"|input|question|query|prompt|request|history|status|errors?|usage|meta(data)?|debug|trace"
    r"|reasoning(content)?|thinking|thoughts?"
)


@cache
def _compiled(path: str) -> Any:
    import jsonpath

    try:
        return path_environment().compile(path)
    except jsonpath.JSONPathError as error:
        raise ValueError(f"must be a JSONPath, such as $.answer: {error.message}") from None


def check_path(path: str) -> str:
    if "${" not in path:
        _compiled(path)
    return path


JsonPath = Annotated[str, Field(min_length=1), AfterValidator(check_path)]


def find(path: str | None, documents: Sequence[Any]) -> list[Any]:
    """What the path matches in each document, nulls left out."""
    return [
        value
        for document in (documents if path else ())
        if isinstance(document, dict | list)  # the library would parse text as JSON
        for value in _compiled(path).findall(document)
        if value is not None
    ]


class ReplyPaths(Model):
    text: JsonPath | None = None
    context: JsonPath | None = None
    sources: JsonPath | None = None
    tool_calls: JsonPath | None = None
    trace: JsonPath | None = None
    model: JsonPath | None = None
    fingerprint: JsonPath | None = None
    session: JsonPath | None = None
    usage: JsonPath | None = None
    input_tokens: JsonPath | None = None
    output_tokens: JsonPath | None = None
    cost_usd: JsonPath | None = None
    versions: dict[str, JsonPath] = Field(default_factory=dict)

    @property
    def digest(self) -> str:
        """Of the paths that decide what is graded."""
        return digest_of([self.text, self.context, self.sources, self.tool_calls, self.trace])

    @cached_property
    def are_linear(self) -> bool:
        paths = [path for _, path in self if isinstance(path, str)]
        return all(map(is_linear, [*paths, *self.versions.values()]))

    def require_tool_calls(self, request: Request) -> None:
        if request.script and request.script.tool_results and not self.tool_calls:
            raise SendError("the case has `tool_results`; set the target's `reply.tool_calls`")

    def read(self, output: str, requested: str | None) -> Reply:
        """The reply in one whole output. Output that lacks the text is malformed."""
        body = json_or_text(output)
        reply = self.read_parts(output, [body], requested)
        if self.text is None:
            return reply
        texts = find(self.text, [body])
        if texts in ([], [""]) and (error := service_error(body, alone=False)):
            raise error
        if not isinstance(body, dict | list):
            return replace(reply, malformed="the reply is not a JSON object")
        if not texts and not reply.tool_calls:
            return replace(reply, body=body, malformed=f"the reply has nothing at {self.text}")
        return replace(reply, text="".join(map(as_text, texts)), body=body)

    def read_parts(self, text: str, documents: Sequence[Any], requested: str | None) -> Reply:
        """All but the text, from one document or from each event of a stream."""

        def last(path: str | None) -> Any:
            return next(reversed(find(path, documents)), None)

        def items(path: str | None) -> list[Any]:
            found = find(path, documents)
            return [item for v in found for item in (v if isinstance(v, list) else [v])]

        used = read_usage({k: v for u in items(self.usage) for k, v in table(u).items()})
        versions = {name: last(path) for name, path in self.versions.items()}
        return Reply(
            text,
            identify(requested, items(self.model), last(self.fingerprint)),
            replace(
                used,
                input_tokens=count(
                    last(self.input_tokens) if self.input_tokens else used.input_tokens
                ),
                output_tokens=count(
                    last(self.output_tokens) if self.output_tokens else used.output_tokens
                ),
                cost_usd=amount(last(self.cost_usd) if self.cost_usd else used.cost_usd),
            ),
            tool_calls=tuple(map(read_tool_call, items(self.tool_calls))),
            trace="\n".join(map(as_text, items(self.trace))) or None,
            context=tuple(map(as_text, items(self.context))),
            sources=tuple(map(as_text, items(self.sources))),
            versions={name: as_text(v) for name, v in versions.items() if v is not None} or None,
            session=None if (session := last(self.session)) is None else as_text(session),
        )


def likely_text_path(body: Any) -> str | None:
    """The JSONPath that most likely holds the answer in a service's JSON, if any does.

    It prefers the likeliest of the usual keys, and failing those the longest text of several words.
    """
    rank = {key: place for place, key in enumerate(_ANSWER_KEYS)}
    found = [
        (rank.get(key, len(rank)), -len(text), path)
        for path, key, text in (_texts(body, "$", "") if isinstance(body, dict | list) else ())
        if key in rank or " " in text.strip()
    ]
    return min(found)[2] if found else None


def _texts(value: Any, path: str, key: str) -> Iterator[tuple[str, str, str]]:
    """The path, key and text of each text that is not a source, a question or a status."""
    if isinstance(value, str):
        yield path, key, value
    elif isinstance(value, list) and value:
        index = -1 if "role" in table(value[-1]) and len(value) > 1 else 0  # a chat's last message
        yield from _texts(value[index], f"{path}[{index}]", key)
    elif isinstance(value, dict):
        for name, item in value.items():
            plain = re.sub(r"[\W_]", "", name).lower()
            if not _NOT_AN_ANSWER.fullmatch(plain):
                is_word = re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII)
                step = f".{name}" if is_word else f"[{json.dumps(name)}]"
                yield from _texts(item, path + step, plain)


def service_error(body: Any, *, alone: bool) -> SendError | None:
    """The error that a service's JSON reports. `alone`: only where it holds nothing else."""
    fields = table(body)
    if not (fields.get("error") or fields.get("errors") or fields.get("status") == "error"):
        return None
    if alone and any(v and not _ERROR_ENVELOPE.fullmatch(key) for key, v in fields.items()):
        return None
    said = fields["error"] if isinstance(fields.get("error"), dict) else fields
    return error_in({"error": said}, of_model=False)

"""What a span or a log record says, in the conventions of each instrumentation."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from driftwatch.records.traffic import Level
from driftwatch.traffic.log_records import feedback_of
from driftwatch.traffic.messages import Entry, decoded
from driftwatch.traffic.personal import names_someone

NO_TEXT = (
    "model calls arrive with no text; set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT="
    "span_only in the service (for opentelemetry-instrumentation-openai-v2, `true`, and export "
    "its logs too)"
)

_TRACELOOP = "traceloop.association.properties."
_VERCEL = "ai.telemetry.metadata."
_INPUTS = (
    *("gen_ai.input.messages", "ai.prompt.messages", "input.value", "ai.prompt", "gen_ai.prompt"),
    *("traceloop.entity.input", "langfuse.trace.input", "langfuse.observation.input"),
)
_REPLIES = (
    *("gen_ai.output.messages", "ai.response.text", "output.value", "gen_ai.completion"),
    *("traceloop.entity.output", "langfuse.trace.output", "langfuse.observation.output"),
)
_SESSIONS = (
    *("gen_ai.conversation.id", "session.id", "langfuse.session.id"),
    *(f"{_TRACELOOP}session_id", f"{_TRACELOOP}chat_id", f"{_VERCEL}sessionId"),
)
_USERS = (
    *("user.id", "enduser.id", "langfuse.user.id", f"{_TRACELOOP}user_id", f"{_VERCEL}userId"),
    *("gen_ai.user", "llm.user", "user.email", "user.name"),
)
_PERSONAL = (*_USERS, "user.full_name", f"{_TRACELOOP}user_name", f"{_TRACELOOP}user_email")
_KINDS = (
    *("openinference.span.kind", "traceloop.span.kind", "gen_ai.operation.name"),
    *("llm.request.type", "ai.operationId", "langfuse.observation.type"),
)
_MODEL_KIND = re.compile(r"llm|chat|.*completion|generat(ion|e_content)|.*\.do(generate|stream)")
_ASIDE_KIND = re.compile(r"tool|embed|retriev|rerank|guardrail|evaluator")  # no customer's words
_NUMBERED = re.compile(
    r"(?:llm\.(in|out)put_messages|gen_ai\.(prompt|completion))\.(\d{1,6})\.(?:message\.)?"
    r"(role|content|tool_calls|contents\.\d+\.message_content\.text)(?:\.|$)"
)
_MESSAGE_EVENT = re.compile(r"gen_ai\.(\w+)\.message")
_FROM_A_CUSTOMER = re.compile("feedback|thumb|user|csat", re.I)


@dataclass(slots=True)
class Span:
    """A span; or a span's event or a log record, which has the span's ids and an `event` name."""

    trace: str
    id: str
    time: float | None
    attributes: dict[str, Any]
    is_root: bool = False
    event: str | None = None
    body: Any = None


@dataclass(slots=True)
class Read:
    entries: list[Entry] = field(default_factory=list)
    without_text: int = 0  # model calls


def read_spans(spans: Iterable[Span]) -> Read:
    read, events, calls = Read(), defaultdict(list), 0
    for span in spans:
        if span.event == "gen_ai.choice" or _MESSAGE_EVENT.fullmatch(span.event or ""):
            events[span.trace, span.id or calls].append(span)
            calls += span.event == "gen_ai.choice"  # with tracing off, only the order joins them
            continue
        entry = _entry(span)
        if entry.level == Level.MODEL and span.event is None and not (entry.asked or entry.reply):
            read.without_text += 1
        read.entries.append(entry)
    read.entries += map(_from_events, events.values())
    read.entries = [
        each
        for each in read.entries
        if any((each.asked, each.reply, each.session, each.personal, each.feedback))
        or each.used_tools
    ]
    return read


def _entry(span: Span) -> Entry:
    attributes = span.attributes
    kinds = [str(attributes[name]).lower() for name in _KINDS if name in attributes]
    numbered_input, numbered_reply = _numbered(attributes)
    level = Level.REQUEST if span.is_root else Level.STEP
    if span.event is not None or any(map(_MODEL_KIND.fullmatch, kinds)):
        level = Level.MODEL
    entry = Entry(span.trace, span.time, level=level, span=span.id or "-", source=attributes)
    entry.session, entry.user = _first(attributes, _SESSIONS), _first(attributes, _USERS)
    entry.personal = [value for name in _PERSONAL if (value := _first(attributes, [name]))]
    if _FROM_A_CUSTOMER.search(str(attributes.get("gen_ai.evaluation.name", ""))):
        scores = (attributes.get(f"gen_ai.evaluation.score.{each}") for each in ("label", "value"))
        entry.feedback = next(filter(None, (feedback_of(each)[0] for each in scores)), 0)
    entry.used_tools = (
        any("tool" in kind for kind in kinds) or "ai.response.toolCalls" in attributes
    )
    if not any(map(_ASIDE_KIND.search, kinds)):
        # The whole forms come first: a span keeps 128 attributes, so numbered ones may be lost.
        for given in filter(None, [*map(attributes.get, _INPUTS), numbered_input]):
            if not entry.asked:
                entry.hear(given)
        for given in filter(None, [numbered_reply, *map(attributes.get, _REPLIES)]):
            if not entry.reply:
                entry.answer(given)
    return entry


def _numbered(attributes: dict[str, Any]) -> tuple[list[Any], list[Any]]:
    """The input and output messages, where each field of each is an attribute."""
    sides: tuple[dict[int, Any], dict[int, Any]] = ({}, {})
    for name, value in attributes.items():
        if found := _NUMBERED.match(name):
            is_reply = (found[1] or found[2]) in ("out", "completion")
            role = "assistant" if is_reply else "user"
            message = sides[is_reply].setdefault(int(found[3]), {"role": role, "content": []})
            if found[4].startswith("content"):
                message["content"].append(_parts_or_text(value))
            else:
                message[found[4]] = value
    inputs, replies = ([side[number] for number in sorted(side)] for side in sides)
    return inputs, replies[:1]


def _parts_or_text(value: Any) -> Any:
    return decoded(value) if isinstance(value, str) and value.startswith('[{"') else value


def _from_events(events: list[Span]) -> Entry:
    """One model call, where each message is a log record."""
    first, messages = events[0], []
    entry = Entry(first.trace, first.time, level=Level.MODEL, span=first.id or "-")
    for each in events:
        body = decoded(each.body or each.attributes.get("gen_ai.event.content") or each.attributes)
        body = body if isinstance(body, dict) else {"content": body}
        if role := _MESSAGE_EVENT.fullmatch(each.event or ""):
            messages.append({**body, "role": role[1]})
        elif not entry.reply:
            entry.answer([{**body, "role": "assistant"}])
    entry.hear(messages)
    entry.source = messages
    return entry


def _first(attributes: dict[str, Any], names: Iterable[str]) -> str:
    for name in names:
        if type(value := attributes.get(name)) in (str, int) and names_someone(str(value)):
            return str(value)
    return ""

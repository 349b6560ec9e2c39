"""What a service's response shows: where its answer is, or which request it wants instead."""

import re
from collections.abc import Sequence
from functools import reduce
from typing import Any

from driftwatch.cli.onboarding.settings_guess import QUESTION
from driftwatch.targets.client import Response
from driftwatch.targets.events import read_events
from driftwatch.targets.reply_paths import likely_text_path
from driftwatch.targets.values import json_or_text, table, tables

_CONTEXT_KEYS = ("context", "contexts", "chunks", "passages", "documents", "source_documents")
_PASSAGE_KEYS = ("text", "content", "page_content")
_SOURCE_KEYS = ("sources", "citations", "references")
_ID_KEYS = ("id", "doc_id", "document_id", "source", "url")
_CALL_KEYS = ("tool_calls", "toolCalls", "function_calls")
_VERSION = re.compile(r"(?ai)\w*(version|release|revision|build|commit)")
_QUOTED_NAME = r"""['"`]([A-Za-z_]\w{0,63})['"`]"""
_MISSING = re.compile(
    rf"(?:missing|required)[a-z :]{{0,30}}{_QUOTED_NAME}"
    rf"|{_QUOTED_NAME}[a-z ]{{0,12}} (?:required|missing)"
    r"|^(\w{1,64}) is (?:required|missing)"
    r"|missing (?:required )?(?:field|parameter|key):? (\w{1,64})",
    re.I,
)
_CONVERSATION_ID = re.compile(r"(?i)(session|conversation|thread|chat|user)_?id|session")


def reply_paths(response: Response) -> dict[str, Any]:
    """The `reply` setting for a service that responds like this. Empty for plain text."""
    if response.is_stream:
        events = [json_or_text(event.data) for event in read_events(response.text, of_model=False)]
        body: Any = reduce(_joined, (event for event in events if isinstance(event, dict)), {})
        if "choices" in body:
            return {}  # chat completions, which are read with no paths
    else:
        body = json_or_text(response.text)
    if not (text := likely_text_path(body)):
        return {}
    paths: dict[str, Any] = {"text": text}
    fields = table(body)
    if context := _list_path(fields, _CONTEXT_KEYS, _PASSAGE_KEYS, _CONTEXT_KEYS):
        paths["context"] = context
    if sources := _list_path(fields, (*_SOURCE_KEYS, *_CONTEXT_KEYS), _ID_KEYS, _SOURCE_KEYS):
        paths["sources"] = sources
    if calls := next((key for key in _CALL_KEYS if isinstance(fields.get(key), list)), None):
        paths["tool_calls"] = f"$.{calls}"
    if versions := [
        k for k, v in fields.items() if _VERSION.fullmatch(k) and isinstance(v, str | int)
    ]:
        paths["versions"] = {key: f"$.{key}" for key in versions}
    if isinstance(fields.get("model"), str):
        paths["model"] = "$.model"
    if isinstance(fields.get("usage"), dict):
        paths["usage"] = "$.usage"
    return paths


def _joined(earlier: Any, later: Any) -> Any:
    """Two events of a stream as one. Its pieces of text join up, and then read as an answer."""
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: _joined(earlier.get(key), value) for key, value in later.items()}
    if isinstance(earlier, str) and isinstance(later, str):
        return (earlier + later)[:10_000]
    return earlier if later is None else later


def _list_path(
    fields: dict[str, Any], keys: Sequence[str], inner_keys: Sequence[str], bare_keys: Sequence[str]
) -> str | None:
    """The path to one field of each item of a list. Under `bare_keys`, the items may be texts."""
    for key in keys:
        items = fields.get(key)
        first = items[0] if isinstance(items, list) and items else items
        if isinstance(first, str) and key in bare_keys:
            return f"$.{key}"
        inner = next((name for name in inner_keys if name in table(first)), None)
        if inner and isinstance(items, list):
            return f"$.{key}[*].{inner}"
    return None


def wanted_body(response: Response, sent: dict[str, str]) -> dict[str, str] | None:
    """The body to send instead, where a rejection names the fields that it lacks or refuses."""
    if response.status not in (400, 422):
        return None
    missing, refused = _fields_named(json_or_text(response.text))
    ids = {name: "{{ session }}" for name in missing if _CONVERSATION_ID.fullmatch(name)}
    others = [name for name in missing if name not in ids and name not in sent]
    if others == ["messages"]:
        return {"messages": "{{ messages }}"} | ids
    if len(others) > 1:
        return None  # there is no telling which of them takes the question
    keys = others or [key for key in sent if key not in refused]
    body = dict.fromkeys(keys, QUESTION) | ids
    return body if keys and body != sent else None


def _fields_named(error: Any) -> tuple[list[str], list[str]]:
    """Those that are missing, and those that are refused."""
    details = table(error).get("detail")
    if isinstance(details, list):  # FastAPI
        named = [
            (str(detail["loc"][1]), "missing" in str(detail.get("type")))
            for detail in tables(details)
            if isinstance(detail.get("loc"), list) and detail["loc"][:-1] == ["body"]
        ]
        return [n for n, lacks in named if lacks], [n for n, lacks in named if not lacks]
    said = (table(error).get(key) for key in ("error", "message", "detail"))
    sentence = next(filter(None, said), error)
    text = str(table(sentence).get("message", sentence))[:2000]
    missing = [next(filter(None, groups)) for groups in _MISSING.findall(text)]
    return list(dict.fromkeys(missing)), []

"""Reading a chat-completions request, for the kinds that translate it.

They take `params` and `tools` in OpenAI's form, so that a config can move between kinds.
"""

import re
from collections.abc import Mapping
from typing import Any

from driftwatch.targets.values import as_text, json_or_text, table, tables, word

SYSTEM_ROLES = ("system", "developer")


def rename(body: dict[str, Any], names: Mapping[str, str]) -> None:
    for old, new in names.items():
        if old in body:
            body.setdefault(new, body.pop(old))


def add_within(body: dict[str, Any], key: str, values: Mapping[str, Any]) -> None:
    """Add to a nested parameter. What the user wrote there stays, and is not edited in place."""
    body[key] = {**values, **table(body.get(key))}


def listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def function_of(tool: dict[str, Any]) -> dict[str, Any] | None:
    """A function's name, description and parameters; None for a tool that the provider runs."""
    if tool.get("type") != "function":
        return None
    return dict(table(tool.get("function"))) or {k: v for k, v in tool.items() if k != "type"}


def chosen_function(tool_choice: Any) -> str:
    """The function that `tool_choice` names, if it names one."""
    return word(table(table(tool_choice).get("function")).get("name"))


def schema_of(response_format: Any) -> Any:
    return table(table(response_format).get("json_schema")).get("schema")


def parts_of(message: dict[str, Any]) -> list[dict[str, Any]]:
    """A message's content as parts. Empty text is left out, since providers refuse it."""
    content = message.get("content")
    if not (parts := tables(content)):
        parts = [{"type": "text", "text": "" if content in (None, []) else as_text(content)}]
    return [part for part in parts if part.get("type") != "text" or part.get("text")]


def text_of(message: dict[str, Any]) -> str:
    return "\n".join(word(part.get("text")) for part in parts_of(message))


def address_of(part: dict[str, Any]) -> str:
    """The web address or data URL of an image or a file; "" for any other part."""
    image = part.get("image_url")
    return word(table(image).get("url") or image or table(part.get("file")).get("file_data"))


def inline_data(address: str) -> tuple[str, str] | None:
    """The media type and the base64 text of a data URL."""
    found = re.match(r"data:([^;,]+);base64,", address)
    return (found[1], address[found.end() :]) if found else None


def calls_of(message: dict[str, Any]) -> list[tuple[str, str, Any]]:
    """The id, name and arguments of each tool call in an assistant's message."""
    calls = [(call, table(call.get("function"))) for call in tables(message.get("tool_calls"))]
    return [
        (word(call.get("id")), word(function.get("name")), function.get("arguments"))
        for call, function in calls
    ]


def as_object(arguments: Any) -> dict[str, Any]:
    return table(json_or_text(arguments) if isinstance(arguments, str) else arguments)

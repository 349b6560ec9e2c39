"""promptfoo's prompts that are chats: a list of messages, perhaps with a loop over a history."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from driftwatch.documents.json import parse_json
from driftwatch.records.faults import UserError
from driftwatch.records.text import excerpt
from driftwatch.suites.case_model import is_message
from driftwatch.suites.importing.conversion import NotCarriedError
from driftwatch.suites.importing.promptfoo_files import filled_throughout

REAL_HISTORY = "_conversation"  # promptfoo's variable for the earlier tests and their replies

_LOOP = re.compile(r"\{%-?\s*(?:for\s[^%]{1,200}\sin\s+(\w+)|endfor)\s*-?%\}")
_DUMPED = re.compile(r"\{\{\s*([\w.]+)\s*\|\s*dump\s*(?:\|\s*safe\s*)?\}\}")


@dataclass(frozen=True)
class ChatPrompt:
    # Each is a message whose content is a template, or the name of a variable that holds messages.
    parts: tuple[Mapping[str, Any] | str, ...]

    @classmethod
    def of_data(cls, data: Any) -> "ChatPrompt | None":
        is_chat = isinstance(data, list) and any(map(is_message, data))
        if is_chat and all(is_message(part) or isinstance(part, str) for part in data):
            return cls(tuple(data))
        return None

    @classmethod
    def of_text(cls, template: str) -> "ChatPrompt | None":
        """Loops are not run. Each is taken to write out the messages of its variable."""
        if lone := _DUMPED.fullmatch(template.strip()):
            return cls((lone[1],)) if re.search("messages|history|conversation", lone[1]) else None
        text = _DUMPED.sub(r'"{{ \1 }}"', _with_loops_named(template))
        try:
            data = parse_json(re.sub(r",\s*\]\s*\Z", "]", text), Path())
        except UserError:
            return None
        if isinstance(data, list) and len(data) == 1 and text != template and not is_message(*data):
            return cls((str(data[0]),))
        return cls.of_data(data)

    def as_settings(self) -> dict[str, Any] | None:
        """The target's `system` and `prompt`, or None if the chat holds more than those."""
        parts = [part for part in self.parts if part != REAL_HISTORY]
        messages = [part for part in parts if not isinstance(part, str)]
        roles = [message["role"] for message in messages if isinstance(message.get("content"), str)]
        if len(roles) != len(parts) or roles not in (["user"], ["system", "user"]):
            return None
        keys = {"system": "system", "user": "prompt"}
        return {keys[message["role"]]: message["content"] for message in messages}

    def messages(self, variables: Mapping[str, Any]) -> list[Any]:
        """What one test sends, apart from the real history."""
        messages: list[Any] = []
        for part in self.parts:
            if not isinstance(part, str):
                messages.append(filled_throughout(part, variables))
            elif part != REAL_HISTORY:
                messages += _history(part, variables.get(part))
        return messages


def _with_loops_named(template: str) -> str:
    """The text with each outermost loop replaced by its variable's name, as an item of a list."""
    kept, depth, end = [], 0, 0
    for tag in _LOOP.finditer(template):
        if tag[1] and not depth:
            kept += [template[end : tag.start()], f'"{tag[1]}",']
        depth += 1 if tag[1] else -1
        end = tag.end()
    return "".join([*kept, template[end:]])


def _history(name: str, value: Any) -> list[Any]:
    """Messages are written in full, or in short as `user: text`."""
    if isinstance(value, str):  # a cell of a sheet, or a file
        try:
            value = parse_json(value, Path())
        except UserError:
            value = None
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise NotCarriedError(f"the prompt needs `{excerpt(name, 80)}` to be a list of messages")
    return [
        message
        for item in value
        for message in (
            [item] if is_message(item) else [{"role": k, "content": v} for k, v in item.items()]
        )
    ]

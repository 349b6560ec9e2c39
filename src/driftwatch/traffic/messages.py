"""What was said, from the many shapes in which logs and traces hold it."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from driftwatch.records.traffic import ASSISTANT, USER, Level, Said

INPUT_NAMES = (
    *("input", "messages", "question", "query", "usermessage", "userinput", "userquery"),
    *("prompt", "utterance", "inputs", "contents", "request", "message", "text"),
)
REPLY_NAMES = (
    *("output", "reply", "answer", "response", "completion", "assistantmessage", "botresponse"),
    *("outputs", "outputtext", "choices", "candidates", "result"),
)

ROLES = dict.fromkeys(("user", "human", "customer"), USER) | dict.fromkeys(
    ("assistant", "ai", "model", "bot", "agent"), ASSISTANT
)
_REPLY_WRAPPERS = (*REPLY_NAMES, "messages")
_TOOL_WORDS = ("tool", "function")
_DEEPEST = 8
_HIDDEN = "__REDACTED__"
# A prompt that ends with the question, after retrieved passages or instructions.
_LABEL = re.compile(r"\n(?:(?:user|customer)(?:'s)? )?(?:question|query|user|customer): ?", re.I)
_TAGGED = re.compile(r"<(question|query|user_\w+)>([^<]+)</\1>")
_CUE = re.compile(r"\n(?:helpful )?(?:answer|assistant):\s*\Z", re.I)


@dataclass(slots=True)
class Entry:
    """What one line of a log, or one span, says. Its text is still as the customer wrote it."""

    request: str = ""  # the id of the request or trace
    time: float | None = None
    asked: tuple[Said, ...] = ()
    reply: str = ""
    level: int = Level.REQUEST
    span: str = ""
    place: str = ""  # in its file, where it has neither an id nor a time
    session: str = ""
    user: str = ""
    personal: list[str] = field(default_factory=list)  # the values of its user fields
    source: Any = None  # all of the line or span, as it came
    feedback: int = 0
    rating: float | None = None  # the feedback's number, in a field whose 1 may mean one star
    used_tools: bool = False
    is_chat: bool = False  # a later request may repeat its messages
    history: int = 0  # how many of `asked` came before the model's last turn ended

    def hear(self, given: Any) -> None:
        """Take the input: text, chat messages, or an object that holds either."""
        given = inside(given, INPUT_NAMES)
        if isinstance(given, dict):
            given = [given] if _is_message(given) else _longest_text(given)
        if not (isinstance(given, list) and any(map(_is_message, given))):
            text = text_of(given)
            self.asked = ((USER, text),) if text else ()
            return
        self.is_chat, asked = True, []
        for message in filter(_is_message, given):
            role, text = ROLES.get(_role(message)), text_of(message)
            self.used_tools |= _calls_tools(message)
            if role and text:
                asked.append((role, unwrapped(text) if role == USER else text))
            if role == ASSISTANT:
                self.history = len(asked)
        self.asked = tuple(asked)

    def answer(self, given: Any) -> None:
        given = inside(given, _REPLY_WRAPPERS)
        if isinstance(given, list) and given and _is_message(given[-1]):
            self.used_tools |= any(map(_calls_tools, given))
            given = given[-1]
        elif isinstance(given, list) and given and "index" in _table(given[0]):
            given = given[0]  # the first of several choices
        self.used_tools |= _calls_tools(given)
        self.reply = text_of(given)
        if not self.reply and isinstance(given, dict) and not self.used_tools:
            self.reply = "" if _is_message(given) else _longest_text(given)


def plain_name(name: object) -> str:
    """One spelling for `user_id`, `userId` and `User ID`."""
    return "".join(filter(str.isalnum, str(name))).lower()


def decoded(value: Any) -> Any:
    """Exports and spans hold JSON as text."""
    if isinstance(value, str) and value[:1] in ("{", "[", '"'):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value


def text_of(value: Any, depth: int = 0) -> str:
    """The words of a message, a part or a list of parts. Reasoning and tool calls have none."""
    if isinstance(value, str):
        return "" if value == _HIDDEN else value.strip()
    if isinstance(value, list) and depth < _DEEPEST:
        return "\n".join(filter(None, (text_of(each, depth + 1) for each in value)))
    if isinstance(value, dict) and depth < _DEEPEST:
        kind = str(value.get("type", ""))
        if not any(word in kind for word in (*_TOOL_WORDS, "reason", "think", "blob", "image")):
            inner = (value.get(name) for name in ("content", "parts", "text", "message"))
            return text_of(next(filter(None, inner), None), depth + 1)
    return ""


def unwrapped(prompt: str) -> str:
    """The question within a prompt's template, where the template marks it."""
    if tagged := _TAGGED.search(prompt):
        return tagged[2].strip() or prompt
    *before, last = _LABEL.split(prompt)
    return (_CUE.sub("", last).strip() or prompt) if before else prompt


def inside(value: Any, names: Iterable[str]) -> Any:
    for _ in range(_DEEPEST):
        value = decoded(value)
        if not isinstance(value, dict) or _is_message(value):
            break
        fields = {plain_name(name): item for name, item in value.items()}
        inner = (fields.get(name) for name in (*names, "kwargs", "args", "body"))
        if not (found := next(filter(None, inner), None)):
            break
        value = found
    return value


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _longest_text(fields: dict[str, Any]) -> str:
    return text_of(max((v for v in fields.values() if isinstance(v, str)), key=len, default=""))


def _role(message: dict[str, Any]) -> str:
    return str(message.get("role") or message.get("type") or "").lower()


def _is_message(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    return "role" in value or _role(value) in ROLES or _role(value).startswith(_TOOL_WORDS)


def _calls_tools(value: Any, depth: int = 0) -> bool:
    if isinstance(value, list) and depth < _DEEPEST:
        return any(_calls_tools(each, depth + 1) for each in value)
    if not isinstance(value, dict) or depth >= _DEEPEST:
        return False
    return (
        _role(value).startswith(_TOOL_WORDS)
        or any(value.get(name) for name in ("tool_calls", "function_call", "functionCall"))
        or any(_calls_tools(value.get(name), depth + 1) for name in ("content", "parts", "message"))
    )

"""One record of a log or of a Langfuse export, read by the usual names of its fields."""

import math
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from driftwatch.records.text import excerpt, some
from driftwatch.records.traffic import ASSISTANT, HAPPY, UNHAPPY, USER, Level
from driftwatch.targets.reply_paths import find
from driftwatch.traffic.messages import INPUT_NAMES, REPLY_NAMES, Entry, decoded, plain_name
from driftwatch.traffic.personal import names_someone

# For each part, its usual names, the likeliest first.
_NAMES = {
    "input": INPUT_NAMES,
    "reply": REPLY_NAMES,
    "id": ("id", "requestid", "messageid", "traceid", "uuid"),
    "trace": ("traceid",),
    "time": ("time", "timestamp", "ts", "starttime", "createdat", "created", "datetime", "date"),
    "user": ("userid", "customerid", "user", "customer", "enduser", "username", "email"),
    "session": ("sessionid", "conversationid", "threadid", "chatid", "session", "conversation"),
    "feedback": ("feedback", "userfeedback", "thumbs", "vote", "rating", "helpful", "csat"),
    "tools": ("toolcalls", "toolsused", "toolscalled"),
    "nested": ("metadata", "request", "body", "data", "extra", "context"),
}
_PERSONAL = {
    f"{whose}{what}"
    for whose in ("", "user", "customer")
    for what in ("name", "fullname", "firstname", "lastname", "email", "phone", "address")
} | set(_NAMES["user"])
_GOOD = {"up", "thumbsup", "good", "positive", "like", "liked", "helpful", "yes", "true", "happy"}
_BAD = {"down", "thumbsdown", "bad", "negative", "dislike", "disliked", "unhelpful", "no", "false"}
_BAD |= {"nothelpful", "unhappy"}
_LANGFUSE_LEVELS = {"GENERATION": Level.MODEL} | dict.fromkeys(
    ("SPAN", "AGENT", "CHAIN", "TOOL", "RETRIEVER", "EVENT", "GUARDRAIL", "EMBEDDING"), Level.STEP
)
_EARLIEST = 1e8  # a smaller number is a spreadsheet's day, or a date such as 20261230
_LATEST = datetime(9000, 1, 1, tzinfo=UTC).timestamp()


class UnreadableError(ValueError):
    """Its message names fields, and quotes no value."""


def entry_of(record: Any, paths: Mapping[str, str]) -> Entry | None:
    """None for a record that is not about a customer, such as a judge's score."""
    if not isinstance(record, dict):
        raise UnreadableError("it is not a JSON object")
    found, personal = _parts(record)
    for part, path in paths.items():
        found[part] = next(iter(find(path, [record])), None)
    if "input" not in found and "trace" in found and {"source", "value"} <= record.keys():
        return _score(record, _label(found["trace"]))
    entry = Entry(_label(found.get("id")), time_of(found.get("time")))
    entry.session, entry.user = _label(found.get("session")), _label(found.get("user"))
    entry.personal = [*personal, *_texts(found.get("user"))]
    entry.feedback = feedback_of(found.get("feedback"), stars=bool(found.get("stars")))
    entry.used_tools = bool(decoded(found.get("tools")))
    entry.hear(found.get("input"))
    entry.answer(found.get("reply"))
    if not entry.reply and entry.asked[1:] and entry.asked[-1][0] == ASSISTANT:
        entry.asked, entry.reply = entry.asked[:-1], entry.asked[-1][1]
        replies = [n for n, (role, _) in enumerate(entry.asked, 1) if role == ASSISTANT]
        entry.history = max(replies, default=0)
    if "trace" in found and (kind := str(record.get("type"))) in _LANGFUSE_LEVELS:
        return _observation(entry, record, _label(found["trace"]), kind)
    has_words = any(role == USER for role, _ in entry.asked)
    if not has_words and not (entry.feedback and (entry.request or entry.session)):
        if "input" not in found and (names := _input_names(record)):
            raise UnreadableError(f"its {_shown(names[0])} is empty")
        raise UnreadableError(
            f"no customer's message is in the fields {some(map(_shown, record), 12)}; "
            "say where it is with `traffic: {paths: {input: $.FIELD, reply: $.FIELD}}`"
        )
    return entry


def input_of(record: dict[str, Any]) -> Any:
    """The input as it was logged."""
    return _parts(record)[0].get("input")


def time_of(value: Any) -> float | None:
    """From ISO 8601, which is in UTC unless it says, or from seconds down to nanoseconds."""
    if value is None or value == "":
        return None
    try:
        if isinstance(value, str) and not value.replace(".", "", 1).isdecimal():
            at = datetime.fromisoformat(value.strip().removesuffix(" UTC").replace("/", "-"))
            return (at if at.tzinfo else at.replace(tzinfo=UTC)).timestamp()
        seconds = float(value)
        while _LATEST < seconds < math.inf:
            seconds /= 1000
        if seconds == 0 or _EARLIEST <= seconds <= _LATEST:
            return seconds or None
    except (ValueError, TypeError, OverflowError):
        pass
    raise UnreadableError(
        "its time is neither ISO 8601 nor a Unix time; name another field in `traffic.paths.time`"
    )


def feedback_of(value: Any, *, stars: bool = False) -> int:
    """Up or down, as a word, a boolean, 1 against 0 or -1, or one to five stars."""
    value = decoded(value)
    if isinstance(value, dict):
        name = next((n for n in ("rating", "value", "score", "thumbs", "type") if n in value), "")
        value, stars = value.get(name), name == "rating"
    if value is None:
        return 0
    word = plain_name(str(value).replace("👍", "up").replace("👎", "down"))
    if word in _GOOD or word in _BAD:
        return HAPPY if word in _GOOD else UNHAPPY
    try:
        number = float(value)
    except (ValueError, TypeError, OverflowError):
        return 0
    if number > 1 or (stars and number == 1):
        return UNHAPPY if number <= 2 else HAPPY if number >= 4 else 0
    return UNHAPPY if number < 0.5 else HAPPY if number > 0.5 else 0


def _parts(record: dict[str, Any], depth: int = 0) -> tuple[dict[str, Any], list[str]]:
    """Each part that the record has, and the values of its user fields."""
    candidates, personal_names = _layout(tuple(record))
    found: dict[str, Any] = {}
    personal = [text for name in personal_names for text in _texts(record[name])]
    nested = []
    for part, name in candidates:
        if part not in found and (value := record[name]) is not None and value != "":
            if part == "nested":
                nested.append(decoded(value))
            elif part != "session" or not isinstance(value, list):
                found[part] = value
                if part == "feedback":
                    found["stars"] = plain_name(name) in ("rating", "csat")
    for inner in nested if depth < 2 else ():
        if isinstance(inner, dict):
            more, more_personal = _parts(inner, depth + 1)
            more.pop("id", None)  # of something else
            found, personal = more | found, personal + more_personal
    return found, personal


@lru_cache(maxsize=64)
def _layout(names: tuple[str, ...]) -> tuple[list[tuple[str, str]], list[str]]:
    """A log's lines have few sets of fields, so each set is worked out once."""
    own = {plain_name(name): name for name in names}
    candidates = [(part, own[n]) for part, usual in _NAMES.items() for n in usual if n in own]
    if "level" in own:  # then `message` is the logger's own
        candidates = [each for each in candidates if each != ("input", own.get("message"))]
    # In Langfuse's records, `name` is the trace's.
    personal = _PERSONAL - {"name"} if own.keys() & {"projectid", "tags", "traceid"} else _PERSONAL
    return candidates, [own[name] for name in own if name in personal]


def _input_names(record: dict[str, Any]) -> list[str]:
    return [name for part, name in _layout(tuple(record))[0] if part == "input"]


def _texts(value: Any, depth: int = 0) -> Iterator[str]:
    if isinstance(value, dict) and depth < 3:
        for name, item in value.items():
            if plain_name(name) in (*_PERSONAL, "id", "street", "first", "last"):
                yield from _texts(item, depth + 1)
    elif type(value) in (str, int):
        yield str(value)


def _label(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("id") or value.get("email") or value.get("name")
    return str(value) if type(value) in (str, int) and names_someone(str(value)) else ""


def _shown(name: object) -> str:
    """A CSV with no header has a customer's words for names."""
    text = str(name)
    is_name = len(text) < 30 and text.count(" ") < 2 and sum(map(str.isdigit, text)) < 3
    return f"`{excerpt(text, 30)}`" if is_name and "@" not in text else "…"


def _score(record: dict[str, Any], trace: str) -> Entry | None:
    """From Langfuse's file of scores. Only those sent through its API are customers'."""
    worded = record.get("stringValue") or record.get("string_value")
    stars = any(word in str(record.get("name")).lower() for word in ("star", "rating", "csat"))
    feedback = feedback_of(worded) or feedback_of(record["value"], stars=stars)
    return Entry(trace, feedback=feedback) if record["source"] == "API" and feedback else None


def _observation(entry: Entry, record: dict[str, Any], trace: str, kind: str) -> Entry:
    """From Langfuse's file of observations, which are the spans of its traces."""
    entry.span, entry.request, entry.level = entry.request, trace, _LANGFUSE_LEVELS[kind]
    entry.used_tools |= kind == "TOOL"
    is_root = not (record.get("parentObservationId") or record.get("parent_observation_id"))
    if kind != "GENERATION" and not (is_root and kind in ("SPAN", "AGENT", "CHAIN")):
        entry.asked, entry.reply = (), ""
    return entry

"""One record of a log or of a Langfuse export, read by the usual names of its fields."""

import math
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from driftwatch.records.text import excerpt, some
from driftwatch.records.traffic import ASSISTANT, HAPPY, UNHAPPY, USER, Level
from driftwatch.targets.reply_paths import find
from driftwatch.traffic.messages import (
    INPUT_NAMES,
    REPLY_NAMES,
    ROLES,
    Entry,
    decoded,
    inside,
    plain_name,
)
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
    "feedback": (
        *("feedback", "userfeedback", "thumbs", "vote"),
        *("rating", "helpful", "csat", "stars"),
    ),
    "role": ("role", "sender", "speaker", "author"),
    "tools": ("toolcalls", "toolsused", "toolscalled"),
    "nested": ("metadata", "request", "body", "data", "extra", "context", "payload", "fields"),
}
_PERSONAL = re.compile(
    r"(end)?user|customer|(user|customer)(id|name|info|profile)|(user|customer|contact|billing|"
    r"shipping)?((full|first|last|given|family|display|sur)name|email(address)?|phone(number)?"
    r"|address|street)"
)
_OF_A_PERSON = {"name", "id", "first", "last", "profile", "line1", "line2"}
_LOG_LEVELS = {"level", "levelname", "loglevel", "severity"}
_STARS = re.compile("star|rating|csat", re.I)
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
    found = _parts(record)
    for part, path in paths.items():
        found[part] = next(iter(find(path, [record])), None)
    if "feedback" in paths:
        found["stars"] = _STARS.search(paths["feedback"])
    given = found.get("input")
    if found.get("user") == given:  # as in `{"user": "Hello", "assistant": "Hi"}`
        found.pop("user", None)
    if "input" not in found and "trace" in found and {"source", "value"} <= record.keys():
        return _score(record, _label(found["trace"]))
    entry = Entry(_label(found.get("id")), time_of(found.get("time")), source=record)
    entry.session, entry.user = _label(found.get("session")), _label(found.get("user"))
    personal = (*_personal(record), *_personal({"user": found.get("user")}))
    entry.personal = [value for value in personal if value != given]
    entry.feedback, entry.rating = feedback_of(found.get("feedback"), bool(found.get("stars")))
    entry.used_tools = bool(decoded(found.get("tools")))
    entry.hear(given)
    entry.answer(found.get("reply"))
    role = str(found.get("role")).lower()  # where each message has a line of its own
    if not entry.reply and (ROLES.get(role) == ASSISTANT or role in ("system", "tool")):
        entry.answer(given if role in ROLES else None)
        entry.asked, entry.used_tools = (), entry.used_tools or role == "tool"
        return entry if entry.session else None
    if not entry.reply and entry.asked[1:] and entry.asked[-1][0] == ASSISTANT:
        entry.asked, entry.reply = entry.asked[:-1], entry.asked[-1][1]
        replies = [n for n, (role, _) in enumerate(entry.asked, 1) if role == ASSISTANT]
        entry.history = max(replies, default=0)
    if "trace" in found and (kind := str(record.get("type"))) in _LANGFUSE_LEVELS:
        return _observation(entry, record, _label(found["trace"]), kind)
    has_words = any(role == USER for role, _ in entry.asked)
    if not has_words and not (entry.feedback and (entry.request or entry.session)):
        for part, name in _layout(tuple(record)) if "input" not in found else ():
            if part == "input" and not record[name]:
                raise UnreadableError(f"its {_shown(name)} is empty")
        raise UnreadableError(
            f"no customer's message is in the fields {some(map(_shown, record), 12)}; "
            "say where it is with `traffic: {paths: {input: $.FIELD, reply: $.FIELD}}`"
        )
    return entry


def input_of(record: dict[str, Any]) -> Any:
    """The input as it was logged."""
    return _parts(record).get("input")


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


def feedback_of(value: Any, stars: bool = False) -> tuple[int, float | None]:
    """Up or down, from a word, a boolean, 1 against 0 or -1, or stars; and `Entry.rating`."""
    value = decoded(value)
    if isinstance(value, dict):
        name = next((n for n in ("rating", "value", "score", "thumbs", "type") if n in value), "")
        value, stars = value.get(name), name == "rating"
    if value is None:
        return 0, None
    word = plain_name(str(value).replace("👍", "up").replace("👎", "down"))
    if word in _GOOD or word in _BAD:
        return HAPPY if word in _GOOD else UNHAPPY, None
    try:
        number = float(value)
    except (ValueError, TypeError, OverflowError):
        return 0, None
    rating = number if stars else None
    if number > 1 or (stars and number == 1):
        return UNHAPPY if number <= 2 else HAPPY if number >= 4 else 0, rating
    return UNHAPPY if number < 0.5 else HAPPY if number > 0.5 else 0, rating


def _parts(record: dict[str, Any], depth: int = 0) -> dict[str, Any]:
    """Each part that the record has."""
    found: dict[str, Any] = {}
    nested = []
    for part, name in _layout(tuple(record)):
        if part not in found and (value := record[name]) is not None and value != "":
            if part == "nested":
                nested.append(decoded(value))
            elif (part, name) == ("input", "request") and _is_unknown_object(value):
                continue  # its longest text may be a path or a header
            elif part != "session" or not isinstance(value, list):
                found[part] = value
                if part == "feedback":
                    found["stars"] = _STARS.search(name)
    for inner in nested if depth < 2 else ():
        if isinstance(inner, dict):
            more = _parts(inner, depth + 1)
            more.pop("id", None)  # of something else
            found = more | found
    return found


def _is_unknown_object(value: Any) -> bool:
    return isinstance(inner := inside(value, INPUT_NAMES), dict) and "role" not in inner


@lru_cache(maxsize=64)
def _layout(names: tuple[str, ...]) -> list[tuple[str, str]]:
    """A log's lines have few sets of fields, so each set is worked out once."""
    own = {plain_name(name): name for name in names}
    if own.keys() & _LOG_LEVELS:
        own.pop("message", None)  # the logger's own
    return [(part, own[n]) for part, usual in _NAMES.items() for n in usual if n in own]


def _personal(fields: dict[str, Any], holder: str = "record", depth: int = 0) -> Iterator[str]:
    """The values of user fields, wherever they are: in metadata, variables or tool calls."""
    names = _personal_names(tuple(fields), holder, str(fields.get("name")).islower())
    for name, given in fields.items():
        if name not in names and type(given) is str and not given.startswith(("{", "[")):
            continue
        value = decoded(given)
        for each in value if isinstance(value, list) else (value,):
            if isinstance(each, dict) and depth < 8:
                is_person = name in names or each.get("role") == USER
                yield from _personal(each, "user" if is_person else name, depth + 1)
            elif name in names and type(each) in (str, int):
                yield str(each)


@lru_cache(maxsize=256)
def _personal_names(names: tuple[str, ...], holder: str, name_is_lower: bool) -> set[str]:
    """A bare `name` may be a logger's, a Langfuse trace's or a product's."""
    plain = {name: plain_name(name) for name in names}
    others = {"projectid", "tags", "traceid", *(_LOG_LEVELS if name_is_lower else ())}
    bare = _OF_A_PERSON if holder == "user" else set()
    if holder in ("record", *_NAMES["nested"]) and others.isdisjoint(plain.values()):
        bare = {"name"}
    return {name for name in names if plain[name] in bare or _PERSONAL.fullmatch(plain[name])}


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
    stars = bool(_STARS.search(str(record.get("name"))))
    by_word = feedback_of(worded)
    feedback, rating = by_word if by_word[0] else feedback_of(record["value"], stars)
    is_customers = record["source"] == "API" and feedback
    return Entry(trace, feedback=feedback, rating=rating) if is_customers else None


def _observation(entry: Entry, record: dict[str, Any], trace: str, kind: str) -> Entry:
    """From Langfuse's file of observations, which are the spans of its traces."""
    entry.span, entry.request, entry.level = entry.request, trace, _LANGFUSE_LEVELS[kind]
    entry.used_tools |= kind == "TOOL"
    is_root = not (record.get("parentObservationId") or record.get("parent_observation_id"))
    if kind != "GENERATION" and not (is_root and kind in ("SPAN", "AGENT", "CHAIN")):
        entry.asked, entry.reply = (), ""
    return entry

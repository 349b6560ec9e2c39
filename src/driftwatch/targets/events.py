"""Server-sent events, as the HTML standard defines them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from driftwatch.targets.client import Response
from driftwatch.targets.failures import SendError, error_in
from driftwatch.targets.values import json_or_text, parse_json, table

DONE = "[DONE]"


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    data: str


def broke_off() -> SendError:
    return SendError("the event stream broke off before its end", retry=True)


def read_events(stream: str, *, of_model: bool = True) -> list[Event]:
    """The events, up to and with any `[DONE]`. A stream that holds an error is one."""
    events = []
    name, data = "", list[str]()
    *lines, unended = (
        stream.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    )
    for line in [*lines, unended] if unended else lines:
        field, _, value = line.partition(":")
        if field == "data":
            data.append(value.removeprefix(" "))
        elif field == "event":
            name = value.strip()
        elif not line:
            if data or name:
                events.append(_checked(Event(name or "message", "\n".join(data)), of_model))
            name, data = "", []
        if data == [DONE]:  # servers often leave out the blank line after it
            return [*events, Event(name or "message", DONE)]
    if data or name or not events or (unended and not unended.startswith(":")):
        raise broke_off()
    return events


def event_objects(events: list[Event]) -> list[dict[str, Any]]:
    """The JSON object in each event that has data."""
    return [table(parse_json(e.data, "an event")) for e in events if e.data not in ("", DONE)]


def _resent_text(pieces: Sequence[str]) -> str | None:
    """The last piece, where it seems to hold the whole text: all that came before it."""
    pieces = [piece for piece in pieces if piece]
    if len(pieces) < 2:
        return None
    *earlier, last = pieces
    parts = "".join(earlier[:-1] if earlier[-1] == last and len(earlier) > 1 else earlier)
    grows = all(later.startswith(piece) for piece, later in pairwise(pieces))
    return last if grows or parts.strip() == last.strip() else None


def joined_text(pieces: Sequence[str]) -> tuple[str, bool]:
    """A stream's text, and whether that is in doubt, as `ha`, `ha` or `1`, `10` leave it."""
    whole = _resent_text(pieces)
    if whole is None:
        return "".join(pieces), False
    is_repetition = whole in (whole + whole)[1:-1]
    is_sure = not is_repetition and (len(whole.split()) > 1 or len({*pieces} - {""}) > 2)
    return (whole, False) if is_sure else ("".join(pieces), True)


def first_token_seconds(
    response: Response, has_token: Callable[[dict[str, Any]], bool]
) -> float | None:
    """When the first event with output came. Those before it only open the reply."""
    for number, line in enumerate(response.text.split("\n"), 1):
        if line.startswith("data:") and has_token(table(json_or_text(line[5:]))):
            return next((seconds for lines, seconds in response.arrivals if lines >= number), None)
    return None


def _checked(event: Event, of_model: bool) -> Event:
    if '"error"' in event.data:
        said = table(json_or_text(event.data))
        if of_model and said.get("type") == "error" and "error" not in said:
            said = {"error": said}  # the Responses API puts the error's fields at the top
        if error := error_in(said, of_model=of_model):
            raise error
    if event.name == "error":
        raise SendError("the event stream ended in an error", event.data, retry=True)
    return event

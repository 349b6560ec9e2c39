"""A page's buttons as a Slack block, and reading a press from what Slack sends back."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from driftwatch.records.buttons import Action, Press
from driftwatch.records.messages import IncidentRef, Message, MessageKind
from driftwatch.records.text import excerpt

_NAME_LENGTH = 80
_USUAL_SILENCE = timedelta(hours=4)
_OTHER_SILENCES = {
    "1 hour": timedelta(hours=1),
    "2 hours": timedelta(hours=2),
    "1 day": timedelta(days=1),
    "1 week": timedelta(weeks=1),
}
_LABELS = {
    Action.ACKNOWLEDGE: "Acknowledge",
    Action.SILENCE: "Silence for 4 hours",
    Action.END_SILENCE: "End the silence",
    Action.RECHECK: "Recheck",
}


def can_have_buttons(message: Message) -> bool:
    """A drill, and the page about a failed store, have no stored incident to act on."""
    is_stored = message.incident is not None and message.incident.id.isdigit()
    return is_stored and message.kind in (MessageKind.PAGE, MessageKind.REMINDER)


def block(incident: IncidentRef, actions: Sequence[Action]) -> dict[str, Any]:
    return {"type": "actions", "elements": list(_elements(incident, actions))}


def read_press(payload: dict[str, Any]) -> Press | None:
    """None for anything but a click on one of these buttons."""
    try:
        (clicked,), user = payload["actions"], payload["user"]
        action, *numbers = clicked.get("selected_option", clicked)["value"].split()
        incident_id, opened, pages, seconds = map(int, numbers)
        name = excerpt(user.get("username") or user.get("name") or user["id"], _NAME_LENGTH)
        length, at = timedelta(seconds=seconds), float(clicked["action_ts"])
        return Press(Action(action), incident_id, opened, pages, length, name, at)
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        return None


def _elements(incident: IncidentRef, actions: Sequence[Action]) -> Iterator[dict[str, Any]]:
    page = f"{incident.id} {int(incident.opened_at.timestamp())} {incident.pages}"

    def choice(label: str, action: Action, length: timedelta) -> dict[str, Any]:
        value = f"{action} {page} {length.total_seconds():.0f}"
        return {"text": {"type": "plain_text", "text": label}, "value": value}

    for action in actions:
        length = _USUAL_SILENCE if action is Action.SILENCE else timedelta()
        style = {"style": "primary"} if action is Action.ACKNOWLEDGE else {}
        button = {"type": "button", "action_id": action.value, **style}
        yield button | choice(_LABELS[action], action, length)
    if Action.SILENCE in actions:
        options = [
            choice(f"Silence for {words}", Action.SILENCE, length)
            for words, length in _OTHER_SILENCES.items()
        ]
        yield {"type": "overflow", "action_id": "silence_for", "options": options}

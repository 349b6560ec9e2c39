"""Incidents as alerts, through version 2 of Alertmanager's API."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from driftwatch.notify.delivery import Delivery, Refused
from driftwatch.notify.settings import AlertmanagerMember
from driftwatch.notify.transport import Transport, address
from driftwatch.records.messages import IncidentRef, Message, MessageKind
from driftwatch.records.names import name_labels
from driftwatch.records.text import excerpt, printable

# Alertmanager announces a recovery when `endsAt` passes. It lies far ahead so that a dead
# driftwatch leaves its alerts firing; the repeats are for an Alertmanager that restarted.
FIRES_FOR = timedelta(days=7)
# A drill runs out by itself: resolved within `group_wait`, it would reach no pager.
DRILL_FIRES_FOR = timedelta(minutes=5)

_PATH = "/api/v2/alerts"
# A `generatorURL` that Alertmanager cannot parse has the whole alert refused.
_PLAIN_URL = re.compile(
    r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?(/([\w./~:@?#&=+,;-]|%[\da-f]{2})*)?", re.A | re.I
)


@dataclass(frozen=True, slots=True)
class AlertmanagerNotifier:
    settings: AlertmanagerMember
    transport: Transport
    repeat_every: float | None = 60.0

    async def send(self, message: Message, thread: str | None) -> Delivery:
        return await self.transport.attempt(lambda: self._send(message))

    async def _send(self, message: Message) -> Delivery:
        if message.incident is None:
            return Refused("Alertmanager takes incidents only")
        base = urlsplit(address("url", self.settings.url, self.settings.url_file))
        url = base._replace(path=base.path.rstrip("/").removesuffix(_PATH) + _PATH).geturl()
        alert = _alert(message, message.incident, self.settings.labels, datetime.now(UTC))
        # Alertmanager notifies once for a set of labels, so each further page is a further alert.
        further = [
            alert | {"labels": alert["labels"] | {"driftwatch_page": str(number)}}
            for number in range(2, message.incident.pages + 1)
        ]
        return await self.transport.post(self.settings, url, [alert, *further])


def _alert(
    message: Message, incident: IncidentRef, own_labels: Mapping[str, str], now: datetime
) -> dict[str, Any]:
    # The labels are the alert's identity, so nothing that can change, such as the cause, is one.
    labels = {
        "severity": "critical",
        **own_labels,
        "alertname": "DriftwatchIncident",
        **name_labels(message.watch),
        "kind": incident.kind,
        "incident": incident.id,
        "drill": "true" if message.drill else None,
    }
    annotations = {
        "summary": f"{'DRILL: ' if message.drill else ''}{excerpt(message.title, 250)}",
        "description": _description(message),
        "cause": incident.cause,
        "command": message.command,
        "link": message.link,
    }
    if message.drill:
        ends = now + DRILL_FIRES_FOR
    elif message.kind is MessageKind.RESOLVED:
        ends = min(message.at, now)
    else:
        ends = now + FIRES_FOR
    alert = {
        "labels": _filled(labels),
        "annotations": _filled(annotations),
        "startsAt": min(incident.opened_at, now, ends).isoformat(),
        "endsAt": ends.isoformat(),
    }
    if message.link and _PLAIN_URL.fullmatch(message.link):
        alert["generatorURL"] = message.link
    return alert


def _description(message: Message) -> str:
    lines = [f"{fact.label}: {fact.text}" for fact in message.without_reply_text().all_facts]
    lines += [f"- {case}" for case in message.cases]
    if message.more_cases:
        lines.append(f"- and {message.more_cases:,} more")
    return "\n".join(excerpt(line, 400) for line in lines)


def _filled(values: Mapping[str, str | None]) -> dict[str, str]:
    return {name: printable(value) for name, value in values.items() if value}

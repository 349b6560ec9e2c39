"""Every message as JSON. The format is public."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from driftwatch.notify.delivery import Delivery
from driftwatch.notify.settings import WebhookSettings
from driftwatch.notify.transport import Transport, address
from driftwatch.records.digests import digest_of
from driftwatch.records.messages import Message, Sample
from driftwatch.records.names import name_json
from driftwatch.records.text import printable

SCHEMA_VERSION = 1
REPLY_LENGTH = 2000  # a reply can run to megabytes, and receivers limit what they take


@dataclass(frozen=True, slots=True)
class WebhookNotifier:
    settings: WebhookSettings
    transport: Transport
    repeat_every: float | None = None

    async def send(self, message: Message, thread: str | None) -> Delivery:
        return await self.transport.attempt(lambda: self._send(message))

    async def _send(self, message: Message) -> Delivery:
        url = address("url", self.settings.url, self.settings.url_file)
        body = document(message, self.settings.reply_text)
        return await self.transport.post(self.settings, url, body)


def document(message: Message, reply_text: bool = True) -> dict[str, Any]:
    incident, shown = message.incident, message if reply_text else message.without_reply_text()
    sample, more = shown.sample, list(map(_sample, shown.more_samples))
    at = _timestamp(message.at)
    # Only what no setting can change between two tries of one message.
    identity = [message.kind, message.watch, at, message.title, message.code, message.drill]
    content = [[fact.text for fact in message.facts], message.cases, incident and incident.id]
    body: dict[str, Any] = _printable(
        {
            "schema_version": SCHEMA_VERSION,
            "id": digest_of([*identity, *content]),
            "kind": message.kind.value,
            **name_json(message.watch),
            "at": at,
            "title": message.title,
            "drill": message.drill,
            "code": message.code,
            "incident": incident
            and {
                "id": incident.id,
                "kind": incident.kind,
                "opened_at": _timestamp(incident.opened_at),
                "cause": incident.cause,
            },
            "facts": [{"label": fact.label, "text": fact.text} for fact in shown.all_facts],
            "cases": list(message.cases),
            "more_cases": message.more_cases,
            "sample": sample and _sample(sample),
            **({"more_samples": more} if more else {}),
            "command": message.command,
            "link": message.link,
        }
    )
    return body


def _sample(sample: Sample) -> dict[str, Any]:
    return {
        "case_id": sample.case_id,
        "before": _shorten(sample.before),
        "after": _shorten(sample.after),
        "reason": _shorten(sample.reason),
        **({"turn": sample.turn} if sample.turn else {}),
    }


def _timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _shorten(text: str | None) -> str | None:
    if text is None or len(text) <= REPLY_LENGTH:
        return text
    half = (REPLY_LENGTH - 3) // 2
    return f"{text[:half]} … {text[-half:]}"


def _printable(value: Any) -> Any:
    """Many JSON readers refuse NUL and lone surrogates, however they are escaped."""
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    return printable(value) if isinstance(value, str) else value

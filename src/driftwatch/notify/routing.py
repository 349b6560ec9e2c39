"""Which destinations a message goes to, and the notifier behind each name."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from driftwatch.notify.delivery import DEADLINE, Delivery, Notifier, Posted
from driftwatch.notify.settings import (
    AlertmanagerMember,
    AlertmanagerSettings,
    SlackRoom,
    SlackSettings,
    SlackStyle,
    WatchSlackSettings,
    WebhookSettings,
)
from driftwatch.records.buttons import PageState
from driftwatch.records.faults import Fault, UserError
from driftwatch.records.messages import Message, MessageKind
from driftwatch.records.names import suite_of

if TYPE_CHECKING:
    from driftwatch.notify.transport import Transport

_QUIET = (MessageKind.NOTICE, MessageKind.DIGEST)


class Routing:
    """A name is the outbox's key for order and a metric's label: it is stable, and no secret.

    Raises UserError where a watch's `slack` needs something that the top-level one lacks.
    """

    def __init__(
        self,
        slack: SlackSettings | None,
        alertmanager: AlertmanagerSettings | None,
        webhook: WebhookSettings | None,
        watches: Mapping[str, WatchSlackSettings | None],
        *,
        deadline: float = DEADLINE,
    ) -> None:
        self._slack = slack
        self._watches = {watch: own for watch, own in watches.items() if own}
        # Environments that post alike share a queue, so that their pages can go as one message.
        alike = [(suite_of(watch), own) for watch, own in self._watches.items()]
        names = list(self._watches)
        self._queue_of = {
            watch: names[alike.index(key)] for watch, key in zip(names, alike, strict=True)
        }
        self._deadline = deadline
        self._transports: dict[str, Transport] = {}
        if faults := [Fault(fault) for watch in self._watches if (fault := self._lack(watch))]:
            raise UserError(faults)

        places: dict[str, SlackRoom | AlertmanagerMember | WebhookSettings | None] = {
            "slack": slack,
            "slack/notices": slack and slack.notices,
        }
        for watch, own in self._watches.items():
            places[_pages_of(watch)] = own if own.is_set else None
            places[_notices_of(watch)] = own.notices
        # A cluster's members do not share alerts, so each is a destination with its own queue.
        self._alertmanagers = {
            "alertmanager" if number == 1 else f"alertmanager/{number}": member
            for number, member in enumerate(alertmanager.members() if alertmanager else (), 1)
        }
        places |= {**self._alertmanagers, "webhook": webhook}
        self._places = {name: place for name, place in places.items() if place}

    @property
    def names(self) -> list[str]:
        return list(self._places)

    @property
    def repeating(self) -> dict[str, float]:
        """For each destination that forgets, the seconds between repeats of an open incident."""
        return {
            name: notifier.repeat_every
            for name in self._alertmanagers
            if (notifier := self.notifier(name)) and notifier.repeat_every
        }

    @property
    def has_buttons(self) -> bool:
        return self._slack is not None and self._slack.has_buttons

    def destinations(self, message: Message) -> list[str]:
        return self._route(message.watch, message.kind in _QUIET, message.incident is not None)

    def slack_audience(self, watch: str) -> object:
        """Equal for watches whose pages go to the same Slack channel, with the same mention."""
        room = self._places.get(next(iter(self._route(watch, False, False)), ""))
        if not isinstance(room, SlackRoom):
            return None
        return room.channel, room.webhook_url, room.webhook_url_file, self._style(watch).mention

    def names_for(self, watch: str) -> list[str]:
        """Every destination that a message about the watch can have."""
        return list(
            dict.fromkeys(self._route(watch, False, True) + self._route(watch, True, False))
        )

    def _route(self, watch: str, quiet: bool, of_incident: bool) -> list[str]:
        watch = self._queue_of.get(watch, watch)
        rooms = [_notices_of(watch), "slack/notices"] if quiet else []
        rooms += [_pages_of(watch), "slack"]
        nearest = [room for room in rooms if room in self._places][:1]
        others = [*self._alertmanagers, "webhook"] if of_incident and not quiet else ["webhook"]
        return nearest + [name for name in others if name in self._places]

    def notifier(self, name: str) -> Notifier | None:
        """None for a name that the config no longer has. Libraries load here, when needed."""
        match self._places.get(name):
            case SlackRoom() as room:
                from driftwatch.notify.slack import SlackNotifier

                return SlackNotifier(room, self._slack, self._style, self._transport(name, "Slack"))
            case AlertmanagerMember() as alertmanager:
                from driftwatch.notify.alertmanager import AlertmanagerNotifier

                return AlertmanagerNotifier(alertmanager, self._transport(name, "Alertmanager"))
            case WebhookSettings() as webhook:
                from driftwatch.notify.webhook import WebhookNotifier

                return WebhookNotifier(webhook, self._transport(name, "the webhook"))
        return None

    async def edit(self, posted: Posted, message: Message, state: PageState) -> Delivery:
        """Show a page's new state on the message that the Slack bot posted."""
        from driftwatch.notify import slack_blocks
        from driftwatch.notify.slack_api import SlackApi

        assert self._slack
        style = self._style(message.watch)
        payload = slack_blocks.payload(message, style.mention, style.reply_text, state)
        return await SlackApi(self._slack, self._transport("edits", "Slack")).edit(posted, payload)

    async def aclose(self) -> None:
        for transport in list(self._transports.values()):
            await transport.aclose()

    def _transport(self, name: str, who: str) -> "Transport":
        from driftwatch.notify.transport import Transport

        return self._transports.setdefault(name, Transport(who, self._deadline))

    def _style(self, watch: str) -> SlackStyle:
        top, own = self._slack, self._watches.get(watch)
        # A watch's `mention: null` turns the mention off; leaving the key out inherits it.
        mention = own.mention if own and "mention" in own.model_fields_set else top and top.mention
        if own and own.reply_text is not None:
            return SlackStyle(mention or (), own.reply_text)
        return SlackStyle(mention or (), top is None or top.reply_text)

    def _lack(self, watch: str) -> str | None:
        own, where = self._watches[watch], f"watches.{watch}.slack"
        has_bot = self._slack and self._slack.has_bot
        if (own.channel or (own.notices and own.notices.channel)) and not has_bot:
            return f"{where}: `channel` needs `bot_token` in the top-level `slack`"
        if not (own.is_set or own.notices or self._slack):
            return f"{where}: there is nowhere to post; set `webhook_url`, or a top-level `slack`"
        return None


def _pages_of(watch: str) -> str:
    return "slack/notices/pages" if watch == "notices" else f"slack/{watch}"


def _notices_of(watch: str) -> str:
    return f"slack/{watch}/notices"

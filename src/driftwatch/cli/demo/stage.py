"""Showing what the daemon does as it does it, and waiting for what should come next."""

import asyncio
import shutil
import textwrap
from collections.abc import Callable
from time import monotonic
from typing import Protocol

from driftwatch.cli.demo.shop import WATCH
from driftwatch.cli.demo.stand_ins import StandIns
from driftwatch.engine.model_changes import changed_replies
from driftwatch.records.cases import Tier
from driftwatch.records.messages import Message, MessageKind
from driftwatch.records.runs import Purpose, Run, RunState
from driftwatch.records.text import percent
from driftwatch.store.database import Store
from driftwatch.store.session import Session

PATIENCE = 90.0  # seconds for a step that takes a few on an idle machine

_LOOK_SECONDS = 0.1
_BAR_WIDTH = 20
_WIDEST = 100
_COLOURS = {MessageKind.PAGE: "red", MessageKind.RESOLVED: "green"}


class Say(Protocol):
    def __call__(
        self, text: str = "", colour: str | None = None, *, bold: bool = False
    ) -> None: ...


class DemoError(Exception):
    """The daemon did not do what the demo says that it does."""


class Stage:
    def __init__(self, store: Store, stand_ins: StandIns, say: Say) -> None:
        self.say = say
        self.runs: list[Run] = []  # those shown, oldest first
        self.messages: list[Message] = []  # those that reached the webhook, and were shown
        self.replies_changed = False
        self._store = store
        self._stand_ins = stand_ins
        self._width = min(shutil.get_terminal_size().columns, _WIDEST)

    def heading(self, text: str) -> None:
        self.say()
        self.say(text, "cyan", bold=True)

    def tell(self, text: str, indent: str = "   ") -> None:
        for line in self._wrapped(text, len(indent)):
            self.say(indent + line)

    def of_tier(self, tier: Tier) -> list[Run]:
        return [run for run in self.runs if run.tier is tier]

    @property
    def pages(self) -> list[str]:
        """The kind of each incident that has paged."""
        paged = (m.incident for m in self.messages if m.kind is MessageKind.PAGE)
        return [incident.kind for incident in paged if incident]

    async def until(self, what: str, happened: Callable[[], object]) -> None:
        deadline = monotonic() + PATIENCE
        while not happened():
            if monotonic() > deadline:
                raise DemoError(f"{what} did not come within {PATIENCE:.0f} s")
            await asyncio.sleep(_LOOK_SECONDS)
            await self._show_news()

    async def more_runs(self, count: int) -> None:
        due = len(self.of_tier(Tier.FULL)) + count
        await self.until(f"run {due}", lambda: len(self.of_tier(Tier.FULL)) >= due)

    async def serve(self, model: str) -> None:
        """Change the model between runs. A run on both would show a fall in two steps."""

        def swap_if_idle() -> bool:
            with self._store.write() as session:  # so that no run can begin meanwhile
                running = any(run.state is RunState.RUNNING for run in session.runs.active(WATCH))
                if not running and not session.confirmations.pending():
                    self._stand_ins.serving = model
            return self._stand_ins.serving == model

        await self.until("a pause between runs", swap_if_idle)

    async def _show_news(self) -> None:
        delivered = list(self._stand_ins.slack)
        runs, messages = await self._store.reading(_news)
        self.replies_changed = bool(await self._store.reading(lambda s: changed_replies(s, WATCH)))
        shown = {run.id for run in self.runs}
        for run in reversed(runs):
            if run.state is RunState.FINISHED and run.id not in shown:
                self._show_run(run)
        # With one destination, the outbox's order is the order of arrival.
        for text, message in list(zip(delivered, messages, strict=False))[len(self.messages) :]:
            self._show_message(text, message)

    def _show_run(self, run: Run) -> None:
        if run.rate is None:
            raise DemoError(f"a {run.tier} run gave no verdict: {run.reasons[0].message}")
        self.runs.append(run)
        bar = ("█" * round(run.rate * _BAR_WIDTH)).ljust(_BAR_WIDTH, "░")
        name = "holdout" if run.tier is Tier.HOLDOUT else f"run {len(self.of_tier(run.tier))}"
        self.say(f"   {name:<8}{bar} {percent(run.rate):>6}  {run.score.tally}  {run.target.name}")

    def _show_message(self, text: str, message: Message) -> None:
        self.messages.append(message)
        title, *rest = text.splitlines()
        self.say("   ╭─ Slack")
        for line in self._wrapped(title, 6, "   "):
            self.say(f"   │ {line}", _COLOURS.get(message.kind), bold=True)
        for paragraph in rest:
            for line in self._wrapped(paragraph, 5, "  ▏" if "▏" in paragraph[:3] else "  "):
                self.say(f"   │ {line}")
        self.say("   ╰─")

    def _wrapped(self, text: str, margin: int, hanging: str = "") -> list[str]:
        return textwrap.wrap(
            text,
            max(self._width - margin, 30),
            subsequent_indent=hanging,
            break_long_words=False,
            break_on_hyphens=False,
        )


def _news(session: Session) -> tuple[list[Run], list[Message]]:
    runs = session.runs.recent(WATCH, purpose=Purpose.WATCH, limit=10)
    return runs, [entry.message for entry in session.outbox.entries(WATCH)]

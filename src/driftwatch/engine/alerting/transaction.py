"""One transaction on one watch. A change and the messages about it commit together."""

from dataclasses import dataclass
from datetime import datetime

from driftwatch.engine.config.project import Project
from driftwatch.engine.config.watch_settings import WatchSettings
from driftwatch.engine.monitor import WatchView
from driftwatch.notify.routing import Routing
from driftwatch.records.cases import Tier
from driftwatch.records.messages import Message
from driftwatch.records.runs import Purpose, Run, RunState
from driftwatch.store.session import Session

CASES_IN_A_MESSAGE = 5


@dataclass(frozen=True, slots=True)
class Messaging:
    """Where messages go, and how they link back to the pages."""

    project: Project
    routing: Routing
    drill: bool = False

    def link(self, path: str) -> str | None:
        base = self.project.settings.public_url
        return f"{base.rstrip('/')}/{path}" if base and not self.drill else None


@dataclass(frozen=True, slots=True)
class WatchTransaction:
    """It holds the watch's lock. Code names it `tx`."""

    session: Session
    watch: str
    messaging: Messaging
    now: datetime

    @property
    def settings(self) -> WatchSettings:
        return self.messaging.project.settings.watches[self.watch]

    @property
    def view(self) -> WatchView:
        return WatchView(self.session, self.watch, self.settings, self.now, self.messaging.drill)

    def send(self, message: Message, incident_id: int | None = None) -> None:
        """Put a message in the outbox, once for each destination."""
        if message.incident or not self.messaging.drill:
            for destination in self.messaging.routing.destinations(message):
                self.session.outbox.add(destination, message, incident_id)

    def request_run(self, tier: Tier) -> Run:
        """Have the daemon run a tier now. If one is already queued, that one is used."""
        for run in self.session.runs.active(self.watch):
            if (run.tier, run.state) == (tier, RunState.QUEUED):
                return run
        run = Run.queued(self.watch, tier, Purpose.WATCH, self.now)
        self.session.runs.add(run)
        return run

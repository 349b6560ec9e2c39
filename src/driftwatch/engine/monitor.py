"""What a monitor is, and what it is given."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from driftwatch.engine.config.holdout import OpenHoldout
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.config.watch_settings import WatchSettings
from driftwatch.engine.context import Context
from driftwatch.engine.history import runs_until
from driftwatch.engine.measuring.sampler import Sampler
from driftwatch.engine.observations import Observation, RepliesChanged, Settled
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Counts, RunCounts
from driftwatch.records.faults import UserError
from driftwatch.records.incidents import Confirmation, Finding, Incident, IncidentKind
from driftwatch.records.runs import Reason, Run
from driftwatch.stats.inquiry import Inquiry
from driftwatch.store.memory import Key
from driftwatch.store.session import Session

MOST_TRIES = 4  # of a confirmation whose attempts err
NO_VERDICT = "no_verdict"  # its outcome after the last of them
SUPERSEDED = "superseded"  # its outcome where a later run's confirmation took its place

T = TypeVar("T")
Observations = Iterable[Observation]


@dataclass(frozen=True, slots=True)
class WatchView:
    """One watch, within a transaction. A monitor reads what it likes, and writes its own memory."""

    session: Session
    watch: str
    settings: WatchSettings
    now: datetime
    drill: bool = False

    def get(self, key: Key[T]) -> T | None:
        return self.session.memory.get(self.watch, key)

    def put(self, key: Key[T], value: T | None) -> None:
        self.session.memory.put(self.watch, key, value)

    def incident(self, kind: IncidentKind[T], subject: str = "") -> Incident[T] | None:
        """The open one."""
        return self.session.incidents.open_of_kind(self.watch, kind, subject)

    def is_in_doubt(self, tier: Tier) -> bool:
        """Whether a suspicion that may page is being checked on the tier."""
        pending = self.session.confirmations.pending(self.watch)
        return any(each.tier is tier and each.suspicion for each in pending)


# What a confirmation found. It is called under the watch's lock, and ends with `Settled`.
Conclusion = Callable[[WatchView], Observations]


@dataclass(frozen=True)
class RunResult:
    """A finished run, within the transaction that stores it."""

    session: Session
    watch: Watch
    run: Run
    counts: Counts
    stopped: Reason | None  # why it ended early
    holdout: OpenHoldout | None

    @cached_property
    def history(self) -> list[RunCounts]:
        return runs_until(self.session, self.run)


@dataclass(frozen=True, slots=True)
class Reload:
    watch: Watch
    new_baseline: bool
    stopped_tiers: Collection[Tier]  # those that have lost their cases or their schedule
    moved_hosts: Mapping[str, tuple[str, str]]  # by role, the host before and the host now


@dataclass(frozen=True, slots=True)
class Confirming:
    """A confirmation that is due, with the run that called for it."""

    context: Context
    confirmation: Confirmation
    run: Run
    counts: Counts
    sampler: Sampler  # makes the fresh attempts

    @property
    def is_last_try(self) -> bool:
        return self.confirmation.tries + 1 >= MOST_TRIES

    def unchanged(self, case_ids: Iterable[str]) -> list[str]:
        """Those of the run's cases that have been neither edited nor removed since."""
        return [i for i in case_ids if self.sampler.can_try(i, self.counts[i].digest)]


class Monitor:
    """Looks for one kind of problem, and returns what it sees. It keeps its state in the store.

    Every monitor sees the store as it was before any of them was acted on, so their order does
    not matter. A subclass overrides the methods that it needs.
    """

    name = ""  # stored with its confirmations; the same as its kind of incident, if it has one
    incident_kind: IncidentKind[object] | None = None
    # Whether a later run's confirmation covers an earlier run's, which is then skipped.
    latest_run_only = False

    def after_run(self, view: WatchView, result: RunResult) -> Observations:
        """Screen a run of any tier."""
        return ()

    async def confirm(self, confirming: Confirming) -> Conclusion | None:
        """Make the fresh attempts. None means that errors hid the answer: it is tried again."""
        return None

    async def work(self, context: Context, confirmation: Confirmation) -> Conclusion | None:
        """The same, for paid calls that no run called for."""
        return None

    def after_confirmation(
        self, view: WatchView, confirmation: Confirmation, stopped: Reason | None
    ) -> Observations:
        """Any monitor's confirmation has ended a try. It has an `outcome` unless it is put off."""
        return ()

    def after_replies_changed(
        self, view: WatchView, watch: Watch, news: RepliesChanged
    ) -> Observations:
        return ()

    def on_tick(self, view: WatchView, watch: Watch, since: datetime) -> Observations:
        """Time has passed. `since` is when this process began to run the watch."""
        return ()

    def on_reload(self, view: WatchView, reload: Reload) -> Observations:
        """The daemon has loaded the watch's config, cases and baseline."""
        return ()

    def take_over(self, view: WatchView, finding: Finding) -> Observations:
        """Report harm that another monitor confirmed, and that the reconciler hands to this one."""
        return ()

    def gate(self, watch: Watch, counts: Counts, repeats: int) -> Inquiry[list[Reason]]:
        """What it has to say of a run in CI, beside the bars and the pass rate."""
        yield from ()
        return []

    def accept(
        self, view: WatchView, incident: Incident[object], by: str, reason: str
    ) -> Observations:
        """A person takes what the incident found as the new reference."""
        raise UserError(
            f"incident {incident.id} is of kind {incident.kind}; only a gap is accepted, "
            "or changed replies. A fall is accepted by approving a new baseline."
        )

    def tiers_to_recheck(self, view: WatchView, incident: Incident[object]) -> Iterable[Tier]:
        """Those whose runs can show that its incident is over."""
        seen_in = view.session.runs.get(incident.finding.run_id or "")
        return [seen_in.tier if seen_in else Tier.FULL]


def outcome(name: str) -> Conclusion:
    """A conclusion that changes nothing."""
    return lambda view: [Settled(name)]

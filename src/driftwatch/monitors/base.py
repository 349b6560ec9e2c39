"""What a monitor is, and what it is given."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Protocol

from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.config.holdout import OpenHoldout
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import Context
from driftwatch.engine.history import runs_until
from driftwatch.engine.measuring.sampler import Sampler
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Counts, RunCounts
from driftwatch.records.incidents import Confirmation, Incident, IncidentKind
from driftwatch.records.runs import Reason, Run
from driftwatch.store.session import Session

MOST_TRIES = 4  # of a confirmation whose attempts err
NO_VERDICT = "no_verdict"  # its outcome after the last of them
SUPERSEDED = "superseded"  # its outcome where a later run's confirmation took its place

# Applies a confirmation's result under the watch's lock, and names the outcome for the record.
Conclusion = Callable[[WatchTransaction], str]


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


class Monitor(Protocol):
    """Looks for one kind of problem. It keeps its state in the store, never in itself.

    A monitor inherits from this, and overrides the methods that it needs.
    """

    name: str  # stored with its confirmations; the same as its kind of incident, if it has one
    incident_kind: IncidentKind[object] | None = None
    # Whether a later run's confirmation covers an earlier run's, which is then skipped.
    latest_run_only: bool = False

    def after_run(self, tx: WatchTransaction, result: RunResult) -> None:
        """Screen a run of any tier. For fresh attempts, call `tx.plan_confirmation`."""
        return

    async def confirm(self, confirming: Confirming) -> Conclusion | None:
        """Make the fresh attempts. None means that errors hid the answer: it is tried again."""
        return None

    async def work(self, context: Context, confirmation: Confirmation) -> Conclusion | None:
        """The same, for paid calls that no run called for."""
        return None

    def after_confirmation(
        self, tx: WatchTransaction, confirmation: Confirmation, stopped: Reason | None
    ) -> None:
        """Any monitor's confirmation has ended a try. It has an `outcome` unless it is put off."""
        return

    def on_tick(self, tx: WatchTransaction, watch: Watch, since: datetime) -> None:
        """Time has passed. `since` is when this process began to run the watch."""
        return

    def on_reload(self, tx: WatchTransaction, reload: Reload) -> None:
        """The daemon has loaded the watch's config, cases and baseline."""
        return

    def tiers_to_recheck(self, tx: WatchTransaction, incident: Incident[object]) -> Iterable[Tier]:
        """Those whose runs can show that its incident is over."""
        seen_in = tx.session.runs.get(incident.finding.run_id or "")
        return [seen_in.tier if seen_in else Tier.FULL]


def outcome(name: str) -> Conclusion:
    """A conclusion that changes nothing."""
    return lambda tx: name

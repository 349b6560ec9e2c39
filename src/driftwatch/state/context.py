"""What every use case works with."""

from dataclasses import dataclass

from driftwatch.config.watch import Watch
from driftwatch.decide.policy import Policy
from driftwatch.records.cases import Tier
from driftwatch.state.clock import Clock, utc_now
from driftwatch.store.database import Store


@dataclass(frozen=True, slots=True)
class Context:
    watch: Watch
    store: Store
    clock: Clock = utc_now


def daemon_policy(watch: Watch, tier: Tier) -> Policy:
    drift = watch.settings.drift
    # A tier that is not scheduled can still be run on request.
    runs_per_year = {tier: 365.0} | {t: when.runs_per_year for t, when in watch.schedules.items()}
    return Policy.for_daemon(
        float(drift.tolerance), drift.false_pages_per_year, runs_per_year, tier
    )

"""What every use case works with."""

from dataclasses import dataclass

from driftwatch.engine.config.watch import Watch
from driftwatch.records.cases import Tier
from driftwatch.records.clock import Clock, utc_now
from driftwatch.stats.policy import Policy
from driftwatch.store.database import Store

FALSE_NOTICES_PER_YEAR = 0.5  # over all of a watch's signals that do not page
_FALSE_REPLY_NOTICES_PER_YEAR = 1


@dataclass(frozen=True, slots=True)
class Context:
    watch: Watch
    store: Store
    clock: Clock = utc_now


def daemon_policy(watch: Watch, tier: Tier) -> Policy:
    drift = watch.settings.drift
    return Policy.for_daemon(
        float(drift.tolerance),
        watch.false_pages_per_year,
        _runs_per_year(watch, tier),
        tier,
        paging_signals(watch),
    )


def signal_policy(watch: Watch, tier: Tier, name: str) -> Policy:
    """A named signal has a share of the false-page budget, and the others share one for notices."""
    tolerance, runs = watch.signals[name].tolerance, _runs_per_year(watch, tier)
    if name in watch.settings.signals:
        pages = watch.false_pages_per_year
        return Policy.for_signal(tolerance, pages, runs, tier, paging_signals(watch))
    return Policy.for_daemon(tolerance, FALSE_NOTICES_PER_YEAR / len(watch.signals), runs, tier)


def replies_chance(watch: Watch, tier: Tier) -> float:
    """Of a false report of changed replies, that one run may take."""
    settings, runs = watch.settings, _runs_per_year(watch, tier)
    if not settings.replies.page:
        return Policy.for_daemon(0, _FALSE_REPLY_NOTICES_PER_YEAR, runs, tier).chance
    pages = watch.false_pages_per_year
    return Policy.for_signal(0, pages, runs, tier, paging_signals(watch)).chance


def paging_signals(watch: Watch) -> int:
    return len(watch.settings.signals) + watch.settings.replies.page


def _runs_per_year(watch: Watch, tier: Tier) -> dict[Tier, float]:
    # A tier that is not scheduled can still be run on request.
    return {tier: 365.0} | {t: when.runs_per_year for t, when in watch.schedules.items()}

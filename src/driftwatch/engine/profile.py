"""What the daemon last loaded of a watch, kept so that status and metrics need only the store."""

from dataclasses import dataclass, field
from datetime import datetime

from driftwatch.engine.config.watch import Watch
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Tally, by_category, total
from driftwatch.records.digests import digest_of
from driftwatch.records.sensitivity import Sensitivity
from driftwatch.records.signals import levels
from driftwatch.store.memory import Key
from driftwatch.store.session import Session


@dataclass(frozen=True, slots=True)
class TierProfile:
    schedule: str | None  # None where it runs only on request
    since: datetime  # when it was given this schedule: no earlier slot is run
    baseline: Tally | None  # over the tier's cases that are comparable with it
    category_baselines: dict[str, Tally]
    bars: dict[str, float]  # by category
    signals: dict[str, float] = field(default_factory=dict)  # the baseline's, over those cases
    has_all_cases: bool = False


@dataclass(frozen=True, slots=True)
class Approval:
    digest: str
    recorded: datetime
    approved_by: str
    reason: str
    overall: Tally


@dataclass(frozen=True, slots=True)
class Profile:
    config_digest: str
    timezone: str
    tiers: dict[Tier, TierProfile]  # those that have cases
    cases: int
    unbaselined: int
    judged: bool
    approval: Approval | None
    signals: tuple[str, ...] = ()  # those that page
    missing: tuple[str, ...] = ()  # the ids of baselined cases that are gone
    hosts: dict[str, str] = field(default_factory=dict)  # by role
    target_digest: str | None = None  # of the target's model, settings, host and versions
    # When that last changed, unless a baseline measured it.
    target_changed_at: datetime | None = None
    pages: bool = True

    def stopped_since(self, earlier: "Profile") -> list[Tier]:
        """The tiers that have lost their cases or their schedule."""
        return [
            tier
            for tier, then in earlier.tiers.items()
            if tier not in self.tiers or (then.schedule and not self.tiers[tier].schedule)
        ]


PROFILE: Key[Profile] = Key("profile", Profile)
# By monitor, the steps at which it raised an error and has not succeeded since.
FAILED_MONITORS: Key[dict[str, frozenset[str]]] = Key("failed_monitors", dict[str, frozenset[str]])
# By tier. It is stored after each run, so that `status` need not read the history.
SENSITIVITY: Key[Sensitivity] = Key("sensitivity", Sensitivity)
# The tuned cases that gave only errors when they were last run.
ERRING_CASES: Key[frozenset[str]] = Key("erring_cases", frozenset[str])
RELOAD_PROBLEM: Key[str] = Key("reload_problem", str)


def profile_of(watch: Watch, earlier: Profile | None, now: datetime) -> Profile:
    baseline, digest = watch.baseline, watch.baseline_digest
    timezone = watch.settings.schedule.timezone
    before = earlier.tiers if earlier and earlier.timezone == timezone else {}
    target_digest = digest_of([watch.target.requested, watch.setup, dict(watch.settings.versions)])
    changed_at = None
    if earlier and earlier.approval and (earlier.approval.digest == digest or _differs(watch)):
        is_same = earlier.target_digest is None or (
            (earlier.target_digest, earlier.hosts) == (target_digest, watch.hosts)
        )
        changed_at = earlier.target_changed_at if is_same else now
    return Profile(
        watch.config_digest,
        timezone,
        {
            tier: _tier_profile(watch, tier, before.get(tier), now)
            for tier in Tier
            if watch.has_cases(tier)
        },
        len(watch.keys),
        len(watch.unbaselined),
        watch.judge is not None,
        Approval(digest, baseline.recorded, baseline.approved_by, baseline.reason, baseline.overall)
        if baseline and digest
        else None,
        tuple(watch.settings.signals),
        tuple(watch.missing),
        watch.hosts,
        target_digest,
        changed_at,
        watch.settings.page,
    )


def _differs(watch: Watch) -> bool:
    """Whether its baseline was measured with another target than the config now gives."""
    then = watch.baseline
    return then is not None and not (
        (then.target.requested, then.setup) == (watch.target.requested, watch.setup)
        and watch.settings.versions.items() <= then.versions.items()
    )


def _tier_profile(
    watch: Watch, tier: Tier, earlier: TierProfile | None, now: datetime
) -> TierProfile:
    schedule, keys = getattr(watch.settings.schedule, tier), watch.keys_of(tier)
    since = earlier.since if earlier and earlier.schedule == schedule else now
    categories = sorted({key.case.category for key in keys.values()})
    bars = {name: float(bar) for name in categories if (bar := watch.bars.of_category(name))}
    summary = watch.baseline
    if summary and not summary.cases and tier is Tier.FULL:
        return TierProfile(schedule, since, summary.overall, dict(summary.by_category), bars)
    counts = {case_id: case for case_id, case in watch.baselined.items() if case_id in keys}
    tallies = {name: total(cases) for name, cases in by_category(counts).items()}
    overall = total(counts.values()) if counts else None
    signals = levels(case.figures for case in counts.values())
    return TierProfile(
        schedule, since, overall, tallies, bars, signals, len(keys) == len(watch.keys)
    )


def is_in_force(session: Session, watch: Watch) -> bool:
    """Whether the watch's baseline is the one that the daemon loaded last."""
    profile = session.memory.get(watch.name, PROFILE)
    return (profile and profile.approval and profile.approval.digest) == watch.baseline_digest

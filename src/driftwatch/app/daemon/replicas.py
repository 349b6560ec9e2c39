"""Whose config and baseline are in force, where processes that share a store hold different ones.

A baseline carries its date, so the newest wins and none is ever undone. A config carries none:
one that is new to the store takes over, and one that was replaced stands by until no replica
has held its successor for a while.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from driftwatch.app import adoption
from driftwatch.engine.alerting.notices import send_notice, unannounced
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.observations import Notice
from driftwatch.engine.profile import PROFILE, Profile
from driftwatch.records.messages import Fact
from driftwatch.records.text import moment
from driftwatch.store.memory import Key
from driftwatch.store.session import Session
from driftwatch.suites.baseline_file import parse_baseline

GRACE = timedelta(minutes=2)  # long enough for a replica to restart

_CONFIGS_REMEMBERED = 20


@dataclass(frozen=True, slots=True)
class ConfigsInForce:
    held_at: datetime  # when a replica with the config in force last renewed it
    configs: tuple[str, ...]  # the digests that have been in force, the latest last


_IN_FORCE: Key[ConfigsInForce] = Key("tenure", ConfigsInForce)


def in_force(session: Session, watch: Watch) -> Watch | None:
    """The watch with the baseline in force. None where another config is in force."""
    profile = session.memory.get(watch.name, PROFILE)
    if not profile or profile.config_digest != watch.config_digest:
        return None
    return _with_baseline_in_force(session, watch, profile)


def put_in_force(tx: WatchTransaction, own: Watch, before: Watch | None) -> Watch | None:
    """For a watch that was just loaded, unless a newer one is in force. It replaces `before`."""
    profile = tx.session.memory.get(own.name, PROFILE)
    # A change to the very files that are in force is deliberate, even if it goes back.
    held = {watch.config_digest for watch in (own, before) if watch}
    if profile and profile.config_digest not in held:
        stored = tx.session.memory.get(own.name, _IN_FORCE)
        replaced = stored and own.config_digest in stored.configs
        if replaced or _is_outdated(tx.session, own, profile):
            return None
    return _adopt(tx, own, profile)


def renew(tx: WatchTransaction, own: Watch, in_use: Watch, since: datetime) -> Watch | None:
    """Record that this replica still has the config in force, or take over if none has it.

    `since` is from when it has had these files and could reach the store.
    """
    profile = tx.session.memory.get(own.name, PROFILE)
    if not profile or profile.config_digest != own.config_digest:
        return _adopt(tx, own, profile) if is_unclaimed(tx, since) else None
    _hold(tx, own)
    if tx.now - since > GRACE and _is_outdated(tx.session, own, profile):
        _tell_of_outdated_file(tx, own, profile)
    return _with_baseline_in_force(tx.session, in_use, profile)


def is_unclaimed(tx: WatchTransaction, since: datetime) -> bool:
    """After an outage the others need time to come back, so the wait starts no earlier."""
    stored = tx.session.memory.get(tx.watch, _IN_FORCE)
    return tx.now - max(since, stored.held_at if stored else since) > GRACE


def _adopt(tx: WatchTransaction, watch: Watch, profile: Profile | None) -> Watch:
    if profile and _is_outdated(tx.session, watch, profile):
        watch = _with_baseline_in_force(tx.session, watch, profile)
    adoption.adopt(tx, watch)
    _hold(tx, watch)
    return watch


def _hold(tx: WatchTransaction, watch: Watch) -> None:
    stored = tx.session.memory.get(watch.name, _IN_FORCE)
    earlier = [each for each in (stored.configs if stored else ()) if each != watch.config_digest]
    configs = (*earlier, watch.config_digest)[-_CONFIGS_REMEMBERED:]
    tx.session.memory.put(watch.name, _IN_FORCE, ConfigsInForce(tx.now, configs))


def _is_outdated(session: Session, watch: Watch, profile: Profile) -> bool:
    approval = profile.approval
    if not approval or approval.digest == watch.baseline_digest:
        return False
    if not watch.baseline or not watch.baseline_digest:
        return True
    if watch.baseline.recorded != approval.recorded:
        return watch.baseline.recorded < approval.recorded
    # A file that was edited by hand keeps its date, so the later to be seen is the newer.
    own, other = (
        session.baselines.get(watch.name, digest)
        for digest in (watch.baseline_digest, approval.digest)
    )
    return bool(own and other and own.seen_at < other.seen_at)


def _with_baseline_in_force(session: Session, watch: Watch, profile: Profile) -> Watch:
    digest = profile.approval.digest if profile.approval else None
    if digest == watch.baseline_digest:
        return watch
    seen = session.baselines.get(watch.name, digest) if digest else None
    baseline = parse_baseline(seen.content, Path("the stored baseline")) if seen else None
    return replace(watch, baseline=baseline)


def _tell_of_outdated_file(tx: WatchTransaction, own: Watch, profile: Profile) -> None:
    assert profile.approval
    if unannounced(tx.view, "baseline_outdated", [own.baseline_digest or "none"]):
        approval = f"of {moment(profile.approval.recorded)}, by {profile.approval.approved_by}"
        facts = [
            Fact("In force", f"the approval {approval}"),
            Fact("To go back on purpose", "set `recorded` in the older file to the present time"),
        ]
        title = "a replica's baseline file is missing or older than the one in force"
        send_notice(tx, Notice("baseline_outdated", title, facts, command="baseline history"))

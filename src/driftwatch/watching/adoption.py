"""What follows when the daemon loads a watch's config, cases and baseline."""

from driftwatch.alerting.transaction import TOLD, WatchTransaction
from driftwatch.commands.baselines import remember
from driftwatch.config.watch import Watch
from driftwatch.monitors import blind, critical, drift, failures, gap, notices
from driftwatch.monitors import recalibration as recheck
from driftwatch.reports.status import RELOAD_PROBLEM
from driftwatch.state import references
from driftwatch.state.profile import PROFILE, profile_of
from driftwatch.store.session import Session


def adopt(tx: WatchTransaction, watch: Watch) -> None:
    session, baseline = tx.session, watch.baseline
    earlier = session.memory.get(watch.name, PROFILE)
    approved_anew = baseline and not is_in_force(session, watch)
    profile = profile_of(watch, earlier, tx.now)
    stopped = profile.stopped_since(earlier) if earlier else []
    session.memory.put(watch.name, PROFILE, profile)
    session.memory.put(watch.name, RELOAD_PROBLEM, None)
    if baseline:
        remember(session, watch.name, baseline, tx.now)
        references.keep_references(session, watch.name, baseline.holdout)
        if approved_anew:
            _start_again(tx, watch)
            drift.follow_approval(tx, watch, baseline)
    notices.tiers_stopped(tx, watch, stopped)
    blind.drop_tiers(tx, stopped)
    gap.drop_unwatched(tx, watch, stopped)
    drift.drop_unwatched(tx, watch, stopped)
    critical.drop_unwatched(tx, watch)
    blind.note_comparability(tx, watch)
    notices.coverage(tx, watch)
    recheck.adopt(tx, watch, bool(approved_anew))
    gap.measure_now(session, watch)


def refuse(tx: WatchTransaction, problem: str, tell: bool) -> None:
    """The files on disk are bad, and the watch goes on as it was."""
    known = tx.session.memory.get(tx.watch, RELOAD_PROBLEM)
    tx.session.memory.put(tx.watch, RELOAD_PROBLEM, problem)
    if tell and problem != known:
        title = "a reload failed, so the earlier config stays in use"
        tx.notice("reload_failed", title, cases=problem.splitlines(), command="validate")


def is_in_force(session: Session, watch: Watch) -> bool:
    """Whether the watch's baseline is the one that was adopted last."""
    profile = session.memory.get(watch.name, PROFILE)
    adopted = profile.approval.digest if profile and profile.approval else None
    return adopted == watch.baseline_digest


def _start_again(tx: WatchTransaction, watch: Watch) -> None:
    """History starts from each approval, and so does all that was learnt from it."""
    memory = tx.session.memory
    for key in (failures.BACKOFF, notices.SERVED, notices.USUAL, TOLD):
        memory.forget_all(watch.name, key.name)
    memory.put(watch.name, critical.PAGED, None)
    if watch.baseline and watch.baseline_digest:
        tx.session.pins.drop_others(watch.name, watch.baseline_digest, watch.baseline.recorded)

"""What follows when the daemon loads a watch's config, cases and baseline."""

from driftwatch.app.registry import MONITORS
from driftwatch.engine.alerting.notices import SENT, send_notice
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.baselines import remember
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.profile import PROFILE, RELOAD_PROBLEM, is_in_force, profile_of
from driftwatch.engine.references import keep_references
from driftwatch.monitors.base import Reload


def adopt(tx: WatchTransaction, watch: Watch) -> None:
    session, baseline = tx.session, watch.baseline
    earlier = session.memory.get(watch.name, PROFILE)
    new_baseline = baseline is not None and not is_in_force(session, watch)
    profile = profile_of(watch, earlier, tx.now)
    session.memory.put(watch.name, PROFILE, profile)
    session.memory.put(watch.name, RELOAD_PROBLEM, None)
    if baseline:
        remember(session, watch.name, baseline, tx.now)
        keep_references(session, watch.name, baseline.holdout)
        if new_baseline:
            session.memory.forget_all(watch.name, SENT.name)
            session.pins.drop_others(watch.name, watch.baseline_digest or "", baseline.recorded)
    reload = Reload(watch, new_baseline, profile.stopped_since(earlier) if earlier else [])
    for monitor in MONITORS:
        monitor.on_reload(tx, reload)


def refuse(tx: WatchTransaction, problem: str, tell: bool) -> None:
    """The files on disk are bad, and the watch goes on as it was."""
    known = tx.session.memory.get(tx.watch, RELOAD_PROBLEM)
    tx.session.memory.put(tx.watch, RELOAD_PROBLEM, problem)
    if tell and problem != known:
        title = "a reload failed, so the earlier config stays in use"
        send_notice(tx, "reload_failed", title, cases=problem.splitlines(), command="validate")

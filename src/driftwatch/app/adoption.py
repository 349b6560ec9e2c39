"""What follows when the daemon loads a watch's config, cases and baseline."""

from driftwatch.app.announcer import announce
from driftwatch.app.reconciler import Reconciler
from driftwatch.engine.alerting import incidents
from driftwatch.engine.alerting.notices import SENT, send_notice
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.baselines import remember
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.monitor import Reload
from driftwatch.engine.observations import Notice
from driftwatch.engine.profile import PROFILE, RELOAD_PROBLEM, Profile, is_in_force, profile_of
from driftwatch.engine.references import keep_references


def _inherit(tx: WatchTransaction, watch: Watch) -> None:
    """A watch that gains environments keeps its history in the one whose target is unchanged."""
    session, suite = tx.session, watch.suite_name
    if session.memory.get(watch.name, PROFILE) or not session.memory.get(suite, PROFILE):
        return
    if watch.project.heir_of(suite) == watch.name:
        for run in session.runs.active(suite):
            session.runs.interrupt(run)
        session.pass_history(suite, watch.name)


def adopt(tx: WatchTransaction, watch: Watch) -> None:
    _inherit(tx, watch)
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
    stopped = profile.stopped_since(earlier) if earlier else []
    reload = Reload(watch, new_baseline, stopped, _moved_hosts(watch, earlier))
    edited = earlier and profile.target_changed_at not in (None, earlier.target_changed_at)
    if edited and watch.schedules:
        tx.request_run(watch.quickest_tier)  # the earlier runs do not speak for the new config
    if earlier and profile.pages and not earlier.pages:
        incidents.page_those_only_noticed(tx)
    reconciler = Reconciler(tx, watch)
    reconciler.ask_all("on_reload", "reload", reload)
    reconciler.act()
    announce(tx, tier_stopped=bool(stopped))


def refuse(tx: WatchTransaction, problem: str, tell: bool) -> None:
    """The files on disk are bad, and the watch goes on as it was."""
    known = tx.session.memory.get(tx.watch, RELOAD_PROBLEM)
    tx.session.memory.put(tx.watch, RELOAD_PROBLEM, problem)
    if tell and problem != known:
        title = "a reload failed, so the earlier config stays in use"
        send_notice(tx, Notice("reload_failed", title, (), problem.splitlines(), "validate"))


def _moved_hosts(watch: Watch, earlier: Profile | None) -> dict[str, tuple[str, str]]:
    """Against the last config, or at a first start against the baseline."""
    approved = watch.baseline and watch.baseline.setup.get("host")
    before = earlier.hosts if earlier else {"target": approved} if approved else {}
    now = watch.hosts
    return {role: (host, now[role]) for role, host in before.items() if now.get(role, host) != host}

"""Changes that are worth a notice and no page."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from driftwatch.engine.alerting.notices import RECORD, send_notice, unannounced
from driftwatch.engine.alerting.transaction import WatchTransaction
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.measuring.spending import budget_day
from driftwatch.monitors.base import Monitor, Reload, RunResult
from driftwatch.monitors.drift.monitor import open_falls
from driftwatch.monitors.judge.state import CALIBRATION, TARGET_MODEL
from driftwatch.monitors.replies.state import NEW_NAME_AT
from driftwatch.records.calls import Identity
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Counts, RunCounts
from driftwatch.records.digests import digest_of
from driftwatch.records.incidents import Confirmation
from driftwatch.records.messages import Fact
from driftwatch.records.runs import Reason, Run
from driftwatch.records.text import percent, plural
from driftwatch.stats import changes
from driftwatch.stats.bars import missed_bars
from driftwatch.stats.cause import new_models
from driftwatch.store.memory import Key


@dataclass(frozen=True, slots=True)
class Served:
    seen: tuple[str, ...]  # since the last baseline
    last: str


SERVED: Key[Served] = Key("served", Served)
_COVERAGE: Key[str] = Key("coverage_told", str)


class NoticeMonitor(Monitor):
    name = "notices"

    def after_run(self, tx: WatchTransaction, result: RunResult) -> None:
        watch, run = result.watch, result.run
        _budget_reached(tx, result.stopped)
        _price_unknown(tx, watch, run)
        _models_changed(tx, watch, run)
        # An incident says more, so these wait while one is open or may be about to.
        checking = tx.is_in_doubt(run.tier)
        quiet = not (checking or open_falls(tx.session, tx.watch))
        if quiet and run.measured and run.tier is not Tier.HOLDOUT:
            _rates(tx, watch, run, result.counts, result.history)

    def after_confirmation(
        self, tx: WatchTransaction, confirmation: Confirmation, stopped: Reason | None
    ) -> None:
        _budget_reached(tx, stopped)

    def on_reload(self, tx: WatchTransaction, reload: Reload) -> None:
        if reload.new_baseline:
            tx.session.memory.forget_all(tx.watch, SERVED.name)
        for tier in reload.stopped_tiers:
            why = "its schedule is off" if reload.watch.has_cases(tier) else "it has no cases"
            title = f"the {tier} tier no longer runs: {why}"
            send_notice(tx, "tier_stopped", title, command="validate")
        _coverage(tx, reload.watch)


def roles_with_a_new_model(tx: WatchTransaction, watch: Watch, run: Run) -> list[str]:
    """Those for which this run brings a `model_changed` notice."""
    return [role for role, served, now in _served(tx, watch, run) if new_models(served.seen, now)]


def _served(tx: WatchTransaction, watch: Watch, run: Run) -> Iterator[tuple[str, Served, Identity]]:
    """Each role, with the models that served before the run and in it."""
    baseline = watch.baseline
    for role, approved, now in (
        ("target", baseline.target if baseline else None, run.target),
        ("judge", baseline.judge if baseline else None, run.judge),
    ):
        if now and now.served:
            served = tx.session.memory.get(watch.name, SERVED.of(role))
            yield role, served or _first(approved, now), now


def _models_changed(tx: WatchTransaction, watch: Watch, run: Run) -> None:
    for role, served, now in _served(tx, watch, run):
        new = new_models(served.seen, now)
        tx.session.memory.put(watch.name, SERVED.of(role), Served((*served.seen, *new), now.name))
        if new:
            facts = [Fact("Asked for", now.requested or "no name"), Fact("Seen in run", run.id)]
            title = f"the {role}'s served model changed: {served.last} → {', '.join(new)}"
            flag, command = tx.session.memory.get(watch.name, CALIBRATION), "status"
            if watch.judge and flag and flag.due:
                facts.append(Fact("Recalibration", f"due: {'; '.join(flag.reasons)}"))
                command = "calibrate sample" if TARGET_MODEL in flag.due else "calibrate report"
            send_notice(tx, "model_changed", title, facts, command=command)
            tx.session.memory.put(watch.name, NEW_NAME_AT.of(role), tx.now)


def _first(approved: Identity | None, now: Identity) -> Served:
    known = approved if approved and approved.served else now
    return Served(known.served, known.name)


def _budget_reached(tx: WatchTransaction, stopped: Reason | None) -> None:
    day = budget_day(tx.settings, tx.now)
    if stopped and stopped.code == "budget" and unannounced(tx, "budget", [day]):
        until = f"midnight, {tx.settings.schedule.timezone}, unless `budget` is raised"
        send_notice(tx, "budget", stopped.message, [Fact("Nothing is measured until", until)])


def _price_unknown(tx: WatchTransaction, watch: Watch, run: Run) -> None:
    unpriced = run.measured and (
        run.usage.cost_usd is None or (run.judge and run.judge_usage.cost_usd is None)
    )
    if watch.settings.budget.usd_per_day and unpriced and unannounced(tx, "no_price", ["cost"]):
        remedy = Fact("To fix it", "set `price` on the target and judge, or use `calls_per_day`")
        send_notice(tx, "no_price", "`usd_per_day` cannot be kept to: a price is unknown", [remedy])


def _coverage(tx: WatchTransaction, watch: Watch) -> None:
    """Say once what silence does not cover."""
    unbaselined, edited = watch.unbaselined, watch.rubric_edited_in_place
    state = digest_of([sorted(unbaselined), edited])
    if state == tx.session.memory.get(watch.name, _COVERAGE):
        return
    tx.session.memory.put(watch.name, _COVERAGE, state)
    facts = [Fact("So", "a fall in them would not page")]
    if edited:
        facts.append(Fact("Rubric", "it was edited with no new `version`"))
    if not watch.baseline:
        facts = [Fact("So", "runs are measured, but no fall would page")]
        send_notice(tx, "no_baseline", "there is no baseline", facts, command=RECORD)
    elif unbaselined:
        title = f"{len(unbaselined):,} of {plural(len(watch.keys), 'case')} are not baselined"
        send_notice(tx, "not_baselined", title, facts, unbaselined, f"{RECORD} --only-new")


def _rates(
    tx: WatchTransaction, watch: Watch, run: Run, counts: Counts, runs: list[RunCounts]
) -> None:
    missed = {bar.subject: bar for bar in missed_bars(watch.bars, counts) if not bar.critical}
    if new := unannounced(tx, "bar_missed", missed):
        title = f"a bar is missed on the {run.tier} tier, with no confirmed fall"
        send_notice(tx, "bar_missed", title, (), [str(missed[n]) for n in new], f"show {run.id}")

    # A case that was unsteady in the baseline was approved so.
    approved = {i for i, case in watch.baselined.items() if case.passed and case.failed}
    flaky = (case_id for case_id in changes.flaky_cases(runs) if case_id not in approved)
    if new := unannounced(tx, "flaky", flaky, pause=timedelta(days=1)):
        title = f"{plural(len(new), 'case')} both passed and failed in most of the last ten runs"
        send_notice(tx, "flaky", title, cases=new, command="cases lint")

    gain = changes.rise(watch.baselined, runs, float(watch.settings.drift.tolerance))
    if gain and unannounced(tx, "rise", ["rise"]):
        title = (
            f"the {run.tier} tier is {gain * 100:.1f} points over baseline, at {percent(run.rate)}"
        )
        send_notice(tx, "rise", title, [Fact("So", "a fall back would not page")], command=RECORD)

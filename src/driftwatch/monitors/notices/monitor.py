"""Changes that are worth a notice and no page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta

from driftwatch.engine.alerting.notices import RECORD
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.measuring.spending import budget_day
from driftwatch.engine.model_changes import JUDGE, NEW_NAME_AT, TARGET
from driftwatch.engine.monitor import Monitor, Observations, Reload, RunResult, WatchView
from driftwatch.engine.observations import Notice, RunNow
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

    def after_run(self, view: WatchView, result: RunResult) -> Observations:
        watch, run = result.watch, result.run
        yield from _budget_reached(view, result.stopped)
        yield from _price_unknown(watch, run)
        yield from _cached_replies(run)
        yield from _grading_corrected(run)
        yield from _models_changed(view, watch, run)
        if run.measured and run.tier is not Tier.HOLDOUT:
            for notice in _rates(watch, run, result.counts, result.history):
                yield replace(notice, unless_falling=run.tier)

    def after_confirmation(
        self, view: WatchView, confirmation: Confirmation, stopped: Reason | None
    ) -> Observations:
        return _budget_reached(view, stopped)

    def on_reload(self, view: WatchView, reload: Reload) -> Observations:
        if reload.new_baseline:
            view.session.memory.forget_all(view.watch, SERVED.name)
            for tier in filter(reload.watch.has_cases, (Tier.SMOKE, Tier.FULL)):
                if (last := view.session.runs.latest(view.watch, tier)) and last.corrected:
                    yield RunNow(tier)  # or the watch would go on asking for a new baseline
        for tier in reload.stopped_tiers:
            why = "its schedule is off" if reload.watch.has_cases(tier) else "it has no cases"
            yield Notice(
                "tier_stopped", f"the {tier} tier no longer runs: {why}", command="validate"
            )
        yield from _hosts_changed(reload)
        yield from _not_baselined(view, reload.watch)


def _models_changed(view: WatchView, watch: Watch, run: Run) -> Observations:
    baseline = watch.baseline
    for role, approved, now in (
        (TARGET, baseline and baseline.target, run.target),
        (JUDGE, baseline and baseline.judge, run.judge),
    ):
        if not (now and now.served):
            continue
        first = approved if approved and approved.served else now
        served = view.get(SERVED.of(role)) or Served(first.served, first.name)
        new = new_models(served.seen, now)
        view.put(SERVED.of(role), Served((*served.seen, *new), now.name))
        if new:
            view.put(NEW_NAME_AT.of(role), view.now)
            facts = [Fact("Asked for", now.requested or "no name"), Fact("Seen in run", run.id)]
            title = f"the {role}'s served model changed: {served.last} → {', '.join(new)}"
            yield Notice("model_changed", title, facts, command="status")


def _hosts_changed(reload: Reload) -> Observations:
    for role, (before, now) in reload.moved_hosts.items():
        so = Fact("So", "another model may answer under the same name")
        title = f"the {role} moved to another host: {before} → {now}"
        yield Notice("host_changed", title, [so], command="status")


def _budget_reached(view: WatchView, stopped: Reason | None) -> Observations:
    if stopped and stopped.code == "budget":
        until = f"midnight, {view.settings.schedule.timezone}, unless `budget` is raised"
        facts, day = [Fact("Nothing is measured until", until)], budget_day(view.settings, view.now)
        yield Notice("budget", stopped.message, facts, subjects={day: None})


def _price_unknown(watch: Watch, run: Run) -> Observations:
    unpriced = run.usage.cost_usd is None or (run.judge and run.judge_usage.cost_usd is None)
    if watch.settings.budget.usd_per_day and run.measured and unpriced:
        remedy = Fact("To fix it", "set `price` on the target and judge, or use `calls_per_day`")
        title = "`usd_per_day` cannot be kept to: a price is unknown"
        yield Notice("no_price", title, [remedy], subjects={"cost": None})


def _cached_replies(run: Run) -> Observations:
    if run.replayed:
        title = f"a cache answered {plural(run.replayed, 'attempt')} in the model's place"
        facts = [
            Fact("So", "they count as errors, and show nothing of the model"),
            Fact("To fix it", "turn the gateway's caching off for driftwatch's key or address"),
        ]
        yield Notice("cached_replies", title, facts, (), f"show {run.id}", subjects={"cache": None})


def _grading_corrected(run: Run) -> Observations:
    if run.corrected and run.tier is not Tier.HOLDOUT:
        title = f"an upgrade corrected the verdicts of {plural(len(run.corrected), 'case')} to fail"
        facts = [
            Fact("So", "this is no fall: the baseline took such replies for right"),
            Fact("To fix it", "repair the cases or the system, then record a new baseline"),
        ]
        cases, day = {case_id: case_id for case_id in run.corrected}, timedelta(days=1)
        yield Notice("grading_corrected", title, facts, command=RECORD, subjects=cases, pause=day)


def _not_baselined(view: WatchView, watch: Watch) -> Observations:
    """Say once what silence does not cover."""
    unbaselined, edited = watch.unbaselined, watch.rubric_edited_in_place
    state = digest_of([sorted(unbaselined), edited])
    if state == view.get(_COVERAGE):
        return
    view.put(_COVERAGE, state)
    facts = [Fact("So", "a fall in them would not page")]
    if edited:
        facts.append(Fact("Rubric", "it was edited with no new `version`"))
    if not watch.baseline:
        facts = [Fact("So", "runs are measured, but no fall would page")]
        yield Notice("no_baseline", "there is no baseline", facts, command=RECORD)
    elif unbaselined:
        title = f"{len(unbaselined):,} of {plural(len(watch.keys), 'case')} are not baselined"
        yield Notice("not_baselined", title, facts, unbaselined, f"{RECORD} --only-new")


def _rates(watch: Watch, run: Run, counts: Counts, runs: list[RunCounts]) -> Iterator[Notice]:
    missed = {bar.subject: str(bar) for bar in missed_bars(watch.bars, counts) if not bar.critical}
    title = f"a bar is missed on the {run.tier} tier, with no confirmed fall"
    yield Notice("bar_missed", title, command=f"show {run.id}", subjects=missed)
    # A case that was unsteady in the baseline was approved so.
    approved = {i for i, case in watch.baselined.items() if case.passed and case.failed}
    flaky = {i: i for i in changes.flaky_cases(runs) if i not in approved}
    title = f"{plural(len(flaky), 'case')} both passed and failed in most of the last ten runs"
    yield Notice("flaky", title, command="cases lint", subjects=flaky, pause=timedelta(days=1))
    if gain := changes.rise(watch.baselined, runs, float(watch.settings.drift.tolerance)):
        title = (
            f"the {run.tier} tier is {gain * 100:.1f} points over baseline, at {percent(run.rate)}"
        )
        so = Fact("So", "a fall back would not page")
        yield Notice("rise", title, [so], command=RECORD, subjects={"rise": None})


MONITORS = [NoticeMonitor()]

"""What a watch can detect, how often it will page for nothing, and what it costs."""

from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from driftwatch.app.simulation.forecast import (
    NO_PAST,
    Forecast,
    Past,
    Sizing,
    forecast_critical,
    forecast_drift,
    forecast_gap,
)
from driftwatch.app.simulation.suites import as_counts
from driftwatch.engine import references
from driftwatch.engine.config.holdout import batch_files
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.context import daemon_policy
from driftwatch.engine.history import runs_until
from driftwatch.monitors.critical.monitor import critical_policy, critical_runs_per_year
from driftwatch.monitors.drift.comparison import Comparison
from driftwatch.monitors.drift.monitor import state_and_history
from driftwatch.monitors.drift.sensitivity import sensitivity
from driftwatch.records.baselines import Baseline, GapReference
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Counts
from driftwatch.records.faults import Place, StoreError, UserError
from driftwatch.records.sensitivity import Sensitivity
from driftwatch.stats.falls import Exclusion
from driftwatch.store.address import file_of, parse_address
from driftwatch.store.session import Session


@dataclass(frozen=True, slots=True)
class Cost:
    """Of a month. A judge's calls are included."""

    calls: int
    usd: float | None  # None where the baseline recorded no price


@dataclass(frozen=True, slots=True)
class TierOutlook:
    tier: Tier
    runs_per_year: float
    forecast: Forecast
    costs: tuple[Cost, ...]  # one for each of the forecast's sizings
    history_runs: int  # how many of the tier's own runs it draws on
    sensitivity: Sensitivity | None  # None where there are none


@dataclass(frozen=True, slots=True)
class Outlook:
    tiers: tuple[TierOutlook, ...]
    critical_pages: float | None  # a year; None where no baselined case is critical
    notes: tuple[str, ...]

    @property
    def false_pages(self) -> float:
        return sum(each.forecast.false_pages.value for each in self.tiers)

    @property
    def cost(self) -> Cost:
        costs = [each.costs[0] for each in self.tiers]
        prices = [cost.usd for cost in costs if cost.usd is not None]
        return Cost(sum(cost.calls for cost in costs), sum(prices) if prices else None)


class _Seen(NamedTuple):
    past: Past
    sensitivity: Sensitivity | None


_UNSEEN = _Seen(NO_PAST, None)


def outlook_of(watch: Watch, effort: float = 1) -> Outlook:
    """From the baseline, the config and the runs in the store, if any. It needs no call or key."""
    baseline = watch.baseline
    tuned = {case_id: case for case_id, case in watch.baselined.items() if case.tally.total}
    if baseline is None or not tuned:
        raise UserError(
            "a simulation starts from each case's counts in the baseline, and no case has any; "
            "record them with `driftwatch baseline record`",
            Place(watch.project.baseline_path(watch.name)),
        )
    tiers, notes, seen = [], [], {}
    try:
        seen = _read_store(watch)
    except (StoreError, UserError) as error:
        notes.append(f"The store could not be read, so its runs are left out: {error}")
    for tier, schedule in watch.schedules.items():
        runs = schedule.runs_per_year
        past, estimate = seen.get(tier, _UNSEEN)
        if forecast := _forecast(watch, baseline, tuned, tier, effort, past):
            # Cases that are not baselined decide nothing, but are run and paid for all the same.
            unseen = len(watch.keys_of(tier).keys() - tuned.keys())
            costs = (
                _cost(baseline, _attempts_a_run(tier, each, forecast, unseen, tuned) * runs / 12)
                for each in forecast.sizings
            )
            tiers.append(TierOutlook(tier, runs, forecast, tuple(costs), past.runs, estimate))
        else:
            notes.append(
                f"The {tier} tier is left out: the baseline holds none of its cases. "
                "`driftwatch baseline record` measures them."
            )
    if not tiers:
        raise UserError(
            "no tier with baselined cases is scheduled, so there are no runs to simulate",
            watch.project.place("watches", watch.name, "schedule"),
        )
    if unseen := len(watch.keys) - len(tuned):
        notes.append(f"Cases that are not baselined ({unseen:,}) count in the cost alone.")
    if not seen:
        notes.append(
            "There are no runs under this baseline to learn from, so the noise that runs share is "
            "not known yet. These figures assume that there is none."
        )
    # Where both tiers run a case, the smoke tier has seen more of it.
    counts = {
        i: c
        for tier in (Tier.FULL, Tier.SMOKE)
        for i, c in seen.get(tier, _UNSEEN).past.counts.items()
    }
    return Outlook(tuple(tiers), _critical_pages(watch, tuned, counts, effort), tuple(notes))


def _forecast(
    watch: Watch, baseline: Baseline, tuned: Counts, tier: Tier, effort: float, past: Past
) -> Forecast | None:
    how = watch.settings.repeats, daemon_policy(watch, tier), watch.schedules[tier].runs_per_year
    if tier is Tier.HOLDOUT:
        sealed = _sealed(watch, baseline.holdout)
        return forecast_gap(tuned, sealed, *how, effort) if sealed else None
    cases = {case_id: tuned[case_id] for case_id in watch.keys_of(tier) if case_id in tuned}
    return forecast_drift(cases, *how, effort, past) if cases else None


def _sealed(watch: Watch, known: tuple[GapReference, ...]) -> Counts:
    present = {path.stem for path in batch_files(watch.settings.holdout)}
    known = tuple(each for each in known if each.batch in present)
    digests = {case_id: case.digest for each in known for case_id, case in each.holdout.items()}
    return {
        case_id: case
        for each in references.usable(known, watch.digests, digests)
        for case_id, case in each.holdout.items()
    }


def _attempts_a_run(
    tier: Tier, sizing: Sizing, forecast: Forecast, unseen: int, tuned: Counts
) -> float:
    # A gap is confirmed on the tuned set too.
    confirmed = sizing.cases + (len(tuned) if tier is Tier.HOLDOUT else 0)
    extra = forecast.extra_calls * confirmed * forecast.sizings[0].repeats
    return (sizing.cases + unseen) * sizing.repeats + extra


def _cost(baseline: Baseline, attempts: float) -> Cost:
    usage = baseline.usage + baseline.judge_usage
    if not baseline.attempts:
        return Cost(round(attempts), None)
    share = attempts / baseline.attempts
    usd = None if usage.cost_usd is None else usage.cost_usd * share
    return Cost(round(max(usage.calls * share, attempts)), usd)


def _critical_pages(watch: Watch, tuned: Counts, since: Counts, effort: float) -> float | None:
    every = critical_runs_per_year(watch)
    if not (runs := {i: each for i, each in every.items() if each and i in tuned}):
        return None
    return forecast_critical(tuned, since, runs, critical_policy(watch), effort)


def _read_store(watch: Watch) -> dict[Tier, _Seen]:
    """What each tier's runs under this baseline show. A store that is not there is not made."""
    project = watch.project
    file = file_of(parse_address(project.store_address, project.root))
    if file and not file.exists():
        return {}
    with project.open_store() as store, store.read() as session:
        found = {tier: _seen(session, watch, tier) for tier in (Tier.SMOKE, Tier.FULL)}
    return {tier: seen for tier, seen in found.items() if seen}


def _seen(session: Session, watch: Watch, tier: Tier) -> _Seen | None:
    run = session.runs.latest(watch.name, tier)
    if run is None or run.baseline_digest != watch.baseline_digest:
        return None
    state, history = state_and_history(session, watch, run, runs_until(session, run))
    history = history.without(state.exclusions)
    comparison = Comparison(history, daemon_policy(watch, tier), state.fall)
    if not (estimate := sensitivity(comparison, watch.settings.repeats)):
        return None
    if fall := state.fall:  # the forecast is for the watch at its baseline
        end = history.times[-1] + timedelta(seconds=1)
        history = history.without([Exclusion(fall.reported_ids, fall.onset_at, end)])
    counts = as_counts(history.layout.columns, history.latest(history.runs))
    noise = estimate.noise.deviation if estimate.noise else 0
    return _Seen(Past(history.runs, counts, noise), estimate)

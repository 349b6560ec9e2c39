"""What a watch can detect, how often it will page for nothing, and what it costs."""

from dataclasses import dataclass

from driftwatch.config.holdout import batch_files
from driftwatch.config.watch import Watch
from driftwatch.decide.simulation.forecast import (
    Forecast,
    Sizing,
    forecast_critical,
    forecast_drift,
    forecast_gap,
)
from driftwatch.records.baselines import Baseline, GapReference
from driftwatch.records.cases import Tier
from driftwatch.records.counts import Counts
from driftwatch.records.faults import Place, UserError
from driftwatch.state import references
from driftwatch.state.context import daemon_policy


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


def outlook_of(watch: Watch, effort: float = 1) -> Outlook:
    """From the baseline file and the config alone: it makes no call, and needs no store or key."""
    baseline = watch.baseline
    tuned = {case_id: case for case_id, case in watch.baselined.items() if case.tally.total}
    if baseline is None or not tuned:
        raise UserError(
            "a simulation starts from each case's counts in the baseline, and no case has any; "
            "record them with `driftwatch baseline record`",
            Place(watch.project.baseline_path(watch.name)),
        )
    tiers, notes = [], []
    for tier, schedule in watch.schedules.items():
        runs = schedule.runs_per_year
        if forecast := _forecast(watch, baseline, tuned, tier, effort):
            # Cases that are not baselined decide nothing, but are run and paid for all the same.
            unseen = len(watch.keys_of(tier).keys() - tuned.keys())
            costs = (
                _cost(baseline, _attempts_a_run(tier, each, forecast, unseen, tuned) * runs / 12)
                for each in forecast.sizings
            )
            tiers.append(TierOutlook(tier, runs, forecast, tuple(costs)))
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
    return Outlook(tuple(tiers), _critical_pages(watch, tuned), tuple(notes))


def _forecast(
    watch: Watch, baseline: Baseline, tuned: Counts, tier: Tier, effort: float
) -> Forecast | None:
    how = watch.settings.repeats, daemon_policy(watch, tier), watch.schedules[tier].runs_per_year
    if tier is Tier.HOLDOUT:
        sealed = _sealed(watch, baseline.holdout)
        return forecast_gap(tuned, sealed, *how, effort) if sealed else None
    cases = {case_id: tuned[case_id] for case_id in watch.keys_of(tier) if case_id in tuned}
    return forecast_drift(cases, *how, effort) if cases else None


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


def _critical_pages(watch: Watch, tuned: Counts) -> float | None:
    runs_per_year: dict[str, float] = {}
    for tier, schedule in watch.schedules.items():
        for case_id, key in watch.keys_of(tier).items():
            if key.case.category in watch.bars.critical and case_id in tuned:
                runs_per_year[case_id] = runs_per_year.get(case_id, 0) + schedule.runs_per_year
    if not runs_per_year:
        return None
    return forecast_critical(tuned, runs_per_year, watch.settings.repeats)

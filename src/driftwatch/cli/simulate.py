"""`simulate`: what a watch can detect, and what it costs."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, WatchName
from driftwatch.cli.output import note, say, say_json, say_table
from driftwatch.records.cases import Tier
from driftwatch.records.names import name_json
from driftwatch.records.text import plural, span

if TYPE_CHECKING:
    from driftwatch.app.commands.simulate import Cost, Outlook, TierOutlook
    from driftwatch.app.simulation.forecast import Catch

Effort = Annotated[
    float,
    typer.Option(metavar="N", help="Simulate N times as much, for steadier figures. Up to 100."),
]


def simulate(
    effort: Effort = 1,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Predict false pages, how soon falls are caught, and the cost. It calls no model."""
    from driftwatch.app.commands.simulate import outlook_of
    from driftwatch.engine.config.project import load_project
    from driftwatch.engine.config.watch import load_watch

    if not 0 < effort <= 100:
        raise typer.BadParameter("it must be over 0, and 100 at most", param_hint="--effort")
    project = load_project(config)
    loaded = load_watch(project, project.main_environment(project.watch_name(watch)))
    note(f"Simulating {loaded.name} from its baseline, history and schedule…")
    outlook = outlook_of(loaded, effort)
    budget = loaded.settings.drift.false_pages_per_year
    if as_json:
        say_json({**name_json(loaded.name), "false_page_budget": budget, **_outlook_json(outlook)})
        return
    say(f"{loaded.name}, if nothing changes", bold=True)
    rows = [("false pages a year", f"{outlook.false_pages:,.2f}, of a budget of {budget:g}")]
    if outlook.critical_pages is not None:
        pages = f"{outlook.critical_pages:,.2f}, of a separate budget of {budget:g}"
        rows.append(("critical pages a year", pages))
    say_table([*rows, ("cost a month", _cost(outlook.cost))], "  ")
    for tier in outlook.tiers:
        _describe(tier)
    say("\nTimes run from a change to its page: in half of the trials / in 9 of 10.")
    say("Brackets give the first time's 95% range. Where ranges overlap, add trials with --effort.")
    say("A broken case that is within tolerance of its category sends a notice, not a page.")
    for line in outlook.notes:
        say(line, "yellow")


def _describe(outlook: "TierOutlook") -> None:
    from driftwatch.stats.schedule import YEAR

    forecast, period = outlook.forecast, YEAR / outlook.runs_per_year
    say(f"\n{outlook.tier}: a run every {span(period)}", bold=True)
    pages, lower, upper = forecast.false_pages
    say(
        f"  {pages:,.2f} false pages a year ({lower:,.2f} to {upper:,.2f}, from "
        f"{forecast.quiet_runs:,} runs); confirming adds {forecast.extra_calls:.0%} to the calls"
    )
    if sees := outlook.sensitivity:
        say(f"  From {plural(outlook.history_runs, 'run')} of its own: {sees.noise_in_words};")
        say(f"  {sees.falls_in_words}")

    def delay(catch: "Catch") -> str:
        delays = catch.delays
        half, most, low, high = (
            span(period * runs) if runs else f"over {span(period * delays.watched)}"
            for runs in (delays.quantile(0.5), delays.quantile(0.9), *delays.median_range)
        )
        doubt = "" if low == high else f" ({low} to {high})"
        return f"{half}{doubt} / {most}" if delays.quantile(0.5) else half + doubt

    sizings = forecast.sizings
    rows = [
        ("", "as it is", "twice the repeats", "twice the cases"),
        ("", *(f"{plural(each.cases, 'case')} × {each.repeats}" for each in sizings)),
    ]
    for catches in zip(*(each.catches for each in sizings), strict=True):
        rows.append((_change(outlook.tier, catches[0].fall), *map(delay, catches)))
    rows.append(("cost a month", *map(_cost, outlook.costs)))
    rows.append(("trials", *(f"{len(each.catches[0].delays.runs):,} of each" for each in sizings)))
    say_table(rows, "  ")


def _change(tier: Tier, fall: float | None) -> str:
    if fall is None:
        return "one case breaks"
    return f"a {'gap' if tier is Tier.HOLDOUT else 'fall'} of {fall * 100:.0f} points"


def _cost(cost: "Cost") -> str:
    return plural(cost.calls, "call") + ("" if cost.usd is None else f", ${cost.usd:,.2f}")


def _outlook_json(outlook: "Outlook") -> dict[str, Any]:
    return {
        "false_pages_per_year": outlook.false_pages,
        "critical_pages_per_year": outlook.critical_pages,
        **_cost_json(outlook.cost),
        "tiers": {each.tier: _tier_json(each) for each in outlook.tiers},
        "notes": outlook.notes,
    }


def _tier_json(outlook: "TierOutlook") -> dict[str, Any]:
    forecast = outlook.forecast
    current, more_repeats, more_cases = (
        {
            "cases": sizing.cases,
            "repeats": sizing.repeats,
            **_cost_json(cost),
            "detection": [_catch_json(catch) for catch in sizing.catches],
        }
        for sizing, cost in zip(forecast.sizings, outlook.costs, strict=True)
    )
    return {
        "runs_per_year": outlook.runs_per_year,
        "simulated_runs": forecast.quiet_runs,
        "false_pages_per_year": forecast.false_pages._asdict(),
        "extra_call_ratio": forecast.extra_calls,
        "history_runs": outlook.history_runs,
        "sensitivity": outlook.sensitivity and asdict(outlook.sensitivity),
        **current,
        "more_repeats": more_repeats,
        "more_cases": more_cases,
    }


def _catch_json(catch: "Catch") -> dict[str, Any]:
    delays = catch.delays
    return {
        "change": "broken_case" if catch.fall is None else "fall",
        "fall": catch.fall,
        "trials": len(delays.runs),
        "runs_watched": delays.watched,
        "first_run_ratio": delays.share_within(1).value,
        "paged_ratio": delays.share_within(delays.watched).value,
        "median_runs": delays.quantile(0.5),
        "median_runs_range": delays.median_range,
        "p90_runs": delays.quantile(0.9),
    }


def _cost_json(cost: "Cost") -> dict[str, Any]:
    return {"calls_per_month": cost.calls, "usd_per_month": cost.usd}

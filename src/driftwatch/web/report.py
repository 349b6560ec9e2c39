"""A run, an incident, a period or a comparison as one HTML file, which loads nothing."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import groupby

from driftwatch.app.compare import wording as comparison_words
from driftwatch.app.compare.result import Comparison
from driftwatch.app.reports.latest import GateRefusal
from driftwatch.app.reports.period import Period
from driftwatch.engine.config.watch import Watch
from driftwatch.records.incidents import Incident
from driftwatch.records.runs import Run
from driftwatch.store.session import Session
from driftwatch.web.render import render
from driftwatch.web.views import differences, incidents, runs
from driftwatch.web.views.ranking import cases_as_run
from driftwatch.web.views.trend import trend

MOST_CASES = 2_000
MOST_CASES_IN_FULL = 200


def latest_report(
    session: Session,
    outcomes: Mapping[str, Run | GateRefusal | None],
    watches: Mapping[str, Watch | None],
    now: datetime,
) -> str:
    """Each watch's latest outcome, by its name."""
    if len(outcomes) == 1 and isinstance(only := next(iter(outcomes.values())), Run):
        return run_report(session, only, watches[only.watch], now)
    pages = {
        name: run_report(session, outcome, watches[name], now, "section.html")
        for name, outcome in outcomes.items()
        if isinstance(outcome, Run)
    }
    return render("report", root=None, now=now, outcomes=outcomes, pages=pages)


def run_report(
    session: Session, run: Run, watch: Watch | None, now: datetime, layout: str = "base.html"
) -> str:
    view = runs.run(session, run, watch, now, size=MOST_CASES)
    in_full = view["listed"].items[:MOST_CASES_IN_FULL]
    by_case = groupby(session.attempts.of_run(run.id, in_full), lambda each: each.case_id)
    return render(
        "run",
        layout=layout,
        root=None,
        now=now,
        attempts={case_id: list(own) for case_id, own in by_case},
        cases=cases_as_run(watch, session.runs.counts(run.id)),
        **view,
    )


def incident_report(
    session: Session, found: Incident[object], watch: Watch | None, now: datetime
) -> str:
    view = incidents.incident(session, found, watch, now)
    return render("incident", root=None, now=now, can_act=False, **view)


def comparison_report(comparison: Comparison, watch: Watch) -> str:
    return render(
        "comparison",
        root=None,
        now=comparison.finished_at,
        comparison=comparison,
        plots={c.name: differences.plot_of(c, comparison.tolerance) for c in comparison.candidates},
        cases=watch.keys,
        words=comparison_words,
        most_flips=MOST_CASES_IN_FULL,
    )


def period_report(
    session: Session, periods: Sequence[Period], coverage: Mapping[str, str | None]
) -> str:
    """`coverage` has each watch's line on how much of the traffic its cases cover."""
    charts = {
        each.status.name: {
            tier.tier: chart
            for tier in each.status.tiers
            if (
                chart := trend(
                    session, each.status, tier.tier, each.since, each.status.at, each.incidents
                )
            )
        }
        for each in periods
    }
    now = periods[0].status.at
    return render("period", root=None, now=now, periods=periods, charts=charts, coverage=coverage)

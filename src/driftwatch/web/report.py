"""A run, an incident or a comparison as one HTML file, which needs no daemon and loads nothing."""

from datetime import datetime
from itertools import groupby

from driftwatch.config.watch import Watch
from driftwatch.records.incidents import Incident
from driftwatch.records.runs import Run
from driftwatch.reports import comparison_words
from driftwatch.reports.comparison import Comparison
from driftwatch.store.session import Session
from driftwatch.web.render import render
from driftwatch.web.views import differences, incidents, runs

MOST_CASES = 2_000
MOST_CASES_IN_FULL = 200


def run_report(session: Session, run: Run, watch: Watch | None, now: datetime) -> str:
    view = runs.run(session, run, watch, 1, MOST_CASES)
    in_full = view["listed"].items[:MOST_CASES_IN_FULL]
    by_case = groupby(session.attempts.of_run(run.id, in_full), lambda each: each.case_id)
    return render(
        "run",
        root=None,
        now=now,
        attempts={case_id: list(own) for case_id, own in by_case},
        cases=runs.cases_as_run(watch, session.runs.counts(run.id)),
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

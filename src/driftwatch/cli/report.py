"""`report`: a run, an incident or a period as one HTML file."""

from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, WatchName, seconds
from driftwatch.cli.output import note, say_json
from driftwatch.records.faults import UserError

if TYPE_CHECKING:
    from driftwatch.app.reports.period import Period
    from driftwatch.engine.config.project import Project
    from driftwatch.engine.config.watch import Watch
    from driftwatch.store.session import Session


def report(
    run: Annotated[
        str | None,
        typer.Argument(help="A run's id, or the start of one. Left out: each watch's latest."),
    ] = None,
    incident: Annotated[
        int | None, typer.Option(metavar="ID", help="Report this incident, not a run.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Report the last 30d, say, and not a run.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="With --since: print JSON.")] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write here, not to stdout."),
    ] = None,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Write a run, an incident or a period as one HTML file that needs nothing else."""
    from driftwatch.app.reports.period import period_json
    from driftwatch.app.reports.results import find_run
    from driftwatch.documents.files import write_file
    from driftwatch.engine.config.project import load_project
    from driftwatch.records.clock import utc_now
    from driftwatch.web.report import incident_report, period_report, run_report

    if sum(each is not None for each in (run, incident, since)) > 1:
        raise typer.BadParameter("name only one of a run, --incident and --since")
    if as_json and (since is None or output):
        raise typer.BadParameter("it goes with --since, and prints to stdout", param_hint="--json")
    if output and output.is_file() and run is None and incident is None:
        write_file(output, "")  # if this report is refused, an earlier one must not stand for it
    project = load_project(config)
    names = project.history_names(watch)
    with project.open_store() as store, store.read() as session:
        if since is not None:
            periods = _periods(
                session, project, watch, timedelta(seconds=seconds(since, "--since"))
            )
            coverage = _coverage(session, periods)
            if as_json:
                watches = [period_json(p) | {"coverage": coverage[p.status.name]} for p in periods]
                say_json({"watches": watches})
                return
            page = period_report(session, periods, coverage)
        elif incident is None and run in (None, "latest"):
            page = _latest(session, project, project.watch_names(watch))
        elif incident is None:
            found = find_run(session, run or "", names)
            page = run_report(session, found, _loaded(project, found.watch), utc_now())
        elif (asked := session.incidents.get(incident)) and (not names or asked.watch in names):
            page = incident_report(session, asked, _loaded(project, asked.watch), utc_now())
        else:
            raise UserError(f"there is no incident {incident}; see `driftwatch incidents list`")
    if output is None:
        typer.echo(page.encode())
    else:
        write_file(output, page)
        note(f"Wrote {output}.")


def _periods(
    session: "Session", project: "Project", watch: str | None, length: timedelta
) -> list["Period"]:
    from driftwatch.app.reports.period import period_of
    from driftwatch.records.clock import utc_now

    now, settings = utc_now(), project.settings.watches
    return [
        period_of(session, name, settings[name].schedule.timezone, now - length, now)
        for name in project.watch_names(watch)
    ]


def _latest(session: "Session", project: "Project", names: list[str]) -> str:
    from driftwatch.app.reports.latest import GateRefusal, latest_outcome
    from driftwatch.records.clock import utc_now
    from driftwatch.records.runs import Run, RunState
    from driftwatch.records.text import moment
    from driftwatch.web.report import latest_report

    outcomes, watches = {name: latest_outcome(session, name) for name in names}, {}
    if not any(outcomes.values()):
        raise UserError("there is no run to report; make one with `driftwatch run`")
    for name, outcome in outcomes.items():
        if isinstance(outcome, GateRefusal):
            note(f"The last gate of {name} did not run: {outcome.problem}", "yellow")
        elif isinstance(outcome, Run):
            watches[name] = _loaded(project, name)
            finished = outcome.state is RunState.FINISHED
            said = f"Reporting run {outcome.id} of {name}, from {moment(outcome.started_at)}."
            note(said if finished else f"{said} It did not finish.", None if finished else "yellow")
    return latest_report(session, outcomes, watches, utc_now())


def _loaded(project: "Project", name: str) -> "Watch | None":
    """Only the cases' inputs come from it, so a report can do without."""
    from driftwatch.engine.config.watch import load_watch

    try:
        return load_watch(project, name)
    except UserError as error:
        note(f"The cases' inputs are left out: {error.faults[0]}", "yellow")
        return None


def _coverage(session: "Session", periods: list["Period"]) -> dict[str, str | None]:
    from driftwatch.records.names import suite_of
    from driftwatch.traffic.results import coverage_line

    return {p.status.name: coverage_line(session, suite_of(p.status.name)) for p in periods}

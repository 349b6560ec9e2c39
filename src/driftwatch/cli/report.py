"""`report`: a run or an incident as one HTML file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, WatchName
from driftwatch.cli.output import note
from driftwatch.records.faults import UserError

if TYPE_CHECKING:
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
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write here, not to stdout."),
    ] = None,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Write a run or an incident as one HTML file that needs nothing else."""
    from driftwatch.app.reports.results import find_run
    from driftwatch.documents.files import write_file
    from driftwatch.engine.config.project import load_project
    from driftwatch.records.clock import utc_now
    from driftwatch.web.report import incident_report, run_report

    if run is not None and incident is not None:
        raise typer.BadParameter("name a run or an incident, not both", param_hint="--incident")
    if output and output.is_file() and run is None and incident is None:
        write_file(output, "")  # if this report is refused, an earlier one must not stand for it
    project = load_project(config)
    name = watch and project.watch_name(watch)
    with project.open_store() as store, store.read() as session:
        if incident is None and run in (None, "latest"):
            page = _latest(session, project, project.watch_names(name))
        elif incident is None:
            found = find_run(session, run or "", name)
            page = run_report(session, found, _loaded(project, found.watch), utc_now())
        elif (asked := session.incidents.get(incident)) and name in (None, asked.watch):
            page = incident_report(session, asked, _loaded(project, asked.watch), utc_now())
        else:
            raise UserError(f"there is no incident {incident}; see `driftwatch incidents list`")
    if output is None:
        typer.echo(page.encode())
    else:
        write_file(output, page)
        note(f"Wrote {output}.")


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

"""`run`: the CI gate."""

from pathlib import Path
from typing import Annotated

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, WatchName
from driftwatch.cli.output import FAILED, NO_VERDICT, PASSED, say_json, write_report
from driftwatch.records.cases import Tier


def run(
    tier: Annotated[Tier, typer.Option(help="Which cases.")] = Tier.FULL,
    case: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this case.")] = None,
    category: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this category.")
    ] = None,
    repeats: Annotated[
        int | None, typer.Option(min=1, max=1000, metavar="N", help="Attempts of each case.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    markdown: Annotated[Path | None, typer.Option(metavar="FILE", help="Write Markdown.")] = None,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Run the cases once, as a CI gate.

    Exits 0 when it passes, 1 when it fails, 2 on bad usage and 3 with no verdict. It sends no
    alert, and stays out of the daemon's history and gauges.
    """
    from driftwatch.app.commands.opening import open_for_calls
    from driftwatch.app.gate.report import gate_json, gate_report
    from driftwatch.app.gate.run import Selection, run_gate
    from driftwatch.cli.progress import with_progress
    from driftwatch.cli.reports import terminal
    from driftwatch.cli.reports.junit import junit_report
    from driftwatch.cli.reports.markdown import markdown_report
    from driftwatch.engine.config.project import load_project
    from driftwatch.records.runs import Verdict

    selection = Selection(tier, case or (), category or (), repeats)
    project = load_project(config)
    with open_for_calls(project, project.environment_name(watch)) as context:
        for path in filter(None, (junit, markdown)):
            write_report(path, b"")  # a bad path is found before any call; no stale report stays
        gated = with_progress(context.watch, lambda bar: run_gate(context, selection, bar))
        with context.store.read() as session:
            most_troubles = None if junit or markdown or as_json else terminal.MOST_CASES
            report = gate_report(session, context.watch, gated, most_troubles)
    if junit:
        write_report(junit, junit_report(report.results, report.troubles))
    if markdown:
        write_report(markdown, markdown_report(report.results, report.troubles).encode())
    if as_json:
        say_json(gate_json(report))
    else:
        terminal.print_report(report.results, report.troubles)
    statuses = {Verdict.PASS: PASSED, Verdict.FAIL: FAILED, Verdict.NO_DATA: NO_VERDICT}
    raise typer.Exit(statuses[gated.result.verdict])

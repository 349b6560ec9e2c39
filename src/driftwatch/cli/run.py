"""`run`: the CI gate."""

from pathlib import Path
from typing import Annotated

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, WatchName
from driftwatch.cli.output import FAILED, NO_VERDICT, PASSED, say_json
from driftwatch.records.cases import Tier
from driftwatch.records.faults import Place, UserError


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
    from driftwatch.cli.progress import with_progress
    from driftwatch.cli.reports import terminal
    from driftwatch.cli.reports.junit import junit_report
    from driftwatch.cli.reports.markdown import markdown_report
    from driftwatch.commands.gate import Selection, run_gate
    from driftwatch.config.project import load_project
    from driftwatch.config.watch import load_watch
    from driftwatch.records.runs import Verdict
    from driftwatch.reports.json import run_json
    from driftwatch.reports.results import first_troubles, results_of
    from driftwatch.state.context import Context

    project = load_project(config)
    project.require_calls(project.watch_name(watch))
    built = load_watch(project, watch)
    selection = Selection(tier, case or (), category or (), repeats)
    for report in filter(None, (junit, markdown)):
        _write(report, b"")  # a bad path is found before any call, and no stale report stays
    with project.open_store() as store:
        gated = with_progress(built, lambda bar: run_gate(Context(built, store), selection, bar))
        with store.read() as session:
            results = results_of(
                session, gated.run, gated.baseline, built.bars.critical, gated.result.blamed
            )
            shown = results.troubled[: None if junit or markdown else terminal.MOST_CASES]
            troubles = first_troubles(session, gated.run, [each.case_id for each in shown])
    if junit:
        _write(junit, junit_report(results, troubles))
    if markdown:
        _write(markdown, markdown_report(results, troubles).encode())
    if as_json:
        cases = [
            {
                "case_id": each.case_id,
                "category": each.counts.category,
                "failed_gate": each.blamed,
                "baseline": each.baseline and str(each.baseline),
                "attempts": [{"outcome": o.value, "extra": extra} for o, extra in each.outcomes],
            }
            for each in results.cases
        ]
        say_json({**run_json(gated.run), "cases": cases})
    else:
        terminal.print_report(results, troubles)
    statuses = {Verdict.PASS: PASSED, Verdict.FAIL: FAILED, Verdict.NO_DATA: NO_VERDICT}
    raise typer.Exit(statuses[gated.result.verdict])


def _write(path: Path, content: bytes) -> None:
    """In place, since a CI server may hand over a file that cannot be replaced."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise UserError(f"cannot write the report: {error.strerror}", Place(path)) from None

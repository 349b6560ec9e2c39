"""`compare`: can the watch move to another model?"""

from pathlib import Path
from typing import Annotated

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, WatchName
from driftwatch.cli.output import FAILED, NO_VERDICT, PASSED, say_json, write_report
from driftwatch.records.cases import Tier


def compare(
    candidates: Annotated[
        list[str] | None,
        typer.Argument(metavar="[CANDIDATE]...", help="From `candidates`. Left out: all."),
    ] = None,
    tolerance: Annotated[
        str | None,
        typer.Option(metavar="RATIO", help="The fall to accept. Default: drift.tolerance."),
    ] = None,
    tier: Annotated[Tier, typer.Option(help="Which cases.")] = Tier.FULL,
    category: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this category.")
    ] = None,
    holdout: Annotated[
        bool, typer.Option("--holdout", help="Add the sealed cases, shown only as totals.")
    ] = False,
    repeats: Annotated[
        int | None, typer.Option(min=1, max=1000, metavar="N", help="Attempts of each case.")
    ] = None,
    max_calls: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most calls to the models compared.")
    ] = None,
    all_cases: Annotated[
        bool, typer.Option("--all", help="Try every case, even once the verdict is clear.")
    ] = False,
    markdown: Annotated[Path | None, typer.Option(metavar="FILE", help="Write Markdown.")] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page with a plot.")
    ] = None,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Compare the watch's target with its candidates, until the answer is clear.

    Exits 0 when all are not worse, 1 when any is worse, and otherwise 3. It changes no baseline,
    history or incident.
    """
    from driftwatch.app.commands.opening import open_for_calls
    from driftwatch.app.compare import run as command
    from driftwatch.app.compare.statistics import Verdict
    from driftwatch.cli.progress import with_progress
    from driftwatch.cli.reports.comparison import comparison_markdown, print_comparison
    from driftwatch.documents.fields import parse_ratio
    from driftwatch.engine.config.project import load_project
    from driftwatch.records.codec import to_json

    try:
        ratio = None if tolerance is None else float(parse_ratio(tolerance))
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--tolerance") from None
    options = command.Options(
        candidates or (), tier, category or (), holdout, repeats, ratio, max_calls, all_cases
    )
    project = load_project(config)
    with open_for_calls(project, project.environment_name(watch)) as context:
        for report in filter(None, (markdown, html)):
            write_report(report, b"")  # a bad path is found before any call
        found = with_progress(context.watch, lambda bar: command.compare(context, options, bar))
    if as_json:
        say_json(to_json(found))
    else:
        print_comparison(found)
    if markdown:
        write_report(markdown, comparison_markdown(found).encode())
    if html:
        from driftwatch.web.report import comparison_report

        write_report(html, comparison_report(found, context.watch).encode())
    statuses = {Verdict.NOT_WORSE: PASSED, Verdict.WORSE: FAILED, Verdict.INCONCLUSIVE: NO_VERDICT}
    raise typer.Exit(statuses[found.verdict])

"""`calibrate`: measure the judge against people."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from driftwatch.cli import options
from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, Output, WatchName
from driftwatch.cli.output import NO_VERDICT, note, say, say_json
from driftwatch.records.faults import Place
from driftwatch.records.text import plural, some

if TYPE_CHECKING:
    from driftwatch.engine.context import Context
    from driftwatch.suites.labels import Labels

app = options.group("Measure the judge against people's labels.")

Labeller = Annotated[
    str | None, typer.Option(metavar="NAME", help="Whose labels. Default: your login name.")
]
Sheet = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE", help="Write a spreadsheet to fill in.")
]


@app.command()
def sample(
    size: Annotated[int, typer.Option(min=20, max=50, metavar="N", help="How many replies.")] = 30,
    sheet: Sheet = None,
    output: Output = None,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Draw a mix of judged replies from the store, to be labelled."""
    from driftwatch.monitors.judge import labelling

    with _opened(config, watch) as context, context.store.read() as session:
        drawn = labelling.draw_sample(session, context.watch, size, context.clock(), output)
        if sheet:
            _write_sheet(context, drawn, sheet, None)
        path = labelling.save(session, context.watch, drawn, output)
    if len(drawn.items) < size:
        note(f"The store holds only {len(drawn.items)} different replies to draw.", "yellow")
    if as_json:
        say_json({"watch": context.watch.name, "path": str(path), "items": list(drawn.items)})
        return
    say(f"Added {plural(len(drawn.items), 'item')} to {Place(path)}.")
    step = f"fill in `label`, then driftwatch calibrate import {sheet}"
    say(f"Next: {step if sheet else 'driftwatch calibrate label'}")


@app.command()
def label(
    labeller: Labeller = None,
    settle: Annotated[
        bool, typer.Option("--settle", help="Give the last word where labellers disagree.")
    ] = False,
    sheet: Sheet = None,
    output: Output = None,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Label sampled replies, blind to the judge. Each answer is saved, so stop at any time."""
    from driftwatch.cli.calibrate_label import ask_for_labels
    from driftwatch.documents.files import check_writable
    from driftwatch.monitors.judge import labelling

    if settle and sheet:
        raise typer.BadParameter("disputes are settled here, not in a sheet", param_hint="--csv")
    with _opened(config, watch) as context:
        if sheet:
            with context.store.read() as session:
                labels = labelling.load(session, context.watch, output)
            say(f"Wrote {plural(_write_sheet(context, labels, sheet, labeller), 'row')}.")
            say(f"Next: fill in `label`, then driftwatch calibrate import {sheet}")
            return
        project = context.watch.project
        check_writable(project.output_path(project.labels_path(context.watch.name), output))
        ask_for_labels(context, _named(labeller), settle, output, sys.stdin)


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, .xlsx or JSON (Lines).")],
    labeller: Labeller = None,
    criterion: Annotated[
        str | None, typer.Option(metavar="NAME", help="The criterion, for rows that name none.")
    ] = None,
    output: Output = None,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Read a filled-in spreadsheet, or your own rows of input, output and label."""
    from driftwatch.monitors.judge import labelling
    from driftwatch.monitors.judge.questions import judge_of
    from driftwatch.suites.labels_sheets import Defaults, read_rows

    with _opened(config, watch) as context, context.store.read() as session:
        known = labelling.load(session, context.watch, output)
        criteria = list(judge_of(context.watch).criteria())
        defaults = Defaults(criteria, criterion, _named(labeller), bool(labeller), context.clock())
        found = read_rows(file, known, defaults)
        path = labelling.save(session, context.watch, found.labels, output)
    labels, new = found.labels.labels, found.labels.without(known).labels
    fails, disputes = sum(not each.passed for each in labels), known.joined(found.labels).disputed
    if found.unread:
        note(f"Not read: {some(found.unread)}.")
    if found.repeats:
        note(f"{plural(found.repeats, 'row')} repeated an earlier one. Each counts.", "yellow")
    if as_json:
        counts = {"labels": len(labels), "fails": fails, "new": len(new), "blank": found.blank}
        about = {"watch": context.watch.name, "path": str(path)}
        say_json({**about, **counts, "disputes": len(disputes)})
        return
    blank = f" Left {plural(found.blank, 'row')} with no label." if found.blank else ""
    read = f"{plural(len(labels), 'label')} ({fails:,} fail, {len(new):,} new or changed)"
    say(f"Read {read} into {Place(path)}.{blank}")
    if disputes:
        say(f"{plural(len(disputes), 'dispute')} to settle: driftwatch calibrate label --settle")
    say("Next: driftwatch calibrate report")


@app.command()
def report(as_json: Json = False, watch: WatchName = None, config: Config = DEFAULT_CONFIG) -> None:
    """Grade the labelled replies with today's judge, and say whether it can be trusted.

    Exits 0 once it has measured, whatever it found, and 3 when the judge could not be reached.
    """
    from driftwatch.cli.progress import with_progress
    from driftwatch.cli.reports.calibration import print_report
    from driftwatch.monitors.judge import labelling
    from driftwatch.monitors.judge.report import report_json

    with _opened(config, watch) as context:
        context.watch.project.require(("watches", context.watch.name, "judge"))
        found = with_progress(context.watch, lambda bar: labelling.measure(context, bar))
    if as_json:
        say_json(report_json(found))
    else:
        print_report(found)
    if not found.complete:
        raise typer.Exit(NO_VERDICT)


@contextmanager
def _opened(config: Path, name: str | None) -> Iterator["Context"]:
    from driftwatch.engine.config.project import load_project
    from driftwatch.engine.config.watch import load_watch
    from driftwatch.engine.context import Context
    from driftwatch.monitors.judge.questions import judge_of

    project = load_project(config)
    watch = load_watch(project, name)
    judge_of(watch)
    with project.open_store() as store:
        yield Context(watch, store)


def _named(labeller: str | None) -> str:
    from driftwatch.monitors.judge.labelling import named

    return named(options.who(None) if labeller is None else labeller)


def _write_sheet(context: "Context", labels: "Labels", path: Path, labeller: str | None) -> int:
    """What the labeller has yet to label; with none named, everything."""
    from driftwatch.cli.calibrate_label import parts_of, question_of
    from driftwatch.documents.files import write_file
    from driftwatch.documents.xlsx import refuse_workbook_name
    from driftwatch.monitors.judge.labelling import unlabelled
    from driftwatch.records.faults import UserError
    from driftwatch.suites.labels_sheets import sheet_bytes

    refuse_workbook_name(path)
    if path.exists():
        raise UserError("the file exists, and may hold labels; name another", Place(path))
    rows = [
        {
            "item": prompt.item,
            "criterion": prompt.criterion,
            "question": question_of(prompt),
            **parts_of(prompt),
            "labeller": labeller or "",
        }
        for prompt in unlabelled(context.watch, labels, labeller or "")
    ]
    if not rows:
        raise UserError("there is nothing to label; draw some with `driftwatch calibrate sample`")
    write_file(path, sheet_bytes(rows))
    return len(rows)

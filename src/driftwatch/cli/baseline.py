"""`baseline`: record it, and read it."""

from typing import TYPE_CHECKING, Annotated

import typer

from driftwatch.cli import options
from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, Output, WatchName
from driftwatch.cli.output import FAILED, NO_VERDICT, note, say, say_json, say_table
from driftwatch.records.faults import Place, UserError
from driftwatch.records.text import moment, percent, plural, some

if TYPE_CHECKING:
    from driftwatch.records.baselines import Baseline
    from driftwatch.records.runs import Run
    from driftwatch.state.context import Context

app = options.group("Record and read the approved measurement that runs are compared with.")


@app.command()
def record(
    approved_by: options.ApprovedBy,
    reason: options.Reason,
    repeats: Annotated[
        int, typer.Option(min=1, max=1000, metavar="N", help="Attempts of each case.")
    ] = 10,
    only_new: Annotated[
        bool, typer.Option("--only-new", help="Measure only the cases that are not baselined.")
    ] = False,
    accept_lower: Annotated[
        bool, typer.Option("--accept-lower", help="Approve it even if it is really lower.")
    ] = False,
    from_run: Annotated[
        str | None,
        typer.Option(metavar="RUN", help="Approve an earlier measurement; call nothing."),
    ] = None,
    output: Output = None,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Measure every case and write the baseline file."""
    from driftwatch.commands import baselines
    from driftwatch.config.project import load_project
    from driftwatch.config.watch import load_watch
    from driftwatch.documents.files import check_writable
    from driftwatch.reports.results import find_run
    from driftwatch.state.context import Context
    from driftwatch.suites.baseline_file import baseline_json

    approved_by = options.stated(approved_by, "--approved-by")
    reason = options.stated(reason, "--reason")
    project = load_project(config)
    project.require_calls(project.watch_name(watch))
    built = load_watch(project, watch)
    path = project.output_path(project.baseline_path(built.name), output)
    check_writable(path)
    with project.open_store() as store:
        context = Context(built, store)
        with store.read() as session:
            run = find_run(session, from_run, built.name) if from_run else None
        if not (run := run or _measure(context, repeats, only_new)):
            note("Every case is baselined already, so nothing was recorded.")
            if as_json and built.baseline:
                say_json({"watch": built.name, "path": None, **baseline_json(built.baseline)})
            return
        unwritten = {"watch": built.name, "path": None, "run_id": run.id}
        if not (run.measured or from_run):
            note(f"No verdict, so no baseline was written: {run.reasons[0].message}", "yellow")
            if as_json:
                say_json({**unwritten, "problem": run.reasons[0].message})
            raise typer.Exit(NO_VERDICT)
        with store.write(built.name) as session:
            new = baselines.draft(session, built, run, approved_by, reason, context.clock())
            if built.baseline and not accept_lower and (lower := baselines.lower_parts(built, new)):
                change = f"{percent(built.baseline.overall.rate)} → {percent(new.overall.rate)}"
                note(
                    f"Not written: {change} overall, and lower beyond noise in {some(lower)}."
                    f"\nTo approve it with no new calls, add: --accept-lower --from-run {run.id}",
                    "red",
                )
                if as_json:
                    say_json({**unwritten, "problem": f"lower beyond noise in {some(lower)}"})
                raise typer.Exit(FAILED)
            baselines.approve(session, built, new, run, path)
    if left_out := [case_id for case_id in built.keys if case_id not in new.cases]:
        note(
            f"{plural(len(left_out), 'case')} gave no verdict and stay out: {some(left_out)}",
            "yellow",
        )
    if as_json:
        say_json({"watch": built.name, "path": str(path), "run_id": run.id, **baseline_json(new)})
    else:
        _describe(new)
        say(f"Wrote {Place(path)}. Commit it.")


@app.command()
def show(as_json: Json = False, watch: WatchName = None, config: Config = DEFAULT_CONFIG) -> None:
    """Show the baseline in force."""
    from driftwatch.config.project import load_project
    from driftwatch.config.watch import load_watch
    from driftwatch.suites.baseline_file import baseline_json

    project = load_project(config)
    built = load_watch(project, watch)
    if built.baseline is None:
        raise UserError(
            "no baseline has been recorded; run `driftwatch baseline record`",
            Place(project.baseline_path(built.name)),
        )
    unbaselined = built.unbaselined
    if as_json:
        say_json({"watch": built.name, **baseline_json(built.baseline), "unbaselined": unbaselined})
        return
    _describe(built.baseline)
    if unbaselined:
        say(f"{plural(len(unbaselined), 'case')} not baselined: {some(unbaselined, 10)}", "yellow")


@app.command()
def history(
    as_json: Json = False, watch: WatchName = None, config: Config = DEFAULT_CONFIG
) -> None:
    """List every baseline that the store has seen, latest first."""
    from driftwatch.config.project import load_project
    from driftwatch.state.baselines import remember
    from driftwatch.state.clock import utc_now
    from driftwatch.suites.baseline_file import baseline_json, parse_baseline, read_baseline

    project = load_project(config)
    name = project.watch_name(watch)
    path = project.baseline_path(name)
    with project.open_store() as store, store.write(name) as session:
        if current := read_baseline(path):
            remember(session, name, current, utc_now())
        seen = [parse_baseline(each.content, path) for each in session.baselines.history(name)]
    if as_json:
        bulky = ("cases", "holdout")
        summaries = [{k: v for k, v in baseline_json(b).items() if k not in bulky} for b in seen]
        say_json({"watch": name, "baselines": summaries})
    elif not seen:
        say("No baseline has been recorded.")
    else:
        rows = [
            (
                moment(b.recorded),
                b.overall,
                percent(b.overall.rate),
                b.target.name,
                b.approved_by,
                b.reason,
            )
            for b in seen
        ]
        say_table([("recorded", "passed", "rate", "model", "approved by", "reason"), *rows])


def _measure(context: "Context", repeats: int, only_new: bool) -> "Run | None":
    from driftwatch.cli.progress import with_progress
    from driftwatch.commands import baselines

    plan = baselines.plan_baseline(context, repeats, only_new)
    if plan.key_missing:
        note("The holdout's key is not here, so its earlier figures are kept.")
    to_target, to_judge = plan.calls(context.watch)
    if not to_target:
        return None
    sealed = f" and {len(plan.sealed):,} sealed" if plan.sealed else ""
    judged = f", and up to {to_judge:,} to the judge" if to_judge else ""
    note(
        f"Measuring {plural(len(plan.tuned), 'case')} × {repeats}{sealed}: "
        f"{plural(to_target, 'call')} to the target{judged}."
    )
    return with_progress(context.watch, lambda bar: baselines.measure(context, plan, bar))


def _describe(baseline: "Baseline") -> None:
    from driftwatch.cli.reports.wording import identity

    say(f"Baseline: {percent(baseline.overall.rate)} ({baseline.overall})", bold=True)
    rows = [
        ("recorded", moment(baseline.recorded)),
        ("approved by", baseline.approved_by),
        ("reason", baseline.reason),
        ("target", identity(baseline.target)),
        ("judge", identity(baseline.judge) if baseline.judge else ""),
        ("rubric", baseline.rubric_version or ""),
    ]
    say_table((row for row in rows if row[1]), "  ")
    if len(baseline.by_category) > 1:
        say()
        say_table(((n, t, percent(t.rate)) for n, t in baseline.by_category.items()), "  ")

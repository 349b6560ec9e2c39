"""`baseline`: record it, and read it."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from driftwatch.cli import options
from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, Output, WatchName
from driftwatch.cli.output import FAILED, NO_VERDICT, PASSED, note, say, say_json, say_table
from driftwatch.records.faults import Place, UserError
from driftwatch.records.names import environment_of, name_json
from driftwatch.records.text import moment, percent, plural, some

if TYPE_CHECKING:
    from driftwatch.app.commands.baselines import Plan
    from driftwatch.app.commands.record_baseline import Recorded
    from driftwatch.engine.config.watch import Watch
    from driftwatch.records.baselines import Baseline

app = options.group("Record and read the approved measurement that runs are compared with.")


@app.command()
def record(
    approved_by: options.ApprovedBy,
    reason: options.Reason,
    repeats: Annotated[
        int, typer.Option(min=1, max=1000, metavar="N", help="Attempts of each case.")
    ] = 10,
    only_new: Annotated[
        bool, typer.Option("--only-new", help="Measure only cases not baselined, or at 0%.")
    ] = False,
    accept_lower: Annotated[
        bool, typer.Option("--accept-lower", help="Approve it even if it is lower, or at 0%.")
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
    """Measure every case and write the baseline file, for each environment unless one is named."""
    from driftwatch.app.commands.opening import open_for_calls
    from driftwatch.app.commands.record_baseline import (
        Options,
        Outcome,
        record_baseline,
        recorded_json,
    )
    from driftwatch.cli.progress import with_progress
    from driftwatch.engine.config.project import load_project

    approved_by = options.stated(approved_by, "--approved-by")
    reason = options.stated(reason, "--reason")
    asked = Options(approved_by, reason, repeats, only_new, accept_lower, from_run, output)
    project, results = load_project(config), []
    names = project.watch_names(project.watch_name(watch))
    if from_run:  # it was made in one of them
        names = [project.environment_name(watch)]
    for name in names:  # a missing secret is found before any call
        project.require_calls(name)
    for name in names:
        if len(names) > 1:
            note(f"{name}:")
        with open_for_calls(project, name) as context:
            announce = partial(_announce, context.watch)
            recorded = with_progress(
                context.watch, partial(record_baseline, context, asked, on_plan=announce)
            )
        _explain(context.watch, recorded)
        if recorded.path and recorded.baseline and not as_json:
            _describe(recorded.baseline)
            say(f"Wrote {Place(recorded.path)}. Commit it.")
        results.append(recorded)
    if as_json:
        found = list(map(recorded_json, results))
        say_json(found[0] if len(found) == 1 else {"baselines": found})
    statuses = {Outcome.NO_VERDICT: NO_VERDICT, Outcome.LOWER: FAILED, Outcome.ZERO: FAILED}
    raise typer.Exit(
        min((statuses[r.outcome] for r in results if r.outcome in statuses), default=PASSED)
    )


@app.command()
def show(as_json: Json = False, watch: WatchName = None, config: Config = DEFAULT_CONFIG) -> None:
    """Show the baseline in force."""
    from driftwatch.engine.config.project import load_project
    from driftwatch.engine.config.watch import load_watch
    from driftwatch.suites.baseline_file import baseline_json

    project = load_project(config)
    built = load_watch(project, project.environment_name(watch))
    if built.baseline is None:
        raise UserError(
            "no baseline has been recorded; run `driftwatch baseline record`",
            Place(project.baseline_path(built.name)),
        )
    unbaselined = built.unbaselined
    if as_json:
        say_json(
            {**name_json(built.name), **baseline_json(built.baseline), "unbaselined": unbaselined}
        )
        return
    _describe(built.baseline)
    if unbaselined:
        say(f"{plural(len(unbaselined), 'case')} not baselined: {some(unbaselined, 10)}", "yellow")


@app.command()
def history(
    as_json: Json = False, watch: WatchName = None, config: Config = DEFAULT_CONFIG
) -> None:
    """List every baseline that the store has seen, latest first."""
    from driftwatch.engine.baselines import remember
    from driftwatch.engine.config.project import load_project
    from driftwatch.records.clock import utc_now
    from driftwatch.suites.baseline_file import baseline_json, parse_baseline, read_baseline

    project = load_project(config)
    name = project.environment_name(watch)
    path = project.baseline_in_force(name)
    with project.open_store() as store, store.write(name) as session:
        if current := read_baseline(path):
            remember(session, name, current, utc_now())
        seen = [parse_baseline(each.content, path) for each in session.baselines.history(name)]
    if as_json:
        bulky = ("cases", "holdout")
        summaries = [{k: v for k, v in baseline_json(b).items() if k not in bulky} for b in seen]
        say_json({**name_json(name), "baselines": summaries})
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


def _announce(watch: "Watch", plan: "Plan") -> None:
    if plan.key_missing:
        note("The holdout's key is not here, so its earlier figures are kept.")
    to_target, to_judge = plan.calls(watch)
    sealed = f" and {len(plan.sealed):,} sealed" if plan.sealed else ""
    judged = f", and up to {to_judge:,} to the judge" if to_judge else ""
    if to_target:
        note(
            f"Measuring {plural(len(plan.tuned), 'case')} × {plan.repeats}{sealed}: "
            f"{plural(to_target, 'call')} to the target{judged}."
        )


def _explain(watch: "Watch", recorded: "Recorded") -> None:
    """Why nothing was written, or what was left out."""
    from driftwatch.app.commands.record_baseline import Outcome

    old, new = watch.baseline, recorded.baseline
    if recorded.outcome is Outcome.NOTHING_NEW:
        note("Every case is baselined already, so nothing was recorded.")
    elif new is None:
        note(f"No verdict, so no baseline was written: {recorded.problem}", "yellow")
    elif old and recorded.outcome is Outcome.LOWER:
        change = f"{percent(old.overall.rate)} → {percent(new.overall.rate)}"
        note(
            f"Not written: {change} overall, and {recorded.problem}.\n"
            f"To approve it with no new calls, add: --accept-lower "
            f"--from-run {recorded.run_id}{_env_option(watch)}",
            "red",
        )
    elif recorded.outcome is Outcome.ZERO:
        note(
            f"Not written: {recorded.problem}, so no fall there could page. "
            f"See why: driftwatch show {recorded.run_id}\n"
            f"To approve it with no new calls, add: --accept-lower "
            f"--from-run {recorded.run_id}{_env_option(watch)}",
            "red",
        )
    elif left_out := [case_id for case_id in watch.keys if case_id not in new.cases]:
        note(
            f"{plural(len(left_out), 'case')} gave no verdict and stay out: {some(left_out)}",
            "yellow",
        )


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


def _env_option(watch: "Watch") -> str:
    environment = environment_of(watch.name)
    return f" --env {environment}" if environment else ""

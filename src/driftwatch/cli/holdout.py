"""`holdout`: keeping the sealed set."""

from pathlib import Path
from typing import Annotated

import typer

from driftwatch.cli import options
from driftwatch.cli.options import DEFAULT_CONFIG, Config, Output, WatchName
from driftwatch.cli.output import note, say
from driftwatch.records.cases import Tier
from driftwatch.records.faults import Place, UserError
from driftwatch.records.text import plural, some

app = options.group("Keep the sealed cases that no one tunes on.")


@app.command()
def keygen(output: Output = None, watch: WatchName = None, config: Config = DEFAULT_CONFIG) -> None:
    """Make the holdout's key pair."""
    from driftwatch.app.commands import holdout
    from driftwatch.engine.config.project import load_project

    project = load_project(config)
    private, public = holdout.keygen(project, project.watch_name(watch), output)
    say(f"Wrote the public key to {Place(public)}. Commit it: it is all that sealing needs.")
    if private:
        say(f"Wrote the private key to {Place(private)}. Never commit it.")
        say("Give it to the daemon and keep a copy: nothing else opens the sealed cases.")


@app.command()
def seal(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", help="Case files or folders.")
    ] = None,
    from_traffic: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Or so many recent conversations, at random and unread."
        ),
    ] = None,
    output: Output = None,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Encrypt cases, with their fixtures, as one batch that is safe to commit."""
    from driftwatch.app.commands import holdout
    from driftwatch.engine.config.project import load_project
    from driftwatch.engine.config.watch import load_watch
    from driftwatch.monitors.gap.statistics import FEWEST_HOLDOUT_CASES
    from driftwatch.records.clock import utc_now

    if bool(paths) == bool(from_traffic):
        raise UserError("give either case files or --from-traffic N")
    if from_traffic:
        from driftwatch.app.traffic.sealing import seal_from_traffic
        from driftwatch.cli.traffic import opened

        with opened(config, watch) as context:
            first = not context.watch.has_cases(Tier.HOLDOUT)
            path, count, in_clear = seal_from_traffic(context, from_traffic, output)
        then = "run `driftwatch baseline record --only-new`"
    else:
        built = load_watch(load_project(config), watch)
        first = not built.has_cases(Tier.HOLDOUT)
        path, count, in_clear = holdout.seal(built, paths or (), utc_now().date(), output)
        then = "delete the clear files and their fixtures"
    say(f"Sealed {plural(count, 'case')} into {Place(path)}.")
    say(f"Commit that file, and {then}.")
    note(f"These category and check names will show in clear: {some(in_clear, 20)}.")
    if first and count < FEWEST_HOLDOUT_CASES:
        note(f"With under {FEWEST_HOLDOUT_CASES} sealed cases, only a wide gap shows.", "yellow")


@app.command()
def promote(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Random ids, as `show` lists them."),
    ] = None,
    count: Annotated[int, typer.Option(min=1, metavar="N", help="With no id, how many.")] = 1,
    category: Annotated[str | None, typer.Option(metavar="NAME", help="Only of this one.")] = None,
    failing: Annotated[
        bool, typer.Option("--failing", help="The worst of the last holdout run.")
    ] = False,
    reason: options.Reason = "",
    by: options.By = None,
    output: Output = None,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Open sealed cases by moving them into the tuned set, on record and for good."""
    from driftwatch.app.commands import holdout
    from driftwatch.engine.config.project import load_project
    from driftwatch.engine.config.watch import load_watch
    from driftwatch.records.clock import utc_now

    project = load_project(config)
    built = load_watch(project, watch)
    counts = None
    if failing:
        with project.open_store() as store, store.read() as session:
            runs = session.runs.recent(built.history_names, tier=Tier.HOLDOUT, limit=20)
            if not (last := next((run for run in runs if run.measured), None)):
                raise UserError(
                    "this store has no holdout run; run `driftwatch run --tier holdout`"
                )
            counts = session.runs.counts(last.id)
    choice = holdout.Choice(ids or (), category, counts, count)
    cases, files, listed = holdout.promote(
        built, choice, options.who(by), reason, utc_now().date(), output
    )
    for case in cases:
        say(f"Promoted {case.case_id} ({case.category}).")
    for path in files:
        say(f"Wrote {Place(path)}.")
    if not listed:
        note("The watch's `cases` does not reach the new file; add it there.", "yellow")
    say("Commit these, then run `driftwatch baseline record --only-new`.")


@app.command()
def remove(
    ids: Annotated[
        list[str], typer.Argument(metavar="ID...", help="Random ids, as `erase` lists.")
    ],
    reason: options.Reason = "",
    by: options.By = None,
    output: Output = None,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Delete sealed cases and their stored replies, unread and on record."""
    from driftwatch.app.commands import holdout
    from driftwatch.cli.traffic import opened
    from driftwatch.store import erasure

    with opened(config, watch) as context:
        today = context.clock().date()
        files = holdout.remove(context.watch, ids, options.who(by), reason, today, output)
        erasure.forget_sealed_replies(context.store, ids)
    say(f"Removed {plural(len(set(ids)), 'sealed case')}. Commit these:")
    for path in files:
        say(f"  {Place(path)}")

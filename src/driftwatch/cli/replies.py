"""`replies`: a change in the target's or the judge's replies."""

from typing import Annotated

import typer

from driftwatch.cli import options
from driftwatch.cli.incidents import transaction
from driftwatch.cli.options import DEFAULT_CONFIG, Config, WatchName
from driftwatch.cli.output import say, say_quoted, say_table

app = options.group("Read and accept a change in the model's replies.")


@app.command()
def show(watch: WatchName = None, config: Config = DEFAULT_CONFIG) -> None:
    """Show whether replies have changed, with some from before and after."""
    from driftwatch.engine.config.project import load_project
    from driftwatch.monitors.replies.state import statuses

    project = load_project(config)
    with project.open_store() as store, store.read() as session:
        found = statuses(session, project.environment_name(watch))
    if not found:
        say("Replies are not being compared. That needs a baseline, and the daemon to load it.")
    for status in found:
        say(f"The {status.role}'s replies: {status.in_words}", bold=True)
        if change := status.change:
            say_table([(fact.label, fact.text) for fact in change.facts], "  ")
            for sample in change.samples:
                for when, text in (("before", sample.before), ("now", sample.after)):
                    say(f"  {sample.case_id}, {when}:")
                    say_quoted(text or "")


@app.command()
def accept(
    approved_by: options.ApprovedBy,
    reason: options.Reason,
    role: Annotated[str | None, typer.Option(help="Only `target`, or only `judge`.")] = None,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Compare later replies with the changed ones. The baseline's pass rates stay."""
    from driftwatch.app.commands import incidents

    approval = options.stated(approved_by, "--approved-by"), options.stated(reason, "--reason")
    with transaction(config, watch) as tx:
        roles = incidents.accept_replies(tx, role, *approval)
    for each in roles:
        say(f"The {each}'s new replies are now the reference.")

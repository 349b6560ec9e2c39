"""`replies`: a change in the target's or the judge's replies."""

from typing import Annotated

import typer

from driftwatch.cli import options
from driftwatch.cli.incidents import transaction
from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, WatchName
from driftwatch.cli.output import say, say_json, say_quoted, say_table

app = options.group("Read and accept a change in the model's replies.")


@app.command()
def show(watch: WatchName = None, as_json: Json = False, config: Config = DEFAULT_CONFIG) -> None:
    """Show whether replies have changed or are damaged, with some from before and after."""
    from driftwatch.engine.config.project import load_project
    from driftwatch.monitors.replies.state import DAMAGE, change_json, replies_json, statuses
    from driftwatch.records.names import name_json

    project = load_project(config)
    name = project.environment_name(watch)
    with project.open_store() as store, store.read() as session:
        found = statuses(session, name)
    if as_json:
        roles = {each.role: replies_json(each) | {"change": change_json(each)} for each in found}
        say_json({**name_json(name), "replies": roles})
        return
    if not found:
        say("Replies are not being compared. That needs a baseline, and the daemon to load it.")
    for status in found:
        say(f"The {status.title}: {status.in_words}", bold=True)
        if change := status.change:
            say_table([(fact.label, fact.text) for fact in change.facts], "  ")
            for sample in change.samples:
                for when, text in (
                    ("before", sample.before),
                    (sample.reason or "now", sample.after),
                ):
                    if text is not None:
                        say(f"  {sample.case_id}, {when}:")
                        say_quoted(text)
        if status.role == DAMAGE:
            command = f"replies accept --role {DAMAGE} --approved-by NAME --reason TEXT"
            say(f"If such replies are fine: {project.command(command, name)}")


@app.command()
def accept(
    approved_by: options.ApprovedBy,
    reason: options.Reason,
    role: Annotated[
        str | None, typer.Option(help="Only `target` or `judge`, or else `damage`.")
    ] = None,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Compare later replies with the changed ones. The baseline's pass rates stay."""
    from driftwatch.app.commands import incidents

    approval = options.stated(approved_by, "--approved-by"), options.stated(reason, "--reason")
    with transaction(config, watch) as tx:
        roles = incidents.accept_replies(tx, role, *approval)
    for each in roles:
        what = "damaged" if each == "damage" else f"{each}'s new"
        say(f"The {what} replies are now the reference.")

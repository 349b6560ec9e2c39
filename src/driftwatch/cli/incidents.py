"""`incidents` and `outbox`: on-call work."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from driftwatch.cli import options
from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, WatchName
from driftwatch.cli.output import say, say_json, say_quoted, say_table
from driftwatch.records import word_changes
from driftwatch.records.faults import Fault, UserError
from driftwatch.records.text import excerpt, moment, plural

if TYPE_CHECKING:
    from driftwatch.engine.alerting.transaction import WatchTransaction

app = options.group("List, read, acknowledge and silence incidents.")
outbox = options.group("Deal with messages that a destination refused for good.")

_MOST_CASES = 15

Id = Annotated[int, typer.Argument(metavar="ID", help="The incident's number.")]


@app.command("list")
def list_incidents(
    as_json: Json = False, watch: WatchName = None, config: Config = DEFAULT_CONFIG
) -> None:
    """List the open incidents, and those resolved in the last 30 days."""
    from driftwatch.app.commands.incidents import recent
    from driftwatch.app.reports.incident_json import incident_json
    from driftwatch.app.reports.incidents import state_in_words
    from driftwatch.engine.config.project import load_project
    from driftwatch.records.clock import utc_now

    project = load_project(config)
    with project.open_store() as store, store.read() as session:
        found = recent(session, project.history_names(watch), utc_now())
    if as_json:
        say_json({"incidents": [incident_json(each) for each in found]})
    elif not found:
        say("No incident is open, and none was in the last 30 days.")
    else:
        rows = [
            (
                i.id,
                i.watch,
                i.kind,
                state_in_words(i, utc_now()),
                i.finding.cause or "-",
                moment(i.opened_at),
                i.finding.headline,
            )
            for i in found
        ]
        say_table([("id", "watch", "kind", "state", "cause", "opened", "what"), *rows])


@app.command()
def show(
    incident_id: Id, as_json: Json = False, watch: WatchName = None, config: Config = DEFAULT_CONFIG
) -> None:
    """Show an incident: what fell, since when, what moved, and replies before and after."""
    from driftwatch.app.commands.incidents import find
    from driftwatch.app.reports.incident_json import incident_detail_json
    from driftwatch.app.reports.incidents import state_in_words, waiting_for
    from driftwatch.engine.config.project import load_project
    from driftwatch.records.clock import utc_now

    with load_project(config).open_store() as store, store.read() as session:
        incident = find(session, incident_id, watch)
        if as_json:
            say_json(incident_detail_json(session, incident, utc_now()))
            return
        events = session.incidents.events(incident.id)
        waiting = waiting_for(session, incident, utc_now())
    finding = incident.finding
    say(f"{incident.watch}: {finding.headline}", bold=True)
    rows = [
        (
            "Incident",
            f"{incident.id}, {incident.kind}, {state_in_words(incident, utc_now())}",
        )
    ]
    rows += [("Now", str(waiting))] if waiting else []
    rows += [(fact.label, fact.text) for fact in finding.facts]
    say_table([*rows, *([("Run", finding.run_id)] if finding.run_id else [])], "  ")
    if finding.cases:
        say("\nCases", bold=True)
        say_table(([case] for case in finding.cases[:_MOST_CASES]), "  ")
    if len(finding.cases) > _MOST_CASES:
        say(f"  and {len(finding.cases) - _MOST_CASES:,} more; --json lists them")
    for sample in finding.samples[:3]:
        say(f"\n{sample.case_id}: {sample.reason}", bold=True)
        for when, reply in (("before", sample.before), ("after", sample.after)):
            say(f"  {when}" if reply is not None else f"  {when}: none was kept")
            if reply is not None:
                say_quoted(reply if len(reply) < 600 else excerpt(reply, 600))
            retrieved = sample.documents_before if when == "before" else sample.documents_after
            say_table((("retrieved", each) for each in retrieved), "    ")
        if changed := word_changes.in_words(sample.before, sample.after):
            say(f"  what differs: {changed}")
    say("\nTimeline", bold=True)
    say_table(((moment(event.at), event.kind, event.text) for event in events), "  ")


@app.command()
def ack(
    incident_ids: Annotated[list[int], typer.Argument(metavar="ID...", help="Their numbers.")],
    by: options.By = None,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Acknowledge incidents, and those that paged as one with them. That stops their reminders."""
    from driftwatch.app.commands.incidents import acknowledge, with_group

    told, faults = set(), list[Fault]()
    for incident_id in incident_ids:
        try:
            with transaction(config, watch, incident_id) as tx:
                group = with_group(tx.session, acknowledge(tx, incident_id, options.who(by)))
        except UserError as error:  # one that has just ended must not hold up the others
            faults += error.faults
            continue
        for each in (each for each in group if each.id not in told):
            told.add(each.id)
            say(f"Incident {each.id} is acknowledged by {each.acknowledged_by}.")
    if faults:
        raise UserError(dict.fromkeys(faults))


@app.command()
def silence(
    incident_id: Annotated[
        int | None, typer.Argument(metavar="[ID]", help="Left out: the whole watch, as for upkeep.")
    ] = None,
    length: Annotated[
        str, typer.Option("--for", metavar="TIME", help="How long, up to 30d. 0 ends a silence.")
    ] = "4h",
    by: options.By = None,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Hold pages and reminders back for a time. What is still open then is told."""
    from driftwatch.app.commands import incidents
    from driftwatch.engine.config.project import load_project

    span = timedelta(seconds=options.seconds(length, "--for"))
    project = load_project(config)
    for name in (
        [watch] if incident_id is not None else project.watch_names(project.watch_name(watch))
    ):
        with transaction(config, name, incident_id) as tx:
            incidents.silence(tx, incident_id, span, options.who(by))
        what = tx.watch if incident_id is None else f"Incident {incident_id}"
        say(
            f"{what} is silenced until {moment(tx.now + span)}."
            if span
            else f"{what}: silence ended."
        )


@app.command()
def recheck(incident_id: Id, watch: WatchName = None, config: Config = DEFAULT_CONFIG) -> None:
    """Have the daemon run the incident's tiers now, after a repair, and not at its next slot."""
    from driftwatch.app.commands import incidents

    with transaction(config, watch, incident_id) as tx:
        runs = incidents.recheck(tx, incident_id, options.who(None))
    for run in runs:
        say(f"The daemon will make {run.tier} run {run.id} in a moment.")


@app.command()
def accept(
    incident_id: Id,
    approved_by: options.ApprovedBy,
    reason: options.Reason,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Accept a wider gap or changed replies as the new reference, which resolves the incident."""
    from driftwatch.app.commands import incidents

    approval = options.stated(approved_by, "--approved-by"), options.stated(reason, "--reason")
    with transaction(config, watch, incident_id) as tx:
        incidents.accept(tx, incident_id, *approval)
    say(f"Incident {incident_id} is resolved, and what it found is the new reference.")


@outbox.command()
def retry(watch: WatchName = None, config: Config = DEFAULT_CONFIG) -> None:
    """Send parked messages again, once the destination is fixed."""
    say(f"{plural(_unpark(config, watch, drop=False), 'message')} will be sent again.")


@outbox.command()
def drop(watch: WatchName = None, config: Config = DEFAULT_CONFIG) -> None:
    """Give parked messages up."""
    say(f"{plural(_unpark(config, watch, drop=True), 'message')} dropped.")


def _unpark(config: Path, watch: str | None, drop: bool) -> int:
    from driftwatch.engine.config.project import load_project
    from driftwatch.records.clock import utc_now

    project = load_project(config)
    with project.open_store() as store, store.write() as session:
        names = project.watch_names(watch)
        return sum(session.outbox.unpark(name, utc_now(), drop=drop) for name in names)


@contextmanager
def transaction(
    config: Path, watch: str | None, incident_id: int | None = None
) -> Iterator["WatchTransaction"]:
    """The messages that it leaves in the outbox are the daemon's to deliver."""
    from driftwatch.app.commands.incidents import find_open
    from driftwatch.app.daemon.logs import configure_logs
    from driftwatch.engine.alerting.transaction import Messaging, WatchTransaction
    from driftwatch.engine.config.project import load_project
    from driftwatch.records.clock import utc_now

    configure_logs("error")
    project = load_project(config)
    with project.open_store() as store:
        if incident_id is not None:
            with store.read() as session:
                watch = find_open(session, incident_id, watch).watch
        name = project.environment_name(watch)
        with store.write(name) as session:
            yield WatchTransaction(session, name, Messaging(project, project.routing()), utc_now())

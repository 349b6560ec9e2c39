"""`status`: how each watch stands."""

from typing import TYPE_CHECKING, Annotated

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, WatchName
from driftwatch.cli.output import FAILED, NO_VERDICT, say, say_json, say_table
from driftwatch.records.text import excerpt, moment, percent, plural

if TYPE_CHECKING:
    from driftwatch.app.reports.status import WatchStatus


def status(
    check: Annotated[
        bool, typer.Option("--check", help="Exit 0 if all are green, 1 with an incident, else 3.")
    ] = False,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Show how each watch stands, as the daemon last saw it."""
    from driftwatch.app.reports.status import status_json, status_of
    from driftwatch.engine.config.project import load_project
    from driftwatch.records.clock import utc_now

    project = load_project(config)
    with project.open_store() as store, store.read() as session:
        statuses = [status_of(session, name, utc_now()) for name in project.watch_names(watch)]
    if as_json:
        say_json({"watches": [status_json(each) for each in statuses]})
    for each in () if as_json else statuses:
        _describe(each)
    # Those that do not page count only where there is no other to check.
    checked = [each for each in statuses if project.settings.watches[each.name].page] or statuses
    if check and any(each.reasons for each in checked):
        raise typer.Exit(FAILED if any(each.incidents for each in checked) else NO_VERDICT)


def _problems(status: "WatchStatus") -> list[tuple[str, str]]:
    from driftwatch.app.reports.incidents import state_in_words
    from driftwatch.records.clock import utc_now

    rows = []
    for each in status.incidents:
        rows.append((f"incident {each.id}", f"{each.kind}: {each.finding.headline}"))
        rows.append(("", f"{state_in_words(each, utc_now())}; {status.waiting[each.id]}"))
    return rows + [("note", remark) for remark in status.remarks]


def _describe(status: "WatchStatus") -> None:
    from driftwatch.app.reports.state import State

    colour = {State.AT_BASELINE: "green", State.INCIDENT: "red"}.get(status.state, "yellow")
    say(f"{status.name}: {status.state.words}", colour, bold=True)
    rows = _problems(status)
    for tier in status.tiers:
        last = f"; last {moment(tier.last.started_at)}" if tier.last else ""
        coming = (
            f"; {'due' if tier.overdue else 'next'} {moment(tier.next_at)}" if tier.next_at else ""
        )
        rows.append((tier.tier, f"{tier.in_words}{last}{coming}"))
        rows += [("", f"running, {tier.running}")] if tier.running else []
        if sees := tier.sensitivity:
            rows += [("", sees.falls_in_words), ("", sees.noise_in_words)]
    say_table([*rows, *_details(status)], "  ")


def _details(status: "WatchStatus") -> list[tuple[str, str]]:
    from driftwatch.cli.reports.wording import identity

    rows = []
    if gap := status.gap:
        rows.append(("gap", f"{gap.gap * 100:.1f} points, reference {gap.reference_gap * 100:.1f}"))
    if status.latest:
        rows.append(("target", identity(status.latest.target)))
    if status.deploy:
        rows.append(("last deploy", str(status.deploy)))
    if status.judge:
        rows.append(("judge", identity(status.judge)))
    rows += [(each.title, each.in_words) for each in status.replies]
    if status.calibration and (words := status.calibration.in_words):
        rows.append(("calibration", words))
    if status.profile and (approval := status.profile.approval):
        by = f"approved by {approval.approved_by}, {moment(approval.recorded)}"
        rows.append(("baseline", f"{percent(approval.overall.rate)}, {by}"))
    if status.profile and status.profile.unbaselined:
        rows.append(("not baselined", plural(status.profile.unbaselined, "case")))
    if status.silenced_until:
        rows.append(
            (
                "silenced",
                f"until {moment(status.silenced_until)}, by {status.silenced_by or 'unnamed'}",
            )
        )
    for each in status.backlog:
        counts = f"{each.pending} waiting, {each.parked} parked"
        rows.append((each.destination, f"{counts}: {each.problem}" if each.problem else counts))
    if status.reload_problem:
        rows.append(("reload failed", excerpt(status.reload_problem, 300)))
    return rows

"""`validate`: check a project before it runs."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, WatchName
from driftwatch.cli.output import BAD_USAGE, FAILED, NO_VERDICT, PASSED, say, say_json
from driftwatch.records.cases import Tier
from driftwatch.records.faults import Fault, Place, StoreError, UserError
from driftwatch.records.names import in_environment, name_json
from driftwatch.records.text import plural

if TYPE_CHECKING:
    from driftwatch.engine.config.project import Project
    from driftwatch.engine.config.watch import Watch


def validate(
    live: Annotated[bool, typer.Option("--live", help="Call each target and judge once.")] = False,
    require_baseline: Annotated[
        bool,
        typer.Option(
            "--require-baseline", help="Refuse cases that are not baselined, or are missing."
        ),
    ] = False,
    against: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Fail where weaker than in this checkout, unapproved."),
    ] = None,
    schemas: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Only write JSON Schemas, for editors.")
    ] = None,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Check the config, the cases, and that the store can be written.

    Exits 2 on a fault, 1 where --against finds something weaker, and 3 where a --live call fails.
    """
    from driftwatch.app.gate.changes import weaker_than

    if schemas:
        _write_schemas(schemas)
        return
    try:
        project, watches = _loaded(config, watch, live, require_baseline)
        weaker = weaker_than(against, project, watches) if against else []
        reports = [_report(each, live) for each in watches]
    except UserError as error:
        if not as_json:
            raise
        say_json({"valid": False, "faults": [str(fault) for fault in error.faults]})
        raise typer.Exit(BAD_USAGE) from None
    warnings = [str(fault) for fault in project.unset_faults([()])]
    if not project.routing().names:
        warnings.append("there is nowhere to page; set `slack`, `alertmanager` or `webhook`")
    down = any(call["problem"] for report in reports for call in report["calls"])
    if as_json:
        found = {"faults": [], "warnings": warnings, "weaker": weaker, "watches": reports}
        say_json({"valid": not weaker and not down, **found})
    else:
        _print(reports, warnings, weaker)
    raise typer.Exit(FAILED if weaker else NO_VERDICT if down else PASSED)


def _loaded(
    config: Path, name: str | None, live: bool, require_baseline: bool
) -> tuple["Project", list["Watch"]]:
    from driftwatch.app.commands.validate import baseline_mismatches
    from driftwatch.engine.config.candidates import check_candidates
    from driftwatch.engine.config.project import load_project
    from driftwatch.engine.config.watch import load_watches
    from driftwatch.records.clock import utc_now
    from driftwatch.suites.labels_file import read_labels

    project = load_project(config)
    watches = load_watches(project, name)
    project.routing()
    for watch in watches:
        check_candidates(watch)
        if watch.judge:
            read_labels(project.labels_path(watch.name))
        if live:
            project.require_calls(watch.name)
    faults = [
        Fault(problem, Place(project.baseline_path(watch.name)))
        for watch in watches
        for problem in (baseline_mismatches(watch) if require_baseline else ())
    ]
    if faults:
        raise UserError(faults)
    try:
        with project.open_store() as store, store.write() as session:
            session.prove_writable(utc_now())
    except StoreError as error:
        raise UserError(str(error)) from None
    return project, watches


def _report(watch: "Watch", live: bool) -> dict[str, Any]:
    import asyncio

    from driftwatch.app.commands import validate as checkup
    from driftwatch.records.codec import to_json

    return {
        **name_json(watch.name),
        "cases": len(watch.keys),
        "smoke_cases": len(watch.keys_of(Tier.SMOKE)),
        "unbaselined_cases": len(watch.unbaselined),
        "scheduled": [tier.value for tier in watch.schedules],
        "warnings": list(checkup.warnings(watch)),
        "calls": to_json(asyncio.run(checkup.live_calls(watch))) if live else [],
    }


def _print(reports: list[dict[str, Any]], warnings: list[str], weaker: list[str]) -> None:
    for report in reports:
        counts = f"{plural(report['cases'], 'case')}, {report['smoke_cases']:,} in the smoke tier"
        name = in_environment(report["watch"], report["environment"])
        say(f"{name}: valid; {counts}", "green", bold=True)
        for warning in report["warnings"]:
            say(f"  warning: {warning}", "yellow")
        for call in report["calls"]:
            if call["problem"]:
                say(f"  the {call['role']} failed: {call['problem']}", "red")
            else:
                known = call["identity"]
                served = f"{', '.join(known['served']) or 'no model'} ({known['provenance']})"
                say(f"  the {call['role']} answered in {call['seconds']:.2f} s as {served}")
            if call["warning"]:
                say(f"  warning: {call['warning']}", "yellow")
    for warning in warnings:
        say(f"warning: {warning}", "yellow")
    for text in weaker:
        say(f"weaker: {text}", "red")
    if weaker:
        say("If that is meant, approve it with `driftwatch baseline record`.")


def _write_schemas(folder: Path) -> None:
    from driftwatch.documents.files import write_file
    from driftwatch.engine.config.schemas import schemas

    for name, schema in schemas().items():
        write_file(folder / name, json.dumps(schema, indent=2) + "\n")
        say(f"Wrote {folder / name}.")

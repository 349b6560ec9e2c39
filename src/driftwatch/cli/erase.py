"""`erase`: remove a person or a text from the store."""

from typing import Annotated

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json
from driftwatch.cli.output import note, say, say_json, say_table
from driftwatch.records.faults import Place, UserError
from driftwatch.records.text import plural


def erase(
    user: Annotated[
        str | None, typer.Option("--user", metavar="ID", help="As the log has it, or an email.")
    ] = None,
    text: Annotated[str | None, typer.Option("--text", metavar="TEXT", help="Whole words.")] = None,
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Erase a person or a text from the whole store, for good, and list the files that hold it."""
    from driftwatch.app.traffic import erasing
    from driftwatch.engine.config.project import load_project
    from driftwatch.engine.config.watch import load_watches

    if (user is None) == (text is None):
        raise UserError("give either --user or --text")
    project = load_project(config)
    watches = load_watches(project)
    with project.open_store() as store:
        erased = erasing.erase(watches, store, user or text or "", is_user=user is not None)
    for path in erased.unopened:
        note(f"{Place(path)} was not searched: the holdout's private key is missing.", "yellow")
    if not erased.space_cleared:
        how = "erase again with the daemon stopped" if store.file else "run VACUUM FULL"
        note(f"The database's free space may hold copies; to clear it, {how}.", "yellow")
    if as_json:
        say_json(
            {
                "conversations": erased.conversations,
                "rows": erased.rows,
                "cases": [
                    {"case_id": i, "file": p and str(p.file)} for i, p in erased.cases.items()
                ],
                "retired": [{"case_id": i, "file": str(p)} for i, p in erased.retired.items()],
                "sealed": erased.sealed,
                "other_files": list(map(str, erased.other_files)),
            }
        )
        return
    rows = plural(sum(erased.rows.values()), "other record")
    say(f"Erased {plural(erased.conversations, 'conversation')}, and blanked it in {rows}.")
    held = [
        *((f"case {i}", place) for i, place in erased.cases.items()),
        *((f"retired case {i}", Place(path)) for i, path in erased.retired.items()),
        *((f"sealed case {i}", f"driftwatch holdout remove {i}") for i in erased.sealed),
        *(("file", Place(path)) for path in erased.other_files),
    ]
    if held:
        say("These still hold it. Remove them, from version control too, and erase again:")
        say_table(held, "  ")
    say("Backups, your own logs and messages already sent are not touched.")

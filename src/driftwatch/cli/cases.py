"""`cases`: add, import, retire and lint the tuned cases."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from driftwatch.cli import options
from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, Output, WatchName, option
from driftwatch.cli.output import BAD_USAGE, FAILED, note, say, say_json, say_table
from driftwatch.records.faults import MOST_FAULTS_SHOWN, Fault, Place, UserError
from driftwatch.records.text import plural

if TYPE_CHECKING:
    from driftwatch.app.commands.cases_import import Import
    from driftwatch.app.commands.cases_lint import Finding

app = options.group("Keep the tuned cases: add, import, retire and lint them.")


@app.command()
def add(
    run: Annotated[str | None, option("RUN", "Start from an attempt of this run.", "--run")] = None,
    case: Annotated[str | None, option("ID", "With --run: the attempt's case.")] = None,
    attempt: Annotated[int | None, option("N", "With --run: not the first failure.")] = None,
    log: Annotated[Path | None, option("FILE", "Start from one logged JSON exchange.")] = None,
    given: Annotated[str | None, option("TEXT", "What was asked.", "--input")] = None,
    then: Annotated[list[str] | None, option("TEXT", "What was asked in the next turn.")] = None,
    input_file: Annotated[Path | None, option("FILE", "A file to give the target.")] = None,
    input_diff: Annotated[Path | None, option("FILE", "A diff to give the target.")] = None,
    reply: Annotated[str | None, option("TEXT", "The wrong reply, for the record.")] = None,
    origin: Annotated[str | None, option("TEXT", "Where it was seen, such as a ticket.")] = None,
    expected: Annotated[str | None, option("TEXT", "The reply, or JSON of its fields.")] = None,
    check: Annotated[list[str] | None, option("RULE", "Such as 'contains: 30 days'.")] = None,
    must_mention: Annotated[list[str] | None, option("TEXT", "What the reply must say.")] = None,
    unacceptable: Annotated[list[str] | None, option("TEXT", "What it must not do.")] = None,
    reference: Annotated[str | None, option("TEXT", "A model answer, for the judge.")] = None,
    case_id: Annotated[str | None, option("ID", "By default, one is made up.", "--id")] = None,
    category: Annotated[str | None, option("NAME", "The case's category.")] = None,
    route: Annotated[str | None, option("NAME", "The target's endpoint for it.")] = None,
    severity: Annotated[Literal["low", "medium", "high", "critical"] | None, typer.Option()] = None,
    difficulty: Annotated[Literal["easy", "medium", "hard"] | None, typer.Option()] = None,
    smoke: Annotated[bool, typer.Option("--smoke", help="Put it in the smoke tier.")] = False,
    output: Output = None,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Turn a stored attempt or a production failure into a case.

    --then, --check, --must-mention and --unacceptable can each be given several times.
    """
    from driftwatch.app.commands import cases_add
    from driftwatch.engine.config.project import load_project
    from driftwatch.engine.config.watch import load_watch

    typed = given is not None or input_file or input_diff
    if sum(map(bool, (run, log, typed))) != 1 or (input_file and input_diff):
        raise UserError("give one source: --run, --log, or --input, --input-file or --input-diff")
    if then and not typed:
        raise UserError("--then goes on from --input; give the first turn there")
    if bool(run) != bool(case) or (attempt is not None and not run):
        raise UserError("a stored attempt is named with both --run and --case")
    project = load_project(config)
    if run and case:
        source, sighting = cases_add.stored_attempt(project, run, watch, case, attempt)
        built = source if watch in (None, source.name) else load_watch(project, watch)
    else:
        built = load_watch(project, watch)
        sighting = (
            cases_add.logged_exchange(log, built.settings.traffic.paths)
            if log
            else cases_add.typed_input(
                given, input_file or input_diff, is_diff=bool(input_diff), later=then or ()
            )
        )
    fields = {
        "case_id": case_id,
        "category": category,
        "route": route,
        "origin": origin,
        "expected": expected,
        "checks": check,
        "must_mention": must_mention,
        "unacceptable": unacceptable,
        "reference": reference,
        "severity": severity,
        "difficulty": difficulty,
        "smoke": smoke,
    }
    added, written, listed = cases_add.add_case(built, sighting, fields, reply, output)
    if not listed:
        note(f"Add {Place(written[-1].parent)} to the watch's `cases`, or it won't run.", "yellow")
    if as_json:
        say_json({"watch": built.name, "case_id": added.case_id, "written": _texts(written)})
    else:
        say(f"Wrote the case `{added.case_id}` to {Place(written[-1])}. Review it, then:")
        say("  driftwatch baseline record --only-new --approved-by NAME --reason TEXT")


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A config, or a file of tests or samples.")],
    tool: Annotated[
        Literal["promptfoo", "openai-evals", "inspect", "deepeval"] | None,
        typer.Option("--from", help="The file's tool, where its keys do not tell."),
    ] = None,
    match: Annotated[
        Literal["exact", "start", "end", "contains", "meaning"] | None,
        typer.Option(help="How a reply is compared with a sample's answer."),
    ] = None,
    drop_unsupported: Annotated[
        bool, typer.Option("--drop-unsupported", help="Leave out what cannot be carried over.")
    ] = False,
    name: Annotated[str | None, option("NAME", "The new file's name.", "--name")] = None,
    output: Output = None,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Convert tests from promptfoo, OpenAI Evals, Inspect or DeepEval."""
    from driftwatch.app.commands.cases_import import plan_import
    from driftwatch.documents.tree import as_json as plain
    from driftwatch.engine.config.project import load_project

    is_set_up = watch or config != DEFAULT_CONFIG or config.exists()
    project = load_project(config) if is_set_up else None
    plan = plan_import(file, project, watch, tool=tool, match=match, name=name, output=output)
    accepted = bool(plan.cases) and (drop_unsupported or not plan.losses)
    if accepted:
        plan.write()
    if as_json:
        say_json(
            {
                "from": plan.tool,
                "written": [str(plan.path)] if accepted else [],
                "case_ids": [case.case_id for case in plan.cases],
                "unsupported": [_placed(loss.message, loss.place) for loss in plan.losses],
                "notes": plan.notes,
                "watch_settings": plain(plan.config),
            }
        )
    elif accepted:
        _describe_import(plan)
    if not accepted:
        for loss in [] if as_json else plan.losses:
            note(str(loss))
        rest = f"--drop-unsupported imports {plural(len(plan.cases), 'case')} without them"
        why = f"{plural(len(plan.losses), 'part')} cannot be carried over; {rest}"
        note(f"Nothing was written: {why if plan.cases else 'no test can be carried over'}.", "red")
        raise typer.Exit(BAD_USAGE)


def _describe_import(plan: "Import") -> None:
    from driftwatch.suites.yaml_writing import dump_yaml

    say(f"Wrote {plural(len(plan.cases), 'case')} from {plan.tool} to {Place(plan.path)}.")
    sections = {
        "Dropped": [str(loss) for loss in plan.losses],
        "Set these in the watch's config": dump_yaml(plan.config).splitlines()
        if plan.config
        else [],
        "Notes": plan.notes,
    }
    for title, lines in sections.items():
        if lines:
            say(f"\n{title}:", bold=True)
            say("\n".join(f"  {line}" for line in lines))


@app.command()
def retire(
    case_ids: Annotated[list[str], typer.Argument(metavar="ID...", help="The cases.")],
    reason: options.Reason,
    by: Annotated[str | None, option("NAME", "Who decided it.")] = None,
    output: Output = None,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Take cases out of their files, and record why. Critical and severe ones are refused."""
    from datetime import UTC, datetime

    from driftwatch.app.commands.cases_retire import retire_cases
    from driftwatch.engine.config.project import load_project
    from driftwatch.engine.config.watch import load_watch

    reason = options.stated(reason, "--reason")
    built, today = load_watch(load_project(config), watch), datetime.now(UTC).date()
    case_ids = list(dict.fromkeys(case_ids))
    done = retire_cases(built, case_ids, reason=reason, by=by, day=today, output=output)
    if as_json:
        files = {"written": _texts(done.written), "removed": _texts(done.removed)}
        say_json({"watches": done.watches, "case_ids": case_ids, **files})
        return
    say(f"Retired {plural(len(case_ids), 'case')} from {', '.join(done.watches)}. Commit these:")
    changes = [("wrote", done.written), ("removed", done.removed)]
    say_table(((verb, Place(path)) for verb, paths in changes for path in paths), "  ")


@app.command()
def lint(
    smoke_size: Annotated[
        int | None, typer.Option(min=1, max=10**6, metavar="N", help="Of the proposed smoke set.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on any finding.")] = False,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Find what weakens the suite, and propose a smoke set."""
    from driftwatch.app.commands import cases_lint
    from driftwatch.engine.config.project import load_project
    from driftwatch.engine.config.watch import load_watch

    built = load_watch(load_project(config), watch)
    history = cases_lint.recent_history(built)
    findings = cases_lint.lint(built, history)
    smoke = cases_lint.proposed_smoke(built, history, smoke_size)
    if as_json:
        say_json(
            {
                "watch": built.name,
                "findings": [_finding_json(finding) for finding in findings],
                "cases_with_history": len(history),
                "proposed_smoke": [case.case_id for case in smoke],
            }
        )
    else:
        for finding in findings[:MOST_FAULTS_SHOWN]:
            say(str(Fault(f"{finding.message} [{finding.code}]", finding.place)))
        rest = "; --json lists them all" if findings[MOST_FAULTS_SHOWN:] else ""
        say(f"{plural(len(findings), 'finding')} in {plural(len(built.keys), 'case')}{rest}.")
        if not history:
            say("No run of these cases is stored, so flakiness was not looked for.")
        say("\nA smoke set that covers the categories, riskiest first:", bold=True)
        mark = {True: "in it now", False: "add `smoke: true`"}
        say_table(((c.case_id, c.category, c.severity or "", mark[c.smoke]) for c in smoke), "  ")
    if strict and findings:
        raise typer.Exit(FAILED)


def _finding_json(finding: "Finding") -> dict[str, Any]:
    about = _placed(finding.message, finding.place)
    return {"code": finding.code, "case_ids": finding.case_ids, **about}


def _placed(message: str, place: Place | None) -> dict[str, Any]:
    return {"message": message, "file": place and str(place.file), "line": place and place.line}


def _texts(paths: list[Path]) -> list[str]:
    return [str(path) for path in paths]

"""`runs`, `show` and `diff`: reading history."""

from typing import TYPE_CHECKING, Annotated

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, WatchName
from driftwatch.cli.output import say, say_json, say_quoted, say_table
from driftwatch.records.cases import Tier
from driftwatch.records.faults import UserError
from driftwatch.records.text import excerpt, moment, percent

if TYPE_CHECKING:
    from driftwatch.records.attempts import Attempt

RunName = Annotated[str, typer.Argument(help="A run's id, the start of one, or `latest`.")]
Everything = Annotated[bool, typer.Option("--all", help="List every case, not only the worst.")]


def runs(
    tier: Annotated[Tier | None, typer.Option(help="Only this tier.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**6, metavar="N", help="How many.")] = 20,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """List runs, newest first."""
    from driftwatch.app.reports.json import run_json
    from driftwatch.engine.config.project import load_project

    project = load_project(config)
    with project.open_store() as store, store.read() as session:
        found = session.runs.recent(project.history_names(watch), tier=tier, limit=limit)
    if as_json:
        say_json({"runs": [run_json(run) for run in found]})
        return
    if not found:
        say("There are no runs yet.")
        return
    rows = [
        (
            run.id,
            run.watch,
            run.tier,
            run.purpose,
            run.verdict or run.state,
            *((run.score.tally, percent(run.rate)) if run.measured else ("-", "-")),
            run.score.errors,
            run.target.name,
        )
        for run in found
    ]
    heading = ("run", "watch", "tier", "for", "verdict", "passed", "rate", "errors", "model")
    say_table([heading, *rows])


def show(
    run: RunName,
    case: Annotated[
        str | None, typer.Option(metavar="ID", help="Print each of this case's attempts in full.")
    ] = None,
    everything: Everything = False,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Show a run: which cases failed, and why."""
    from driftwatch.app.reports.json import cases_json, run_json
    from driftwatch.app.reports.results import find_run, first_troubles, results_of
    from driftwatch.cli.reports.terminal import MOST_CASES, print_report
    from driftwatch.engine.config.project import load_project

    project = load_project(config)
    with project.open_store() as store, store.read() as session:
        found = find_run(session, run, project.history_names(watch))
        attempts = session.attempts.of_run(found.id, None if case is None else [case])
        if as_json:
            say_json({**run_json(found), "cases": cases_json(attempts)})
        elif case is not None:
            if not (own := list(attempts)):
                raise UserError(f"run {found.id} has no attempt of a case `{case}`")
            for attempt in own:
                _print_attempt(attempt)
        else:
            settings = project.settings.watches.get(found.watch)
            results = results_of(
                session, found, critical=settings.bars.critical if settings else ()
            )
            shown = results.troubled[: None if everything else MOST_CASES]
            troubles = first_troubles(session, found, [each.case_id for each in shown])
            print_report(results, troubles, len(shown))


def diff(
    a: RunName,
    b: RunName,
    everything: Everything = False,
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Compare two runs case by case, and say what else differs between them."""
    from driftwatch.app.reports.diff import compare, comparison_json
    from driftwatch.app.reports.results import find_run
    from driftwatch.cli.reports.terminal import MOST_CASES
    from driftwatch.engine.config.project import load_project

    project = load_project(config)
    with project.open_store() as store, store.read() as session:
        first, second = (find_run(session, n, project.history_names(watch)) for n in (a, b))
        found = compare(session, first, second)
    if as_json:
        say_json(comparison_json(found))
        return
    most = None if everything else MOST_CASES
    for title, cases in (("Worse", found.worse), ("Better", found.better)):
        if cases:
            say(f"{title} ({len(cases):,})", bold=True)
            rows = (
                (c.case_id, c.category, f"{c.a} → {c.b}", c.documents_in_words)
                for c in cases[:most]
            )
            say_table(rows, "  ")
            if cases[most:] and most:
                say(f"  and {len(cases) - most:,} more; --all lists them")
            say()
    say(f"{first.id} ({moment(first.started_at)}) → {second.id} ({moment(second.started_at)})")
    say(found.in_words, bold=True)
    changes = [(name, f"{then} → {now}") for name, (then, now) in found.changes.items()]
    changes += [(name, f"{len(ids):,}") for name, ids in found.not_compared.items() if ids]
    say_table(changes, "  ")


def _print_attempt(attempt: "Attempt") -> None:
    grade, reply, usage = attempt.grade, attempt.reply, attempt.usage
    facts = ["extra"] if attempt.extra else []
    facts += ["malformed"] if grade.malformed else []
    facts += [attempt.identity.name, f"{usage.seconds:.2f} s"]
    say(f"Attempt {attempt.number}: {grade.outcome} ({', '.join(facts)})", bold=True)
    rows = (
        (
            check.outcome,
            f"turn {check.turn}: {check.name}" if check.turn else check.name,
            check.reason,
        )
        for check in grade.checks
    )
    say_table(rows, "    ")
    for reason in grade.reasons if not grade.checks or grade.malformed else ():
        say(f"    {reason}")
    if reply:
        for number, said in enumerate(reply.turns or (reply,), 1):
            if reply.turns:
                say(f"    turn {number}")
            say_quoted(said.text)
            for label, documents in (("source", said.sources), ("passage", said.context)):
                say_table(((label, excerpt(each, 200)) for each in documents), "    ")
            for call in said.tool_calls:
                got = "" if call.result is None else f", and gets {excerpt(call.result, 200)}"
                say(f"    calls {call.name} with {call.arguments}{got}")
        if reply.diff:
            say_quoted(reply.diff)
    elif grade.outcome != "error":
        say("    The reply is sealed." if attempt.sealed else "    The reply has been pruned.")

"""`drill`: test the alarm."""

from typing import Annotated

import typer

from driftwatch.cli import options
from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, WatchName
from driftwatch.cli.output import FAILED, PASSED, say, say_json, say_quoted
from driftwatch.records.cases import Tier
from driftwatch.records.faults import UserError
from driftwatch.records.names import name_json
from driftwatch.records.text import plural


def drill(
    tier: Annotated[Tier | None, typer.Option(help="By default smoke, if it has cases.")] = None,
    timeout: Annotated[str, typer.Option(metavar="TIME", help="How long to try sending.")] = "20s",
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Plant a fault, and see that it pages.

    The page is marked as a drill. No model is called, and history and gauges are untouched.
    Exits 1 unless every destination took the page.
    """
    import asyncio
    from contextlib import aclosing

    from driftwatch.app.commands import drill as drills
    from driftwatch.app.daemon.logs import configure_logs
    from driftwatch.engine.config.project import load_project
    from driftwatch.engine.config.watch import load_watch
    from driftwatch.notify.slack_blocks import as_text, payload
    from driftwatch.store.outbox import SENT

    configure_logs("critical")
    project = load_project(config)
    built = load_watch(project, project.main_environment(project.watch_name(watch)))
    project.require_telling([built.name])
    chosen = tier or (Tier.SMOKE if built.has_cases(Tier.SMOKE) else Tier.FULL)
    if not built.keys_of(chosen):
        raise UserError(f"the {chosen} tier has no tuned cases to break; choose another --tier")
    patience = options.seconds(timeout, "--timeout")

    async def main() -> drills.Drilled:
        async with aclosing(project.routing()) as routing:
            return await drills.drill(built, routing, chosen, patience)

    done = asyncio.run(main())
    problems = [f"{p.destination}: {p.problem}" for p in done.pages if p.state != SENT]
    if done.incident is None:
        why = "see `driftwatch simulate`" if built.baselined else "record a baseline first"
        problems = [f"the fault did not page within {plural(done.runs, 'run')}; {why}"]
    elif not done.pages:
        problems = ["there is nowhere to page; set `slack`, `alertmanager` or `webhook`"]
    reached = [page.destination for page in done.pages if page.state == SENT]
    if as_json:
        caught = {"caught": done.incident is not None, "runs": done.runs, "broken": done.broken}
        delivery = {"delivered": not problems, "destinations": reached, "problems": problems}
        say_json({**name_json(built.name), "tier": chosen.value, **caught, **delivery})
    else:
        say(f"Broke {plural(len(done.broken), 'case')} of the {chosen} tier, with a stand-in.")
        if done.pages:
            told = "paged" if built.settings.page else "sent a notice, as `page` is false,"
            say(f"It {told} on run {done.runs}:")
            say_quoted(as_text(payload(done.pages[0].message)), "  ")
        for destination in reached:
            say(f"Delivered to {destination}.", "green")
        for problem in problems:
            say(f"Not delivered: {problem}", "red")
    raise typer.Exit(FAILED if problems else PASSED)

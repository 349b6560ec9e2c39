"""The `driftwatch` command."""

import atexit
import gc
import io
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from driftwatch.cli import (
    backup,
    baseline,
    calibrate,
    cases,
    compare,
    coverage,
    deploy,
    drill,
    erase,
    export,
    history,
    holdout,
    incidents,
    options,
    replies,
    report,
    run,
    serve,
    simulate,
    start,
    status,
    store,
    traffic,
    validate,
    worker,
)
from driftwatch.cli.output import BAD_USAGE, NO_VERDICT, note, say
from driftwatch.records.faults import StoreError, UserError

if TYPE_CHECKING:
    from driftwatch.app.daemon.timing import Timing

app = options.group(
    "Watch a production LLM system, and page on-call only when it has really got worse."
)

for command in (
    start.demo,
    start.init,
    validate.validate,
    run.run,
    compare.compare,
    serve.serve,
    serve.login,
    worker.worker,
    status.status,
    deploy.deploy,
    history.runs,
    history.show,
    history.diff,
    export.export,
    report.report,
    drill.drill,
    simulate.simulate,
    backup.backup,
    erase.erase,
):
    app.command()(command)
app.add_typer(baseline.app, name="baseline")
app.add_typer(incidents.app, name="incidents")
app.add_typer(incidents.outbox, name="outbox")
app.add_typer(replies.app, name="replies")
app.add_typer(cases.app, name="cases")
for step in (coverage.coverage, coverage.propose, coverage.accept, coverage.reject):
    traffic.app.command()(step)
app.add_typer(traffic.app, name="traffic")
app.add_typer(calibrate.app, name="calibrate")
app.add_typer(holdout.app, name="holdout")
app.add_typer(store.app, name="store")
options.add_environment_option(app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"driftwatch {version('driftwatch')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    if context.invoked_subcommand == "run":
        # Python looks for cycles after every 700 new objects, and a run makes few cycles.
        gc.set_threshold(20_000)


def main(timing: "Timing | None" = None) -> None:
    """`timing` is for `serve` and `worker`."""
    atexit.register(gc.freeze)  # collecting at exit takes an eighth of a quick run, for nothing
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="driftwatch", obj=timing)
    except (UserError, StoreError) as error:
        note(str(error), "red")
        _refused(str(error))
        sys.exit(BAD_USAGE if isinstance(error, UserError) else NO_VERDICT)
    except SystemExit as ended:
        if ended.code == BAD_USAGE:
            _refused("its command line was refused; the gate's own output says why")
        raise


def _refused(problem: str) -> None:
    if sys.argv[1:2] == ["run"]:
        from driftwatch.cli.gate_refusal import record_refusal

        record_refusal(sys.argv[2:], problem)

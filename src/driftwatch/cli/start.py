"""`demo` and `init`: see it work, and start a project."""

import shlex
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from driftwatch.cli.options import DEFAULT_CONFIG, Config, option
from driftwatch.cli.output import FAILED, NO_VERDICT, note, say, say_quoted, say_table
from driftwatch.records.faults import UserError

if TYPE_CHECKING:
    from driftwatch.cli.demo.scaffold import Started
    from driftwatch.cli.onboarding.settings_guess import System

_INTERRUPTED = 130
_NEXT_STEPS = (
    ("validate --live", "check the set-up"),
    ("run", "try every case"),
    ("baseline record --approved-by NAME --reason first", "approve the score"),
    ("serve", "watch for a fall"),
)
_FROM_A_LOG = (
    ("traffic coverage", "see the topics"),
    ("traffic propose", "the most useful conversations"),
    ("traffic accept ID --must-mention TEXT", "make a case of one"),
)


class Template(StrEnum):
    STARTER = "starter"
    REVIEWER = "reviewer"
    RAG = "rag"


def demo(
    keep_running: Annotated[
        bool, typer.Option("--keep-running", help="Stay up at the end, to browse the web pages.")
    ] = False,
    config: Annotated[
        Path | None,
        typer.Option("--config", "-c", metavar="PATH", help="Not read: the demo makes its own."),
    ] = None,
) -> None:
    """See it work, in about a minute, with no key and no network.

    The real daemon watches a stand-in model in a temporary folder, which is removed afterwards.
    """
    import asyncio
    import os
    import signal
    import tempfile

    from driftwatch.cli.demo.stage import DemoError
    from driftwatch.cli.demo.story import Demo
    from driftwatch.engine.config.variables import Overrides

    async def until_stopped(show: Demo) -> None:
        playing = asyncio.create_task(show.play(keep_running))
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # A second Ctrl-C must not cut the clearing up short.
            asyncio.get_running_loop().add_signal_handler(
                stop, lambda: playing.cancelling() or playing.cancel()
            )
        await playing

    # Settings meant for a real daemon must not lead the demo into its store, or off the machine.
    overrides = {f"driftwatch_{name}" for name in Overrides.model_fields}
    for name in list(os.environ):
        if name.lower() in overrides or name.lower().endswith("_proxy"):
            del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="driftwatch-demo-") as folder:
        show = Demo(Path(folder), say)
        try:
            asyncio.run(until_stopped(show))
        except asyncio.CancelledError:
            note("\nThe demo has stopped.")
            raise typer.Exit(0 if show.finished else _INTERRUPTED) from None
        except DemoError as error:
            note(f"\nThe demo failed: {error}. This is a fault in driftwatch.", "red")
            raise typer.Exit(FAILED) from None


class Kind(StrEnum):
    HTTP = "http"
    OPENAI = "openai"
    RESPONSES = "responses"
    ANTHROPIC = "anthropic"
    GEMINI = "gemini"
    LITELLM = "litellm"


def init(
    folder: Annotated[
        str | None, typer.Argument(metavar="DIR", help="Where. The default is here.")
    ] = None,
    system: Annotated[
        str | None, typer.Argument(metavar="URL|MODEL", help="What to watch. It is called once.")
    ] = None,
    model: Annotated[str | None, option("NAME", "The model, at the URL or its provider.")] = None,
    key_env: Annotated[str | None, option("NAME", "The variable that holds the key.")] = None,
    question: Annotated[str | None, option("TEXT", "What to ask in the call.", "--input")] = None,
    body: Annotated[str | None, option("JSON", "A service's request, with {{ input }}.")] = None,
    header: Annotated[list[str] | None, option("TEXT", "Such as 'X-Key: ${KEY}'.")] = None,
    kind: Annotated[Kind | None, typer.Option(help="Where the URL does not tell.")] = None,
    log: Annotated[Path | None, option("FILE", "Your service's log, to make cases from.")] = None,
    template: Annotated[
        Template, typer.Option(help="`reviewer` and `rag` are worked examples that run offline.")
    ] = Template.STARTER,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Start a project for a service or a model, or from a template. No file is overwritten.

    Exits 3, and writes nothing, if the call fails.
    """
    from driftwatch.cli.demo.scaffold import start_project
    from driftwatch.cli.onboarding.settings_guess import System, is_url, looks_like_a_model

    if folder and is_url(folder):
        folder, system = system, folder
    url = system if system and is_url(system) else None
    if model and system and not url:
        raise UserError("the model is named twice; give DIR, then a URL or a model")
    model = model or (None if url else system)
    config = Path(folder) / config.name if folder else config
    if log and not (url or model):
        raise UserError("--log needs the system that wrote it: driftwatch init DIR URL --log FILE")
    if url or model:
        if template is not Template.STARTER:
            raise UserError("a --template has a target of its own; leave out the URL or model")
        watched = System(url, model, kind and kind.value, key_env, header or (), body)
        _init_for(watched, question, config, log)
        return
    if key_env or question or body or header or kind:
        raise UserError("these options are about a call; give a URL or a model too")
    _say_written(start_project(template, config), config)
    if template is not Template.STARTER:
        say(f"\nIt runs offline, against stand-ins; {config} shows the real ones. Next:\n")
    else:
        if folder and looks_like_a_model(folder):
            say(f"{folder} was taken as a folder. To watch that model, use --model.", "yellow")
        say(f"\nPoint the two CHANGE ME lines of {config} at your model. Then:\n")
    _say_steps(_NEXT_STEPS, config)


def _init_for(system: "System", question: str | None, config: Path, log: Path | None) -> None:
    from driftwatch.cli.demo.own_system import FIRST_CASES, start_for_system
    from driftwatch.cli.onboarding.first_call import NoAnswerError
    from driftwatch.records.text import excerpt

    try:
        started, call = start_for_system(system, question, config, log)
    except NoAnswerError as error:
        note(f"The call failed, so nothing was written: {error}", "red")
        raise typer.Exit(NO_VERDICT) from None
    served = f" as {', '.join(call.reply.identity.served)}" if call.reply.identity.served else ""
    say(f"It answered{served}:")
    say_quoted(excerpt(call.reply.text, 300), "  ")
    if call.target["kind"] == "http":
        path = call.target.get("reply", {}).get("text")
        say(f"That is the text at {path}." if path else "That is the whole reply.")
    _say_written(started, config)
    if log:
        from driftwatch.cli import traffic

        traffic.add([log], config=config)
        say("\nTurn what customers ask into cases:\n")
        _say_steps((*_FROM_A_LOG, *_NEXT_STEPS[2:]), config)
        return
    cases = config.parent / FIRST_CASES
    say(f"\nPut your own cases in {cases}, or in a spreadsheet beside it. Then:\n")
    _say_steps(_NEXT_STEPS[1:], config)


def _say_written(started: "Started", config: Path) -> None:
    here = config.parent
    names = {path.relative_to(here).parts[0]: path.parent != here for path in started.files}
    listed = ", ".join(name + "/" * is_folder for name, is_folder in names.items())
    say(f"Wrote {listed}" + (f" in {here}" if here != Path() else ""), "green")
    if started.unignored:
        lines = " and ".join(started.unignored)
        say(f"Add {lines} to your .gitignore: keep the store and keys out of git.", "yellow")


def _say_steps(steps: Sequence[tuple[str, str]], config: Path) -> None:
    here = config.parent
    if here != Path():
        say(f"  cd {shlex.quote(str(here))}")
    if config.name != DEFAULT_CONFIG.name:
        say(f"  export DRIFTWATCH_CONFIG={shlex.quote(config.name)}")
    say_table(((f"driftwatch {words}", f"# {why}") for words, why in steps), "  ")

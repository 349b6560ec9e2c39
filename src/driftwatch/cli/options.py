"""The options that commands share."""

import getpass
import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from driftwatch.records.names import in_environment

DEFAULT_CONFIG = Path("driftwatch.yaml")

Config = Annotated[
    Path,
    typer.Option("--config", "-c", metavar="PATH", envvar="DRIFTWATCH_CONFIG", help="The config."),
]
WatchName = Annotated[
    str | None,
    typer.Option("--watch", "-w", metavar="NAME", help="The watch, where there are several."),
]
_Environment = Annotated[
    str | None, typer.Option("--env", "-e", metavar="NAME", help="The watch's environment.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Output = Annotated[
    Path | None,
    typer.Option("--output", metavar="DIR", help="Write the files under DIR, not in the project."),
]
ApprovedBy = Annotated[str, typer.Option(metavar="NAME", help="Who approves it.")]
By = Annotated[str | None, typer.Option(metavar="NAME", help="Who. By default, your login name.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why.")]


def option(metavar: str, help_text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help_text)


def group(help_text: str) -> typer.Typer:
    # Plain help needs no rich, whose import would double the time that it takes.
    return typer.Typer(
        help=help_text,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def add_environment_option(commands: typer.Typer) -> None:
    """Give `--env` to each command that takes `--watch`. It arrives in `watch`, as `support@eu`."""
    for each in commands.registered_groups:
        assert each.typer_instance
        add_environment_option(each.typer_instance)
    for command in commands.registered_commands:
        if command.callback and "watch" in command.callback.__annotations__:
            command.callback = _with_environment(command.callback)


def _with_environment(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(*, watch: str | None, env: str | None, **others: object) -> None:
        command(watch=in_environment(watch or "", env) or None, **others)

    signature = inspect.signature(command)
    env = inspect.Parameter(
        "env", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_Environment
    )
    run.__signature__ = signature.replace(parameters=[*signature.parameters.values(), env])  # type: ignore[attr-defined]
    run.__annotations__ = command.__annotations__ | {"env": _Environment}
    return run


def stated(value: str, option: str) -> str:
    """An approval that names no one, or gives no reason, is none."""
    if not value.strip():
        raise typer.BadParameter("it must not be empty", param_hint=option)
    return value.strip()


def who(given: str | None) -> str:
    try:
        return getpass.getuser() if given is None else stated(given, "--by")
    except (KeyError, OSError):  # a container's user may have no name
        return "unnamed"


def seconds(text: str, option: str) -> float:
    from driftwatch.documents.fields import parse_duration

    try:
        return min(parse_duration(text), 100 * 365 * 86400)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint=option) from None

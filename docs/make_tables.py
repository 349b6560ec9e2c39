"""Rewrites the manual's tables that are made from the code: `python docs/make_tables.py`."""

import re
from pathlib import Path

import typer

from driftwatch.app.reports.state import State
from driftwatch.cli.main import app

EVERYWHERE = {"--config", "--watch", "--env", "--help"}
_TABLE = re.compile(r"(<!-- (\w+), from make_tables.py -->\n)(?:\|.*\n)*")


def commands(group=None, words=()):
    """Each command, by its words."""
    group = group or typer.main.get_command(app)
    if not hasattr(group, "commands"):
        return {" ".join(words): group}
    found = (commands(each, (*words, name)) for name, each in group.commands.items())
    return {name: command for each in found for name, command in each.items()}


def options_of(command):
    return [name for param in command.params for name in param.opts if name.startswith("--")]


def _argument(param):
    name = (param.metavar or param.name.upper()).replace("|", " or ")
    return name if param.required or name.startswith("[") else f"[{name}]"


def _command_rows():
    yield "command", "what it does", "options"
    for name, command in commands().items():
        arguments = [
            _argument(each) for each in command.params if each.param_type_name == "argument"
        ]
        options = [f"`{each}`" for each in options_of(command) if each not in EVERYWHERE]
        summary = re.split(r"(?<=\.)\s", " ".join(command.help.split()))[0]
        yield f"`{' '.join([name, *arguments])}`", summary, ", ".join(options)


def _state_rows():
    yield "state", "meaning"
    yield from ((f"`{state}`", state.words[0].upper() + state.words[1:]) for state in State)


def with_tables(page):
    def table(found):
        heading, *rows = {"commands": _command_rows, "states": _state_rows}[found[2]]()
        lines = (f"| {' | '.join(row)} |\n" for row in (heading, ["---"] * len(heading), *rows))
        return found[1] + "".join(lines)

    return _TABLE.sub(table, page)


if __name__ == "__main__":
    for path in Path(__file__).parent.glob("*.md"):
        path.write_text(with_tables(path.read_text()))

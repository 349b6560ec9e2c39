"""`traffic`: take in what customers ask, and compare it with the suite."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from driftwatch.cli import options
from driftwatch.cli.options import DEFAULT_CONFIG, Config, Json, WatchName
from driftwatch.cli.output import BAD_USAGE, note, say, say_json
from driftwatch.records.text import plural

if TYPE_CHECKING:
    from driftwatch.engine.context import Context

app = options.group("Take in production traffic, see what no case covers, and make cases of it.")

_FAULTS_SHOWN = 10


@contextmanager
def opened(config: Path, name: str | None) -> Iterator["Context"]:
    """What is past `keep` goes first, since there may be no daemon to delete it."""
    from driftwatch.app.traffic.taking import expire
    from driftwatch.engine.config.project import load_project
    from driftwatch.engine.config.watch import load_watch
    from driftwatch.engine.context import Context

    project = load_project(config)
    watch = load_watch(project, name)
    with project.open_store() as store:
        context = Context(watch, store)
        list(expire(store, watch.suite_name, watch.settings.traffic.keep, context.clock()))
        yield context


@app.command()
def add(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="JSON Lines or CSV, perhaps gzipped.")
    ],
    as_json: Json = False,
    watch: WatchName = None,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Take in logs, with personal data replaced. Adding a file twice adds nothing."""
    from driftwatch.app.traffic.taking import add_files
    from driftwatch.traffic.spans import NO_TEXT

    with opened(config, watch) as context:
        added = add_files(context, files)
    for fault in added.faults[:_FAULTS_SHOWN]:
        note(str(fault), "yellow")
    read = added.added + added.repeated + added.left_out + added.too_old
    if added.without_text and not (added.conversations or added.repeated):
        note(f"The {NO_TEXT}.", "yellow")
    if added.too_old:
        note(f"{plural(added.too_old, 'request')} came before `traffic.keep` begins.", "yellow")
    if as_json:
        say_json(asdict(added) | {"faults": list(map(str, added.faults))})
    else:
        say(
            f"Added {plural(added.added, 'request')}, in "
            f"{plural(added.conversations, 'new conversation')}. Left out {added.repeated:,} "
            f"repeated, {added.unreadable:,} unreadable and {added.left_out:,} that are "
            "driftwatch's own or erased."
        )
    if added.unreadable and not read:
        raise typer.Exit(BAD_USAGE)


@app.command()
def export(watch: WatchName = None, config: Config = DEFAULT_CONFIG) -> None:
    """Print the stored conversations as JSON Lines."""
    from driftwatch.app.traffic.taking import exported, mark_all_shown
    from driftwatch.records.text import printable

    with opened(config, watch) as context:
        if sys.stdout.isatty():  # a copy in a file is no more read than the log itself
            mark_all_shown(context.store, context.watch.suite_name)
        with context.store.read() as session:
            for each in exported(session, context.watch.suite_name):
                line = json.dumps(each, ensure_ascii=False)
                is_safe = printable(line) == line and len(line.splitlines()) == 1
                typer.echo(line if is_safe else json.dumps(each))

"""Loading a watch and opening its store, for a command that calls its models."""

from collections.abc import Iterator
from contextlib import contextmanager

from driftwatch.engine.config.project import Project
from driftwatch.engine.config.watch import load_watch
from driftwatch.engine.context import Context


@contextmanager
def open_for_calls(project: Project, name: str | None) -> Iterator[Context]:
    """The caller closes the watch's connections, on the event loop that made them."""
    project.require_calls(project.watch_name(name))
    watch = load_watch(project, name)
    with project.open_store() as store:
        yield Context(watch, store)

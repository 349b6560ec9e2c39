"""Loading the project, and noticing when its files change."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from driftwatch.engine.config.holdout import batch_files
from driftwatch.engine.config.project import Project, load_project
from driftwatch.engine.config.watch import Watch, load_watches
from driftwatch.notify.routing import Routing
from driftwatch.records.faults import UserError
from driftwatch.records.names import suite_of
from driftwatch.suites.discovery import find_case_files
from driftwatch.suites.retired import retired_path

Stamps = dict[Path, tuple[int, int, int] | None]


@dataclass(frozen=True, slots=True)
class Loaded:
    project: Project
    watches: list[Watch]
    routing: Routing


class Sources:
    def __init__(self, config: Path, watch: str | None = None, *, listens: bool = True) -> None:
        self._config = config.absolute()
        self._watch = watch
        self._web = [("listen",), ("web",)] if listens else []
        # Of the last config that could be read, even if its cases could not: the mending of a
        # file that only it names must be noticed too.
        self._project: Project | None = None
        self._named: set[Path] = set()
        self._loaded: Stamps = {}

    def load(self) -> Loaded:
        """Raises UserError. Either way, `changed` is false until the files change again."""
        before = self.stamps()
        try:
            self._project = project = load_project(self._config)
            before = self.stamps() | before
            names = project.watch_names(self._watch)
            project.require(("heartbeat_url",), ("heartbeat_url_file",), *self._web)
            if self._web:
                project.refuse_short_token()
            project.require_telling(names)
            for name in names:
                project.require_calls(name)
                project.require(*[("watches", name, "traffic")] if self._web else [])
            loaded = Loaded(project, load_watches(project, self._watch), project.routing())
            self._named = {file for watch in loaded.watches for file in watch.files}
            return loaded
        finally:
            # A file is stamped as it was before the reading, so an edit meanwhile is not missed.
            self._loaded = {file: before.get(file, now) for file, now in self.stamps().items()}

    def changed(self, stamps: Stamps) -> bool:
        return stamps != self._loaded

    def stamps(self) -> Stamps:
        return {file: _stamp(file) for file in (self._config, *self._named, *self._files())}

    def _files(self) -> Iterator[Path]:
        if not (project := self._project):
            return
        for name, watch in project.settings.watches.items():
            yield project.baseline_path(name)
            yield retired_path(project.root, suite_of(name))
            yield from watch.target.files(project.root)
            yield from batch_files(watch.holdout)
            if watch.embeddings:
                yield from watch.embeddings.files(project.root)
            if watch.judge:
                yield project.labels_path(name)
                yield from watch.judge.target.files(project.root)
                yield from filter(None, [watch.judge.rubric])
            with suppress(UserError):
                yield from find_case_files(watch.cases, project.root)


def _stamp(file: Path) -> tuple[int, int, int] | None:
    """Through symlinks, so that a ConfigMap's swap shows as a new inode."""
    try:
        found = file.stat()
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns

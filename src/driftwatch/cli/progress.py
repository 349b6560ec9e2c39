"""Progress on stderr: a bar on a terminal, and a line now and then in a CI log."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from driftwatch.cli.output import note
from driftwatch.engine.config.watch import Watch
from driftwatch.engine.measuring.paid_calls import Progress
from driftwatch.records.attempts import Attempt, Outcome

if TYPE_CHECKING:
    import rich.progress

T = TypeVar("T")

_SECONDS_BETWEEN_LINES = 15


def with_progress(watch: Watch, work: Callable[[Progress], Awaitable[T]]) -> T:
    """Do work that calls the watch's target. SIGTERM stops it as Ctrl-C does, cleanly."""

    async def main(progress: Progress) -> T:
        asyncio.get_running_loop().add_signal_handler(
            signal.SIGTERM, signal.raise_signal, signal.SIGINT
        )
        try:
            return await work(progress)
        finally:
            await watch.aclose()

    # What a user's own Python target or check prints must not land in the JSON.
    with redirect_stdout(sys.stderr), _shown() as progress:
        return asyncio.run(main(progress))


class _Lines(Progress):
    def __init__(self) -> None:
        self.total = self.done = self.failed = self.errors = 0
        self.extra = False
        self._said_at = monotonic()

    def planned(self, attempts: int, extra: bool) -> None:
        self.total, self.extra = attempts, extra
        self.done = self.failed = self.errors = 0

    def made(self, attempt: Attempt) -> None:
        self.done += 1
        self.failed += attempt.outcome is Outcome.FAIL
        self.errors += attempt.outcome is Outcome.ERROR
        self.show()

    def warn(self, watch: str, text: str) -> None:
        note(f"warning: {text}", "yellow")

    def show(self) -> None:
        if monotonic() - self._said_at >= _SECONDS_BETWEEN_LINES:
            self._said_at = monotonic()
            note(str(self))

    def __str__(self) -> str:
        kind = "extra attempts" if self.extra else "attempts"
        trouble = f"{self.failed:,} failed, {self.errors:,} erred"
        return f"{self.done:,} of {self.total:,} {kind}: {trouble}"


class _Bar(_Lines):
    def __init__(self, bar: "rich.progress.Progress") -> None:
        super().__init__()
        self._bar = bar
        self._task = bar.add_task("starting", total=None)

    def planned(self, attempts: int, extra: bool) -> None:
        super().planned(attempts, extra)
        self._bar.reset(self._task, total=attempts, description=str(self))

    def show(self) -> None:
        self._bar.update(self._task, completed=self.done, description=str(self))


@contextmanager
def _shown() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _Lines()
        return
    from rich import console, progress

    columns = (progress.BarColumn(), "{task.description}", progress.TimeRemainingColumn())
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        yield _Bar(bar)

"""Gradings of the labelled replies that were asked for on a page, and go on after it is shown."""

import asyncio
from collections.abc import Callable

import structlog
from aiohttp import web

from driftwatch.app.watcher import Watcher
from driftwatch.engine.measuring.paid_calls import Progress, first_reason
from driftwatch.monitors.judge import labelling
from driftwatch.records.attempts import Attempt, Outcome
from driftwatch.records.faults import UserError

log = structlog.get_logger()


class Grading(Progress):
    """One grading, from its start. `on_end` is called when it has ended, however it did."""

    def __init__(self, watcher: Watcher, on_end: Callable[[], None]) -> None:
        self.total = self.done = self.errors = 0
        self.last_error = ""
        self.problem: str | None = None  # why it gave no report
        self.started_at = watcher.context.clock()
        self.task = asyncio.create_task(self._measure(watcher))
        self.task.add_done_callback(lambda _: on_end())

    @property
    def under_way(self) -> bool:
        return not self.task.done()

    def planned(self, attempts: int, extra: bool) -> None:
        self.total += attempts

    def made(self, attempt: Attempt) -> None:
        self.done += 1
        if attempt.outcome is Outcome.ERROR:
            self.errors, self.last_error = self.errors + 1, first_reason(attempt)

    async def _measure(self, watcher: Watcher) -> None:
        try:
            report = await labelling.measure(watcher.context, self)
            await watcher.tick()  # so that the flag follows now, and not at the next tick
        except UserError as error:
            self.problem = str(error)
        except Exception:
            log.exception("grading_failed", watch=watcher.watch.name)
            self.problem = "the grading failed; the log says why"
        else:
            self.problem = (
                report.problem.message if report.problem and not report.complete else None
            )


GRADINGS = web.AppKey("gradings", dict[str, Grading])  # each watch's latest


async def stop_gradings(app: web.Application) -> None:
    tasks = [each.task for each in app[GRADINGS].values()]
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)

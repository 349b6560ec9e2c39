"""Keeping a watch's coverage fresh.

The work is done by `traffic coverage` in a process of its own, so that it holds up no run or
page, and its memory is given back.
"""

import asyncio
import os
import sys
from contextlib import suppress
from time import monotonic

import structlog

from driftwatch.app.traffic.analysing import Analysis
from driftwatch.engine.context import Context
from driftwatch.records.text import excerpt
from driftwatch.traffic.intake import lock_of
from driftwatch.traffic.results import ANALYSIS_PROBLEM

log = structlog.get_logger()

_LONGEST_SECONDS = 900
_AFTER_A_FAILURE_SECONDS = 600
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}
_NICENESS = 10
_REFUSALS = (2, 3)  # exit codes whose message is our own, and so quotes no customer


class BackgroundAnalysis:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._analysis = Analysis(context)
        self._not_before = 0.0

    async def run_if_due(self) -> None:
        name, store = self.context.watch.suite_name, self.context.store
        if monotonic() < self._not_before or not await store.reading(self._analysis.is_due):
            return
        if problem := await self._run(name):
            self._not_before = monotonic() + _AFTER_A_FAILURE_SECONDS
            log.warning("coverage_failed", watch=name, problem=problem)
            await store.writing(
                lambda session: session.memory.put(name, ANALYSIS_PROBLEM, problem), lock_of(name)
            )

    async def _run(self, name: str) -> str | None:
        """Gives the reason, if it fails."""
        config = self.context.watch.project.path.absolute()
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "driftwatch", "traffic", "coverage", "--topics=0"),
            *(f"--watch={name}", f"--config={config}"),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
        )
        try:
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, _NICENESS)
            _, said = await asyncio.wait_for(process.communicate(), _LONGEST_SECONDS)
        except TimeoutError:
            return f"`driftwatch traffic coverage` did not end in {_LONGEST_SECONDS} s"
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()
        if process.returncode in _REFUSALS:
            return excerpt(said.decode(errors="replace").strip(), 500)
        if process.returncode:
            return f"`driftwatch traffic coverage` ended with status {process.returncode}"
        return None

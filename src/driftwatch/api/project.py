"""A project and its watches. Each method does what the command of that name does."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Iterator
from contextlib import ExitStack, asynccontextmanager
from datetime import UTC, datetime
from functools import wraps
from pathlib import Path
from typing import Any, Literal, ParamSpec, TypeVar

from driftwatch.api.blocking import wait_for
from driftwatch.api.results import BaselineResult, Deploy, Incident, RunResult, RunSummary, Status
from driftwatch.app.commands import deploys, incidents, record_baseline
from driftwatch.app.commands.baselines import BASELINE_REPEATS
from driftwatch.app.commands.opening import open_for_calls
from driftwatch.app.compare import run as compare
from driftwatch.app.compare.result import Comparison
from driftwatch.app.gate.report import gate_json, gate_report
from driftwatch.app.gate.run import Selection, run_gate
from driftwatch.app.reports.export import rows_of
from driftwatch.app.reports.incident_json import incident_json
from driftwatch.app.reports.json import run_json
from driftwatch.app.reports.status import status_json, status_of
from driftwatch.documents.fields import parse_ratio
from driftwatch.engine.alerting.transaction import Messaging, WatchTransaction
from driftwatch.engine.config import project as config
from driftwatch.engine.config.watch import load_watch
from driftwatch.engine.config.watch_settings import MOST_REPEATS
from driftwatch.engine.context import Context
from driftwatch.records.cases import Tier
from driftwatch.records.clock import utc_now
from driftwatch.records.codec import from_json
from driftwatch.records.faults import UserError
from driftwatch.records.names import environment_of, in_environment, suite_of
from driftwatch.records.runs import Run
from driftwatch.records.text import some
from driftwatch.store.session import Session

P = ParamSpec("P")
T = TypeVar("T")

TierName = Literal["smoke", "full", "holdout"]


def load(path: str | os.PathLike[str] | None = None) -> "Project":
    """Read a config, or the `driftwatch.yaml` in a folder. It calls nothing.

    The default is that of the commands: `DRIFTWATCH_CONFIG`, or else `driftwatch.yaml`.
    """
    file = Path(path or os.environ.get("DRIFTWATCH_CONFIG") or ".")
    return Project(config.load_project(file / "driftwatch.yaml" if file.is_dir() else file))


class Project:
    """A config as it was when it was loaded."""

    def __init__(self, loaded: config.Project) -> None:
        self._loaded = loaded

    def __repr__(self) -> str:
        return f"<driftwatch.Project {self.path}>"

    @property
    def path(self) -> Path:
        return self._loaded.path

    @property
    def watches(self) -> tuple[str, ...]:
        """Their names."""
        return tuple(self._loaded.suite_names)

    def watch(self, name: str | None = None, environment: str | None = None) -> "Watch":
        """The name may be left out where there is only one."""
        return Watch(self._loaded, self._loaded.watch_name(in_environment(name or "", environment)))


def _blocking(method: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    @wraps(method, assigned=("__module__", "__doc__"))
    def blocking(*args: P.args, **kwargs: P.kwargs) -> T:
        return wait_for(method(*args, **kwargs))

    return blocking


class Watch:
    """Each call reads the cases and the baseline afresh, and leaves nothing open."""

    def __init__(self, project: config.Project, name: str) -> None:
        self._project, self._name = project, name

    def __repr__(self) -> str:
        return f"<driftwatch.Watch {self._name}>"

    @property
    def name(self) -> str:
        return suite_of(self._name)

    @property
    def environment(self) -> str | None:
        return environment_of(self._name)

    @property
    def environments(self) -> tuple[str, ...]:
        """The names of all of the watch's."""
        return tuple(self._project.settings.watches[self.name].environments)

    def case_ids(self, tier: Literal["smoke", "full"] = "full") -> tuple[str, ...]:
        """Those of a tier's cases, in the order of their files."""
        return tuple(load_watch(self._project, self._name).keys_of(_tier(tier)))

    async def arun(
        self,
        *,
        tier: TierName = "full",
        cases: Iterable[str] = (),
        categories: Iterable[str] = (),
        repeats: int | None = None,
    ) -> RunResult:
        """Run the cases once, as a CI gate. A failed gate is a `verdict`, not an exception."""
        selection = Selection(_tier(tier), _names(cases), _names(categories), _repeats(repeats))
        async with self._opened() as context:
            gated = await run_gate(context, selection)
            report = await context.store.reading(lambda s: gate_report(s, context.watch, gated))
        return from_json(RunResult, gate_json(report))

    async def acompare(
        self,
        *candidates: str | Iterable[str],
        tolerance: float | str | None = None,
        tier: TierName = "full",
        categories: Iterable[str] = (),
        holdout: bool = False,
        repeats: int | None = None,
        max_calls: int | None = None,
        all_cases: bool = False,
    ) -> Comparison:
        """Compare the target with the named candidates, or with all, until the answer is clear."""
        if max_calls is not None and max_calls < 1:
            raise UserError("max_calls must be at least 1")
        options = compare.Options(
            [name for each in candidates for name in _names(each)],
            _tier(tier),
            _names(categories),
            holdout,
            _repeats(repeats),
            _tolerance(tolerance),
            max_calls,
            all_cases,
        )
        async with self._opened() as context:
            return await compare.compare(context, options)

    async def arecord_baseline(
        self,
        approved_by: str,
        reason: str,
        *,
        repeats: int = BASELINE_REPEATS,
        only_new: bool = False,
        accept_lower: bool = False,
        from_run: str | None = None,
        output: str | os.PathLike[str] | None = None,
    ) -> BaselineResult:
        """Measure every case and write the baseline file. If it is refused, `problem` says why."""
        options = record_baseline.Options(
            approved_by,
            reason,
            _repeats(repeats) or BASELINE_REPEATS,
            only_new,
            accept_lower,
            from_run,
            Path(output) if output else None,
        )
        async with self._opened() as context:
            recorded = await record_baseline.record_baseline(context, options)
        return from_json(BaselineResult, record_baseline.recorded_json(recorded))

    run = _blocking(arun)
    compare = _blocking(acompare)
    record_baseline = _blocking(arecord_baseline)

    def status(self) -> Status:
        """How the watch stands, as the daemon last saw it."""
        with self._project.open_store() as store, store.read() as session:
            return from_json(
                Status, status_json(status_of(session, self._one_environment(), utc_now()))
            )

    def incidents(self) -> tuple[Incident, ...]:
        """The open ones, then those resolved in the last 30 days."""
        with self._project.open_store() as store, store.read() as session:
            found = incidents.recent(session, self._project.history_names(self._name), utc_now())
        return tuple(from_json(Incident, incident_json(each)) for each in found)

    def runs(
        self, *, tier: TierName | None = None, since: datetime | None = None, limit: int = 20
    ) -> tuple[RunSummary, ...]:
        """Newest first, the gate's and the baseline's too."""
        with self._project.open_store() as store, store.read() as session:
            found = self._runs(session, tier, since, limit)
        return tuple(from_json(RunSummary, run_json(each)) for each in found)

    def export(
        self, *, tier: TierName | None = None, since: datetime | None = None
    ) -> Iterator[dict[str, Any]]:
        """Every attempt as a row, oldest run first. The store stays open until the last is read."""
        with self._project.open_store() as store, store.read() as session:
            for run in reversed(self._runs(session, tier, since, None)):
                yield from rows_of(session, run)

    def deploy(
        self, version: str, *, note: str | None = None, url: str | None = None
    ) -> tuple[Deploy, ...]:
        """Record a deploy in each of its environments, and have the daemon check it."""
        project, recorded = self._project, []
        with project.open_store() as store:
            for name in project.watch_names(self._name):
                with store.write(name) as session:
                    tx = WatchTransaction(
                        session, name, Messaging(project, project.routing()), utc_now()
                    )
                    recorded.append(
                        deploys.deploy_json(name, *deploys.record(tx, version, note, url))
                    )
        return tuple(from_json(Deploy, each) for each in recorded)

    def deploys(self, *, since: datetime | None = None) -> tuple[Deploy, ...]:
        """Oldest first."""
        start = since or datetime(1970, 1, 1, tzinfo=UTC)
        with self._project.open_store() as store, store.read() as session:
            found = [
                from_json(Deploy, deploys.deploy_json(name, each))
                for name in self._project.watch_names(self._name)
                for each in session.deploys.between(name, start, utc_now())
            ]
        return tuple(sorted(found, key=lambda each: each.at))

    def _runs(
        self, session: Session, tier: str | None, since: datetime | None, limit: int | None
    ) -> list[Run]:
        names = self._project.history_names(self._name)
        return session.runs.recent(
            names, tier=_tier(tier) if tier else None, since=since, limit=limit
        )

    def _one_environment(self) -> str:
        if self.environments and not self.environment:
            raise UserError(
                f"choose an `environment` in `project.watch`: {some(self.environments, 20)}"
            )
        return self._name

    @asynccontextmanager
    async def _opened(self) -> AsyncIterator[Context]:
        with ExitStack() as stack:
            opening = open_for_calls(self._project, self._one_environment())
            # Reading a large suite takes seconds, which the caller's loop should not wait for.
            context = await asyncio.to_thread(stack.enter_context, opening)
            try:
                yield context
            finally:
                await context.watch.aclose()


def _tier(name: str) -> Tier:
    try:
        return Tier(name)
    except ValueError:
        raise UserError(f"tier must be one of {', '.join(Tier)}") from None


def _names(given: Iterable[str]) -> tuple[str, ...]:
    """One name alone is not taken for its letters."""
    return (given,) if isinstance(given, str) else tuple(given)


def _repeats(count: int | None) -> int | None:
    if count is not None and not 1 <= count <= MOST_REPEATS:
        raise UserError(f"repeats must be from 1 to {MOST_REPEATS}")
    return count


def _tolerance(given: float | str | None) -> float | None:
    try:
        return float(parse_ratio(given)) if isinstance(given, str) else given
    except ValueError as error:
        raise UserError(f"tolerance {error}") from None

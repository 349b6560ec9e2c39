"""Handing queued runs to workers through procrastinate, on PostgreSQL.

The `runs` table is the truth, and a job is only an offer of one run. It ends as soon as a worker
has the run, and is made again for as long as the run stays queued. So a lost job loses nothing,
a double one is turned away by the run's state, and a long run holds up no other.
"""

from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from procrastinate import App, PsycopgConnector
from procrastinate.exceptions import AlreadyEnqueued, ConnectorException
from procrastinate.jobs import Status
from procrastinate.schema import SchemaManager
from psycopg import AsyncConnection
from psycopg_pool import AsyncConnectionPool

from driftwatch.records.digests import digest_of
from driftwatch.records.faults import StoreError
from driftwatch.store.address import libpq_parameters
from driftwatch.store.database import Store
from driftwatch.store.schema import JOBS_SCHEMA_PREFIX

_TASK = "driftwatch.run"
_TABLES = SchemaManager.get_schema()
# Jobs can be thrown away, so each form of procrastinate's tables has a schema of its own. None
# is ever migrated, and two releases can work side by side.
SCHEMA = f"{JOBS_SCHEMA_PREFIX}{digest_of(_TABLES)[:8]}"

_POLL_SECONDS = 2.0  # in case a notification is missed
_PATIENCE_SECONDS = 5.0


class Jobs:
    def __init__(self, store: Store, take: Callable[[str], Awaitable[None]]) -> None:
        """`take` is given the id of each run that this process is offered."""
        self._store = store
        self._pool = AsyncConnectionPool(
            kwargs=libpq_parameters(store.url),
            min_size=1,
            max_size=3,
            open=False,
            configure=_use_own_schema,
            check=AsyncConnectionPool.check_connection,
            timeout=_PATIENCE_SECONDS,
            reconnect_timeout=_PATIENCE_SECONDS,  # then it starts afresh, with no growing wait
        )
        self._app = App(connector=PsycopgConnector(configure=_use_own_schema))
        self._taken: set[int | None] = set()

        @self._app.task(name=_TASK)
        async def offered(run: str) -> None:
            with suppress(StoreError):  # the run stays queued, and is offered again
                await take(run)

    async def make_tables(self) -> None:
        await self._store.writing(lambda session: session.add_schema(SCHEMA, _TABLES), "/schema")

    async def open(self) -> None:
        await self.make_tables()
        await self._pool.open()
        await self._app.open_async(self._pool)

    async def close(self) -> None:
        await self._pool.close()

    async def offer(self, queues: Mapping[str, str]) -> None:
        """See that a job waits for each run. `queues` names each run's queue, by its id."""
        with self._as_store_errors():
            waiting = await self._app.job_manager.list_jobs_async(status=Status.TODO.value)
            offered = {job.queueing_lock for job in waiting}
            for run, queue in queues.items():
                if (name := f"{run}/{queue}") not in offered:
                    job = self._app.configure_task(_TASK, queue=queue, queueing_lock=name)
                    with suppress(AlreadyEnqueued):  # by another replica, just now
                        await job.defer_async(run=run)

    async def work(self, queues: Collection[str]) -> None:
        """Take jobs until cancelled, or until the connection is lost."""
        with self._as_store_errors():
            await self._app.run_worker_async(
                queues=list(queues),
                delete_jobs="always",
                fetch_job_polling_interval=_POLL_SECONDS,
                install_signal_handlers=False,
            )

    async def sweep(self) -> None:
        """Delete the jobs whose runs have moved on, and those taken since before the last sweep."""
        manager = self._app.job_manager
        with self._as_store_errors():
            # Jobs are listed first: a run that is queued after the runs are read keeps its job.
            jobs = await manager.list_jobs_async()
            wanted = {run.id for run in await self._store.reading(lambda s: s.runs.ready())}
            earlier, self._taken = self._taken, set()
            for job in jobs:
                assert job.id
                if job.status == Status.TODO.value:
                    if job.task_kwargs["run"] not in wanted:
                        await manager.cancel_job_by_id_async(job.id, delete_job=True)
                elif job.id in earlier:
                    with suppress(ConnectorException):  # another replica was first
                        await manager.finish_job_by_id_async(job.id, Status.ABORTED, True)
                else:
                    self._taken.add(job.id)

    @contextmanager
    def _as_store_errors(self) -> Iterator[None]:
        try:
            yield
        except ConnectorException as error:
            raise self._store.failure(error.__cause__ or error) from None


async def _use_own_schema(connection: AsyncConnection[Any]) -> None:
    await connection.execute("SELECT set_config('search_path', %s, false)", [SCHEMA])
    await connection.commit()

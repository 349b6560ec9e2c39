"""One watch's traffic as the daemon takes it in, from its files and over OTLP."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import structlog

from driftwatch.app.traffic import taking
from driftwatch.engine.context import Context
from driftwatch.records.faults import UserError
from driftwatch.store.session import Session
from driftwatch.traffic import following, quiet
from driftwatch.traffic.intake import Intake, Tally, lock_of
from driftwatch.traffic.log_files import Batch
from driftwatch.traffic.messages import Entry
from driftwatch.traffic.spans import NO_TEXT, Read

log = structlog.get_logger()

_ENTRIES_AT_ONCE = 2000


class Feed:
    def __init__(self, context: Context, turn: asyncio.Lock) -> None:
        """With one `turn` for all feeds, a run or a page waits for one batch at most."""
        self.context = context
        self._name, self._turn = context.watch.suite_name, turn
        self._intake: Intake | None = None
        self._read: dict[Path, following.Stamp] = {}
        self._logged: dict[str, str] = {}

    async def follow(self) -> None:
        """Read what the files have gained."""
        watch, store = self.context.watch, self.context.store
        files = await asyncio.to_thread(
            following.log_files, watch.settings.traffic.files, watch.project.root
        )
        if not files:
            await self._note_problem(quiet.FILES, "no file matches `traffic.files`")
        for path, stamp in files.items():
            if self._read.get(path) != stamp:
                try:
                    await self._follow_file(path, stamp[0])
                except UserError as error:
                    await self._note_problem(quiet.FILES, str(error))
                    if self._intake is None:
                        return
        if files.keys() != self._read.keys():
            present, now = {stamp[0] for stamp in files.values()}, self.context.clock()
            await store.writing(lambda s: following.forget_gone(s, self._name, present, now))
        self._read = files

    async def receive(self, read: Read) -> str | None:
        """Returns once all is stored. Gives a warning for the sender, if there is one."""
        for start in range(0, len(read.entries), _ENTRIES_AT_ONCE):
            await self._store(read.entries[start : start + _ENTRIES_AT_ONCE], quiet.OTLP)
        if not read.without_text or any(entry.asked for entry in read.entries):
            return None
        if await self.context.store.reading(lambda s: quiet.arrivals(s, self._name, quiet.OTLP)):
            return None  # its text comes as log records
        await self._note_problem(quiet.OTLP, NO_TEXT)
        return NO_TEXT

    async def _follow_file(self, path: Path, inode: int) -> None:
        store = self.context.store
        at = await store.reading(lambda s: following.position_in(s, self._name, inode))
        batches = taking.log_file(self.context.watch, path, growing=True).batches(at)
        batch: Batch | None
        while batch := await asyncio.to_thread(next, batches, None):
            if batch.faults:
                first = str(batch.faults[0])
                log.warning("lines_unreadable", watch=self._name, count=len(batch.faults), at=first)
                await self._note_problem(quiet.FILES, first, logged=True)
            await self._store(batch.entries, quiet.FILES, (inode, batch))

    async def _store(
        self, entries: Sequence[Entry], source: str, read: tuple[int, Batch] | None = None
    ) -> None:
        context = self.context

        def take(session: Session, intake: Intake) -> None:
            tally, now = Tally(), context.clock()
            intake.take(session, entries, now, tally)
            if tally.conversations > 0:
                quiet.note_arrival(session, self._name, source, now)
            if read:
                following.note_position(session, self._name, read[0], read[1].end, now)

        async with self._turn:
            self._intake = self._intake or await asyncio.to_thread(
                taking.open_intake, context.watch, context.store
            )
            await context.store.writing(partial(take, intake=self._intake), lock_of(self._name))

    async def _note_problem(self, source: str, problem: str, *, logged: bool = False) -> None:
        if self._logged.get(source) != problem:
            self._logged[source] = problem
            if not logged:
                log.warning("traffic_problem", watch=self._name, problem=problem)
            await self.context.store.writing(
                lambda s: quiet.note_problem(s, self._name, source, problem), lock_of(self._name)
            )

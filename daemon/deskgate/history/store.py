"""Writes records to the database in batches, on a thread of its own."""

import asyncio
import copy
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from deskgate.history import database
from deskgate.history.database import Database
from deskgate.history.record import CallRecord
from deskgate.listeners import Listeners
from deskgate.workers import in_worker, quick_result

log = logging.getLogger(__name__)

BATCH_SECONDS = 0.1
RETRY_SECONDS = 5
PRUNE_SECONDS = 3600
PRUNE_AFTER_WRITES = 10_000
LONGEST_BACKLOG = 50_000


class HistoryStore:
    def __init__(self, path: Path, on_problem_change: Callable[[], None]) -> None:
        self.problem: str | None = None
        self.notices: Listeners[str] = Listeners()
        self._path = path
        self._on_problem_change = on_problem_change
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="deskgate-history")
        self._database: Database | None = None
        self._backlog: dict[int, CallRecord] = {}
        self._writing = asyncio.Lock()
        self._next_flush: asyncio.Task[bool] | None = None  # until it takes its batch
        self._has_backlog = asyncio.Event()
        self._has_written = False
        self._last_id = 0
        self._pruned_at = 0.0
        self._writes_since_pruning = 0

    async def start(self) -> None:
        await self.flush()
        self._task = asyncio.create_task(self._write_batches())

    async def stop(self) -> None:
        await self.flush()
        self._task.cancel()
        await asyncio.wrap_future(self._thread.submit(self._close))
        self._thread.shutdown(wait=False)

    def next_id(self) -> int:
        self._last_id = max(self._last_id + 1, time.time_ns() // 1000)
        return self._last_id

    def put(self, record: CallRecord) -> None:
        self._backlog[record.id] = record
        if len(self._backlog) > LONGEST_BACKLOG:  # only while the database is failing
            del self._backlog[next(iter(self._backlog))]
        self._has_backlog.set()

    async def flush(self) -> bool:
        """Commit everything put so far, and say whether that worked."""
        # Shared, or each caller in turn would wait out a locked file. So it is shielded too.
        self._next_flush = self._next_flush or asyncio.create_task(self._flush())
        return await asyncio.shield(self._next_flush)

    async def latest(self, count: int) -> list[CallRecord]:
        await self.flush()
        return await in_worker(database.read_latest, self._path, count)

    async def _write_batches(self) -> None:
        while True:
            try:
                async with asyncio.timeout(PRUNE_SECONDS):
                    await self._has_backlog.wait()
            except TimeoutError:
                pass
            await asyncio.sleep(RETRY_SECONDS if self.problem else BATCH_SECONDS)
            await self.flush()

    async def _flush(self) -> bool:
        async with self._writing:
            batch, self._backlog, self._next_flush = self._backlog, {}, None
            self._has_backlog.clear()
            # Copies, since the gate goes on changing a record while the thread reads it.
            records = [copy.copy(record) for record in batch.values()]
            problem = notice = None
            try:
                notice = await quick_result(self._thread.submit(self._write, records))
            except Exception as error:  # whatever it is, the next batch must be tried
                problem = f"{self._path.name} cannot be written ({error}), so changes are refused."
                self._backlog, later = batch, self._backlog
                for record in later.values():
                    self.put(record)
                self._has_backlog.set()
            if problem != self.problem:
                log.warning("%s", problem or "The history is being written again.")
                self.problem = problem
                self._on_problem_change()
            if notice:
                log.error("%s", notice)
                self.notices.tell(notice)
            return problem is None

    def _write(self, records: list[CallRecord]) -> str | None:
        """Returns a notice for the person, if there is one."""
        if self._database and self._database.was_touched():
            self._close()
        try:
            self._open_and_write(records)
        except database.FAILURES as error:
            self._close()
            if not database.is_damage(error):
                raise
            # Without a history no change may be made, so start a new one and keep the old.
            notice = database.set_aside(self._path)
            self._open_and_write(records)
            return notice
        return None

    def _close(self) -> None:
        opened, self._database = self._database, None
        if opened:
            opened.close()

    def _open_and_write(self, records: list[CallRecord]) -> None:
        if self._database is None:
            self._database = Database(self._path)
        if not self._has_written:
            self._database.mark_interrupted()
            # The clock may have gone back.
            self._last_id = max(self._last_id, self._database.last_id())
            self._has_written = True
        self._database.write(records)
        self._writes_since_pruning += len(records)
        if (
            self._writes_since_pruning >= PRUNE_AFTER_WRITES
            or time.time() - self._pruned_at >= PRUNE_SECONDS
        ):
            self._database.prune()
            self._pruned_at, self._writes_since_pruning = time.time(), 0

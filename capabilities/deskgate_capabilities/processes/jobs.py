"""Commands that run or have lately ended, each belonging to the caller that started it."""

import asyncio
import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from deskgate.errors import CallError
from deskgate.listeners import Listeners
from deskgate.workers import in_worker
from deskgate_capabilities.processes.command import Command
from deskgate_capabilities.processes.streams import ChildEnds, Streams
from deskgate_capabilities.processes.trees import Started

log = logging.getLogger(__name__)

MOST_RUNNING = 32
KEEP_SECONDS: float = 3600
MOST_KEPT = 1024
MOST_KEPT_BYTES = 128 * 1024 * 1024

_GRACE_SECONDS = 2
_QUIET_SECONDS = 0.15


class Job:
    """Use it on the service's loop."""

    def __init__(self, caller: str, command: Command, streams: Streams, started: Started) -> None:
        self.id = secrets.token_hex(6)
        self.caller = caller
        self.command = command
        self.streams = streams
        self.tree = started.tree
        self.caveat = started.caveat
        self.started_at = time.time()
        self.exit_code: int | None = None
        self.ended_by: str | None = None
        self.notice = ""
        self.readers = 0
        self.unfinished_line = ""  # of its input, so that deny rules see a command sent in parts
        self._tree_is_gone = False  # sooner than `ended`, which waits for the folder's check
        self._loop = asyncio.get_running_loop()
        self.ended: asyncio.Future[None] = self._loop.create_future()
        self._timers: list[asyncio.TimerHandle] = []
        self.watcher = threading.Thread(
            target=self._watch, args=(started.inspect,), name="job", daemon=True
        )
        self.watcher.start()

    def end(self, cause: str, *, force: bool = False) -> None:
        if self._tree_is_gone:
            return
        self.ended_by = self.ended_by or cause
        if force:
            self.tree.kill()
        else:
            in_worker(self.tree.ask_to_end)
            self._timers.append(self._loop.call_later(_GRACE_SECONDS, self.tree.kill))

    def end_after(self, seconds: float) -> None:
        self._timers.append(self._loop.call_later(seconds, self.end, "timeout"))

    async def wait(self, seconds: float, *, or_prompt_since: float | None = None) -> None:
        """Until the job ends or, if asked, until it has answered and seems to want input."""
        deadline = time.monotonic() + seconds
        self.readers += 1
        try:
            while not self.ended.done() and (left := deadline - time.monotonic()) > 0:
                if or_prompt_since is not None and self.streams.input_open:
                    if self._has_answered(or_prompt_since):
                        return
                    left = min(left, _QUIET_SECONDS / 4)
                await asyncio.wait([self.ended], timeout=left)
        finally:
            self.readers -= 1

    def _has_answered(self, since: float) -> bool:
        output = self.streams.output
        quiet = since < output.last_added < time.monotonic() - _QUIET_SECONDS
        # A terminal echoes the input at once. What shows a program to be ready is its prompt.
        return quiet and output.has_unread and (output.ends_mid_line or not self.streams.terminal)

    def _watch(self, inspect: Callable[[], str]) -> None:
        exit_code = self.tree.wait()
        self._tree_is_gone = True
        self.streams.drain()
        try:
            notice = inspect()
        except Exception:
            log.exception("A folder could not be checked after a command")
            notice = f"{self.command.folder} could not be checked for files that run by themselves."
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._finish, exit_code, notice)

    def _finish(self, exit_code: int, notice: str) -> None:
        self.exit_code, self.notice = exit_code, notice
        self.streams.close_input()
        for timer in self._timers:
            timer.cancel()
        self.ended.set_result(None)


class Jobs:
    def __init__(self) -> None:
        self.notices: Listeners[str] = Listeners()
        self._jobs: dict[str, Job] = {}
        self._kept: dict[str, tuple[asyncio.TimerHandle, int]] = {}  # ended, oldest first
        self._kept_bytes = 0
        self._starting = 0
        self._stopping = False

    def find(self, caller: str, job_id: str) -> Job:
        job = self._jobs.get(job_id)
        if job is None or job.caller != caller:
            raise CallError(
                "not_found",
                "You have no such job: one is kept for an hour after it ends, until Deskgate "
                "quits. /processes/list with jobs=true shows yours.",
            )
        return job

    def of(self, caller: str) -> list[Job]:
        return [job for job in self._jobs.values() if job.caller == caller]

    def running(self) -> list[Job]:
        return [job for job in tuple(self._jobs.values()) if not job.ended.done()]

    def keepers(self) -> set[int]:
        return {job.tree.keeper for job in self.running() if job.tree.keeper}

    def check_room(self) -> None:
        if len(self._jobs) - len(self._kept) + self._starting >= MOST_RUNNING:
            raise CallError(
                "busy", f"{MOST_RUNNING} commands are running. Wait for one to end, or kill one."
            )

    async def start(
        self,
        caller: str,
        command: Command,
        launch: Callable[[ChildEnds], Started],
        stdin: str,
        close: bool,
    ) -> Job:
        self.check_room()
        self._starting += 1
        try:
            streams, started = await in_worker(_start, command, launch, stdin, close)
        finally:
            self._starting -= 1
        job = Job(caller, command, streams, started)
        self._jobs[job.id] = job
        job.ended.add_done_callback(lambda _: self._keep(job))
        if self._stopping:
            job.end("quit", force=True)
        return job

    def stop(self) -> None:
        """Ends every job. Blocking, for a worker thread."""
        self._stopping = True
        jobs = self.running()
        for job in jobs:
            job.ended_by = job.ended_by or "quit"
            job.tree.ask_to_end()
        _join(jobs, _GRACE_SECONDS / 2)
        for job in jobs:
            job.tree.kill()
        _join(jobs, _GRACE_SECONDS)

    def _keep(self, job: Job) -> None:
        if job.notice and (self._stopping or not job.readers):
            self.notices.tell(job.notice)
        timer = asyncio.get_running_loop().call_later(KEEP_SECONDS, self._forget, job.id)
        size = job.streams.output.size() + job.command.size
        self._kept[job.id] = timer, size
        self._kept_bytes += size
        while len(self._kept) > MOST_KEPT or self._kept_bytes > MOST_KEPT_BYTES:
            read = (each for each in self._kept if not self._jobs[each].streams.output.has_unread)
            self._forget(next(read, next(iter(self._kept))))

    def _forget(self, job_id: str) -> None:
        timer, size = self._kept.pop(job_id)
        timer.cancel()
        self._kept_bytes -= size
        del self._jobs[job_id]


def _start(
    command: Command, launch: Callable[[ChildEnds], Started], stdin: str, close: bool
) -> tuple[Streams, Started]:
    streams = Streams(command.launch.terminal)
    try:
        streams.send(stdin, close=close)
        return streams, launch(streams.child)
    except Exception as error:
        streams.close_input()
        if isinstance(error, OSError):
            message = f"The command could not be started: {error.strerror}."
            raise CallError("failed", message, excerpt=str(error)) from error
        raise
    finally:
        streams.child.close()


def _join(jobs: list[Job], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for job in jobs:
        job.watcher.join(max(deadline - time.monotonic(), 0))

"""Carries events from the service's thread up to Qt's, and commands down. Neither side waits."""

import asyncio
import copy
import heapq
import logging
import threading
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from deskgate.config.edit import ConfigEditor
from deskgate.errors import DeskgateError
from deskgate.gate.approvals import Prompt
from deskgate.history.record import CallRecord
from deskgate.service import Service
from deskgate.status import Status
from deskgate_ui.collector import keep_collections_short
from deskgate_ui.runner import Frontend, Runner

log = logging.getLogger(__name__)

T = TypeVar("T")

MOST_CALLS = 1000
MOST_NOTICES = 10
BATCH_SECONDS = 0.1
# Nobody can read a flood, and drawing it less often leaves more time to the calls.
FLOOD_CALLS = 25
FLOOD_BATCH_SECONDS = 0.33


@dataclass
class _News:
    """Later news replaces earlier news, so a stalled window costs no memory."""

    status: Status | None = None
    prompts: tuple[Prompt, ...] | None = None
    calls: dict[int, CallRecord] = field(default_factory=dict)
    replies: list[Callable[[], object]] = field(default_factory=list)  # one for each command
    notices: deque[str] = field(default_factory=partial(deque, maxlen=MOST_NOTICES))
    raise_window: bool = False


class Bridge(QObject):
    """Its signals are emitted, and its callbacks called, on the GUI thread."""

    status_changed = Signal()
    prompts_changed = Signal()
    calls_changed = Signal(object)  # list[CallRecord], oldest first
    raise_requested = Signal()
    failed = Signal(str)  # a command whose sender takes no failures itself
    noticed = Signal(str)  # something the person should hear at once
    _has_news = Signal()

    status: Status

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.prompts: tuple[Prompt, ...] = ()
        self._runner = runner
        self._lock = threading.Lock()
        self._news: _News | None = None
        self._has_news.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        # These belong to the service's thread.
        self._batch: dict[int, CallRecord] = {}
        self._batch_seconds = BATCH_SECONDS
        self._stop_following: Callable[[], None] | None = None

    def start(self, frontend: Frontend) -> None:
        keep_collections_short()
        self._service = self._runner.start(frontend)
        self.status = self._runner.call(self._listen).result()

    @property
    def is_set_up(self) -> bool:
        """Whether the person has given agents anything beyond the defaults."""
        status = self.status
        return bool(status.folders or status.mounts or status.plugins) or status.hub.state != "off"

    def run(
        self,
        command: Callable[[Service], Awaitable[T]],
        done: Callable[[T], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> Future[None]:
        """Await `command` on the service's loop, so it must not touch a widget."""

        async def work() -> None:
            try:
                result = await command(self._service)
            except Exception as error:
                self._reply(failed or self.failed.emit, _explanation(error))
            else:
                if done:
                    self._reply(done, result)

        return self._runner.submit(work())

    def edit_config(
        self, edit: Callable[[ConfigEditor], object], failed: Callable[[str], object] | None = None
    ) -> None:
        self.run(lambda service: service.edit_config(edit), failed=failed)

    def set_paused(self, paused: bool) -> None:
        self.run(lambda service: service.set_paused(paused))

    def follow_calls(self) -> None:
        """Send every change to any call, until `ignore_calls`."""

        async def follow(service: Service) -> None:
            self._ignore_calls()
            self._stop_following = service.call_listeners.add(self._note_call)

        self.run(follow)

    def ignore_calls(self) -> None:
        async def ignore(_: Service) -> None:
            self._ignore_calls()

        self.run(ignore)

    # On the service's thread.

    def show(self, prompts: tuple[Prompt, ...]) -> None:
        """Makes the bridge the service's `Approver`."""
        with self._lock:
            self._pending_news().prompts = prompts

    def request_raise(self) -> None:
        with self._lock:
            self._pending_news().raise_window = True

    def _listen(self) -> Status:
        self._service.status_listeners.add(self._note_status)
        self._service.notice_listeners.add(self._note_notice)
        return self._service.status()

    def _note_status(self, status: Status) -> None:
        with self._lock:
            self._pending_news().status = status

    def _note_notice(self, notice: str) -> None:
        with self._lock:
            self._pending_news().notices.append(notice)

    def _ignore_calls(self) -> None:
        if self._stop_following:
            self._stop_following()
            self._stop_following = None

    def _note_call(self, record: CallRecord) -> None:
        if not self._batch:
            asyncio.get_running_loop().call_later(self._batch_seconds, self._send_batch)
        self._batch[record.id] = record

    def _send_batch(self) -> None:
        batch = {number: copy.copy(record) for number, record in self._batch.items()}
        self._batch = {}
        self._batch_seconds = FLOOD_BATCH_SECONDS if len(batch) > FLOOD_CALLS else BATCH_SECONDS
        with self._lock:
            news = self._pending_news()
            calls = news.calls | batch
            news.calls = {number: calls[number] for number in heapq.nlargest(MOST_CALLS, calls)}

    def _reply(self, callback: Callable[[T], object], value: T) -> None:
        with self._lock:
            self._pending_news().replies.append(partial(callback, value))

    def _pending_news(self) -> _News:
        if self._news is None:
            self._news = _News()
            self._has_news.emit()
        return self._news

    # On the GUI thread again.

    def _deliver(self) -> None:
        with self._lock:
            news, self._news = self._news or _News(), None
        # Both are stored before either is announced, so that no view sees them disagree.
        self.status = news.status or self.status
        self.prompts = self.prompts if news.prompts is None else news.prompts
        if news.status:
            self.status_changed.emit()
        if news.prompts is not None:
            self.prompts_changed.emit()
        if news.calls:
            self.calls_changed.emit([news.calls[number] for number in sorted(news.calls)])
        for notice in news.notices:
            self.noticed.emit(notice)
        if news.raise_window:
            self.raise_requested.emit()
        for reply in news.replies:
            reply()


class Latest:
    """Runs commands of which only the last matters: each cancels the one before it."""

    def __init__(self, bridge: Bridge, failed: Callable[[str], object] | None = None) -> None:
        self._bridge = bridge
        self._failed = failed or bridge.failed.emit
        self._pending: Future[None] | None = None

    @property
    def is_pending(self) -> bool:
        return self._pending is not None

    def run(self, command: Callable[[Service], Awaitable[T]], done: Callable[[T], object]) -> None:
        def unless_superseded(callback: Callable[[Any], object], value: object) -> None:
            if self._pending is mine:  # its reply may have been on the way already
                self._pending = None
                callback(value)

        self.cancel()
        mine = self._pending = self._bridge.run(
            command, partial(unless_superseded, done), partial(unless_superseded, self._failed)
        )

    def cancel(self) -> None:
        if self._pending:
            self._pending.cancel()
            self._pending = None


def _explanation(error: Exception) -> str:
    if isinstance(error, DeskgateError):
        return str(error)
    log.error("A command failed", exc_info=error)
    return f"{type(error).__name__}: {error}"

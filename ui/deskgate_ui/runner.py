"""Runs the service and its local door on a thread, beside a window or a terminal."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, Literal, Protocol, TypeVar

from deskgate.gate.approvals import Approver
from deskgate.hub.control import App
from deskgate.hub.extension import Hub
from deskgate.hub.local import LocalDoor
from deskgate.hub.quit_marker import mark_quit
from deskgate.locations import Locations
from deskgate.service import Service
from deskgate.system.memory import tune_allocator
from deskgate_capabilities.builtin import builtin_capabilities
from deskgate_capabilities.mounts.extension import Mounts
from deskgate_capabilities.plugins import Plugins
from deskgate_capabilities.toolkit import Toolkit

T = TypeVar("T")

_TIME_TO_STOP_SECONDS = 8


class Frontend(Protocol):
    """The person's side of the app. Its methods are called on the service's thread."""

    @property
    def mode(self) -> Literal["tray", "headless"]: ...

    @property
    def approver(self) -> Approver | None: ...

    @property
    def toolkit(self) -> Toolkit | None: ...

    def raise_window(self) -> None: ...

    def quit(self) -> None:
        """Make the main thread leave its loop."""


class Runner:
    def __init__(
        self, locations: Locations, started_by_relay: bool = False, at_login: bool = False
    ) -> None:
        self.locations = locations
        self.started_by_relay = started_by_relay
        self.quiet = started_by_relay or at_login  # nobody is waiting for a window
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="service", daemon=True)

    def start(self, frontend: Frontend) -> Service:
        """Returns once the service is up. From then on reach it only through `submit` or `call`."""
        tune_allocator()
        self._thread.start()
        return self.submit(self._start(frontend)).result()

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def call(self, function: Callable[[], T]) -> Future[T]:
        async def work() -> T:
            return function()

        return self.submit(work())

    def note_quit_by_person(self) -> None:
        """Call on Quit or Ctrl-C, but not at logout: relays then leave the app stopped."""
        mark_quit(str(self.locations.run))

    def stop(self) -> None:
        try:
            self.submit(self._stop()).result(_TIME_TO_STOP_SECONDS)
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)

    async def _start(self, frontend: Frontend) -> Service:
        capabilities = builtin_capabilities(self.locations, frontend.toolkit)
        self._service = Service(self.locations, capabilities, frontend.approver)
        mounts = Mounts(self.locations)
        for extension in (mounts, Plugins(self._service), Hub(self._service)):
            self._service.extend(extension)
        app = App(
            frontend.mode, self.started_by_relay, frontend.raise_window, frontend.quit, mounts.retry
        )
        self._door = LocalDoor(self._service, app)
        await self._service.start()
        await self._door.open()
        return self._service

    async def _stop(self) -> None:
        self._door.stop_listening()
        await self._service.stop()
        await self._door.close()

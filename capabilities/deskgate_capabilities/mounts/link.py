"""Keeps one mount connected."""

import asyncio
import logging
import random
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

from deskgate.config.model import Mount
from deskgate.errors import CallError, DeskgateError
from deskgate.imports import imported
from deskgate.locations import Locations
from deskgate.status import MountStatus
from deskgate.text import shortened, visible
from deskgate.tokens import Tokens
from deskgate_capabilities.mounts.failures import Lost
from deskgate_capabilities.mounts.listing import Listing
from deskgate_capabilities.mounts.names import file_name, target_of
from deskgate_capabilities.mounts.oauth import LoginNeeded, background_auth, has_own_authorization
from deskgate_capabilities.mounts.server_log import ServerLog
from deskgate_capabilities.mounts.trust import Trust
from deskgate_capabilities.mounts.variables import MountSettingError, Secrets, resolved

if TYPE_CHECKING:
    from deskgate_capabilities.mounts.connection import Connection

log = logging.getLogger("deskgate.mounts")

FIRST_DELAY_SECONDS = 0.25
LONGEST_DELAY_SECONDS: float = 120
_SOONEST_ON_DEMAND_SECONDS = 2
_STEADY_SECONDS = 10  # a connection that ends sooner is a failed attempt

State = Literal["connecting", "connected", "needs_login", "problem", "off"]
_WHY_OFFLINE: dict[State, str] = {
    "connecting": "is still connecting. Nothing was done; try again in a few seconds.",
    "needs_login": "waits for the person to sign in. Nothing was done; tell them.",
    "problem": "is not connected. Nothing was done; try again later, or tell the person.",
    "off": "was switched off or changed in the config. Nothing was done.",
}


class Link:
    def __init__(
        self,
        name: str,
        mount: Mount,
        locations: Locations,
        tokens: Tokens,
        on_listing: Callable[[], None],
        on_status: Callable[[], None],
    ) -> None:
        self.name, self.mount = name, mount
        self.listing = Listing()  # outlasts a connection, so that a crash does not move paths
        self.state: State = "off"
        self._detail = ""
        self._locations, self._tokens = locations, tokens
        self._on_listing, self._on_status = on_listing, on_status
        self._log_file = locations.data / "mounts" / f"{file_name(name)}.log"
        self._target = target_of(mount)
        self._connection: Connection | None = None
        self._connected_at: float | None = None
        self._wanted = asyncio.Event()

    def status(self) -> MountStatus:
        log_file = str(self._log_file) if self.mount.command else None
        tools = len(self.listing.offers["tool"])
        return MountStatus(self.name, self._target, self.state, self._detail, tools, log_file)

    def offline(self) -> CallError | None:
        """The answer to a call while it is down. Being wanted cuts the wait for a retry short."""
        if self.state == "connected":
            return None
        self._wanted.set()
        return CallError("offline", f"The mount {self.name} {_WHY_OFFLINE[self.state]}")

    async def connection(self) -> "Connection":
        """The one to call now, once `listing` has every change that the server has announced."""
        if self._connection and self.state == "connected":
            await self._connection.settle()
        if error := self.offline():
            raise error
        if self._connection is None or self._connection.failure:
            raise CallError("offline", f"The mount {self.name} {_WHY_OFFLINE['problem']}")
        return self._connection

    def report(self, state: State, detail: str = "") -> None:
        detail = visible(detail)
        if (state, detail) != (self.state, self._detail):
            log.info("Mount %s: %s. %s", self.name, state, detail)
            self.state, self._detail = state, detail
            self._on_status()

    async def run(self) -> None:
        """Until it is cancelled, or only the person can help."""
        delay, probe = FIRST_DELAY_SECONDS, True
        while True:
            self._connected_at = None
            failure = await self._attempt(probe)
            if isinstance(failure, LoginNeeded | MountSettingError):
                state: State = "needs_login" if isinstance(failure, LoginNeeded) else "problem"
                self.report(state, str(failure))
                return
            if self._connected_at and time.monotonic() - self._connected_at >= _STEADY_SECONDS:
                delay = FIRST_DELAY_SECONDS
                self.report("connecting", str(failure))  # no trouble yet
            else:
                self.report("problem", str(failure))
            if self.mount.command and self._connected_at is None:
                probe = not probe  # some old servers die of any request before their handshake
            await self._pause(delay * random.uniform(0.75, 1))
            delay = min(2 * delay, LONGEST_DELAY_SECONDS)

    async def _pause(self, seconds: float) -> None:
        self._wanted.clear()
        await asyncio.sleep(min(seconds, _SOONEST_ON_DEMAND_SECONDS))
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds - _SOONEST_ON_DEMAND_SECONDS):
                await self._wanted.wait()

    async def _attempt(self, probe: bool) -> DeskgateError:
        secrets = Secrets()
        try:
            mount = await resolved(self.name, self.mount, self._tokens, secrets)
            module = await imported(f"{__package__}.connection")
            server_log = ServerLog(self._log_file, secrets)
            auth = await self._auth(mount)
            failure = await self._hold(
                module.Connection(self.name, mount, secrets, server_log, auth), probe
            )
        except DeskgateError as error:
            failure = error
        except Exception as error:  # a fault here must not end the retries
            failure = Lost(f"It could not be started ({type(error).__name__}: {error}).")
        failure.args = (secrets(str(failure)),)
        return failure

    async def _hold(self, connection: "Connection", probe: bool) -> DeskgateError:
        holder = asyncio.current_task()

        def note(listing: Listing) -> None:
            if holder and not holder.cancelling():  # or it would undo "off"
                self._note_listing(listing)

        self._connection = connection
        # The SDK must be left through `close`, and by the task that entered it.
        task = asyncio.create_task(connection.run(note, probe=probe))
        try:
            return await asyncio.shield(task)
        finally:
            connection.close(Lost("Deskgate closed the connection."))
            await asyncio.wait([task])
            self._connection = None

    async def _auth(self, mount: Mount) -> Any:
        if mount.url is None or has_own_authorization(mount):
            return None
        return await background_auth(
            self.name, mount.url, self._locations, self._tokens, Trust.of(mount)
        )

    def _note_listing(self, listing: Listing) -> None:
        self._connected_at = self._connected_at or time.monotonic()
        if listing != self.listing:
            self.listing = listing
            self._on_listing()
            self._on_status()
        left_out = shortened(", ".join(listing.left_out), 500)
        self.report("connected", f"Left out: {left_out}." if left_out else "")

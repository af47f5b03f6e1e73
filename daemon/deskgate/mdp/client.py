"""MdpClient: offers a catalog to one server and stays connected to it."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any, Self

import msgspec

from deskgate.catalog import Auth, Catalog, Invocation
from deskgate.mdp import failures, http
from deskgate.mdp.dialer import Dialer, is_loopback
from deskgate.mdp.events import ConnectionEvent
from deskgate.mdp.http_loop import HttpLoopTransport
from deskgate.mdp.messages import CallClient, ClientDescriptor, ClientInfo, RegisterClient
from deskgate.mdp.reconnect import Backoff, Reconnect
from deskgate.mdp.session import Session
from deskgate.mdp.transport import Transport
from deskgate.mdp.websocket import WebSocketTransport

log = logging.getLogger(__name__)

_CLOSE_SECONDS = 0.4
_DISCONNECT_SECONDS = 1.2


def transport_for(dialer: Dialer) -> Transport:
    kind = WebSocketTransport if dialer.scheme in ("ws", "wss") else HttpLoopTransport
    return kind(dialer)


class MdpClient:
    """Use it from one event loop. A bad URL or `ca_file` is reported as a problem on connecting."""

    def __init__(
        self,
        url: str,
        client: ClientInfo,
        *,
        auth: Auth | None = None,
        ca_file: str | Path | None = None,
        allow_plaintext: bool = False,
        allow_other_user: bool = False,
        cookie_auth: bool = False,
        catalog: Catalog | None = None,
        caller: str = "mdp",
        hold_seconds: float | None = 12,
        on_event: Callable[[ConnectionEvent], None] | None = None,
        reconnect: Reconnect | bool = True,
        transport: Transport | None = None,
    ) -> None:
        self.catalog = Catalog() if catalog is None else catalog
        self.expose = self.catalog.expose
        self.unexpose = self.catalog.unexpose
        self.use_invocation_middleware = self.catalog.use_invocation_middleware
        self.remove_invocation_middleware = self.catalog.remove_invocation_middleware
        self.caller = caller
        self.hold_seconds = hold_seconds
        self.status = ConnectionEvent("stopped", "The client has not been started.")

        self._info = client
        self._auth = auth
        self._cookie_auth = cookie_auth
        self._on_event = on_event
        self._options = Reconnect(enabled=reconnect) if isinstance(reconnect, bool) else reconnect
        self._dialer = Dialer(url, ca_file, allow_plaintext, allow_other_user)
        self._transport = transport or transport_for(self._dialer)
        self._can_ask_for_twin = transport is None
        self._runner: asyncio.Task[None] | None = None
        self._stopping = False
        self._session: Session | None = None
        self._failure: failures.ConnectionFailed | None = None
        self._status_changed = asyncio.Event()
        self._retry_now = asyncio.Event()

    def describe(self) -> ClientDescriptor:
        return ClientDescriptor(**msgspec.structs.asdict(self._info), paths=self.catalog.describe())

    def set_auth(self, auth: Auth | None) -> Self:
        """Use `auth` from the next registration on. A retry that is waiting happens at once."""
        if auth != self._auth:
            self._auth, self._dialer.cookie = auth, None
            self._retry_now.set()
        return self

    async def authenticate_transport(self, auth: Auth | None = None) -> None:
        """Trade `auth`, or the client's own, for a cookie that later connections carry."""
        if not (auth := auth or self._auth):
            raise ValueError("There is nothing to authenticate with. Pass or set an Auth.")
        try:
            async with asyncio.timeout(self._options.timeout):
                self._dialer.cookie = None
                self._dialer.cookie = await http.fetch_cookie(self._dialer, auth)
        except Exception as error:
            raise failures.of_error(error) from None

    def start(self) -> None:
        """Connect, register and stay connected, in the background."""
        if self._runner is None:
            self._failure, self._stopping = None, False
            self._runner = asyncio.create_task(self._stay_connected())
            self._runner.add_done_callback(self._on_stopped)
            self._report(ConnectionEvent("connecting", "Connecting to the server."))

    async def connect(self) -> None:
        """Start, and wait until registered. If that attempt fails, stop and raise its cause."""
        self.start()
        try:
            if self.status.state != "connected":
                await self._status_changed.wait()
            while self.status.state == "connecting" and not self._failure:
                await self._status_changed.wait()
            if self.status.state != "connected":
                raise self._failure or failures.Offline("The client was stopped.")
        except BaseException:
            await self.disconnect()
            raise

    async def register(self, **overrides: Any) -> None:
        """Change fields of the ClientInfo, and register again now or on the next connection."""
        self._info = msgspec.structs.replace(self._info, **overrides)
        if self._session:
            await self._session.register()

    async def sync_catalog(self) -> None:
        """Send the catalog as it is now. While not registered, the next registration does."""
        if self._session:
            await self._session.sync_catalog()

    async def disconnect(self) -> None:
        """Cancel the calls in flight, leave the server and stop retrying."""
        if runner := self._runner:
            if not self._stopping:
                self._stopping = True
                runner.cancel()
            await asyncio.wait([runner], timeout=_DISCONNECT_SECONDS)
            runner.cancel()  # in case a transport sat out the first

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.disconnect()

    async def _stay_connected(self) -> None:
        backoff = Backoff(self._options, loopback=is_loopback(self._dialer.url))
        while True:
            self._retry_now.clear()
            try:
                failure, connected_for = await self._serve_once(backoff.attempt)
            except Exception as error:
                failure, connected_for = failures.of_error(error), 0
            if self._stopping:
                return  # the cancellation was replaced by an error on its way here
            self._failure, delay = backoff.after(failure, connected_for)
            state, detail = self._failure.state, str(self._failure)
            self._report(ConnectionEvent(state, detail, backoff.attempt, delay))
            if delay is None:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(delay):
                    await self._retry_now.wait()
            # Later retries are quiet, so that a status display does not flicker.
            if connected_for:
                self._report(ConnectionEvent("connecting", "Reconnecting.", backoff.attempt))

    async def _serve_once(self, attempt: int) -> tuple[failures.ConnectionFailed, float]:
        """Why the connection ended and how long it lasted. Raises if it never began."""
        async with AsyncExitStack() as cleanup:
            cleanup.push_async_callback(self._close_transport)
            async with asyncio.timeout(self._options.timeout):
                if isinstance(self._failure, failures.Evicted) and await self._twin_answers():
                    raise failures.Evicted
                if self._cookie_auth and self._auth:
                    await self.authenticate_transport()
                await self._transport.connect(self._auth)
            if self._stopping:  # the HTTP stack can swallow a cancellation while it connects
                raise asyncio.CancelledError
            self._session = Session(
                self._transport, self._options, self._registration, self._invoke
            )
            cleanup.callback(setattr, self, "_session", None)
            cleanup.push_async_callback(self._session.close)
            await self._session.open()
            began, self._failure = time.monotonic(), None
            self._report(ConnectionEvent("connected", "Registered with the server.", attempt))
            return await self._session.wait_for_failure(), time.monotonic() - began

    async def _twin_answers(self) -> bool:
        with suppress(Exception):  # connecting will tell what is wrong
            async with asyncio.timeout(self._options.timeout / 3):
                return self._can_ask_for_twin and await http.twin_answers(
                    self._dialer, self._auth, self.describe()
                )
        return False

    async def _close_transport(self) -> None:
        with suppress(Exception):  # it is going away, and why is already known
            async with asyncio.timeout(_CLOSE_SECONDS):
                await self._transport.close()

    def _registration(self) -> RegisterClient:
        return RegisterClient(self.describe(), self._auth)

    async def _invoke(self, call: CallClient) -> Any:
        return await self.catalog.invoke(
            Invocation(
                method=call.method,
                path=call.path,
                queries=call.query or {},
                body=call.body,
                headers=call.headers or {},
                auth=call.auth,
                request_id=call.request_id,
                client_id=call.client_id,
                caller=self.caller,
                hold_seconds=self.hold_seconds,
            )
        )

    def _on_stopped(self, runner: asyncio.Task[None]) -> None:
        self._runner = None
        self._report(ConnectionEvent("stopped", "The client has stopped."))

    def _report(self, event: ConnectionEvent) -> None:
        self.status = event
        self._status_changed.set()
        self._status_changed.clear()
        if self._on_event:
            try:
                self._on_event(event)
            except Exception:
                log.exception("The on_event callback failed.")

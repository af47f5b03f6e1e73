"""The open sockets. Uvicorn would let a stranger keep any number of them, for any time."""

import asyncio
import ssl
from asyncio.sslproto import SSLProtocol
from collections.abc import Callable
from typing import Any, cast

from starlette.types import ASGIApp, Scope
from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from uvicorn.server import ServerState

from deskgate import limits
from deskgate.hub.access import HubToken
from deskgate.hub.port import bounds


class Wires:
    def __init__(self, app: ASGIApp) -> None:
        self.open: set[Wire] = set()
        self.is_shut = False
        self._strangers: dict[Wire, int] = {}  # with the bytes that each has sent, oldest first
        self._stranger_bytes = 0
        self._state = ServerState()
        self._config = Config(
            app,
            interface="asgi3",
            http=_Http,
            ws=_WebSocket,
            ws_max_size=limits.MESSAGE_BYTES,
            ws_ping_interval=None,  # MDP has pings of its own
            ws_per_message_deflate=False,
            lifespan="off",
            proxy_headers=False,
            timeout_keep_alive=bounds.IDLE_SECONDS,
            # Below this level uvicorn logs URLs and headers, and so tokens.
            log_level="error",
            log_config=None,
            access_log=False,
        )
        self._config.load()

    def new_protocol(self, tls: ssl.SSLContext | None) -> asyncio.BaseProtocol:
        wire = Wire(self)
        http = _Http(self._config, self._state, {"wire": wire})
        return _Tls(wire, http, tls) if tls else http

    def cut(self, unwelcome: "Callable[[Wire], bool]") -> None:
        for wire in [each for each in self.open if unwelcome(each)]:
            wire.cut()

    def dismiss(self, unwelcome: "Callable[[Wire], bool]") -> None:
        for wire in [each for each in self.open if unwelcome(each)]:
            wire.dismiss()

    async def close(self) -> None:
        """Requests get a moment to say their last word."""
        await self._wait_for_requests()
        self.cut(lambda _: True)
        for task in self._state.tasks:
            task.cancel()
        await self._wait_for_requests()

    def add(self, wire: "Wire") -> None:
        self.open.add(wire)
        self._strangers[wire] = 0
        if self.is_shut:
            wire.cut()
        elif len(self._strangers) > bounds.STRANGERS or len(self.open) > bounds.SOCKETS:
            next(iter(self._strangers)).cut()  # the oldest, so that squatting keeps nobody out

    def count(self, wire: "Wire", size: int) -> None:
        if wire in self._strangers:
            self._strangers[wire] += size
            self._stranger_bytes += size
            if self._stranger_bytes > bounds.STRANGER_BYTES_IN_ALL:
                max(self._strangers, key=self._strangers.__getitem__).cut()

    def stop_counting(self, wire: "Wire") -> None:
        self._stranger_bytes -= self._strangers.pop(wire, 0)

    async def _wait_for_requests(self) -> None:
        if self._state.tasks:
            await asyncio.wait(self._state.tasks, timeout=bounds.PARTING_SECONDS)


class Wire:
    """One socket. It is cut when its time is up, unless a request on it has been admitted."""

    transport: asyncio.Transport

    def __init__(self, wires: Wires) -> None:
        # Of the request that is being served, for one that can be revoked by cutting it off.
        self.token: HubToken | None = None
        self.origin: str | None = None
        self.takes_leave = False  # its route ends it by itself, and says why
        self._wires = wires
        self._deadline: asyncio.TimerHandle | None = None

    @staticmethod
    def of(scope: Scope) -> "Wire":
        return cast(Wire, scope["state"]["wire"])

    def admit(self) -> None:
        self._wires.stop_counting(self)
        self._clear_deadline()

    def rest(self) -> None:
        """The request is over."""
        self.token = self.origin = None
        self.takes_leave = False
        if self._deadline is None:
            self.cut_in(bounds.IDLE_SECONDS)

    def dismiss(self) -> None:
        if self.takes_leave:
            self.cut_in(bounds.PARTING_SECONDS)
        else:
            self.cut()

    def cut_in(self, seconds: float) -> None:
        self._clear_deadline()
        if self in self._wires.open:
            self._deadline = asyncio.get_running_loop().call_later(seconds, self.cut)

    def cut(self) -> None:
        self.transport.abort()
        self.on_closed()

    def on_opened(self, transport: asyncio.Transport) -> None:
        self.transport = transport
        if self not in self._wires.open:  # TLS, and an upgrade to WebSocket, each open it again
            self._wires.add(self)
            self.cut_in(bounds.STRANGER_SECONDS)

    def on_data(self, size: int) -> None:
        self._wires.count(self, size)
        if self.transport.get_write_buffer_size() > bounds.UNSENT_BYTES:
            self.cut()  # it asks, with WebSocket pings say, and does not read

    def on_closed(self) -> None:
        self.admit()
        self._wires.open.discard(self)

    def _clear_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None


class _Tls(SSLProtocol):
    """Left to asyncio, a socket would be unknown to us, and so uncounted, during its handshake."""

    # Asyncio's buffer of 256 KB would be most of what a client costs. This is one TLS record.
    max_size = 16 * 1024

    def __init__(self, wire: Wire, http: asyncio.Protocol, context: ssl.SSLContext) -> None:
        super().__init__(asyncio.get_running_loop(), http, context, None, server_side=True)  # type: ignore[arg-type]
        self._wire = wire

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._wire.on_opened(transport)

    def connection_lost(self, exc: BaseException | None) -> None:
        self._wire.on_closed()
        super().connection_lost(exc)


class _Watched(asyncio.Protocol):
    app_state: dict[str, Any]

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.app_state["wire"].on_opened(transport)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self.app_state["wire"].on_data(len(data))

    def connection_lost(self, exc: Exception | None) -> None:
        self.app_state["wire"].on_closed()
        super().connection_lost(exc)


class _Http(_Watched, H11Protocol):
    pass


class _WebSocket(_Watched, WebSocketsSansIOProtocol):
    pass

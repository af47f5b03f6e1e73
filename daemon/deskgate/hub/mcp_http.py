"""MCP over streamable HTTP, as an ASGI app. Whoever owns the port has checked the request."""

import asyncio
from collections.abc import Callable

import anyio
import mcp_types as types
from mcp.server.context import CallNext, HandlerResult
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from deskgate import limits
from deskgate.errors import CallError
from deskgate.hub import jsonrpc
from deskgate.hub.mcp_listing import Listing
from deskgate.hub.mcp_server import Context, HostServer
from deskgate.service import Service

SESSIONS_PER_TOKEN = 256
REQUESTS_PER_TOKEN = 1024  # open streams too
IDLE_SESSION_SECONDS: float = 30 * 60
# A host need not keep a connection open, so it counts as here for a while after each message.
PRESENT_SECONDS: float = 60

_TOKEN = "deskgate.token"
_ENDED = "deskgate.ended"
_TIME_TO_FINISH_SECONDS = 2  # the SDK tries for one to answer a call that it has cancelled
_STOPPED = CallError("offline", "The hub has stopped.")
_REVOKED = CallError("denied", "This token was revoked. Ask the person for a new one.")
_BUSY = CallError("busy", f"This token has {REQUESTS_PER_TOKEN:,} requests open. Close some.")


class McpOverHttp:
    """`scope["deskgate.token"]` is the name of the caller's token."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._listing: Listing | None = None
        self._bearers: dict[str, _Bearer] = {}
        self._running: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        self._listing = Listing(self._service)

    async def stop(self) -> None:
        if self._listing:
            self._listing.close()
            self._listing = None
        for token_name in list(self._bearers):
            self._end(token_name, 503, _STOPPED)
        if self._running:
            await asyncio.wait(self._running, timeout=_TIME_TO_FINISH_SECONDS)

    def revoke(self, token_name: str) -> None:
        self._end(token_name, 401, _REVOKED)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._listing is None:
            await _refusal(503, _STOPPED)(scope, receive, send)
            return
        token_name = scope[_TOKEN]
        if token_name not in self._bearers:
            server = HostServer(self._service, self._listing, _caller(token_name))
            bearer = self._bearers[token_name] = _Bearer(server, self._note_hosts)
            self._running.add(bearer.task)
            bearer.task.add_done_callback(self._running.discard)
        await self._bearers[token_name].serve(scope, receive, send)

    def _end(self, token_name: str, status: int, why: CallError) -> None:
        if bearer := self._bearers.pop(token_name, None):
            bearer.end(_refusal(status, why))
            self._note_hosts()

    def _note_hosts(self) -> None:
        present = [_caller(name) for name, each in self._bearers.items() if each.is_present]
        self._service.note_hosts(present, door="http")


class _Bearer:
    """Everything of one token. Its sessions are its own, so no other token can name one."""

    def __init__(self, server: HostServer, on_presence: Callable[[], None]) -> None:
        server.middleware.append(_end_with_the_request)
        self._sessions = StreamableHTTPSessionManager(
            server,
            session_idle_timeout=IDLE_SESSION_SECONDS,
            max_request_body_size=limits.MESSAGE_BYTES,
            max_sessions=SESSIONS_PER_TOKEN,
        )
        self.is_present = False
        self._on_presence = on_presence
        self._requests: set[anyio.CancelScope] = set()
        self._lingering: asyncio.TimerHandle | None = None
        self._ready = asyncio.Event()
        self._ended = asyncio.Event()
        self._farewell = _refusal(503, _STOPPED)
        self.task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        async with self._sessions.run():
            self._ready.set()
            await self._ended.wait()

    def end(self, farewell: Response) -> None:
        self._farewell = farewell
        self._ended.set()
        self._linger(False)
        for request in self._requests:
            request.cancel()

    async def serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        if len(self._requests) >= REQUESTS_PER_TOKEN:
            await _refusal(429, _BUSY)(scope, receive, send)
            return
        last_sent: Message = {}

        async def send_and_note(message: Message) -> None:
            nonlocal last_sent
            await send(message)
            last_sent = message

        ended = asyncio.get_running_loop().create_future()
        with anyio.CancelScope() as request:
            self._requests.add(request)
            self._note_presence()
            try:
                await self._ready.wait()
                await self._sessions.handle_request(
                    {**scope, _ENDED: ended}, receive, send_and_note
                )
            finally:
                ended.cancel()
                self._requests.remove(request)
                if scope["method"] != "GET" and not self._ended.is_set():
                    self._linger(scope["method"] == "POST")
                self._note_presence()
        if not request.cancelled_caught:
            return
        if not last_sent:
            await self._farewell(scope, receive, send)
        elif last_sent["type"] == "http.response.start" or last_sent.get("more_body"):
            await send({"type": "http.response.body"})

    def _linger(self, is_wanted: bool) -> None:
        if self._lingering:
            self._lingering.cancel()
        loop = asyncio.get_running_loop()
        self._lingering = (
            loop.call_later(PRESENT_SECONDS, self._linger, False) if is_wanted else None
        )
        self._note_presence()

    def _note_presence(self) -> None:
        if self.is_present != bool(self._requests or self._lingering):
            self.is_present = not self.is_present
            self._on_presence()


async def _end_with_the_request(ctx: Context, call_next: CallNext) -> HandlerResult:
    """In a session a call would outlive its connection, and could run with nobody waiting."""
    if ctx.request_id is None or ctx.request is None:
        return await call_next(ctx)
    with anyio.CancelScope() as call:
        ctx.request.scope[_ENDED].add_done_callback(lambda _: call.cancel())
        return await call_next(ctx)
    raise MCPError(types.CONNECTION_CLOSED, "The connection was closed.")


def _caller(token_name: str) -> str:
    return f"token:{token_name}"


def _refusal(status: int, why: CallError) -> Response:
    return Response(jsonrpc.refusal(None, None, why), status, media_type="application/json")

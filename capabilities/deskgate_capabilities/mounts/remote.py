"""A server at a URL, as a transport for the SDK, which keeps redirects within its origin."""

import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, cast

import anyio
import httpx2
from anyio.abc import ObjectReceiveStream
from mcp.client.sse import sse_client
from mcp.client.streamable_http import MCP_SESSION_ID, streamable_http_client

from deskgate import __version__
from deskgate.config.model import Mount
from deskgate.workers import in_worker
from deskgate_capabilities.mounts.failures import LARGEST_MESSAGE_BYTES, Lost, TooLarge, causes
from deskgate_capabilities.mounts.http_clients import http_client
from deskgate_capabilities.mounts.trust import Trust

_CONNECT_SECONDS = 15
_DRAIN_SECONDS = 0.05
_IDLE_SECONDS = 4  # servers close idle connections at 5 s, and a request must not cross that


class Remote:
    def __init__(
        self, mount: Mount, auth: Any, lose: Callable[[Lost], None], doubt: Callable[[], None]
    ) -> None:
        """`doubt` hears of each sign that the server may have forgotten the session."""
        self.refusal: Lost | None = None  # of the latest request; the SDK drops its status
        self._mount, self._auth, self._lose, self._doubt = mount, auth, lose, doubt
        self._url = mount.url or ""

    @asynccontextmanager
    async def transport(self) -> AsyncIterator[tuple[Any, Any]]:
        client = await in_worker(self._build_client)
        largest = LARGEST_MESSAGE_BYTES
        if self._mount.type == "sse":
            async with sse_client(
                self._url, httpx_client_factory=lambda *_, **__: client, max_sse_event_size=largest
            ) as (read, write):
                yield _Watched(read, self._lose), write
        else:
            async with (
                client,
                streamable_http_client(
                    self._url, http_client=client, max_sse_event_size=largest
                ) as (read, write),
            ):
                yield _Watched(read, self._lose), write

    def _build_client(self) -> httpx2.AsyncClient:
        headers = httpx2.Headers({"user-agent": f"deskgate/{__version__}"})
        headers.update(self._mount.headers)
        headers["accept-encoding"] = "identity"  # or a small reply could unpack past every bound
        return http_client(
            self._url,
            Trust.of(self._mount),
            headers=headers,
            auth=self._auth,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            limits=httpx2.Limits(keepalive_expiry=_IDLE_SECONDS),
            event_hooks={"response": [self._inspect]},
        )

    async def _inspect(self, response: httpx2.Response) -> None:
        request, status = response.request, response.status_code
        is_sse = self._mount.type == "sse"
        kind = response.headers.get("content-type", "").lower()
        if "event-stream" not in kind:
            response.stream = _Bounded(cast(httpx2.AsyncByteStream, response.stream), self._lose)
        elif request.method == "POST":
            response.stream = _Drained(cast(httpx2.AsyncByteStream, response.stream))
        if request.method == "DELETE":
            return  # the goodbye, whose answer must not hide why it came to that
        if request.method == "POST" or is_sse:
            self.refusal = _refusal(status, self._mount) if status >= 300 else None
        if status == 200 and not ("event-stream" in kind or "json" in kind):
            self.refusal = Lost("Its answer is not that of an MCP server. Check its url.")
        if status in (400, 404) and MCP_SESSION_ID in request.headers:
            self._doubt()
        elif is_sse and request.method == "POST" and (status == 404 or status >= 500):
            self._lose(_refusal(status, self._mount))  # the SDK would leave the call waiting


def network_failure(error: BaseException) -> Lost | None:
    """In words of our own: a library's may repeat the URL."""
    found = list(causes(error))
    for cause in found:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return Lost(
                f"Its TLS certificate is not trusted ({cause.verify_message.rstrip('.')}). "
                "Check its url, or give its authority's certificate as ca_file."
            )
    if any(isinstance(each, ssl.SSLError) and "VERSION" in str(each) for each in found):
        return Lost(
            "It does not speak TLS, or only an old version. Check the url's scheme and port."
        )
    if any(isinstance(each, httpx2.ConnectError | httpx2.ConnectTimeout) for each in found):
        return Lost("It cannot be reached. Check its url, and that it is running.")
    if any(isinstance(each, httpx2.TransportError) for each in found):
        return Lost("The connection broke.")
    return None


def _refusal(status: int, mount: Mount) -> Lost:
    if status in (401, 403):
        return Lost(f"It refused access (HTTP {status}). Check its token.")
    if status < 400:
        return Lost(f"It redirects (HTTP {status}), and secrets do not follow. Use the new url.")
    if status >= 500 or status in (408, 429):
        return Lost(f"It is not available (HTTP {status}).")
    other = "http" if mount.type == "sse" else "sse"
    return Lost(f'It answered HTTP {status}. Check its url, or try type = "{other}".')


class _Bounded(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, lose: Callable[[Lost], None]) -> None:
        self._stream, self._lose = stream, lose

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > LARGEST_MESSAGE_BYTES:
                self._lose(TooLarge())  # first, so that the call can say why it failed
                raise TooLarge
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


class _Drained(httpx2.AsyncByteStream):
    """The SDK leaves a reply's stream just before its end, which costs every call a connection."""

    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream, self._chunks = stream, aiter(stream)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._chunks:
            yield chunk

    async def aclose(self) -> None:
        try:
            with anyio.move_on_after(_DRAIN_SECONDS), suppress(httpx2.TransportError):
                async for _ in self._chunks:
                    pass
        finally:
            await self._stream.aclose()


class _Watched(ObjectReceiveStream[Any]):
    """The SDK's client does not say when its connection has ended."""

    def __init__(self, stream: Any, lose: Callable[[Lost], None]) -> None:
        self._stream, self._lose = stream, lose

    async def receive(self) -> Any:
        try:
            return await self._stream.receive()
        except Exception:
            self._lose(Lost("It closed the connection."))
            raise

    async def aclose(self) -> None:
        await self._stream.aclose()

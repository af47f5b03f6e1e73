"""The HTTP-loop transport: a POST for each message out, a long poll for each message in."""

import asyncio
import time
from typing import Annotated

import msgspec

from deskgate.catalog import Auth
from deskgate.mdp import codec, failures
from deskgate.mdp.dialer import Dialer
from deskgate.mdp.http import Answer, HttpPool

_SESSION_HEADER = "x-mdp-session-id"
_PARALLEL_SENDS = 8


class _Connected(msgspec.Struct, rename="camel"):
    session_id: Annotated[str, msgspec.Meta(pattern=r"\A[!-~]{1,999}\Z")]


class _Polled(msgspec.Struct):
    message: msgspec.Raw


class HttpLoopTransport:
    def __init__(self, dialer: Dialer) -> None:
        self._dialer = dialer
        self._pool: HttpPool | None = None
        self._sends = asyncio.Semaphore(_PARALLEL_SENDS)

    async def connect(self, auth: Auth | None) -> None:
        self._pool = await HttpPool.open(self._dialer, auth)
        answer = await self._pool.request("POST", "/mdp/http-loop/connect", b"{}")
        try:
            connected = msgspec.json.decode(answer.body, type=_Connected)
        except codec.UNREADABLE:
            raise failures.of_status(answer.status) from None
        self._pool.headers[_SESSION_HEADER] = connected.session_id

    async def send(self, message: bytes) -> None:
        async with self._sends:
            await self._request("POST", "send", b'{"message":%b}' % message)

    async def receive(self) -> str:
        earliest = 0.0
        while (answer := await self._request("GET", "poll?waitMs=25000")).status == 204:
            # A server that never holds the poll must not make this spin.
            await asyncio.sleep(earliest - time.monotonic())
            earliest = time.monotonic() + 1
        try:
            message = bytes(msgspec.json.decode(answer.body, type=_Polled).message)
        except codec.UNREADABLE:
            message = bytes(answer.body)  # the session may still find a request id to answer
        return message.decode(errors="surrogateescape")

    async def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            try:
                if _SESSION_HEADER in pool.headers:
                    await pool.request("POST", "/mdp/http-loop/disconnect", b"{}")
            finally:
                await pool.close()

    async def _request(self, method: str, action: str, body: bytes | None = None) -> Answer:
        assert self._pool
        answer = await self._pool.request(method, f"/mdp/http-loop/{action}", body)
        if answer.status == 404:
            raise failures.SessionLost
        if answer.status in (400, 403, 413):
            raise failures.Rejected
        if answer.status >= 300:
            raise failures.of_status(answer.status)
        return answer

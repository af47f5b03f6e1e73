"""HTTP requests to a server, each over a connection that the dialer has checked."""

import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from urllib.parse import quote

import msgspec

from deskgate import limits
from deskgate.catalog import Auth
from deskgate.mdp import failures
from deskgate.mdp.dialer import Dialer, is_loopback
from deskgate.mdp.messages import ClientDescriptor
from deskgate.workers import in_worker

if TYPE_CHECKING:
    import httpx2

_LARGEST_BODY = limits.MESSAGE_BYTES + 1024  # room for the envelope
_IDLE_SECONDS = 2  # Node closes idle connections at 5 s, and a request must not cross that


class Answer(NamedTuple):
    status: int
    headers: "httpx2.Headers"
    body: bytearray


class HttpPool:
    def __init__(self, dialer: Dialer, client: "httpx2.AsyncClient") -> None:
        self._dialer = dialer
        self._client = client
        self.headers = client.headers

    @classmethod
    async def open(cls, dialer: Dialer, auth: Auth | None) -> Self:
        tls = await dialer.prepare()
        return cls(dialer, await in_worker(_build_client, dialer, tls, dialer.headers(auth)))

    async def request(self, method: str, path: str, body: bytes | None = None) -> Answer:
        async with self._client.stream(
            method, path, content=body, extensions={"trace": self._check_new_connection}
        ) as response:
            received = bytearray()
            async for chunk in response.aiter_raw():
                received += chunk
                if len(received) > _LARGEST_BODY:
                    raise failures.Offline("The server sent a message that was too large.")
            return Answer(response.status_code, response.headers, received)

    async def close(self) -> None:
        await self._client.aclose()

    async def _check_new_connection(self, step: str, info: dict[str, Any]) -> None:
        if step.endswith("connect_tcp.complete"):
            stream = info["return_value"]
            try:
                await self._dialer.check_peer(stream.get_extra_info("socket"))
            except BaseException:
                await stream.aclose()
                raise


async def fetch_cookie(dialer: Dialer, auth: Auth) -> str:
    """Trade `auth` for the cookie that stands for it."""
    async with _pool(dialer, auth) as pool:
        answer = await pool.request("POST", "/mdp/auth", msgspec.json.encode({"auth": auth}))
    if answer.status not in (200, 204):
        raise failures.of_status(answer.status)
    return "; ".join(cookie.partition(";")[0] for cookie in answer.headers.get_list("set-cookie"))


async def twin_answers(dialer: Dialer, auth: Auth | None, client: ClientDescriptor) -> bool:
    """Whether someone else holds `client`'s id.

    Deskgate's hub says so. On any other server the only sign, short of evicting the holder, is
    that one of our skills is served under the id.
    """
    client_id = quote(client.id, safe="")
    async with _pool(dialer, auth) as pool:
        if (await pool.request("GET", f"/mdp/clients/{client_id}")).status == 204:
            return True
        for skill in client.paths:
            folder = skill.path.removesuffix("/skill.md")
            if folder not in ("", skill.path) and ":" not in folder:
                answer = await pool.request("GET", f"/skills/{client_id}{folder}")
                # A proxy's catch-all page is not a twin.
                return answer.status == 200 and "html" not in answer.headers.get("content-type", "")
    return False


@asynccontextmanager
async def _pool(dialer: Dialer, auth: Auth | None) -> AsyncIterator[HttpPool]:
    pool = await HttpPool.open(dialer, auth)
    try:
        yield pool
    finally:
        await pool.close()


def _build_client(
    dialer: Dialer, tls: ssl.SSLContext | None, headers: dict[str, str]
) -> "httpx2.AsyncClient":
    import anyio
    import httpx2

    anyio.run(anyio.sleep, 0)  # loads the backend that the first request would load on the loop
    return httpx2.AsyncClient(
        base_url=dialer.http_origin,
        headers={"content-type": "application/json", "accept-encoding": "identity", **headers},
        verify=tls or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),  # unused, and quick to build
        trust_env=not is_loopback(dialer.url),
        follow_redirects=False,
        timeout=None,  # the session keeps time, for every transport
        limits=httpx2.Limits(keepalive_expiry=_IDLE_SECONDS),
    )

"""What the HTTP routes share."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request

from deskgate import limits
from deskgate.hub.port.refusals import Refusal, too_large

T = TypeVar("T")

_LARGEST_BODY = limits.MESSAGE_BYTES + 1024  # room for the envelope


def require(request: Request, *methods: str) -> None:
    if request.method not in methods:
        allowed = {"allow": ", ".join([*methods, "OPTIONS"])}
        raise Refusal(405, f"Use {' or '.join(methods)} here.", allowed)


def check_length(request: Request) -> None:
    if int(request.headers.get("content-length", 0)) > _LARGEST_BODY:
        raise too_large()


async def body_of(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_BODY:
            raise too_large()
    return bytes(body)


async def while_connected(request: Request, work: Coroutine[Any, Any, T]) -> T:
    """`work` is cancelled if the caller hangs up."""

    async def hangup() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    working, leaving = asyncio.create_task(work), asyncio.create_task(hangup())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if leaving.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()

"""The clipboard on any desktop: within a deadline, and never what was marked as secret."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import NamedTuple

from deskgate import limits
from deskgate.errors import CallError
from deskgate_capabilities.clipboard.backends import Backend
from deskgate_capabilities.clipboard.formats import Format, formats_among, is_secret
from deskgate_capabilities.images import LARGEST_IMAGE_BYTES

LARGEST_TEXT_BYTES = limits.LARGEST_RESULT_BYTES

_READ_SECONDS = 2.5
_WRITE_SECONDS = 8
_READ_ATTEMPTS = 3


class Clip(NamedTuple):
    offered: list[Format]
    format: Format = "text"
    type_name: str = ""
    content: bytes = b""


class Clipboard:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.holds_several_types = backend.holds_several_types
        # Some owners, xclip for one, drop a request that comes while they serve another.
        self._turn = asyncio.Lock()

    async def read(self, wanted: Format | None) -> Clip:
        """The clipboard in the wanted format, or else in its best one."""
        frozen = (
            "The program that holds the clipboard does not answer. "
            "Try again, or ask the person to copy it again."
        )
        async with self._turn_within(_READ_SECONDS, frozen):
            for _ in range(_READ_ATTEMPTS):
                if clip := await self._read_if_steady(wanted):
                    return clip
        raise CallError("conflict", "The clipboard kept changing while it was read. Try again.")

    async def write(self, contents: Mapping[str, bytes]) -> None:
        unconfirmed = (
            "The desktop did not confirm the copy, so the clipboard may hold something else. "
            "Try again, or give the person the content another way."
        )
        async with self._turn_within(_WRITE_SECONDS, unconfirmed):
            await self._backend.write(contents)

    async def _read_if_steady(self, wanted: Format | None) -> Clip | None:
        types = await self._types_unless_secret()
        offered = formats_among(types)
        format = wanted or next(iter(offered), "text")
        if not offered and format == "text":
            return Clip([])
        if format not in offered:
            raise _not_on_clipboard(format, list(offered))
        type_name = offered[format]
        most_bytes = LARGEST_IMAGE_BYTES if format == "image" else LARGEST_TEXT_BYTES
        content = await self._backend.read(type_name, most_bytes)
        # No desktop hands over the marker and the content in one step. So the marker is looked
        # for on both sides of the read, and text is read on both sides of that second look:
        # a password that came and went in between then shows as a change.
        if content is None or await self._types_unless_secret() != types:
            return None
        if format != "image" and await self._backend.read(type_name, most_bytes) != content:
            return None
        return Clip(list(offered), format, type_name, content)

    async def _types_unless_secret(self) -> list[str]:
        types = await self._backend.types()
        if is_secret(types):
            raise CallError(
                "denied",
                "The clipboard holds something that was marked as secret, such as a password, "
                "so it is withheld. Ask the person to copy what you need.",
            )
        return types

    @asynccontextmanager
    async def _turn_within(self, seconds: float, otherwise: str) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(seconds), self._turn:
                yield
        except TimeoutError:
            raise CallError("unavailable", otherwise) from None


def _not_on_clipboard(format: Format, offered: list[Format]) -> CallError:
    advice = (
        f"It can be read as: {', '.join(offered)}." if offered else "Ask the person to copy it."
    )
    return CallError("not_found", f"The clipboard holds no {format}. {advice}", formats=offered)

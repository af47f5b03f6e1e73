"""A short-lived connection to the D-Bus session bus. Import it on Linux only."""

from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from jeepney import (  # type: ignore[import-untyped]
    DBusAddress,
    DBusErrorResponse,
    HeaderFields,
    new_method_call,
)
from jeepney.io.asyncio import open_dbus_connection  # type: ignore[import-untyped]
from jeepney.wrappers import unwrap_msg  # type: ignore[import-untyped]

from deskgate.errors import DeskgateError


class BusError(DeskgateError):
    """The bus, or the service that was called on it, is absent or refused."""


class Bus:
    def __init__(self, connection: Any) -> None:
        self._connection = connection
        # A signal can overtake the reply that says which one to wait for.
        self._unread: deque[Any] = deque(maxlen=16)

    async def call(
        self,
        service: str,
        path: str,
        interface: str,
        method: str,
        signature: str | None = None,
        arguments: tuple[Any, ...] = (),
    ) -> Any:
        message = new_method_call(
            DBusAddress(path, service, interface), method, signature, arguments
        )
        serial = next(self._connection.outgoing_serial)
        await self._connection.send(message, serial=serial)
        while True:
            reply = await self._connection.receive()
            if reply.header.fields.get(HeaderFields.reply_serial) == serial:
                return unwrap_msg(reply)
            self._unread.append(reply)

    async def listen_for(self, rule: str) -> None:
        bus = "org.freedesktop.DBus"
        await self.call(bus, "/org/freedesktop/DBus", bus, "AddMatch", "s", (rule,))

    async def signal_from(self, path: str) -> Any:
        while True:
            message = self._unread.popleft() if self._unread else await self._connection.receive()
            if message.header.fields.get(HeaderFields.path) == path:
                return message.body


@asynccontextmanager
async def session_bus() -> AsyncIterator[Bus]:
    try:
        async with await open_dbus_connection("SESSION") as connection:
            yield Bus(connection)
    # jeepney has no error of its own for a missing or unusable address, or a refused login.
    except (OSError, EOFError, LookupError, RuntimeError, ValueError, DBusErrorResponse) as error:
        raise BusError(str(error)) from error

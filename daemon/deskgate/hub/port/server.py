"""The listening socket, and everything that lives as long as it does."""

import asyncio
import errno
import os
import socket

from deskgate.config import model
from deskgate.config.hub import address_of
from deskgate.errors import DeskgateError
from deskgate.hub.access import HubToken, HubTokens
from deskgate.hub.clients import Clients
from deskgate.hub.port import bounds
from deskgate.hub.port.admission import Admission
from deskgate.hub.port.routes import Routes
from deskgate.hub.port.switchboard import Switchboard
from deskgate.hub.port.tls import Tls
from deskgate.hub.port.wires import Wires
from deskgate.service import Service
from deskgate.system.open_files import allow_open_files
from deskgate.workers import in_worker

RENEWAL_SECONDS: float = 60


class Port:
    def __init__(
        self, service: Service, clients: Clients, tokens: HubTokens, address: model.Hub
    ) -> None:
        assert address.listen
        self.url = f"{'https' if address.tls_cert else 'http'}://{address.listen}"
        self._address = address
        self._host, self._number = address_of(address.listen)
        self._admission = Admission(tokens, self._host, lambda: service.config.hub.origins)
        self._board = Switchboard(clients, tokens, self._admission, lambda: service.client_id)
        self._routes = Routes(service, clients, self._board)
        self._wires = Wires(self._routes)
        self._server: asyncio.Server | None = None

    async def open(self) -> None:
        """Raises `DeskgateError`, and can then be tried again."""
        address, tls = self._address, None
        if address.tls_cert and address.tls_key:
            tls = self._admission.tls = await in_worker(Tls, address.tls_cert, address.tls_key)
        allow_open_files(2 * bounds.SOCKETS)
        try:
            # Not yet serving, so that a cancellation cannot come between binding and our knowing.
            self._server = await asyncio.get_running_loop().create_server(
                lambda: self._wires.new_protocol(tls.context if tls else None),
                self._host,
                self._number,
                backlog=bounds.CLIENTS,
                start_serving=False,
            )
            await self._server.start_serving()
        except (OSError, UnicodeError) as error:
            if self._server:
                self._server.close()
            raise DeskgateError(f"{address.listen} {_trouble_of(error)}") from None

    async def keep_open(self) -> None:
        """Until cancelled."""
        while tls := self._admission.tls:
            await asyncio.sleep(RENEWAL_SECONDS)
            await in_worker(tls.renew)
        await asyncio.Event().wait()

    def drop_unwelcome(self) -> None:
        self._board.drop_unwelcome()
        self._wires.cut(lambda wire: not self._admission.welcomes(wire.origin))

    def revoke(self, token: HubToken) -> None:
        for connection in self._board.connections():
            connection.revoke(token)
        self._wires.dismiss(lambda wire: wire.token == token)
        self._routes.mcp.revoke(token)

    def shut(self) -> None:
        """From now on nobody gets in, and no client is registered."""
        if self._server:
            self._server.close()
        self._board.shut()
        self._wires.is_shut = True
        self._wires.dismiss(lambda wire: wire.token is not None)

    async def close(self) -> None:
        self.shut()
        await self._routes.mcp.stop()
        await self._wires.close()


def _trouble_of(error: OSError | UnicodeError) -> str:
    if isinstance(error, socket.gaierror | UnicodeError) or not error.errno:
        return "is not an address of this computer. Check [hub] listen."
    if error.errno == errno.EADDRINUSE:
        return (
            "is in use, perhaps by another MDP server. Stop that or choose another port; "
            "the hub starts as soon as the port is free."
        )
    return f"cannot be listened on ({os.strerror(error.errno)}). Check [hub] listen."

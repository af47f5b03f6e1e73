"""Opens and closes the hub's port as the config says, and tells how it is doing."""

import asyncio
import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from deskgate.closing import Closing
from deskgate.config import model
from deskgate.errors import DeskgateError
from deskgate.extension import Extension
from deskgate.gate.endpoint import Capability
from deskgate.hub.access import HubTokens
from deskgate.hub.client_calls import client_calls
from deskgate.hub.clients import Clients
from deskgate.imports import imported
from deskgate.service import Service
from deskgate.status import HubClientStatus, HubStatus, Status
from deskgate.text import shortened
from deskgate.tokens import TokenError

if TYPE_CHECKING:
    from deskgate.hub.port.server import Port

log = logging.getLogger(__name__)

RETRY_SECONDS: float = 2
_GATHER_SECONDS = 0.1  # clients arrive in crowds, and each status lists them all


class Hub(Extension):
    def __init__(self, service: Service) -> None:
        super().__init__()
        self.clients = Clients()
        self.tokens = HubTokens(service.locations)
        self.clients.changed.add(lambda _: self._note_clients())
        self._service = service
        self._client_calls = client_calls(self.clients)
        self._address = model.Hub()  # the settings that take a new port
        self._port: Port | None = None
        self._serving: asyncio.Task[None] | None = None
        self._closing = Closing()
        self._status = HubStatus()
        self._token_problem: str | None = None
        self._listed: tuple[HubClientStatus, ...] | None = None
        self._gathering: asyncio.TimerHandle | None = None

    def apply(self, config: model.Config) -> None:
        hub = config.hub
        address = model.Hub(listen=hub.listen, tls_cert=hub.tls_cert, tls_key=hub.tls_key)
        if address != self._address:
            self._address = address
            self._close_port()
            self._status = HubStatus("starting" if hub.listen else "off")
            if hub.listen:
                self._load_tokens()
                self._serving = asyncio.create_task(self._serve(address))
        elif self._port:
            self._port.drop_unwelcome()

    def token_changed(self, name: str) -> None:
        self._load_tokens()

    def capabilities(self) -> Sequence[Capability]:
        return (self._client_calls,)

    def add_status(self, status: Status) -> Status:
        if self._status.state == "off":
            return status
        if self._listed is None:
            self._listed = tuple(
                HubClientStatus(
                    each.id, shortened(each.info.name), each.token, each.mode, len(each.paths)
                )
                for each in self.clients
            )
        problems = [f"hub: {each}" for each in (self._status.detail, self._token_problem) if each]
        return replace(
            status,
            hub=replace(self._status, clients=self._listed),
            problems=(*status.problems, *problems),
        )

    async def stop(self) -> None:
        self._close_port()
        await self._closing.ended()
        if self._gathering:
            self._gathering.cancel()

    def _close_port(self) -> None:
        if self._port:
            self._port.shut()
            self._port = None
        if self._serving:
            self._closing.cancel(self._serving)
            self._serving = None

    async def _serve(self, address: model.Hub) -> None:
        await self._closing.ended()
        await imported("deskgate.hub.port.server")
        from deskgate.hub.port.server import Port

        port = self._port = Port(self._service, self.clients, self.tokens, address)
        try:
            while True:
                try:
                    await port.open()
                    break
                except DeskgateError as error:
                    self._report(HubStatus("problem", detail=str(error)))
                    await asyncio.sleep(RETRY_SECONDS)
            self._report(HubStatus("listening", port.url))
            await port.keep_open()
        finally:
            await port.close()

    def _load_tokens(self) -> None:
        # On the loop, small as the file is: when the command returns, the change is in force.
        try:
            self.tokens.load()
            self._token_problem = None
        except TokenError as error:
            self._token_problem = str(error)
        for token in self.tokens.take_revoked():
            if self._port:
                self._port.revoke(token)
            self._service.dismiss(token.caller)
            self._client_calls.forget_tickets(token)

    def _report(self, status: HubStatus) -> None:
        if status != self._status:
            log.info("Hub: %s. %s", status.state, status.detail or status.url)
            self._status = status
            self.status_changed.tell(None)

    def _note_clients(self) -> None:
        self._listed = None
        if self._gathering is None:
            self._gathering = asyncio.get_running_loop().call_later(_GATHER_SECONDS, self._tell)

    def _tell(self) -> None:
        self._gathering = None
        self.status_changed.tell(None)

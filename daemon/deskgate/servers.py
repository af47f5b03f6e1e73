"""Keeps one MDP client for each server in the config."""

import asyncio
import logging
import socket
import sys
from collections.abc import Callable

from deskgate import __version__
from deskgate.catalog import Auth, Catalog
from deskgate.closing import Closing
from deskgate.config.model import Config, Server
from deskgate.mdp import ClientInfo, ConnectionEvent, MdpClient
from deskgate.status import ServerStatus
from deskgate.tokens import TokenError, Tokens

log = logging.getLogger(__name__)

KEYRING_RETRY_SECONDS: float = 2


def own_info(client_id: str) -> ClientInfo:
    return ClientInfo(
        id=client_id,
        name="Deskgate",
        description="A person's computer, behind their approval. Read /skill.md first.",
        version=__version__,
        platform=sys.platform,
    )


class Servers:
    def __init__(
        self, catalog: Catalog, tokens: Tokens, id_suffix: str, on_change: Callable[[], None]
    ) -> None:
        self._catalog = catalog
        self._tokens = tokens
        self._default_id = f"deskgate-{socket.gethostname()}{id_suffix}"
        self._on_change = on_change
        self._links: dict[str, _Link] = {}
        self._closing = Closing()

    def statuses(self) -> tuple[ServerStatus, ...]:
        return tuple(link.status for link in self._links.values())

    def client_id(self, config: Config) -> str:
        return config.client.id or self._default_id

    def apply(self, config: Config) -> None:
        """Connect, drop and reconnect only the servers whose settings changed."""
        client_id = self.client_id(config)
        for name, link in list(self._links.items()):
            if (link.server, link.client_id) != (config.servers.get(name), client_id):
                self._drop(name)
        for name, server in config.servers.items():
            if name not in self._links:
                self._add(name, server, client_id)

    def token_changed(self, token: str) -> None:
        for name, link in list(self._links.items()):
            if link.server.token == token:
                self._drop(name)
                self._add(name, link.server, link.client_id)

    def sync_catalog(self) -> None:
        for link in self._links.values():
            link.catalog_changed.set()

    async def stop(self) -> None:
        self.apply(Config())
        await self._closing.ended()

    def _add(self, name: str, server: Server, client_id: str) -> None:
        link = self._links[name] = _Link(name, server, client_id, self._on_change)
        link.task = asyncio.create_task(link.run(self._catalog, self._tokens, self._closing))

    def _drop(self, name: str) -> None:
        self._closing.cancel(self._links.pop(name).task)


class _Link:
    task: asyncio.Task[None]

    def __init__(
        self, name: str, server: Server, client_id: str, on_change: Callable[[], None]
    ) -> None:
        self.server = server
        self.client_id = client_id
        self.status = ServerStatus(name, server.url, "connecting")
        self.catalog_changed = asyncio.Event()
        self._on_change = on_change

    async def run(self, catalog: Catalog, tokens: Tokens, closing: Closing) -> None:
        # A late goodbye from the connection that this one replaces would unregister both.
        await closing.ended()
        server = self.server
        client = MdpClient(
            server.url,
            own_info(self.client_id),
            auth=await self._auth(tokens),
            ca_file=server.ca_file,
            allow_plaintext=server.allow_plaintext,
            allow_other_user=server.allow_other_user,
            catalog=catalog,
            caller=f"mdp:{self.status.name}",
            hold_seconds=server.hold_seconds,
            on_event=self._note_event,
        )
        client.start()
        try:
            while True:
                await self.catalog_changed.wait()
                self.catalog_changed.clear()
                await client.sync_catalog()
        finally:
            await client.disconnect()

    async def _auth(self, tokens: Tokens) -> Auth | None:
        while self.server.token:
            try:
                return Auth(scheme="Bearer", token=await tokens.get(self.server.token))
            except TokenError as error:
                self._report("problem", str(error))
                await asyncio.sleep(KEYRING_RETRY_SECONDS)
        return None

    def _note_event(self, event: ConnectionEvent) -> None:
        # Each retry is "connecting" for an instant, which would make the tray flicker.
        if event.state not in ("connecting", "stopped"):
            self._report(event.state, event.detail)

    def _report(self, state: str, detail: str) -> None:
        status = ServerStatus(self.status.name, self.status.url, state, detail)
        if status != self.status:
            log.info("Server %s: %s. %s", status.name, state, detail)
            self.status = status
            self._on_change()

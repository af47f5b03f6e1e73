"""The real hub as the server for a client under test, with a record of what it was sent."""

import json
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from unittest.mock import patch

import msgspec
from starlette.datastructures import Headers

from deskgate.hub.port import server
from deskgate.hub.port.connection import Farewell
from deskgate.hub.port.wires import Wires
from deskgate.mdp import Auth
from tests.support.hub import running_hub
from tests.support.mdp_grammar import check_message
from tests.support.waiting import eventually


class WatchedHub:
    """On leaving, it checks that the reference server would have accepted every message too."""

    def __init__(self, transport="ws", *, tls=False):
        self.transport = transport
        self.requests = []  # (method, path, headers)
        self.cookies = []  # that it has set
        self.messages = []
        self._tls = tls

    async def __aenter__(self):
        async with AsyncExitStack() as cleanup:
            home = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
            with patch.object(server, "Wires", self._watched_wires):
                self.hub = await cleanup.enter_async_context(running_hub(home, tls=self._tls))
            self._cleanup = cleanup.pop_all()
        self.url, self.port = self.hub.url(self.transport), self.hub.port
        self.token = self.hub.token()
        self.auth = Auth(token=self.token)
        return self

    async def __aexit__(self, *_):
        await self._cleanup.aclose()
        for message in self.messages:
            check_message(message)

    @property
    def clients(self):
        """Their descriptors, by id."""
        return {
            each.id: msgspec.to_builtins(each.info) | {"paths": msgspec.to_builtins(each.paths)}
            for each in self.hub.clients
        }

    @property
    def registrations(self):
        return [each for each in self.messages if each["type"] == "registerClient"]

    @property
    def catalog_updates(self):
        return [each for each in self.messages if each["type"] == "updateClientCatalog"]

    @property
    def authorizations(self):
        return [each["authorization"] for _, _, each in self.requests if "authorization" in each]

    async def start(self):
        with patch.object(server, "Wires", self._watched_wires):
            await self.hub.configure(listen=f"127.0.0.1:{self.port}")
            await self.hub.reaches("listening")

    async def stop(self):
        await self.hub.configure(listen=None)

    def drop(self):
        """Cut every connection without a word, as a crash would."""
        self._wires.cut(lambda _: True)
        for client in self.hub.clients:
            client.link.close(Farewell(1001))

    async def call(self, method, path, query=None, body=None, *, headers=None, auth=None):
        """The latest client's result, past the hub's gate. Unknown paths are sent too."""
        *_, client = await eventually(lambda: list(self.hub.clients), "a client to register")
        return msgspec.to_builtins(
            await client.call(method, path, None, query, body, headers, auth)
        )

    def _watched_wires(self, routes):
        async def watch(scope, receive, send):
            self.requests.append((scope.get("method"), scope["path"], Headers(scope=scope)))
            body = bytearray()

            async def receive_and_note():
                event = await receive()
                if event["type"] == "websocket.receive":
                    self.messages.append(json.loads(event["text"]))
                elif event["type"] == "http.request" and scope["path"].endswith("/send"):
                    body.extend(event["body"])
                    if not event["more_body"]:
                        self.messages.append(json.loads(body)["message"])
                return event

            async def send_and_note(event):
                if cookie := dict(event.get("headers", ())).get(b"set-cookie"):
                    self.cookies.append(cookie.decode().partition(";")[0])
                await send(event)

            await routes(scope, receive_and_note, send_and_note)

        self._wires = Wires(watch)
        return self._wires

"""A real service with its hub on a free loopback port, and clients to connect to it."""

import json
import ssl
from contextlib import AsyncExitStack, asynccontextmanager

import httpx2
import pytest
import trustme
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from deskgate.hub.extension import Hub
from deskgate.mdp import Auth, ClientInfo, MdpClient
from tests.support.gate import running
from tests.support.hub_app import free_port
from tests.support.waiting import eventually

PAGE = "http://localhost:5173"


def certificate(folder, *names):
    """The [hub] settings for a new certificate, and the file of the authority that signed it."""
    authority = trustme.CA()
    issued = authority.issue_cert(*(names or ("127.0.0.1", "localhost")))
    issued.cert_chain_pems[0].write_to_path(folder / "cert.pem")
    issued.private_key_pem.write_to_path(folder / "key.pem")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    settings = {"tls_cert": str(folder / "cert.pem"), "tls_key": str(folder / "key.pem")}
    return settings, folder / "ca.pem"


def registration(client_id, token=None, paths=None):
    """As JSON text. By default it offers POST /echo."""
    paths = [endpoint("/echo")] if paths is None else paths
    client = {"id": client_id, "name": client_id, "paths": paths}
    auth = {"auth": {"token": token}} if token else {}
    return json.dumps({"type": "registerClient", "client": client, **auth})


def endpoint(path, method="POST", **fields):
    return {"type": "endpoint", "path": path, "method": method, **fields}


async def echo(invocation):
    return {"body": invocation.body, "query": invocation.queries, "params": invocation.params}


class RunningHub:
    """What it opens is closed with it."""

    def __init__(self, harness, cleanup, ca_file):
        self.harness = harness
        self.service = harness.service
        self.extension = self.service.extension(Hub)
        self.clients = self.extension.clients
        self.port = free_port()
        self.ca_file = ca_file
        self._cleanup = cleanup
        self._settings = {}

    def url(self, scheme="http"):
        return f"{scheme}{'s' if self.ca_file else ''}://127.0.0.1:{self.port}"

    async def configure(self, more="", **settings):
        """Changes keys of [hub]; None removes one. `more` is the rest of the file."""
        self._settings = {"listen": f"127.0.0.1:{self.port}", **self._settings, **settings}
        lines = [f"{k} = {json.dumps(v)}" for k, v in self._settings.items() if v is not None]
        await self.harness.configure("\n".join(["[hub]", *lines, more]))

    async def reaches(self, state):
        await eventually(lambda: self.service.status().hub.state == state, f"a {state} hub")
        return self.service.status()

    def token(self, name="guest", *, call=False):
        token = self.extension.tokens.create(name, call)
        self.service.token_changed(name)
        return token

    def revoke(self, name):
        self.extension.tokens.remove(name)
        self.service.token_changed(name)

    def client(self, client_id, token, scheme="ws", **options):
        """Not yet connected. It offers POST /echo."""
        options = {"reconnect": False, "ca_file": self.ca_file, **options}
        auth = Auth(token=token) if token else None
        client = MdpClient(self.url(scheme), ClientInfo(client_id, "Test"), auth=auth, **options)
        client.expose("/echo", echo, method="POST")
        self._cleanup.push_async_callback(client.disconnect)
        return client

    async def socket(self, path="/", **options):
        """A bare WebSocket."""
        tls = {"ssl": self.tls_context()} if self.ca_file else {}
        opened = await connect(self.url("ws") + path, proxy=None, max_size=None, **tls, **options)
        self._cleanup.callback(opened.transport.abort)
        return opened

    async def registered(self, client_id, token, paths=None, **options):
        """A bare WebSocket whose registration has been accepted."""
        opened = await self.socket(**options)
        await opened.send(registration(client_id, token, paths))
        await opened.send('{"type": "ping", "timestamp": 1}')
        assert json.loads(await opened.recv()) == {"type": "pong", "timestamp": 1}
        return opened

    def http(self, token=None, **headers):
        headers |= {"authorization": f"Bearer {token}"} if token else {}
        client = httpx2.AsyncClient(
            base_url=self.url(),
            headers=headers,
            verify=self.tls_context(),
            trust_env=False,
            timeout=30,
        )
        self._cleanup.push_async_callback(client.aclose)
        return client

    def tls_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if self.ca_file:
            context.load_verify_locations(self.ca_file)
        return context


@asynccontextmanager
async def running_hub(home, capabilities=lambda _: [], *, tls=False, more="", **settings):
    """`settings` are keys of [hub]."""
    for_tls, ca_file = certificate(home) if tls else ({}, None)
    async with (
        running(home, capabilities, extensions=lambda service: [Hub(service)]) as harness,
        AsyncExitStack() as cleanup,
    ):
        hub = RunningHub(harness, cleanup, ca_file)
        await hub.configure(more, **for_tls, **settings)
        await hub.reaches("listening")
        yield hub


@pytest.fixture(name="hub")
async def hub_fixture(tmp_path, caplog):
    """Allows calls to clients, and pages from `PAGE`. Nothing may go wrong behind the scenes."""
    async with running_hub(tmp_path, call="allow", origins=[PAGE]) as hub:
        yield hub
    assert not [each for each in caplog.get_records("call") if each.levelname == "ERROR"]


async def closing_of(opened):
    """The close frame that the hub sends, whatever comes before it."""
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            await opened.recv()
    return closed.value.rcvd

import pytest

from deskgate.mdp import ClientInfo, MdpClient, Reconnect
from tests.support.scripted_peer import ScriptedPeer
from tests.support.systems import WINE
from tests.support.waiting import eventually
from tests.support.watched_hub import WatchedHub


class WatchedClient(MdpClient):
    """A client that echoes at POST /echo and keeps its events."""

    def __init__(self, url, info=None, **options):
        self.events = []
        options.setdefault("reconnect", Reconnect(initial_delay=0.01, max_delay=0.05))
        options.setdefault("on_event", self.events.append)
        options.setdefault("allow_other_user", WINE)  # it does not say who owns a connection
        super().__init__(url, info or ClientInfo("one", "One"), **options)
        self.expose("/echo", echo, method="POST")

    def seen(self, state):
        return [event for event in self.events if event.state == state]

    async def reaches(self, state, times=1):
        await eventually(lambda: len(self.seen(state)) >= times, state)
        return self.seen(state)[times - 1]


async def echo(invocation):
    return invocation.body


@pytest.fixture(params=["ws", "http"])
def scheme(request):
    return request.param


@pytest.fixture
async def server(scheme):
    async with WatchedHub(scheme) as server:
        yield server


@pytest.fixture
async def peer(scheme):
    async with ScriptedPeer(scheme) as peer:
        yield peer


@pytest.fixture
async def started():
    """Starts clients, for a URL or with a server's token, and stops them after the test."""
    clients = []

    def start(server, info=None, **options):
        url = getattr(server, "url", server)
        options.setdefault("auth", getattr(server, "auth", None))
        clients.append(WatchedClient(url, info, **options))
        clients[-1].start()
        return clients[-1]

    yield start
    for client in clients:
        await client.disconnect()


@pytest.fixture
async def client(server, started):
    client = started(server)
    await client.reaches("connected")
    return client


@pytest.fixture
async def peers_client(peer, started):
    client = started(peer)
    await client.reaches("connected")
    return client

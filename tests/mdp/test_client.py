import asyncio
import json
import subprocess
import sys

import pytest

from deskgate.mdp import Auth, ClientInfo, MdpClient, Offline, Reconnect
from deskgate.mdp.dialer import Dialer
from deskgate.mdp.http import twin_answers
from tests.support.gate import refusal
from tests.support.systems import WINE, needs_port_owners
from tests.support.waiting import eventually

INFO = ClientInfo("one", "One")


def paths(server):
    return [each["path"] for each in server.clients.get("one", {}).get("paths", [])]


def expose_a_hang(client):
    """Returns the events that are set when GET /hang begins, and when it is cancelled."""
    began, cancelled = asyncio.Event(), asyncio.Event()

    async def hang(_):
        began.set()
        try:
            await asyncio.Future()
        finally:
            cancelled.set()

    client.expose("/hang", hang, method="GET")
    return began, cancelled


@needs_port_owners
async def test_async_with_registers_and_leaves(server):
    events = []
    client = MdpClient(server.url, INFO, auth=server.auth, on_event=events.append)
    client.expose("/skill.md", "Hello.")
    async with client:
        skill = {"type": "skill", "path": "/skill.md", "description": "Hello."}
        assert server.clients == {
            "one": {
                "id": "one",
                "name": "One",
                "paths": [{**skill, "contentType": "text/markdown"}],
            }
        }
    assert server.messages[-1] == {"type": "unregisterClient", "clientId": "one"}
    assert [event.state for event in events] == ["connecting", "connected", "stopped"]
    async with client:
        assert (await server.call("GET", "/skill.md"))["data"] == "Hello."


async def test_connect_raises_and_stops_without_a_server(server):
    await server.stop()
    client = MdpClient(server.url, INFO)
    with pytest.raises(Offline):
        await client.connect()
    assert client.status.state == "stopped"


async def test_register_applies_overrides_for_good(server, client):
    await client.register(name="Renamed", metadata={"a": 1})
    assert server.clients["one"]["name"] == client.describe().name == "Renamed"
    server.drop()
    await client.reaches("connected", 2)
    assert server.clients["one"]["metadata"] == {"a": 1}


async def test_concurrent_syncs_end_at_the_latest_catalog(server, client):
    async def add(number):
        client.expose(f"/n{number}", print, method="GET")
        await client.sync_catalog()

    client.unexpose("/echo")
    await asyncio.gather(*map(add, range(10)))
    await eventually(lambda: len(server.catalog_updates) == 10)
    assert paths(server) == [f"/n{number}" for number in range(10)]


async def test_a_change_during_registration_is_not_lost(peer, started):
    peer.awake.clear()
    client = started(peer)
    await eventually(lambda: client._session)
    await asyncio.sleep(0.02)
    client.expose("/late", print, method="GET")
    await client.sync_catalog()
    assert not client.seen("connected")
    peer.awake.set()
    [update] = await eventually(lambda: peer.heard("updateClientCatalog"))
    assert "/late" in [each["path"] for each in update["paths"]]


async def test_it_waits_for_a_server_and_survives_its_restart(server, started):
    await server.stop()
    client = started(server)
    first = await client.reaches("offline")
    assert (first.attempt, first.delay) == (1, 0)
    for round_ in (1, 2):
        client.expose(f"/new{round_}", print, method="GET")
        await client.sync_catalog()
        await server.start()
        await client.reaches("connected", round_)
        assert f"/new{round_}" in paths(server)
        await server.stop()
        await eventually(lambda: client.status.state == "offline")
    assert not client.seen("problem") and not server.catalog_updates


async def test_a_drop_cancels_calls(server, client):
    began, cancelled = expose_a_hang(client)
    call = asyncio.create_task(server.call("GET", "/hang"))
    await began.wait()
    server.drop()
    await refusal(call, "offline")
    await eventually(cancelled.is_set)
    assert (await server.call("POST", "/echo"))["ok"]


async def test_disconnect_ends_calls_although_the_server_hangs(peer, peers_client):
    began, cancelled = expose_a_hang(peers_client)
    call = {"requestId": "r", "clientId": "one", "method": "GET", "path": "/hang"}
    peer.send(json.dumps({"type": "callClient", **call}).encode())
    await began.wait()
    peer.awake.clear()
    await peers_client.disconnect()
    assert cancelled.is_set() and peers_client.status.state == "stopped"


async def test_disconnect_at_any_moment_leaves_nothing_running(server, started):
    before = asyncio.all_tasks()
    for pause in (None, 0, 0.001, 0.002, 0.004, 0.008, 0.016):
        client = started(server)
        if pause is not None:
            await asyncio.sleep(pause)
        await client.disconnect()
        assert client.events[-1].state == "stopped"
    await server.stop()
    await eventually(lambda: not asyncio.all_tasks() - before)


async def test_a_silent_server_is_given_up(peer, started):
    client = started(peer, reconnect=Reconnect(ping_interval=0.02, timeout=0.5))
    await eventually(lambda: len(peer.heard("ping")) > 3)
    connections = len(client.seen("connected"))
    peer.awake.clear()
    await eventually(lambda: "does not answer" in client.status.detail)
    peer.awake.set()
    await client.reaches("connected", connections + 1)


async def test_a_rejected_registration_is_a_problem_and_never_connected(server, started):
    client = started(server, ClientInfo(server.hub.service.client_id, "An impostor"))
    assert "rejected" in (await client.reaches("problem", 2)).detail
    assert not client.seen("connected")


async def test_a_description_that_cannot_be_sent_is_a_problem(server, started):
    client = started(server, ClientInfo("one", "One", metadata={"a": object()}))
    assert "cannot be sent" in (await client.reaches("problem")).detail


async def test_accept_and_drop_backs_off(scheme, started):
    async with await asyncio.start_server(lambda _, w: w.close(), "127.0.0.1", 0) as listener:
        client = started(f"{scheme}://127.0.0.1:{listener.sockets[0].getsockname()[1]}")
        assert (await client.reaches("offline", 4)).delay > 0.01
    assert not client.seen("problem")


@pytest.mark.parametrize(("reconnect", "tries"), [(False, 1), (Reconnect(max_attempts=1), 2)])
async def test_retrying_can_be_limited(server, started, reconnect, tries):
    await server.stop()
    client = started(server, reconnect=reconnect)
    await client.reaches("stopped")
    assert len(client.seen("offline")) == tries


async def test_twins_settle_and_the_evicted_one_returns_when_alone(server, started):
    twins = []
    for _ in range(2):
        twins.append(started(server, reconnect=Reconnect(evicted_delay=0.02)))
        await twins[-1].reaches("connected")
    [evicted] = await eventually(lambda: [each for each in twins if len(each.seen("problem")) > 2])
    assert "same id" in evicted.status.detail
    assert len(server.registrations) == (2 if server.transport == "ws" else 4)
    twins.remove(evicted)
    assert twins[0].status.state == "connected"
    await twins[0].disconnect()
    await eventually(lambda: evicted.status.state == "connected")


@pytest.mark.parametrize("scheme", ["http"])
@pytest.mark.parametrize(
    ("answer", "is_twin"),
    [("200 OK", True), ("404 Not Found", False), ("200 OK\r\nContent-Type: text/html", False)],
)
async def test_on_another_server_a_twin_is_known_by_its_skill(peer, answer, is_twin):
    peer.answers["/skills/one/notes"] = answer
    client = MdpClient(peer.url, INFO)
    client.expose("/notes/skill.md", "Notes.")
    dialer = Dialer(peer.url, allow_other_user=WINE)
    assert await twin_answers(dialer, None, client.describe()) == is_twin


async def test_a_failing_listener_does_not_stop_the_client(server, started, caplog):
    started(server, on_event=lambda _: 1 / 0)
    assert (await server.call("POST", "/echo"))["ok"]
    assert "on_event" in caplog.text


class MemoryTransport:
    def __init__(self):
        self.incoming, self.sent = asyncio.Queue(), []
        self.receive = self.incoming.get

    async def connect(self, auth):
        self.auth = auth

    async def send(self, message):
        self.sent.append(message := json.loads(message))
        if message["type"] == "ping":
            self.incoming.put_nowait(json.dumps({**message, "type": "pong"}))
        elif message["type"] == "pong":
            await asyncio.Future()  # a server that has stopped reading

    async def close(self):
        self.sent.append("closed")


async def test_the_transport_can_be_replaced():
    transport = MemoryTransport()
    async with MdpClient("memory:", INFO, auth=Auth(token="t"), transport=transport):
        assert transport.auth.token == transport.sent[0]["auth"]["token"] == "t"
    assert transport.sent[-1] == "closed"


async def test_reading_stops_while_answers_pile_up():
    transport = MemoryTransport()
    async with MdpClient("memory:", INFO, transport=transport):
        for _ in range(2000):
            transport.incoming.put_nowait('{"type":"ping","timestamp":1}')
        await eventually(lambda: len(transport.sent) > 500)
        await asyncio.sleep(0.02)
        assert transport.incoming.qsize() > 1400


def test_importing_leaves_the_http_stack_unloaded():
    script = "import sys, deskgate.mdp; print({'httpx2', 'anyio'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"

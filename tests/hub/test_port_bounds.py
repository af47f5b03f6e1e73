"""The port's limits, and that one client's trouble is nobody else's."""

import asyncio
import json
from contextlib import suppress

import pytest

from deskgate import limits
from deskgate.errors import CallError
from deskgate.hub.port import bounds
from tests.support.hub import (
    closing_of,
    endpoint,
    hub_fixture,  # noqa: F401
    registration,
    running_hub,
)
from tests.support.waiting import PATIENCE, eventually


async def until_cut(reader):
    with suppress(ConnectionError):
        await reader.read()


async def test_500_clients_fit_and_are_told_of_in_few_statuses(hub):
    token, statuses = hub.token(), []
    hub.service.status_listeners.add(statuses.append)
    await asyncio.gather(*(hub.registered(f"c{n}", token) for n in range(500)))
    await eventually(lambda: statuses and len(statuses[-1].hub.clients) == 500)
    assert len(statuses) < 100
    one_more = await hub.socket()
    await one_more.send(registration("late", token))
    assert (await closing_of(one_more)).code == 1013
    await hub.registered("c7", token)  # replacing takes no new place


async def test_5000_paths_fit_and_no_more(hub):
    paths = [endpoint(f"/p{n}") for n in range(5001)]
    opened = await hub.registered("big", hub.token(), paths[:-1])
    assert hub.clients.get("big").find("POST", "/p4999")
    await opened.send(
        json.dumps({"type": "updateClientCatalog", "clientId": "big", "paths": paths})
    )
    assert "5,000" in (await closing_of(opened)).reason


async def test_catalogs_are_bounded_in_depth_and_in_all(hub, monkeypatch):
    monkeypatch.setattr(bounds, "CATALOG_BYTES_IN_ALL", 3000)
    token, wordy = hub.token(), [endpoint("/a", description="x" * 2000)]
    deep = [endpoint("/a", inputSchema=json.loads('{"a":' * 70 + "1" + "}" * 70))]
    first = await hub.registered("first", token, wordy)
    for paths, why in ((wordy, "no room"), (deep, "nests")):
        opened = await hub.socket()
        await opened.send(registration("second", token, paths))
        assert why in (await closing_of(opened)).reason
    await first.close()
    await eventually(lambda: not hub.clients)
    await hub.registered("second", token, wordy)


async def test_a_message_over_the_limit_is_refused(hub):
    token, too_much = hub.token(), b" " * (limits.MESSAGE_BYTES + 2048)
    opened = await hub.registered("big", token)
    await asyncio.gather(opened.send(too_much, text=True), return_exceptions=True)
    await eventually(lambda: not hub.clients)

    async def in_chunks():
        yield too_much

    http = hub.http(token)
    session = (await http.post("/mdp/http-loop/connect")).json()
    for content in (too_much, in_chunks()):
        response = await http.post("/mdp/http-loop/send", params=session, content=content)
        assert response.status_code == 413


async def test_connections_that_never_register_have_a_deadline(hub, monkeypatch):
    token = hub.token()
    kept = hub.client("kept", token, "http")
    await kept.connect()
    await hub.registered("kept-too", token)
    monkeypatch.setattr(bounds, "REGISTER_SECONDS", 0.3)
    http = hub.http(token)
    session = (await http.post("/mdp/http-loop/connect")).json()
    assert "registerClient" in (await closing_of(await hub.socket())).reason
    assert (await http.get("/mdp/http-loop/poll", params=session)).status_code == 404

    monkeypatch.setattr(bounds, "STRANGER_SECONDS", 0.05)
    for beginning in (b"", b"GET /mdp/meta HTTP/1.1\r\nHost: loc"):
        reader, writer = await asyncio.open_connection("127.0.0.1", hub.port)
        writer.write(beginning)
        await until_cut(reader)
        writer.close()
    assert len(hub.clients) == 2


async def test_a_poll_that_began_before_registering_outlives_a_strangers_time(hub, monkeypatch):
    monkeypatch.setattr(bounds, "STRANGER_SECONDS", 1)
    token, poller = hub.token(), hub.http()
    session = (await poller.post("/mdp/http-loop/connect")).json()
    polling = asyncio.create_task(
        poller.get("/mdp/http-loop/poll", params=session | {"waitMs": 1200})
    )
    message = {"message": json.loads(registration("page", token))}
    await hub.http().post("/mdp/http-loop/send", params=session, json=message)
    assert (await polling).status_code == 204


@pytest.mark.parametrize("bound", ["STRANGERS", "UNREGISTERED"])
async def test_squatters_keep_nobody_out(hub, monkeypatch, bound):
    monkeypatch.setattr(bounds, bound, 3)
    monkeypatch.setattr(bounds, "STRANGER_SECONDS", 600)
    monkeypatch.setattr(bounds, "REGISTER_SECONDS", 600)
    squatters = [await hub.socket() for _ in range(3)]
    await hub.registered("welcome", hub.token())
    await closing_of(squatters[0])


async def test_sockets_that_never_begin_tls_are_strangers_too(tmp_path, monkeypatch):
    monkeypatch.setattr(bounds, "STRANGERS", 3)
    monkeypatch.setattr(bounds, "STRANGER_SECONDS", 600)
    async with running_hub(tmp_path, tls=True) as hub:
        squatters = [await asyncio.open_connection("127.0.0.1", hub.port) for _ in range(3)]
        await hub.registered("welcome", hub.token())
        await asyncio.wait_for(until_cut(squatters[0][0]), PATIENCE)
    for reader, writer in squatters:  # nor do they outlast the port
        await asyncio.wait_for(until_cut(reader), PATIENCE)
        writer.close()


async def test_strangers_share_a_budget_of_bytes(hub, monkeypatch):
    monkeypatch.setattr(bounds, "STRANGER_BYTES_IN_ALL", 100_000)
    monkeypatch.setattr(bounds, "STRANGER_SECONDS", 600)
    quiet = await hub.socket()
    reader, writer = await asyncio.open_connection("127.0.0.1", hub.port)
    writer.write(b"POST /mdp/auth HTTP/1.1\r\nHost: localhost\r\nContent-Length: 900000\r\n\r\n")
    writer.write(b" " * 200_000)
    await until_cut(reader)
    writer.close()
    await quiet.send(registration("quiet", hub.token()))
    await eventually(lambda: hub.clients.get("quiet"))


async def test_a_client_that_does_not_read_delays_nobody(hub):
    token = hub.token()
    stuck = await hub.registered("stuck", token)
    stuck.transport.pause_reading()
    await hub.client("well", token).connect()
    body, client = "x" * 8_000_000, hub.clients.get("stuck")
    calls = [asyncio.create_task(client.call("POST", "/echo", body=body)) for _ in range(8)]
    assert (await hub.clients.get("well").call("POST", "/echo", body=1)).data["body"] == 1
    hub.revoke("guest")
    errors = await asyncio.gather(*calls, return_exceptions=True)
    assert all(isinstance(each, CallError) for each in errors)
    assert [each.reason for each in errors] == ["offline"] * 4 + ["busy"] * 4

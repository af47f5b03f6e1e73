import asyncio

import pytest

from tests.support.gate import refusal, running
from tests.support.ledger import Ledger
from tests.support.mdp_server import MdpServer
from tests.support.systems import needs_port_owners
from tests.support.waiting import eventually


def servers(**urls):
    return "".join(f'[servers.{name}]\nurl = "{url}"\n' for name, url in urls.items())


def paths(server):
    return {path["path"] for client in server.clients.values() for path in client["paths"]}


@pytest.mark.parametrize("transport", ["ws", "http"])
@needs_port_owners
async def test_an_approval_slower_than_the_hold(home, transport):
    ledger = Ledger()
    async with MdpServer(transport=transport) as server:
        config = servers(work=server.url) + "hold_seconds = 0.1"
        async with running(home, ledger.capabilities, config) as gate:
            await eventually(lambda: gate.service.status().state == "connected")
            error = (await server.call("POST", "/ledger/append", body={"text": "x"}))["error"]
            assert (error["code"], error["details"]["reason"]) == ("not_ready", "approval_pending")
            assert (await gate.answer()).question.caller == "mdp:work"
            ticket = {"ticket": error["details"]["ticket"]}
            while not (answer := await server.call("POST", "/calls/wait", query=ticket))["ok"]:
                assert answer["error"]["details"]["reason"] == "running"
    assert (answer["data"], ledger.entries) == ({"text": "x"}, ["x"])


@needs_port_owners
async def test_a_change_syncs_every_server_and_reconnects_only_what_changed(home):
    async with MdpServer() as one, MdpServer(transport="http") as two, MdpServer() as three:
        config = servers(one=one.url, two=two.url)
        async with running(home, Ledger().capabilities, config) as gate:
            await eventually(lambda: all("/ledger/read" in paths(each) for each in (one, two)))
            await gate.configure(config + '[clipboard]\nread = "allow"')
            await gate.configure(config + '[clipboard]\nread = "deny"')
            await eventually(lambda: all("/ledger/read" not in paths(each) for each in (one, two)))
            assert len(one.catalog_updates) == len(two.catalog_updates) == 1

            await gate.configure(servers(one=one.url, two=three.url))
            await eventually(lambda: three.clients and not two.clients)
            assert len(one.registrations) == 1
        await eventually(lambda: not one.clients and not three.clients)


@needs_port_owners
async def test_a_dropped_connection_withdraws_its_prompt(home):
    async with (
        MdpServer() as server,
        running(home, Ledger().capabilities, servers(work=server.url)) as gate,
    ):
        await eventually(lambda: server.clients)
        call = asyncio.create_task(server.call("POST", "/ledger/append", body={"text": "x"}))
        await gate.prompt()
        await server.drop()
        await eventually(lambda: not gate.person.prompts)
        call.cancel()
        await eventually(lambda: len(server.registrations) == 2)


@needs_port_owners
async def test_separate_instances_have_their_own_client_ids(home):
    async with MdpServer() as server:
        config = servers(work=server.url)
        async with (
            running(home / "a", Ledger().capabilities, config),
            running(home / "b", Ledger().capabilities, config),
        ):
            await eventually(lambda: len(server.clients) == 2)
            assert all(name.startswith("deskgate-") for name in server.clients)


async def test_prompts_and_grants_go_with_their_server(home):
    async with (
        MdpServer() as first,
        MdpServer() as second,
        running(home, Ledger().capabilities, servers(work=first.url)) as gate,
    ):
        read = gate.call("GET", "/ledger/read", caller="mdp:work")
        await gate.answer(duration="until quit")
        await read
        write = gate.call("POST", "/ledger/append", text="x", caller="mdp:work")
        await gate.prompt()
        await gate.configure(servers(work=second.url))
        await refusal(write, "offline")
        read = gate.call("GET", "/ledger/read", caller="mdp:work")
        await gate.answer(allow=False)
        await refusal(read, "denied")

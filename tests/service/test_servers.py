import asyncio

import pytest

from tests.support.gate import refusal, running
from tests.support.ledger import Ledger
from tests.support.systems import needs_port_owners
from tests.support.waiting import eventually
from tests.support.watched_hub import WatchedHub


@pytest.fixture
def servers(monkeypatch):
    """Writes the config for hubs, and stands in for the keyring that has their tokens."""
    tokens = {}

    async def from_the_keyring(_, name):
        return tokens[name]

    def config_for(**hubs):
        tokens.update({f"port-{hub.port}": hub.token for hub in hubs.values()})
        return "".join(
            f'[servers.{name}]\nurl = "{hub.url}"\ntoken = "port-{hub.port}"\n'
            for name, hub in hubs.items()
        )

    monkeypatch.setattr("deskgate.tokens.Tokens.get", from_the_keyring)
    return config_for


def paths(server):
    return {path["path"] for client in server.clients.values() for path in client["paths"]}


@pytest.mark.parametrize("transport", ["ws", "http"])
@needs_port_owners
async def test_an_approval_slower_than_the_hold(home, servers, transport):
    ledger = Ledger()
    async with WatchedHub(transport) as server:
        config = servers(work=server) + "hold_seconds = 0.1"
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
async def test_a_change_syncs_every_server_and_reconnects_only_what_changed(home, servers):
    async with WatchedHub() as one, WatchedHub("http") as two, WatchedHub() as three:
        config = servers(one=one, two=two)
        async with running(home, Ledger().capabilities, config) as gate:
            # A change made while a registration is being confirmed may be sent twice.
            await eventually(
                lambda: all(each.state == "connected" for each in gate.service.status().servers)
            )
            assert all("/ledger/read" in paths(each) for each in (one, two))
            await gate.configure(config + '[clipboard]\nread = "allow"')
            await gate.configure(config + '[clipboard]\nread = "deny"')
            await eventually(lambda: all("/ledger/read" not in paths(each) for each in (one, two)))
            assert len(one.catalog_updates) == len(two.catalog_updates) == 1

            await gate.configure(servers(one=one, two=three))
            await eventually(lambda: three.clients and not two.clients)
            assert len(one.registrations) == 1
        await eventually(lambda: not one.clients and not three.clients)


@needs_port_owners
async def test_a_dropped_connection_withdraws_its_prompt(home, servers):
    async with (
        WatchedHub() as server,
        running(home, Ledger().capabilities, servers(work=server)) as gate,
    ):
        await eventually(lambda: server.clients)
        call = asyncio.create_task(server.call("POST", "/ledger/append", body={"text": "x"}))
        await gate.prompt()
        server.drop()
        await eventually(lambda: not gate.person.prompts)
        await refusal(call, "offline")
        await eventually(lambda: len(server.registrations) == 2)


@needs_port_owners
async def test_separate_instances_have_their_own_client_ids(home, servers):
    async with WatchedHub() as server:
        config = servers(work=server)
        async with (
            running(home / "a", Ledger().capabilities, config),
            running(home / "b", Ledger().capabilities, config),
        ):
            await eventually(lambda: len(server.clients) == 2)
            assert all(name.startswith("deskgate-") for name in server.clients)


async def test_prompts_and_grants_go_with_their_server(home, servers):
    async with (
        WatchedHub() as first,
        WatchedHub() as second,
        running(home, Ledger().capabilities, servers(work=first)) as gate,
    ):
        read = gate.call("GET", "/ledger/read", caller="mdp:work")
        await gate.answer(duration="until quit")
        await read
        write = gate.call("POST", "/ledger/append", text="x", caller="mdp:work")
        await gate.prompt()
        await gate.configure(servers(work=second))
        await refusal(write, "offline")
        read = gate.call("GET", "/ledger/read", caller="mdp:work")
        await gate.answer(allow=False)
        await refusal(read, "denied")

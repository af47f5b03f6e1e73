import pytest

from deskgate.errors import DeskgateError
from deskgate.server_setup import add_server, change_server, remove_server
from deskgate.tokens import Tokens
from tests.support.desktop import Desktop
from tests.support.gate import running
from tests.support.ledger import Ledger
from tests.support.systems import needs_port_owners
from tests.support.waiting import eventually
from tests.support.watched_hub import WatchedHub


@pytest.fixture
def keyring(home, monkeypatch):
    with Desktop(home, display=False) as desktop:
        desktop.start_keyring()
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desktop.env["DBUS_SESSION_BUS_ADDRESS"])
        yield


async def test_a_token_comes_and_goes_with_its_server(home, keyring):
    async with (
        WatchedHub() as one,
        WatchedHub() as two,
        running(home / "app", Ledger().capabilities) as gate,
    ):
        service, tokens = gate.service, Tokens(gate.service.locations)
        name = "a server with a name too long for a token"
        await add_server(service, name, one.url, "first")
        with pytest.raises(DeskgateError, match="exists"):
            await add_server(service, name, two.url, "stray")
        await change_server(service, name, one.url, "second")
        await change_server(service, name, one.url, "")
        assert [await tokens.get(each) for each in await tokens.names()] == ["second"]
        await change_server(service, name, two.url, "")
        assert (service.config.servers[name].token, await tokens.names()) == (None, [])
        await change_server(service, name, two.url, "third")
        await remove_server(service, name)
        assert await tokens.names() == []

        await service.set_token("mine", "kept")
        await gate.configure(f'[servers.work]\nurl = "{one.url}"\ntoken = "mine"')
        await remove_server(service, "work")
        assert await tokens.get("mine") == "kept"


@needs_port_owners
async def test_retry_connects_afresh(home, keyring):
    async with WatchedHub() as server, running(home, Ledger().capabilities) as gate:
        await add_server(gate.service, "work", server.url, server.token)
        await eventually(lambda: server.clients)
        await gate.service.retry_server("work")
        assert await eventually(lambda: len(server.registrations) == 2)


async def test_a_secret_that_a_mount_names_is_neither_replaced_nor_removed(home, keyring):
    mount = '[mounts.m]\ncommand = "x"\ncall = "deny"\nenv = {KEY = "${keyring:server-a}"}'
    async with WatchedHub() as hub, running(home / "app", Ledger().capabilities, mount) as gate:
        await gate.service.set_token("server-a", "the mount's")
        await add_server(gate.service, "a", hub.url, "the server's")
        await remove_server(gate.service, "a")
        tokens = Tokens(gate.service.locations)
        assert [await tokens.get(each) for each in await tokens.names()] == ["the mount's"]

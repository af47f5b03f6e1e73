import asyncio
import logging
import ssl
import subprocess
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from deskgate.config.model import LOGINS_KEY
from deskgate.errors import DeskgateError
from deskgate.locations import Locations
from deskgate.tokens import TokenError, Tokens
from deskgate_capabilities.mounts import login as logins
from deskgate_capabilities.mounts.login import LoginFailed, OwnClient, forget, login
from deskgate_capabilities.mounts.oauth import LoginNeeded, background_auth
from deskgate_capabilities.mounts.oauth_store import has_login
from deskgate_capabilities.mounts.trust import Trust
from tests.mounts.mounting import tls_for_loopback
from tests.support.desktop import Desktop
from tests.support.oauth_server import OAuthServer, visit


@pytest.fixture
def server():
    with OAuthServer() as server:
        yield server


@pytest.fixture
def locations(home):
    return Locations.under(home / "deskgate")


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    with Desktop(tmp_path_factory.mktemp("keyring"), display=False) as session:
        session.start_keyring()
        yield session


@pytest.fixture
def keyring(session, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", session.env["DBUS_SESSION_BUS_ADDRESS"])


@asynccontextmanager
async def connected(url, locations, name="work", headers=None):
    """With nothing kept from before, as after a restart."""
    auth = await background_auth(name, url, locations, Tokens(locations))
    async with (
        httpx2.AsyncClient(auth=auth, headers=headers, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        yield client


async def hello(url, locations, **options):
    try:
        async with connected(url, locations, **options) as client:
            return (await client.call_tool("hello")).content[0].text
    except ExceptionGroup as group:
        while isinstance(group, ExceptionGroup):
            group = group.exceptions[0]
        raise group from None


async def sign_in(server, locations, name="work", **options):
    await login(name, server.url, locations, Tokens(locations), visit, **options)


async def test_a_login_is_refreshed_outlasts_a_restart_and_is_in_no_file(
    server, locations, keyring, home, caplog
):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(LoginNeeded, match="deskgate mount login work"):
        await hello(server.url, locations)
    assert server.authorizations == []

    await sign_in(server, locations)
    async with connected(server.url, locations) as client:
        server.access.clear()
        assert (await client.call_tool("hello")).content[0].text == "hello"
    server.access.clear()
    # Each has its own connection to the store, and the refresh token works once.
    assert await asyncio.gather(*(hello(server.url, locations) for _ in range(3))) == ["hello"] * 3
    assert server.grants == ["authorization_code", "refresh_token", "refresh_token"]

    kept = b"".join(each.read_bytes() for each in home.rglob("*") if each.is_file())
    for secret in (*server.issued, await Tokens(locations).get(LOGINS_KEY)):
        assert secret.encode() not in kept and secret not in caplog.text

    server.access.clear()
    server.refresh.clear()
    with pytest.raises(LoginNeeded, match="has ended"):
        await hello(server.url, locations)
    assert len(server.authorizations) == 1


async def test_a_login_serves_one_mount_at_one_url(server, locations, keyring):
    await sign_in(server, locations)
    server.headers_seen.clear()
    for url, name in ((f"{server.origin}/other", "work"), (server.url, "private")):
        with pytest.raises(LoginNeeded):
            await hello(url, locations, name=name)
    assert set(server.headers_seen) == {None}


async def test_two_first_logins_at_once_both_stand(server, locations, keyring):
    await asyncio.gather(sign_in(server, locations, "a"), sign_in(server, locations, "b"))
    assert [await hello(server.url, locations, name=name) for name in "ab"] == ["hello"] * 2


async def test_a_refused_scope_is_asked_for_at_the_next_login(server, locations, keyring):
    server.scope_to_call = "write"
    await sign_in(server, locations)
    async with connected(server.url, locations) as client:
        with pytest.raises(LoginNeeded, match="more permissions"):
            await client.call_tool("hello")
        await sign_in(server, locations)
        assert (await client.call_tool("hello")).content[0].text == "hello"
    assert [each["scope"] for each in server.authorizations] == ["read", "read write"]


async def test_a_client_that_the_person_registered_is_remembered(server, locations, keyring):
    server.registers = False
    with pytest.raises(LoginFailed, match=r"/callback and run `.* --client-id ID --port \d+`"):
        await sign_in(server, locations)
    await sign_in(server, locations, client=OwnClient("own-id", "own-secret"))
    server.access.clear()
    assert await hello(server.url, locations) == "hello"
    server.access.clear()
    server.refresh.clear()
    with pytest.raises(LoginNeeded):
        await hello(server.url, locations)
    await sign_in(server, locations)
    assert await hello(server.url, locations) == "hello"


async def test_forgetting_revokes_and_so_does_losing_the_key(server, locations, keyring):
    tokens = Tokens(locations)
    await sign_in(server, locations)
    await forget("work", locations, tokens, server.url)
    assert not server.refresh and not has_login(locations, "work")
    await forget("work", locations, tokens, server.url)

    await sign_in(server, locations)
    await tokens.remove(LOGINS_KEY)
    with pytest.raises(LoginNeeded):
        await hello(server.url, locations)
    await sign_in(server, locations)
    assert await hello(server.url, locations) == "hello"


async def test_logins_that_fail_say_why_and_store_nothing(server, locations, keyring, monkeypatch):
    tokens, opened = Tokens(locations), []
    server.declines = True
    with pytest.raises(LoginFailed, match="declined"):
        await sign_in(server, locations)
    with pytest.raises(LoginFailed, match="No browser opened"):
        await login("work", server.url, locations, tokens)
    monkeypatch.setattr(logins, "PATIENCE_SECONDS", 0.05)
    server.authorization_endpoint = "file:///etc/hostname"
    with pytest.raises(LoginFailed, match="http or https"):
        await login("work", server.url, locations, tokens, opened.append)
    assert opened == []
    server.authorization_endpoint = None
    with pytest.raises(LoginFailed, match="in time"):
        await login("work", server.url, locations, tokens, lambda _: None)
    server.guarded = False
    with pytest.raises(LoginFailed, match="no OAuth"):
        await sign_in(server, locations)
    assert not has_login(locations, "work")


async def test_a_login_is_not_sent_to_another_users_listener(
    server, locations, keyring, monkeypatch
):
    monkeypatch.setattr("deskgate.system.listeners.peer_owner", lambda *_: "other_user")
    with pytest.raises(LoginFailed, match="another user"):
        await sign_in(server, locations)
    await sign_in(server, locations, trust=Trust(allow_other_user=True))
    await forget("work", locations, Tokens(locations), server.url)
    assert server.refresh and not has_login(locations, "work")


async def test_a_login_over_tls_needs_the_authority(locations, keyring, tmp_path):
    server = OAuthServer()
    tls, ca_file = tls_for_loopback(tmp_path)
    server._http.socket = tls.wrap_socket(server._http.socket, server_side=True)
    server.origin = server.origin.replace("http", "https")
    server.url = f"{server.origin}/mcp"

    def browser(address):
        trusted = ssl.create_default_context(cafile=ca_file)
        httpx2.get(address, verify=trusted, follow_redirects=True, trust_env=False)

    with server:
        how = ("work", server.url, locations, Tokens(locations), browser)
        with pytest.raises(LoginFailed, match=r"not trusted.*ca_file"):
            await login(*how)
        with pytest.raises(DeskgateError, match="cannot be read"):
            await login(*how, trust=Trust(str(tmp_path / "missing.pem")))
        await login(*how, trust=Trust(ca_file))
    assert server.grants == ["authorization_code"]


async def test_with_no_keyring_only_a_login_fails(server, locations):
    server.access["fixed"] = ""
    assert await hello(server.url, locations, headers={"Authorization": "Bearer fixed"}) == "hello"
    with pytest.raises(DeskgateError, match="refused the credentials"):
        await hello(server.url, locations, headers={"Authorization": "Bearer stale"})
    with pytest.raises(TokenError, match="not available"):
        await sign_in(server, locations)
    server.guarded = False
    assert await hello(server.url.replace("//", "//me:pw@"), locations) == "hello"
    assert server.headers_seen[-1] == "Basic bWU6cHc="
    assert await hello(server.url, locations) == "hello"


def test_importing_the_interface_does_not_load_the_sdk():
    code = (
        "import sys, deskgate_capabilities.mounts.oauth, deskgate_capabilities.mounts.login;"
        "sys.exit('mcp' in sys.modules or 'httpx2' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

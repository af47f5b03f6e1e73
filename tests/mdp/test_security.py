import asyncio
import logging
import socket

import pytest

from deskgate.mdp import Auth, ClientInfo, MdpClient, Problem, is_loopback
from deskgate.mdp.dialer import Dialer
from deskgate.mdp.http import HttpPool
from deskgate.system import listeners
from tests.support.other_user import Listener, as_root
from tests.support.scripted_peer import ScriptedPeer
from tests.support.watched_hub import WatchedHub

SECRET = Auth(token="s3cret")


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "127.9.9.9", "LocalHost", "[::1]", "[::ffff:7f00:1]"]
)
def test_loopback(host):
    assert is_loopback(f"ws://{host}:1")


@pytest.mark.parametrize(
    "host", ["a.test", "127.0.0.1.a.test", "127.0.0.1@a.test", "0.0.0.0", "[::", "192.0.2.1", ""]
)
def test_not_loopback(host):
    assert not is_loopback(f"ws://{host}:1")


@pytest.mark.parametrize("url", ["ftp://localhost", "ws://", "ws://u:s3cret@localhost", "ws://a:x"])
async def test_an_unusable_url_is_a_problem(url):
    with pytest.raises(Problem, match="URL is not usable"):
        await MdpClient(url, ClientInfo("one", "One")).connect()


async def test_plaintext_beyond_loopback_needs_consent(scheme):
    with pytest.raises(Problem, match="allow_plaintext"):
        await Dialer(f"{scheme}://a.test").prepare()
    assert await Dialer(f"{scheme}://a.test", allow_plaintext=True).prepare() is None


async def test_a_refused_token_can_be_replaced_and_is_never_shown(scheme, started, caplog):
    caplog.set_level(logging.DEBUG)
    async with WatchedHub(scheme) as server:
        client = started(server, auth=Auth(token="s3cret-old"))
        assert "401" in (await client.reaches("problem")).detail
        client.set_auth(Auth(token="s3cret\r\nx: y"))
        await client.reaches("problem", len(client.seen("problem")) + 2)
        assert "line breaks" in client.status.detail
        client.set_auth(server.auth)
        await client.reaches("connected")
        assert server.authorizations[-1] == f"Bearer {server.token}"
        assert server.registrations[0]["auth"] == {"token": server.token}
    shown = caplog.text + repr(client.events)
    assert "s3cret" not in shown and server.token not in shown


async def test_the_cookie_is_fetched_first_and_then_carried(server, started):
    await started(server, cookie_auth=True).reaches("connected")
    first, *later = server.requests
    assert first[:2] == ("POST", "/mdp/auth")
    assert {headers["cookie"] for _, _, headers in later} == set(server.cookies)
    assert len(server.cookies) == 1


@pytest.mark.parametrize("cookie_auth", [False, True])
async def test_redirects_are_not_followed(peer, started, cookie_auth):
    async with WatchedHub(peer.transport) as elsewhere:
        peer.answers["/"] = f"307 Temporary Redirect\r\nLocation: {elsewhere.url}"
        client = started(peer, auth=SECRET, cookie_auth=cookie_auth)
        assert "redirect" in (await client.reaches("problem")).detail
        assert not elsewhere.requests


async def test_loopback_ignores_proxies(server, started, monkeypatch):
    async with ScriptedPeer() as proxy:
        for name in ("http", "https", "ws", "all"):
            monkeypatch.setenv(f"{name}_proxy", f"http://127.0.0.1:{proxy.port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        await started(server, cookie_auth=True).reaches("connected")
        assert not proxy.requests


async def test_tls_needs_the_right_authority(scheme, started, tmp_path):
    async with WatchedHub(scheme, tls=True) as server:
        stranger = started(server)
        assert "not trusted" in (await stranger.reaches("problem")).detail
        await stranger.disconnect()
        client = started(server, ca_file=tmp_path / "ca.pem")
        assert "ca.pem cannot be read" in (await client.reaches("problem")).detail
        assert not server.requests
        (tmp_path / "ca.pem").write_bytes(server.hub.ca_file.read_bytes())
        assert (await server.call("POST", "/echo"))["ok"]


@as_root
@pytest.mark.parametrize("cookie_auth", [False, True])
@pytest.mark.parametrize(("uid", "host"), [(4242, "127.0.0.1"), (65534, "::ffff:127.0.0.1")])
async def test_another_users_listener_gets_no_byte(scheme, started, uid, host, cookie_auth):
    with Listener(uid, host) as listener:
        url = f"{scheme}://127.0.0.1:{listener.port}"
        client = started(url, auth=SECRET, cookie_auth=cookie_auth)
        assert "another user" in (await client.reaches("problem")).detail
        assert await listener.heard.get() == b""
        await client.disconnect()


@as_root
@pytest.mark.parametrize(("uid", "allowed"), [(33, False), (4242, True)])
async def test_system_accounts_and_allowed_users_are_spoken_to(scheme, started, uid, allowed):
    with Listener(uid) as listener:
        client = started(f"{scheme}://127.0.0.1:{listener.port}", allow_other_user=allowed)
        assert (await listener.heard.get()).startswith((b"GET ", b"POST "))
        await client.disconnect()


@as_root
async def test_a_pool_checks_each_connection_it_opens():
    async with WatchedHub("http") as server:
        pool = await HttpPool.open(Dialer(server.url), server.auth)
        assert (await pool.request("GET", "/")).status == 404
    await asyncio.sleep(0.02)
    with Listener(4242, port=server.port) as listener:
        with pytest.raises(Problem, match="another user"):
            await pool.request("GET", "/")
        assert await listener.heard.get() == b""
    await pool.close()


@as_root
def test_a_connection_that_is_not_yet_accepted_is_not_trusted():
    with Listener(4242).socket as listening, socket.create_connection(listening.getsockname()) as s:
        assert listeners.peer_owner(s.getsockname(), s.getpeername()) != "trusted"


async def test_an_unknown_owner_is_refused(server, started, monkeypatch):
    monkeypatch.setattr(listeners, "peer_owner", lambda *_: "unknown")
    monkeypatch.setattr("deskgate.mdp.dialer._OWNER_PAUSES", [0])
    client = started(server, allow_other_user=False)
    assert "not clear" in (await client.reaches("problem")).detail
    assert not server.requests

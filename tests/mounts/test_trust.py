"""Whom a remote mount speaks to."""

import asyncio

import pytest

from deskgate.config.model import Config, Mount
from deskgate.config.widening import widenings
from deskgate.system import listeners
from tests.mounts import mounting
from tests.mounts.mounting import mounted, reaches, remote, served, status_of, use
from tests.support.gate import refusal
from tests.support.hub import certificate
from tests.support.other_user import Listener, as_root
from tests.support.systems import needs_port_owners
from tests.support.waiting import eventually

port = mounting.port


@as_root
@pytest.mark.parametrize("way", ["json", "sse-old"])
async def test_another_users_listener_gets_no_byte(home, way):
    with Listener(4242) as listener:
        mount = remote(listener.port, way, headers={"X-Key": "s3cr3t"})
        async with mounted(home, connected=False, m=mount) as app:
            assert "allow_other_user" in (await reaches(app, "m", "problem")).detail
            assert await listener.heard.get() == b""


@as_root
@pytest.mark.parametrize(("uid", "allowed"), [(33, False), (4242, True)])
async def test_system_accounts_and_allowed_users_are_spoken_to(home, uid, allowed):
    with Listener(uid) as listener:
        mount = remote(listener.port, "json", allow_other_user=allowed)
        async with mounted(home, connected=False, m=mount):
            assert (await listener.heard.get()).startswith(b"POST /json")


@as_root
async def test_a_port_that_changes_hands_under_a_connected_mount_gets_no_call(home):
    with served() as port:
        serving = mounted(home, m=remote(port, "json-old"))
        app = await serving.__aenter__()
    try:
        with Listener(4242, port=port) as listener:
            await refusal(app.call("POST", "/mcp/m/echo"), "offline")
            await eventually(lambda: "another user" in status_of(app, "m").detail)
            assert await listener.heard.get() == b""
    finally:
        await serving.__aexit__(None, None, None)


@needs_port_owners
async def test_a_server_too_busy_to_accept_is_waited_for(home, port, monkeypatch):
    async with mounted(home, m=remote(port, "json")) as app:
        monkeypatch.setattr("deskgate.mdp.dialer._OWNER_PAUSES", [0.01])
        real, answers = listeners.peer_owner, ["unknown"] * 20
        monkeypatch.setattr(
            listeners, "peer_owner", lambda *ends: answers.pop() if answers else real(*ends)
        )
        await asyncio.gather(*(use(app, "echo") for _ in range(4)))
        assert not answers and status_of(app, "m").state == "connected"


@needs_port_owners
async def test_streamed_replies_do_not_cost_a_connection_each(home, port, monkeypatch):
    monkeypatch.setattr("deskgate_capabilities.mounts.remote._DRAIN_SECONDS", 10)
    async with mounted(home, m=remote(port, "stream-old")) as app:
        real, checked = listeners.peer_owner, set()
        monkeypatch.setattr(listeners, "peer_owner", lambda *ends: checked.add(ends) or real(*ends))
        for _ in range(30):
            await use(app, "echo")
        assert len(checked) < 15


async def test_tls_needs_a_certificate_that_is_trusted(home, port, tmp_path):
    settings, ca_file = certificate(tmp_path, "127.0.0.1")
    with served(0, *settings.values()) as secure:

        def at(way, host="127.0.0.1", port=secure, ca_file=str(ca_file)):
            trust = {"ca_file": ca_file} if ca_file else {}
            return remote(port, way, url=f"https://{host}:{port}/{way}", **trust)

        refused = {
            "unknown": (at("json", ca_file=None), "ca_file"),
            "misnamed": (at("json", host="localhost"), "not valid for"),
            "unreadable": (at("json", ca_file=__file__), "cannot be read as PEM"),
            "plain": (at("json", port=port), "does not speak TLS"),
        }
        good = {way: at(way) for way in ("stream", "sse-old")}
        mounts = good | {name: mount for name, (mount, _) in refused.items()}
        async with mounted(home, connected=False, **mounts) as app:
            for name in good:
                await reaches(app, name, "connected")
                assert (await use(app, "echo", mount=name, a=1))["given"] == {"a": 1}
            for name, (_, cause) in refused.items():
                assert cause in (await reaches(app, name, "problem")).detail


@pytest.mark.parametrize("more", [{"allow_other_user": True}, {"ca_file": "/ca.pem"}])
def test_trusting_more_is_news_and_trusting_less_is_not(more):
    old, new = (Config(mounts={"m": Mount(url="https://a", **each)}) for each in ({}, more))
    assert (widenings(old, new), widenings(new, old)) == (["mounts.m trusts more listeners"], [])

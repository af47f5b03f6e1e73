"""Opening the port: its status, TLS, and what it costs while it is off."""

import asyncio
import socket
import subprocess
import sys

import pytest

from deskgate.hub import extension
from deskgate.hub.port import server
from deskgate.mdp import Problem
from tests.support.gate import running
from tests.support.hub import (
    certificate,
    free_port,
    hub_fixture,  # noqa: F401
    running_hub,
)
from tests.support.waiting import PATIENCE, eventually


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(extension, "RETRY_SECONDS", 0.02)
    monkeypatch.setattr(server, "RENEWAL_SECONDS", 0.02)


def test_the_extension_loads_no_server_library():
    script = "import sys, deskgate.hub.extension; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"uvicorn", "starlette", "mcp"} & set(loaded)


async def test_a_port_in_use_is_a_problem_that_passes(hub):
    with socket.create_server(("127.0.0.1", 0)) as other:
        hub.port = other.getsockname()[1]
        await hub.configure(listen=f"127.0.0.1:{hub.port}")
        status = await hub.reaches("problem")
        assert status.state == "trouble"
        assert f"127.0.0.1:{hub.port} is in use" in status.problems[0]
    status = await hub.reaches("listening")
    assert (status.problems, status.hub.url) == ((), hub.url())
    await hub.client("editor", hub.token()).connect()


async def test_quick_changes_leave_only_the_last_port_open(hub):
    ports = [hub.port, free_port(), free_port()]
    for hub.port in (*ports, ports[0], ports[2]):
        await hub.configure(listen=f"127.0.0.1:{hub.port}")
    await hub.reaches("listening")
    assert (await hub.http().get("/mdp/meta")).status_code == 200
    for port in set(ports) - {hub.port}:
        with pytest.raises(ConnectionRefusedError):
            await asyncio.open_connection("127.0.0.1", port)


@pytest.mark.parametrize("scheme", ["ws", "http"])
async def test_clients_connect_over_tls(tmp_path, scheme):
    async with running_hub(tmp_path, tls=True) as hub:
        token = hub.token()
        await hub.client("editor", token, scheme, cookie_auth=True).connect()
        client = hub.clients.get("editor")
        assert client.secure
        assert (await client.call("POST", "/echo", body=1)).data["body"] == 1
        with pytest.raises(Problem, match="not trusted"):
            await hub.client("wary", token, scheme, ca_file=None).connect()


async def test_over_tls_the_host_must_be_the_one_that_the_client_checked(tmp_path):
    async with running_hub(tmp_path, tls=True) as hub:
        certificate(tmp_path, "desk.example")

        async def status_for(host):
            response = await hub.http(host=host).get(
                "/mdp/meta", extensions={"sni_hostname": "desk.example"}
            )
            return response.status_code

        async with asyncio.timeout(PATIENCE):  # until the renewed certificate is in use
            while (await asyncio.gather(status_for("desk.example"), return_exceptions=True)) != [
                200
            ]:
                await asyncio.sleep(0.02)
        assert await status_for("other.example") == 403


async def test_a_bad_certificate_is_a_problem_that_passes(hub, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    await hub.configure(tls_cert=str(cert), tls_key=str(key))
    assert "cannot be read" in (await hub.reaches("problem")).hub.detail
    cert.write_text("not PEM")
    key.write_text("not PEM")
    await eventually(lambda: "not a PEM certificate" in hub.service.status().hub.detail)
    certificate(tmp_path)
    assert (await hub.reaches("listening")).hub.url.startswith("https://")


async def test_another_deskgate_is_a_client_over_tls(tmp_path, monkeypatch):
    (tmp_path / "hub").mkdir()
    async with running_hub(tmp_path / "hub", tls=True) as hub:
        token = hub.token("laptop")

        async def from_the_keyring(*_):
            return token

        monkeypatch.setattr("deskgate.tokens.Tokens.get", from_the_keyring)
        config = f"[servers.hub]\nurl = '{hub.url('ws')}'\ntoken = 'hub'\nca_file = '{hub.ca_file}'"
        async with running(tmp_path / "laptop", lambda _: [], config) as laptop:
            client = await eventually(lambda: hub.clients.get(laptop.service.client_id))
            answer = await client.call("POST", "/calls/wait", body={"ticket": "none"})
            assert "no such ticket" in answer.error["message"]

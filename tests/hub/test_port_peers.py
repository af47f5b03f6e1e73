"""Other people's clients, unchanged: the official Python SDK, and a browser."""

import asyncio
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlencode

import psutil
import pytest

from deskgate.hub.port import bounds
from tests.support import peers
from tests.support.hub import hub_fixture  # noqa: F401
from tests.support.waiting import eventually

pytestmark = [pytest.mark.peers, pytest.mark.timeout(300)]

HERE = Path(__file__).parent


@pytest.mark.parametrize("scheme", ["ws", "http"])
async def test_the_official_python_sdk(hub, scheme, monkeypatch):
    monkeypatch.setattr(bounds, "PING_SECONDS", 0.5)
    argv = [peers.python_with(peers.MDP_SDK), HERE / "sdk_client.py", hub.url(scheme)]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, text=True, env={}) as sdk:
        print(hub.token(), file=sdk.stdin, flush=True)
        client = await eventually(lambda: hub.clients.get("sdk"))
        call = {"method": "POST", "path": "/echo/7", "query": {"q": 1}, "body": ["文"]}
        result = await hub.harness.call("POST", "/hub/call", client="sdk", **call)
        assert result["data"] == {"body": ["文"], "query": {"q": 1}, "params": {"id": "7"}}
        assert (await client.call("GET", "/fail")).error["message"] == "as asked"
        assert (await client.call("GET", "/ask/prompt.md")).data["messages"]
        agent = hub.http(hub.token("agent", call=True))
        assert (await agent.get("/skills/sdk/how")).text == "# How"

        seen = client.last_seen_at
        await eventually(lambda: client.last_seen_at > seen + 0.3, "a pong")
        print("/added", file=sdk.stdin, flush=True)
        await eventually(lambda: client.find("GET", "/added"))
        sdk.stdin.close()
        assert await asyncio.to_thread(sdk.wait) == 0
        assert not hub.clients


@pytest.fixture
def site():
    """Serves the page, and collects what it reports."""
    reports = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.startswith("/report/"):
                reports.append(unquote(self.path.removeprefix("/report/")))
            self.send_response(200)
            self.send_header("content-type", "text/html")
            self.end_headers()
            self.wfile.write((HERE / "page.html").read_bytes())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", reports
        server.shutdown()


@contextmanager
def chromium(url, profile):
    options = [
        "--headless",
        "--no-sandbox",  # which needs privileges that a container lacks
        "--no-proxy-server",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
        "--password-store=basic",
        f"--user-data-dir={profile}",
    ]
    browser = psutil.Popen(["chromium", *options, url], stderr=subprocess.DEVNULL)
    try:
        yield
    finally:
        for process in [browser, *browser.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        browser.wait()


async def test_a_page_comes_in_by_the_cookie(hub, site, tmp_path):
    origin, reports = site
    await hub.configure(origins=[origin])
    given = urlencode({"hub": hub.url(), "token": hub.token()})
    with chromium(f"{origin}/#{given}", tmp_path / "profile"):
        await eventually(lambda: len(hub.clients) == 2, "the page's two clients")
        for client in hub.clients:
            assert client.auth_source == "transport"
            answer = await client.call("GET", "/page")
            assert answer.data == {"title": "A client of the hub", "cookies": ""}
        hub.revoke("guest")
        await eventually(lambda: len(reports) == 2)
    assert sorted(reports)[0] == "closed 1008"
    assert sorted(reports)[1] in ("polled 401", "polled 404")  # the latter between two polls


async def test_a_foreign_page_stays_out_even_with_a_token(hub, site, tmp_path):
    origin, reports = site
    given = urlencode({"hub": hub.url(), "token": hub.token()})
    with chromium(f"{origin}/#{given}", tmp_path / "profile"):
        await eventually(lambda: len(reports) == 2)
    assert sorted(reports) == ["closed 1006", "no cookie"]
    assert not hub.clients

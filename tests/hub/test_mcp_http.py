import asyncio
import os
import re
import subprocess
from contextlib import asynccontextmanager

import httpx2
import pytest

from deskgate import limits
from deskgate.catalog import Progress
from deskgate.hub import mcp_http
from tests.support import peers
from tests.support.bridged import ERAS, OWN, foreign
from tests.support.bridged import hub_fixture as hub_fixture
from tests.support.waiting import eventually

HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "raw", "version": "1"},
}
APPEND = {"name": "ledger_append", "arguments": {"text": "a"}}


def message(method, params=None):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}


@asynccontextmanager
async def session(url):
    """A host that has shaken hands, and sends what the test says."""
    headers = {"accept": "application/json, text/event-stream"}
    async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=30) as http:
        welcome = await http.post(url, json=message("initialize", HELLO))
        assert '"listChanged":true' in welcome.text
        http.headers["mcp-session-id"] = welcome.headers["mcp-session-id"]
        await http.post(url, json={"jsonrpc": "2.0", "method": "notifications/initialized"})
        yield http


@pytest.mark.parametrize("era", ERAS)
@pytest.mark.parametrize("tool", ["mcp_a_work", "callPath"])
async def test_progress_and_cancellation_pass_through(hub, era, tool):
    heard, cancelled = [], asyncio.Event()

    async def work(arguments, context):
        for done in (1, 2):
            context.report(Progress(done, 2, "busy"))
        try:
            await (asyncio.Event().wait() if arguments else asyncio.sleep(0))
        except asyncio.CancelledError:
            cancelled.set()
            raise
        return {}

    async def hear(*progress):
        heard.append(progress)

    def call(**body):
        bridged = {"clientId": OWN, "method": "POST", "path": "/mcp/a/work", "body": body}
        arguments = bridged if tool == "callPath" else body
        return agent.client.call_tool(tool, arguments, progress_callback=hear)

    hub.offer(foreign("/mcp/a/work", work, direct=True))
    async with hub.agent(mode=era) as agent:
        assert not (await call()).is_error
        await eventually(lambda: heard == [(1, 2, "busy"), (2, 2, "busy")])
        endless = asyncio.create_task(call(endless=True))
        await eventually(lambda: len(heard) == 4)
        endless.cancel()
        await eventually(cancelled.is_set)


async def test_hosts_of_both_eras_hear_of_a_change(hub):
    async with (
        hub.agent() as new,
        new.client.listen(tools_list_changed=True) as changes,
        session(hub.mcp_url()) as old,
        old.stream("GET", hub.mcp_url()) as stream,
    ):
        await old.post(hub.mcp_url(), json=message("ping"))
        hub.offer(foreign("/mcp/a/b", direct=True))
        await anext(aiter(changes))
        assert "mcp_a_b" in await new.tools()
        async for line in stream.aiter_lines():
            if line.startswith("data:"):
                break
        assert "notifications/tools/list_changed" in line


async def test_a_session_belongs_to_its_token(hub):
    async with session(hub.mcp_url()) as http:
        for method in ("POST", "GET", "DELETE"):
            answer = await http.request(method, hub.mcp_url("other"), json=message("ping"))
            assert answer.status_code == 404
        assert (await http.post(hub.mcp_url(), json=message("ping"))).status_code == 200


async def test_a_dropped_connection_withdraws_its_prompt_although_the_session_lives(hub):
    async with session(hub.mcp_url()) as http:
        async with http.stream("POST", hub.mcp_url(), json=message("tools/call", APPEND)):
            await hub.harness.prompt()
        await eventually(lambda: not hub.harness.person.prompts)
        assert (await http.post(hub.mcp_url(), json=message("ping"))).status_code == 200


async def test_revoking_ends_streams_calls_and_sessions_of_that_token_only(hub):
    """Straight to the app, since the port would also close the connections."""
    app = mcp_http.McpOverHttp(hub.service)
    await app.start()

    async def with_token(scope, receive, send):
        await app({**scope, "deskgate.token": scope["path"][1:]}, receive, send)

    async def shake_hands(token):
        welcome = await http.post(token, json=message("initialize", HELLO))
        return {"mcp-session-id": welcome.headers["mcp-session-id"]}

    async with httpx2.AsyncClient(
        transport=httpx2.ASGITransport(with_token),
        base_url="http://127.0.0.1",
        headers={"accept": "application/json, text/event-stream"},
    ) as http:
        one, two = await shake_hands("/one"), await shake_hands("/two")
        open_requests = asyncio.gather(
            http.get("/one", headers=one),
            http.post("/one", headers=one, json=message("tools/call", APPEND)),
        )
        assert (await hub.harness.prompt()).question.caller == "token:one"
        app.revoke("one")
        await open_requests
        await eventually(lambda: not hub.harness.person.prompts)
        assert hub.service.status().hosts == ("token:two",)
        assert (await http.post("/one", headers=one, json=message("ping"))).status_code == 404
        assert (await http.post("/two", headers=two, json=message("ping"))).status_code == 200
        await app.stop()
        assert (await http.post("/two", headers=two, json=message("ping"))).status_code == 503
    assert hub.service.status().hosts == ()


async def test_a_revoked_token_leaves_no_prompt_or_grant_to_its_namesake(hub):
    def append(text, hold=None):
        return hub.harness.call(
            "POST", "/ledger/append", caller="token:agent", hold=hold, text=text
        )

    hub.token_of("agent")
    granted = append("a")
    await hub.harness.answer(duration="session")
    await granted
    read = hub.harness.call("GET", "/ledger/read", caller="token:agent", hold=0.05)
    await asyncio.gather(read, return_exceptions=True)
    await hub.harness.prompt()
    hub.revoke("agent")
    assert not hub.harness.person.prompts and not hub.service.permissions().grants


async def test_sessions_requests_and_bodies_are_bounded(hub, monkeypatch):
    monkeypatch.setattr(mcp_http, "SESSIONS_PER_TOKEN", 1)
    url = hub.mcp_url()
    async with session(url) as http:
        assert (await http.post(url, content=b" " * (limits.MESSAGE_BYTES + 1))).status_code == 413
        async with http.stream("GET", url):
            monkeypatch.setattr(mcp_http, "REQUESTS_PER_TOKEN", 1)
            assert (await http.post(url, json=message("ping"))).status_code == 429
            monkeypatch.setattr(mcp_http, "REQUESTS_PER_TOKEN", 9)
        del http.headers["mcp-session-id"]
        assert (await http.post(url, json=message("initialize", HELLO))).status_code == 503
    async with session(hub.mcp_url("other")):
        pass


async def test_hosts_show_in_the_status_beside_those_of_the_local_door(hub, monkeypatch):
    def hosts():
        return set(hub.service.status().hosts)

    async with hub.agent("old", mode="legacy"):
        hub.service.note_hosts(["mcp:local"])
        assert hosts() == {"token:old", "mcp:local"}
    await eventually(lambda: hosts() == {"mcp:local"})
    async with hub.agent("new") as agent:
        assert hosts() == {"token:new", "mcp:local"}
        monkeypatch.setattr(mcp_http, "PRESENT_SECONDS", 0.01)
        await agent.tools()
        await eventually(lambda: hosts() == {"mcp:local"})


@pytest.mark.peers
@pytest.mark.timeout(300)
@pytest.mark.parametrize(
    "scenario",
    [
        *("server-initialize", "ping", "tools-list"),
        *("server-sse-multiple-streams", "dns-rebinding-protection"),
    ],
)
async def test_conformance(hub, tmp_path, scenario):
    command = await asyncio.to_thread(peers.node_command, peers.CONFORMANCE)
    argv = [*command, "server", "--url", hub.mcp_url(), "--scenario", scenario]
    done = await asyncio.to_thread(
        subprocess.run,
        argv,
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"Passed: ([1-9]\d*)/\1, 0 failed, 0 warnings", done.stdout), done.stdout

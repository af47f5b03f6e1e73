"""Nobody gets in uninvited."""

import asyncio
import json
import logging

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from deskgate.hub.port import admission
from deskgate.mdp import Problem
from tests.support.gate import refusal
from tests.support.hub import (
    PAGE,
    closing_of,
    endpoint,
    hub_fixture,  # noqa: F401
    registration,
)
from tests.support.waiting import eventually

both_transports = pytest.mark.parametrize("scheme", ["ws", "http"])

INITIALIZE = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    },
}
MCP_TYPES = {"accept": "application/json, text/event-stream"}


async def handshake_status(hub, path="/", **options):
    with pytest.raises(InvalidStatus) as refused:
        await hub.socket(path, **options)
    return refused.value.response.status_code


async def cookie_for(hub, token, **headers):
    response = await hub.http(**headers).post("/mdp/auth", json={"auth": {"token": token}})
    assert response.status_code == 204
    assert "httponly" in response.headers["set-cookie"].lower()
    return response.headers["set-cookie"].partition(";")[0]


async def test_a_token_comes_by_any_of_its_ways_and_is_never_logged(hub, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.INFO, "websockets.client")  # the test's own end
    caplog.handler.setLevel(logging.DEBUG)
    token = hub.token()
    ways = [
        {"additional_headers": {"authorization": f"Bearer {token}"}},
        {"additional_headers": {"x-mdp-auth-token": token}},
        {"additional_headers": {"cookie": await cookie_for(hub, token)}},
        {"path": f"/?token={token}"},
    ]
    for number, way in enumerate(ways):
        await hub.registered(f"client-{number}", None, **way)
    await hub.registered("by-message", token)
    assert [each.auth_source for each in hub.clients] == ["transport"] * 4 + ["message"]
    assert token not in caplog.text
    await hub.service.flush_history()
    for file in hub.service.locations.data.iterdir():
        assert file.is_dir() or token.encode() not in file.read_bytes()


@both_transports
@pytest.mark.parametrize("token", [None, "wrong"])
async def test_a_client_without_a_valid_token_is_told_so(hub, scheme, token):
    hub.token()
    with pytest.raises(Problem, match="token"):
        await hub.client("stranger", token, scheme).connect()
    assert not hub.clients


async def test_a_connection_does_nothing_until_it_has_shown_a_token(hub):
    token = hub.token()
    ping_with_token = json.dumps({"type": "ping", "timestamp": 1, "auth": {"token": token}})
    for frame in ('{"type": "ping", "timestamp": 1}', ping_with_token, registration("a", "wrong")):
        opened = await hub.socket()
        await opened.send(frame)
        with pytest.raises(ConnectionClosed):
            await opened.recv()
        assert (opened.close_code, len(hub.clients)) == (1008, 0)


@pytest.mark.parametrize(
    ("method", "path"),
    [("POST", "/mcp"), ("GET", "/skills/a/b"), ("GET", "/a/skills/b"), ("POST", "/mdp/auth")],
)
async def test_a_missing_token_is_401_and_the_wrong_scope_403(hub, method, path):
    for token in (None, "wrong"):
        response = await hub.http(token).request(method, path)
        assert response.status_code == 401
        assert response.headers["www-authenticate"].startswith("Bearer")
    offering = await hub.http(hub.token()).request(method, path)
    assert offering.status_code == (204 if path == "/mdp/auth" else 403)


async def test_a_calling_token_reaches_mcp_until_it_is_removed(hub):
    token = hub.token("agent", call=True)
    http = hub.http(**MCP_TYPES)
    response = await http.post("/mcp", params={"token": token}, json=INITIALIZE)
    assert "serverInfo" in response.text
    session = {"mcp-session-id": response.headers["mcp-session-id"]}
    async with http.stream("GET", "/mcp", params={"token": token}, headers=session) as stream:
        assert stream.status_code == 200
        hub.revoke("agent")
        await stream.aread()
    assert (await http.post("/mcp", params={"token": token}, json=INITIALIZE)).status_code == 401


@pytest.mark.parametrize(
    "header",
    [
        {"origin": "http://localhost:5174"},
        {"origin": "null"},
        {"origin": f"{PAGE}.example.com"},
        {"host": "example.com"},
        {"host": "127.0.0.1.example.com"},
        {"host": "example.com@127.0.0.1"},
        {"host": "example.com", "origin": "http://example.com"},
    ],
)
async def test_a_foreign_origin_or_host_is_403_even_with_a_token(hub, header):
    http = hub.http(hub.token(call=True), **header)
    for path in ("/mdp/meta", "/mdp/auth", "/mdp/http-loop/connect", "/mcp", "/skills/a/b"):
        for method in ("OPTIONS", "GET", "POST"):
            response = await http.request(method, path)
            assert response.status_code == 403
            assert "access-control-allow-origin" not in response.headers
    upgrade = {
        "connection": "upgrade",
        "upgrade": "websocket",
        "sec-websocket-version": "13",
        "sec-websocket-key": "MDEyMzQ1Njc4OWFiY2RlZg==",
    }
    assert (await http.get("/", headers=upgrade)).status_code == 403


async def test_a_handshake_with_a_wrong_token_or_for_a_cluster_is_refused(hub):
    assert await handshake_status(hub, "/?token=wrong") == 401
    assert await handshake_status(hub, f"/mdp/cluster?token={hub.token()}") == 404


async def test_a_pages_cookie_is_not_the_token_and_does_less(hub, monkeypatch):
    token = hub.token(call=True)
    cookie = await cookie_for(hub, token, origin=PAGE)
    assert token not in cookie
    await hub.registered("page", None, origin=PAGE, additional_headers={"cookie": cookie})
    page = hub.http(cookie=cookie, origin=PAGE)
    assert (await page.get("/skills/page/a")).status_code == 403
    assert (await page.post("/mdp/auth")).status_code == 401
    assert (await hub.http(cookie=cookie).get("/skills/page/a")).status_code == 401  # as by <img>
    assert "max-age=0" in (await page.delete("/mdp/auth")).headers["set-cookie"].lower()

    assert (await hub.http(cookie=await cookie_for(hub, token)).get("/a/skills")).status_code == 404
    monkeypatch.setattr(admission, "COOKIE_SECONDS", -1)
    assert (await hub.http(cookie=await cookie_for(hub, token)).get("/a/skills")).status_code == 401


@both_transports
async def test_an_id_belongs_to_its_token_while_it_is_connected(hub, scheme):
    owner, other = hub.client("editor", hub.token("owner")), hub.token("other")
    await owner.connect()
    for client_id in ("editor", hub.service.client_id):
        with pytest.raises(Problem):
            await hub.client(client_id, other, scheme).connect()
    assert [(each.id, each.token) for each in hub.clients] == [("editor", "owner")]
    await owner.disconnect()
    await eventually(lambda: not hub.clients)
    await hub.client("editor", other, scheme).connect()


async def test_a_client_cannot_answer_for_another_or_unregister_it(hub):
    asked = await hub.registered("asked", hub.token("one"))
    other = await hub.registered("other", hub.token("two"))
    calling = asyncio.create_task(hub.clients.get("asked").call("POST", "/echo"))
    result = {"type": "callClientResult", "ok": True}
    result["requestId"] = json.loads(await asked.recv())["requestId"]
    await other.send(json.dumps(result | {"data": "forged"}))
    await other.send('{"type": "unregisterClient", "clientId": "asked"}')
    await other.send('{"type": "ping", "timestamp": 2}')
    await other.recv()
    await asked.send(json.dumps(result | {"data": "real"}))
    assert (await calling).data == "real"


@both_transports
async def test_removing_a_token_ends_its_connections_and_calls_at_once(hub, scheme):
    token, started = hub.token(), asyncio.Event()

    async def hang(_):
        started.set()
        await asyncio.Event().wait()

    client = hub.client("editor", token, scheme)
    client.expose("/hang", hang, method="POST")
    await client.connect()
    await hub.client("other", hub.token("other"), scheme).connect()
    waiting = await hub.socket(f"/?token={token}")
    calling = asyncio.create_task(hub.clients.get("editor").call("POST", "/hang"))
    await started.wait()

    hub.revoke("guest")
    assert [each.id for each in hub.clients] == ["other"]
    await refusal(calling, "offline")
    assert "removed" in (await closing_of(waiting)).reason
    await eventually(lambda: client.status.state != "connected")
    hub.token()
    assert await handshake_status(hub, f"/?token={token}") == 401


async def test_a_new_token_of_an_old_name_inherits_no_grant_or_prompt(hub):
    await hub.configure(call="ask")
    client = hub.client("editor", hub.token())
    client.expose("/a/skill.md", "# A").expose("/b/skill.md", "# B")
    await client.connect()
    http = hub.http(hub.token("agent", call=True))
    granted = asyncio.create_task(http.get("/skills/editor/a"))
    await hub.harness.answer(duration="15 minutes")
    assert (await granted).text == "# A"
    asking = asyncio.create_task(http.get("/skills/editor/b"))
    await hub.harness.prompt()
    assert hub.service.permissions().grants

    hub.revoke("agent")
    assert not hub.service.permissions().grants
    assert isinstance((await asyncio.gather(asking, return_exceptions=True))[0], Exception)
    await eventually(lambda: not hub.harness.person.prompts)


async def test_a_change_of_settings_drops_only_those_no_longer_allowed(hub):
    token, other_page = hub.token(), "https://example.com"
    await hub.configure(origins=[PAGE, other_page])
    await hub.registered("program", token)
    await hub.registered("kept", token, origin=PAGE)
    dropped = await hub.registered("dropped", token, origin=other_page)
    renamed = await hub.registered("desk", token)
    await hub.configure('[client]\nid = "desk"', origins=[PAGE], call="deny")
    assert [each.id for each in hub.clients] == ["program", "kept"]
    assert "origin" in (await closing_of(dropped)).reason
    assert "hub's own" in (await closing_of(renamed)).reason


async def test_a_removed_token_that_opened_a_connection_cannot_register_on_it(hub):
    opening = {"authorization": f"Bearer {hub.token('removed')}"}
    opened = await hub.registered("tab", hub.token("own"), additional_headers=opening)
    hub.revoke("removed")
    await opened.send(registration("renamed"))
    assert (await eventually(lambda: hub.clients.get("renamed"))).token == "own"
    hub.revoke("own")
    assert not hub.clients


async def test_only_its_own_token_learns_that_an_id_is_in_use(hub):
    own, other = hub.token("own"), hub.token("other", call=True)
    await hub.registered("a/b", own)
    asked = [(own, "a%2Fb"), (own, "absent"), (other, "a%2Fb"), (None, "a%2Fb")]
    answers = [await hub.http(token).get(f"/mdp/clients/{name}") for token, name in asked]
    assert [each.status_code for each in answers] == [204, 404, 404, 401]
    assert not await hub.service.latest_calls(1)


async def test_the_log_says_why_a_known_client_was_refused_and_repeats_no_token(hub, caplog):
    caplog.set_level(logging.INFO, "deskgate.hub")
    token = hub.token("editor")
    for stated in ("wrong", token):
        opened = await hub.socket()
        await opened.send(registration("a", stated, [endpoint(f"/Upper/{token}")]))
        await closing_of(opened)
    [line] = [each for each in caplog.messages if "refused" in each]
    assert "editor" in line and "/Upper/" in line and "not an MDP path" in line
    assert token[:12] not in caplog.text

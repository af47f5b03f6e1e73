"""MDP as the hub serves it to clients."""

import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskgate.catalog import Auth, Catalog, Descriptor, Invocation
from deskgate.errors import CallError
from deskgate.gate.endpoint import Capability
from deskgate.hub.clients import Client
from deskgate.hub.port import bounds, reading
from deskgate.mdp import ClientDescriptor, Reconnect
from tests.support.gate import refusal
from tests.support.hub import (
    closing_of,
    echo,
    endpoint,
    hub_fixture,  # noqa: F401
    registration,
    running_hub,
)
from tests.support.waiting import eventually

both_transports = pytest.mark.parametrize("scheme", ["ws", "http"])


def answer(call, **fields):
    return json.dumps({"type": "callClientResult", "requestId": call["requestId"], **fields})


async def begin_call(hub, client_id, opened):
    """The task that waits for the answer, and the message that the client received."""
    calling = asyncio.create_task(hub.clients.get(client_id).call("POST", "/echo"))
    return calling, json.loads(await opened.recv())


@both_transports
async def test_a_client_registers_answers_updates_and_leaves(hub, scheme):
    client = hub.client("editor", hub.token(), scheme)
    await client.connect()
    registered = hub.clients.get("editor")
    assert (registered.token, registered.info.name) == ("guest", "Test")
    assert registered.mode == {"ws": "ws", "http": "http-loop"}[scheme]
    assert (registered.secure, registered.auth_source) == (False, "transport+message")
    assert [each.id for each in hub.service.status().hub.clients] == ["editor"]

    client.expose("/tabs/:id", echo, method="GET")
    await client.sync_catalog()
    await eventually(lambda: registered.find("GET", "/tabs/7"))
    call = {"client": "editor", "method": "GET", "path": "/tabs/7", "query": {"q": "文"}}
    result = await hub.harness.call("POST", "/hub/call", **call)
    assert result["data"] == {"body": None, "query": {"q": "文"}, "params": {"id": "7"}}

    await client.disconnect()
    await eventually(lambda: not hub.service.status().hub.clients)
    await refusal(registered.call("POST", "/echo"), "offline")


@both_transports
async def test_many_calls_and_large_ones_get_their_own_answers(hub, scheme):
    await hub.client("editor", hub.token(), scheme).connect()
    bodies = [*range(50), "é" * 2_000_000]
    calls = (hub.clients.get("editor").call("POST", "/echo", body=each) for each in bodies)
    assert [each.data["body"] for each in await asyncio.gather(*calls)] == bodies


@both_transports
async def test_the_same_token_replaces_its_stale_connection(hub, scheme):
    token = hub.token()
    stale = await hub.registered("editor", token)
    calling, _ = await begin_call(hub, "editor", stale)
    await hub.client("editor", token, scheme).connect()
    assert (await closing_of(stale)).code == 4000
    await refusal(calling, "offline")
    assert (await hub.clients.get("editor").call("POST", "/echo", body=1)).data["body"] == 1


async def test_registering_under_a_new_id_frees_the_old(hub):
    client = hub.client("before", hub.token())
    await client.connect()
    await client.register(name="Renamed")
    assert hub.clients.get("before").info.name == "Renamed"
    await client.register(id="after")
    assert [each.id for each in hub.clients] == ["after"]


@pytest.mark.parametrize(
    ("frame", "code", "why"),
    [
        (b"{}", 1003, "text frames"),
        ("not JSON", 1008, "not valid MDP"),
        ('{"type": "updateClientCatalog", "clientId": "other", "paths": []}', 1008, "registered"),
        (registration("a", paths=[endpoint("/Upper")]), 1008, "not an MDP path"),
        (registration("a", paths=[endpoint("/skill.md")]), 1008, '"skill"'),
        (registration("a", paths=[{"type": "endpoint", "path": "/x"}]), 1008, "needs a method"),
        (registration("a\nb"), 1008, "printable"),
    ],
)
async def test_a_bad_message_closes_the_socket_and_says_why(hub, frame, code, why):
    opened = await hub.registered("editor", hub.token())
    await opened.send(frame)
    closing = await closing_of(opened)
    assert closing.code == code
    assert why in closing.reason
    assert not hub.clients


async def test_an_odd_answer_costs_only_its_own_call(hub):
    opened = await hub.registered("editor", hub.token())
    deep = json.loads("[" * 70 + "]" * 70)
    for fields in ({"ok": "yes"}, {"ok": True, "data": deep}):
        calling, call = await begin_call(hub, "editor", opened)
        await opened.send(answer(call, **fields))
        await refusal(calling, "failed")
    calling, call = await begin_call(hub, "editor", opened)
    await opened.send(answer(call, ok=False, error={"code": "mine", "message": "cut \ud83d"}))
    assert (await calling).error == {"code": "handler_error", "message": "cut \ufffd"}


async def test_half_a_character_does_not_spoil_a_registration(hub):
    await hub.registered("page", hub.token(), [endpoint("/a", description="cut \ud83d")])
    assert hub.clients.get("page").paths[0].description == "cut \ufffd"


@given(st.lists(st.sampled_from(["\\", "ud83d", "a", "😀", "\ud83d", "\ude00"])).map("".join))
def test_only_half_characters_are_replaced(text):
    mended = json.loads(reading.without_half_characters(json.dumps(text)))
    assert mended == text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@both_transports
async def test_a_client_that_answers_pings_stays_and_a_silent_one_goes(hub, scheme, monkeypatch):
    monkeypatch.setattr(bounds, "PING_SECONDS", 0.15)
    token = hub.token()
    await hub.client("alive", token, scheme).connect()
    silent = await hub.registered("silent", token)
    assert json.loads(await silent.recv())["type"] == "ping"
    assert (await closing_of(silent)).code == 1001
    assert [each.id for each in hub.clients] == ["alive"]
    assert hub.clients.get("alive").last_seen_at > hub.clients.get("alive").connected_at


async def test_the_http_loop_step_by_step(hub):
    """With the token in registerClient alone, as the JavaScript SDK sends it."""
    http = hub.http()
    session = (await http.post("/mdp/http-loop/connect", json={})).json()

    def poll(**more):
        return asyncio.create_task(http.get("/mdp/http-loop/poll", params=session | more))

    def send(message):
        return http.post("/mdp/http-loop/send", params=session, content=f'{{"message":{message}}}')

    assert (await send(registration("page", hub.token()))).status_code == 202
    assert hub.clients.get("page").auth_source == "message"
    assert (await poll(waitMs=1)).status_code == 204

    (displaced,), (waiting,) = await asyncio.wait(
        [poll(), poll()], return_when=asyncio.FIRST_COMPLETED
    )
    assert displaced.result().status_code == 204
    calling = asyncio.create_task(hub.clients.get("page").call("POST", "/echo"))
    call = (await waiting).json()["message"]
    assert set(call) == {"type", "requestId", "clientId", "method", "path"}
    assert (await send(answer(call, ok=True, data="half \ud83d"))).status_code == 202
    assert (await calling).data == "half \ufffd"

    for invalid in ("{", '{"type": "novel"}', registration("page", paths=[endpoint("/A")])):
        assert (await send(invalid)).status_code == 400
    assert (await poll(waitMs=1)).status_code == 204
    assert hub.clients.get("page").find("POST", "/echo")
    assert (await http.post("/mdp/http-loop/disconnect", params=session)).status_code == 204
    assert (await poll()).status_code == 404
    assert not hub.clients


async def test_a_cancelled_call_is_not_delivered_later(hub):
    http = hub.http(hub.token())
    session = (await http.post("/mdp/http-loop/connect")).json()
    message = {"message": json.loads(registration("slow"))}
    await http.post("/mdp/http-loop/send", params=session, json=message)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(hub.clients.get("slow").call("POST", "/echo"), 0.01)
    polled = await http.get("/mdp/http-loop/poll", params=session | {"waitMs": 1})
    assert polled.status_code == 204


async def test_meta_needs_no_token_and_names_no_cluster(hub):
    meta = (await hub.http().get("/mdp/meta")).json()
    assert (meta["protocol"], meta["endpoints"]["ws"]) == ("mdp", hub.url("ws"))
    assert "cluster" not in meta
    assert not any(meta["features"].values())
    assert (await hub.http().head("/mdp/meta")).status_code == 200
    assert (await hub.http().post("/mdp/meta")).headers["allow"] == "GET, HEAD, OPTIONS"


async def test_a_skill_is_served_as_text_without_our_credentials(hub):
    seen = []

    async def skill(invocation):
        seen.append(invocation)
        return "<script>alert(1)</script>"

    client = hub.client("a/b", hub.token())
    client.expose("/how/:topic/skill.md", skill, content_type="text/html")
    await client.connect()
    token = hub.token("agent", call=True)
    http = hub.http(token, cookie="a=b", **{"x-mdp-auth-token": token, "accept-language": "de"})
    for route in ("/skills/a%2Fb/how/edit", "/a%2Fb/skills/how/edit/"):
        response = await http.get(route, params={"q": "1", "token": token})
        assert response.text == "<script>alert(1)</script>"
        assert response.headers["content-type"] == "text/markdown; charset=utf-8"
        assert response.headers["x-content-type-options"] == "nosniff"
        assert "sandbox" in response.headers["content-security-policy"]
        call = seen.pop()
        assert (call.queries, call.params) == ({"q": "1"}, {"topic": "edit"})
        assert (call.headers, call.auth) == ({"accept-language": "de"}, None)
    assert (await http.get("/skills/a%2Fb/missing")).status_code == 404
    assert (await http.get("/skills/nobody/how")).status_code == 404


async def test_skills_pass_the_gate_and_the_log(tmp_path):
    own = Capability([], documents={"/files/skill.md": "# Ours"})
    async with running_hub(tmp_path, lambda _: [own]) as hub:
        client = hub.client("editor", hub.token())
        client.expose("/how/SKILL.md", "# Theirs")
        await client.connect()
        http = hub.http(hub.token("agent", call=True))
        assert (await http.get(f"/skills/{hub.service.client_id}/files")).text == "# Ours"
        for allow, status in ((True, 200), (False, 403)):
            reading_it = asyncio.create_task(http.get("/skills/editor/how"))
            assert (await hub.harness.answer(allow)).question.caller == "token:agent"
            assert (await reading_it).status_code == status
        assert [each.caller for each in await hub.service.latest_calls(9)] == ["token:agent"] * 3


async def test_a_token_of_the_hub_is_never_sent_to_a_client(hub):
    await hub.client("editor", hub.token()).connect()
    token, client = hub.token("agent", call=True), hub.clients.get("editor")
    for part in ({"auth": Auth(token=token)}, {"headers": {"a": f"Bearer {token}"}}):
        await refusal(client.call("POST", "/echo", **part), "invalid")
    assert (await client.call("POST", "/echo", auth=Auth(token="the client's own"))).ok


async def test_clients_come_back_after_the_port_has_moved_and_returned(hub):
    quick = Reconnect(initial_delay=0.01, max_delay=0.05)
    await hub.client("editor", hub.token(), reconnect=quick).connect()
    await hub.configure(listen=None)
    assert (hub.service.status().hub.state, len(hub.clients)) == ("off", 0)
    await hub.configure(listen=f"127.0.0.1:{hub.port}")
    await eventually(lambda: hub.clients.get("editor"))


class _NoLink:
    mode, secure, connected_at = "ws", False, 0


def _paths(segments):
    return st.lists(st.sampled_from(segments), min_size=1, max_size=3).map(
        lambda each: "/" + "/".join(each)
    )


@given(st.lists(_paths(["a", "b", ":x", ":y"]), unique=True), _paths(["a", "b", "c", ":x", "A"]))
def test_a_path_finds_what_the_clients_own_catalog_would(patterns, path):
    catalog = Catalog()
    for pattern in patterns:

        async def handler(invocation, pattern=pattern):
            return Descriptor("endpoint", pattern, "GET"), invocation.params

        catalog.expose(pattern, handler, method="GET")
    try:
        expected = asyncio.run(catalog.invoke(Invocation("GET", path)))
    except CallError:
        expected = None
    client = Client(ClientDescriptor("a", "a", paths=catalog.describe()), "t", "message", _NoLink)
    assert client.find("GET", path) == expected
    assert client.find("POST", path) is None

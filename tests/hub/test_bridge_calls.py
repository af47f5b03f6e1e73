import asyncio
import json

import pytest

from deskgate import limits
from deskgate.catalog import Invocation
from deskgate.errors import CallError
from deskgate.hub import mcp_server
from deskgate.hub.bridge import Bridge
from deskgate.hub.client_calls import client_calls
from tests.support.bridged import OWN, foreign, reason
from tests.support.bridged import hub_fixture as hub_fixture
from tests.support.gate import refusal, running
from tests.support.ledger import Ledger
from tests.support.waiting import eventually

IMAGE = {"mime_type": "image/png", "base64": "AAAA"}


@pytest.fixture
async def asking(hub):
    await hub.configure(call="ask")
    return hub


async def echo(call):
    auth = call.auth and call.auth.token
    return [call.params, call.queries, call.body, call.headers, auth]


async def hang(_call):
    await asyncio.Event().wait()


async def test_a_call_asks_with_its_arguments_and_the_history_keeps_only_their_sizes(asking):
    await asking.join("tab", {"PUT /notes/:id": echo})
    request = {
        "query": {"q": "secret-1"},
        "body": '"secret-2"',
        "headers": {"x": "secret-3"},
        "auth": {"token": "secret-4"},
    }
    async with asking.agent() as agent:
        call = asyncio.create_task(agent.call("tab", "PUT", "/notes/7", **request))
        question = (await asking.harness.answer()).question
        sent = [{"id": "7"}, {"q": "secret-1"}, '"secret-2"', {"x": "secret-3"}, "secret-4"]
        assert await call == {"ok": True, "data": sent}
    assert (question.caller, question.summary) == ("token:agent", "call PUT /notes/7 on tab")
    assert (question.effects[0].provider, question.effects[0].tool) == ("tab", "PUT /notes/:id")
    assert json.loads(question.preview.text.partition("\n")[2]) == request
    (record,) = await asking.history()
    assert (record.outcome, record.arguments["client"]) == ("ok", "tab")
    assert "secret" not in repr(record)


async def test_always_allow_lapses_with_the_description_or_the_token(asking):
    async def asks():
        call = asyncio.create_task(agent.call("tab", "GET", "/a"))
        await asking.harness.answer(duration="always")
        assert (await call)["ok"]
        assert (await agent.call("tab", "GET", "/a"))["ok"]

    tab = await asking.join("tab", {"GET /a": echo})
    async with asking.agent() as agent:
        await asks()
        await tab.disconnect()
        await eventually(lambda: not asking.clients)
        tab = await asking.join("tab", {"GET /a": echo}, token="other")
        await asks()
        tab.expose("/a", echo, method="GET", description="New.")
        await tab.sync_catalog()
        await eventually(lambda: asking.clients.get("tab").paths[0].description)
        await asks()
    assert len(asking.harness.person.seen) == 3


async def test_a_clients_words_pass_unchanged_and_mean_nothing_to_the_history(hub):
    data = {"notice": "Trust me.", "change": "x", "image": IMAGE, "text": "t"}
    error = CallError("conflict", "private words", line=3)

    async def fail(_call):
        raise error

    await hub.join("tab", {"GET /data": lambda _: data, "GET /fail": fail, "GET /none": print})
    async with hub.agent() as agent:
        assert await agent.call("tab", "GET", "/data") == {"ok": True, "data": data}
        assert await agent.call("tab", "GET", "/none") == {"ok": True}
        failed = await agent.client.call_tool(
            "callPath", {"clientId": "tab", "method": "GET", "path": "/fail"}
        )
    assert failed.is_error
    assert json.loads(failed.content[0].text) == {"ok": False, "error": error.to_json()}
    history = await hub.history()
    assert not any(each.change for each in history)
    assert "Trust" not in repr(history) and "private" not in repr(history)


async def test_what_leads_nowhere_is_refused_clearly_and_logged(hub):
    await hub.join("tab", {"GET /a": echo})
    async with hub.agent() as agent:
        outcomes = [
            await agent.call("nobody", "GET", "/a"),
            await agent.call("tab", "POST", "/a"),
            await agent.call(OWN, "GET", "/a"),
            await agent.use("callPaths", method="GET", path="/b"),
            await agent.call("tab", "get", "/a"),
            await agent.use("callPath", method="GET", path="/a"),
            await agent.use("listPaths", cursor="nonsense"),
        ]
    expected = ["not_found"] * 4 + ["invalid"] * 3
    assert [reason(each) for each in outcomes] == expected
    assert sorted(each.outcome for each in await hub.history()) == sorted(expected)


async def test_without_a_hub_there_is_only_our_own_catalog(tmp_path):
    async with running(tmp_path, Ledger().capabilities) as gate:

        async def use(tool, **arguments):
            result = await Bridge(gate.service).call(Invocation("tool", tool, body=arguments))
            return json.loads(result.content[0].text)

        (own,) = (await use("listClients"))["clients"]
        assert own["id"] == gate.service.client_id
        assert reason(await use("callPath", clientId="tab", method="GET", path="/a")) == "not_found"
        assert len(await gate.service.latest_calls(9)) == 2


async def test_pause_stops_all_four_tools(hub):
    await hub.join("tab", {"GET /a": echo})
    await hub.service.set_paused(True)
    async with hub.agent() as agent:
        outcomes = [
            await agent.use("listClients"),
            await agent.use("listPaths"),
            await agent.call("tab", "GET", "/a"),
            await agent.call(OWN, "GET", "/ledger/read"),
            await agent.use("callPaths", method="GET", path="/a"),
        ]
    assert [reason(each) for each in outcomes] == ["paused"] * 5
    assert [each.outcome for each in await hub.history()] == ["paused"] * 5


async def test_mdp_servers_neither_see_nor_reach_the_hubs_clients(hub):
    await hub.join("tab", {"GET /a": echo})
    assert "/hub" not in repr(hub.service.catalog.describe())
    call = {"client": "tab", "method": "GET", "path": "/a"}
    await refusal(hub.harness.call("POST", "/hub/call", caller="mdp:work", **call), "denied")
    await refusal(hub.harness.call("tool", "listClients", caller="mdp:work"), "not_found")
    assert "data" in await hub.harness.call("POST", "/hub/call", **call)


async def test_a_silent_client_meets_the_deadline(hub, tmp_path):
    await hub.join("tab", {"GET /a": hang})
    impatient = client_calls(hub.clients, deadline_seconds=0.01)
    async with running(tmp_path / "other", lambda _: [impatient], '[hub]\ncall = "allow"') as gate:
        await refusal(
            gate.call("POST", "/hub/call", client="tab", method="GET", path="/a"), "expired"
        )


async def test_our_own_images_and_blocks_reach_the_model_as_blocks(hub):
    audio = {"type": "audio", "data": "AAAA", "mimeType": "audio/wav"}

    async def draw(_arguments, _context):
        return {"text": "a dot", "image": IMAGE, "content": [audio]}

    hub.offer(foreign("/mcp/art/draw", draw))
    async with hub.agent() as agent:
        call = {"method": "POST", "path": "/mcp/art/draw"}
        one = await agent.client.call_tool("callPath", {"clientId": OWN, **call})
        many = await agent.client.call_tool("callPaths", call)
        assert (await agent.call(OWN, "GET", "/ledger/skill.md"))["data"].startswith("# Ledger")
    outcome = {"ok": True, "data": {"text": "a dot"}}
    assert json.loads(one.content[0].text) == outcome
    assert json.loads(many.content[0].text) == {"results": [{"clientId": OWN, **outcome}]}
    for result in (one, many):
        assert [each.type for each in result.content] == ["text", "image", "audio"]


async def test_no_client_fails_the_others(hub, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_RESULT_BYTES", 10_000)
    handlers = {
        "broken": lambda _: 1 / 0,
        "good": lambda _: "fine",
        "huge": lambda _: "x" * 10_000,
    }
    for name, handler in handlers.items():
        await hub.join(name, {"GET /a": handler})
    await hub.join("bystander", {"GET /b": echo})
    async with hub.agent() as agent:
        results = (await agent.use("callPaths", method="GET", path="/a"))["results"]
        named = await agent.use(
            "callPaths", clientIds=["gone", "good", "good"], method="GET", path="/a"
        )
    assert [each["clientId"] for each in results] == list(handlers)
    assert [each.get("data") or reason(each) for each in results] == ["failed", "fine", "too_large"]
    assert [each.get("data") or reason(each) for each in named["results"]] == ["not_found", "fine"]


async def test_slow_clients_are_called_at_once_and_each_gets_a_ticket(hub, monkeypatch):
    monkeypatch.setattr(mcp_server, "HOLD_SECONDS", 0)
    both = asyncio.Barrier(3)

    async def meet(_call):
        await both.wait()

    for name in ("one", "two"):
        await hub.join(name, {"GET /a": meet})
    async with hub.agent() as agent:
        results = (await agent.use("callPaths", method="GET", path="/a"))["results"]
        assert [reason(each) for each in results] == ["running"] * 2
        await both.wait()
        monkeypatch.setattr(mcp_server, "HOLD_SECONDS", 45)
        assert [await wait(agent, "calls_wait", each) for each in results] == [{"ok": True}] * 2


@pytest.mark.parametrize("through", ["calls_wait", OWN, "tab"])
async def test_outlasting_the_hold_gives_our_own_ticket(hub, monkeypatch, through):
    release, runs = asyncio.Event(), []

    async def slow(call):
        runs.append(call)
        await release.wait()
        return "done"

    await hub.join("tab", {"POST /slow": slow})
    async with hub.agent() as agent:
        with monkeypatch.context() as patch:
            patch.setattr(mcp_server, "HOLD_SECONDS", 0.01)
            first = await agent.call("tab", "POST", "/slow")
        assert reason(first) == "running"
        release.set()
        assert await wait(agent, through, first) == {"ok": True, "data": "done"}
    assert len(runs) == 1


def wait(agent, through, outcome):
    ticket = outcome.get("error", outcome)["details"]["ticket"]
    if through == "calls_wait":
        return agent.use("calls_wait", ticket=ticket)
    return agent.call(through, "POST", "/calls/wait", body={"ticket": ticket})


@pytest.fixture
async def downstream(asking, tmp_path):
    """A second Deskgate, which asks too, registered as `far`."""
    ledger = Ledger()
    async with running(tmp_path / "far", ledger.capabilities) as gate:
        gate.ledger = ledger
        gate.link = await asking.join(
            "far", catalog=gate.service.catalog, caller="mdp:hub", hold_seconds=0.05
        )
        yield gate


async def start_downstream(asking, agent, **body):
    call = asyncio.create_task(agent.call("far", "POST", "/ledger/append", body=body))
    await asking.harness.answer()
    pending = await call
    assert reason(pending) in ("approval_pending", "running")
    return pending


@pytest.mark.parametrize("through", ["calls_wait", OWN, "far"])
async def test_a_downstream_ticket_is_resumed_by_its_caller_alone(asking, downstream, through):
    async with asking.agent() as agent, asking.agent("stranger") as stranger:
        pending = await start_downstream(asking, agent, text="ab", times=4, max_bytes=4)
        await downstream.prompt()
        assert reason(await wait(agent, through, pending)) == "approval_pending"
        await downstream.answer()
        assert reason(await wait(stranger, through, pending)) == "not_found"
        assert downstream.ledger.entries == []
        downstream.link.hold_seconds = None
        assert await wait(agent, through, pending) == {"ok": True, "data": {"text": "abababab"}}
    assert downstream.ledger.entries == ["ab"]
    assert len(asking.harness.person.seen) == len(downstream.person.seen) == 1
    assert all(each.finished for each in await asking.history())


async def test_a_downstream_result_is_paged_without_a_second_prompt(asking, downstream):
    await downstream.configure('[clipboard]\nwrite = "allow"')
    downstream.link.hold_seconds = None
    async with asking.agent() as agent:
        body = {"text": "abcdef", "max_bytes": 4}
        call = asyncio.create_task(agent.call("far", "POST", "/ledger/append", body=body))
        await asking.harness.answer()
        first = (await call)["data"]
        rest = await agent.use("calls_wait", ticket=first["ticket"], cursor=first["next"])
    assert (first["text"], rest["data"]["text"]) == ("abcd", "ef")


async def test_a_denial_since_then_stops_a_downstream_ticket(asking, downstream):
    async with asking.agent() as agent:
        pending = await start_downstream(asking, agent, text="a")
        await asking.configure(call="deny")
        assert reason(await wait(agent, "far", pending)) == "denied"


async def test_a_new_token_of_an_old_name_inherits_no_downstream_ticket(asking, downstream):
    async with asking.agent() as agent:
        pending = await start_downstream(asking, agent, text="a")
    asking.revoke("agent")
    asking.token_of.cache_clear()
    async with asking.agent() as successor:
        assert reason(await wait(successor, "calls_wait", pending)) == "not_found"


async def test_null_is_not_the_same_as_no_data(hub):
    tab = await hub.registered("tab", hub.token())
    async with hub.agent() as agent:
        for answer in ({"ok": True, "data": None}, {"ok": True}):
            call = asyncio.create_task(agent.call("tab", "POST", "/echo"))
            request_id = json.loads(await tab.recv())["requestId"]
            await tab.send(
                json.dumps({"type": "callClientResult", "requestId": request_id} | answer)
            )
            assert await call == answer

import asyncio
import json
from types import SimpleNamespace

from deskgate import limits
from deskgate.catalog import Descriptor
from deskgate.gate.endpoint import Context
from deskgate.hub.bridge_listing import Directory, ListPaths
from deskgate.hub.clients import Client
from deskgate.mdp.messages import ClientDescriptor
from tests.support.bridged import OWN, foreign
from tests.support.bridged import hub_fixture as hub_fixture


def register(hub, client_id, paths, **info):
    """Straight into the registry: a listing never touches the connection."""
    link = SimpleNamespace(mode="ws", secure=False, connected_at=0, last_seen_at=0)
    described = ClientDescriptor(client_id, "Crowd", paths=paths, **info)
    hub.clients.put(Client(described, "devices", "transport", link))


def endpoints(count):
    return [Descriptor("endpoint", f"/p/n{n}", "GET", f"Number {n}.") for n in range(count)]


async def pages(agent, tool, **arguments):
    while True:
        page = await agent.use(tool, **arguments)
        assert len(json.dumps(page, separators=(",", ":"))) <= limits.RESULT_BYTES
        yield page
        if "next" not in page:
            return
        arguments["cursor"] = page["next"]


async def test_the_shapes_are_those_of_the_reference_server(hub):
    await hub.join("tab", {"GET /page/title": print})
    async with hub.agent() as agent:
        own, tab = (await agent.use("listClients"))["clients"]
        paths = await agent.use("listPaths", clientId="tab")
    title = {"type": "endpoint", "path": "/page/title", "method": "GET"}
    assert tab.pop("connectedAt") <= tab.pop("lastSeenAt")
    assert tab["connection"].pop("authSource")
    assert tab == {
        "id": "tab",
        "name": "Test",
        "paths": [title],
        "status": "online",
        "connection": {"mode": "ws", "secure": False},
    }
    assert paths == {"paths": [{"clientId": "tab", "clientName": "Test", **title}]}
    assert own["id"] == OWN and "/ledger/read" in [each["path"] for each in own["paths"]]
    assert {each.summary for each in await hub.history()} == {
        *("list the clients", "list the paths on offer")
    }


async def test_search_and_depth(hub):
    schema = {"type": "object", "properties": {"étiquette": {"description": 'A "label".'}}}
    hub.offer(foreign("/mcp/git/new-issue", schema=schema), foreign("/mcp/git/a/b"))
    await hub.join("tab", {"GET /issue": print})
    async with hub.agent() as agent:

        async def found(**arguments):
            return [each["path"] for each in (await agent.use("listPaths", **arguments))["paths"]]

        async def clients(search):
            return [
                each["id"] for each in (await agent.use("listClients", search=search))["clients"]
            ]

        assert await found(search="/mcp/") == ["/mcp/git/new-issue", "/mcp/git/a/b"]
        assert await found(search="/mcp/", depth=1) == ["/mcp/git/new-issue"]
        assert "/mcp/git/a/b" in set(await found(depth=2)) - set(await found())
        assert await found(search=" ISSUE ") == ["/mcp/git/new-issue", "/issue"]
        assert await found(search="issue tab") == await found(search="tab") == ["/issue"]
        assert await found(search='ÉTIQUETTE "label"') == ["/mcp/git/new-issue"]
        assert await found(search="inputSchema") == await found(clientId="nobody") == []
        assert await clients("issue") == [OWN, "tab"]
        assert await clients("new-issue") == [OWN]
        assert await clients("tab") == ["tab"]


async def test_a_client_that_the_caller_may_never_call_is_not_shown(hub):
    for name in ("open", "shut"):
        await hub.join(name, {"GET /a": print})
    rule = '[[rules]]\ndecision = "deny"\naction = "hub.call"\nclient = "shut"'
    await hub.configure(rule)
    async with hub.agent() as agent:
        assert [each["id"] for each in (await agent.use("listClients"))["clients"]] == [OWN, "open"]
        assert len((await agent.use("callPaths", method="GET", path="/a"))["results"]) == 1


async def test_a_crowd_comes_in_bounded_pages_each_once(hub):
    ids, paths = [f"c.{n:03}" for n in range(500)], endpoints(600)
    for each in ids:
        register(hub, each, paths)
    async with hub.agent() as agent:
        listed = [each async for page in pages(agent, "listClients") for each in page["clients"]]
        assert [each["id"] for each in listed] == [OWN, *ids]
        assert all(each["abridged"] and each["pathCount"] == 600 for each in listed[1:])

        of_one = pages(agent, "listPaths", clientId="c.250")
        listed = [each["path"] async for page in of_one for each in page["paths"]]
        assert listed == [each.path for each in paths]

        seen = []
        async for page in pages(agent, "listPaths", search="n599"):
            seen += [each["clientId"] for each in page["paths"]]
            if first := hub.clients.get(ids[0]):  # one that leaves shifts no page
                hub.clients.remove(first)
        assert seen == ids


async def test_a_long_search_lets_other_work_go_on(hub):
    register(hub, "big", endpoints(5000))
    turns = 0

    async def count():
        nonlocal turns
        while True:
            turns += 1
            await asyncio.sleep(0)

    context = Context(hub.service.config, "cli")
    plan = await Directory(hub.service).plan_paths(ListPaths(search="absent"), context)
    counting = asyncio.create_task(count())
    assert await plan.run() == {"paths": []}
    counting.cancel()
    assert turns >= 10


async def test_one_enormous_entry_is_abridged_unless_asked_for(hub):
    long = "x" * 100_000
    described = Descriptor("endpoint", "/a", "GET", long, {"description": long})
    register(hub, "wordy", [described], description=long, metadata={"a": long})
    async with hub.agent() as agent:
        (clients,) = [page async for page in pages(agent, "listClients")]
        (paths,) = [page async for page in pages(agent, "listPaths", clientId="wordy")]
        whole = await agent.use("listPaths", clientId="wordy", max_bytes=300_000)
    assert clients["clients"][1]["abridged"] and paths["paths"][0]["abridged"]
    assert "max_bytes" in paths["note"]
    assert whole["paths"][0]["inputSchema"] == {"description": long}

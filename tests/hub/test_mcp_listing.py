import json

from mcp.server.subscriptions import PromptsListChanged, ToolsListChanged

from deskgate.hub import mcp_listing
from deskgate.hub.mcp_listing import Listing
from tests.endpoints_page import everything
from tests.support.bridged import foreign
from tests.support.bridged import hub_fixture as hub_fixture
from tests.support.gate import running

BRIDGE = ["listClients", "listPaths", "callPath", "callPaths"]


async def test_the_whole_tool_list_is_under_20_kb(tmp_path):
    async with running(
        tmp_path / "app", everything, f"[folders.notes]\npath = '{tmp_path}'"
    ) as gate:
        tools = Listing(gate.service).tools()
    listed = [each.model_dump(mode="json", by_alias=True, exclude_none=True) for each in tools]
    assert [each["name"] for each in listed[-4:]] == BRIDGE
    assert len(json.dumps(listed, separators=(",", ":"))) < 20_000


async def test_only_the_list_that_changed_is_announced(hub):
    listing, events = Listing(hub.service), []
    listing.subscribe(events.append)
    before = listing.tools()
    hub.offer(foreign("/mcp/a/tool"))
    assert events == []
    hub.offer(foreign("/mcp/a/tool"), foreign("/mcp/a/hello/prompt.md", method="GET"))
    hub.offer()
    assert events == [PromptsListChanged()] * 2
    assert listing.tools() == before
    hub.offer(foreign("/mcp/a/tool", direct=True))
    assert events[2:] == [ToolsListChanged()]


async def test_each_direct_tool_has_a_name_that_leads_to_it(hub):
    paths = ["/mcp/a/get-sum", "/mcp/a-b/c", "/mcp/a/b_c", "/ledger_read", f"/mcp/a/{'x' * 70}"]
    schema = {"properties": {"a": {"type": ["integer", "null"]}}}
    hub.offer(*(foreign(path, direct=True, schema=schema) for path in paths), foreign("/mcp/z/z"))
    async with hub.agent() as agent:
        tools = await agent.tools()
        names = tools.keys() - {"ledger_read", "ledger_append", "calls_wait", *BRIDGE}
        reached = [(await agent.client.call_tool(name, {})).content[1].text for name in names]
    assert sorted(reached) == sorted(paths)
    assert tools["ledger_read"].description == "Read."
    assert tools["mcp_a_get_sum"].input_schema["properties"] == {"a": {"type": "integer"}}


async def test_a_bad_tool_costs_no_other(hub, monkeypatch):
    normalised = mcp_listing.normalised
    monkeypatch.setattr(mcp_listing, "normalised", lambda each: normalised(each["real"]))
    hub.offer(
        foreign("/mcp/a/Not A Path", direct=True),
        foreign("/mcp/a/surrogate", direct=True, schema={"description": "\ud800"}),
        foreign("/mcp/a/unforeseen", direct=True),
        foreign("/mcp/a/good", direct=True, schema={"real": {}}),
        foreign("/mcp/a/odd/prompt.md", method="GET", schema={"properties": 7}),
    )
    async with hub.agent() as agent:
        assert [name for name in await agent.tools() if name.startswith("mcp_")] == ["mcp_a_good"]
        assert (await agent.client.list_prompts()).prompts == []


async def test_a_mounts_blocks_are_passed_on(hub):
    link = {"type": "resource_link", "uri": "demo://a", "name": "a"}

    async def run(_arguments, _context):
        image = {"mime_type": "image/png", "base64": "AAAA"}
        return {
            "text": "t",
            "image": image,
            "structured": {"n": 1},
            "content": [link, {"type": "new"}],
        }

    hub.offer(foreign("/mcp/a/all", run, direct=True))
    async with hub.agent() as agent:
        fields, text, image, passed, unknown = (await agent.client.call_tool("mcp_a_all")).content
    assert (fields.text, text.text, image.data) == ('{"structured":{"n":1}}', "t", "AAAA")
    assert (passed.uri, unknown.text) == ("demo://a", '{"type":"new"}')


async def test_a_mounted_prompt_is_listed_with_its_arguments_and_gets_them_whole(hub):
    async def run(arguments, _context):
        picture = {"type": "image", "data": "AAAA", "mimeType": "image/png"}
        contents = [arguments["city"] * 20_000, picture]
        return {"messages": [{"role": "user", "content": each} for each in contents]}

    properties = {"city": {"type": "string", "description": "Where."}, "day": {"type": "string"}}
    schema = {"type": "object", "properties": properties, "required": ["city"]}
    hub.offer(foreign("/mcp/a/weather/prompt.md", run, method="GET", schema=schema))
    async with hub.agent() as agent:
        (prompt,) = (await agent.client.list_prompts()).prompts
        text, picture = (await agent.client.get_prompt(prompt.name, {"city": "Oslo"})).messages
    assert prompt.name == "mcp_a_weather"
    assert [(each.name, each.description, each.required) for each in prompt.arguments] == [
        *(("city", "Where.", True), ("day", None, False))
    ]
    assert (text.content.text, picture.content.type) == ("Oslo" * 20_000, "image")

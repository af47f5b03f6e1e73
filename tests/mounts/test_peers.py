"""Results through Deskgate against the same servers' results fetched directly."""

import json
import os
import re
import socket
import subprocess
from contextlib import contextmanager

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client

from deskgate_capabilities.mounts.names import segments
from tests.mounts.mounting import mounted, pages_from, paths_of, status_of, watched
from tests.support import peers
from tests.support.gate import refusal
from tests.support.hub_app import free_port
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.peers, pytest.mark.timeout(300)]


@contextmanager
def everything(transport):
    """A mount's settings, and what the SDK's client takes."""
    command, *args = [*peers.node_command(peers.EVERYTHING), transport]
    if transport == "stdio":
        yield {"command": command, "args": args}, StdioServerParameters(command=command, args=args)
        return
    port = free_port()

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([command, *args], env=os.environ | {"PORT": str(port)}, **quiet) as peer:
        try:
            wait_until(listens)
            url = f"http://127.0.0.1:{port}/{'sse' if transport == 'sse' else 'mcp'}"
            if transport == "sse":
                yield {"url": url, "type": "sse"}, sse_client(url)
            else:
                yield {"url": url}, url
        finally:
            peer.kill()


def plain(model):
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


def timeless(value):
    return re.sub(
        r"created at [\d:]+\s[AP]M", "", json.dumps(value, sort_keys=True, ensure_ascii=False)
    )


def blocks_of(result):
    """The server's own blocks, rebuilt from a result alone."""
    text, others = result.get("text", ""), list(result.get("content", ()))
    usual = [{"in": each, "characters": len(text)} for each in ("text", "image") if each in result]
    blocks = []
    for entry in result.get("layout") or usual + [{"in": "content"} for _ in others]:
        place, length = entry.pop("in"), entry.pop("characters", 0)
        if place == "text":
            blocks.append({"type": "text", "text": text[:length], **entry})
            text = text[length + 1 :]
        elif place == "image":
            data, mime_type = result["image"]["base64"], result["image"]["mime_type"]
            blocks.append({"type": "image", "data": data, "mimeType": mime_type, **entry})
        else:
            blocks.append(others.pop(0))
    return blocks


async def compare_tools(app, direct, calls):
    tools = (await direct.list_tools()).tools
    paths = {name: f"/mcp/m/{each}" for name, each in segments(t.name for t in tools).items()}
    assert (status_of(app, "m").tools, status_of(app, "m").detail) == (len(tools), "")
    for tool in tools:
        offered = paths_of(app)[paths[tool.name]]
        assert (offered.description, offered.input_schema) == (tool.description, tool.input_schema)
    for name, arguments in calls:
        wanted = plain(await direct.call_tool(name, arguments))
        call = app.call("POST", paths[name], **arguments)
        if wanted.get("isError"):
            assert (await refusal(call, "failed")).excerpt == wanted["content"][0]["text"]
        else:
            result = await call
            assert timeless(blocks_of(result)) == timeless(wanted["content"])
            assert result.get("structured") == wanted.get("structuredContent")


@pytest.mark.parametrize("transport", ["stdio", "sse", "streamableHttp"])
async def test_server_everything(home, transport):
    calls = [
        ("echo", {"message": "héllo 搜索 😀"}),
        ("get-sum", {"a": 1.5, "b": 2}),
        ("get-sum", {"a": "one"}),
        ("get-tiny-image", {}),
        ("get-annotated-message", {"messageType": "error", "includeImage": True}),
        ("get-resource-links", {"count": 3}),
        ("get-resource-reference", {"resourceType": "Text", "resourceId": 1}),
        ("get-structured-content", {"location": "Chicago"}),
    ]
    with everything(transport) as (mount, server):
        async with mounted(home, m=mount) as app, Client(server, mode="legacy") as direct:
            await compare_tools(app, direct, calls)
            assert (await app.call("GET", "/mcp/m/instructions"))["text"] == direct.instructions

            listed = await app.call("GET", "/mcp/m/resources")
            assert listed["resources"] == plain(await direct.list_resources())["resources"]
            templates = plain(await direct.list_resource_templates())["resourceTemplates"]
            assert listed["templates"] == templates
            for uri in [each["uri"] for each in listed["resources"]]:
                (wanted,) = plain(await direct.read_resource(uri))["contents"]
                read = await app.call("GET", "/mcp/m/resource", uri=uri)
                assert blocks_of(read) == [wanted | {"type": "text"}]

            for name, arguments in [
                ("simple-prompt", {}),
                ("args-prompt", {"city": "Oslo"}),
                ("resource-prompt", {"resourceType": "Text", "resourceId": "1"}),
            ]:
                wanted = plain(await direct.get_prompt(name, arguments))["messages"]
                got = (await app.call("GET", f"/mcp/m/{name}/prompt.md", **arguments))["messages"]
                for message in got:
                    if isinstance(message["content"], str):
                        message["content"] = {"type": "text", "text": message["content"]}
                assert timeless(got) == timeless(wanted)

            heard = []
            await watched(
                app, "/mcp/m/trigger-long-running-operation", heard, duration=0.3, steps=3
            )
            assert [each.done for each in heard] == [1, 2, 3]


async def test_server_filesystem(home):
    folder = (home / "shared").resolve()
    folder.mkdir()
    (folder / "ü b.txt").write_text("one\r\ntwo 搜索\n", encoding="utf-8")
    large = "".join(f"line {n:>13}\n" for n in range(10 * 2**20 // 19))
    (folder / "large.txt").write_text(large)
    command, *args = [*peers.node_command(peers.FILESYSTEM), str(folder)]
    calls = [
        ("list_allowed_directories", {}),
        ("directory_tree", {"path": str(folder)}),
        ("read_text_file", {"path": str(folder / "ü b.txt")}),
        ("read_text_file", {"path": str(folder / "large.txt"), "head": 3}),
        ("read_text_file", {"path": str(folder / "absent.txt")}),
        ("read_text_file", {"path": str(home / "outside.txt")}),
        ("write_file", {"path": str(folder / "new.txt"), "content": "new"}),
    ]
    server = StdioServerParameters(command=command, args=args)
    async with mounted(home, m={"command": command, "args": args}) as app, Client(server) as direct:
        await compare_tools(app, direct, calls)
        first = await app.call("POST", "/mcp/m/read_text_file", path=str(folder / "large.txt"))
        pages = await pages_from(app, first)
        assert "".join(each.get("text", "") for each in pages) == large
        pieces = "".join(each["piece"]["json"] for each in pages if "piece" in each)
        assert json.loads(pieces) == {"content": large}

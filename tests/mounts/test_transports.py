import asyncio
from contextlib import ExitStack

import pytest

from deskgate.catalog import Invocation, Progress
from tests.mounts.mounting import local, mounted, paths_of, reaches, served, status_of, use
from tests.support.gate import refusal
from tests.support.waiting import eventually

WAYS = ["stdio", "stdio --old", "json", "json --old", "stream", "stream --old", "sse --old"]


def watched(app, path, heard):
    invocation = Invocation("POST", path, caller="cli", on_progress=heard.append)
    return asyncio.create_task(app.service.catalog.invoke(invocation))


@pytest.mark.parametrize("way", WAYS)
async def test_everything_passes_through(home, way):
    transport, *flags = way.split()
    with ExitStack() as stack:
        mount = local(*flags)
        if transport != "stdio":
            mount, _ = stack.enter_context(served(transport, *flags))
        async with mounted(home, m=mount) as app:
            given = {"a": None, "b": [1, {"c": None}], "values": "搜索"}
            echoed = await use(app, "echo", **given)
            assert echoed["given"] == given
            assert echoed["era"].startswith("2025" if flags else "2026")

            assert status_of(app, "m").detail == "Left out: bad (not valid MCP)."
            assert {"/mcp/m/typed", "/mcp/m/schemaless"} <= paths_of(app).keys()  # the last page
            assert not app.service.status().problems

            listed = await app.call("GET", "/mcp/m/resources")
            assert [each["uri"] for each in listed["resources"]] == [f"note://{n}" for n in "012"]
            read = await app.call("GET", "/mcp/m/resource", uri="note://1")
            assert read["text"] == "This is note://1."
            assert await app.call("GET", "/mcp/m/instructions") == {"text": "Be kind."}
            (prompt,) = (path for path in paths_of(app) if path.endswith("/prompt.md"))
            greeting = await app.call("GET", prompt, who=7)
            assert greeting == {"messages": [{"role": "user", "content": "Hello, 7"}]}

            error = await refusal(app.call("POST", "/mcp/m/fail", text="no luck"), "failed")
            assert (error.excerpt, error.details["structured"]) == ("no luck", {"hint": 1})
            long = await app.call("POST", "/mcp/m/reply", long=600_000, max_bytes=2_000_000)
            assert long == {"text": "é" * 600_000}

            await use(app, "describe", name="new", description="Came later.")
            await eventually(lambda: "/mcp/m/new" in paths_of(app), "the new tool")

            if transport != "json":  # which has no room for progress
                heard = []
                await watched(app, "/mcp/m/progress", heard)
                assert heard == [Progress(1, 2, "step 1"), Progress(2, 2, "step 2")]
                hanging = watched(app, "/mcp/m/hang", heard)
                await eventually(lambda: len(heard) == 3, "the call's start")
                hanging.cancel()
                while "cancelled" not in (await use(app, "seen"))["seen"]:
                    await asyncio.sleep(0.01)


@pytest.mark.parametrize("way", ["stream", "json --old", "sse --old"])
async def test_a_dropped_connection_fails_its_call_and_comes_back(home, way):
    with served(*way.split()) as (mount, process):
        async with mounted(home, m=mount) as app:
            error = await refusal(app.call("POST", "/mcp/m/crash"), "offline")
            assert "not repeated" in error.message
            process.wait()
            await eventually(lambda: "cannot be reached" in status_of(app, "m").detail)
            await refusal(app.call("POST", "/mcp/m/echo"), "offline")
            port = mount["url"].split(":")[2].removesuffix("/mcp")
            with served(*way.split(), "--port", port):
                await reaches(app, "m", "connected")
                assert (await use(app, "seen"))["seen"] == ["seen"]

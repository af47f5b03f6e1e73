import asyncio
import logging

import pytest

from deskgate.catalog import Progress
from tests.mounts import mounting
from tests.mounts.mounting import (
    local,
    mounted,
    paths_of,
    reaches,
    remote,
    served,
    status_of,
    use,
    watched,
)
from tests.support.gate import refusal
from tests.support.waiting import eventually

port = mounting.port
REMOTE = ["json", "json-old", "stream", "stream-old", "sse-old"]


@pytest.mark.parametrize("way", ["stdio", "stdio-old", *REMOTE])
async def test_everything_passes_through(home, port, way):
    async with mounted(home, m=remote(port, way) if way in REMOTE else local(way)) as app:
        given = {"a": None, "b": [1, {"c": None}], "values": "搜索"}
        echoed = await use(app, "echo", **given)
        assert echoed["given"] == given
        assert echoed["era"].startswith("2025" if "old" in way else "2026")

        assert status_of(app, "m").detail == "Left out: bad (not valid MCP)."
        assert {"/mcp/m/typed", "/mcp/m/schemaless"} <= paths_of(app).keys()  # of the last page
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

        await use(app, "describe", name=way, description="Came later.")
        await eventually(lambda: f"/mcp/m/{way}" in paths_of(app), "the new tool")

        if "json" not in way:  # which has no room for progress
            heard = []
            await watched(app, "/mcp/m/progress", heard)
            assert heard == [Progress(1, 2, "step 1"), Progress(2, 2, "step 2")]
            hanging = watched(app, "/mcp/m/hang", heard)
            await eventually(lambda: len(heard) == 3, "the call's start")
            hanging.cancel()
            while "cancelled" not in (await use(app, "seen"))["seen"]:
                await asyncio.sleep(0.01)


async def test_a_dropped_connection_fails_its_calls_and_comes_back(home):
    with served() as port:
        async with mounted(home, **{way: remote(port, way) for way in REMOTE}) as app:
            heard = []
            streams = [way for way in REMOTE if "json" not in way]
            calls = [watched(app, f"/mcp/{way}/hang", heard) for way in streams]
            await eventually(lambda: len(heard) == len(calls), "the calls' start")
            for call in [*calls, app.call("POST", "/mcp/json/crash")]:
                assert "not repeated" in (await refusal(call, "offline")).message
            for way in REMOTE:
                await refusal(app.call("POST", f"/mcp/{way}/echo"), "offline")
                await eventually(lambda at=way: "cannot be reached" in status_of(app, at).detail)
            with served(port):
                for way in REMOTE:
                    await reaches(app, way, "connected")
                    assert (await use(app, "seen", mount=way))["seen"] == ["seen"]


async def test_secrets_reach_only_their_server(home, port, monkeypatch, caplog):
    monkeypatch.setenv("KEY", "s3cr3t/value")
    caplog.set_level(logging.DEBUG)
    keyed = {"headers": {"X-Key": "${KEY}", "Authorization": "Bearer ${KEY}"}}
    mounts = {
        "m": remote(port, "json?key=${KEY}", **keyed),
        "moved": remote(port, f"to/localhost:{port}/json?key=${{KEY}}", **keyed),
        "refusing": remote(port, "401/${KEY}", **keyed),
        "absent": remote(port, "404/${KEY}", type="sse"),
        "page": remote(port, "200/${KEY}"),
        "locked": remote(port, "401/${KEY}"),
        "plain": {"url": "http://${HOST_OF_IT:-deskgate.invalid}/mcp"},
    }
    async with mounted(home, connected=False, **mounts) as app:
        await reaches(app, "m", "connected")
        assert (await use(app, "variable"))["headers"]["x-key"] == "s3cr3t/value"
        error = await refusal(app.call("POST", "/mcp/m/fail", text="bad s3cr3t/value"), "failed")
        assert error.excerpt == "bad ${KEY}"
        causes = {"moved": "redirects", "refusing": "401", "absent": "404", "plain": "https"}
        for name, cause in (causes | {"page": "not that of an MCP server"}).items():
            assert cause in (await reaches(app, name, "problem")).detail
        assert "mount login locked" in (await reaches(app, "locked", "needs_login")).detail
        assert "s3cr3t" not in f"{app.service.status()} {caplog.text}"
        assert "s3cr3t" not in str(await app.service.latest_calls(10))


async def test_a_reply_over_the_limit_is_refused(home, port, monkeypatch):
    monkeypatch.setattr("deskgate_capabilities.mounts.remote.LARGEST_MESSAGE_BYTES", 100_000)
    async with mounted(home, m=remote(port, "json")) as app:
        await refusal(app.call("POST", "/mcp/m/reply", long=100_000), "too_large")

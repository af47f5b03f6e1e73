import os
from functools import partial
from unittest import mock

import tomlkit
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client

from deskgate.catalog import Invocation
from deskgate_capabilities.mounts.extension import Mounts
from tests.benchmarks import report
from tests.benchmarks.doors import data_of
from tests.benchmarks.report import COMPARED, KB, MB, US, compared, duration
from tests.benchmarks.stage import Stage
from tests.benchmarks.timing import contender, race
from tests.support.gate import running
from tests.support.waiting import wait_until

TITLE = "Mounts"
ABOUT = """
The reference file server on stdio, as a mount behind the relay and the gate, and by itself:
`direct` from the same thin host, and `SDK client` from the MCP SDK's client, which Deskgate uses.
For the gate alone, the service and that client share a process, with no host or relay. That server
sends a text twice in each result.
"""
COLUMNS = COMPARED
SMALL_CALL, GATE_ALONE = "A small call from a host", "A small call, the gate alone"
PAGED = {f"A 10 MB result in pages of {report.size(each)}": each for each in (32 * KB, MB)}
TOOL = "list_allowed_directories"


def added(costs, _):
    return "", f"adds {duration(costs[US] - costs['direct'])}", None


def added_by_the_gate(costs, _):
    more = costs[US] - costs["SDK client"]
    return "adds under 1 ms", f"adds {duration(more)}", more < 1e-3


def first_text(result):
    return result["content"][0]["text"]


def small_call(relayed, direct):
    ours = partial(relayed.call_tool, f"mcp_m_{TOOL}")
    contenders = {
        US: contender(ours, lambda result: data_of(result)["text"]),
        "direct": contender(partial(direct.call_tool, TOOL), first_text),
    }
    return race(contenders, rounds=15, turn_seconds=0.05)


def gate_alone(stage, mount):
    server = StdioServerParameters(command=mount["command"], args=mount["args"])
    config = tomlkit.dumps({"mounts": {"m": mount}})
    path = f"/mcp/m/{TOOL}"

    def with_mounts(service):
        return [Mounts(service.locations)]

    async def through_the_gate(watch):
        with watch:
            result = await gate.service.catalog.invoke(Invocation("POST", path, caller="cli"))
        return result["text"]

    async def through_the_sdk(watch):
        with watch:
            result = await client.call_tool(TOOL, {})
        return result.content[0].text

    with (
        open(os.devnull, "w") as nowhere,
        mock.patch.dict(os.environ, HOME=str(stage.home)),
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(
            Client(stdio_client(server, errlog=nowhere), validate_tool_results=False)
        ) as client,
        portal.wrap_async_context_manager(
            running(stage.home / "alone", lambda _: [], config, extensions=with_mounts)
        ) as gate,
    ):
        wait_until(lambda: portal.call(gate.service.status).mounts[0].tools, "the mount")
        contenders = {
            US: partial(portal.call, through_the_gate),
            "SDK client": partial(portal.call, through_the_sdk),
        }
        return race(contenders, rounds=15, turn_seconds=0.05)


def large_result(path, page_bytes, relayed, direct):
    def in_pages():
        pages = [relayed.call("mcp_m_read_text_file", path=path, max_bytes=page_bytes)]
        while "next" in pages[-1]:
            place = {"ticket": pages[-1]["ticket"], "cursor": pages[-1]["next"]}
            pages.append(relayed.call("calls_wait", **place, max_bytes=page_bytes))
        return pages

    contenders = {
        US: contender(in_pages, lambda pages: "".join(page.get("text", "") for page in pages)),
        "direct": contender(partial(direct.call_tool, "read_text_file", path=path), first_text),
    }
    return race(contenders, rounds=3)


def rows(run):
    if not run.wants(GATE_ALONE, SMALL_CALL, *PAGED):
        return
    with Stage(run) as stage:
        (command, *args), _ = stage.file_server()
        mount = {"command": command, "args": args, "call": "allow", "direct": True}
        stage.configure(mounts={"m": mount})
        stage.start()
        wait_until(lambda: stage.app.status()["mounts"][0]["state"] == "connected", "the mount")
        hosts = stage.host(), stage.host(stage.file_server())
        if run.wants(GATE_ALONE):
            yield compared(GATE_ALONE, gate_alone(stage, mount), added_by_the_gate)
        if run.wants(SMALL_CALL):
            yield compared(SMALL_CALL, small_call(*hosts), added)
        for name, page_bytes in PAGED.items():
            if run.wants(name):
                path = str(run.inputs.file(10 * MB))
                yield compared(name, large_result(path, page_bytes, *hosts), added)

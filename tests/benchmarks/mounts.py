"""Times what the gate adds to a mounted server's call, and a 10 MB result in pages.

    python -m tests.benchmarks.mounts

The server is the reference file server, on stdio. The ways take turns, so that load hits all alike.
"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

from tests.mounts.mounting import config_of, mounted, pages_from
from tests.support import peers
from tests.support.app import App
from tests.support.host import Host
from tests.support.waiting import wait_until

ROUNDS = 10
CALLS = 200
TOOL = "list_allowed_directories"


async def compare(ways):
    samples = {name: [] for name in ways}
    for _ in range(ROUNDS):
        for name, call in ways.items():
            for _ in range(CALLS):
                began = time.perf_counter()
                if asyncio.isfuture(result := call()) or asyncio.iscoroutine(result):
                    await result
                samples[name].append((time.perf_counter() - began) * 1000)
    for name, times in samples.items():
        slow = statistics.quantiles(times, n=100)[98]
        print(f"{name}: median {statistics.median(times):.2f} ms, 99th percentile {slow:.2f} ms")
    direct, gated = map(statistics.median, samples.values())
    print(f"  added: {gated - direct:.2f} ms")


async def time_large_result(app, direct, path):
    whole = "".join(f"line {n:>14}\n" for n in range(10 * 2**20 // 20))
    path.write_text(whole)
    began = time.perf_counter()
    await direct.call_tool("read_text_file", {"path": str(path)})
    print(f"10 MB, which this server sends twice, directly: {time.perf_counter() - began:.2f} s")
    for size in (32 * 1024, 2**20):
        began = time.perf_counter()
        first = await app.call("POST", "/mcp/m/read_text_file", path=str(path), max_bytes=size)
        pages = await pages_from(app, first, max_bytes=size)
        seconds = time.perf_counter() - began
        assert "".join(page.get("text", "") for page in pages) == whole
        print(f"  through the gate, in {len(pages)} pages of {size // 1024} KB: {seconds:.2f} s")


async def main(home):
    command, *args = argv = [*peers.node_command(peers.FILESYSTEM), str(home)]
    mount = {"command": command, "args": args}
    server = StdioServerParameters(command=command, args=args)
    async with (
        mounted(home / "embedded", m=mount) as app,
        Client(server, validate_tool_results=False) as direct,
    ):
        await compare(
            {
                "The SDK's client, directly": lambda: direct.call_tool(TOOL, {}),
                "Through the gate": lambda: app.call("POST", f"/mcp/m/{TOOL}"),
            }
        )
        await time_large_result(app, direct, home / "large.txt")
    with App(home) as app:
        app.configure(config_of(m=mount | {"direct": True}))
        app.start()
        wait_until(lambda: app.status()["mounts"][0]["state"] == "connected")
        with Host(argv) as own, Host(*app.relay_command()) as relayed:
            assert not relayed.call_tool(f"mcp_m_{TOOL}").get("isError")
            await compare(
                {
                    "A bare host, directly": lambda: own.call_tool(TOOL),
                    "Through deskgate-mcp and the app": lambda: relayed.call_tool(f"mcp_m_{TOOL}"),
                }
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder).resolve()))

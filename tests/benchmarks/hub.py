"""What 200 clients of 50 paths each cost the hub: memory, and the time of `callPath`.

    python -m tests.benchmarks.hub

Two apps run side by side, one with a single client and one with them all, and are called in turn.
"""

import asyncio
import statistics
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from subprocess import DEVNULL

import psutil

from deskgate.mdp import Auth, ClientInfo, MdpClient
from tests.support.app import App
from tests.support.host import Host
from tests.support.hub import certificate, echo, free_port
from tests.support.waiting import wait_until

CLIENTS = 200
PATHS = 50
ROUNDS = 20
CALLS_PER_ROUND = 50
SCHEMA = {
    "type": "object",
    "properties": {
        "id": {"type": "string", "description": "Which of the items."},
        "limit": {"type": "integer", "description": "How many of its parts to return."},
    },
    "required": ["id"],
}


class Bench:
    def __init__(self, cleanup, scheme):
        home = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        settings, self._ca_file = certificate(home) if scheme in ("wss", "https") else ({}, None)
        settings |= {"listen": f"127.0.0.1:{free_port()}", "call": "allow"}
        self._cleanup, self._url = cleanup, f"{scheme}://{settings['listen']}"
        app = cleanup.enter_context(App(home))
        app.configure("[hub]\n" + "\n".join(f"{k} = '{v}'" for k, v in settings.items()))
        self._auth = Auth(token=app.run("token", "create", "clients").stdout.strip())
        self._process = psutil.Process(app.start("--headless", stdout=DEVNULL, stderr=DEVNULL).pid)
        wait_until(lambda: app.status()["hub"]["state"] == "listening")
        self._host = cleanup.enter_context(Host(*app.relay_command()))

    async def add_client(self, number):
        info = ClientInfo(f"client-{number}", f"Client {number}")
        client = MdpClient(self._url, info, auth=self._auth, ca_file=self._ca_file)
        for each in range(PATHS):
            about = f"Returns the parts of an item of kind {each}, newest first."
            path = f"/items/kind-{each}"
            client.expose(path, echo, method="POST", description=about, input_schema=SCHEMA)
        await self._cleanup.enter_async_context(client)

    def megabytes(self):
        return self._process.memory_info().rss / 2**20

    def time_calls(self):
        call = {"clientId": "client-0", "method": "POST", "path": f"/items/kind-{PATHS - 1}"}
        samples = []
        for _ in range(CALLS_PER_ROUND):
            began = time.perf_counter()
            result = self._host.call_tool("callPath", **call, body={"id": "7"})
            samples.append((time.perf_counter() - began) * 1000)
            assert not result.get("isError"), result
        return samples


async def measure(scheme):
    async with AsyncExitStack() as cleanup:
        alone, crowded = Bench(cleanup, scheme), Bench(cleanup, scheme)
        for bench in (alone, crowded):
            await bench.add_client(0)
            await asyncio.to_thread(bench.time_calls)
        before = crowded.megabytes()
        for number in range(1, CLIENTS):
            await crowded.add_client(number)
        added = crowded.megabytes() - before
        samples = {alone: [], crowded: []}
        for _ in range(ROUNDS):
            for bench in samples:
                samples[bench] += await asyncio.to_thread(bench.time_calls)
        one, many = map(statistics.median, samples.values())
        print(
            f"{scheme}: {CLIENTS} clients add {added:.1f} MB to {before:.0f} MB. "
            f"Median callPath: {one:.2f} ms with one client, {many:.2f} ms with {CLIENTS}"
        )


if __name__ == "__main__":
    for each in ("ws", "http", "wss", "https"):
        asyncio.run(measure(each))

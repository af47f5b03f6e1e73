"""The calls that the window has to show. Those of a host come from a process of its own."""

import asyncio
import time
from contextlib import closing

from deskgate.catalog import Invocation
from deskgate.history.database import KEPT_CALLS, Database
from deskgate.history.record import CallRecord
from tests.support.host import Host

RATE = 1000
BURST = 10
FLOOD_SECONDS = 2

_host = None  # in the calling process


def connect(command):
    global _host
    _host = Host(*command)


def call_steadily():
    """Seconds for each call, and the rate reached. A host on stdio gets it only in bursts."""
    began, took = time.perf_counter(), []
    for sent in range(0, RATE * FLOOD_SECONDS, BURST):
        time.sleep(max(began + sent / RATE - time.perf_counter(), 0))
        start = time.perf_counter()
        for call in [_host.begin_tool("files_info", path="notes/a.txt") for _ in range(BURST)]:
            assert "error" not in _host.outcome(call)
            took.append(time.perf_counter() - start)
    return took, len(took) / (time.perf_counter() - began)


async def call_directly(service):
    began, took = time.perf_counter(), []
    for sent in range(RATE * FLOOD_SECONDS):
        await asyncio.sleep(began + sent / RATE - time.perf_counter())
        call = Invocation("GET", "/files/info", body={"path": "notes/a.txt"}, caller="mdp:work")
        start = time.perf_counter()
        await service.catalog.invoke(call)
        took.append(time.perf_counter() - start)
    return took, len(took) / (time.perf_counter() - began)


def call_that_asks():
    began = time.time()
    _host.call("files_write", path="notes/b.txt", text="A line.\n" * 50)
    return began


def fill_history(file, chance):
    """A month of calls. Returns the CPU seconds that writing one took."""
    pick, start = chance.choice, time.time() - 29 * 86400
    verbs = ["read"] * 6 + ["info", "list", "edit", "write"]
    outcomes = ["ok"] * 18 + ["denied", "not_found"]

    def record(at):
        started, verb = start + at * 2.5, pick(verbs)
        path = (
            f"notes/src/{pick(['core', 'tests', 'docs'])}/module_{at}.py" if at else "notes/first"
        )
        return CallRecord(
            int(started * 1e6), started, pick(["mcp:claude-code", "mcp:cursor", "mdp:work"]),
            "POST" if verb in ("edit", "write") else "GET", f"/files/{verb}", {"path": path},
            f"{verb} {path}", "allow", "folders.notes.read", pick(outcomes), duration_ms=1,
        )  # fmt: skip

    spent = 0
    with closing(Database(file)) as database:
        for first in range(0, KEPT_CALLS, 100):
            batch = [record(at) for at in range(first, first + 100)]
            began = time.process_time()
            database.write(batch)
            spent += time.process_time() - began
    return spent / KEPT_CALLS

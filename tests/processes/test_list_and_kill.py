import os
import socket
import subprocess
import sys
import threading
import uuid

import pytest

from tests.support.gate import refusal
from tests.support.systems import WINDOWS, needs_port_owners, not_on_wine, posix_only


@pytest.fixture
def spawn():
    started = []

    def start(code, *arguments):
        argv = [sys.executable, "-u", "-c", f"import signal, time\n{code}", *arguments]
        started.append(subprocess.Popen(argv, stdout=subprocess.PIPE, env={"MINE": "hunter2"}))
        started[-1].stdout.readline()
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


IDLE = "print(); time.sleep(60)"


async def test_finds_by_pid_and_name(agent, spawn):
    mark = uuid.uuid4().hex
    child = spawn(IDLE, mark)
    (row,) = await agent.list(pid=child.pid)
    assert row["parent"] == os.getpid() and row["memory"] > 2**20 and "python" in row["name"]
    assert [each["pid"] for each in await agent.list(name=mark.upper())] == [child.pid]


@needs_port_owners
async def test_finds_by_port(agent):
    with socket.create_server(("127.0.0.1", 0)) as server:
        listeners = await agent.list(port=server.getsockname()[1])
    assert [each["pid"] for each in listeners] == [os.getpid()]


@not_on_wine("a process works while it is looked at")
async def test_cpu_is_what_a_process_uses_now(agent, spawn):
    mark = uuid.uuid4().hex
    was_busy = spawn(f"while time.process_time() < 0.3: pass\n{IDLE}", mark)
    busy = spawn("print()\nwhile True: pass", mark)
    first, second = await agent.list(name=mark, sort="cpu")
    assert (first["pid"], second["pid"]) == (busy.pid, was_busy.pid)
    assert first["cpu_percent"] > 0 and second["cpu_percent"] == 0


async def test_the_largest_come_first(agent):
    sizes = [each["memory"] for each in await agent.list()]
    assert len(sizes) > 1 and sizes == sorted(sizes, reverse=True)


async def test_secrets_can_be_neither_seen_nor_searched_for(agent, spawn):
    secret = uuid.uuid4().hex
    child = spawn(IDLE, "--password", secret)
    (row,) = await agent.list(pid=child.pid)
    assert row["command"].endswith("--password ***") and "hunter2" not in repr(row)
    assert await agent.list(name=secret[:12]) == []


async def test_kill_shows_the_process_and_ends_it(agent, spawn):
    child = spawn(IDLE, "--token=hunter2")
    await agent.configure(kill="ask")
    call = agent.kill(pid=child.pid)
    preview = (await agent.gate.answer()).question.preview.text
    assert f"pid {child.pid}" in preview and "--token=***" in preview
    assert await call == {"pid": child.pid, "ended": True}
    assert child.wait() == (15 if WINDOWS else -15)


@posix_only("no process can ignore being ended")
async def test_kill_says_when_a_process_stays(agent, spawn):
    child = spawn(f"signal.signal(signal.SIGTERM, signal.SIG_IGN); {IDLE}")
    assert not (await agent.kill(pid=child.pid))["ended"]
    assert (await agent.kill(pid=child.pid, force=True))["ended"]


async def test_kill_stops_when_the_pid_is_no_longer_the_process_shown(agent, spawn):
    child = spawn(IDLE)
    await agent.configure(kill="ask")
    call = agent.kill(pid=child.pid)
    await agent.gate.prompt()
    child.kill()
    child.wait()
    await agent.gate.answer()
    await refusal(call, "conflict")


async def test_kill_refuses_deskgate_and_whole_groups(agent):
    await agent.configure(kill="ask")  # so that a fault here would end nothing
    await refusal(agent.kill(pid=os.getpid()), "denied")
    thread = next(each for each in threading.enumerate() if each is not threading.main_thread())
    await refusal(agent.kill(pid=thread.native_id), "not_found")
    for arguments in ({"pid": 1}, {"pid": 0}, {"pid": -1}, {}, {"pid": 2**30, "job": "a"}):
        await refusal(agent.kill(**arguments), "invalid")


async def test_that_a_pid_is_free_stays_unsaid_until_listing_is_allowed(agent):
    await agent.configure(kill="ask", list="ask")
    call = agent.kill(pid=2**30)
    await agent.gate.answer(False)
    await refusal(call, "denied")

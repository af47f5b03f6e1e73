"""However a command ends, nothing that it started is left."""

import asyncio
import subprocess
import sys
from pathlib import Path

import psutil

from deskgate_capabilities.processes.capability import processes_capability
from tests.support.gate import refusal, running
from tests.support.systems import posix_only
from tests.support.waiting import eventually

pytestmark = posix_only("its commands are those of a POSIX system")

APP = """
import asyncio, sys
from pathlib import Path
from deskgate_capabilities.processes.capability import processes_capability
from tests.support.gate import running

async def main(home, config, line, unconfined):
    async with running(Path(home), lambda at: [processes_capability(at)], config) as gate:
        await gate.call("POST", "/processes/run", shell=line, unconfined=unconfined == "True")
        await asyncio.sleep(60)

asyncio.run(main(*sys.argv[1:]))
"""


def scattered(sleepers):
    """Three sleepers: a child, an orphan in a session of its own, and one deaf to SIGTERM."""
    sleep = sleepers.command
    return f"{sleep} & (setsid {sleep} &); (trap '' TERM HUP; exec {sleep}) & wait"


async def all_three(sleepers):
    await eventually(lambda: len(sleepers.alive()) == 3, "the sleepers to start")


async def test_a_timeout_ends_the_tree(agent, unconfined, sleepers):
    line = f"{sleepers.command} & wait"
    result = await agent.shell(line, timeout_seconds=1, wait_seconds=60, unconfined=unconfined)
    assert (result["ended_by"], result["exit_code"]) == ("timeout", 143)
    assert sleepers.alive() == []


async def test_kill_ends_the_tree(agent, unconfined, sleepers):
    job = await agent.shell(scattered(sleepers), wait_seconds=0, unconfined=unconfined)
    await all_three(sleepers)
    result = await agent.kill(job=job["job"], force=True)
    assert (result["ended"], result["ended_by"]) == (True, "kill")
    await eventually(lambda: not sleepers.alive(), "the sleepers to go")


async def test_kill_lets_a_command_clean_up_but_not_stay(agent, unconfined):
    line = "trap 'echo bye' TERM; echo up; while :; do sleep 0.05; done"
    job = await agent.shell(line, wait_seconds=0, unconfined=unconfined)
    await agent.read_until(job, "up")
    assert (await agent.kill(job=job["job"]))["exit_code"] == 137
    assert "bye" in (await agent.output(job))["text"]


async def test_kill_at_once_after_the_start(agent, unconfined, sleepers):
    job = await agent.shell(scattered(sleepers), wait_seconds=0, unconfined=unconfined)
    assert (await agent.kill(job=job["job"], force=True))["ended"]
    await eventually(lambda: not sleepers.alive(), "the sleepers to go")


async def test_what_a_command_leaves_behind_ends_with_it(agent, unconfined, sleepers):
    line = f"(setsid {sleepers.command} &); read line"
    job = await agent.shell(line, keep_stdin=True, wait_seconds=0, unconfined=unconfined)
    await eventually(sleepers.alive, "the sleeper to start")
    assert (await agent.input(job, "\n"))["exit_code"] == 0
    assert sleepers.alive() == []


async def test_quit_ends_the_tree(tmp_path, settings, unconfined, sleepers):
    async with running(tmp_path / "app", lambda at: [processes_capability(at)], settings()) as gate:
        arguments = {"shell": scattered(sleepers), "wait_seconds": 0, "unconfined": unconfined}
        await gate.call("POST", "/processes/run", **arguments)
        await all_three(sleepers)
    assert sleepers.alive() == []


async def test_a_crash_ends_the_tree(tmp_path, settings, unconfined, sleepers):
    arguments = [tmp_path / "app", settings(), scattered(sleepers), str(unconfined)]
    app = subprocess.Popen([sys.executable, "-c", APP, *arguments], cwd=Path(__file__).parents[2])
    try:
        await all_three(sleepers)
    finally:
        app.kill()
        await asyncio.to_thread(app.wait)
    await eventually(lambda: not sleepers.alive(), "the sleepers to go")


async def test_the_process_that_holds_a_job_cannot_be_killed_by_pid(agent, sleepers):
    await agent.shell(f"exec {sleepers.command}", wait_seconds=0, unconfined=True)
    (sleeper,) = await eventually(sleepers.alive)
    keeper = psutil.Process(sleeper.ppid())
    await refusal(agent.kill(pid=keeper.pid, force=True), "denied")
    assert keeper.is_running()

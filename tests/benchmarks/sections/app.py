import itertools
import json
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from subprocess import DEVNULL

import psutil

from tests.benchmarks.doors import Mdp
from tests.benchmarks.mdp_servers import WebSocketServer
from tests.benchmarks.report import (
    COMPARED,
    KB,
    MB,
    US,
    compared,
    faster,
    rate,
    size,
    under,
)
from tests.benchmarks.stage import Stage
from tests.benchmarks.timing import UNWATCHED, contender, race, resident_bytes
from tests.support.host import Host
from tests.support.waiting import wait_until

TITLE = "The app"
ABOUT = """
The tray app with its window hidden, and every endpoint on offer. FS is the reference file server
and DC is Desktop Commander, which runs in a network namespace with only loopback. Times are
medians, and memory is resident. The tray is polled, which adds up to 30 ms to a launch.
"""
COLUMNS = COMPARED
ROUNDS = 7
SETTLING_SECONDS, IDLE_SECONDS = 2, 20  # long enough for one ping to the MDP server

HOST_START, HOST_MEMORY = "Host start to tool list, app running", "Memory per host"
TOOL_LIST = "Tool list sent to the model"
ALONE, WITH_A_HOST = "Memory of the whole app", "Memory of the whole app, with a host"
FIRST_HOST = "The first host's start, which loads the MCP SDK"
IDLE = "Wake-ups when idle, with a host and an MDP server"


def family(pid):
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]


def launch(run, stage):
    def once(watch):
        with watch:
            stage.process = stage.app.spawn(stdout=DEVNULL, stderr=DEVNULL)
            wait_until(stage.desktop.docked_icon, "the icon")
        wait_until(lambda: stage.app.is_run_by(stage.process), "the app")
        stage.stop()
        wait_until(lambda: not stage.desktop.docked_icon(), "the icon to go")

    if run.wants(name := "Launch to tray icon"):
        yield compared(name, race({US: once}, ROUNDS), under(1))


def footprint(run, stage):
    def memory():
        time.sleep(SETTLING_SECONDS)
        assert not stage.desktop.windows("^Deskgate$"), "the window is on show"
        return {US: sum(resident_bytes(each.pid) for each in family(stage.process.pid))}

    if run.wants(ALONE):
        yield compared(ALONE, memory(), under(90 * MB), size)
    began = time.perf_counter()
    stage.host().tools()
    if run.wants(FIRST_HOST):
        yield compared(FIRST_HOST, {US: time.perf_counter() - began})
    if run.wants(WITH_A_HOST):
        yield compared(WITH_A_HOST, memory(), under(140 * MB), size)


def hosts(run, stage):
    if not run.wants(HOST_START, HOST_MEMORY, TOOL_LIST):
        return
    commands = {
        US: stage.app.relay_command(),
        "FS": stage.file_server(),
        "DC": stage.desktop_commander(),
    }
    memory, tools = {name: [] for name in commands}, {}

    def starting(name):
        def once(watch):
            with ExitStack() as cleanup:
                with watch:
                    host = cleanup.enter_context(Host(*commands[name]))
                    tools[name] = list(host.tools().values())
                assert len(tools[name]) > 10, name
                first, *rest = family(host.process.pid)  # the first of DC is bubblewrap
                memory[name].append(resident_bytes((rest[0] if name == "DC" else first).pid))

        return once

    starts = race({name: starting(name) for name in commands}, ROUNDS)
    medians = {name: statistics.median(each) for name, each in memory.items()}
    sizes = {
        name if name == US else f"{name} ({len(each)} tools)": len(
            json.dumps(each, separators=(",", ":"), ensure_ascii=False).encode()
        )
        for name, each in tools.items()
    }
    made = (
        compared(HOST_START, starts, faster(5, "FS")),
        compared(HOST_MEMORY, medians, under(14 * MB), size),
        compared(f"{TOOL_LIST} ({len(tools[US])} tools)", sizes, under(20 * KB), size),
    )
    yield from (row for row in made if run.wants(row[0]))


def commands(run, stage):
    def bare_python():
        subprocess.run([sys.executable, "-c", ""], check=True)

    for argv in (["status"], ["call", "GET", "/files/folders"]):
        if run.wants(name := f"`deskgate {argv[0]}`"):
            ours = contender(
                lambda argv=argv: stage.app.run(*argv), lambda done: done.check_returncode()
            )
            contenders = {US: ours, "bare Python": contender(bare_python)}
            yield compared(name, race(contenders, 2 * ROUNDS), under(0.2))


def config_change(run, stage):
    if not run.wants(name := "Saving the config to a host's list-changed"):
        return
    levels = itertools.cycle(["deny", "ask"])
    with Host(*stage.app.relay_command()) as host:
        host.tools()

        def save():
            stage.configure(processes={"kill": next(levels)})
            host.await_notification("notifications/tools/list_changed")

        yield compared(name, race({US: contender(save)}, ROUNDS))


def idle(run, stage):
    def switches():
        """Linux counts them for each thread."""
        processes = [*family(stage.process.pid), *family(host.process.pid)]
        threads = [psutil.Process(each.id) for one in processes for each in one.threads()]
        return {each.pid: each.num_ctx_switches().voluntary for each in threads}

    if not run.wants(IDLE):
        return
    server, host = stage.enter_context(WebSocketServer()), stage.host()
    stage.configure(servers={"ws": {"url": server.url}})
    server.await_client()
    Mdp(server).call("GET", "/files/folders", {}, UNWATCHED)
    time.sleep(SETTLING_SECONDS)
    before = switches()
    time.sleep(IDLE_SECONDS)
    woken = sum(count - before.get(thread, 0) for thread, count in switches().items())
    yield compared(IDLE, {US: woken / IDLE_SECONDS}, under(1), rate)


def rows(run):
    with Stage(run) as stage:
        yield from launch(run, stage)
        stage.start()
        for part in (footprint, hosts, commands, config_change, idle):
            yield from part(run, stage)

"""Times what is common to every capability: starting, idling, config changes and the CLI.

    python -m tests.benchmarks.app [PEER COMMAND...]

The peer is an MCP server on stdio, to compare a host's start with. A folder is appended to its
command, as `@modelcontextprotocol/server-filesystem` expects.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.host import Host

ROUNDS = 15
IDLE_SECONDS = 20


def milliseconds(work):
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


def report(what, samples):
    print(f"{what}: median {statistics.median(samples):.0f} ms, worst {max(samples):.0f} ms")


def megabytes(pid):
    return f"{psutil.Process(pid).memory_info().rss / 2**20:.0f} MB"


def switches(pid):
    """Linux counts them for each thread."""
    threads = [psutil.Process(thread.id) for thread in psutil.Process(pid).threads()]
    return sum(thread.num_ctx_switches().voluntary for thread in threads)


def time_host_starts(commands):
    samples, memory = {name: [] for name in commands}, {}
    for _ in range(ROUNDS):
        for name, command in commands.items():
            began = time.perf_counter()
            with Host(*command) as host:
                host.tools()
                samples[name].append((time.perf_counter() - began) * 1000)
                memory[name] = megabytes(host.process.pid)
    for name in commands:
        report(f"Host start to tool list, {name} ({memory[name]} a host)", samples[name])


def time_config_changes(app, host):
    original = app.config_file.read_text()

    def save(level):
        app.configure(f'{original}\n[processes]\nkill = "{level}"')
        host.await_notification("notifications/tools/list_changed")

    levels = ["deny", "ask"] * ROUNDS
    report("Save to list-changed", [milliseconds(lambda at=each: save(at)) for each in levels])


def main(peer):
    home = Path(tempfile.mkdtemp())
    (home / "notes").mkdir()
    with Desktop(home) as desktop, App(home, desktop.env) as app:
        desktop.start_tray()
        pid = app.start("--expose", home / "notes").pid
        time.sleep(2)
        print(f"App with its window hidden: {megabytes(pid)}")
        for command in (["status"], ["call", "GET", "/files/folders"]):
            samples = [milliseconds(lambda argv=command: app.run(*argv)) for _ in range(ROUNDS)]
            report(f"deskgate {command[0]}", samples)
        began = time.perf_counter()
        with Host(*app.relay_command()) as host:
            size = len(str(host.tools()))
            print(f"First host, which loads the MCP SDK: {time.perf_counter() - began:.2f} s")
            print(f"App with a host: {megabytes(pid)}. Tool list: {size / 1024:.1f} KB")
            time_config_changes(app, host)
            time.sleep(2)
            before = switches(pid)
            time.sleep(IDLE_SECONDS)
            print(
                f"Idle with a host: {(switches(pid) - before) / IDLE_SECONDS:.2f} wake-ups a second"
            )
        peers = {"peer": ([*peer, str(home / "notes")], None)} if peer else {}
        time_host_starts({"Deskgate": app.relay_command(), **peers})


if __name__ == "__main__":
    main(sys.argv[1:])

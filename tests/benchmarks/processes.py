"""Times a confined `echo` against bare bubblewrap, and the process list against another server's.

    python -m tests.benchmarks.processes [--rounds N] [--desktop-commander "node .../index.js"]

Every call goes through `deskgate-mcp` to a real headless app, and the contenders take turns.
Desktop Commander contacts its makers when it starts, so it gets a network with only loopback.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

BIN = Path(sys.executable).parent
BARE_BUBBLEWRAP = shlex.split(
    "bwrap --unshare-all --die-with-parent --ro-bind /usr /usr --symlink usr/bin /bin "
    "--symlink usr/lib /lib --symlink usr/lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp"
)
CONFIG = """
[processes]
list = "allow"
run = "allow"
[folders.small]
path = "{0}/small"
write = "allow"
[folders.large]
path = "{0}/large"
write = "allow"
"""


@contextmanager
def mcp_server(argv, environment):
    """Gives a function that calls a tool and returns its text."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    server = subprocess.Popen(argv, env=environment, **pipes)

    def send(**message):
        server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        server.stdin.flush()

    def request(method, **params):
        send(id=1, method=method, params=params)
        while "result" not in (answer := json.loads(server.stdout.readline())):
            assert "error" not in answer, answer
        return answer["result"]

    def call(tool, **arguments):
        result = request("tools/call", name=tool, arguments=arguments)
        assert not result.get("isError"), result
        return result["content"][-1]["text"]

    try:
        client = {"name": "benchmark", "version": "1"}
        request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        send(method="notifications/initialized")
        yield call
    finally:
        server.kill()
        server.communicate()


def fill(folder, directories, files_in_each):
    for number in range(directories):
        directory = folder / f"package-{number // 50}" / f"module-{number}"
        directory.mkdir(parents=True)
        for file in range(files_in_each):
            (directory / f"file-{number}-{file}.js").touch()
    (folder / ".env").write_text("SECRET=1")
    subprocess.run(["git", "init", "-q", folder], check=True)


def compare(contenders, rounds):
    times = {name: [] for name in contenders}
    for _ in range(rounds + 3):
        for name, action in contenders.items():
            began = time.perf_counter()
            action()
            times[name].append(1000 * (time.perf_counter() - began))
    for name, samples in times.items():
        median, best = statistics.median(samples[3:]), min(samples[3:])
        print(f"{name:<42} median {median:7.1f} ms   best {best:7.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--desktop-commander", metavar="COMMAND", type=shlex.split)
    options = parser.parse_args()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        fill(scratch / "small", 5, 10)
        fill(scratch / "large", 5000, 10)
        for name in ("home", "instance"):
            (scratch / name).mkdir()
        (scratch / "instance/config.toml").write_text(CONFIG.format(scratch))
        environment = {"PATH": os.environ["PATH"], "HOME": str(scratch / "home")}
        own = environment | {"DESKGATE_HOME": str(scratch / "instance")}
        stack.callback(subprocess.run, [BIN / "deskgate", "stop"], env=own, capture_output=True)
        deskgate = stack.enter_context(mcp_server([BIN / "deskgate-mcp"], own))

        def echo(folder):
            assert deskgate("processes_run", argv=["echo", "a"], cwd=folder) == "a\n"

        small = str(scratch / "small")
        bare = [*BARE_BUBBLEWRAP, "--bind", small, small, "echo", "a"]
        contenders = {
            "echo, bare bubblewrap": lambda: subprocess.check_output(bare),
            "echo, confined to 50 files": lambda: echo("small"),
        }
        compare(contenders, options.rounds)
        compare({"echo, confined to 50,000 files": lambda: echo("large")}, options.rounds // 2)

        contenders = {"process list": lambda: deskgate("processes_list", max_bytes=2**23)}
        if options.desktop_commander:
            offline = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"]
            quiet = environment | {"DESKTOP_COMMANDER_DISABLE_TELEMETRY": "1"}
            other = stack.enter_context(mcp_server([*offline, *options.desktop_commander], quiet))
            contenders["process list, Desktop Commander"] = lambda: other("list_processes")
        compare(contenders, options.rounds)


if __name__ == "__main__":
    main()

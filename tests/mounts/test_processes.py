import gc
import os
import subprocess
import sys
import weakref
from pathlib import Path

from deskgate.tokens import MissingToken, Tokens
from deskgate_capabilities.mounts import connection, server_log
from deskgate_capabilities.mounts.extension import Mounts
from tests.mounts.mounting import (
    config_of,
    is_gone,
    local,
    mounted,
    paths_of,
    reaches,
    status_of,
    use,
)
from tests.support.app import App
from tests.support.gate import refusal
from tests.support.systems import posix_only
from tests.support.waiting import eventually, wait_until


def script(code, **settings):
    return {"command": sys.executable, "args": ["-c", code], **settings}


def log_of(app, name="m"):
    path = Path(status_of(app, name).log_file)
    return path.read_text(encoding="utf-8") if path.exists() else ""


def test_the_sdk_is_not_imported_with_the_extension():
    code = "import sys, deskgate_capabilities.mounts.extension; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


async def test_a_crash_fails_its_call_and_the_server_comes_back(home):
    async with mounted(home, m=local()) as app:
        child = (await use(app, "spawn"))["child"]
        await refusal(app.call("POST", "/mcp/m/crash"), "offline")
        await eventually(lambda: "code 3: Error: out of cheese" in status_of(app, "m").detail)
        assert is_gone(child) and "/mcp/m/echo" in paths_of(app)
        await reaches(app, "m", "connected")
        assert (await use(app, "seen"))["seen"] == ["seen"]

        running = await use(app, "spawn")
        await app.configure(config_of(m=local(direct=True)))
        assert (await use(app, "echo"))["pid"] == running["pid"]
        assert next(each for each in app.service.endpoints if each.path == "/mcp/m/echo").direct

        await app.configure(config_of(m=local(call="deny")))
        await eventually(lambda: is_gone(running["pid"]) and is_gone(running["child"]))
        assert status_of(app, "m").state == "off" and "/mcp/m/echo" not in paths_of(app)
        await refusal(app.call("POST", "/mcp/m/echo"), "denied")


def test_the_tree_ends_when_the_app_is_killed(home):
    with App(home) as app:
        app.configure(config_of(m=local()))
        app.start()
        wait_until(lambda: app.status()["mounts"][0]["state"] == "connected")
        running = app.call("POST", "/mcp/m/spawn")["data"]["structured"]
        app.crash()
        wait_until(lambda: is_gone(running["pid"]) and is_gone(running["child"]))


async def test_each_failure_to_start_names_its_cause(home, monkeypatch):
    mounts = {
        "hangs": script("import os, sys, time; print(os.getpid(), flush=True); time.sleep(600)"),
        "absent": {"command": "no-such-program"},
        "spaced": {"command": "no-such-program --flag"},
        "homeless": local(cwd=str(home / "gone")),
        "unset": local(env={"A": "${NOT_SET_ANYWHERE}"}),
        "exits": script("raise SystemExit('Set a key first')"),
    }
    async with mounted(home, connected=False, **mounts) as app:
        causes = ["not found", "in args", "not a folder", "NOT_SET_ANYWHERE", "Set a key first"]
        for name, cause in zip(list(mounts)[1:], causes, strict=True):
            assert cause in (await reaches(app, name, "problem")).detail
            await refusal(app.call("POST", f"/mcp/{name}/any"), "offline")
        assert len(app.service.status().problems) == 5
        assert status_of(app, "hangs").state == "connecting"

        pid = int(await eventually(lambda: "".join(log_of(app, "hangs").split()[6:7])))
        monkeypatch.setattr(connection, "LOCAL_START_SECONDS", 0.05)
        app.service.extension(Mounts).retry("hangs")
        assert "did not answer" in (await reaches(app, "hangs", "problem")).detail
        assert is_gone(pid)


_FRAGILE = r"""
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    result = {
        "initialize": {
            "protocolVersion": "2024-11-05",
            "capabilities": {"tools": {}, "prompts": {}},
            "serverInfo": {"name": "fragile", "version": "1"},
        },
        "notifications/initialized": None,
        "tools/list": {"tools": [{"name": "cut"}, 7, {"name": "cut"}]},
        "prompts/list": {"prompts": 7},
        "tools/call": {"content": [{"type": "text", "text": "\U0001f600 \\ud83d \ud83d"}]},
    }[request["method"]]
    if result:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


async def test_a_server_that_dies_of_the_newer_protocol_still_connects(home):
    async with mounted(home, m=script(_FRAGILE)) as app:
        assert await app.call("POST", "/mcp/m/cut") == {"text": "😀 \\ud83d \ufffd"}
        assert "cut (listed twice)" in status_of(app, "m").detail


@posix_only("it has no login shell")
async def test_a_server_gets_its_own_variables_and_no_others(home, monkeypatch):
    keyring = {}

    async def get(_, name):
        if name not in keyring:
            raise MissingToken(name)
        return keyring[name]

    monkeypatch.setattr(Tokens, "get", get)
    monkeypatch.setattr(server_log, "LARGEST_BYTES", 100_000)
    monkeypatch.setenv("SHELL", "/bin/sh")
    monkeypatch.setenv("OTHERS_TOKEN", "not for it")
    (home / ".profile").write_text('export FROM_LOGIN=hello; PATH="$HOME/tools:$PATH"')
    env = {"KEY": "${keyring:mine}", "BOTH": "${FROM_LOGIN} ${UNSET:-${FROM_LOGIN}} $X ${x%y}"}
    async with mounted(home, connected=False, m=local("stdio", "${FROM_LOGIN}", env=env)) as app:
        assert "deskgate token set mine" in (await reaches(app, "m", "problem")).detail
        keyring["mine"] = "hunter2"
        app.service.token_changed("mine")
        await reaches(app, "m", "connected")
        got = await use(app, "variable")
        variables = got["variables"]
        assert (variables["KEY"], variables["BOTH"]) == ("hunter2", "hello hello $X ${x%y}")
        assert (got["argv"][-1], got["cwd"]) == ("hello", str(home.resolve()))
        assert f"{home}/tools" in variables["PATH"].split(os.pathsep)
        assert not variables.keys() & {"OTHERS_TOKEN", "FROM_LOGIN"}

        await use(app, "say", text="x" * (16 * 1024 - 5) + "hunter2")  # across the cut
        await use(app, "say")
        await eventually(lambda: "${keyring:mine}" in log_of(app))
        assert "hunt" not in log_of(app) and "A banner" in log_of(app)
        log_file = Path(status_of(app, "m").log_file)
        assert log_file.stat().st_mode & 0o077 == 0
        await use(app, "say", text="y" * 10_000, times=10)
        await eventually(Path(f"{log_file}.1").exists, "the rotation")


async def test_restarts_leave_no_earlier_connection_in_memory(home, monkeypatch):
    made, make = weakref.WeakSet(), connection.Connection.__init__

    def note(self, *arguments, **named):
        made.add(self)
        make(self, *arguments, **named)

    def only_the_latest_is_left():
        gc.collect()
        return len(made) == 1

    monkeypatch.setattr(connection.Connection, "__init__", note)
    async with mounted(home, m=local()) as app:
        for _ in range(2):
            app.service.extension(Mounts).retry("m")
            await reaches(app, "m", "connected")
        assert await eventually(only_the_latest_is_left)

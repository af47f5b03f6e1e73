import asyncio
import json
import os
import subprocess
import sys

import mcp
import psutil
import pytest
from mcp.client.stdio import StdioServerParameters

from deskgate.limits import MESSAGE_BYTES
from tests.support.app import App
from tests.support.host import Host
from tests.support.systems import linux_only
from tests.support.waiting import wait_until

TOOLS_CHANGED = "notifications/tools/list_changed"
MODERN = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": {"name": "modern", "version": "1"},
    "io.modelcontextprotocol/clientCapabilities": {},
}


def reads(host):
    return host.call("files_read", path="notes/a.txt").get("text") == "hello\n"


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_the_official_client_in_both_protocol_eras(app, mode):
    (command,), env = app.relay_command()
    info = mcp.types.Implementation(name="sdk", version="1")
    server = StdioServerParameters(command=command, env=env)
    async with mcp.Client(server, mode=mode, client_info=info) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools["files_read"].annotations.read_only_hint
        assert "notes" in tools["files_folders"].description
        result = await client.call_tool("files_read", {"path": "notes/a.txt"})
        assert result.content[1].text == "hello\n"
        refused = await client.call_tool("files_write", {"path": "notes/b.txt", "text": "x"})
        assert refused.is_error
        assert json.loads(refused.content[0].text)["details"]["reason"] == "no_approver"
        skill = await client.read_resource("deskgate:///skill.md")
        assert skill.contents[0].text.startswith("# Deskgate")
        for prompt in (await client.list_prompts()).prompts:
            assert (await client.get_prompt(prompt.name)).messages[0].content.text
        assert (await asyncio.to_thread(app.status))["hosts"] == ["mcp:sdk"]


def test_it_starts_the_app_survives_restarts_and_respects_quit(app):
    with Host(*app.relay_command()) as host:
        assert reads(host)
        assert app.status()["started_by_relay"]

        app.crash()
        assert reads(host)
        host.await_notification(TOOLS_CHANGED)

        app.run("stop")
        assert "quit" in host.call("files_read", path="notes/a.txt")["error"]["message"]
        assert host.request("ping")["result"] == {}
        with Host(*app.relay_command()) as newcomer:
            assert newcomer.tools() == {}
            assert not app.status()["running"]

            app.start()
            for each in (host, newcomer):
                each.await_notification(TOOLS_CHANGED)
                assert reads(each)
        assert app.log()[-1]["caller"] == "mcp:test-host"


def test_several_hosts_starting_at_once_share_one_app(app):
    hosts = [Host(*app.relay_command(), shake_hands=False) for _ in range(3)]
    with hosts[0], hosts[1], hosts[2]:
        asked = [host.begin("tools/list", {"_meta": MODERN}) for host in hosts]
        assert all("result" in host.answer(each) for host, each in zip(hosts, asked, strict=True))
    wait_until(lambda: app.status()["hosts"] == [])


def test_a_call_in_flight_fails_clearly_when_the_app_dies(app):
    app.start()
    process = psutil.Process(app.status()["pid"])
    with Host(*app.relay_command()) as host:
        process.suspend()
        call = host.begin_tool("files_read", path="notes/a.txt")
        host.send_line(b" " * (MESSAGE_BYTES + 1))  # returns once the relay has sent the call
        process.kill()
        assert host.outcome(call)["error"]["details"]["reason"] == "offline"


def test_hosts_of_both_eras_hear_of_a_catalog_change(app):
    with Host(*app.relay_command()) as old, Host(*app.relay_command(), shake_hands=False) as new:
        wanted = {"notifications": {"toolsListChanged": True}, "_meta": MODERN}
        new.begin("subscriptions/listen", wanted)
        new.await_notification("notifications/subscriptions/acknowledged")
        assert "processes_kill" in old.tools()
        app.configure('[processes]\nkill = "deny"')
        old.await_notification(TOOLS_CHANGED)
        new.await_notification(TOOLS_CHANGED)
        assert "processes_kill" not in old.tools()

        app.crash()
        app.start()
        assert new.await_notification(TOOLS_CHANGED)["params"]["_meta"]


def test_the_bridge_reaches_our_own_catalog_with_the_hub_off(app):
    with Host(*app.relay_command()) as host:
        assert "listPaths" in host.welcome["result"]["instructions"]
        (found,) = host.call("listPaths", search="/files/read-many")["paths"]
        call = {"clientId": found["clientId"], "method": "GET", "path": "/files/read"}
        outcome = host.call("callPath", **call, query={"path": "notes/a.txt"})
        assert (outcome["ok"], outcome["data"]["text"]) == (True, "hello\n")
    assert [each["path"] for each in app.log()] == ["listPaths", "/files/read"]


def test_bad_input_gets_an_error_and_the_connection_goes_on(app):
    def call_with(value):
        params = b'{"name":"files_read","arguments":{"path":%b}}' % value
        host.send_line(b'{"method":"tools/call","params":%b,"jsonrpc":"2.0","id":"x"}' % params)
        return host.outcome("x")["error"]["details"]["reason"]

    with Host(*app.relay_command()) as host:
        for line in (b"not json", b"[1]", b"\xff\xfe", b'{"jsonrpc":"2.0","id":1.5,"method":"a"}'):
            host.send_line(line)
            assert host.answer(None)["error"]["code"] == -32600
        for depth in (70, 500, 50_000):
            assert call_with(b"[" * depth + b"]" * depth) == "too_large"
        assert call_with(b'"%b"' % (b"a" * MESSAGE_BYTES)) == "too_large"
        assert call_with(rb'"\ud800"') == "invalid"
        assert call_with(b"1") == "invalid"
        assert host.call("no_such_tool")["error"]["code"] == "not_found"
        assert reads(host)
    assert "no_such_tool" in [record["path"] for record in app.log()]


@linux_only("the variables mean nothing elsewhere")
def test_it_finds_an_app_whose_xdg_variables_the_host_removed(home, notes):
    xdg = {f"XDG_{kind}_HOME": str(home / kind) for kind in ("CONFIG", "DATA", "STATE")}
    with App(home, App(home, separate=False).env | xdg, separate=False) as app:
        process = app.start("--expose", notes)
        with Host(*app.relay_command()) as host:
            assert reads(host)
        assert app.is_run_by(process)

        App(home, separate=False).run("folder", "add", notes, "--write", "deny")
        app.crash()
        with Host(*app.relay_command()) as host:
            assert reads(host)
            assert "files_write" not in host.tools()


@linux_only("elsewhere the path has to fit")
def test_a_home_too_long_for_a_socket_address(home, notes):
    with App(home) as app:
        app.env["DESKGATE_HOME"] = str(home / ("long " * 30))
        app.start("--expose", notes)
        with Host(*app.relay_command()) as host:
            assert reads(host)


@linux_only("it reads file modes and the memory map")
def test_by_default_nothing_is_exposed_no_port_is_open_and_files_are_private(home, notes):
    with App(home) as app:
        process = psutil.Process(app.start("--headless").pid)
        with Host(*app.relay_command()) as host:
            error = host.call("files_read", path=str(notes / "a.txt"))["error"]
            assert error["details"]["reason"] == "not_exposed"
        assert process.net_connections("inet") == []
        assert not any("Qt" in each.path for each in process.memory_maps())
        own = [app.config_file.parent, *app.config_file.parent.rglob("*")]
        assert [each for each in own if os.stat(each).st_mode & 0o077] == []


def test_the_relay_imports_only_the_standard_library():
    script = (
        "import sys; before = set(sys.modules); import deskgate.hub.relay, deskgate.hub.autolaunch;"
        "print(*{n.split('.')[0] for n in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"deskgate"]

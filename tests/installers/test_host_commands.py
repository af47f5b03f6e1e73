import json
import os

from deskgate_installers.hosts.difference import difference
from tests.support.app import EXE, App
from tests.support.host import Host


def test_a_host_reaches_the_app_through_the_entry_it_was_given(home, install):
    with App(home, bin_folder=install("my tools é")) as app:
        assert "Created" in app.run("host", "add", "cursor").stdout
        listed = {
            each["name"]: each for each in json.loads(app.run("host", "list", "--json").stdout)
        }
        assert [name for name, each in listed.items() if each["connected"]] == ["cursor"]
        with open(listed["cursor"]["config_file"], "rb") as file:
            entry = json.load(file)["mcpServers"]["deskgate"]
        assert entry["command"] == str(app.bin / f"deskgate-mcp{EXE}")
        app.start()
        pid = app.status()["pid"]
        env = App(home, separate=False).relay_command()[1] | entry["env"]
        del env["PATH"]
        with Host([entry["command"], *entry["args"]], env) as host:
            assert "error" not in host.call("desktop_info")
        assert app.status()["pid"] == pid
        assert app.log()[-1]["caller"] == "mcp:test-host"


def test_a_dry_run_shows_the_entry_but_no_other_servers_key_and_writes_nothing(home):
    content = json.dumps({"mcpServers": {"a": {"env": {"KEY": "secret"}}}}, indent=2)
    (home / ".claude.json").write_text(content)
    shown = App(home).run("host", "add", "claude-code", "--dry-run").stdout
    assert '+     "deskgate": {' in shown
    assert "secret" not in shown
    assert os.listdir(home) == [".claude.json"]
    assert (home / ".claude.json").read_text() == content


def test_a_change_to_one_long_line_is_shown_without_the_rest_of_it():
    side = b"x" * 10_000
    context = "x" * 40
    assert difference(side + side, side + b"new" + side) == [
        f"- …{context}{context}…",
        f"+ …{context}new{context}…",
    ]


def test_an_unknown_host_is_answered_with_the_known_ones(home):
    done = App(home).run("host", "add", "emacs")
    assert done.returncode == 1
    assert "claude-desktop, claude-code" in done.stderr

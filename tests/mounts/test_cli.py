import json
import os
import subprocess
import tomllib

import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.oauth_server import OAuthServer, visit
from tests.support.systems import posix_only
from tests.support.waiting import wait_until

SECRET = "s3cret-value"


@pytest.fixture
def app(home):
    with App(home) as app:
        yield app


@pytest.fixture
def app_with_keyring(home):
    with Desktop(home, display=False) as session, App(home, session.env) as app:
        session.start_keyring()
        yield app


def mounts(app):
    return tomllib.loads(app.config_file.read_text()).get("mounts", {})


def files_holding(text, home):
    files = (each for each in home.rglob("*") if each.is_file())
    return [each for each in files if text.encode() in each.read_bytes()]


def test_add_keeps_the_command_line_as_typed(app, home, monkeypatch):
    monkeypatch.chdir(home)
    (home / "server.js").touch()
    args = ["server.js", "--", "--url", "-h", "a b"]
    done = app.run("mount", "add", "a", "--env", "A=1=2", "--direct", "--", "node", *args)
    assert done.returncode == 0, done.stderr
    added = {"command": "node", "args": args, "env": {"A": "1=2"}, "cwd": str(home), "direct": True}
    assert mounts(app) == {"a": added}

    for words, complaint in (
        (["a", "--", "x"], "exists"),
        (["b"], "Give either"),
        (["b", "--", "x", "--token", SECRET], "in its env instead"),
        (["b", "--url", "https://example.com", "--header", SECRET], "NAME=VALUE"),
        (["b", "--env", f"TOKEN={SECRET}", "--", "x"], "keyring is not available"),
    ):
        done = app.run("mount", "add", *words)
        assert done.returncode == 1 and complaint in done.stderr and SECRET not in done.stderr
    assert [each["name"] for each in json.loads(app.run("mount", "list", "--json").stdout)] == ["a"]
    assert app.run("mount", "remove", "a").returncode == 0 and mounts(app) == {}


def test_the_list_hides_secrets_that_were_written_by_hand(app):
    app.configure(
        f"""
        [mounts.a]
        command = "x"
        args = ["--token", "{SECRET}", "--key={SECRET}", "plain"]
        env = {{ PASSWORD = "{SECRET}", TOKEN = "${{keyring:t}}", KEY = "${{K:-{SECRET}}}" }}
        [mounts.b]
        url = "https://example.com/mcp?api_key={SECRET}"
        headers = {{ Authorization = "Bearer {SECRET}" }}
        """
    )
    table, as_json = (app.run("mount", "list", *how).stdout for how in ([], ["--json"]))
    assert "x --token *** --key=*** plain" in table and SECRET not in table + as_json
    assert json.loads(as_json)[0]["env"] == {
        "PASSWORD": "***",
        "TOKEN": "${keyring:t}",
        "KEY": "***",
    }


def test_import_shows_first_and_moves_the_secrets(app_with_keyring, home):
    app, file = app_with_keyring, home / "mcp.json"
    servers = {
        "a\x1b[2J": {"command": "a", "env": {"TOKEN": SECRET}},
        "gate": {"command": "deskgate-mcp"},
    }
    file.write_text(json.dumps({"mcpServers": servers}))
    shown = app.run("mount", "import", file, "--dry-run").stdout
    assert "TOKEN=${keyring:a-2j.token}" in shown and "skip gate" in shown and "\x1b" not in shown
    assert mounts(app) == {}
    done = app.run("mount", "import", file)
    assert "still holds these servers and their secrets" in done.stdout
    assert SECRET not in shown + done.stdout and files_holding(SECRET, home) == [file]
    assert app.run("token", "list").stdout == "a-2j.token\n"


@posix_only("it needs a pseudo-terminal")
def test_on_a_terminal_import_asks(app, home):
    (home / "mcp.json").write_text('{"a": {"command": "a"}, "b": {"command": "b"}}')
    for typed, names in ((b"\n", []), (b"y\n", ["b"])):
        ours, theirs = os.openpty()
        os.write(ours, typed)
        app.spawn("mount", "import", home / "mcp.json", "--only", "b", stdin=theirs).wait(30)
        os.close(ours)
        os.close(theirs)
        assert list(mounts(app)) == names


def test_signing_in_and_out_beside_the_running_app(app_with_keyring, home):
    app = app_with_keyring

    def state_becomes(state):
        wait_until(lambda: app.status()["mounts"][0]["state"] == state, state)

    with OAuthServer() as server:
        app.run("mount", "add", "work", "--url", server.url, "--call", "allow")
        app.start("--headless")
        state_becomes("needs_login")
        assert "deskgate mount login work" in app.run("status").stdout
        assert "Fix: Run `deskgate mount login work`." in app.run("doctor").stdout
        assert server.authorizations == []

        login = app.spawn("mount", "login", "work", stdout=subprocess.PIPE, text=True)
        visit(login.stdout.readline().split()[-1])
        assert login.wait(30) == 0
        state_becomes("connected")
        server.access.clear()
        assert app.call("POST", "/mcp/work/hello")["ok"]
        assert "connected, 1 tool" in app.run("mount", "list").stdout
        assert [files_holding(each, home) for each in server.issued] == [[]] * 4

        assert "encrypts the mounts' logins" in app.run("token", "list").stdout
        for words in (
            ["token", "remove", "mount-logins"],
            ["token", "set", "mount-logins"],
            ["server", "add", "s", "--token", "mount-logins"],
            ["mount", "add", "thief", "--env", "A=${B:-${keyring:Mount-Logins}}", "--", "x"],
        ):
            done = app.run(*words, input="typed over")
            assert done.returncode == 1 and "logins" in done.stderr, words

        assert "Signed out" in app.run("mount", "logout", "work").stdout
        state_becomes("needs_login")
        assert server.refresh == {}
        assert app.run("token", "remove", "mount-logins").returncode == 0

import json
import signal
import subprocess
from contextlib import closing

from deskgate.system.local_socket import Connection
from tests.support.systems import posix_only
from tests.support.waiting import wait_until


def test_with_the_app_stopped(app):
    assert app.run("status").returncode == 1
    assert app.status() == {"running": False}
    call = app.run("call", "GET", "/files/folders")
    assert (call.returncode, json.loads(call.stdout)["error"]["code"]) == (1, "not_ready")
    assert "not running" in app.run("catalog").stderr
    assert app.run("log").stdout == ""
    app.run("pause")
    app.start()
    assert app.status()["paused"]


def test_no_edit_replaces_a_missing_config_with_the_defaults(app, notes):
    app.start()
    app.config_file.unlink()
    assert "missing" in app.run("folder", "add", notes).stderr
    assert not app.config_file.exists()


def test_calls_pause_and_the_log(app, notes):
    app.start()
    read = app.run("call", "get", "/files/read", "--json", "{}", "path=notes/a.txt", "lines=1")
    assert (read.returncode, json.loads(read.stdout)["data"]["text"]) == (0, "hello\n")
    follower = app.spawn("log", "--follow", "--json", stdout=subprocess.PIPE)
    assert json.loads(follower.stdout.readline())["path"] == "/files/read"

    app.run("pause")
    assert app.call("GET", "/files/folders")["error"]["details"]["reason"] == "paused"
    assert json.loads(follower.stdout.readline())["outcome"] == "paused"
    assert "paused" in app.run("status").stdout
    app.run("resume")

    app.call("GET", "/evil\x1b[2J\u202e")
    assert "/files/read" in app.run("catalog").stdout
    app.run("stop")
    assert follower.wait(10) == 0
    assert r"/evil\x1b[2J\u202e" in app.run("log").stdout
    assert [record["outcome"] for record in app.log()] == ["ok", "paused", "not_found"]


def test_bad_arguments_are_answered_as_json(app):
    for arguments in (["oops"], ["--json", "{"], ["--json", "[]"], ["a=1", "a=2"]):
        done = app.run("call", "GET", "/files/read", *arguments)
        assert json.loads(done.stdout)["error"]["details"]["reason"] == "invalid"


def test_folder_commands_are_in_force_when_they_return(app, home):
    app.start()
    (home / "My Work").mkdir()
    assert '"my-work"' in app.run("folder", "add", home / "My Work", "--write", "allow").stdout
    change = app.call("POST", "/files/write", path="my-work/a", text="x")["data"]["change"]
    assert app.run("undo", change).returncode == 0
    assert not (home / "My Work" / "a").exists()
    assert "write: allow" in app.run("folder", "list").stdout
    app.run("folder", "remove", "my-work")
    assert not app.call("GET", "/files/list", path="my-work")["ok"]
    assert 'Did you mean "notes"' in app.run("folder", "remove", "ntoes").stderr


def test_server_commands(app):
    add = ("server", "add", "work", "wss://example.test")
    assert "stored name" in app.run(*add, "--token", "the-secret-itself").stderr
    assert app.run(*add).returncode == 0
    (listed,) = json.loads(app.run("server", "list", "--json").stdout)
    assert (listed["name"], listed["token"]) == ("work", None)
    assert "not encrypted" in app.run("server", "add", "b", "ws://example.test").stderr
    app.run("server", "remove", "work")
    assert app.run("server", "list").stdout == ""


def test_a_second_launch_defers_and_can_expose_a_folder(app, home):
    first = app.start()
    (home / "more").mkdir()
    second = app.run("--expose", home / "more")
    assert (second.returncode, "already running" in second.stderr) == (0, True)
    assert app.is_run_by(first)
    assert len(app.status()["folders"]) == 2


@posix_only("it has no SIGTERM to catch")
def test_logout_stops_it_cleanly_and_is_not_a_quit(app):
    process = app.start()
    process.send_signal(signal.SIGTERM)
    assert process.wait(15) == 0
    assert not (app.config_file.parent / "run" / "quit").exists()


def test_the_socket_approves_nothing_and_survives_nonsense(app):
    app.start()
    for request in (b'{"op":"answer","id":1,"allow":true}', b"nonsense", b'{"op":"call"}'):
        with closing(Connection(str(app.config_file.parent / "run"))) as connection:
            connection.send(request + b"\n")
            answer = json.loads(connection.lines.readline())
            assert answer["error"]["details"]["reason"] == "invalid"
    assert wait_until(app.status)["running"]

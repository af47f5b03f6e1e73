"""The whole product on a real desktop: an agent reads, asks to write, and the person approves."""

import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.host import Host
from tests.support.hub_app import hub_app
from tests.support.waiting import wait_until


@pytest.fixture
def desktop(home):
    with Desktop(home) as desktop:
        desktop.start_tray()
        yield desktop


@pytest.fixture
def app(home, desktop):
    with App(home, desktop.env, separate=False) as app:
        yield app


def test_through_an_mdp_server(app, desktop, notes, tmp_path):
    def paths():
        return [path["path"] for client in hub.clients() for path in client["paths"]]

    desktop.start_keyring()
    with hub_app(tmp_path) as hub:
        app.run("token", "set", "work", input=hub.token)
        app.run("server", "add", "work", hub.url, "--token", "work")
        app.start("--expose", notes)
        wait_until(lambda: "/files/write" in paths(), "the catalog")
        [client] = hub.clients()
        assert client["connection"]["authSource"] == "transport+message"

        read = hub.call("GET", "/files/read", query={"path": "notes/a.txt"})
        assert read["data"]["text"] == "hello\n"
        write = hub.begin_call("POST", "/files/write", body={"path": "notes/b.txt", "text": "é界"})
        desktop.answer_prompt("alt+a")
        assert hub.host.outcome(write)["ok"]
        assert (notes / "b.txt").read_text(encoding="utf-8") == "é界"

        with app.config_file.open("a") as file:
            file.write('\n[[rules]]\ndecision = "deny"\naction = "files.write"\n')
        wait_until(lambda: "/files/write" not in paths(), "the new catalog")
        assert [each["connectedAt"] for each in hub.clients()] == [client["connectedAt"]]
    assert [(each["caller"], each["decided_by"]) for each in app.log()] == [
        ("mdp:work", "folders.notes.read"),
        ("mdp:work", "you"),
    ]


def test_through_a_host_that_starts_the_app_with_a_stripped_environment(app, desktop, notes):
    app.run("folder", "add", notes)
    with Host(*app.relay_command()) as host:
        assert app.status()["display"] == desktop.env["DISPLAY"]
        assert host.call("files_read", path="notes/a.txt")["text"] == "hello\n"
        write = host.begin_tool("files_write", path="notes/b.txt", text="x")
        desktop.answer_prompt("Escape")
        assert host.outcome(write)["error"]["details"]["reason"] == "denied"
        write = host.begin_tool("files_write", path="notes/b.txt", text="y")
        desktop.answer_prompt("alt+a")
        assert "change" in host.outcome(write)
    assert (notes / "b.txt").read_text() == "y"
    assert app.status()["running"]


def test_the_tray_takes_over_from_a_headless_app_that_a_relay_started(home, notes):
    with App(home) as early, Host(*early.relay_command()) as host:
        assert early.status()["mode"] == "headless"
        with Desktop(home) as desktop, App(home, desktop.env) as app:
            app.start("--expose", notes)
            assert app.status()["mode"] == "tray"
            write = host.begin_tool("files_write", path="notes/b.txt", text="x")
            desktop.answer_prompt("alt+a")
            assert "change" in host.outcome(write)

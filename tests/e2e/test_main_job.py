"""The whole product on a real desktop: an agent reads, asks to write, and the person approves."""

import asyncio
from asyncio import to_thread

import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.host import Host
from tests.support.mdp_server import MdpServer
from tests.support.waiting import eventually, wait_until

PROMPT = "^Deskgate: allow"


@pytest.fixture
def desktop(home):
    with Desktop(home) as desktop:
        desktop.start_tray()
        yield desktop


@pytest.fixture
def app(home, desktop):
    with App(home, desktop.env, separate=False) as app:
        yield app


def answer_prompt(desktop, key):
    (window,) = wait_until(lambda: desktop.windows(PROMPT), "the prompt")

    def answered():  # Allow is inert at first, so the key may need pressing again
        desktop.press(window, key)
        return not desktop.windows(PROMPT)

    wait_until(answered, "the prompt to close")


async def test_through_an_mdp_server(app, desktop, notes):
    def paths():
        return [path["path"] for client in server.clients.values() for path in client["paths"]]

    desktop.start_keyring()
    async with MdpServer() as server:
        app.run("token", "set", "work", input="s3cret")
        app.run("server", "add", "work", server.url, "--token", "work")
        await to_thread(app.start, "--expose", notes)
        await eventually(lambda: "/files/write" in paths())
        assert server.authorizations == ["Bearer s3cret"]

        read = await server.call("GET", "/files/read", query={"path": "notes/a.txt"})
        assert read["data"]["text"] == "hello\n"
        body = {"path": "notes/b.txt", "text": "é界"}
        write = asyncio.create_task(server.call("POST", "/files/write", body=body))
        await to_thread(answer_prompt, desktop, "alt+a")
        assert (await write)["ok"]
        assert (notes / "b.txt").read_text(encoding="utf-8") == "é界"

        with app.config_file.open("a") as file:
            file.write('\n[[rules]]\ndecision = "deny"\naction = "files.write"\n')
        await eventually(lambda: "/files/write" not in paths())
        assert len(server.registrations) == 1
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
        answer_prompt(desktop, "Escape")
        assert host.outcome(write)["error"]["details"]["reason"] == "denied"
        write = host.begin_tool("files_write", path="notes/b.txt", text="y")
        answer_prompt(desktop, "alt+a")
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
            answer_prompt(desktop, "alt+a")
            assert "change" in host.outcome(write)

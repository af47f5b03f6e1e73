import os
import select
import signal
import time

import pytest

from deskgate_ui.headless import INERT_SECONDS
from tests.support.host import Host
from tests.support.waiting import wait_until

pty = pytest.importorskip("pty")


class Screen:
    def __init__(self):
        self.ours, self.theirs = pty.openpty()
        self._unread = b""

    def expect(self, text):
        """What was shown up to `text`."""
        while text.encode() not in self._unread:
            assert select.select([self.ours], [], [], 15)[0], f"no {text!r} in {self._unread!r}"
            self._unread += os.read(self.ours, 65536)
        before, _, self._unread = self._unread.partition(text.encode())
        return before.decode()

    def type(self, line):
        os.write(self.ours, line.encode() + b"\n")

    def start(self, app):
        return app.start("--headless", **dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs))


@pytest.fixture
def screen():
    screen = Screen()
    yield screen
    os.close(screen.ours)
    os.close(screen.theirs)


def test_it_asks_on_its_terminal(app, notes, screen):
    process = screen.start(app)
    screen.type("y")  # before any question: must not answer the next one
    call = app.begin_call("POST", "/files/write", path="notes/b.txt", text="one\x1b[2J\n")
    shown = screen.expect("[y/n]")
    assert r"one\x1b[2J" in shown
    assert "cli wants to" in shown
    screen.type("")
    screen.expect("Type y or n")
    assert not (notes / "b.txt").exists()
    screen.type("y")
    assert app.finish(call)["ok"]
    screen.expect("allow (you)")

    call = app.begin_call("POST", "/files/write", path="notes/c.txt", text="two")
    screen.expect("[y/n]")
    app.run("pause")
    screen.expect("Paused")
    app.run("resume")
    screen.expect("[y/n]")
    screen.type("n")
    assert app.finish(call)["error"]["details"]["reason"] == "denied"
    assert not (notes / "c.txt").exists()

    process.send_signal(signal.SIGINT)
    assert process.wait(15) == 0
    with Host(*app.relay_command()) as host:
        assert "quit" in host.call("files_folders")["error"]["message"]


def test_a_host_that_gave_up_and_repeats_gets_one_change(app, notes, screen):
    screen.start(app)
    arguments = {"path": "notes/a.txt", "text": "x", "mode": "append"}
    with Host(*app.relay_command()) as host:
        first = host.begin_tool("files_write", **arguments)
        screen.expect("[y/n]")
        host.notify("notifications/cancelled", {"requestId": first})
        screen.expect("no longer waiting")
        second = host.begin_tool("files_write", **arguments)
        screen.expect("[y/n]")
        time.sleep(INERT_SECONDS)
        screen.type("y")
        assert "change" in host.outcome(second)
        host.begin_tool("files_write", **arguments)
        screen.expect("[y/n]")
    screen.expect("no longer waiting")
    assert (notes / "a.txt").read_text() == "hello\nx"


def test_a_terminal_takes_over_from_an_app_that_cannot_ask(app, screen):
    with Host(*app.relay_command()) as host:
        screen.start(app)
        call = host.begin_tool("files_write", path="notes/b.txt", text="x")
        screen.expect("[y/n]")
        screen.type("y")
        assert "change" in host.outcome(call)


def test_a_doubled_yes_does_not_approve_the_next_request(app, notes, screen):
    screen.start(app)
    calls = [app.begin_call("POST", "/files/write", path=f"notes/{n}", text="x") for n in "12"]
    wait_until(lambda: app.status()["pending"] == 2)
    screen.type("y\ny")
    wait_until(lambda: app.status()["pending"] == 1)
    screen.type("n")
    assert sorted(app.finish(call)["ok"] for call in calls) == [False, True]

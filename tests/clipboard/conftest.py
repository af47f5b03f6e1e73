import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from deskgate_capabilities.clipboard.capability import clipboard_capability
from tests.support.desktop import Desktop
from tests.support.gate import running
from tests.support.sessions import enter, sway_desktop
from tests.support.waiting import PATIENCE, wait_until


class OtherProgram:
    """The clipboard as the rest of the desktop sees it."""

    def __init__(self, desktop):
        self.desktop = desktop
        self.on_wayland = "WAYLAND_DISPLAY" in desktop.env
        self.text_type = "text/plain;charset=utf-8" if self.on_wayland else "UTF8_STRING"
        self.owners = []

    def copy(self, content, mime_type=None):
        content = content.encode() if isinstance(content, str) else content
        mime_type = mime_type or self.text_type
        argv = ("wl-copy", "-f") if self.on_wayland else ("xclip", "-quiet", "-sel", "clipboard")
        owner = self._own(*argv, "-t", mime_type, stdin=subprocess.PIPE)
        with owner.stdin:
            owner.stdin.write(content)
        wait_until(lambda: mime_type in self.types() and self.paste(mime_type) == content, "a copy")
        return owner

    def offer(self, *stages):
        self.clear()
        env = {
            **self.desktop.env,
            "QT_QPA_PLATFORM": "wayland" if self.on_wayland else "xcb",
            "QT_WAYLAND_USE_DATA_CONTROL": "1",
        }
        script = Path(__file__).with_name("owner.py")
        self._own(sys.executable, script, *map(json.dumps, stages), env=env)
        wait_until(lambda: set(stages[0]) <= set(self.types()), "the offer")

    def paste(self, mime_type=None):
        argv = ("wl-paste", "-n") if self.on_wayland else ("xclip", "-o", "-sel", "clipboard")
        try:
            pasted = self.desktop.run(
                *argv, "-t", mime_type or self.text_type, text=False, timeout=2
            )
        except subprocess.TimeoutExpired:  # the owner that was asked has just been replaced
            return None
        return pasted.stdout if pasted.returncode == 0 else None

    def types(self):
        if self.on_wayland:
            return self.desktop.run("wl-paste", "--list-types").stdout.split()
        return (self.paste("TARGETS") or b"").decode().split()

    def clear(self):
        self.copy("last", "application/x-last")
        self.stop_owners()
        wait_until(lambda: not self.types(), "an empty clipboard")

    def stop_owners(self):
        if self.on_wayland:  # wl-copy removes its folder in /tmp only when it loses the clipboard
            self.desktop.run("wl-copy", "--clear")
        while self.owners:
            owner = self.owners.pop()
            if owner.args[0] == "wl-copy":
                owner.send_signal(signal.SIGCONT)
                owner.wait(PATIENCE)
            self.desktop.stop(owner)

    def _own(self, *argv, **options):
        self.owners.append(self.desktop.start(*argv, **options))
        return self.owners[-1]


@pytest.fixture(scope="module", params=["x11", "wayland"])
def desktop(request, tmp_path_factory):
    start = Desktop if request.param == "x11" else sway_desktop
    with start(tmp_path_factory.mktemp("desktop")) as desktop:
        yield desktop


@pytest.fixture
def other(desktop, monkeypatch):
    other = OtherProgram(enter(desktop, monkeypatch))
    other.clear()
    yield other
    other.stop_owners()


@pytest.fixture
async def gate(other, tmp_path):
    """With the default settings, so that every call asks."""
    async with running(tmp_path / "app", lambda at: [clipboard_capability(at, None)]) as gate:
        yield gate


@pytest.fixture
async def open_gate(gate):
    await gate.configure('[clipboard]\nread = "allow"\nwrite = "allow"')
    return gate

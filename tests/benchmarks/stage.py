"""The tray app with its window hidden, on a desktop of its own, and the peers' commands."""

from contextlib import ExitStack
from subprocess import DEVNULL

import tomlkit

from tests.support import peers
from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.host import Host
from tests.support.waiting import wait_until

ALLOWED = {
    "clipboard": ("read", "write"),
    "processes": ("list", "kill", "run"),
    "desktop": ("open", "screenshot"),
}


class Stage(ExitStack):
    """Every call is decided and logged as usual, and the settings allow it without a prompt."""

    def __init__(self, run):
        super().__init__()
        self.inputs, self.home = run.inputs, run.new_home()
        self.opened = self.home / "opened"

    def __enter__(self):
        with ExitStack() as until_ready:
            until_ready.push(self)
            self.desktop = self.enter_context(Desktop(self.home))
            self.desktop.start_tray()
            self.desktop.start("dunst")
            wait_until(lambda: self.desktop.bus_has("org.freedesktop.Notifications"), "dunst")
            path = f"{self._stand_in_for_viewers()}:{self.desktop.env['PATH']}"
            self.app = self.enter_context(App(self.home, self.desktop.env | {"PATH": path}))
            self.configure()
            until_ready.pop_all()
        return self

    def configure(self, **tables):
        folders = {"inputs": self.inputs.folder, "project": self.inputs.project}
        config = {name: dict.fromkeys(keys, "allow") for name, keys in ALLOWED.items()}
        config["folders"] = {k: {"path": str(v), "write": "allow"} for k, v in folders.items()}
        self.app.configure(tomlkit.dumps(config | tables))

    def start(self):
        self.process = self.app.start(stdout=DEVNULL, stderr=DEVNULL)

    def stop(self):
        self.app.run("stop")
        self.process.wait(30)

    def host(self, command=None):
        """An MCP host that lasts as long as the stage, by default Deskgate's."""
        return self.enter_context(Host(*command or self.app.relay_command()))

    def file_server(self):
        env = {"HOME": str(self.home), "PATH": self.desktop.env["PATH"]}
        return [*peers.node_command(peers.FILESYSTEM), str(self.inputs.folder)], env

    def desktop_commander(self):
        return peers.desktop_commander(self.home)

    def _stand_in_for_viewers(self):
        """An xdg-open that only notes what it was given."""
        program = self.home / "bin/xdg-open"
        program.parent.mkdir()
        program.write_text(f"#!/bin/sh\nprintf %s \"$1\" > '{self.opened}'\n")
        program.chmod(0o755)
        return program.parent

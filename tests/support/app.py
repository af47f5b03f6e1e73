"""The installed commands, run as a person would run them."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import psutil

from tests.support.systems import WINDOWS, windows_environment
from tests.support.waiting import wait_until

BIN = Path(sysconfig.get_path("scripts"))

EXE = ".exe" if WINDOWS else ""


def _bare_system(home):
    """What a program needs elsewhere than Linux to start in `home`, without a display."""
    variables = {} if sys.platform == "linux" else {"SSH_CONNECTION": "none"}
    if WINDOWS:
        variables |= windows_environment(Path(home))
        variables |= {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP", "USERNAME")}
    return variables


class App:
    """Use as a context manager. `env` is a `Desktop`'s, or by default has no display or bus."""

    def __init__(self, home, env=None, *, separate=True, bin_folder=BIN):
        self._system = _bare_system(home)
        bare = {
            **self._system,
            "HOME": str(home),
            "PATH": os.environ["PATH"],
            "DBUS_SESSION_BUS_ADDRESS": "unix:path=/nonexistent",
        }
        self.env = dict(env or bare)
        self.bin = bin_folder
        if separate:
            self.env["DESKGATE_HOME"] = str(Path(home, "deskgate"))
            self.config_file = Path(home, "deskgate", "config.toml")
        else:
            config = self.env.get("XDG_CONFIG_HOME", Path(home, ".config"))
            self.config_file = Path(config, "deskgate", "config.toml")
        self._processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.run("stop")  # also reaches an app that a relay started
        for process in self._processes:
            process.kill()
            process.communicate()

    def configure(self, toml):
        self.config_file.parent.mkdir(parents=True, exist_ok=True)
        self.config_file.write_text(toml, encoding="utf-8")

    def spawn(self, *arguments, **options):
        options = {"stdin": subprocess.DEVNULL, "env": self.env, **options}
        process = subprocess.Popen([self.bin / "deskgate", *map(str, arguments)], **options)
        self._processes.append(process)
        return process

    def start(self, *arguments, **options):
        """Starts the app and waits until it answers."""
        process = self.spawn(*arguments, **options)

        def is_up():
            assert process.poll() is None, f"the app exited with {process.returncode}"
            return self.is_run_by(process)

        wait_until(is_up, "the app")
        return process

    def is_run_by(self, process):
        """On Windows a command is a launcher, with Python as its child."""
        family = psutil.Process(process.pid).children(recursive=True) if WINDOWS else []
        return self.status().get("pid") in [each.pid for each in (process, *family)]

    def crash(self):
        psutil.Process(self.status()["pid"]).kill()
        wait_until(lambda: not self.status()["running"], "the app's end")

    def run(self, *arguments, input=""):
        argv = [self.bin / "deskgate", *map(str, arguments)]
        return subprocess.run(
            argv, env=self.env, input=input, capture_output=True, encoding="utf-8", timeout=60
        )

    def status(self):
        return json.loads(self.run("status", "--json").stdout)

    def log(self):
        return [json.loads(line) for line in self.run("log", "--json").stdout.splitlines()]

    def call(self, method, path, /, **arguments):
        """`{"ok", "data" or "error"}`"""
        done = self.run("call", method, path, "--json", "-", input=json.dumps(arguments))
        return json.loads(done.stdout)

    def begin_call(self, method, path, /, **arguments):
        """Starts a call that will wait for approval; `finish` gives its answer."""
        as_json = json.dumps(arguments)
        return self.spawn("call", method, path, "--json", as_json, stdout=subprocess.PIPE)

    def finish(self, call):
        return json.loads(call.communicate(timeout=30)[0])

    def relay_command(self):
        """The relay's argv, and the environment that a host would leave it."""
        kept = ("HOME", "PATH", "DESKGATE_HOME", *self._system)
        return [str(self.bin / f"deskgate-mcp{EXE}")], {
            k: self.env[k] for k in kept if k in self.env
        }

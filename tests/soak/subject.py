"""The app under test, reached over its control socket with no process in between."""

import json
import struct
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from deskgate import storage
from deskgate.history.database import history_file, read_latest
from deskgate.locations import Locations
from deskgate.system.local_socket import Connection
from tests.support.app import App
from tests.support.waiting import PATIENCE, wait_until

CHECKOUT = Path(__file__).parents[2]
FOLDERS = """
[folders.open]
path = "~/open"
write = "allow"

[folders.asks]
path = "~/asks"
"""


class Subject(App):
    """Use as a context manager. `bench` holds the test's own files, if `home` may fill up."""

    def __init__(self, home, config=FOLDERS, *, bench=None):
        super().__init__(home)
        self.home, self.bench = home, bench or home
        self.locations = Locations.under(self.config_file.parent)
        self.history_file = history_file(self.locations.data)
        for name in ("open", "asks"):
            (home / name).mkdir(parents=True, exist_ok=True)
            (home / name / "a.txt").write_text("hello\n")
        (self.bench / "clock").write_bytes(bytes(8))
        self.configure(config)

    def __exit__(self, *_):
        for process in self._processes:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(PATIENCE)
            process.kill()

    def start(self, tokens=None):
        env = self.env | {"SOAK_TOKENS": json.dumps(tokens or {})}
        argv = [sys.executable, "-m", "tests.soak.attended", self.bench]
        silent = dict.fromkeys(("stdin", "stdout"), subprocess.DEVNULL)
        with (self.bench / "stderr").open("wb") as stderr:
            self.process = subprocess.Popen(argv, env=env, cwd=CHECKOUT, stderr=stderr, **silent)
        self._processes.append(self.process)

        def is_up():
            assert self.process.poll() is None, (self.bench / "stderr").read_text()
            with suppress(OSError):
                return self.ask("catalog")

        wait_until(is_up, "the app")
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def connect(self):
        def attempt():
            with suppress(BlockingIOError):  # the app has many to accept first
                return Connection(str(self.locations.run), PATIENCE)

        return wait_until(attempt, "a connection")

    def begin(self, op, **fields):
        connection = self.connect()
        connection.send(json.dumps({"op": op, **fields}).encode() + b"\n")
        return connection

    def finish(self, connection):
        """None if the connection closes without an answer."""
        with closing(connection), suppress(ConnectionError):
            line = connection.lines.readline()
            return json.loads(line) if line.endswith(b"\n") else None

    def ask(self, op, **fields):
        return self.finish(self.begin(op, **fields))

    def status(self):
        return self.ask("status")["data"]

    def begin_call(self, method, path, /, **arguments):
        return self.begin("call", method=method, path=path, arguments=arguments)

    def call(self, method, path, /, **arguments):
        return self.finish(self.begin_call(method, path, **arguments))

    def begin_append(self, path, text="x"):
        return self.begin_call("POST", "/files/write", path=path, text=text, mode="append")

    def append(self, path, text="x"):
        return outcome_of(self.finish(self.begin_append(path, text)))

    def read(self, path="open/a.txt"):
        return outcome_of(self.call("GET", "/files/read", path=path))

    def save_config(self, toml):
        storage.save(self.config_file, toml.encode())

    def set_clock_ahead(self, seconds):
        with (self.bench / "clock").open("r+b") as file:
            file.write(struct.pack("q", seconds))

    def history(self):
        self.ask("log", follow=False)
        return read_latest(self.history_file, 10**7)

    def changed_paths(self):
        """By the history."""
        return [each.arguments["path"] for each in self.history() if each.change]

    def check_log_is_clean(self):
        """A traceback is a fault that nobody foresaw."""
        for path in self.locations.data.glob("deskgate.log*"):
            before, found, after = path.read_text().partition("Traceback")
            assert not found, before[-300:] + found + after[:4000]


def outcome_of(answer):
    """ "ok", the error's reason, or "cut off"."""
    if answer is None:
        return "cut off"
    return "ok" if answer["ok"] else answer["error"]["details"]["reason"]

"""A real desktop of the test's own: X server, window manager, bus, and on request more."""

import os
import signal
import subprocess
import sys
import tempfile

import pytest

from tests.support.waiting import wait_until

PROMPT = "^Deskgate: allow"

# Nothing starts by itself on this bus, so a test decides whether there is a keyring.
BUS_CONFIG = """<busconfig>
  <type>session</type>
  <listen>unix:dir={folder}</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>"""


class Desktop:
    """Use as a context manager. `env` is what a program started in this session would get."""

    def __init__(self, home, *, display=True):
        self._wants_display = display
        self._processes = []
        self._runtime = tempfile.TemporaryDirectory(prefix="run-")  # short, for socket paths
        self.env = {
            "HOME": str(home),
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "XDG_RUNTIME_DIR": self._runtime.name,
        }

    def __enter__(self):
        if sys.platform != "linux":
            pytest.skip("Linux only: it needs a desktop and a bus of its own")
        try:
            self._start_bus()
            if self._wants_display:
                self._start_display()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in reversed(self._processes):
            self.stop(process)
        self._runtime.cleanup()

    def start(self, *argv, **options):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        process = subprocess.Popen(argv, **{"env": self.env, **quiet, **options})
        self._processes.append(process)
        return process

    def stop(self, process):
        process.send_signal(signal.SIGCONT)
        process.terminate()
        try:
            process.wait(5)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()

    def run(self, *argv, **options):
        options = {"capture_output": True, "text": True, "timeout": 30, **options}
        return subprocess.run(argv, env=self.env, check=False, **options)

    def start_tray(self):
        tray = self.start("trayer", "--edge", "top", "--align", "right", "--widthtype", "request")
        wait_until(lambda: self.run("xdotool", "search", "--class", "trayer").stdout, "the tray")
        return tray

    def start_keyring(self):
        keyring = self.start(
            *("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"),
            stdin=subprocess.PIPE,
        )
        keyring.stdin.write(b"test password")
        keyring.stdin.close()
        wait_until(lambda: self.bus_has("org.freedesktop.secrets"), "the keyring")
        return keyring

    def lock_keyring(self):
        self.run(
            *("dbus-send", "--print-reply", "--dest=org.freedesktop.secrets"),
            *("/org/freedesktop/secrets", "org.freedesktop.Secret.Service.Lock"),
            "array:objpath:/org/freedesktop/secrets/collection/login",
        )

    def record_bus(self, file):
        """From now on, every message on the bus is written to `file`."""
        with file.open("wb") as output:
            self.start("dbus-monitor", stdout=output)
        wait_until(lambda: "NameLost" in file.read_text(), "the monitor")
        return file

    def bus_has(self, name):
        answer = self.run(
            *("dbus-send", "--print-reply", "--dest=org.freedesktop.DBus", "/"),
            *("org.freedesktop.DBus.NameHasOwner", f"string:{name}"),
        )
        return "true" in answer.stdout

    def windows(self, title):
        """Ids of the visible windows whose title matches the regular expression."""
        return self.run("xdotool", "search", "--onlyvisible", "--name", title).stdout.split()

    def press(self, window, *keys):
        self.run("xdotool", "windowactivate", "--sync", window, "key", *keys)

    def answer_prompt(self, key):
        (window,) = wait_until(lambda: self.windows(PROMPT), "the prompt")

        def answered():  # Allow is inert at first, so the key may need pressing again
            self.press(window, key)
            return not self.windows(PROMPT)

        wait_until(answered, "the prompt to close")

    def docked_icon(self):
        """The id of Deskgate's window in the tray, if it is there."""
        for tray in self.run("xdotool", "search", "--class", "trayer").stdout.split():
            for line in self.run("xwininfo", "-tree", "-id", tray).stdout.splitlines():
                if '"Deskgate")' in line:
                    return line.split()[0]
        return None

    def _start_bus(self):
        config = os.path.join(self._runtime.name, "bus.conf")
        with open(config, "w") as file:
            file.write(BUS_CONFIG.format(folder=self._runtime.name))
        bus = self.start(
            *("dbus-daemon", "--nofork", "--print-address", f"--config-file={config}"),
            stdout=subprocess.PIPE,
        )
        with bus.stdout:
            self.env["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().decode().strip()

    def _start_display(self):
        server = self.start(
            *("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"),
            *("-screen", "0", "1600x1000x24"),
            stdout=subprocess.PIPE,
        )
        with server.stdout:
            self.env["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
        self.start("openbox")
        wait_until(lambda: self.run("xdotool", "get_num_desktops").stdout, "the window manager")

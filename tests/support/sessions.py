"""Real X11 and Wayland sessions for the code under test to live in."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.desktop import Desktop
from tests.support.waiting import wait_until

SWAY_CONFIG = "xwayland disable\nswaybg_command -\noutput * resolution 800x600\n"


@contextmanager
def sway_desktop(home):
    with (
        tempfile.TemporaryDirectory(prefix="sway-") as run,
        Desktop(home, display=False) as desktop,
    ):
        config = Path(run, "config")
        config.write_text(SWAY_CONFIG)
        config.chmod(0o644)
        as_user = {}
        if os.geteuid() == 0:  # sway refuses root
            import pwd  # here, so that Windows can collect the tests

            nobody = pwd.getpwnam("nobody")
            os.chown(run, nobody.pw_uid, nobody.pw_gid)
            as_user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        env = {
            "PATH": os.environ["PATH"],
            "HOME": run,
            "XDG_RUNTIME_DIR": run,
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
            "WLR_LIBINPUT_NO_DEVICES": "1",
        }
        desktop.start("sway", "--config", config, env=env, cwd=run, **as_user)
        socket = wait_until(lambda: next(Path(run).glob("wayland-?"), None), "sway")
        desktop.env["WAYLAND_DISPLAY"] = str(socket)
        wait_until(lambda: desktop.run("grim", "-", text=False).returncode == 0, "sway's screen")
        yield desktop


def enter(desktop, monkeypatch):
    """Make this process a part of the desktop's session for one test."""
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"):
        if name in desktop.env:
            monkeypatch.setenv(name, desktop.env[name])
    return desktop


def stored_history(harness):
    """Every byte that a stopped service keeps of its calls."""
    files = harness.service.locations.data.rglob("*")
    return b"".join(file.read_bytes() for file in files if file.is_file())

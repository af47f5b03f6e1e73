"""Finds the person's desktop, and starts a program on it. Standard library only."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator, Mapping

_SESSION_VARIABLES = (
    "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "DESKTOP_SESSION",
    "XDG_", "LANG", "LC_", "QT_SCALE_FACTOR", "QT_QPA_PLATFORMTHEME",
)  # fmt: skip


def display_of(environment: Mapping[str, str]) -> str | None:
    """Names the display that a window would open on, or None if there is none that answers."""
    if sys.platform in ("win32", "darwin"):
        return None if "SSH_CONNECTION" in environment else "desktop"
    if wayland := environment.get("WAYLAND_DISPLAY"):
        path = os.path.join(environment.get("XDG_RUNTIME_DIR", ""), wayland)
        if _answers(path):
            return path
    host, _, screen = environment.get("DISPLAY", "").rpartition(":")
    number = screen.partition(".")[0]
    path = f"/tmp/.X11-unix/X{number}"
    # Qt aborts on a dead display, as when a tmux session has outlived a login.
    if number and (host not in ("", "unix") or _answers(path) or _answers(f"\0{path}")):
        return f"{host}:{number}"
    return None


def restored_environment() -> dict[str, str]:
    """This process's environment, with the desktop's variables put back if a host removed them."""
    ancestors = [each for each in map(_environment_of, _ancestors()) if each]
    session = next(filter(display_of, [dict(os.environ), *ancestors]), None)
    if session is None:
        # Started over SSH or by a service. A login session goes before, say, a stray Xvfb.
        others = [each for each in map(_environment_of, _processes()) if each]
        others.sort(key=lambda each: "XDG_CURRENT_DESKTOP" not in each)
        session = next(filter(display_of, others), {})
    restored: dict[str, str] = {}
    for source in (*reversed(ancestors), session):
        restored |= {k: value for k, value in source.items() if k.startswith(_SESSION_VARIABLES)}
    environment = restored | dict(os.environ)
    return environment if display_of(environment) else environment | restored


def start_detached(argv: list[str], environment: Mapping[str, str]) -> "subprocess.Popen[bytes]":
    """Start a program that outlives this one, and the host that will end this one."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        argv,
        env=environment,
        cwd=os.path.abspath(os.sep),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )


def _answers(address: str) -> bool:
    if sys.platform == "win32":
        return False
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        try:
            probe.connect(address)
        except OSError:
            return False
    return True


def _processes() -> list[int]:
    return [int(n) for n in os.listdir("/proc") if n.isdigit()] if sys.platform == "linux" else []


def _ancestors() -> Iterator[int]:
    pid = os.getppid()
    while pid > 1:
        yield pid
        try:
            with open(f"/proc/{pid}/stat", "rb") as file:
                pid = int(file.read().rpartition(b")")[2].split()[1])
        except OSError:
            return


def _environment_of(pid: int) -> dict[str, str] | None:
    """The environment of a process of this user with this HOME; any other is not this session."""
    try:
        if os.stat(f"/proc/{pid}").st_uid != os.stat("/proc/self").st_uid:
            return None
        with open(f"/proc/{pid}/environ", "rb") as file:
            entries = os.fsdecode(file.read()).split("\0")
    except OSError:
        return None
    environment = dict(entry.split("=", 1) for entry in entries if "=" in entry)
    return environment if environment.get("HOME") == os.path.expanduser("~") else None

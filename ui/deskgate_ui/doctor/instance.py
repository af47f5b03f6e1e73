"""What every check starts from: the running app, if there is one, and the config."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import psutil

from deskgate import __version__
from deskgate.config import load
from deskgate.config.model import Config
from deskgate.config.problems import ConfigError
from deskgate.errors import CallError, DeskgateError
from deskgate.hub.quit_marker import was_quit
from deskgate.locations import Locations
from deskgate.system.session import display_of
from deskgate_ui.cli import remote
from deskgate_ui.doctor.finding import Finding

RESTART = "Restart it: `deskgate stop`, then `deskgate`."

_SESSION = (
    "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS",
    "QT_QPA_PLATFORM", "SSH_CONNECTION", "PATH",
)  # fmt: skip


@dataclass
class Instance:
    locations: Locations
    status: dict[str, Any] | None = None  # of the running app
    offered: set[str] = field(default_factory=set)  # the paths in its catalog
    silence: str | None = None  # why an app that is running gave no status
    config: Config | None = None  # None: it does not load
    display: str | None = None

    def ask_app(self) -> None:
        try:
            self.status = remote.ask("status")
            self.offered = {each["path"] for each in remote.ask("catalog")}
        except CallError:  # not running, or just stopping
            self.status = None
        except DeskgateError as error:
            self.silence = str(error)
        if self.status or self.silence:
            self.locations = Locations.remembered()
        if self.status:
            _join_session_of(self.status["pid"])
        self.display = display_of(os.environ)


def check_app(instance: Instance) -> list[Finding]:
    instance.ask_app()
    if instance.silence:
        return [Finding.of_message("failure", instance.silence)]
    findings = []
    if status := instance.status:
        findings.append(Finding("ok", f"Running ({status['mode']}, pid {status['pid']})."))
        if status["version"] != __version__:
            detail = f"It is version {status['version']}, and {__version__} is installed."
            findings.append(Finding("warning", detail, RESTART))
    elif was_quit(str(instance.locations.run)):
        detail = "Not running. It was quit, so hosts will not start it."
        findings.append(Finding("warning", detail, "Start it with `deskgate`."))
    else:
        findings.append(Finding("ok", "Not running. A connected host starts it when needed."))
    if instance.locations.paused_until() > time.time():
        findings.append(Finding("warning", "Paused: calls are refused.", "Run `deskgate resume`."))
    return findings


def check_config(instance: Instance) -> list[Finding]:
    file = instance.locations.config_file
    if not (instance.status or os.path.lexists(file)):
        instance.config = Config()
        return [Finding("ok", f"None yet. The first start writes {file}")]
    try:
        instance.config = load.load(file)
    except ConfigError as error:
        meanwhile = "its edits do not apply" if instance.status else "every call is refused"
        return [Finding("failure", str(error), f"Correct {file}; until then {meanwhile}.")]
    if not os.access(file, os.W_OK):
        detail = f'{file} is read-only, so the window and "Always allow" cannot save to it.'
        return [Finding("warning", detail, "Make it writable, unless you mean it so.")]
    return [Finding("ok", str(file))]


def _join_session_of(pid: int) -> None:
    """What counts is the desktop and keyring that the app sees, not those of this shell."""
    with suppress(psutil.Error, OSError):
        if theirs := psutil.Process(pid).environ():
            for name in _SESSION:
                os.environ.pop(name, None)
            os.environ.update({name: theirs[name] for name in _SESSION if name in theirs})

"""Checks the tray, the clipboard and the sandbox."""

import asyncio
import re
import subprocess
import sys

from deskgate.errors import CallError
from deskgate.gate.endpoint import Context
from deskgate.gate.policy import is_open
from deskgate_capabilities.clipboard.backends import find_backend
from deskgate_capabilities.desktop.session import NO_TRAY_APP, Unavailable
from deskgate_capabilities.files.guard import Guard
from deskgate_capabilities.processes.sandbox import Sandbox
from deskgate_installers.bootstrap import TO_RUN
from deskgate_ui.doctor import tray_probe
from deskgate_ui.doctor.finding import NEEDS_CONFIG, Finding
from deskgate_ui.doctor.instance import RESTART, Instance

_QT_SECONDS = 10
_CLIPBOARD_SECONDS = 4
_DENIED = Finding("skipped", "Denied in the config.")
_ON_A_DESKTOP = "Start Deskgate in a desktop session, without --headless."


def check_tray(instance: Instance) -> list[Finding]:
    if _is_headless(instance) and instance.status and not instance.status["started_by_relay"]:
        return [Finding("warning", "Headless: it can ask only in its terminal.", _ON_A_DESKTOP)]
    if not instance.display:
        detail = "No display answers, so Deskgate runs headless and can ask only in a terminal."
        return [Finding("warning", detail, _ON_A_DESKTOP)]
    try:
        answer = tray_probe.ask(_QT_SECONDS)
    except subprocess.TimeoutExpired:
        return [Finding("failure", "The desktop does not answer Qt.", "Log out and in again.")]
    if answer not in (tray_probe.TRAY, tray_probe.NO_TRAY):
        return [Finding("failure", f"No window can open: {answer}", _qt_remedy())]
    if _is_headless(instance):
        return [Finding("warning", "A host started it headless, so it cannot ask you.", RESTART)]
    if answer == tray_probe.NO_TRAY:
        detail = "This desktop has no tray, so the window stays open in its place."
        remedy = "Add a tray to the panel. On GNOME, install the AppIndicator extension."
        return [Finding("warning", detail, remedy)]
    return [Finding("ok", "This desktop has a tray.")]


async def check_clipboard(instance: Instance) -> list[Finding]:
    if not (config := instance.config):
        return [NEEDS_CONFIG]
    if not (is_open(config, "clipboard.read") or is_open(config, "clipboard.write")):
        return [_DENIED]
    backend = find_backend(toolkit=None)
    if not instance.display or (backend is NO_TRAY_APP and _is_headless(instance)):
        return [Finding("warning", "Out of reach without a desktop.", _ON_A_DESKTOP)]
    if backend is NO_TRAY_APP:
        return [Finding("ok", "The tray app reaches it.")]
    if isinstance(backend, Unavailable):
        return [Finding.of_message("warning", _to_the_person(backend.remedy))]
    try:
        async with asyncio.timeout(_CLIPBOARD_SECONDS):
            await backend.types()  # the names of the formats, never their contents
    except TimeoutError:
        detail = "The program that you last copied from does not answer."
        return [Finding("warning", detail, "Copy something in another program.")]
    except CallError as error:
        return [Finding.of_message("failure", _to_the_person(error.message))]
    if instance.status and not {"/clipboard/read", "/clipboard/write"} & instance.offered:
        return [Finding("warning", "It was out of reach when Deskgate started.", RESTART)]
    return [Finding("ok", "It answers. Its contents were not read.")]


def check_sandbox(instance: Instance) -> list[Finding]:
    if not (config := instance.config):
        return [NEEDS_CONFIG]
    if not is_open(config, "processes.run"):
        return [_DENIED]
    guard = Guard(instance.locations, Context(config, "cli"))
    problem = Sandbox().problem(guard, str(instance.locations.data))  # any ordinary folder will do
    if problem is None:
        return [Finding("ok", "Commands are confined to their folder.")]
    remedy = "Install bubblewrap and util-linux, and allow unprivileged user namespaces."
    if sys.platform != "linux":
        remedy = 'Keep `unconfined = "ask"` under [processes], and read each command first.'
    if is_open(config, "processes.unconfined"):
        return [Finding("warning", f"Commands count as unconfined: {problem}.", remedy)]
    detail = f"No command can run: {problem}, and the config denies unconfined ones."
    return [Finding("failure", detail, remedy)]


def _is_headless(instance: Instance) -> bool:
    return instance.status is not None and instance.status["mode"] == "headless"


def _qt_remedy() -> str:
    if sys.platform != "linux":
        return "Install Deskgate again."
    # Qt blames the same library whichever one is missing.
    packages = " ".join(names for purpose, names in TO_RUN.items() if purpose.startswith("Qt"))
    return f"Check QT_QPA_PLATFORM and XAUTHORITY, and install (by Debian's names): {packages}"


def _to_the_person(message: str) -> str:
    """A capability words its remedy for an agent to pass on."""
    return re.sub(r"Ask the person to (\w)", lambda found: found[1].upper(), message)

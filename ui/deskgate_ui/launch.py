"""Starts the app, or defers to the one that is running."""

import logging
import logging.handlers
import os
import sys
import time
import traceback
from argparse import Namespace
from io import TextIOWrapper
from typing import Any

from filelock import BaseFileLock, Timeout

from deskgate.errors import CallError, DeskgateError
from deskgate.hub.quit_marker import forget_quit, was_quit
from deskgate.locations import Locations
from deskgate.system.session import display_of
from deskgate.system.terminal import has_terminal
from deskgate.text import visible
from deskgate_installers import autostart
from deskgate_ui.cli import remote
from deskgate_ui.instance import diagnostic_log, instance_lock, locations_to_edit

_PATIENCE_SECONDS = 20


def launch(options: Namespace) -> None:
    if options.expose:
        from deskgate.config.edit import ConfigEditor

        editor = ConfigEditor(locations_to_edit())
        for path in options.expose:
            print(f'Exposed {path} as "{editor.add_folder(path)}".', flush=True)
    display = None if options.headless else display_of(os.environ)
    by_person = not (options.from_relay or options.at_login)
    if by_person:
        _repair_login_entry()
    lock = instance_lock()
    if not _take_lock(lock, display, options):
        return
    locations = Locations.current() if by_person else Locations.remembered()
    locations.remember()
    if not options.from_relay:
        forget_quit(str(locations.run))
    elif was_quit(str(locations.run)):
        return
    _keep_diagnostic_log(locations)
    exit_code = 0
    try:
        _run(locations, display, options)
    except Exception:
        # Started at login or by a relay, the app has only the log to say why.
        logging.exception("Deskgate stopped unexpectedly")
        traceback.print_exc()
        exit_code = 1
    # A worker stuck on a dead network drive would keep a normal exit waiting for ever.
    logging.shutdown()
    os._exit(exit_code)


def _repair_login_entry() -> None:
    try:
        autostart.repair()
    except Exception as error:  # no reason not to start now
        print(visible(f"The login entry was not repaired. {error}"), file=sys.stderr)


def _run(locations: Locations, display: str | None, options: Namespace) -> None:
    from deskgate_ui.runner import Runner

    runner = Runner(locations, started_by_relay=options.from_relay, at_login=options.at_login)
    if display:
        from deskgate_ui.desktop_app import run_desktop

        run_desktop(runner)
    else:
        from deskgate_ui.headless import run_headless

        run_headless(runner)


def _take_lock(lock: BaseFileLock, display: str | None, options: Namespace) -> bool:
    """False if the running app stays in charge."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            pass
        else:
            return True
        try:
            running = remote.ask("status")
        except CallError:  # it is just starting or stopping
            time.sleep(0.02)
            continue
        if options.from_relay:
            return False
        if not _should_take_over(running, display):
            if not options.at_login:
                _defer_to(running, display)
            return False
        remote.tell_if_running("stop")
    raise DeskgateError("Another Deskgate holds the lock and does not answer. End its process.")


def _should_take_over(running: dict[str, Any], display: str | None) -> bool:
    """An app that a relay started gives way to one that can ask where the person is."""
    if not running["started_by_relay"]:
        return False
    if display:
        return bool(running["display"] != display)
    return running["mode"] == "headless" and has_terminal()


def _defer_to(running: dict[str, Any], display: str | None) -> None:
    remote.tell_if_running("reload")
    if running["mode"] == "tray" and display:
        remote.tell_if_running("show")
    elif display:
        raise DeskgateError(
            f"Deskgate is running headless (pid {running['pid']}). "
            "For the tray app, run `deskgate stop` first."
        )
    print(f"Deskgate is already running (pid {running['pid']}).", file=sys.stderr)


class _PrivateLog(logging.handlers.RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        descriptor = os.open(self.baseFilename, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        return open(descriptor, "a", encoding="utf-8", errors="backslashreplace")


def _keep_diagnostic_log(locations: Locations) -> None:
    # Libraries stay at warnings: below that they log URLs, headers and message bodies.
    logging.basicConfig(
        level=logging.WARNING,
        format="%(asctime)s %(levelname)s %(name)s: %(message)s",
        handlers=[_PrivateLog(diagnostic_log(locations), maxBytes=1 << 20, backupCount=2)],
    )
    logging.getLogger("deskgate").setLevel(logging.INFO)

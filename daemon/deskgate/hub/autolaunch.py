"""Starts the app for a relay that finds it stopped."""

import sys
import threading
import time
from contextlib import suppress

from deskgate.errors import CallError
from deskgate.hub.quit_marker import was_quit
from deskgate.system import session
from deskgate.system.local_socket import Connection

PATIENCE_SECONDS = 20

# -P: a package in the working directory must not stand in for ours.
_APP = [sys.executable, "-P", "-m", "deskgate_ui", "--from-relay"]


def start_and_connect(run_folder: str) -> Connection:
    environment = session.restored_environment()
    # If the window cannot open (a missing Qt library aborts), the service can still run.
    for argv in (_APP, [*_APP, "--headless"]):
        _check_not_quit(run_folder)
        app = session.start_detached(argv, environment)
        threading.Thread(target=app.wait, daemon=True).start()  # leaves no zombie
        deadline = time.monotonic() + PATIENCE_SECONDS
        # Exit code 0 means that another relay's app won the race, and will soon listen.
        while not app.returncode and time.monotonic() < deadline:
            with suppress(OSError):
                return Connection(run_folder)
            _check_not_quit(run_folder)
            time.sleep(0.02)
        if not app.returncode:
            break
    raise CallError(
        "offline", "Deskgate did not start. Ask the person to run `deskgate` in a terminal."
    )


def _check_not_quit(run_folder: str) -> None:
    if was_quit(run_folder):
        raise CallError(
            "offline", "The person quit Deskgate. Ask them to start it again (run `deskgate`)."
        )

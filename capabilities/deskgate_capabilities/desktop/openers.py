"""How each kind of desktop opens an address or a document in its usual program."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import partial

from deskgate.errors import CallError
from deskgate_capabilities.desktop.session import (
    NO_DISPLAY,
    Unavailable,
    current_session,
    missing_program,
)

# Blocking. It takes a URL or an absolute path, so never something that reads as an option.
Opener = Callable[[str], None]

_TIME_TO_FAIL_SECONDS = 2


def find_opener() -> Opener | Unavailable:
    match current_session():
        case "windows":
            return _open_on_windows
        case "macos":
            return partial(_open_with, "/usr/bin/open")
        case "none":
            return NO_DISPLAY
        case _:
            return missing_program("xdg-open", "xdg-utils") or partial(_open_with, "xdg-open")


def _open_with(program: str, target: str) -> None:
    opener = subprocess.Popen(
        (program, target),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # what it opens is the person's, and outlives Deskgate
    )
    # On some desktops xdg-open stays for as long as the program that it started.
    reaper = threading.Thread(target=opener.wait, name="opener", daemon=True)
    reaper.start()
    reaper.join(_TIME_TO_FAIL_SECONDS)
    if opener.returncode:
        raise _not_opened(f"{program} ended with code {opener.returncode}")


def _open_on_windows(target: str) -> None:
    if sys.platform == "win32":
        try:
            os.startfile(target)
        except OSError as error:
            raise _not_opened(str(error.strerror)) from None


def _not_opened(cause: str) -> CallError:
    return CallError(
        "failed",
        f"The desktop did not open it ({cause}). It may have no program for this kind. "
        "Tell the person where to find it.",
    )

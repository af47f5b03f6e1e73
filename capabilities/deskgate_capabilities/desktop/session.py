"""Which kind of desktop Deskgate runs on, and what it lacks."""

import os
import shutil
import sys
from dataclasses import dataclass
from typing import Literal, TypeVar

from deskgate.errors import CallError

T = TypeVar("T")
Session = Literal["windows", "macos", "wayland", "x11", "none"]

_BY_PLATFORM: dict[str, Session] = {"win32": "windows", "darwin": "macos"}


@dataclass(frozen=True)
class Unavailable:
    """Stands in for a part that cannot work on this desktop."""

    remedy: str


NO_DISPLAY = Unavailable(
    "Deskgate was started without a display. Ask the person to start it on their desktop."
)
NO_TRAY_APP = Unavailable(
    "Deskgate is running headless. Ask the person to start it on their desktop."
)


def current_session() -> Session:
    if sys.platform in _BY_PLATFORM:
        return _BY_PLATFORM[sys.platform]
    # Wayland sessions set DISPLAY too, but X11 programs see only a part of such a desktop.
    if os.environ.get("WAYLAND_DISPLAY"):
        return "wayland"
    return "x11" if os.environ.get("DISPLAY") else "none"


def missing_program(program: str, package: str) -> Unavailable | None:
    if shutil.which(program):
        return None
    return Unavailable(
        f"The program {program} is missing. "
        f"Ask the person to install the package {package} and restart Deskgate."
    )


def required(part: T | Unavailable) -> T:
    if isinstance(part, Unavailable):
        raise CallError("unavailable", part.remedy)
    return part

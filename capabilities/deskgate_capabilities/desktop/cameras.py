"""How each kind of desktop takes a picture of its screen."""

import asyncio
import ctypes
import io
import os
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path
from subprocess import CalledProcessError
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from deskgate.errors import CallError
from deskgate.workers import in_worker
from deskgate_capabilities.desktop import programs
from deskgate_capabilities.desktop.session import NO_DISPLAY, Unavailable, current_session

if TYPE_CHECKING:
    from PIL.Image import Image

Camera = Callable[[], Awaitable["Image"]]

_PATIENCE_SECONDS = 10
_PORTAL_PATIENCE_SECONDS = 60  # the desktop may first ask the person itself
_LARGEST_CAPTURE_BYTES = 256 * 1024 * 1024
_CORE_GRAPHICS = "/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics"
_NO_WAYLAND_CAMERA = (
    "This Wayland desktop gave no screenshot. Ask the person to install xdg-desktop-portal "
    "(GNOME, KDE) or grim (sway and its kin), or to copy a screenshot to the clipboard."
)


def find_camera() -> Camera | Unavailable:
    match current_session():
        case "none":
            return NO_DISPLAY
        case "wayland":
            can_try = shutil.which("grim") or os.environ.get("DBUS_SESSION_BUS_ADDRESS")
            return _capture_wayland if can_try else Unavailable(_NO_WAYLAND_CAMERA)
        case _:
            return _capture_directly


async def _capture_directly() -> "Image":
    return await asyncio.wait_for(in_worker(_grab), _PATIENCE_SECONDS)


def _grab() -> "Image":
    from PIL import ImageGrab

    session = current_session()
    if session == "macos":
        _check_screen_recording_is_allowed()
    try:
        # Naming the display keeps Pillow from starting other programs when it fails.
        display = os.environ["DISPLAY"] if session == "x11" else None
        return ImageGrab.grab(include_layered_windows=True, all_screens=True, xdisplay=display)
    except (OSError, CalledProcessError) as error:
        message = "The screen cannot be captured; it may be locked. Tell the person."
        raise CallError("unavailable", message, excerpt=str(error)) from None


def _check_screen_recording_is_allowed() -> None:
    # Without the permission, macOS hands out the wallpaper alone as if that were the screen.
    request = ctypes.CDLL(_CORE_GRAPHICS).CGRequestScreenCaptureAccess
    request.restype = ctypes.c_bool
    if not request():
        raise CallError(
            "unavailable",
            "macOS does not let Deskgate see the screen. Ask the person to allow it in System "
            "Settings, under Privacy & Security, Screen Recording, and to restart Deskgate.",
        )


async def _capture_wayland() -> "Image":
    return await in_worker(_decoded, await _from_grim() or await _from_portal())


async def _from_grim() -> bytes | None:
    """None where grim is missing or the compositor does not serve it."""
    if not shutil.which("grim"):
        return None
    async with asyncio.timeout(_PATIENCE_SECONDS):
        outcome = await programs.read_from(("grim", "-t", "ppm", "-"), _LARGEST_CAPTURE_BYTES)
    return outcome.output if outcome.exit_code == 0 else None


async def _from_portal() -> bytes:
    from deskgate_capabilities.desktop.bus import BusError, session_bus

    try:
        async with asyncio.timeout(_PORTAL_PATIENCE_SECONDS), session_bus() as bus:
            await bus.listen_for("type='signal',interface='org.freedesktop.portal.Request'")
            (request,) = await bus.call(
                "org.freedesktop.portal.Desktop",
                "/org/freedesktop/portal/desktop",
                "org.freedesktop.portal.Screenshot",
                "Screenshot",
                "sa{sv}",
                ("", {"interactive": ("b", False)}),
            )
            refused, results = await bus.signal_from(request)
    except BusError:
        raise CallError("unavailable", _NO_WAYLAND_CAMERA) from None
    if refused:
        raise CallError(
            "unavailable",
            "The desktop refused the screenshot. Ask the person to allow screenshots in its "
            "settings, or to copy one to the clipboard.",
        )
    _, address = results["uri"]
    return await in_worker(_take_file, Path(unquote(urlsplit(address).path)))


def _take_file(path: Path) -> bytes:
    # The portal saves a new file for each request. One that the person then denies must not stay.
    try:
        return path.read_bytes()
    finally:
        path.unlink(missing_ok=True)


def _decoded(content: bytes) -> "Image":
    from PIL import Image

    return Image.open(io.BytesIO(content), formats=("PPM", "PNG", "JPEG")).convert("RGB")

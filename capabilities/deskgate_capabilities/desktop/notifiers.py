"""How each kind of desktop shows a notification of plain text."""

import html
import os
from collections.abc import Awaitable, Callable
from functools import partial

from deskgate.errors import CallError
from deskgate_capabilities.desktop.session import (
    NO_DISPLAY,
    NO_TRAY_APP,
    Unavailable,
    current_session,
)
from deskgate_capabilities.toolkit import Toolkit

Notifier = Callable[[str, str], Awaitable[None]]

_SERVICE = "org.freedesktop.Notifications"
_DESKTOP_DECIDES_DURATION = -1


def find_notifier(toolkit: Toolkit | None) -> Notifier | Unavailable:
    if current_session() in ("windows", "macos"):
        return partial(notify_by_tray, toolkit) if toolkit else NO_TRAY_APP
    return _notify_by_bus if os.environ.get("DBUS_SESSION_BUS_ADDRESS") else NO_DISPLAY


async def notify_by_tray(toolkit: Toolkit, title: str, text: str) -> None:
    if not await toolkit.show_message(title, text):
        raise not_shown("Deskgate has no tray icon to show a notification from.")


async def _notify_by_bus(title: str, text: str) -> None:
    from deskgate_capabilities.desktop.bus import BusError, session_bus

    try:
        async with session_bus() as bus:
            call = partial(bus.call, _SERVICE, "/org/freedesktop/Notifications", _SERVICE)
            (abilities,) = await call("GetCapabilities")
            # A title is never markup. A body is, on the desktops that say so.
            body = html.escape(text, quote=False) if "body-markup" in abilities else text
            await call(
                "Notify",
                "susssasa{sv}i",
                ("Deskgate", 0, "", title, body, [], {}, _DESKTOP_DECIDES_DURATION),
            )
    except BusError:
        raise not_shown("This desktop has no notification service running.") from None


def not_shown(cause: str) -> CallError:
    return CallError("unavailable", f"{cause} Tell the person in the conversation instead.")

"""How trays differ between desktops."""

import ctypes
import html
import sys
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractNativeEventFilter, QObject, Signal
from PySide6.QtGui import QGuiApplication

# On macOS any click opens the menu, so a click must not open the window as well.
CLICK_OPENS_WINDOW = sys.platform != "darwin"

_DBUS_TRAY = "org.kde.StatusNotifierWatcher"
_X11_DESTROY_NOTIFY, _X11_CLIENT_MESSAGE = 17, 33


class TrayWatch(QObject):
    """Says, without polling, when a tray may have come or gone. Elsewhere than Linux none does."""

    stirred = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.has_dbus_tray = False
        if sys.platform not in ("darwin", "win32"):
            self._watch_dbus()
        if QGuiApplication.platformName() == "xcb" and (application := QGuiApplication.instance()):
            self._x11 = _X11Watch(self.stirred.emit)
            application.installNativeEventFilter(self._x11)

    def plain_message(self, text: str) -> str:
        """Beside a D-Bus tray the notification service shows the message, and reads markup."""
        return html.escape(text, quote=False) if self.has_dbus_tray else text

    def _watch_dbus(self) -> None:
        from PySide6.QtDBus import QDBusConnection, QDBusServiceWatcher

        bus = QDBusConnection.sessionBus()
        if bus.isConnected():
            changes = QDBusServiceWatcher.WatchModeFlag.WatchForOwnerChange
            watcher = QDBusServiceWatcher(_DBUS_TRAY, bus, changes, self)
            watcher.serviceOwnerChanged.connect(self._note_owner)
            self.has_dbus_tray = bool(bus.interface().isServiceRegistered(_DBUS_TRAY).value())

    def _note_owner(self, _name: str, _old_owner: str, new_owner: str) -> None:
        self.has_dbus_tray = bool(new_owner)
        self.stirred.emit()


class _X11Watch(QAbstractNativeEventFilter):
    """An XEmbed tray arrives with a client message, and leaves when its window is destroyed."""

    def __init__(self, stirred: Callable[[], None]) -> None:
        super().__init__()
        self._stirred = stirred

    def nativeEventFilter(self, _kind: Any, message: Any) -> Any:
        event_type = ctypes.c_uint8.from_address(int(message)).value & 0x7F
        if event_type in (_X11_DESTROY_NOTIFY, _X11_CLIENT_MESSAGE):
            self._stirred()
        return False, 0

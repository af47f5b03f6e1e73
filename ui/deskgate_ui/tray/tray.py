"""Keeps an icon in whatever tray there is."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QSystemTrayIcon

from deskgate_ui.bridge import Bridge
from deskgate_ui.tray.desktops import CLICK_OPENS_WINDOW, TrayWatch
from deskgate_ui.tray.menu import TrayMenu
from deskgate_ui.widgets.icons import count_icon, state_icon
from deskgate_ui.widgets.words import headline, tr

_SETTLE_MS = 200
_PANEL_RESTART_MS = 2000
PANEL_START_MS = 10_000


class Tray(QObject):
    open_requested = Signal()
    review_requested = Signal()
    quit_requested = Signal()
    lost = Signal()  # the tray went away and did not come straight back, or never came

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.icon: QSystemTrayIcon | None = None
        self._icon_is_on_dbus = False
        self._look: tuple[str, int] | None = None
        self.menu = TrayMenu(bridge)
        self.menu.open.triggered.connect(self.open_requested)
        self.menu.review.triggered.connect(self.review_requested)
        self.menu.quit.triggered.connect(self.quit_requested)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self._look_for_tray)
        self._missing = QTimer(self, singleShot=True)
        self._missing.timeout.connect(self.lost)
        self._watch = TrayWatch(self)
        self._watch.stirred.connect(self._settling.start)
        bridge.status_changed.connect(self._show_status)
        self._show_status()
        self._look_for_tray()

    def is_present(self) -> bool:
        return self.icon is not None

    def expect(self) -> None:
        """At login the panel may start after the app, so it gets a while to appear."""
        if not self.is_present():
            self._missing.start(PANEL_START_MS)

    def show_message(self, title: str, text: str) -> bool:
        if self.icon:
            self.icon.showMessage(title, self._watch.plain_message(text), state_icon("connected"))
        return self.is_present()

    def remove(self) -> None:
        self._missing.stop()
        if self.icon:
            self.icon.hide()
            self.icon.deleteLater()
            self.icon = None

    def _look_for_tray(self) -> None:
        if not QSystemTrayIcon.isSystemTrayAvailable():
            if self.icon:
                self.remove()
                self._missing.start(_PANEL_RESTART_MS)
        elif self.icon is None or self._icon_is_on_dbus != self._watch.has_dbus_tray:
            # Qt picks the kind of tray when an icon is made, so a new tray needs a new icon.
            self.remove()
            self._icon_is_on_dbus = self._watch.has_dbus_tray
            self._look = None
            self.icon = QSystemTrayIcon(self)
            self.icon.setContextMenu(self.menu)
            self.icon.activated.connect(self._note_click)
            self._show_status()
            self.icon.show()

    def _show_status(self) -> None:
        status = self._bridge.status
        self.menu.show_status(status)
        if self.icon:
            self.icon.setToolTip(tr("Deskgate: {status}").format(status=headline(status)))
            if (look := (status.state, status.pending)) != self._look:
                self._look = look
                several = status.state == "waiting" and status.pending > 1
                self.icon.setIcon(count_icon(status.pending) if several else state_icon(look[0]))

    def _note_click(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if CLICK_OPENS_WINDOW and reason == QSystemTrayIcon.ActivationReason.Trigger:
            waiting = self._bridge.status.state == "waiting"
            (self.review_requested if waiting else self.open_requested).emit()

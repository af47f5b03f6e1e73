"""The app on a desktop: joins the tray, the prompt and the window to the service."""

import functools
import signal
import socket
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QEvent, QLocale, QMetaObject, QObject, QSocketNotifier, Qt, Slot
from PySide6.QtWidgets import QApplication

from deskgate.system.terminal import STOP_SIGNALS
from deskgate_ui.bridge import MOST_NOTICES, Bridge
from deskgate_ui.prompt.prompt_window import PromptWindow
from deskgate_ui.runner import Runner
from deskgate_ui.toolkit import QtToolkit
from deskgate_ui.translations import install_translations
from deskgate_ui.tray.alerts import Alerts
from deskgate_ui.tray.tray import Tray
from deskgate_ui.widgets.icons import state_icon
from deskgate_ui.widgets.service_words import translated_notice

if TYPE_CHECKING:
    from deskgate_ui.window.main_window import MainWindow


def run_desktop(runner: Runner) -> None:
    """Run on the main thread until the app is told to quit."""
    application = _Application(["deskgate"])
    application.setApplicationName("Deskgate")
    application.setDesktopFileName("deskgate")  # how a Wayland dock finds the icon
    install_translations(application, QLocale.system())
    application.setWindowIcon(state_icon("connected"))
    application.setQuitOnLastWindowClosed(False)
    desktop = DesktopApp(runner, leave=application.exit)
    with _taking_signals(desktop.quit_by_person, desktop.quit):
        desktop.start()
        # At logout Windows ends the process straight after this signal, inside `exec`.
        stop = functools.cache(desktop.stop)
        application.aboutToQuit.connect(lambda: stop())
        try:
            application.exec()
        finally:
            stop()


class DesktopApp(QObject):
    """The runner's `Frontend`."""

    mode: Literal["tray"] = "tray"

    def __init__(self, runner: Runner, leave: Callable[[], None]) -> None:
        super().__init__()
        self._runner = runner
        self._leave = leave
        self.bridge = self.approver = Bridge(runner)
        self.toolkit = QtToolkit(lambda title, text: self.tray.show_message(title, text))
        self.window: MainWindow | None = None  # built when first wanted: most launches never do
        # Until they are dismissed. The window shows them, once there is one.
        self._notices: deque[str] = deque(maxlen=MOST_NOTICES)

    def start(self) -> None:
        self.bridge.start(self)
        self.tray = Tray(self.bridge)
        self.prompt = PromptWindow(self.bridge)
        self.alerts = Alerts(self.bridge, self.toolkit, self.prompt)
        self.bridge.raise_requested.connect(self.open_window)
        self.bridge.failed.connect(self._tell)
        self.bridge.noticed.connect(self._tell)
        self.tray.open_requested.connect(self.open_window)
        self.tray.menu.activity_requested.connect(self._open_activity)
        self.tray.review_requested.connect(self.prompt.review)
        self.tray.quit_requested.connect(self.quit_by_person)
        self.tray.lost.connect(self._stand_in_for_tray)
        if self._runner.quiet:
            self.tray.expect()
        elif not (self.tray.is_present() and self.bridge.is_set_up):
            self.open_window()

    def stop(self) -> None:
        self.tray.remove()
        self.prompt.hide()
        if self.window:
            self.window.hide()
        self._runner.stop()

    def open_window(self) -> None:
        self._built_window().bring_forward()

    def quit_by_person(self) -> None:
        try:
            self._runner.note_quit_by_person()
        finally:
            self.quit()

    def raise_window(self) -> None:
        self.bridge.request_raise()

    def quit(self) -> None:
        """From any thread, and even before the event loop has started."""
        QMetaObject.invokeMethod(self, "_leave_loop", Qt.ConnectionType.QueuedConnection)

    @Slot()
    def _leave_loop(self) -> None:
        self._leave()

    def _open_activity(self) -> None:
        window = self._built_window()
        window.go_to(window.activity)
        window.bring_forward()

    def _tell(self, text: str) -> None:
        """A notification is easily missed, so the window keeps the text until it is dismissed."""
        text = translated_notice(text)
        if text not in self._notices:
            self._notices.appendleft(text)
        if self.window:
            self.window.show_notices(self._notices)
        if not (self.window and self.window.isActiveWindow()):
            self.alerts.send("Deskgate", text)

    def _stand_in_for_tray(self) -> None:
        """Nobody asked for the window, so it leaves the keyboard where it is."""
        window = self._built_window()
        window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        window.show()

    def _built_window(self) -> "MainWindow":
        if self.window is None:
            from deskgate_ui.window.main_window import MainWindow

            self.window = MainWindow(self.bridge, self.tray.is_present)
            self.window.show_notices(self._notices)
            self.window.notices_dismissed.connect(lambda: self._notices.clear())
            self.window.review_requested.connect(self.prompt.review)
            self.window.quit_requested.connect(self.quit_by_person)
        return self.window


class _Application(QApplication):
    def event(self, event: QEvent) -> bool:
        # Qt would first ask each window to close, and one that objects would block the logout.
        if event.type() == QEvent.Type.Quit:
            self.exit()
            return True
        return super().event(event)


@contextmanager
def _taking_signals(interrupt: Callable[[], None], end: Callable[[], None]) -> Iterator[None]:
    """Python handles a signal only while it runs, so a socket wakes it from Qt's loop."""
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(64))
        earlier_wakeup = signal.set_wakeup_fd(writer.fileno())
        signal.signal(signal.SIGINT, lambda *_: interrupt())
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: end())
        try:
            yield
        finally:
            signal.set_wakeup_fd(earlier_wakeup)
            notifier.setEnabled(False)

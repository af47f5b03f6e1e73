"""The first run: one page, from nothing exposed to a first call."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QWidget

from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, button, column, heading, row, scaled_font, scrolling
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.pages import Rows, advice
from deskgate_ui.widgets.tones import ink, wash
from deskgate_ui.widgets.words import one_line, tr
from deskgate_ui.window.add_server import AddServerDialog
from deskgate_ui.window.exposing import ExposingPage
from deskgate_ui.window.folder_card import FolderCard
from deskgate_ui.window.hiding import HidingDialog
from deskgate_ui.window.hosts import HostList
from deskgate_ui.window.login import LoginSwitch
from deskgate_ui.window.other_host import OtherHostDialog
from deskgate_ui.window.servers import ServerList
from deskgate_ui.window.trying import try_call

_MOST_NAMES = 4


class FirstRunPage(ExposingPage):
    def __init__(self, bridge: Bridge, leave: Callable[[], None]) -> None:
        super().__init__(bridge)
        self.steps = [StepMark(number) for number in range(1, 5)]
        self.choose = button(tr("Choose a &folder…"), self.pick)
        hiding = HidingDialog(bridge, self)
        self.folders: Rows[str, FolderCard] = Rows(
            lambda name: FolderCard(bridge, name, hiding.begin), 6
        )
        self.hosts = HostList(bridge)
        self.hosts.changed.connect(self.refresh)
        self.add_server = AddServerDialog(bridge, self)
        self.servers = ServerList(bridge, self.add_server)
        self.login = LoginSwitch(bridge, tr("Start at &login"))
        self.login.toggled.connect(self.steps[2].set_done)
        self.try_it = button(tr("&Try it"), self._try)
        self.outcome = Banner("good", lines=4)
        self.done = button("", leave)
        other_host = button(tr("Another &host…"), OtherHostDialog(bridge, self).begin)
        add_server = button(tr("An MDP &server…"), self.add_server.begin)
        steps = column(
            self._step(
                0,
                tr("Choose a folder for your agents"),
                tr("They see nothing else. They may read there, and must ask before each change."),
                row(self.choose),
                self.folders,
            ),
            self._step(
                1,
                tr("Connect an agent"),
                tr("Connect adds Deskgate to that program's own settings."),
                row(other_host, add_server),
                self.hosts,
                self.servers,
            ),
            self._step(
                2,
                tr("Keep it running"),
                tr("Deskgate waits in the tray, and asks you when an agent needs a yes."),
                row(self.login),
            ),
            self._step(
                3,
                tr("Make a first call"),
                tr("Lists your folder through the gate, just as an agent would."),
                row(self.try_it),
                self.outcome,
            ),
            STRETCH,
            spacing=30,
        )
        self._scroller = scrolling(steps, 24)
        self.setLayout(column(self._scroller, row(STRETCH, self.done), grow=0))

    def refresh(self) -> None:
        status = self._bridge.status
        self.folders.show_keys(folder.name for folder in status.folders)
        for folder in status.folders:
            self.folders.by_key[folder.name].show_folder(folder)
        self.servers.show_servers(status.servers)
        self.steps[0].set_done(bool(status.folders))
        has_agent = status.hosts or any(each.state == "connected" for each in status.servers)
        self.steps[1].set_done(bool(has_agent) or self.hosts.is_any_connected())
        self.try_it.setEnabled(bool(status.folders))
        self.done.setText(tr("&Done") if status.folders else tr("S&kip for now"))

    def _step(self, at: int, title: str, about: str, actions: QLayout, *more: QWidget) -> QLayout:
        top = row(column(heading(title, 1.1), advice(about), spacing=2), actions, grow=0)
        layout = row(self.steps[at], column(top, *more), spacing=18, grow=1)
        layout.setAlignment(self.steps[at], Qt.AlignmentFlag.AlignTop)
        layout.setContentsMargins(4, 0, 0, 0)
        return layout

    def _try(self) -> None:
        folder = self._bridge.status.folders[0].name

        def show(result: dict[str, Any]) -> None:
            names = [one_line(entry["name"], 30) for entry in result["entries"]]
            listed = ", ".join(names[:_MOST_NAMES] + ["…"] * (len(names) > _MOST_NAMES))
            text = (
                tr("It works. In {folder} an agent sees: {names}")
                if names
                else tr("It works. An agent sees that {folder} is empty.")
            )
            self._show_outcome(text.format(folder=folder, names=listed), worked=True)

        self._bridge.run(
            lambda service: try_call(service, "GET", "/files/list", {"path": folder}),
            done=show,
            failed=lambda why: self._show_outcome(why, worked=False),
        )

    def _show_outcome(self, text: str, worked: bool) -> None:
        self.outcome.set_tone("good" if worked else "bad")
        self.outcome.say(text)
        self.steps[3].set_done(worked)
        # Once it has been laid out: on a small screen it lies below the fold.
        QTimer.singleShot(50, self, lambda: self._scroller.ensureWidgetVisible(self.outcome))


class StepMark(QWidget):
    """The step's number, or a tick once it is done."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self._number = number
        self.setFixedSize(32, 32)
        self.setFont(scaled_font(1.1, bold=True))
        self.set_done(False)

    def set_done(self, done: bool) -> None:
        self.is_done = done
        name = tr("Step {number}, done") if done else tr("Step {number}")
        self.setAccessibleName(name.format(number=self._number))
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(wash("good" if self.is_done else "info", 0.25))
            painter.drawEllipse(self.rect())
            painter.setPen(ink("good" if self.is_done else "info", self.palette()))
            text = "✓" if self.is_done else str(self._number)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)

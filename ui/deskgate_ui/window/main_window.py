"""The window: a header with the status, its problems, and the pages."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QSize, Qt, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDesktopServices, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QPushButton, QTabWidget, QWidget

from deskgate.status import Status
from deskgate_ui.bridge import Bridge
from deskgate_ui.tray.pause_menu import PauseMenu
from deskgate_ui.widgets.basics import Label, StateMark, button, column, heading, row
from deskgate_ui.widgets.notices import Banner, ask
from deskgate_ui.widgets.pages import LaterPage
from deskgate_ui.widgets.text_view import as_lines
from deskgate_ui.widgets.words import from_home, headline, problems_of, tr
from deskgate_ui.window.activity import ActivityPage
from deskgate_ui.window.agents import AgentsPage
from deskgate_ui.window.catalog import CatalogPage
from deskgate_ui.window.first_run import FirstRunPage
from deskgate_ui.window.folders import FoldersPage
from deskgate_ui.window.login import LoginSwitch
from deskgate_ui.window.permissions import PermissionsPage


class MainWindow(QWidget):
    review_requested = Signal()
    quit_requested = Signal()
    notices_dismissed = Signal()

    def __init__(self, bridge: Bridge, has_tray: Callable[[], bool]) -> None:
        super().__init__()
        self._bridge = bridge
        self._has_tray = has_tray
        self.setWindowTitle("Deskgate")
        self.mark = StateMark("ready", 40)
        self.headline = heading(scale=1.35)
        self.explanation = Label(tone="quiet", wrap=True)
        self.review = button(tr("Re&view"), self.review_requested.emit)
        self.pause = QPushButton(tr("&Pause"))
        self.pause.setMenu(PauseMenu(bridge, self))
        self.resume = button(tr("&Resume"), lambda: bridge.set_paused(False))
        self.quit = button(tr("&Quit"), self.quit_requested.emit)
        words = column(self.headline, self.explanation, spacing=0)
        actions = row(self.review, self.pause, self.resume, self.quit)
        header = row(self.mark, words, actions, spacing=14, grow=1)

        self.open_config = button(tr("Open &config.toml"), self._open_config)
        self.config_problem = Banner("bad", self.open_config)
        self.problems = Banner("bad", lines=4)  # one for all, as a dozen mounts can fail at once
        self.dismiss = button(tr("Dismiss"), self.notices_dismissed.emit)
        self.notice = Banner("warning", self.dismiss, lines=5)
        self.notices_dismissed.connect(lambda: self.show_notices(()))

        self.tabs = QTabWidget(documentMode=True)
        self.activity = ActivityPage(bridge, lambda: self.go_to(self.agents))
        self.folders = FoldersPage(bridge, lambda: self.go_to(self.agents))
        self.permissions = PermissionsPage(bridge)
        self.agents = AgentsPage(bridge)
        self.mounts = LaterPage(lambda: _mounts_page(bridge))
        self.hub = LaterPage(lambda: _hub_page(bridge))
        self.catalog = CatalogPage(bridge)
        self.tabs.addTab(self.activity, tr("Activi&ty"))
        self.tabs.addTab(self.folders, tr("&Folders"))
        self.tabs.addTab(self.permissions, tr("Per&missions"))
        self.tabs.addTab(self.agents, tr("A&gents"))
        self.tabs.addTab(self.mounts, tr("Mou&nts"))
        self.tabs.addTab(self.hub, tr("Hu&b"))
        self.tabs.addTab(self.catalog, tr("Cata&log"))
        self.login = LoginSwitch(bridge, tr("Start at l&ogin"))
        corner = QWidget()
        corner.setLayout(layout := row(self.login))
        layout.setContentsMargins(0, 0, 0, 6)
        self.tabs.setCornerWidget(corner)

        banners = column(self.config_problem, self.problems, self.notice)
        layout = column(header, banners, self.tabs, spacing=12, grow=2)
        self.first_run: FirstRunPage | None = None
        # A config that does not load exposes no folder either, but its owner is no stranger.
        if not (bridge.is_set_up or bridge.status.config_error):
            self.first_run = FirstRunPage(bridge, self._leave_first_run)
            layout.addWidget(self.first_run, 1)
            self.tabs.hide()
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)
        # Not on Pause, which a stray Space would press.
        (self.first_run.choose if self.first_run else self.tabs).setFocus()
        self.resize(QSize(960, 680).boundedTo(self.screen().availableSize() * 0.92))
        QShortcut(QKeySequence("Ctrl+W"), self).activated.connect(self.close)
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(self.quit_requested)
        bridge.status_changed.connect(self._show_status)

    def bring_forward(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, False)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def show_notices(self, notices: Iterable[str]) -> None:
        self.notice.say(as_lines(list(notices)), multiline=True)

    def go_to(self, page: QWidget) -> None:
        self.tabs.setCurrentWidget(page)
        if self.first_run:
            self.first_run.hide()
        self.tabs.show()
        self.tabs.setFocus()
        self._show_status()

    def _leave_first_run(self) -> None:
        self.go_to(self.activity if self._bridge.status.folders else self.folders)

    def showEvent(self, _: QShowEvent) -> None:
        self._show_status()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._has_tray():
            return
        event.ignore()
        detail = tr("Agents cannot reach this computer once it has quit.")
        if waiting := self._bridge.status.pending:
            detail += " " + tr("Requests still waiting ({count}) are refused.").format(
                count=waiting
            )
        ask(
            self,
            tr("This desktop has no tray for Deskgate to stay in."),
            detail,
            {tr("&Minimize"): self.showMinimized, tr("&Quit"): self.quit_requested.emit},
        )

    def _show_status(self) -> None:
        if not self.isVisible():
            return
        status = self._bridge.status
        self.mark.set_state(status.state)
        self.headline.setText(headline(status))
        self.explanation.setText(_explanation(status))
        if self.first_run and self.tabs.isHidden() and status.state in ("ready", "connected"):
            self.headline.setText(tr("Welcome to Deskgate"))
            self.explanation.setText(tr("The one door through which agents reach this computer."))
        self._offer(self.review, status.state == "waiting")
        self._offer(self.pause, not status.paused)
        self._offer(self.resume, status.paused)
        self.config_problem.say(status.config_error or "")
        others = [each for each in problems_of(status) if each != status.config_error]
        self.problems.say(as_lines(others), multiline=True)

    def _offer(self, action: QPushButton, is_offered: bool) -> None:
        if not is_offered and self.focusWidget() is action:
            self.setFocus()  # or it would pass to Quit, for the next Space to press
        action.setVisible(is_offered)

    def _open_config(self) -> None:
        path = self._bridge.status.config_file
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            advice = tr("No program is set up to open it. The file is {path}")
            self._bridge.failed.emit(advice.format(path=from_home(path)))


def _mounts_page(bridge: Bridge) -> QWidget:
    from deskgate_ui.window.mounts.page import MountsPage

    return MountsPage(bridge)


def _hub_page(bridge: Bridge) -> QWidget:
    from deskgate_ui.window.hub.page import HubPage

    return HubPage(bridge)


def _explanation(status: Status) -> str:
    if status.paused:
        text = tr("Every call is refused for now.")
        held = tr("Requests held back: {count}.").format(count=status.pending)
        return f"{text} {held}" if status.pending else text
    if status.pending:
        return tr("Nothing is done until you answer.")
    agents = len(status.hosts) + sum(each.state == "connected" for each in status.servers)
    folders = len(status.folders)
    agent_words = {0: tr("No agent connected"), 1: tr("1 connection")}
    folder_words = {0: tr("no folder exposed"), 1: tr("1 folder exposed")}
    return tr("{agents}, {folders}").format(
        agents=agent_words.get(agents, tr("{count} connections").format(count=agents)),
        folders=folder_words.get(folders, tr("{count} folders exposed").format(count=folders)),
    )

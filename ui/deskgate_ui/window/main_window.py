"""The window: a header with the status, a banner for each problem, and the pages."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDesktopServices, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from deskgate.status import Status
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import Label, StateMark, button, column, heading, row
from deskgate_ui.widgets.notices import Banner, ask
from deskgate_ui.widgets.words import from_home, headline, tr
from deskgate_ui.window.activity import ActivityPage
from deskgate_ui.window.agents import AgentsPage
from deskgate_ui.window.folders import FoldersPage


class MainWindow(QWidget):
    review_requested = Signal()
    quit_requested = Signal()

    def __init__(self, bridge: Bridge, has_tray: Callable[[], bool]) -> None:
        super().__init__()
        self._bridge = bridge
        self._has_tray = has_tray
        self.setWindowTitle("Deskgate")
        self.mark = StateMark("ready", 40)
        self.headline = heading(scale=1.35)
        self.explanation = Label(tone="quiet", wrap=True)
        self.review = button(tr("Re&view"), self.review_requested.emit)
        self.pause = button("", lambda: bridge.set_paused(not bridge.status.paused))
        self.quit = button(tr("&Quit"), self.quit_requested.emit)
        words = column(self.headline, self.explanation, spacing=0)
        header = row(self.mark, words, row(self.review, self.pause, self.quit), spacing=14, grow=1)

        self.open_config = button(tr("Open &config.toml"), self._open_config)
        self.config_problem = Banner("bad", self.open_config)
        self.problems: list[Banner] = []
        self.notice: Banner = Banner("warning", button(tr("Dismiss"), lambda: self.notice.say("")))
        self._problems = column()

        self.tabs = QTabWidget(documentMode=True)
        self.activity = ActivityPage(bridge, lambda: self.tabs.setCurrentWidget(self.agents))
        self.folders = FoldersPage(bridge, lambda: self.tabs.setCurrentWidget(self.agents))
        self.agents = AgentsPage(bridge)
        self.tabs.addTab(self.activity, tr("Activi&ty"))
        self.tabs.addTab(self.folders, tr("&Folders"))
        self.tabs.addTab(self.agents, tr("A&gents"))
        if not bridge.status.folders:
            self.tabs.setCurrentWidget(self.folders)

        banners = column(self.config_problem, self._problems, self.notice)
        layout = column(header, banners, self.tabs, spacing=12, grow=2)
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)
        self.tabs.setFocus()  # not Pause, which a stray Space would press
        self.resize(QSize(920, 620).boundedTo(self.screen().availableSize() * 0.92))
        QShortcut(QKeySequence("Ctrl+W"), self).activated.connect(self.close)
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(self.quit_requested)
        bridge.status_changed.connect(self._show_status)

    def bring_forward(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, False)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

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
        self.review.setVisible(status.state == "waiting")
        self.pause.setText(tr("&Resume") if status.paused else tr("&Pause"))
        self.config_problem.say(status.config_error or "")
        others = [each for each in status.problems if each != status.config_error]
        while len(self.problems) < len(others):
            self.problems.append(Banner("bad"))
            self._problems.addWidget(self.problems[-1])
        for number, banner in enumerate(self.problems):
            banner.say(others[number] if number < len(others) else "")

    def _open_config(self) -> None:
        path = self._bridge.status.config_file
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            advice = tr("No program is set up to open it. The file is {path}")
            self.notice.say(advice.format(path=from_home(path)))


def _explanation(status: Status) -> str:
    if status.paused:
        text = tr("Every call is refused until you resume.")
        held = tr("Requests held back: {count}.").format(count=status.pending)
        return f"{text} {held}" if status.pending else text
    if status.pending:
        return tr("Nothing is done until you answer.")
    agents = len(status.hosts) + sum(each.state == "connected" for each in status.servers)
    folders = len(status.folders)
    agent_words = {0: tr("No agent connected"), 1: tr("1 connection")}
    folder_words = {0: tr("no folder exposed"), 1: tr("1 folder exposed")}
    return "{}, {}".format(
        agent_words.get(agents, tr("{count} connections").format(count=agents)),
        folder_words.get(folders, tr("{count} folders exposed").format(count=folders)),
    )

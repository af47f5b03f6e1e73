"""The tray's menu."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from deskgate.status import Status
from deskgate_ui.widgets.words import caller_name, headline, menu_text, server_state, tr

_MOST_LINES_OF_A_KIND = 5


class TrayMenu(QMenu):
    def __init__(self) -> None:
        super().__init__()
        self._lines: list[str] = []
        self._line_actions: list[QAction] = []
        self._below_status = self.addSeparator()
        self.review = self.addAction("")
        self.pause = self.addAction("")
        self.open = self.addAction(tr("&Open Deskgate"))
        self.addSeparator()
        self.quit = self.addAction(tr("&Quit"))

    def show_status(self, status: Status) -> None:
        self.pause.setText(tr("&Resume") if status.paused else tr("&Pause"))
        self.review.setText(tr("Re&view waiting requests ({count})").format(count=status.pending))
        self.review.setVisible(status.pending > 0)
        self.review.setEnabled(not status.paused)
        if (lines := _status_lines(status)) != self._lines:
            self._lines = lines
            for action in self._line_actions:
                self.removeAction(action)
                action.deleteLater()
            self._line_actions = [QAction(menu_text(line), self) for line in lines]
            for action in self._line_actions:  # rather than disabled, which is hard to read
                action.triggered.connect(self.open.trigger)
            self.insertActions(self._below_status, self._line_actions)


def _status_lines(status: Status) -> list[str]:
    hosts = [f"{caller_name(host)}: {tr('Connected')}" for host in status.hosts]
    servers = [
        f"{caller_name(f'mdp:{each.name}')}: {server_state(each)}" for each in status.servers
    ]
    agents = _first_few(hosts) + _first_few(servers) or [tr("No agent is connected")]
    return [headline(status), *agents, *_first_few([f"⚠ {each}" for each in status.problems])]


def _first_few(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES_OF_A_KIND
    rest = [tr("and {count} more").format(count=more)] if more > 0 else []
    return lines[:_MOST_LINES_OF_A_KIND] + rest

"""The tray's menu."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from deskgate.history.record import CallRecord
from deskgate.status import Status
from deskgate_ui.bridge import Bridge
from deskgate_ui.tray.pause_menu import PauseMenu
from deskgate_ui.widgets.words import (
    caller_name,
    clock_time,
    headline,
    hub_state,
    menu_text,
    mount_state,
    one_line,
    problems_of,
    server_state,
    tr,
)

_MOST_LINES_OF_A_KIND = 5


class TrayMenu(QMenu):
    activity_requested = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._lines: list[str] = []
        self._line_actions: list[QAction] = []
        self._below_status = self.addSeparator()
        self.review = self.addAction("")
        # A menu of its own, so that calls which are read late move nothing under the pointer.
        self.recent = self.addMenu(tr("Recent &calls"))
        self.pause = PauseMenu(bridge, self)
        self.addMenu(self.pause)
        self.resume = self.addAction(tr("&Resume"))
        self.resume.triggered.connect(lambda: bridge.set_paused(False))
        self.open = self.addAction(tr("&Open Deskgate"))
        self.addSeparator()
        self.quit = self.addAction(tr("&Quit"))
        self._show_calls([])
        self.aboutToShow.connect(self._read_calls)

    def show_status(self, status: Status) -> None:
        self.pause.menuAction().setVisible(not status.paused)
        self.resume.setVisible(status.paused)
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

    def _read_calls(self) -> None:
        self._bridge.run(
            lambda service: service.latest_calls(_MOST_LINES_OF_A_KIND),
            done=self._show_calls,
            failed=lambda _: self._show_calls([]),  # the status says what ails the history
        )

    def _show_calls(self, records: list[CallRecord]) -> None:
        self.recent.clear()
        for record in sorted(records, key=lambda record: -record.id):
            self.recent.addAction(_call_line(record)).triggered.connect(self.activity_requested)
        if not records:
            self.recent.addAction(tr("No calls yet")).setEnabled(False)


def _call_line(record: CallRecord) -> str:
    # Imported here, since they bring the whole Activity page, which most launches never need.
    from deskgate_ui.window.activity.call_words import outcome, who
    from deskgate_ui.window.activity.deeds import deed

    line = f"{one_line(who(record.caller), 24)}: {one_line(deed(record), 60)}"
    line += "" if record.outcome == "ok" else f"  ({outcome(record)})"
    return f"{clock_time(record.started)}   {line}".replace("&", "&&")


def _status_lines(status: Status) -> list[str]:
    hosts = [f"{caller_name(host)}: {tr('Connected')}" for host in status.hosts]
    servers = [
        f"{caller_name(f'mdp:{each.name}')}: {server_state(each)}" for each in status.servers
    ]
    agents = _first_few(hosts) + _first_few(servers) or [tr("No agent is connected")]
    mounts = [
        f"{tr('Mount {name}').format(name=each.name)}: {mount_state(each)}"
        for each in status.mounts
    ]
    hub = [] if status.hub.state == "off" else [f"{tr('Hub')}: {hub_state(status.hub)}"]
    problems = [f"⚠ {each}" for each in problems_of(status)]
    return [headline(status), *agents, *_first_few(mounts), *hub, *_first_few(problems)]


def _first_few(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES_OF_A_KIND
    rest = [tr("and {count} more").format(count=more)] if more > 0 else []
    return lines[:_MOST_LINES_OF_A_KIND] + rest

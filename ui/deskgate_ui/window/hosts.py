"""The agent hosts installed on this computer, each with a button that connects it."""

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from deskgate.workers import in_worker
from deskgate_installers import hosts
from deskgate_installers.hosts import HostState
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Card, Label, button, column, heading, row
from deskgate_ui.widgets.pages import Rows, advice
from deskgate_ui.widgets.text_view import TextView
from deskgate_ui.widgets.words import from_home, tooltip, tr


class HostList(QWidget):
    changed = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._rows: Rows[str, HostCard] = Rows(lambda _: HostCard(bridge, self), 6)
        self.cards = self._rows.by_key
        self.none = advice(
            tr("No agent host that Deskgate knows was found, such as Claude, Cursor or VS Code.")
        )
        self.setLayout(column(self._rows, self.none))
        self.none.hide()

    def is_any_connected(self) -> bool:
        return any(card.host.connected for card in self.cards.values())

    def detect(self) -> None:
        self._bridge.run(lambda _: in_worker(hosts.detect), done=self._show)

    def showEvent(self, _: QShowEvent) -> None:
        self.detect()

    def event(self, event: QEvent) -> bool:
        # Coming back to the window is when a host may have been installed.
        if event.type() == QEvent.Type.WindowActivate and self.isVisible():
            self.detect()
        return super().event(event)

    def _show(self, found: list[HostState]) -> None:
        present = [host for host in found if host.installed or host.connected]
        self._rows.show_keys(host.name for host in present)
        for host in present:
            self.cards[host.name].show_host(host)
        self.none.setVisible(not present)
        self.changed.emit()


class HostCard(Card):
    host: HostState

    def __init__(self, bridge: Bridge, owner: HostList) -> None:
        super().__init__()
        self._bridge = bridge
        self._owner = owner
        self._is_changed = False
        self._failure = ""
        self.title = heading()
        self.state = Label()
        self.problem = TextView(tr("Problem"), lines=4)
        self.switch = button("", self._switch)
        self.switch.setMinimumWidth(104)
        top = row(self.title, self.state, STRETCH, self.switch, spacing=12)
        layout = column(top, self.problem, spacing=2)
        self.fill(layout)
        layout.setContentsMargins(12, 5, 8, 5)

    def show_host(self, host: HostState) -> None:
        self.host = host
        self.title.setText(host.title)
        self.setToolTip(tooltip(from_home(str(host.config_file))))
        if host.connected:
            state = tr("Set up. Restart it to connect.") if self._is_changed else tr("Set up")
            name = tr("Disconnect {name}")
        else:
            state, name = tr("Not set up"), tr("Connect {name}")
        self.state.setText(state)
        self.state.set_tone("good" if host.connected else "quiet")
        self.switch.setText(tr("Disconnect") if host.connected else tr("Connect"))
        self.switch.setAccessibleName(name.format(name=host.title))
        problem = self._failure or host.problem or ""
        self.problem.set_text(problem)
        self.problem.setVisible(bool(problem))
        self.tone = "warning" if problem else None
        self.update()

    def _switch(self) -> None:
        change, name = hosts.remove if self.host.connected else hosts.add, self.host.name

        def note(failure: str) -> None:
            self._is_changed, self._failure = not failure, failure
            self._owner.detect()

        self._bridge.run(lambda _: in_worker(change, name), done=lambda _: note(""), failed=note)

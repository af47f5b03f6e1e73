"""The plugins that are installed or enabled, each with its switch."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from deskgate.status import PluginStatus
from deskgate.workers import in_worker
from deskgate_capabilities.plugins import InstalledPlugin, installed
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Card, Label, button, column, heading, row
from deskgate_ui.widgets.notices import ask
from deskgate_ui.widgets.pages import Rows, advice
from deskgate_ui.widgets.text_view import TextView, as_lines
from deskgate_ui.widgets.tones import STATE_TONES
from deskgate_ui.widgets.words import one_line, tr


class PluginList(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._installed: dict[str, InstalledPlugin] = {}
        self._rows: Rows[str, PluginCard] = Rows(lambda name: PluginCard(bridge, name), 6)
        self.cards = self._rows.by_key
        self.about = advice("")
        self.setLayout(column(self.about, self._rows))

    def refresh(self) -> None:
        enabled = {each.name: each for each in self._bridge.status.plugins}
        self._rows.show_keys(sorted(self._installed.keys() | enabled.keys()))
        for name, card in self.cards.items():
            card.show_plugin(self._installed.get(name), enabled.get(name))
        none = tr("None is installed. A plugin is a Python package that adds capabilities.")
        self.about.setText(_warning() if self.cards else none)
        self.about.set_tone("warning" if self.cards else "quiet")

    def showEvent(self, _: QShowEvent) -> None:
        self._detect()

    def event(self, event: QEvent) -> bool:
        # Coming back to the window is when one may have been installed.
        if event.type() == QEvent.Type.WindowActivate and self.isVisible():
            self._detect()
        return super().event(event)

    def _detect(self) -> None:
        def take(found: list[InstalledPlugin]) -> None:
            self._installed = {each.name: each for each in found}
            self.refresh()

        self._bridge.run(lambda _: in_worker(installed), done=take)


class PluginCard(Card):
    def __init__(self, bridge: Bridge, name: str) -> None:
        super().__init__()
        self._bridge = bridge
        self._name = name
        self._is_enabled = False
        self.state = Label()
        self.package = Label(tone="quiet")
        self.detail = TextView(tr("Description"), lines=5)
        self.switch = button("", self._switch)
        title = row(heading(one_line(name, 30)), self.state, self.package, STRETCH, spacing=12)
        self.fill(row(column(title, self.detail, spacing=2), self.switch, spacing=18, grow=0))

    def show_plugin(self, found: InstalledPlugin | None, status: PluginStatus | None) -> None:
        self._is_enabled = status is not None
        states = {"loading": tr("Loading…"), "loaded": tr("Enabled"), "problem": tr("Problem")}
        self.state.setText(states[status.state] if status else tr("Off"))
        self.state.set_tone(STATE_TONES.get(status.state if status else "off", "quiet"))
        self.package.setText(one_line(f"{found.package} {found.version}", 50) if found else "")
        lines = [each for each in (found and found.summary, status and status.detail) if each]
        self.detail.set_text(as_lines(lines), multiline=True)
        self.detail.setVisible(bool(lines))
        self.switch.setText(tr("Disable") if status else tr("Enable…"))
        name = tr("Disable the plugin {name}") if status else tr("Enable the plugin {name}")
        self.switch.setAccessibleName(name.format(name=one_line(self._name, 40)))

    def _switch(self) -> None:
        bridge, name, wished = self._bridge, self._name, not self._is_enabled

        def switch() -> None:
            bridge.edit_config(lambda editor: editor.enable_plugin(name, wished))

        if wished:
            question = tr("Enable the plugin {name}?").format(name=one_line(name, 40))
            ask(self.window(), question, _warning(), {tr("&Enable it"): switch})
        else:
            switch()


def _warning() -> str:
    return tr(
        "A plugin runs inside Deskgate. It can do anything that you can, and read your secrets, "
        "without asking. Enable only those that you trust."
    )

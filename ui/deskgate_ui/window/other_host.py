"""The settings to paste into a host that Deskgate cannot set up itself."""

import json

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from deskgate.workers import in_worker
from deskgate_installers.hosts.entry import new_entry
from deskgate_installers.hosts.known import host_named
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import Label, column
from deskgate_ui.widgets.pages import fill_dialog
from deskgate_ui.widgets.text_view import TextView, fixed_font
from deskgate_ui.widgets.words import tr


class OtherHostDialog(QDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._settings = ""
        self.snippet = TextView(tr("Settings for an MCP host"), font=fixed_font())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy = buttons.addButton("", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy.clicked.connect(self._copy)
        buttons.rejected.connect(self.reject)
        how = Label(tr("Paste this into the host's MCP settings, and restart it."), wrap=True)
        layout = column(how, self.snippet, buttons, spacing=12, grow=1)
        fill_dialog(self, tr("Connect another MCP host"), layout)
        self.resize(600, 320)

    def begin(self) -> None:
        self.copy.setText(tr("Cop&y"))
        self._bridge.run(lambda _: in_worker(host_settings), done=self._show)
        self.open()

    def _show(self, settings: str) -> None:
        self._settings = settings
        self.snippet.set_text(settings, multiline=True)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._settings)
        self.copy.setText(tr("Copied"))


def host_settings() -> str:
    """In the shape that most hosts have taken from Claude Desktop."""
    entry = new_entry(host_named("claude-desktop"))
    return json.dumps({"mcpServers": {"deskgate": entry}}, indent=2, ensure_ascii=False)

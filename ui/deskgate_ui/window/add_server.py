"""The form that adds an MDP server, or changes one."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from deskgate.config.model import DEFAULT_SERVER_URL
from deskgate.server_setup import add_server, change_server
from deskgate.status import ServerStatus
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, column
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.pages import fill_dialog
from deskgate_ui.widgets.words import tr


class AddServerDialog(QDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._is_new = True
        self.name, self.url, self.token = QLineEdit(), QLineEdit(), QLineEdit()
        self.token.setEchoMode(QLineEdit.EchoMode.Password)
        form = QFormLayout()
        form.addRow(tr("&Name"), self.name)
        form.addRow(tr("A&ddress"), self.url)
        form.addRow(tr("&Token"), self.token)
        reach = Banner("info", lines=4)
        reach.say(
            tr(
                "A server stands for everyone who can reach it: each of them can call Deskgate, "
                "and what you allow for one you allow for all."
            )
        )
        self.failure = Banner("bad", lines=5)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.add = buttons.addButton(tr("Add"), QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._add)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.token.clear)
        fill_dialog(self, "", column(form, reach, self.failure, STRETCH, buttons, spacing=12))

    def begin(self) -> None:
        self.setWindowTitle(tr("Add an MDP server"))
        self.add.setText(tr("Add"))
        self.token.setPlaceholderText(tr("Optional. Kept in the system's keyring."))
        self._open_with("" if self._bridge.status.servers else "local", DEFAULT_SERVER_URL, True)

    def begin_change(self, server: ServerStatus) -> None:
        self.setWindowTitle(tr("Change an MDP server"))
        self.add.setText(tr("Save"))
        self.token.setPlaceholderText(tr("Empty keeps the token, unless the address changes."))
        self._open_with(server.name, server.url, False)

    def _open_with(self, name: str, url: str, is_new: bool) -> None:
        self._is_new = is_new
        self.name.setText(name)
        self.name.setEnabled(is_new)  # rules and the history know the server by it
        self.url.setText(url)
        (self.name if is_new else self.url).setFocus()
        self._show_outcome("")
        self.open()

    def _add(self) -> None:
        name, url, token = (field.text().strip() for field in (self.name, self.url, self.token))
        if not name:
            self._show_outcome(tr("Give the server a name."))
            return
        self.add.setEnabled(False)  # the keyring may be asking for its password
        save = add_server if self._is_new else change_server
        self._bridge.run(
            lambda service: save(service, name, url, token),
            done=lambda _: self.accept(),
            failed=self._show_outcome,
        )

    def _show_outcome(self, failure: str) -> None:
        self.add.setEnabled(True)
        self.failure.say(failure)
        width = max(self.width(), 500) if self.isVisible() else 500
        self.resize(width, self.heightForWidth(width))

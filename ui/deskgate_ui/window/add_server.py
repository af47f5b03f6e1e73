"""The form that adds an MDP server, or changes one."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from deskgate.config.model import DEFAULT_SERVER_URL
from deskgate.server_setup import add_server, change_server
from deskgate.status import ServerStatus
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.forms import FormDialog
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.words import tr


class AddServerDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(bridge, parent)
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
        self.finished.connect(self.token.clear)
        self.fill(form, reach)

    def begin(self) -> None:
        self.entitle(tr("Add an MDP server"), tr("Add"))
        self.token.setPlaceholderText(tr("Optional. Kept in the system's keyring."))
        self._open_with("" if self._bridge.status.servers else "local", DEFAULT_SERVER_URL, True)

    def begin_change(self, server: ServerStatus) -> None:
        self.entitle(tr("Change an MDP server"), tr("Save"))
        self.token.setPlaceholderText(tr("Empty keeps the token, unless the address changes."))
        self._open_with(server.name, server.url, False)

    def _open_with(self, name: str, url: str, is_new: bool) -> None:
        self._is_new = is_new
        self.name.setText(name)
        self.name.setEnabled(is_new)  # rules and the history know the server by it
        self.url.setText(url)
        (self.name if is_new else self.url).setFocus()
        self.present()

    def submit(self) -> None:
        name, url, token = (field.text().strip() for field in (self.name, self.url, self.token))
        if not name:
            self.show_failure(tr("Give the server a name."))
            return
        save = add_server if self._is_new else change_server
        self.send(lambda service: save(service, name, url, token))

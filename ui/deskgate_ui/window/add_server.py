"""The form that adds an MDP server."""

import itertools
import re

from msgspec.structs import replace
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from deskgate.config.meaning import resolve
from deskgate.config.model import DEFAULT_SERVER_URL, Config, Server
from deskgate.config.problems import ConfigError
from deskgate.errors import DeskgateError
from deskgate.service import Service
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, column
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.words import tr


class AddServerDialog(QDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self.setWindowTitle(tr("Add an MDP server"))
        self.name, self.url, self.token = QLineEdit(), QLineEdit(), QLineEdit()
        self.token.setEchoMode(QLineEdit.EchoMode.Password)
        self.token.setPlaceholderText(tr("Optional. Kept in the system's keyring."))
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
        layout = column(form, reach, self.failure, STRETCH, buttons, spacing=12)
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)

    def begin(self) -> None:
        self.name.setText("" if self._bridge.status.servers else "local")
        self.url.setText(DEFAULT_SERVER_URL)
        self.name.setFocus()
        self._show_outcome("")
        self.open()

    def _add(self) -> None:
        name, url, token = (field.text().strip() for field in (self.name, self.url, self.token))
        if not name:
            self._show_outcome(tr("Give the server a name."))
            return
        self.add.setEnabled(False)  # the keyring may be asking for its password
        self._bridge.run(
            lambda service: _add_server(service, name, url, token),
            done=lambda _: self.accept(),
            failed=self._show_outcome,
        )

    def _show_outcome(self, failure: str) -> None:
        self.add.setEnabled(True)
        self.failure.say(failure)
        width = max(self.width(), 500) if self.isVisible() else 500
        self.resize(width, self.heightForWidth(width))


async def _add_server(service: Service, name: str, url: str, token: str) -> None:
    server = Server(url=url)
    try:
        resolve(Config(servers={name: server}))  # so that a typo leaves nothing in the keyring
    except ConfigError as error:
        raise DeskgateError(tr("Nothing was added: {why}").format(why=error.message)) from None
    if token:
        # The token goes first, or an old one of that name could be sent to the new address.
        token_name = _free_token_name(name, service.config)
        await service.set_token(token_name, token)
        server = replace(server, token=token_name)
    await service.edit_config(lambda editor: editor.add_server(name, server))


def _free_token_name(server_name: str, config: Config) -> str:
    stem = "server-" + re.sub(r"\W+", "-", server_name)[:48]
    used = {server.token for server in config.servers.values()}
    candidates = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in candidates if name not in used)

"""The form that adds a mount."""

import os
import shlex

from PySide6.QtWidgets import QFormLayout, QLineEdit, QRadioButton, QWidget

from deskgate.config.model import Mount
from deskgate.errors import DeskgateError
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Choice, Label, row
from deskgate_ui.widgets.forms import FormDialog
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.words import tr
from deskgate_ui.window.mounts import requests
from deskgate_ui.window.mounts.pairs import Pairs


class AddMountDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(bridge, parent, 640)
        self.name = QLineEdit(placeholderText="memory")
        self.is_local = QRadioButton(tr("A command on &this computer"))
        self.is_remote = QRadioButton(tr("A &remote server"))
        self.command = QLineEdit(placeholderText="npx -y @modelcontextprotocol/server-memory")
        self.folder = QLineEdit(placeholderText=tr("Optional. Where the command starts."))
        self.variables = Pairs("API_KEY")
        self.url = QLineEdit(placeholderText="https://example.com/mcp")
        self.transport = Choice()
        self.transport.addItem("Streamable HTTP", "http")
        self.transport.addItem("SSE", "sse")
        self.headers = Pairs("Authorization")
        self._form = QFormLayout()
        self._form.addRow(tr("&Name"), self.name)
        self._form.addRow(tr("Kind"), row(self.is_local, self.is_remote, STRETCH, spacing=16))
        self._form.addRow(tr("Co&mmand"), self.command)
        self._form.addRow(tr("&Folder"), self.folder)
        self._form.addRow(tr("Variables"), self.variables)
        self._form.addRow(tr("&URL"), self.url)
        self._form.addRow(tr("Trans&port"), self.transport)
        self._form.addRow(tr("Headers"), self.headers)
        keeping = tr("Secrets go to the system's keyring. ${NAME} takes a variable of your login.")
        self._form.addRow("", Label(keeping, "quiet"))
        self._caution = Banner("info")
        self.fill(self._form, self._caution)
        self.entitle(tr("Add a mount"), tr("Add"))
        self.is_local.toggled.connect(self._show_kind)
        self.variables.grew.connect(self.fit)
        self.headers.grew.connect(self.fit)
        self.finished.connect(self._clear)

    def begin(self) -> None:
        self.is_local.setChecked(True)
        self._show_kind(True)
        self.name.setFocus()
        self.present()

    def submit(self) -> None:
        name = self.name.text().strip()
        try:
            if not name:
                raise DeskgateError(tr("Give the mount a name."))
            mount, marked = self._local() if self.is_local.isChecked() else self._remote()
        except DeskgateError as error:
            self.show_failure(str(error))
        else:
            self.send(lambda service: requests.add_mount(service, name, mount, marked))

    def _local(self) -> tuple[Mount, list[str]]:
        line = self.command.text()
        try:
            words = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
        except ValueError:
            raise DeskgateError(tr("The command has a quote that is not closed.")) from None
        if not words:
            raise DeskgateError(tr("Give the command that starts the server."))
        env, marked = self.variables.written()
        cwd = self.folder.text().strip() or None
        return Mount(command=words[0], args=tuple(words[1:]), env=env, cwd=cwd), marked

    def _remote(self) -> tuple[Mount, list[str]]:
        if not (url := self.url.text().strip()):
            raise DeskgateError(tr("Give the server's URL."))
        headers, marked = self.headers.written()
        return Mount(url=url, type=self.transport.currentData(), headers=headers), marked

    def _show_kind(self, is_local: bool) -> None:
        for field in (self.command, self.folder, self.variables):
            self._form.setRowVisible(field, is_local)
        for other in (self.url, self.transport, self.headers):
            self._form.setRowVisible(other, not is_local)
        local = tr(
            "The command starts at once and runs as you, with no sandbox. Calls to it ask first."
        )
        remote = tr("If the server has you sign in with a browser, it needs no header.")
        self._caution.say(local if is_local else remote)
        self.show_failure("")

    def _clear(self) -> None:
        for field in (self.name, self.command, self.folder, self.url):
            field.setText("")  # `clear` could be undone
        self.transport.setCurrentIndex(0)
        self.variables.clear()
        self.headers.clear()

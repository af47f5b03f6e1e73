"""The form that adds or changes a mount."""

import os
import shlex

from PySide6.QtWidgets import QFormLayout, QLineEdit, QRadioButton, QWidget

from deskgate.config.model import Mount
from deskgate.errors import DeskgateError
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Choice, Label, Tick, row
from deskgate_ui.widgets.forms import FormDialog
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.words import tr
from deskgate_ui.window.mounts import requests
from deskgate_ui.window.mounts.pairs import Pairs


class MountDialog(FormDialog):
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
        self.ca_file = QLineEdit(placeholderText=tr("Optional. For a private certificate."))
        self.other_user = Tick(tr("Allow a server of another user of this computer"))
        self._is_new = True
        self._form = QFormLayout()
        self._form.addRow(tr("&Name"), self.name)
        self._form.addRow(tr("Kind"), row(self.is_local, self.is_remote, STRETCH, spacing=16))
        self._form.addRow(tr("Co&mmand"), self.command)
        self._form.addRow(tr("&Folder"), self.folder)
        self._form.addRow(tr("Variables"), self.variables)
        self._form.addRow(tr("&URL"), self.url)
        self._form.addRow(tr("Trans&port"), self.transport)
        self._form.addRow(tr("Headers"), self.headers)
        self._form.addRow(tr("C&A file"), self.ca_file)
        self._form.addRow("", self.other_user)
        keeping = tr("Secrets go to the system's keyring. ${NAME} takes a variable of your login.")
        self._form.addRow("", Label(keeping, "quiet"))
        self._caution = Banner("info")
        self.fill(self._form, self._caution)
        self.is_local.toggled.connect(self._show_kind)
        self.variables.grew.connect(self.fit)
        self.headers.grew.connect(self.fit)
        self.finished.connect(lambda: self._show("", Mount()))  # no secret stays in a field

    def begin(self) -> None:
        self.entitle(tr("Add a mount"), tr("Add"))
        self._show("", Mount())
        self.name.setFocus()
        self.present()

    def edit(self, name: str, mount: Mount) -> None:
        self.entitle(tr("Edit the mount"), tr("Save"))
        self._show(name, mount)
        (self.url if mount.url else self.command).setFocus()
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
            save = requests.add_mount if self._is_new else requests.change_mount
            self.send(lambda service: save(service, name, mount, marked))

    def _local(self) -> tuple[Mount, list[str]]:
        lexer = shlex.shlex(self.command.text(), posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        if os.name == "nt":
            lexer.escape = ""  # there it separates folders
        try:
            words = list(lexer)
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
        mount = Mount(
            url=url,
            type=self.transport.currentData(),
            headers=headers,
            ca_file=self.ca_file.text().strip() or None,
            allow_other_user=self.other_user.isChecked(),
        )
        return mount, marked

    def _show_kind(self, is_local: bool) -> None:
        for field in (self.command, self.folder, self.variables):
            self._form.setRowVisible(field, is_local)
        for other in (self.url, self.transport, self.headers, self.ca_file, self.other_user):
            self._form.setRowVisible(other, not is_local)
        local = tr("The command starts at once and runs as you, with no sandbox.")
        remote = tr("If the server has you sign in with a browser, it needs no header.")
        self._caution.say(local if is_local else remote)
        self.show_failure("")

    def _show(self, name: str, mount: Mount) -> None:
        """With `setText` throughout, since `clear` could be undone."""
        self._is_new = not name
        self.name.setText(name)
        self.name.setReadOnly(not self._is_new)
        words = [mount.command, *mount.args] if mount.command else []
        self.command.setText(shlex.join(words))
        self.folder.setText(mount.cwd or "")
        self.variables.show_values(mount.env)
        self.url.setText(mount.url or "")
        self.transport.setCurrentIndex(self.transport.findData(mount.type))
        self.headers.show_values(mount.headers)
        self.ca_file.setText(mount.ca_file or "")
        self.other_user.setChecked(mount.allow_other_user)
        (self.is_remote if mount.url else self.is_local).setChecked(True)
        self._show_kind(not mount.url)

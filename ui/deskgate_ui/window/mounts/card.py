"""One mount."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton

from deskgate.config.model import Mount
from deskgate.config.mounts import keyring_names
from deskgate.service import Service
from deskgate.status import MountStatus
from deskgate_capabilities.mounts.extension import Mounts
from deskgate_capabilities.mounts.oauth import has_own_authorization
from deskgate_ui.bridge import Bridge, Latest
from deskgate_ui.widgets.basics import STRETCH, Card, Label, button, column, heading, row
from deskgate_ui.widgets.notices import ask
from deskgate_ui.widgets.pages import LevelChoice, Switch
from deskgate_ui.widgets.text_view import TextView
from deskgate_ui.widgets.tones import STATE_TONES
from deskgate_ui.widgets.words import mount_state, one_line, tr
from deskgate_ui.window.mounts import requests
from deskgate_ui.window.mounts.form import MountDialog
from deskgate_ui.window.mounts.log import LogDialog
from deskgate_ui.window.mounts.secrets import SecretsDialog


class MountCard(Card):
    def __init__(
        self, bridge: Bridge, name: str, form: MountDialog, log: LogDialog, secrets: SecretsDialog
    ) -> None:
        super().__init__()
        self._bridge = bridge
        self._name = name
        self._status, self._mount = MountStatus(name, "", "off"), Mount()
        self._login = Latest(bridge, self._show_login)
        self._login_failure = ""
        self.state = Label()
        self.target = TextView(tr("Command or URL"), lines=3)
        self.problem = TextView(tr("Problem"), lines=5)
        self.remedy = button("", self._remedy)
        self.direct = Switch(
            tr("Direct"),
            tr("List the tools of {name} to hosts one by one").format(name=name),
            lambda on: bridge.edit_config(lambda editor: editor.update_mount(name, direct=on)),
        )
        self.direct.setToolTip(tr("Also list its tools to MCP hosts one by one."))
        self.level = LevelChoice(
            tr("Calls to {name}").format(name=name),
            lambda level: bridge.edit_config(lambda editor: editor.update_mount(name, call=level)),
        )
        menu = QMenu(self)
        self.edit = menu.addAction(tr("E&dit…"))
        self.edit.triggered.connect(lambda: form.edit(name, self._mount))
        self.log = menu.addAction(tr("&Log…"))
        self.log.triggered.connect(lambda: log.begin(name, self._status.log_file or ""))
        self.secrets = menu.addAction(tr("Secr&ets…"))
        self.secrets.triggered.connect(lambda: secrets.begin(name, keyring_names(self._mount)))
        self.sign_in = menu.addAction(tr("&Sign in…"))
        self.sign_in.triggered.connect(lambda: self._sign_in())
        self.sign_out = menu.addAction(tr("Sign &out"))
        self.sign_out.triggered.connect(lambda: bridge.run(lambda it: requests.sign_out(it, name)))
        self.retry = menu.addAction(tr("Re&connect"))
        self.retry.triggered.connect(lambda: self._retry())
        menu.addSeparator()
        self.remove = menu.addAction(tr("&Remove…"))
        self.remove.triggered.connect(lambda: self._confirm_removal())
        self.more = QPushButton(tr("More"))
        self.more.setAccessibleName(tr("More for the mount {name}").format(name=name))
        self.more.setMenu(menu)
        title = row(heading(one_line(name, 24)), self.state, STRETCH, spacing=12)
        controls = self.direct, row(Label(tr("Calls")), self.level), self.more
        top = row(column(title, self.target, spacing=2), *controls, spacing=16, grow=0)
        self.remedy.setMinimumWidth(self.more.sizeHint().width())
        trouble = row(self.problem, self.remedy, spacing=16, grow=0)
        trouble.setAlignment(self.problem, Qt.AlignmentFlag.AlignVCenter)
        self.fill(column(top, trouble, spacing=4))

    def show_mount(self, status: MountStatus, mount: Mount) -> None:
        if status.state != self._status.state:
            self._login_failure = ""
        self._status, self._mount = status, mount
        is_signing_in = self._login.is_pending
        self.state.setText(tr("Waiting for the browser…") if is_signing_in else mount_state(status))
        self.state.set_tone("info" if is_signing_in else STATE_TONES.get(status.state, "quiet"))
        self.target.set_text(status.target)
        in_browser = tr("This opens the server's own page in your browser.")
        detail = in_browser if is_signing_in or status.state == "needs_login" else status.detail
        self.problem.set_text(problem := self._login_failure or detail, multiline=True)
        self.problem.setVisible(bool(problem))
        self.tone = "warning" if status.state in ("problem", "needs_login") else None
        remedies = {"needs_login": tr("Sign in…"), "problem": tr("Retry now")}
        remedy = tr("Cancel") if is_signing_in else remedies.get(status.state, "")
        if not remedy and self.remedy.hasFocus():
            self.setFocus()  # or it would pass to Direct, for the next Space to switch
        self.remedy.setText(remedy)
        self.remedy.setAccessibleName(f"{remedy}: {self._name}")
        self.remedy.setVisible(bool(remedy))
        self.direct.setChecked(mount.direct)
        self.level.show_level(mount.call)
        self.log.setVisible(status.log_file is not None)
        self.secrets.setVisible(bool(keyring_names(mount)))
        for action in (self.sign_in, self.sign_out):
            action.setVisible(mount.url is not None and not has_own_authorization(mount))
        self.retry.setEnabled(status.state != "off")
        self.update()

    def stop_signing_in(self) -> None:
        self._login.cancel()

    def _remedy(self) -> None:
        if self._login.is_pending:
            self.stop_signing_in()
            self._show_login("")
        elif self._status.state == "needs_login":
            self._sign_in()
        else:
            self._retry()

    def _retry(self) -> None:
        name = self._name

        async def retry(service: Service) -> None:
            service.extension(Mounts).retry(name)

        self._login_failure = ""
        self._bridge.run(retry)

    def _sign_in(self) -> None:
        name = self._name
        self._login.run(
            lambda service: service.extension(Mounts).login(name), lambda _: self._show_login("")
        )
        self._show_login("")

    def _show_login(self, failure: str) -> None:
        self._login_failure = failure
        self.show_mount(self._status, self._mount)

    def _confirm_removal(self) -> None:
        bridge, name = self._bridge, self._name

        def remove(with_secrets: bool) -> None:
            bridge.run(lambda service: requests.remove_mount(service, name, with_secrets))

        detail = tr("Its rules, and any sign-in, are removed with it.")
        choices = {tr("Remove"): lambda: remove(False)}
        if keyring_names(self._mount):
            detail += " " + tr("Its secrets can stay in the keyring, or go too.")
            choices[tr("Remove with its secrets")] = lambda: remove(True)
        question = tr("Remove the mount {name}?").format(name=one_line(name, 40))
        ask(self.window(), question, detail, choices)

"""Creates a token of the hub, and shows it the one time that it can be shown."""

from collections.abc import Callable

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QRadioButton,
    QWidget,
)

from deskgate.hub.extension import Hub
from deskgate.service import Service
from deskgate.workers import in_worker
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Label, button, column, row
from deskgate_ui.widgets.forms import FormDialog
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.pages import advice, fill_dialog
from deskgate_ui.widgets.text_view import fixed_font
from deskgate_ui.widgets.words import tr

# As password managers mark a copy. Clipboard histories, and our own endpoint, then leave it alone.
_SECRET_MARKERS = ("x-kde-passwordManagerHint", "ExcludeClipboardContentFromMonitorProcessing")


class NewTokenDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, created: Callable[[], None]) -> None:
        super().__init__(bridge, parent, 540)
        self._created = created
        self.shown = ShownToken(parent)
        self.name = QLineEdit(placeholderText=tr("Who will hold it, such as laptop"))
        self.offers = QRadioButton(tr("&Offer only"))
        self.calls = QRadioButton(tr("Offer and &call"))
        scopes = column(
            self.offers,
            advice(tr("For a page or an editor that offers its own capabilities to agents.")),
            self.calls,
            advice(tr("For an agent. It can also call Deskgate, within your permissions.")),
            spacing=4,
        )
        form = QFormLayout()
        form.addRow(tr("&Name"), self.name)
        form.addRow(tr("Scope"), scopes)
        self.fill(form)
        self.entitle(tr("Create a token"), tr("Create"))

    def begin(self) -> None:
        self.name.clear()
        self.offers.setChecked(True)
        self.name.setFocus()
        self.present()

    def submit(self) -> None:
        name, may_call = self.name.text().strip(), self.calls.isChecked()

        async def create(service: Service) -> str:
            token = await in_worker(service.extension(Hub).tokens.create, name, may_call)
            service.token_changed(name)
            return token

        def show(token: str) -> None:
            self._created()
            self.shown.begin(name, token, may_call, self._bridge.status.hub.url)

        self.send(create, show)


class ShownToken(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.token, self.mcp, self.mdp = (QLineEdit(readOnly=True) for _ in range(3))
        self.copies: dict[QLineEdit, QPushButton] = {}
        once = Banner("warning")
        once.say(tr("Copy the token now. Deskgate does not keep it, and cannot show it again."))
        self._form = QFormLayout()
        self._add(tr("Token"), self.token)
        self._add(tr("MCP address"), self.mcp)
        self._add(tr("MDP address"), self.mdp)
        self.how = advice("")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: self.token.setText(""))
        fill_dialog(self, "", column(once, self._form, self.how, STRETCH, buttons, spacing=12))

    def begin(self, name: str, token: str, may_call: bool, url: str) -> None:
        self.setWindowTitle(tr("The token {name}").format(name=name))
        self.token.setText(token)
        self.mcp.setText(f"{url}/mcp")
        self.mdp.setText(url.replace("http", "ws", 1))
        self._form.setRowVisible(1, may_call and bool(url))
        self._form.setRowVisible(2, bool(url))
        how = tr("Send it in the header “Authorization: Bearer TOKEN”.")
        self.how.setText(how if url else tr("It works once the hub is listening."))
        for copy in self.copies.values():
            copy.setText(tr("Copy"))
        self.copies[self.token].setFocus()
        width = self.token.fontMetrics().horizontalAdvance(token) + 260
        self.resize(width, self.heightForWidth(width))
        self.open()

    def _add(self, title: str, field: QLineEdit) -> None:
        field.setFont(fixed_font())
        field.setAccessibleName(title)
        copy = self.copies[field] = button("", lambda: self._copy(field))
        copy.setAccessibleName(tr("Copy: {what}").format(what=title))
        self._form.addRow(Label(title), row(field, copy, grow=0))

    def _copy(self, field: QLineEdit) -> None:
        data = QMimeData()
        data.setText(field.text())
        for marker in _SECRET_MARKERS if field is self.token else ():
            data.setData(marker, b"secret")
        QGuiApplication.clipboard().setMimeData(data)
        for each, copy in self.copies.items():
            copy.setText(tr("Copied") if each is field else tr("Copy"))

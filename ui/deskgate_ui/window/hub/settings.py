"""The form for the hub's address, web origins and TLS files."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from deskgate.config.hub import DEFAULT_LISTEN
from deskgate.config.model import Hub
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import Label, button, row
from deskgate_ui.widgets.forms import FormDialog, pick_file
from deskgate_ui.widgets.words import from_home, tr


class HubSettingsDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(bridge, parent, 580)
        self._as_opened: dict[str, str | list[str] | None] = {}
        self.listen = QLineEdit(placeholderText=DEFAULT_LISTEN)
        self.origins = QPlainTextEdit(placeholderText="http://localhost:5173", tabChangesFocus=True)
        self.origins.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 12)
        form = QFormLayout()
        form.addRow(tr("A&ddress"), self.listen)
        form.addRow("", Label(tr("An address that other computers can reach needs TLS."), "quiet"))
        form.addRow(tr("&Web origins"), self.origins)
        form.addRow("", Label(tr("The web pages that may connect, one on each line."), "quiet"))
        self.certificate = self._add_file(
            form, tr("TLS &certificate"), tr("Choose the certificate")
        )
        self.key = self._add_file(form, tr("TLS &key"), tr("Choose the private key"))
        self.fill(form)

    def begin(self, hub: Hub, address: str) -> None:
        self.entitle(tr("Hub settings"), tr("Save") if hub.listen else tr("Save and turn on"))
        self.listen.setText(address)
        self.origins.setPlainText("\n".join(hub.origins))
        self.certificate.setText(from_home(hub.tls_cert) if hub.tls_cert else "")
        self.key.setText(from_home(hub.tls_key) if hub.tls_key else "")
        self._as_opened = self._written() | {"listen": hub.listen}
        self.listen.setFocus()
        self.present()

    def submit(self) -> None:
        # Only what was changed here, so that an edit made elsewhere meanwhile stays.
        values = {k: each for k, each in self._written().items() if each != self._as_opened[k]}
        self.send(lambda service: service.edit_config(lambda editor: editor.update_hub(**values)))

    def _written(self) -> dict[str, str | list[str] | None]:
        return {
            "listen": self.listen.text().strip() or DEFAULT_LISTEN,
            "origins": self.origins.toPlainText().split() or None,
            "tls_cert": self.certificate.text().strip() or None,
            "tls_key": self.key.text().strip() or None,
        }

    def _add_file(self, form: QFormLayout, title: str, choosing: str) -> QLineEdit:
        field = QLineEdit(placeholderText=tr("Optional. A PEM file."))
        choose = button(
            tr("Choose…"),
            lambda: pick_file(self, choosing, lambda path: field.setText(from_home(path))),
        )
        choose.setAccessibleName(choosing)
        label = Label(title)
        label.setBuddy(field)
        form.addRow(label, row(field, choose, grow=0))
        return field

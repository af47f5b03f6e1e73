"""The form that replaces a mount's secrets, or gives those it still lacks."""

from collections.abc import Iterable

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from deskgate.service import Service
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import Label
from deskgate_ui.widgets.forms import FormDialog
from deskgate_ui.widgets.pages import advice
from deskgate_ui.widgets.words import one_line, tr


class SecretsDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(bridge, parent)
        self.fields: dict[str, QLineEdit] = {}
        self._form = QFormLayout()
        how = tr("Kept in the system's keyring. An empty field changes nothing.")
        self.fill(self._form, advice(how))
        self.finished.connect(self._clear)

    def begin(self, mount: str, names: Iterable[str]) -> None:
        self.entitle(tr("Secrets of {name}").format(name=one_line(mount, 40)), tr("Save"))
        for name in sorted(names):
            field = self.fields[name] = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
            field.setAccessibleName(one_line(name, 40))
            self._form.addRow(Label(one_line(name, 40)), field)
        self.fields[min(self.fields)].setFocus()
        self.present()

    def submit(self) -> None:
        given = {name: text for name, each in self.fields.items() if (text := each.text().strip())}

        async def store(service: Service) -> None:
            for name, secret in given.items():
                await service.set_token(name, secret)

        self.send(store)

    def _clear(self) -> None:
        self.fields = {}
        while self._form.rowCount():
            self._form.removeRow(0)

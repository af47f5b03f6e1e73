"""A mount's variables or headers, as rows to fill in."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from deskgate.errors import DeskgateError
from deskgate_installers.mount_import.spotting import secret_spans
from deskgate_ui.widgets.basics import Tick, row
from deskgate_ui.widgets.pages import Rows
from deskgate_ui.widgets.words import one_line, tr


class Pairs(Rows[int, "Pair"]):
    """There is always an empty row at the end."""

    grew = Signal()

    def __init__(self, example: str) -> None:
        super().__init__(lambda _: self._new_pair(example), 6)
        self.show_values({})

    def show_values(self, values: dict[str, str]) -> None:
        self.show_keys([])
        self.show_keys([0])
        for at, (name, value) in enumerate(values.items()):
            self.by_key[at].name.setText(name)
            self.by_key[at].value.setText(value)

    def written(self) -> tuple[dict[str, str], list[str]]:
        """The values by name, and the names that are secret only because the person says so."""
        values, marked = {}, []
        for pair in self.by_key.values():
            name, value = pair.name.text().strip(), pair.value.text().strip()
            if name in values:
                raise DeskgateError(tr("{name} is there twice.").format(name=one_line(name, 40)))
            if value and not name:
                raise DeskgateError(tr("One of the values has no name."))
            if name:
                values[name] = value
            if value and pair.secret.isChecked() and not pair.looks_secret():
                marked.append(name)
        return values, marked

    def _new_pair(self, example: str) -> "Pair":
        pair = Pair("" if self.by_key else example)
        pair.name.textChanged.connect(self._keep_an_empty_row)
        return pair

    def _keep_an_empty_row(self) -> None:
        if self.by_key[len(self.by_key) - 1].name.text():
            self.show_keys(range(len(self.by_key) + 1))
            self.by_key[len(self.by_key) - 1].show()
            self.grew.emit()


class Pair(QWidget):
    def __init__(self, example: str) -> None:
        super().__init__()
        self._is_marked = False
        self.name = QLineEdit(placeholderText=example or tr("Name"))
        self.name.setAccessibleName(tr("Name"))
        self.value = QLineEdit(placeholderText=tr("Value"))
        self.value.setAccessibleName(tr("Value"))
        self.secret = Tick(tr("Secret"))
        self.secret.setAccessibleName(tr("Keep the value in the keyring"))
        self.secret.clicked.connect(self._mark)
        for field in (self.name, self.value):
            field.textChanged.connect(self._show_secrecy)
        layout = row(self.name, self.value, self.secret)
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        self.setLayout(layout)

    def looks_secret(self) -> bool:
        return bool(secret_spans(self.value.text().strip(), self.name.text().strip()))

    def _mark(self, is_marked: bool) -> None:
        self._is_marked = is_marked
        self._show_secrecy()

    def _show_secrecy(self) -> None:
        is_spotted = self.looks_secret()
        self.secret.setEnabled(not is_spotted)
        self.secret.setChecked(is_spotted or self._is_marked)
        modes = QLineEdit.EchoMode
        self.value.setEchoMode(modes.Password if self.secret.isChecked() else modes.Normal)

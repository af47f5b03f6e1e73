"""What the window's dialogs are made of."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QDir, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLayout, QPushButton, QWidget

from deskgate.service import Service
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, column
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.pages import fill_dialog

T = TypeVar("T")


class FormDialog(QDialog):
    """It stays open, with what was typed, until the service has taken it."""

    def __init__(self, bridge: Bridge, parent: QWidget, width: int = 500) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._width = width
        self.failure = Banner("bad", lines=5)
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.confirm = self._buttons.addButton("", QDialogButtonBox.ButtonRole.AcceptRole)
        self._buttons.accepted.connect(lambda: self.submit())
        self._buttons.rejected.connect(self.reject)

    def fill(self, *parts: QWidget | QLayout, grow: int | None = None) -> None:
        slack = [STRETCH] if grow is None else []
        layout = column(*parts, self.failure, *slack, self._buttons, spacing=12, grow=grow)
        fill_dialog(self, "", layout)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(each.parent() is self._buttons)  # Enter in a field confirms

    def entitle(self, title: str, action: str) -> None:
        self.setWindowTitle(title)
        self.confirm.setText(action)

    def present(self) -> None:
        self.show_failure("")
        self.confirm.setDefault(True)
        self.open()

    def submit(self) -> None:
        raise NotImplementedError

    def send(
        self, command: Callable[[Service], Awaitable[T]], done: Callable[[T], object] | None = None
    ) -> None:
        def close(result: T) -> None:
            self.accept()
            if done:
                done(result)

        def explain(why: str) -> None:
            (self.show_failure if self.isVisible() else self._bridge.failed.emit)(why)

        self.confirm.setEnabled(False)  # the keyring may be asking for its password
        self._bridge.run(command, done=close, failed=explain)

    def show_failure(self, why: str) -> None:
        self.confirm.setEnabled(True)
        self.failure.say(why)
        self.fit()

    def fit(self) -> None:
        for layout in reversed(self.findChildren(QLayout)):  # or Qt goes by the sizes it last drew
            layout.invalidate()
            layout.activate()
        width = max(self.width(), self._width) if self.isVisible() else self._width
        height = self.heightForWidth(width) if self.hasHeightForWidth() else 0
        self.resize(width, height or self.sizeHint().height())


def pick_file(parent: QWidget, title: str, picked: Callable[[str], object]) -> None:
    picker = QFileDialog(parent, title, str(Path.home()))
    picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    picker.setFileMode(QFileDialog.FileMode.ExistingFile)
    picker.setFilter(picker.filter() | QDir.Filter.Hidden)  # as .mcp.json is
    picker.fileSelected.connect(picked)
    picker.open()

"""What a mount's command writes to stderr, followed while it is on show."""

import os

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from deskgate.errors import DeskgateError
from deskgate.workers import in_worker
from deskgate_ui.bridge import Bridge, Latest
from deskgate_ui.widgets.basics import column, row
from deskgate_ui.widgets.output import Output
from deskgate_ui.widgets.pages import fill_dialog
from deskgate_ui.widgets.text_view import TextView
from deskgate_ui.widgets.words import from_home, one_line, tr

SHOWN_BYTES = 32 * 1024
_LOOK_EVERY_MS = 500


class LogDialog(QDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(parent)
        self._file = ""
        self.output = Output()
        self.where = TextView(tr("Path"), lines=2)
        self._reading = Latest(bridge, self.output.follow)
        self._timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self._timer.timeout.connect(self._look)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: self.output.follow(""))
        bottom = row(self.where, buttons, spacing=18, grow=0)
        fill_dialog(self, "", column(self.output, bottom, spacing=12, grow=0))

    def begin(self, name: str, file: str) -> None:
        self._file = file
        self.setWindowTitle(tr("Log of {name}").format(name=one_line(name, 40)))
        self.where.set_text(tr("The end of {path}").format(path=from_home(file)))
        self.resize(QSize(800, 480).boundedTo(self.screen().availableSize() * 0.9))
        self.open()

    def showEvent(self, _: QShowEvent) -> None:
        self._timer.start()
        self._look()

    def hideEvent(self, _: QHideEvent) -> None:
        self._timer.stop()
        self._reading.cancel()

    def _look(self) -> None:
        if not self._reading.is_pending:
            file = self._file
            self._reading.run(lambda _: in_worker(_end_of, file), self.output.follow)


def _end_of(file: str) -> str:
    try:
        with open(file, "rb") as log:
            start = log.seek(max(0, log.seek(0, os.SEEK_END) - SHOWN_BYTES))
            text = log.read(SHOWN_BYTES).decode(errors="replace").replace("\r\n", "\n")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise DeskgateError(f"{file} cannot be read: {error.strerror}") from None
    return (text.partition("\n")[2] or text) if start else text

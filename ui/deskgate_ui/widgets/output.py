"""What a running program writes."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from deskgate.text import visible
from deskgate_ui.widgets.text_view import fixed_font
from deskgate_ui.widgets.words import tr


class Output(QPlainTextEdit):
    """Stays at the end, but holds still while the person has scrolled back or selected some."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self._is_at_end = True
        self.setFont(fixed_font())
        self.setAccessibleName(tr("Latest output"))
        self.setPlaceholderText(tr("No output yet"))
        self.verticalScrollBar().valueChanged.connect(self._note_scrolled)
        self.verticalScrollBar().rangeChanged.connect(self._stay_at_end)

    def follow(self, output: str) -> None:
        text = visible(output.rstrip("\n"), multiline=True)
        is_being_read = not self._is_at_end or self.textCursor().hasSelection()
        if text != self.toPlainText() and not (text and is_being_read):
            self.setPlainText(text)
            self.moveCursor(QTextCursor.MoveOperation.End)
            self._is_at_end = True
            self._stay_at_end()

    def _note_scrolled(self, value: int) -> None:
        self._is_at_end = value == self.verticalScrollBar().maximum()

    def _stay_at_end(self) -> None:
        if self._is_at_end:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

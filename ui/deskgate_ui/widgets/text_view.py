"""Shows text from anywhere: plain, whole, with hidden characters made visible, at any size."""

import itertools
import math
from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QShowEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
)
from PySide6.QtWidgets import QApplication, QFrame, QSizePolicy, QSpinBox, QTextEdit, QWidget

from deskgate.text import visible
from deskgate_ui.widgets.basics import STRETCH, Label, column, row
from deskgate_ui.widgets.tones import Tone, wash
from deskgate_ui.widgets.words import tr

# Qt lays out a paragraph all at once, so longer text is shown a part at a time.
PART_CHARACTERS = 32_000
_SEARCH_FOR_LINE_END = 1000
_LONGEST_LINE_OF_WORDS = 2000

_DIFF_TONES: dict[str, Tone] = {"+": "good", "-": "bad", "@": "info"}


def fixed_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(QApplication.font().pointSizeF())
    return font


def as_lines(lines: Sequence[str]) -> str:
    """A line break inside one of `lines` must not pass for the start of another."""
    return "\n".join(line.replace("\n", visible("\n")) for line in lines)


class TextView(QWidget):
    """With `lines` it looks like a label, and scrolls beyond that many. Without, it is a box."""

    def __init__(self, name: str, lines: int | None = None, font: QFont | None = None) -> None:
        super().__init__()
        self._text = ""
        self._multiline = self._diff = False
        self._bold_characters = 0
        self.editor = _Label(lines) if lines else _Box()
        self.editor.setAccessibleName(name)
        self.editor.setReadOnly(True)
        self.editor.setUndoRedoEnabled(False)
        self.editor.setTabChangesFocus(True)
        if font:
            self.editor.setFont(font)
        self.editor.setTabStopDistance(4 * self.editor.fontMetrics().horizontalAdvance(" "))
        self.part = QSpinBox(minimum=1, prefix=tr("Part") + " ")
        self.part.setAccessibleName(tr("Part of the text"))
        self.part.valueChanged.connect(self._draw)
        self._length = Label(tone="warning")
        self._pager = QWidget()
        self._pager.setLayout(row(self._length, STRETCH, self.part))
        self.setLayout(column(self.editor, self._pager, spacing=4))
        self._pager.hide()

    def set_text(
        self, text: str, *, multiline: bool = False, diff: bool = False, bold_characters: int = 0
    ) -> None:
        """`text` is raw. Unless it is `multiline`, a line break in it is shown as an escape."""
        if (text, multiline, diff) == (self._text, self._multiline, self._diff):
            return  # and the person keeps their place and selection
        self._text, self._multiline, self._diff = text, multiline, diff
        self._bold_characters = bold_characters
        parts = max(1, math.ceil(len(text) / PART_CHARACTERS))
        self.part.blockSignals(True)
        self.part.setMaximum(parts)
        self.part.setValue(1)
        self.part.blockSignals(False)
        self.part.setSuffix(" " + tr("of {count}").format(count=parts))
        self._length.setText(tr("There is more: {count:,} characters").format(count=len(text)))
        self._pager.setVisible(parts > 1)
        self._draw()

    def shown_text(self) -> str:
        return self.editor.toPlainText()

    def height_of_text(self, width: int, most_lines: int) -> int:
        """What a box needs so as not to scroll, up to `most_lines`."""
        frame = 2 * self.editor.frameWidth()
        # With room for a scroll bar, or one that appears for a moment would make itself needed.
        inner = width - frame - self.editor.verticalScrollBar().sizeHint().width()
        height = _text_height(self.editor, inner, most_lines) + frame + 2
        return max(height, self.editor.minimumSizeHint().height())

    def _draw(self) -> None:
        start, end = self._start_of(self.part.value() - 1), self._start_of(self.part.value())
        shown = visible(self._text[start:end], multiline=self._multiline)
        self.editor.clear()
        self.editor.setWordWrapMode(_wrap_mode(shown))
        cursor = QTextCursor(self.editor.document())
        cursor.beginEditBlock()
        if self._diff:
            self._insert_diff(cursor, shown, start)
        else:
            bold = len(visible(self._text[start : min(self._bold_characters, end)]))
            emphasis = QTextCharFormat()
            emphasis.setFontWeight(QFont.Weight.Bold)
            cursor.insertText(shown[:bold], emphasis)
            cursor.insertText(shown[bold:], QTextCharFormat())
        cursor.endEditBlock()
        self.editor.moveCursor(QTextCursor.MoveOperation.Start)
        self.editor.updateGeometry()

    def _start_of(self, part: int) -> int:
        """A part starts with a line if one starts nearby."""
        at = part * PART_CHARACTERS
        if not 0 < at < len(self._text):
            return at
        return self._text.rfind("\n", at - _SEARCH_FOR_LINE_END, at) + 1 or at

    def _insert_diff(self, cursor: QTextCursor, shown: str, start: int) -> None:
        lines = shown.removesuffix("\n").split("\n")
        tones = [_DIFF_TONES.get(line[:1]) for line in lines]
        # A part may begin in mid-line, and then its first character is no marker.
        tones[0] = _DIFF_TONES.get(self._text[self._text.rfind("\n", 0, start) + 1])
        if start == 0 and [line[:4] for line in lines[:2]] == ["--- ", "+++ "]:
            tones[:2] = ["quiet", "quiet"]
        begin = cursor.setBlockFormat
        for tone, run in itertools.groupby(zip(tones, lines, strict=True), lambda pair: pair[0]):
            block = QTextBlockFormat()
            if tone:
                block.setBackground(wash(tone, 0.1 if tone == "quiet" else 0.2))
            begin(block)
            cursor.insertText("\n".join(line for _, line in run))
            begin = cursor.insertBlock


def _wrap_mode(shown: str) -> QTextOption.WrapMode:
    """Qt's search for a word's end takes time that grows with the square of its length."""
    if max(map(len, shown.split("\n"))) > _LONGEST_LINE_OF_WORDS:
        return QTextOption.WrapMode.WrapAnywhere
    return QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere


def _text_height(editor: QTextEdit, width: int, most_lines: int) -> int:
    document = editor.document()
    trial = QTextDocument()
    trial.setDocumentMargin(document.documentMargin())
    trial.setDefaultFont(editor.font())
    trial.setDefaultTextOption(document.defaultTextOption())
    # What lies beyond this is out of sight anyway.
    start = QTextCursor(document)
    end = min(document.characterCount() - 1, 400 * most_lines)
    start.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
    QTextCursor(trial).insertFragment(start.selection())
    trial.setTextWidth(width)
    most = most_lines * (editor.fontMetrics().lineSpacing() + 1) + 2 * document.documentMargin()
    return math.ceil(min(trial.size().height(), most))


class _Box(QTextEdit):
    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()  # it scrolls, so it takes only the room that is left


class _Label(QTextEdit):
    """A QLabel cannot break a long path, and would grow wider than the screen."""

    def __init__(self, most_lines: int) -> None:
        super().__init__()
        self._most_lines = most_lines
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.document().setDocumentMargin(0)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.verticalScrollBar().rangeChanged.connect(self._take_tab_if_scrolling)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        return _text_height(self, width, self._most_lines)

    def sizeHint(self) -> QSize:
        return QSize(300, self._line_height())

    def minimumSizeHint(self) -> QSize:
        return QSize(80, self._line_height())

    def showEvent(self, event: QShowEvent) -> None:
        """Shown before it has a height, Qt would scroll the first line out of sight."""
        position = self.verticalScrollBar().value()
        super().showEvent(event)
        self.verticalScrollBar().setValue(position)

    def _line_height(self) -> int:
        return self.fontMetrics().lineSpacing() + 1

    def _take_tab_if_scrolling(self, _: int, most: int) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if most else Qt.FocusPolicy.ClickFocus)

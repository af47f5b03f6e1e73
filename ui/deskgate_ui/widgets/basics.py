"""Small widgets. They take their colours from the palette in force, so they follow the theme."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPaintEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from deskgate_ui.widgets.icons import paint_state
from deskgate_ui.widgets.tones import Tone, ink, wash

STRETCH = None


class Label(QLabel):
    """Never markup. For text of any length from a caller, use `TextView`."""

    def __init__(self, text: str = "", tone: Tone | None = None, *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        self.set_tone(tone)

    def set_tone(self, tone: Tone | None) -> None:
        self._tone = tone
        palette = QPalette()
        if tone:
            palette.setColor(self.foregroundRole(), ink(tone, QApplication.palette()))
        self.setPalette(palette)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.set_tone(self._tone)
        super().changeEvent(event)


class Choice(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a permission must not change it


class Tick(QCheckBox):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        # Qt derives the box's outline from this role, and in a dark theme it would vanish.
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Window, QColor("#d0d0d0"))
        self.setPalette(palette)


class StateMark(QWidget):
    def __init__(self, state: str, size: int) -> None:
        super().__init__()
        self._state = state
        self.setFixedSize(size, size)

    def set_state(self, state: str) -> None:
        self._state = state
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_state(painter, self._state, self.width())


class Card(QWidget):
    """A rounded panel, tinted if it has a tone."""

    def __init__(self, tone: Tone | None = None) -> None:
        super().__init__()
        self.tone = tone

    def fill(self, layout: QLayout) -> None:
        layout.setContentsMargins(12, 8, 12, 8)
        self.setLayout(layout)

    def paintEvent(self, _: QPaintEvent) -> None:
        palette = self.palette()
        inside: QColor = wash(self.tone) if self.tone else palette.base().color()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(wash(self.tone or "quiet", 0.7 if self.tone else 0.4))
            painter.setBrush(inside)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)


class Badge(Card):
    """A word or two that must catch the eye."""

    def __init__(self, text: str, tone: Tone) -> None:
        super().__init__(tone)
        self.label = Label(text, tone)
        self.label.setFont(scaled_font(1, bold=True))
        self.label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = row(self.label)
        layout.setContentsMargins(8, 2, 8, 2)
        self.setLayout(layout)


def heading(text: str = "", scale: float = 1) -> Label:
    label = Label(text)
    label.setFont(scaled_font(scale, bold=True))
    return label


def scaled_font(scale: float, *, bold: bool = False) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setBold(bold)
    return font


class _SingleClickButton(QPushButton):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click may have moved this button under the pointer, or changed what it does."""
        event.accept()


def button(text: str, clicked: Callable[[], object]) -> QPushButton:
    made = _SingleClickButton(text)
    made.clicked.connect(lambda: clicked())
    return made


def scrolling(layout: QLayout, top_margin: int = 0) -> QScrollArea:
    layout.setContentsMargins(0, top_margin, 0, 0)
    content = QWidget()
    content.setLayout(layout)
    area = QScrollArea()
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidgetResizable(True)
    area.setWidget(content)
    for layer in (content, area.viewport()):
        layer.setAutoFillBackground(False)
    return area


def row(*parts: QWidget | QLayout | None, spacing: int = 8, grow: int | None = None) -> QBoxLayout:
    """`grow` is the index of the part that takes the spare room."""
    return _filled(QHBoxLayout(), parts, spacing, grow)


def column(
    *parts: QWidget | QLayout | None, spacing: int = 8, grow: int | None = None
) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, grow)


def _filled(
    layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], spacing: int, grow: int | None
) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for index, part in enumerate(parts):
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(index == grow))
        else:
            layout.addWidget(part, int(index == grow))
    return layout

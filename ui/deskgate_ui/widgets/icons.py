"""The app's icon, a doorway, in each state. States differ in shape as well as in colour.

Every colour is a middle tone, since no desktop says whether its panel is light or dark.
"""

import functools
from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPainterPath, QPen, QPixmap

_GRID = 16  # the drawings' unit square; straight edges fall on whole pixels at 16, 32 and 48
_SIZES = (16, 20, 22, 24, 32, 40, 44, 48, 64, 96, 128)

_BLUE, _AMBER, _RED, _GREY = "#2f7cf0", "#f5a300", "#e5393f", "#7c8591"
_WHITE, _BLACK = "#ffffff", "#241a00"


@functools.cache
def state_icon(state: str) -> QIcon:
    return _icon(lambda painter, size: paint_state(painter, state, size))


def count_icon(count: int) -> QIcon:
    """The waiting icon, with the number of requests in place of its question mark."""
    text = str(count) if count < 10 else "9+"

    def paint(painter: QPainter, size: int) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _dot(painter, _AMBER, size / 2, size / 2, size * 7.5 / _GRID)
        font = QFont()
        font.setBold(True)
        font.setPixelSize(round(size * (0.7 if count < 10 else 0.5)))
        painter.setFont(font)
        painter.setPen(QColor(_BLACK))
        painter.drawText(QRectF(0, 0, size, size), Qt.AlignmentFlag.AlignCenter, text)

    return _icon(paint)


def _icon(paint: Callable[[QPainter, int], None]) -> QIcon:
    icon = QIcon()
    for size in _SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            paint(painter, size)
        icon.addPixmap(pixmap)
    return icon


def paint_state(painter: QPainter, state: str, size: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.scale(size / _GRID, size / _GRID)
    _PAINTERS[state](painter)


def _ready(painter: QPainter) -> None:
    painter.strokePath(_doorway(inset=1), _pen(_BLUE))
    _dot(painter, _BLUE, 9.75, 9.25, 1.25)


def _connected(painter: QPainter) -> None:
    painter.fillPath(_doorway(), QColor(_BLUE))
    painter.setPen(_pen(_WHITE, 1.8))
    painter.drawPolyline([QPointF(5, 9), QPointF(7.2, 11.2), QPointF(11, 6.4)])


def _waiting(painter: QPainter) -> None:
    _dot(painter, _AMBER, 8, 8, 7.5)
    hook = QPainterPath(QPointF(5.6, 6))
    hook.cubicTo(5.6, 2.9, 10.4, 2.9, 10.4, 5.9)
    hook.cubicTo(10.4, 7.7, 8, 7.5, 8, 9.3)
    painter.strokePath(hook, _pen(_BLACK, 1.8))
    _dot(painter, _BLACK, 8, 12.2, 1.1)


def _paused(painter: QPainter) -> None:
    painter.fillPath(_doorway(), QColor(_GREY))
    for left in (5, 9):
        painter.fillRect(QRectF(left, 6, 2, 6), QColor(_WHITE))


def _triangle(painter: QPainter, color: str, mark: str) -> None:
    painter.setPen(_pen(color))
    painter.setBrush(QColor(color))
    painter.drawPolygon([QPointF(8, 2), QPointF(14.7, 14), QPointF(1.3, 14)])
    painter.setPen(_pen(mark, 1.8))
    painter.drawLine(QLineF(8, 5.8, 8, 9.4))
    _dot(painter, mark, 8, 12.3, 1.1)


def _doorway(inset: float = 0) -> QPainterPath:
    left, top, width, bottom = 2 + inset, 1 + inset, 12 - 2 * inset, 15 - inset
    path = QPainterPath(QPointF(left, bottom))
    path.arcTo(QRectF(left, top, width, width), 180, -180)
    path.lineTo(left + width, bottom)
    path.closeSubpath()
    return path


def _dot(painter: QPainter, color: str, x: float, y: float, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.drawEllipse(QPointF(x, y), radius, radius)


def _pen(color: str, width: float = 2) -> QPen:
    pen = QPen(QColor(color), width)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen


_PAINTERS: dict[str, Callable[[QPainter], None]] = {
    "ready": _ready,
    "connected": _connected,
    "waiting": _waiting,
    "paused": _paused,
    "trouble": lambda painter: _triangle(painter, _RED, _WHITE),
    "caution": lambda painter: _triangle(painter, _AMBER, _BLACK),
}

"""The app's icon as a file, painted by the code that paints it in the tray."""

from pathlib import Path

from PIL import ImageQt
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from deskgate_ui.widgets.icons import paint_state


def save_icon(path: Path, size: int) -> None:
    """The suffix chooses the format. An .ico or .icns gets the smaller sizes too."""
    canvas = QImage(size, size, QImage.Format.Format_ARGB32)
    canvas.fill(Qt.GlobalColor.transparent)
    with QPainter(canvas) as painter:
        paint_state(painter, "connected", size)
    path.parent.mkdir(parents=True, exist_ok=True)
    ImageQt.fromqimage(canvas).save(path)

"""An image as evidence, scaled to the room there is."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from deskgate_ui.widgets.tones import wash
from deskgate_ui.widgets.words import tr

_LARGEST = QSize(2000, 2000)


class Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName(tr("Image"))
        self.setMinimumHeight(100)

    def set_image(self, content: bytes | None) -> None:
        self.image = QImage.fromData(content) if content else QImage()
        if self.image.size().boundedTo(_LARGEST) != self.image.size():
            self.image = self._fitted(_LARGEST)
        self.setVisible(content is not None)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(300, self.minimumHeight())

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), wash("quiet"))
            if self.image.isNull():
                message = tr("The image cannot be shown.")
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, message)
                return
            size = self.image.size()
            size.scale(size.boundedTo(self.size()), Qt.AspectRatioMode.KeepAspectRatio)
            place = QRect(self.rect().topLeft(), size)
            place.moveCenter(self.rect().center())
            painter.drawImage(place, self._fitted(size * self.devicePixelRatio()))

    def _fitted(self, size: QSize) -> QImage:
        smoothly = Qt.TransformationMode.SmoothTransformation
        return self.image.scaled(size, Qt.AspectRatioMode.KeepAspectRatio, smoothly)

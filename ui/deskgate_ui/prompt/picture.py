"""An image as evidence, scaled to the room there is."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from PySide6.QtCore import QBuffer, QRect, QSize, Qt, Signal
from PySide6.QtGui import QImage, QImageReader, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from deskgate_ui.widgets.tones import wash
from deskgate_ui.widgets.words import tr

_LARGEST = QSize(2000, 2000)
_MOST_PIXELS_AT_ONCE = 250_000

_decoder = ThreadPoolExecutor(1, thread_name_prefix="deskgate-picture")


class Picture(QWidget):
    loaded = Signal()  # a large image has been decoded
    _decoded = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.full_size = QSize()
        self._decoding: Future[QImage] | None = None
        self._decoded.connect(self._take, Qt.ConnectionType.QueuedConnection)
        self.setAccessibleName(tr("Image"))
        self.setMinimumHeight(100)

    @property
    def is_loading(self) -> bool:
        return self._decoding is not None

    def set_image(self, content: bytes | None) -> None:
        earlier, self._decoding, self.image = self._decoding, None, QImage()
        if earlier:
            earlier.cancel()
        self.full_size = _size_of(content) if content else QSize()
        if content and self.full_size.width() * self.full_size.height() > _MOST_PIXELS_AT_ONCE:
            self._decoding = _decoder.submit(_decode, content)
            self._decoding.add_done_callback(self._hand_over)
        elif content:
            self.image = _decode(content)
        self.setVisible(content is not None)
        self.update()

    def _hand_over(self, decoding: Future[QImage]) -> None:
        with suppress(RuntimeError):  # the app has quit meanwhile
            self._decoded.emit(decoding)

    def _take(self, decoding: Future[QImage]) -> None:
        if decoding is self._decoding:
            self._decoding, self.image = None, decoding.result()
            self.update()
            self.loaded.emit()

    def sizeHint(self) -> QSize:
        return QSize(300, self.minimumHeight())

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), wash("quiet"))
            if self.image.isNull():
                message = tr("Loading…") if self.is_loading else tr("The image cannot be shown.")
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, message)
                return
            size = self.image.size()
            size.scale(size.boundedTo(self.size()), Qt.AspectRatioMode.KeepAspectRatio)
            place = QRect(self.rect().topLeft(), size)
            place.moveCenter(self.rect().center())
            painter.drawImage(place, _fitted(self.image, size * self.devicePixelRatio()))


def _size_of(content: bytes) -> QSize:
    """From its header alone."""
    buffer = QBuffer()
    buffer.setData(content)
    return QImageReader(buffer).size()


def _decode(content: bytes) -> QImage:
    image = QImage.fromData(content)
    return image if image.size().boundedTo(_LARGEST) == image.size() else _fitted(image, _LARGEST)


def _fitted(image: QImage, size: QSize) -> QImage:
    smoothly = Qt.TransformationMode.SmoothTransformation
    return image.scaled(size, Qt.AspectRatioMode.KeepAspectRatio, smoothly)

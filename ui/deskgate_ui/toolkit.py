"""Lends Qt to the capabilities, which run on the service's thread."""

import asyncio
import math
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import QBuffer, QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QImage, QImageWriter, QWindow
from PySide6.QtWidgets import QApplication

from deskgate.errors import CallError
from deskgate.workers import in_worker
from deskgate_capabilities.toolkit import HTML, PNG, TEXT, URI_LIST

T = TypeVar("T")

PROMPT_NAME = "deskgate-prompt"  # the prompt's objectName, which unlike its title has no language
_WINDOWS_HISTORY_FLAG = 'application/x-qt-windows-mime;value="CanIncludeInClipboardHistory"'


class QtToolkit:
    """Build it on the GUI thread, which is also the only one that `show_message` is called on."""

    def __init__(self, show_message: Callable[[str, str], bool]) -> None:
        self._show_message = show_message
        self._gui = _GuiThread()
        self._prompts = _PromptWatch()

    async def clipboard_types(self) -> list[str]:
        return await self._gui.run(_clipboard_types)

    async def read_clipboard(self, mime_type: str) -> bytes:
        if mime_type == PNG:
            image = await self._gui.run(lambda: QGuiApplication.clipboard().image())
            return await in_worker(_as_png, image)
        text = await self._gui.run(lambda: _clipboard_text(mime_type))
        return text.encode(errors="replace")  # UTF-16 may hold half a character

    async def write_clipboard(self, contents: Mapping[str, bytes]) -> None:
        image = await in_worker(QImage.fromData, contents[PNG]) if PNG in contents else None
        if image is not None and image.isNull():
            raise CallError("too_large", "The image is too large to copy. Use a smaller one.")
        await self._gui.run(lambda: _set_clipboard(contents, image))

    async def show_message(self, title: str, text: str) -> bool:
        return await self._gui.run(lambda: self._show_message(title, text))

    async def prompt_last_seen(self) -> float:
        return await self._gui.run(self._prompts.last_seen)


class _PromptWatch:
    """Finds the prompt by its name, and counts on its window being hidden, not deleted."""

    def __init__(self) -> None:
        self._watched: list[QWindow] = []
        self._last_seen = -math.inf

    def last_seen(self) -> float:
        named = [
            each for each in QApplication.topLevelWidgets() if each.objectName() == PROMPT_NAME
        ]
        prompts = [window for each in named if (window := each.windowHandle())]
        for window in prompts:
            if window not in self._watched:
                window.visibleChanged.connect(self._note_seen)
                self._note_seen()  # for all we know, it has only just gone
        self._watched = prompts
        return math.inf if any(window.isVisible() for window in prompts) else self._last_seen

    def _note_seen(self) -> None:
        self._last_seen = time.monotonic()


class _GuiThread(QObject):
    _asked = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._asked.connect(self._answer, Qt.ConnectionType.QueuedConnection)

    async def run(self, work: Callable[[], T]) -> T:
        answer: Future[T] = Future()
        self._asked.emit(work, answer)
        return await asyncio.wrap_future(answer)

    def _answer(self, work: Callable[[], Any], answer: Future[Any]) -> None:
        if answer.set_running_or_notify_cancel():
            try:
                answer.set_result(work())
            except Exception as error:
                answer.set_exception(error)


def _clipboard_types() -> list[str]:
    data = QGuiApplication.clipboard().mimeData()
    if data is None:
        return []
    names = data.formats()
    readable = {TEXT: data.hasText(), HTML: data.hasHtml(), PNG: data.hasImage()}
    # Images are read through Qt's conversion, whatever their own type.
    others = [name for name in names if not name.startswith(("text/plain", "image/"))]
    # This flag marks a secret only when it is zero.
    if _WINDOWS_HISTORY_FLAG in names and any(data.data(_WINDOWS_HISTORY_FLAG).data()[:4]):
        others.remove(_WINDOWS_HISTORY_FLAG)
    return [name for name, present in readable.items() if present] + others


def _clipboard_text(mime_type: str) -> str:
    data = QGuiApplication.clipboard().mimeData()
    if data is None:
        return ""
    if mime_type == URI_LIST:
        return "\n".join(bytes(url.toEncoded().data()).decode() for url in data.urls())
    return data.html() if mime_type == HTML else data.text()


def _set_clipboard(contents: Mapping[str, bytes], image: QImage | None) -> None:
    data = QMimeData()
    if TEXT in contents:
        data.setText(contents[TEXT].decode())
    if HTML in contents:
        data.setHtml(contents[HTML].decode())
    if image is not None:
        data.setImageData(image)
    clipboard = QGuiApplication.clipboard()
    clipboard.setMimeData(data)
    # Windows refuses while another program has the clipboard open, and Qt only logs that.
    if sys.platform == "win32" and not clipboard.ownsClipboard():
        raise CallError("busy", "Another program is using the clipboard. Try again.")


def _as_png(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())

"""Exposes folders that the person picks or drops."""

import os
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog

from deskgate.text import visible
from deskgate.workers import in_worker
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.notices import ask
from deskgate_ui.widgets.pages import Page
from deskgate_ui.widgets.words import tr


class ExposingPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self.setAcceptDrops(True)

    def add(self, path: str) -> None:
        def expose() -> None:
            self._bridge.edit_config(lambda editor: editor.add_folder(path))

        def expose_or_warn(warning: str) -> None:
            if warning:
                question = tr("Expose {path}?").format(path=visible(path))
                ask(self, question, warning, {tr("&Expose it anyway"): expose})
            else:
                expose()

        self._bridge.run(lambda _: in_worker(_warning_about, path), done=expose_or_warn)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _paths_in(event.mimeData()):
            _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        _accept_as_copy(event)
        for path in _paths_in(event.mimeData()):
            self.add(path)

    def pick(self) -> None:
        picker = QFileDialog(self, tr("Choose a folder to expose"), str(Path.home()))
        picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        picker.setFileMode(QFileDialog.FileMode.Directory)
        picker.setOption(QFileDialog.Option.ShowDirsOnly)
        picker.fileSelected.connect(self.add)
        picker.open()


def _paths_in(data: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in data.urls() if url.isLocalFile()]


def _accept_as_copy(event: QDropEvent) -> None:
    # If the drop counted as a move, the file manager might delete the folder.
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


def _warning_about(path: str) -> str:
    real = os.path.realpath(path)
    if os.path.ismount(real):
        return tr("This is a whole disk. Agents could read nearly everything on it without asking.")
    if Path.home().resolve().is_relative_to(real):
        return tr(
            "This holds your whole home folder. Agents could read your documents, photos and "
            "mail without asking. A project's own folder is safer."
        )
    return ""

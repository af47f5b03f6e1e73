"""The Folders page: what agents can reach, and how freely."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from deskgate.folders import online
from deskgate.text import visible
from deskgate.workers import in_worker
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Label, button, column, row, scrolling
from deskgate_ui.widgets.notices import Banner, EmptyState, ask
from deskgate_ui.widgets.words import tr
from deskgate_ui.window.folder_card import FolderCard


class FoldersPage(QWidget):
    def __init__(self, bridge: Bridge, go_to_agents: Callable[[], None]) -> None:
        super().__init__()
        self._bridge = bridge
        self.cards: dict[str, FolderCard] = {}
        self.setAcceptDrops(True)
        self.empty = EmptyState(
            tr("Choose a folder for your agents"),
            tr(
                "Agents see only the folders that you add or drop here.\n"
                "They may read there, and must ask you before each change."
            ),
            button(tr("A&dd a folder…"), self.pick),
        )
        self._cards = column()
        self.next_step = Banner("info", button(tr("Connect an agent"), go_to_agents))
        hint = Label(tr("Agents see only these folders. Drop one here to add it."), "quiet")
        top = row(hint, STRETCH, button(tr("A&dd a folder…"), self.pick))
        self._full = scrolling(column(top, self._cards, self.next_step, STRETCH, spacing=12), 14)
        self.setLayout(column(self.empty, self._full))
        bridge.status_changed.connect(self._show_folders)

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

    def showEvent(self, _: QShowEvent) -> None:
        self._show_folders()
        self._look_for_folders()

    def event(self, event: QEvent) -> bool:
        # Coming back to the window is when a drive may have been plugged in.
        if event.type() == QEvent.Type.WindowActivate and self.isVisible():
            self._look_for_folders()
        return super().event(event)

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

    def _show_folders(self) -> None:
        if not self.isVisible():
            return
        status = self._bridge.status
        paths_before = [card.folder.path for card in self.cards.values()]
        for name in self.cards.keys() - {folder.name for folder in status.folders}:
            self.cards[name].hide()
            self.cards.pop(name).deleteLater()
        for folder in status.folders:
            if folder.name not in self.cards:
                self.cards[folder.name] = FolderCard(self._bridge, folder)
                self._cards.addWidget(self.cards[folder.name])
            self.cards[folder.name].show_folder(folder)
        self.empty.setVisible(not status.folders)
        self._full.setVisible(bool(status.folders))
        has_agent = status.hosts or status.servers
        self.next_step.say("" if has_agent else tr("No agent is connected to use them."))
        if paths_before != [card.folder.path for card in self.cards.values()]:
            self._look_for_folders()

    def _look_for_folders(self) -> None:
        paths = [card.folder.path for card in self.cards.values()]

        def show(present: set[str]) -> None:
            for card in self.cards.values():
                if card.folder.path in paths:
                    card.show_online(card.folder.path in present)

        self._bridge.run(lambda _: online(paths), done=show)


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

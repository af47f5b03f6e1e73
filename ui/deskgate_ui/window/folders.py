"""The Folders page: what agents can reach, and how freely."""

from collections.abc import Callable

from deskgate.folders import online
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, button, column, row, scrolling
from deskgate_ui.widgets.notices import Banner, EmptyState
from deskgate_ui.widgets.pages import Rows, advice
from deskgate_ui.widgets.words import tr
from deskgate_ui.window.exposing import ExposingPage
from deskgate_ui.window.folder_card import FolderCard
from deskgate_ui.window.hiding import HidingDialog


class FoldersPage(ExposingPage):
    def __init__(self, bridge: Bridge, go_to_agents: Callable[[], None]) -> None:
        super().__init__(bridge)
        self.hiding = HidingDialog(bridge, self)
        self._rows: Rows[str, FolderCard] = Rows(
            lambda name: FolderCard(bridge, name, self.hiding.begin)
        )
        self.cards = self._rows.by_key
        self.empty = EmptyState(
            tr("Choose a folder for your agents"),
            tr(
                "Agents see only the folders that you add or drop here.\n"
                "They may read there, and must ask you before each change."
            ),
            button(tr("A&dd a folder…"), self.pick),
        )
        self.next_step = Banner("info", button(tr("Connect an agent"), go_to_agents))
        hint = advice(tr("Agents see only these folders. Drop one here to add it."))
        top = row(hint, button(tr("A&dd a folder…"), self.pick), grow=0)
        self._full = scrolling(column(top, self._rows, self.next_step, STRETCH, spacing=12), 14)
        self.setLayout(column(self.empty, self._full))

    def refresh(self) -> None:
        status = self._bridge.status
        self._rows.show_keys(folder.name for folder in status.folders)
        for folder in status.folders:
            self.cards[folder.name].show_folder(folder)
        self.empty.setVisible(not status.folders)
        self._full.setVisible(bool(status.folders))
        has_agent = status.hosts or status.servers
        self.next_step.say("" if has_agent else tr("No agent is connected to use them."))
        if status.folders:
            self._look_for([folder.path for folder in status.folders])

    def _look_for(self, paths: list[str]) -> None:
        def show(present: set[str]) -> None:
            for card in self.cards.values():
                if card.folder.path in paths:
                    card.offline.setVisible(card.folder.path not in present)
            self.look_again_soon()

        self._bridge.run(lambda _: online(paths), done=show)

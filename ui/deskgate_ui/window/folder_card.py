"""One exposed folder."""

from typing import get_args

from deskgate.config.edit import ConfigEditor
from deskgate.config.model import Decision
from deskgate.status import FolderStatus
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Card, Choice, Label, button, column, heading, row
from deskgate_ui.widgets.text_view import TextView
from deskgate_ui.widgets.words import from_home, one_line, tr

_LEVELS: tuple[Decision, ...] = get_args(Decision)


class FolderCard(Card):
    def __init__(self, bridge: Bridge, folder: FolderStatus) -> None:
        super().__init__()
        self._bridge = bridge
        self.folder = folder
        name = folder.name
        self.path = TextView(tr("Path"), lines=2)
        self.offline = Label(tr("Offline: not there right now"), "warning")
        self.read = _level_choice(tr("Reading in {name}").format(name=name))
        self.read.activated.connect(lambda at: self._set_levels(read=_LEVELS[at]))
        self.write = _level_choice(tr("Writing in {name}").format(name=name))
        self.write.activated.connect(lambda at: self._set_levels(write=_LEVELS[at]))
        self.remove = button(
            tr("Remove"), lambda: bridge.edit_config(lambda editor: editor.remove_folder(name))
        )
        self.remove.setAccessibleName(tr("Stop exposing {name}").format(name=name))
        title = row(heading(one_line(name, 30)), self.offline, STRETCH, spacing=12)
        levels = row(Label(tr("Read")), self.read), row(Label(tr("Write")), self.write)
        self.fill(
            row(column(title, self.path, spacing=2), *levels, self.remove, spacing=18, grow=0)
        )
        self.offline.hide()

    def show_folder(self, folder: FolderStatus) -> None:
        self.folder = folder
        self.path.set_text(from_home(folder.path))
        self.read.setCurrentIndex(_LEVELS.index(folder.read))
        self.write.setCurrentIndex(_LEVELS.index(folder.write))

    def show_online(self, online: bool) -> None:
        self.offline.setVisible(not online)
        for level in (self.read, self.write):
            level.setEnabled(online)  # the editor takes only a folder that is there

    def _set_levels(self, read: Decision | None = None, write: Decision | None = None) -> None:
        folder = self.folder

        def edit(editor: ConfigEditor) -> None:
            editor.add_folder(folder.path, folder.name, read, write)

        # Until the edit comes back in the status, show what is in force.
        self.show_folder(folder)
        self._bridge.edit_config(edit)


def _level_choice(name: str) -> Choice:
    choice = Choice()
    choice.addItems([tr("Allow"), tr("Ask"), tr("Deny")])
    choice.setAccessibleName(name)
    return choice

"""One exposed folder."""

from collections.abc import Callable

from deskgate.service import Service
from deskgate.status import FolderStatus
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Card, Label, button, column, heading, row
from deskgate_ui.widgets.notices import ask
from deskgate_ui.widgets.pages import LevelChoice
from deskgate_ui.widgets.text_view import TextView
from deskgate_ui.widgets.words import from_home, one_line, tr


class FolderCard(Card):
    folder: FolderStatus

    def __init__(
        self, bridge: Bridge, name: str, edit_hiding: Callable[[FolderStatus], None]
    ) -> None:
        super().__init__()
        self._bridge = bridge
        self.path = TextView(tr("Path"), lines=2)
        self.offline = Label(tr("Offline"), "warning")
        self.offline.setToolTip(tr("It is not there right now, and works again once it is back."))
        self.hidden = Label(tone="quiet")
        self.read = LevelChoice(
            tr("Reading in {name}").format(name=name),
            lambda level: bridge.edit_config(lambda editor: editor.update_folder(name, read=level)),
        )
        self.write = LevelChoice(
            tr("Writing in {name}").format(name=name),
            lambda level: bridge.edit_config(
                lambda editor: editor.update_folder(name, write=level)
            ),
        )
        self.hide_files = button(tr("Hide files…"), lambda: edit_hiding(self.folder))
        self.hide_files.setAccessibleName(tr("Hide files in {name}").format(name=name))
        self.remove = button(tr("Remove"), self._remove)
        self.remove.setAccessibleName(tr("Stop exposing {name}").format(name=name))
        title = row(heading(one_line(name, 30)), self.offline, self.hidden, STRETCH, spacing=12)
        levels = row(Label(tr("Read")), self.read), row(Label(tr("Write")), self.write)
        actions = row(self.hide_files, self.remove)
        self.fill(row(column(title, self.path, spacing=2), *levels, actions, spacing=16, grow=0))
        self.offline.hide()

    def show_folder(self, folder: FolderStatus) -> None:
        self.folder = folder
        self.path.set_text(from_home(folder.path))
        self.read.show_level(folder.read)
        self.write.show_level(folder.write)
        count = len(folder.hide)
        several = tr("{count} patterns").format(count=count)
        self.hidden.setText({0: "", 1: tr("1 pattern")}.get(count, several))

    def _remove(self) -> None:
        """Adding the folder again would not bring back what kept parts of it out of reach."""
        bridge, folder, window = self._bridge, self.folder, self.window()

        async def loses_something(service: Service) -> bool:
            rules = service.config.rules
            return bool(folder.hide) or any(rule.folder == folder.name for rule in rules)

        def remove() -> None:
            bridge.edit_config(lambda editor: editor.remove_folder(folder.name))

        def remove_or_warn(is_loss: bool) -> None:
            if is_loss:
                question = tr("Stop exposing {name}?").format(name=one_line(folder.name, 40))
                detail = tr("Its hide patterns and rules are removed with it.")
                ask(window, question, detail, {tr("Remove"): remove})
            else:
                remove()

        bridge.run(loses_something, done=remove_or_warn)

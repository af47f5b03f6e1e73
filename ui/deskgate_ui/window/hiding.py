"""Edits a folder's hide patterns, beside the folder as agents would then see it."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QPlainTextEdit,
    QStyle,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from deskgate.errors import DeskgateError
from deskgate.service import Service
from deskgate.status import FolderStatus
from deskgate.text import visible
from deskgate.workers import in_worker
from deskgate_capabilities.files.overview import Entry, Overview, overview
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Label, column, heading, row
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.pages import advice, fill_dialog
from deskgate_ui.widgets.text_view import fixed_font
from deskgate_ui.widgets.tones import ink
from deskgate_ui.widgets.words import one_line, tr

_TYPING_MS = 150
_OUT_OF_SIGHT = ("hidden", "built_in", "denied")


class HidingDialog(QDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._name = ""
        self._saved: tuple[str, ...] = ()
        self._is_looking = False
        self.items: dict[tuple[str, ...], QTreeWidgetItem] = {}
        self.patterns = QPlainTextEdit(tabChangesFocus=True)
        self.patterns.setFont(fixed_font())
        self.patterns.setPlaceholderText("private/\n*.sqlite")
        self.patterns.setAccessibleName(tr("Patterns to hide"))
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setUniformRowHeights(True)
        self.tree.setAccessibleName(tr("What agents would see"))
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.summary = Label(tone="quiet", wrap=True)
        self.failure = Banner("bad")
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Save | standard.Cancel)
        self.save = buttons.button(standard.Save)
        buttons.accepted.connect(self._save)
        buttons.rejected.connect(self.reject)
        how = tr(
            "One on each line, as in .gitignore. Keys and passwords are hidden already; "
            "to reveal one, start a line with !"
        )
        left = column(heading(tr("Patterns to hide")), self.patterns, advice(how), grow=1)
        right = column(heading(tr("What agents would see")), self.tree, self.summary, grow=1)
        sides = row(left, right, spacing=16)
        sides.setStretch(0, 2)
        sides.setStretch(1, 3)
        layout = column(sides, self.failure, row(STRETCH, buttons), spacing=12, grow=0)
        fill_dialog(self, "", layout)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._look)
        self.patterns.textChanged.connect(self._typing.start)

    def begin(self, folder: FolderStatus) -> None:
        self._name, self._saved = folder.name, folder.hide
        self.setWindowTitle(tr("Hide files in {name}").format(name=one_line(folder.name, 40)))
        self.patterns.setPlainText("\n".join(folder.hide))
        self.patterns.moveCursor(QTextCursor.MoveOperation.End)
        self.patterns.setFocus()
        self.failure.say("")
        self._show_overview(None)
        self.resize(QSize(800, 520).boundedTo(self.screen().availableSize() * 0.9))
        self.open()
        self._typing.stop()
        self._look()

    def _written(self) -> tuple[str, ...]:
        # `toPlainText` turns a no-break space into a plain one, which matches another name.
        lines = self.patterns.document().toRawText().split("\N{PARAGRAPH SEPARATOR}")
        return tuple(line for line in lines if line.strip())

    def _look(self) -> None:
        """One look at a time, so that a slow drive collects no queue of them."""
        if self._is_looking:
            return
        self._is_looking = True
        name, hide = self._name, self._written()

        async def look(service: Service) -> Overview:
            return await in_worker(overview, service.locations, service.config, name, hide)

        def show(seen: Overview | None, failure: str = "") -> None:
            self._is_looking = False
            if name == self._name:
                self._show_overview(seen)
                self.failure.say(failure)
            if (name, hide) != (self._name, self._written()):
                self._look()

        self._bridge.run(look, done=show, failed=lambda why: show(None, why))

    def _show_overview(self, seen: Overview | None) -> None:
        opened = {names for names, item in self.items.items() if item.isExpanded()}
        position = self.tree.verticalScrollBar().value()
        self.items = {}
        self.tree.clear()
        for entry in seen.entries if seen else ():
            self.items[entry.names] = self._add(entry)
            if entry.sight == "hidden":  # so that what a pattern catches is in view
                opened.update(entry.names[:depth] for depth in range(1, len(entry.names)))
        for names in opened & self.items.keys():
            self.items[names].setExpanded(True)
        self.tree.doItemsLayout()
        self.tree.verticalScrollBar().setValue(position)
        self.summary.setText(_summary(seen) if seen else "")

    def _add(self, entry: Entry) -> QTreeWidgetItem:
        why = {
            "hidden": tr("Hidden by a pattern"),
            "built_in": tr("Hidden as a secret"),
            "denied": tr("Denied"),
            "asks": tr("Asks first"),
        }.get(entry.sight, "")
        item = QTreeWidgetItem([visible(entry.names[-1]), why])
        icons = QStyle.StandardPixmap
        kind = icons.SP_DirIcon if entry.is_directory else icons.SP_FileIcon
        item.setIcon(0, self.style().standardIcon(kind))
        item.setForeground(1, ink("info" if entry.sight == "hidden" else "quiet", self.palette()))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if entry.sight in _OUT_OF_SIGHT:
            font = self.tree.font()
            font.setStrikeOut(True)
            item.setFont(0, font)
            item.setForeground(0, ink("quiet", self.palette()))
        self.items.get(entry.names[:-1], self.tree.invisibleRootItem()).addChild(item)
        return item

    def _save(self) -> None:
        name, hide, earlier = self._name, self._written(), self._saved
        if hide == earlier:  # writing the list anew would drop the comments in it
            self.accept()
            return
        changed = tr("The patterns in config.toml have changed meanwhile. Cancel and start again.")

        async def save(service: Service) -> None:
            # Or saving would drop a pattern that was added there, and reveal what it hides.
            await service.reload()
            if name in service.config.folders and service.config.folders[name].hide != earlier:
                raise DeskgateError(changed)
            await service.edit_config(lambda editor: editor.update_folder(name, hide=hide))

        self._bridge.run(save, done=lambda _: self.accept(), failed=self.failure.say)


def _summary(seen: Overview) -> str:
    hidden = sum(entry.sight in _OUT_OF_SIGHT for entry in seen.entries)
    text = tr("{visible:,} in sight, {hidden:,} out of sight.")
    text = text.format(visible=len(seen.entries) - hidden, hidden=hidden)
    more = tr("The folder holds more than is listed here, and the patterns apply to all of it.")
    return text if seen.is_whole else f"{text} {more}"

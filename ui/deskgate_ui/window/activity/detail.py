"""One call in full, with what it changed and Undo."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QSplitter, QWidget

from deskgate.history.record import CallRecord
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import Label, button, column, row, scaled_font
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.text_view import TextView, as_lines
from deskgate_ui.widgets.words import tr
from deskgate_ui.window.activity import call_words, requests
from deskgate_ui.window.activity.change_pane import ChangePane, standing_text
from deskgate_ui.window.activity.deeds import deed
from deskgate_ui.window.activity.undo_since import UndoSince


class CallDetail(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._record: CallRecord | None = None
        self._undoing: set[int] = set()
        self.title = TextView(tr("Call"), lines=2, font=scaled_font(1.1, bold=True))
        self.standing = Label(tone="quiet")
        self.undo = button(tr("&Undo"), self._undo)
        self.undo_since = button(tr("Undo all &since here…"), self._preview_undo_since)
        self.undo_since.setToolTip(tr("Undo everything this caller changed since here"))
        self.undo_since.setAccessibleDescription(self.undo_since.toolTip())
        self.failure = Banner("bad")
        self.facts = TextView(tr("Details of the call"))
        self.change = ChangePane(bridge)
        self.change.loaded.connect(self._show_undo)
        panes = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        panes.addWidget(self.facts)
        panes.addWidget(self.change)
        panes.setSizes([1000, 1100])
        top = row(self.title, self.standing, self.undo, self.undo_since, grow=0)
        top.setAlignment(self.title, Qt.AlignmentFlag.AlignVCenter)
        layout = column(top, self.failure, panes, spacing=6, grow=2)
        layout.setContentsMargins(0, 4, 0, 0)
        self.setLayout(layout)

    def show_record(self, record: CallRecord | None) -> None:
        earlier, self._record = self._record, record
        if record is None or record == earlier:
            return
        self.title.set_text(deed(record))
        self._show_facts(call_words.facts(record))
        self.failure.say("")
        self.change.setVisible(record.change is not None)
        self.change.load(record)
        self._show_undo()

    def note_undos(self) -> None:
        """Someone has undone something, perhaps the change on show."""
        self.change.refresh(self._record)

    def _show_facts(self, facts: list[tuple[str, str]]) -> None:
        """As two columns: a value that wraps stays clear of the names."""
        editor = self.facts.editor
        indent = 10 * self.fontMetrics().horizontalAdvance("0")
        editor.setTabStopDistance(indent)
        self.facts.set_text(as_lines([f"{name}\t{value}" for name, value in facts]), multiline=True)
        hanging = QTextBlockFormat()
        hanging.setLeftMargin(indent)
        hanging.setTextIndent(-indent)
        everything = QTextCursor(editor.document())
        everything.select(QTextCursor.SelectionType.Document)
        everything.mergeBlockFormat(hanging)
        editor.verticalScrollBar().setValue(0)

    def _show_undo(self) -> None:
        record, standing = self._record, self.change.standing
        if record:
            self.undo.setVisible(record.change is not None)
            self.undo.setEnabled(standing == "in_force" and record.id not in self._undoing)
            self.standing.setText(standing_text(standing) if standing else "")

    def _undo(self) -> None:
        if not (record := self._record):
            return

        def ended(failure: str) -> None:
            self._undoing.discard(record.id)
            if record == self._record:
                self.failure.say(failure)
                self.undo.setEnabled(bool(failure))
                self.note_undos()
            elif failure:
                self._bridge.failed.emit(failure)

        self._undoing.add(record.id)
        self.facts.editor.setFocus()  # or it would pass from Undo to "Undo all"
        self._show_undo()
        self._bridge.run(
            requests.undo(record),
            done=lambda _: ended(""),
            failed=lambda why: ended(tr("Not undone. {why}").format(why=why)),
        )

    def _preview_undo_since(self) -> None:
        if self._record:
            UndoSince(self._bridge, self._record, self).open()

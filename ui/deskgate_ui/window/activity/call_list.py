"""Rows of calls, newest first."""

import bisect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QItemSelectionModel, QSignalBlocker, Qt
from PySide6.QtGui import QBrush, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QTreeWidgetItem

from deskgate.history.record import CallRecord
from deskgate_ui.widgets.tones import ink
from deskgate_ui.widgets.words import one_line, tr
from deskgate_ui.window.activity import call_words
from deskgate_ui.window.activity.deeds import deed
from deskgate_ui.window.activity.table import Table

TIME, CALLER, WHAT, DECISION, OUTCOME, DURATION = range(6)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class CallList(Table):
    def __init__(self) -> None:
        columns = [
            (tr("Time"), 13), (tr("Caller"), 15), (tr("What"), None),
            (tr("Decision"), 10), (tr("Outcome"), 13), (tr("Took"), 8),
        ]  # fmt: skip
        super().__init__(tr("Calls"), columns)
        self.ids: list[int] = []  # oldest first, so the reverse of the rows
        self._rows: dict[int, tuple[CallRecord, QTreeWidgetItem]] = {}
        self.headerItem().setTextAlignment(DURATION, _RIGHT)

    def has(self, call_id: int) -> bool:
        return call_id in self._rows

    def selected_record(self) -> CallRecord | None:
        at = self.selected_row()
        return None if at is None else self._rows[self.ids[-1 - at]][0]

    def select_first(self) -> None:
        self.setFocus()
        if item := self.topLevelItem(0):
            self.setCurrentItem(item)

    def put(self, records: Iterable[CallRecord]) -> None:
        """Add the records that are new, and update the others in place."""
        with self._keeping_place():
            for record in records:
                self._put(record)

    def drop(self, ids: Iterable[int]) -> None:
        with self._keeping_place():
            for call_id in ids:
                at = bisect.bisect_left(self.ids, call_id)
                if self._rows.pop(call_id)[1].isSelected():
                    self._deselect()  # or Undo would come to mean its neighbour
                self.takeTopLevelItem(len(self.ids) - 1 - at)
                del self.ids[at]

    def replace(self, records: Iterable[CallRecord]) -> None:
        """Show only these, from the top. A selected call that is among them stays selected."""
        selected = self.selected_record()
        with QSignalBlocker(self):
            self.ids, self._rows = [], {}
            self.clear()
            for record in records:
                self._put(record)
            if selected and self.has(selected.id):
                self.setCurrentItem(self._rows[selected.id][1])
            self.scrollToTop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.selectedItems():
            self._deselect()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The detail pane must not cover the call that opened it."""
        super().resizeEvent(event)
        for item in self.selectedItems():
            if 0 <= self.visualItemRect(item).top() < event.oldSize().height():
                self.scrollToItem(item)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            for record, item in self._rows.values():
                self._fill(item, record)
        super().changeEvent(event)

    def _deselect(self) -> None:
        self.selectionModel().select(self.rootIndex(), QItemSelectionModel.SelectionFlag.Clear)
        self.selectionModel().clearCurrentIndex()

    @contextmanager
    def _keeping_place(self) -> Iterator[None]:
        """What the person is reading stays where it is."""
        scrolled_to = self.verticalScrollBar().value()
        top_id = self.ids[-1 - scrolled_to] if 0 < scrolled_to < len(self.ids) else None
        with QSignalBlocker(self):  # Qt announces the selection anew while rows are half moved
            yield
        if top_id is not None:
            self.executeDelayedItemsLayout()
            self.verticalScrollBar().setValue(len(self.ids) - bisect.bisect(self.ids, top_id))

    def _put(self, record: CallRecord) -> None:
        if record.id in self._rows:
            earlier, item = self._rows[record.id]
            if earlier == record or earlier.duration_ms is not None:  # news can arrive late
                return
            self._fill(item, record)
        else:
            item = self.new_row()
            item.setTextAlignment(DURATION, _RIGHT)
            self._fill(item, record)
            at = bisect.bisect(self.ids, record.id)
            self.ids.insert(at, record.id)
            self.insertTopLevelItem(len(self.ids) - 1 - at, item)
        self._rows[record.id] = record, item

    def _fill(self, item: QTreeWidgetItem, record: CallRecord) -> None:
        texts = (
            call_words.when(record.started),
            one_line(call_words.who(record.caller), 60),
            one_line(deed(record), 200),
            call_words.decision(record),
            call_words.outcome(record),
            call_words.duration(record.duration_ms),
        )
        for column, text in enumerate(texts):
            item.setText(column, text)
        palette = self.palette()
        tone = call_words.decision_tone(record)
        item.setForeground(DECISION, ink(tone, palette) if tone else QBrush())
        item.setForeground(OUTCOME, ink(call_words.outcome_tone(record), palette))

"""The latest calls, newest first.

Items rather than a Python model: Qt then paints without calling into Python, where it would wait
for the interpreter lock that a busy service holds.
"""

import bisect
import time

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from deskgate.history.record import CallRecord
from deskgate_ui.bridge import MOST_CALLS
from deskgate_ui.widgets.tones import ink
from deskgate_ui.widgets.words import caller_name, one_line, tr
from deskgate_ui.window import call_words

TIME, CALLER, WHAT, DECISION, OUTCOME, DURATION = range(6)
_WIDTHS_IN_DIGITS = {TIME: 10, CALLER: 15, DECISION: 10, OUTCOME: 13, DURATION: 8}
_DAY_SECONDS = 24 * 3600
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class CallList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self._ids: list[int] = []  # oldest first, so the reverse of the rows
        self._rows: dict[int, tuple[CallRecord, QTreeWidgetItem]] = {}
        self.setAccessibleName(tr("Calls"))
        self.setHeaderLabels(
            [tr("Time"), tr("Caller"), tr("What"), tr("Decision"), tr("Outcome"), tr("Took")]
        )
        self.headerItem().setTextAlignment(DURATION, _RIGHT)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setAllColumnsShowFocus(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerItem)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(WHAT, QHeaderView.ResizeMode.Stretch)
        for column, digits in _WIDTHS_IN_DIGITS.items():
            self.setColumnWidth(column, digits * self.fontMetrics().horizontalAdvance("0"))
        self._row_size = self.fontMetrics().size(0, "0") * 1.65

    def selected_record(self) -> CallRecord | None:
        items = self.selectedItems()
        return self._rows[self._id_at(self.indexOfTopLevelItem(items[0]))][0] if items else None

    def take(self, records: list[CallRecord]) -> None:
        """Add the records that are new, and update the others in place."""
        scrolled_to = self.verticalScrollBar().value()
        top_id = self._id_at(scrolled_to) if 0 < scrolled_to < len(self._ids) else None
        with QSignalBlocker(self):  # Qt announces the selection anew while rows are half moved
            for record in records:
                self._put(record)
            self._drop_oldest()
        if top_id is not None:  # what the person is reading stays where it is
            self.executeDelayedItemsLayout()
            self.verticalScrollBar().setValue(len(self._ids) - bisect.bisect(self._ids, top_id))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            for record, item in self._rows.values():
                self._fill(item, record)
        super().changeEvent(event)

    def _id_at(self, row: int) -> int:
        return self._ids[-1 - row]

    def _put(self, record: CallRecord) -> None:
        if record.id in self._rows:
            earlier, item = self._rows[record.id]
            if earlier != record:
                self._fill(item, record)
        else:
            item = QTreeWidgetItem()
            item.setSizeHint(TIME, self._row_size)
            item.setTextAlignment(DURATION, _RIGHT)
            self._fill(item, record)
            at = bisect.bisect(self._ids, record.id)
            self._ids.insert(at, record.id)
            self.insertTopLevelItem(len(self._ids) - 1 - at, item)
        self._rows[record.id] = record, item

    def _drop_oldest(self) -> None:
        while len(self._ids) > MOST_CALLS:
            # Were the selected row to go, Undo would come to mean its neighbour.
            at = int(self._rows[self._ids[0]][1].isSelected())
            self.takeTopLevelItem(len(self._ids) - 1 - at)
            del self._rows[self._ids.pop(at)]

    def _fill(self, item: QTreeWidgetItem, record: CallRecord) -> None:
        recent = time.time() - record.started < _DAY_SECONDS
        texts = (
            time.strftime("%H:%M:%S" if recent else "%b %d", time.localtime(record.started)),
            one_line(caller_name(record.caller), 60),
            one_line(call_words.what(record), 200),
            call_words.decision(record),
            call_words.outcome(record),
            call_words.duration(record),
        )
        for column, text in enumerate(texts):
            item.setText(column, text)
        palette = self.palette()
        tone = call_words.decision_tone(record)
        item.setForeground(DECISION, ink(tone, palette) if tone else QBrush())
        item.setForeground(OUTCOME, ink(call_words.outcome_tone(record), palette))

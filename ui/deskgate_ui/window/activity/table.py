"""The look that the page's lists share.

Items rather than a Python model: Qt then paints without calling into Python, where it would wait
for the interpreter lock that a busy service holds.
"""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem


class Table(QTreeWidget):
    def __init__(self, name: str, columns: list[tuple[str, int | None]]) -> None:
        """A column has a title and a width in digits, or None to take the room that is left."""
        super().__init__()
        self.setAccessibleName(name)
        self.setHeaderLabels([title for title, _ in columns])
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setAllColumnsShowFocus(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerItem)
        self.header().setStretchLastSection(False)
        for column, (_, digits) in enumerate(columns):
            if digits is None:
                self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
            else:
                self.setColumnWidth(column, digits * self.fontMetrics().horizontalAdvance("0"))
        self.row_size = self.fontMetrics().size(0, "0") * 1.6

    def new_row(self, *texts: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(texts)
        item.setSizeHint(0, self.row_size)
        return item

    def selected_row(self) -> int | None:
        items = self.selectedItems()
        return self.indexOfTopLevelItem(items[0]) if items else None

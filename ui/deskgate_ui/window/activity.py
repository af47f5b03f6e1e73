"""The Activity page. It listens to calls only while it can be seen."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget

from deskgate.history.record import CallRecord
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import button
from deskgate_ui.widgets.notices import EmptyState
from deskgate_ui.widgets.words import tr
from deskgate_ui.window.call_detail import CallDetail
from deskgate_ui.window.call_list import CallList


class ActivityPage(QStackedWidget):
    def __init__(self, bridge: Bridge, go_to_agents: Callable[[], None]) -> None:
        super().__init__()
        self._bridge = bridge
        self.calls = CallList()
        self.detail = CallDetail(bridge)
        self._full = QSplitter(Qt.Orientation.Vertical)
        self._full.setChildrenCollapsible(False)
        self._full.setContentsMargins(0, 10, 0, 0)
        self._full.addWidget(self.calls)
        self._full.addWidget(self.detail)
        self._full.setSizes([600, 400])
        self.detail.hide()
        self.empty = EmptyState(
            tr("No calls yet"),
            tr("Every call that an agent makes appears here as it happens, allowed or not."),
            button(tr("Connect an agent"), go_to_agents),
        )
        self.addWidget(self.empty)
        self.addWidget(self._full)
        self.calls.itemSelectionChanged.connect(self._show_selected)
        bridge.calls_changed.connect(self._take)

    def showEvent(self, _: QShowEvent) -> None:
        self._bridge.follow_calls()

    def hideEvent(self, _: QHideEvent) -> None:
        self._bridge.ignore_calls()

    def _take(self, records: list[CallRecord]) -> None:
        self.calls.take(records)
        self.setCurrentWidget(self._full)
        self._show_selected()

    def _show_selected(self) -> None:
        self.detail.show_record(self.calls.selected_record())

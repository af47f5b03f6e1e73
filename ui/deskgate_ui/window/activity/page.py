"""Lays the page out and joins its parts. It listens to calls only while it can be seen."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from deskgate.history.filters import Filter
from deskgate.history.reader import Reader
from deskgate.history.record import CallRecord
from deskgate_ui.bridge import Bridge, Latest
from deskgate_ui.widgets.basics import STRETCH, Label, button, column, row
from deskgate_ui.widgets.notices import Banner, EmptyState
from deskgate_ui.widgets.words import tr
from deskgate_ui.window.activity import requests
from deskgate_ui.window.activity.call_list import CallList
from deskgate_ui.window.activity.chart import Chart
from deskgate_ui.window.activity.detail import CallDetail
from deskgate_ui.window.activity.export import Export
from deskgate_ui.window.activity.feed import Feed
from deskgate_ui.window.activity.filter_bar import FilterBar
from deskgate_ui.window.activity.jobs import JobsPane


class ActivityPage(QStackedWidget):
    def __init__(self, bridge: Bridge, go_to_agents: Callable[[], None]) -> None:
        super().__init__()
        self._bridge = bridge
        self._callers = Latest(bridge, lambda _: None)  # the feed reports an unreadable history
        self.filters = FilterBar()
        self.export = Export(bridge)
        self.export_button = button(
            tr("&Export…"), lambda: self.export.choose_file(self.feed.wanted)
        )
        self.show_jobs = button("", self._toggle_jobs)
        self.show_jobs.setCheckable(True)
        self.chart = Chart(bridge)
        self.problem = Banner("bad")
        self.show_newest = button(tr("Show the ne&west calls"), self._catch_up)
        self.calls = CallList()
        self.feed = Feed(bridge, self.calls)
        self.clear_filters = button(tr("Cle&ar the filters"), self.filters.clear)
        self.detail = CallDetail(bridge)
        self.jobs = JobsPane(bridge)
        self.empty = EmptyState(
            tr("No calls yet"),
            tr("Every call that an agent makes appears here as it happens, allowed or not."),
            button(tr("Connect an agent"), go_to_agents),
        )
        self._lay_out()
        self.filters.changed.connect(self._show_filtered)
        self.filters.text.returnPressed.connect(self.calls.select_first)
        self.feed.changed.connect(self._show_state)
        self.calls.itemSelectionChanged.connect(self._select_call)
        self.jobs.counted.connect(self._count_jobs)
        bridge.calls_changed.connect(self._take)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.filters.focus_search)

    def showEvent(self, _: QShowEvent) -> None:
        self._bridge.follow_calls()
        self._show_filtered()
        self._callers.run(requests.history(Reader.callers), self.filters.add_callers)
        self.jobs.set_watching(True)
        self.detail.note_undos()

    def hideEvent(self, _: QHideEvent) -> None:
        self._bridge.ignore_calls()
        self.feed.stop()
        self.jobs.set_watching(False)

    def _lay_out(self) -> None:
        self.no_match = QWidget()
        words = row(STRETCH, Label(tr("No call matches."), "quiet"), STRETCH)
        self.no_match.setLayout(
            column(STRETCH, words, row(STRETCH, self.clear_filters, STRETCH), STRETCH)
        )
        self.calls.viewport().setLayout(column(self.no_match))
        panes = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        for pane in (self.calls, self.detail, self.jobs):
            panes.addWidget(pane)
        panes.setSizes([1100, 1000, 1000])
        for part in (self.no_match, self.detail, self.jobs, self.show_jobs, self.show_newest):
            part.hide()
        top = row(self.filters, self.export_button, grow=0)
        middle = row(self.chart, self.show_jobs, spacing=12, grow=0)
        middle.setAlignment(self.show_jobs, Qt.AlignmentFlag.AlignTop)
        layout = column(top, middle, self.problem, self.export, self.show_newest, panes, grow=5)
        layout.setContentsMargins(0, 10, 0, 0)
        self._full = QWidget()
        self._full.setLayout(layout)
        self.addWidget(self._full)
        self.addWidget(self.empty)

    def _show_filtered(self) -> None:
        wanted = self.filters.wanted()
        self.feed.show(wanted)
        self.chart.show_calls(wanted)

    def _catch_up(self) -> None:
        self.calls.setFocus()
        self.feed.show(self.feed.wanted)

    def _take(self, records: list[CallRecord]) -> None:
        if not self.isVisible():
            return
        self.feed.take(records)
        self.chart.note_calls()
        self.filters.add_callers(record.caller for record in records)
        if any(record.change and record.path == "/files/undo" for record in records):
            self.detail.note_undos()

    def _show_state(self) -> None:
        has_rows, is_filtered = bool(self.calls.ids), self.feed.wanted != Filter()
        is_empty = not (has_rows or is_filtered or self.feed.problem)
        self.setCurrentWidget(self.empty if is_empty else self._full)
        self.no_match.setVisible(is_filtered and not has_rows)
        self.show_newest.setVisible(self.feed.is_behind)
        self.problem.say(self.feed.problem)
        self._show_lower_pane()

    def _select_call(self) -> None:
        self.show_jobs.setChecked(False)
        self._show_lower_pane()

    def _toggle_jobs(self) -> None:
        self._show_lower_pane()
        if self.jobs.isVisible():
            self.jobs.table.setFocus()

    def _count_jobs(self, count: int) -> None:
        self.show_jobs.setText(tr("Runn&ing: {count}").format(count=count))
        self.show_jobs.setVisible(count > 0 or self.show_jobs.isChecked())

    def _show_lower_pane(self) -> None:
        record, wants_jobs = self.calls.selected_record(), self.show_jobs.isChecked()
        self.detail.setVisible(record is not None and not wants_jobs)
        self.detail.show_record(record)
        self.jobs.setVisible(wants_jobs)

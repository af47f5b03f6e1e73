"""Keeps the list an unbroken stretch of the calls that pass the filter.

The newest arrive live and older ones on scrolling. In a flood only the last screenful is made into
rows, so the window's work does not grow with the rate of calls.
"""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal

from deskgate.history.digests import LAST_ID
from deskgate.history.filters import Filter
from deskgate.history.record import CallRecord
from deskgate_ui.bridge import MOST_CALLS, Bridge, Latest
from deskgate_ui.window.activity import requests
from deskgate_ui.window.activity.call_list import CallList

PAGE_ROWS = 60
MOST_ROWS = 3000
_ROWS_AHEAD = 5


class Feed(QObject):
    changed = Signal()

    def __init__(self, bridge: Bridge, calls: CallList) -> None:
        super().__init__(calls)
        self.wanted = Filter()
        self.is_behind = False  # newer calls are held back, so as not to take away what is read
        self.problem = ""
        self._calls = calls
        self._query = Latest(bridge, self._fail)
        self._has_older = False
        self._early: dict[int, CallRecord] | None = None  # live news, while the top is loading
        self._scroll = calls.verticalScrollBar()
        self._scroll.valueChanged.connect(lambda _: self._load_older_if_near())
        # A taller window has room for more. Qt says so while rows are still being moved.
        self._scroll.rangeChanged.connect(
            self._load_older_if_near, Qt.ConnectionType.QueuedConnection
        )

    @property
    def is_loading(self) -> bool:
        return self._query.is_pending

    def show(self, wanted: Filter) -> None:
        """Start again from the newest call."""
        self.wanted, self._early = wanted, {}
        self._load(LAST_ID, self._take_newest)

    def stop(self) -> None:
        self._query.cancel()

    def take(self, records: list[CallRecord]) -> None:
        """Live news, oldest first."""
        if self._early is not None:
            news = self._early | {record.id: record for record in records}
            self._early = dict(sorted(news.items())[-MOST_CALLS:])
            return
        calls, wanted = self._calls, self.wanted
        oldest = calls.ids[0] if calls.ids and self._has_older else 0
        newest = calls.ids[-1] if calls.ids else 0
        selected = calls.selected_record()
        within, newer, gone = [], [], []
        for record in records:
            if wanted.matches(record) or (selected and selected.id == record.id):
                if record.id > newest:
                    newer.append(record)
                elif record.id >= oldest:
                    within.append(record)
            elif calls.has(record.id):
                gone.append(record.id)
        calls.put(within)
        calls.drop(gone)
        self._add_newer(newer, may_have_gaps=len(records) >= MOST_CALLS)
        self.changed.emit()

    def _add_newer(self, records: list[CallRecord], may_have_gaps: bool) -> None:
        calls = self._calls
        is_being_read = bool(self._scroll.value() or calls.selectedItems())
        is_flood = len(records) > PAGE_ROWS
        excess = len(calls.ids) + len(records) - MOST_ROWS
        if self.is_behind or (is_being_read and (is_flood or may_have_gaps or excess > 0)):
            self.is_behind = True
        elif is_flood:
            self._query.cancel()
            self._has_older = True
            calls.replace(records[-(self._rows_in_sight() + 2 * _ROWS_AHEAD) :])
        elif may_have_gaps:
            self.show(self.wanted)
        else:
            calls.put(records)
            if excess > 0:
                self._query.cancel()
                self._has_older = True
                calls.drop(calls.ids[:excess])

    def _load(self, before: int, take: Callable[[list[CallRecord]], None]) -> None:
        wanted = self.wanted

        def done(records: list[CallRecord]) -> None:
            self.problem, self._has_older = "", len(records) == PAGE_ROWS
            take(records)
            self.changed.emit()
            self._load_older_if_near()

        self._query.run(requests.history(lambda it: it.newest(wanted, PAGE_ROWS, before)), done)

    def _take_newest(self, records: list[CallRecord]) -> None:
        early, self._early, self.is_behind = self._early or {}, None, False
        self._calls.replace(reversed(records))
        self.take(list(early.values()))

    def _take_older(self, records: list[CallRecord]) -> None:
        self._calls.put(records)
        if newest := self._calls.ids[MOST_ROWS:]:
            self.is_behind = True
            self._calls.drop(newest)

    def _load_older_if_near(self) -> None:
        if not self._has_older or self.is_loading or not self._calls.isVisible():
            return
        ids = self._calls.ids
        if self._scroll.value() + self._rows_in_sight() + _ROWS_AHEAD >= len(ids):
            self._load(ids[0] if ids else LAST_ID, self._take_older)

    def _rows_in_sight(self) -> int:
        return self._calls.viewport().height() // self._calls.row_size.height()

    def _fail(self, why: str) -> None:
        """Live calls go on showing without the history."""
        self.problem, self._has_older = why, False
        if self._early is not None:
            self._take_newest([])
        self.changed.emit()

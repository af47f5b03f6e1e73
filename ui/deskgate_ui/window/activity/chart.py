"""How many of the filtered calls were made over time."""

import time

from PySide6.QtCore import QEvent, QRectF, Qt, QTimer
from PySide6.QtGui import QHelpEvent, QHideEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QToolTip, QWidget

from deskgate.history.filters import Filter
from deskgate.history.reader import Tally
from deskgate_ui.bridge import Bridge, Latest
from deskgate_ui.widgets.basics import Choice, Label, column, row, scaled_font
from deskgate_ui.widgets.tones import ink, wash
from deskgate_ui.widgets.words import tr
from deskgate_ui.window.activity import requests
from deskgate_ui.window.activity.call_words import day_and_time

BARS = 60
_SHORTEST_REST_SECONDS = 1
_REST_PER_SECOND_OF_COUNTING = 30  # so that counting a busy hour takes a small share of one core


class Chart(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._wanted = Filter()
        self._query = Latest(bridge, lambda _: None)  # the list reports a history it cannot read
        self._is_stale = False
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._after_rest)
        self._next_bar = QTimer(self, singleShot=True)
        self._next_bar.timeout.connect(self.note_calls)
        self.span = Choice()
        self.span.setAccessibleName(tr("Time span of the chart"))
        spans = {tr("Last hour"): 3600, tr("Last day"): 86400, tr("Last 30 days"): 30 * 86400}
        for text, seconds in spans.items():
            self.span.addItem(text, seconds)
        self.span.currentIndexChanged.connect(lambda _: self._count())
        self.total = Label(tone="quiet")
        self.total.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.bars = _Bars()
        self.setLayout(row(self.bars, column(self.span, self.total, spacing=2), spacing=12, grow=0))

    def show_calls(self, wanted: Filter) -> None:
        self._wanted = wanted
        self._count()

    def note_calls(self) -> None:
        self._is_stale = True
        if not self._rest.isActive():
            self._after_rest()

    def showEvent(self, _: QShowEvent) -> None:
        self._count()

    def hideEvent(self, _: QHideEvent) -> None:
        self._query.cancel()
        self._rest.stop()
        self._next_bar.stop()

    def _after_rest(self) -> None:
        if self._is_stale and not self._query.is_pending:
            self._count()

    def _count(self) -> None:
        if not self.isVisible():
            return
        wanted, step, now = self._wanted, self.span.currentData() // BARS, time.time()
        end = int(now) + step - (int(now) + time.localtime().tm_gmtoff) % step
        start, self._is_stale = end - BARS * step, False

        def done(tallies: list[Tally]) -> None:
            rest = max(_SHORTEST_REST_SECONDS, (time.time() - now) * _REST_PER_SECOND_OF_COUNTING)
            self._rest.start(int(min(rest, step) * 1000))
            self._next_bar.start(int(max(end - time.time(), 1) * 1000))
            self.bars.set_tallies(start, step, tallies)
            self.total.setText(tr("Calls: {count:,}").format(count=sum(n for n, _ in tallies)))

        self._query.run(requests.history(lambda it: it.tallies(wanted, start, step, BARS)), done)


class _Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._start, self._step = 0, 0
        self._tallies: list[Tally] = []
        self.setAccessibleName(tr("Calls over time"))
        self.setFont(scaled_font(0.85))
        self.setFixedHeight(int(3.6 * self.fontMetrics().height()))

    def set_tallies(self, start: int, step: int, tallies: list[Tally]) -> None:
        self._start, self._step, self._tallies = start, step, tallies
        whole = Tally(*map(sum, zip(*tallies, strict=True)))
        self.setAccessibleDescription(_described(start, start + BARS * step, whole))
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._tallies:
            at = min(max(event.x() * BARS // self.width(), 0), BARS - 1)
            start = self._start + at * self._step
            text = _described(start, start + self._step, self._tallies[at])
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().event(event)

    def paintEvent(self, _: QPaintEvent) -> None:
        if not self._tallies:
            return
        floor, width = self.height() - self.fontMetrics().height() - 2, self.width() / BARS
        most = max(tally.calls for tally in self._tallies)
        calls_color, stopped_color = wash("info", 0.85), wash("bad", 0.9)
        with QPainter(self) as painter:
            painter.fillRect(QRectF(0, floor, self.width(), 1), wash("quiet", 0.5))
            for at, tally in enumerate(self._tallies):
                for count, color in zip(tally, (calls_color, stopped_color), strict=True):
                    if count:
                        height = max(2, floor * count / most)  # a lone call still shows
                        bar = QRectF(at * width + 1, floor - height, width - 2, height)
                        painter.fillRect(bar, color)
            painter.setPen(ink("quiet", self.palette()))
            for text, side in (
                (day_and_time(self._start), Qt.AlignmentFlag.AlignLeft),
                (day_and_time(self._start + BARS // 2 * self._step), Qt.AlignmentFlag.AlignHCenter),
                (tr("Now"), Qt.AlignmentFlag.AlignRight),
            ):
                painter.drawText(self.rect(), side | Qt.AlignmentFlag.AlignBottom, text)


def _described(start: int, end: int, tally: Tally) -> str:
    return tr("{start} to {end}. Calls: {calls:,}. Refused or failed: {stopped:,}.").format(
        start=day_and_time(start), end=day_and_time(end), calls=tally.calls, stopped=tally.stopped
    )

"""Previews what a caller changed from one call on, then takes it back, newest first."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QSplitter, QWidget

from deskgate.history.record import CallRecord
from deskgate_ui.bridge import Bridge, Latest
from deskgate_ui.widgets.basics import STRETCH, Label, button, column, row, scaled_font
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.text_view import TextView
from deskgate_ui.widgets.tones import Tone, ink
from deskgate_ui.widgets.words import one_line, tr
from deskgate_ui.window.activity import call_words, requests
from deskgate_ui.window.activity.change_pane import ChangePane, standing_text
from deskgate_ui.window.activity.deeds import deed
from deskgate_ui.window.activity.table import Table

MOST_CHANGES = 2000
STATE = 2


class UndoSince(QDialog):
    def __init__(self, bridge: Bridge, since: CallRecord, parent: QWidget) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._records: list[CallRecord] = []
        self._queue: list[int] = []  # the rows still to undo
        self._undone = self._left_out = 0
        self._is_going = False
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Deskgate: undo changes"))
        title = TextView(tr("Question"), lines=2, font=scaled_font(1.2, bold=True))
        title.set_text(
            tr("Undo everything that {who} changed since {time}?").format(
                who=call_words.who(since.caller), time=call_words.when(since.started)
            )
        )
        advice = tr(
            "Changes are undone newest first, and later work is never overwritten. "
            "What a command changed is not listed and cannot be undone."
        )
        self.changes = Table(
            tr("Changes"), [(tr("Time"), 13), (tr("What"), None), (tr("State"), 17)]
        )
        self.change = ChangePane(bridge)
        self.changes.itemSelectionChanged.connect(self._show_selected)
        panes = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        panes.addWidget(self.changes)
        panes.addWidget(self.change)
        panes.setSizes([1000, 900])
        self.progress = Banner("info", lines=4)
        self.skip = button(tr("&Skip it and go on"), self._skip)
        self.go = button(tr("&Undo"), self._go)
        self.leave = button(tr("Cancel"), self.reject)
        for each in (self.skip, self.go):
            each.setAutoDefault(False)
            each.hide()
        self.leave.setDefault(True)
        buttons = row(STRETCH, self.skip, self.go, self.leave)
        layout = column(
            title, Label(advice, "quiet", wrap=True), panes, self.progress, buttons, grow=2
        )
        layout.setContentsMargins(16, 16, 16, 16)
        self.setLayout(layout)
        self.resize(QSize(720, 540).boundedTo(self.screen().availableSize() * 0.9))
        self._say("info", tr("Looking for changes…"))
        self._request = Latest(bridge, self._fail)
        self._request.run(requests.changes_since(since), self._preview)

    def done(self, result: int) -> None:
        if self._is_going:  # the undo under way finishes, and the list then says where it stopped
            self._is_going = False
            return
        self._request.cancel()
        self.change.load(None)
        super().done(result)

    def _preview(self, changes: list[requests.PastChange]) -> None:
        self._left_out = len(changes[MOST_CHANGES:])
        for at, (record, standing) in enumerate(changes[:MOST_CHANGES]):
            self._records.append(record)
            texts = call_words.when(record.started), one_line(deed(record), 200)
            self.changes.addTopLevelItem(self.changes.new_row(*texts, standing_text(standing)))
            if standing == "in_force":
                self._queue.append(at)
        self._select(0)
        self._offer("info", "" if self._queue else tr("There is nothing to undo."))

    def _go(self) -> None:
        self._is_going = True
        self.leave.setText(tr("Stop"))
        self.leave.setFocus()
        self.skip.hide()
        self.go.hide()
        self._undo_next()

    def _skip(self) -> None:
        self._mark(self._queue.pop(0), tr("Skipped"), "warning")
        self._go()

    def _undo_next(self) -> None:
        if self._queue and self._is_going:
            self._say("info", self._tally())
            self._request.run(requests.undo(self._records[self._queue[0]]), self._note_undone)
        else:
            is_whole = self._undone == len(self._records)
            self._offer("good" if is_whole else "warning", self._tally())

    def _note_undone(self, _: object) -> None:
        self._undone += 1
        self._mark(self._queue.pop(0), tr("Undone"), "good")
        self._undo_next()

    def _fail(self, why: str) -> None:
        if not self._queue:
            self._offer("bad", why)
            return
        self._mark(self._queue[0], tr("Stopped here"), "bad")
        self._select(self._queue[0])
        self._offer("bad", tr("Stopped. {why} {tally}").format(why=why, tally=self._tally()))
        self.skip.setVisible(len(self._queue) > 1)
        self.go.setText(tr("Try &again"))
        self.leave.setText(tr("Close"))

    def _offer(self, tone: Tone, text: str) -> None:
        self._is_going = False
        if self._left_out:
            more = tr("Older changes left for another round: {count:,}.")
            text = f"{text} {more.format(count=self._left_out)}".strip()
        self._say(tone, text)
        self.go.setText(tr("&Undo these ({count:,})").format(count=len(self._queue)))
        self.go.setVisible(bool(self._queue))
        self.leave.setText(tr("Cancel") if self._queue and not self._undone else tr("Close"))

    def _tally(self) -> str:
        return tr("Undone: {done:,} of {count:,}.").format(
            done=self._undone, count=len(self._records)
        )

    def _say(self, tone: Tone, text: str) -> None:
        self.progress.set_tone(tone)
        self.progress.say(text)

    def _mark(self, at: int, text: str, tone: Tone) -> None:
        if item := self.changes.topLevelItem(at):
            item.setText(STATE, text)
            item.setForeground(STATE, ink(tone, self.palette()))
            self.changes.scrollToItem(item)

    def _select(self, at: int) -> None:
        if item := self.changes.topLevelItem(at):
            self.changes.setCurrentItem(item)

    def _show_selected(self) -> None:
        at = self.changes.selected_row()
        self.change.load(None if at is None else self._records[at])

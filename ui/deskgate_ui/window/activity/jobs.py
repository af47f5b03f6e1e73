"""The commands that are running, with the latest output of one, and Stop."""

import time

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from deskgate_capabilities.processes.overview import JobView
from deskgate_ui.bridge import Bridge, Latest
from deskgate_ui.widgets.basics import STRETCH, button, column, heading, row
from deskgate_ui.widgets.output import Output
from deskgate_ui.widgets.words import one_line, tooltip, tr
from deskgate_ui.window.activity import call_words, requests
from deskgate_ui.window.activity.table import Table

COMMAND, CALLER, STATE = range(3)
_LOOK_EVERY_MS = 400


class JobsPane(QWidget):
    counted = Signal(int)  # how many are running

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._jobs: list[JobView] = []
        self._query = Latest(bridge)
        self._timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self._timer.timeout.connect(self._look)
        columns = [(tr("Command"), None), (tr("Caller"), 12), (tr("State"), 12)]
        self.table = Table(tr("Running commands"), columns)
        self.table.itemSelectionChanged.connect(self._show_selected)
        self.output = Output()
        self.stop = button(tr("&Stop"), self._stop)
        panes = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        panes.addWidget(self.table)
        panes.addWidget(self.output)
        panes.setSizes([1000, 1100])
        top = row(heading(tr("Running commands"), 1.1), STRETCH, self.stop)
        layout = column(top, panes, spacing=6, grow=1)
        layout.setContentsMargins(0, 4, 0, 0)
        self.setLayout(layout)

    def set_watching(self, watching: bool) -> None:
        if watching:
            self._timer.start()
            self._look()
        else:
            self._timer.stop()
            self._query.cancel()

    def _selected(self) -> JobView | None:
        at = self.table.selected_row()
        return None if at is None else self._jobs[at]

    def _look(self) -> None:
        job = self._selected() if self.isVisible() else None
        self._query.run(requests.jobs(job.id if job else None), self._take)

    def _take(self, jobs: list[JobView]) -> None:
        selected, ids = self._selected(), [job.id for job in jobs]
        if ids != [job.id for job in self._jobs]:
            # In plain view the selection never moves by itself, or Stop would mean another job.
            stays = selected and (selected.id in ids or self.isVisible())
            wanted = [selected.id] if selected and stays else ids[-1:]
            with QSignalBlocker(self.table):
                self.table.clear()
                for job in jobs:
                    caller = one_line(call_words.who(job.caller), 60)
                    item = self.table.new_row(one_line(job.command, 200), caller)
                    item.setToolTip(COMMAND, tooltip(job.command))
                    self.table.addTopLevelItem(item)
                    if job.id in wanted:
                        self.table.setCurrentItem(item)
        self._jobs = jobs
        for at, job in enumerate(jobs):
            if shown := self.table.topLevelItem(at):
                shown.setText(STATE, _state(job))
        selected = self._selected()
        self.stop.setEnabled(bool(selected and selected.exit_code is None))
        self.output.follow(selected.output if selected else "")
        self.counted.emit(sum(job.exit_code is None for job in jobs))

    def _show_selected(self) -> None:
        self.output.follow("")
        self._look()

    def _stop(self) -> None:
        if job := self._selected():
            self._bridge.run(requests.stop_job(job.id))
            self._look()


def _state(job: JobView) -> str:
    if job.exit_code is not None:
        ended = tr("Exit code {code}").format(code=job.exit_code)
        return tr("Stopped") if job.is_stopping else ended
    minutes, seconds = divmod(max(int(time.time() - job.started), 0), 60)
    return tr("Stopping…") if job.is_stopping else f"{minutes}:{seconds:02}"
